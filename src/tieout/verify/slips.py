"""One word that makes a sentence false, which the judge would overlook among many that match."""

import calendar
import re
from collections.abc import Iterator, Sequence

from tieout.models.words import terms
from tieout.verify.judge import Passage, coverage
from tieout.verify.wording import NEGATION

MOST_OF_IT, NEARLY_AS_GOOD = 0.7, 0.1
_COUNTS = "two three four five six seven eight nine ten eleven twelve".split()
# Words of which a sentence means one, and not the others.
_CHOICES = (
    re.compile(rf"\b(?:{'|'.join(calendar.month_name[1:])})(?=(?: \d\d?,)? \d{{4}})"),
    re.compile(rf"\b(?:{'|'.join(_COUNTS)})(?= (?!months|years|quarters|of\b)[a-z])"),
)
_DENIES = re.compile(rf"(?:{NEGATION.pattern})(?! only| limited) ((?:\S+ ?){{1,2}})", re.I)


def slip(claim: str, best: Passage, passages: Sequence[Passage]) -> str | None:
    """A note on the word in which the claim departs from the passages that are closest to it."""
    shares = [coverage(claim, [Passage(passage.text)]) for passage in passages]
    closest = [each.text for each, share in zip(passages, shares, strict=True) if share >= max(shares) - NEARLY_AS_GOOD]
    said = set(terms(claim))
    is_opposed = all(_denies(text, said) != _denies(claim, said) for text in closest)
    if is_opposed and max(shares) > MOST_OF_IT and not all(map(NEGATION.search, (claim, *closest))):
        return "It and the nearest passage differ in a negation."
    swapped = next(swaps(claim, " ".join([best.text, *closest])), None) if max(shares) > MOST_OF_IT else None
    return swapped[1] if swapped else None


def swaps(claim: str, passage: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each month or count that the passage lacks, where it has another, with a note."""
    for choice in _CHOICES:
        printed = choice.search(passage)
        for word in choice.finditer(claim):
            digits = _COUNTS.index(word[0]) + 2 if word[0] in _COUNTS else word[0]
            if printed and not re.search(rf"\b(?:{word[0]}|{digits})\b", passage, re.I):
                yield word, f'The nearest passage says "{printed[0]}", not "{word[0]}".'


def _denies(text: str, said: set[str]) -> bool:
    return any(said.intersection(terms(denied)) for denied in _DENIES.findall(text))
