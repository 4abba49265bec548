"""A query in plain words, which are still the asker's own."""

from tieout.language.query import Query

_JOINTS = {
    **{"add": " plus ", "sub": " less ", "mul": " times ", "div": " over ", "excl": " without "},
    **{"gt": " was above ", "lt": " was below ", "ge": " was at least ", "le": " was at most ", "eq": " equalled "},
    "share": " as a share of ",
}
_FRAMES = {
    **{"change": "the change in {}", "growth": "the growth in {}", "cagr": "the compound growth in {}"},
    **{"times": "the multiple of {}", "fall": "{}, as a fall", "margin": "{} over revenue"},
    **{"per_share": "{} per share", "total": "the total of {}", "sum_of": "the total of {}"},
    **{"mean": "the average of {}", "held": "the average of {}", "series": "{} over time"},
    **{"yearly": "{} at a yearly rate", "each": "each {}"},
    **{"low": "the low end of {}", "high": "the high end of {}", "mid": "the midpoint of {}"},
    **{"up": "{} rose", "down": "{} fell", "positive": "{} was positive", "negative": "{} was negative"},
    **{"most": "the highest {}", "least": "the lowest {}", "rank": "{}, in order"},
    **{"which": "which: {}", "count": "how many: {}", "why": "the reason for {}"},
    **{"words": "what the filing says of {}", "whether": "whether: {}", "show": "the part on {}"},
    "nothing": "no question about a filing",
}
_SETTINGS = {
    **{"of": " of {}", "basis": " ({})", "without": " (not {})", "but": " but {}", "where": " where {}"},
    **{"since": " against {}", "at": " for {}", "shift": ", moved to {}", "co": ", at {}"},
    **{"rank": " (the {})", "top": " (the first {})"},
}
TESTS = frozenset({"gt", "lt", "ge", "le", "eq", "up", "down", "positive", "negative", "every", "some"})


def described(query: Query) -> str:
    """As in "The growth in sales of Europe (organic) for 2024, at Acme"."""
    words = f"{'whether ' * any(each.name in TESTS for each in query.operands)}{in_words(query)}"
    return f"{words[:1].upper()}{words[1:]}"


def in_words(part: Query | str) -> str:
    if isinstance(part, str):
        return part
    joint = " " if part.name == "x" else _JOINTS.get(part.name, " and ")
    frame = "{}" if part.name == "each" and part.arguments[1:] else _FRAMES.get(part.name, "{}")
    words = frame.format(joint.join(map(in_words, part.arguments)))
    if part.name == "share" and len(part.arguments) == 1:
        words = f"the share of {words}"
    for setting, frame in _SETTINGS.items():
        if values := [in_words(value) for key, value in part.settings if key == setting]:
            words += frame.format(", ".join(values))
    return words
