"""Score tieout on questions and claims whose right answers are known."""
