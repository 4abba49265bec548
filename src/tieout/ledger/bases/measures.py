"""The measures that a filing itself says are non-GAAP."""

import re
from collections.abc import Iterable, Iterator

from tieout.core.ledger import Sentence
from tieout.ledger.bases.words import name_of

_NON_GAAP = r"non-(?:GAAP|IFRS) (?:\w+ ){0,2}measures?"
_DEFINITIONS = (
    re.compile(
        rf"^(?P<names>[^.;:]{{5,240}}?),? (?:which )?(?:is|are) (?:all |each |both )?(?:an? )?{_NON_GAAP}", re.I
    ),
    re.compile(rf"{_NON_GAAP}(?: \w+){{0,4}}?(?::|,? including|,? such as| includes?) (?P<names>[^.:]{{5,400}})", re.I),
)


def defined_measures(sentences: Iterable[Sentence]) -> Iterator[str]:
    """The names in "A and B are non-GAAP measures" and in "non-GAAP measures such as A and B"."""
    for sentence in sentences:
        for definition in _DEFINITIONS if "-GAAP" in sentence.text or "-IFRS" in sentence.text else ():
            if match := definition.search(sentence.text):
                # What follows such a word is how a measure is made, and names reported figures.
                names = re.split(r" (?:exclud|adjust(?:ed|ing) for|which|that|to|as|before|on an?)", match["names"])[0]
                yield from map(name_of, re.split(r"[,;] (?:and )?| and ", names))
