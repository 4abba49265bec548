"""A statement in words, in its setting."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.core.period import Span
from tieout.ledger.amounts import find_amounts
from tieout.models.words import terms
from tieout.verify.senses import Gist, Sense, gist_of, role_after

MOST_SUBJECT_WORDS = 6
_OPENS_A_REASON = re.compile(r"\W*(?:\w+ly |all |up |down )*(?:on|as|since|after|from|through|by|with)\b", re.I)
_WHY = re.compile(r"\W*(?:why|what (?:drove|drives|caused|explains|was behind))\b", re.I)
_CLAUSE_END = re.compile(r"[;:]| [-–—] |, (?=and |but |while |so )")
_DENIED = re.compile(r"(?:\bnot|n['’]t) (?:\w+ly )?$")
_PARTS = frozenset(terms("segment division business unit"))


@dataclass(frozen=True, kw_only=True)
class Saying:
    words: str
    sentence: str = ""  # the one that it stands in, whole and with its figures
    owner: str = ""  # the words for a segment, product or place; none for the whole company
    span: Span | None = None  # None where the text gives no period
    before: str = ""  # the sentence or heading before, for a sentence that does not name its subject
    question: str = ""  # what the text answers, if anything
    is_beside_figures: bool = True  # the text has figures, so that a word or two beside them claim nothing

    @cached_property
    def head(self) -> str:
        """Its sentence, as far as its own words."""
        return self.sentence[: max(self.sentence.find(self.words), 0)]

    @cached_property
    def gist(self) -> Gist:
        """A marker such as "because", "despite" or "not" may stand just before its words."""
        is_led = bool(self.head) and bool(_OPENS_A_REASON.match(self.words))
        is_answer = not self.head and not self.is_beside_figures and bool(_WHY.match(self.question))
        own = gist_of(self.words, role_after(" ".join(self.head.split()[-3:])))
        if (is_led or is_answer) and own.terms() == own.terms("subject"):
            own = gist_of(self.words, "driver")
        if _DENIED.search(self.head):
            return replace(own, senses=tuple(replace(each, is_denied=True) for each in own.senses))
        return own

    @cached_property
    def is_reason(self) -> bool:
        return any(each.role != "subject" for each in self.gist.senses)

    @cached_property
    def claimed(self) -> tuple[Sense, ...]:
        """What it asserts. Of a reason that is the causes, as what they explain is its subject."""
        senses = (each for each in self.gist.senses if not (self.is_reason and each.role == "subject"))
        return tuple({each.term: each for each in senses}.values())

    @cached_property
    def setting(self) -> Gist:
        """The nearest clause that names something: its own, or one before it."""
        if self.is_reason and self.gist.terms("subject"):
            return self.gist
        clauses = (*reversed(_CLAUSE_END.split(self.head)), self.before, self.question)
        return next((each for each in map(gist_of, clauses) if each.terms("subject")), gist_of(""))

    @cached_property
    def subject(self) -> tuple[Sense, ...]:
        senses = {each.term: each for each in self.setting.senses if each.role == "subject"}
        return tuple(senses.values())[-MOST_SUBJECT_WORDS:]

    @cached_property
    def owners(self) -> tuple[Sense, ...]:
        return tuple(each for each in gist_of(self.owner).senses if each.term not in _PARTS)

    @cached_property
    def figures(self) -> tuple[tuple[float, float, bool], ...]:
        """Those beside it, each as its size, half its last digit, and whether it is a percentage."""
        amounts = (each for each in find_amounts(self.sentence) or find_amounts(self.before) if each.unit or each.scale)
        return tuple(
            (abs(float(each.value)), 10.0 ** int(each.value.as_tuple().exponent) / 2, each.unit == "percent")
            for each in amounts
        )
