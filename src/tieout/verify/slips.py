"""A month or a count beside a figure, which differs from that of the passage which prints the figure."""

import calendar
import re
from collections.abc import Iterator

_COUNTS = "two three four five six seven eight nine ten eleven twelve".split()
# Words of which a sentence means one, and not the others.
_CHOICES = (
    re.compile(rf"\b(?:{'|'.join(calendar.month_name[1:])})(?=(?: \d\d?,)? \d{{4}})"),
    re.compile(rf"\b(?:{'|'.join(_COUNTS)})(?= (?!months|years|quarters|of\b)[a-z])"),
)


def swaps(claim: str, passage: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each month or count that the passage lacks, where it has another, with a note."""
    for choice in _CHOICES:
        printed = choice.search(passage)
        for word in choice.finditer(claim):
            digits = _COUNTS.index(word[0]) + 2 if word[0] in _COUNTS else word[0]
            if printed and not re.search(rf"\b(?:{word[0]}|{digits})\b", passage, re.I):
                yield word, f'The nearest passage says "{printed[0]}", not "{word[0]}".'
