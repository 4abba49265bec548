"""A trained planner for free arithmetic over an excerpt: a page, or a few tables and paragraphs."""

from tieout.plan.excerpt.planner import Proposal, plan_excerpt

__all__ = ["Proposal", "plan_excerpt"]
