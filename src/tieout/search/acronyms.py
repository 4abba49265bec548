"""The short names that a filing defines for itself, as in "Garden and Outdoor Living (GOL)"."""

import re
from collections.abc import Iterable, Mapping

from tieout.models.words import terms

_DEFINED = re.compile(r"\((?:the )?[“\"]?([A-Z][A-Z&]{1,5})[”\"]?\)")
_NAME_BEFORE = re.compile(r"(?:[A-Z][\w-]*+,?(?: and| &| of)? ){2,6}$")
LONGEST_NAME = 70


def acronyms_in(texts: Iterable[str]) -> Mapping[str, list[str]]:
    """Each acronym's term, with the terms of the name that it first stands for."""
    found: dict[str, list[str]] = {}
    for text in texts:
        for defined in _DEFINED.finditer(text):
            name = _NAME_BEFORE.search(text[max(defined.start() - LONGEST_NAME, 0) : defined.start()])
            spelled = terms(name[0])[-len(defined[1]) :] if name else []
            if sum(term[0].upper() in defined[1] for term in spelled) >= 2:
                for term in terms(defined[1])[:1]:
                    found.setdefault(term, spelled)
    return found


def spelled_out(text: str, acronyms: Mapping[str, list[str]]) -> list[str]:
    """A text's terms, and then those of the names behind its acronyms."""
    own = terms(text)
    return own + [term for short in sorted(acronyms.keys() & own) for term in acronyms[short] if term not in own]
