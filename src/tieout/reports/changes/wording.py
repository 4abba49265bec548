"""A sentence as words and figures, apart from how it was typeset, and the edits that turn one into another."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, cast

from rapidfuzz.distance import Indel

from tieout.core.change import Edit

_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DAY = rf"{_MONTH}(?:\ \d\d?\b(?:\ ?,\ ?\d{{4}})?|,?\ (?:of\ )?\d{{4}}|\b)|\d\d?\ {_MONTH}(?:\ \d{{4}})?"
_QUARTER = r"(?:first|ﬁrst|second|third|fourth)(?=[ -]quarter)|q[1-4]\b"
_MONTHS = r"(?:three|six|nine|twelve)(?:-?\ and\ (?:six|nine|twelve))?(?=[ -]months?\ (?:end|period|of\ ))"
_TOKEN = re.compile(
    rf"""(?=[\w$£€¥☒☑])(?:
    (?P<date>{_DAY}|(?:19|20)\d\d\b|(?i:{_QUARTER}|{_MONTHS}))
    |(?P<reference>(?i:notes?|pages?)\ (?:[A-Z]-)?\d{{1,3}}\b|respectively\b|https?://\S+)
    |(?P<amount>(?:[$£€¥]\ ?)?\d(?:[\d,.]*\d)?(?:\ ?%|\ ?(?:thousand|[mb]illion|trillion)\b)?)
    |(?P<word>[^\W\d_]+|[☒☑]))""",
    re.VERBOSE,
)
BRIDGED = 4  # two edits with no more letters than this between them read better as one

Kind = Literal["date", "reference", "amount", "word"]


class Token(NamedTuple):
    text: str  # in lower case, with no spaces or ligatures
    kind: Kind
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Wording:
    tokens: Sequence[Token]
    letters: str  # of its words, run together, so that hyphens, spaces, bullets and figures make no difference

    @classmethod
    def of(cls, text: str) -> "Wording":
        tokens = [Token(_plain(m[0]), cast(Kind, m.lastgroup), *m.span()) for m in _TOKEN.finditer(text)]
        return cls(tokens, letters_of(tokens))

    def figures(self, *kinds: Kind) -> list[str]:
        return [token.text for token in self.tokens if token.kind in kinds]


def letters_of(tokens: Sequence[Token]) -> str:
    return "".join([token.text for token in tokens if token.kind == "word"])


def has_other_figures(old: Wording, new: Wording, same_period: bool) -> bool:
    """Whether amounts differ that were not rolled forward: their dates are the same, or else the filings' are."""
    before, after = old.figures("amount"), new.figures("amount")
    if len(before) != len(after) or "".join(before) == "".join(after):
        return False  # one more number is a footnote's mark, or a page's
    return old.figures("date") == new.figures("date") and (same_period or bool(old.figures("date")))


def differences(old: Wording, new: Wording) -> list[tuple[range, range]]:
    """Each run of the old tokens that gave way to a run of the new ones."""
    runs: list[tuple[range, range]] = []
    for step in Indel.opcodes([token.text for token in old.tokens], [token.text for token in new.tokens]):
        if step.tag == "equal":
            continue
        gone, come = range(step.src_start, step.src_end), range(step.dest_start, step.dest_end)
        if runs and sum(len(token.text) for token in old.tokens[runs[-1][0].stop : gone.start]) <= BRIDGED:
            earlier_gone, earlier_come = runs.pop()
            gone, come = range(earlier_gone.start, gone.stop), range(earlier_come.start, come.stop)
        runs.append((gone, come))
    return [(gone, come) for gone, come in runs if _text(old, gone) != _text(new, come)]


def rewords(gone: Sequence[Token], come: Sequence[Token]) -> bool:
    """Whether a difference is in more than the figures, and the "and" that a list of them may have."""
    if any(token.kind != "word" for token in (*gone, *come)):
        gone, come = ([token for token in run if token.text != "and"] for run in (gone, come))
    return letters_of(gone) != letters_of(come)


def edit_of(old: Wording, gone: range, new: Wording, come: range) -> Edit:
    return Edit(*_span(old.tokens, gone), *_span(new.tokens, come))


def _span(tokens: Sequence[Token], run: range) -> tuple[int, int]:
    if run:
        return tokens[run[0]].start, tokens[run[-1]].end
    at = tokens[run.start - 1].end if run.start else 0
    return at, at


def _text(wording: Wording, run: range) -> str:
    return "".join(wording.tokens[index].text for index in run)


def _plain(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).lower().replace(" ", "")
