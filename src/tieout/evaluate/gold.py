"""The lines of a set: what is asked, and what makes a reply right."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from tieout.core.answer import Answer, Citation, Turn
from tieout.core.errors import InputError
from tieout.core.quantity import currency_of
from tieout.core.verdict import Label
from tieout.read.decode import decode

JUDGED_CHARACTERS = 700  # a longer text would be right by saying everything
_ANY_SCALE = tuple(Decimal(1).scaleb(power) for power in (0, 2, -2, 3, -3, 6, -6, 9, -9))
_RATE_POWERS: dict[object, int] = {("percent", "ratio"): -2, ("ratio", "percent"): 2}
_NOT_MONEY = frozenset(("percent", "shares", "days"))
_PLAIN_MARKS = str.maketrans("’‘“”–—‐−", "''\"\"----")
_Words = Annotated[str, msgspec.Meta(pattern=r"\S")]
_Group = Annotated[list[_Words], msgspec.Meta(min_length=1)]


class Evidence(msgspec.Struct, omit_defaults=True):
    """Where the answer is printed: its words or digits, or else its page."""

    doc: str
    text: _Words | None = None
    page: int | None = None
    # For the reader of a made set. Grading goes by the text, as one figure is often printed in several cells.
    id: str | None = None
    row: str | None = None
    column: str | None = None

    def is_in(self, citations: Iterable[Citation]) -> bool:
        """The same words or digits count in any filing, as the next one repeats them."""
        if self.text is None:
            return any(each.document == self.doc and self.page in (None, each.page) for each in citations)
        bare = _folded(self.text).strip("$€£¥()% ") or self.text  # only some rows of a table print these
        pattern = rf"(?<!\d)(?<!\d[.,]){re.escape(bare)}(?![.,]?\d)"  # 126 is not in 1,126
        return any(re.search(pattern, _folded(each.text)) for each in citations)


class Line(msgspec.Struct, kw_only=True, omit_defaults=True):
    id: str | int | None = None
    category: str | None = None
    history: list[str | Turn] | None = None
    documents: list[str] | None = None

    @property
    def turns(self) -> list[Turn]:
        return [Turn(each) if isinstance(each, str) else each for each in self.history or ()]


class Labelled(Line, kw_only=True):
    """Someone's answer, to check."""

    answer: str
    label: Label
    question: str | None = None
    fault: str | None = None


class Question(Line, kw_only=True, tag_field="kind"):
    question: _Words
    evidence: list[Evidence] = []
    steps: list[str] = []
    made_by: str | None = None

    @property
    def expected(self) -> str:
        raise NotImplementedError

    def accepts(self, answer: Answer) -> bool:
        raise NotImplementedError


class Number(Question, kw_only=True, tag="number"):
    value: Decimal
    unit: str | None = None
    tolerance: Decimal | None = None
    also: list[Decimal] = []
    signed: bool = True
    any_scale: bool = False

    def __post_init__(self) -> None:
        numbers = self.value, *self.also, self.tolerance or Decimal(0)
        if not all(each.is_finite() and abs(each.adjusted()) < 100 for each in numbers) or numbers[-1] < 0:
            raise ValueError("values must be ordinary numbers, and the tolerance not negative")

    @property
    def expected(self) -> str:
        return " or ".join(f"{each:,f}" for each in (self.value, *self.also))

    def accepts(self, answer: Answer) -> bool:
        currencies = {currency_of(self.unit), currency_of(answer.unit)} - {None}
        is_another_unit = len(currencies) > 1 or (currencies and {self.unit, answer.unit} & _NOT_MONEY)
        if not isinstance(answer.value, Decimal) or is_another_unit:
            return False
        value = answer.value.scaleb(_RATE_POWERS.get((answer.unit, self.unit), 0))
        given = [value * scale for scale in _ANY_SCALE[: None if self.any_scale else 1]]
        given += [] if self.signed else [-each for each in given]
        return any(abs(each - true) <= self._slack(true) for each in given for true in (self.value, *self.also))

    def _slack(self, true: Decimal) -> Decimal:
        """With no tolerance, the answer must round to the digits written."""
        return Decimal("0.5").scaleb(int(true.as_tuple().exponent)) if self.tolerance is None else self.tolerance


class Text(Question, kw_only=True, tag="text"):
    must_contain: Annotated[list[_Group], msgspec.Meta(min_length=1)]
    must_not_start: list[_Words] = []

    @property
    def expected(self) -> str:
        return " and ".join(" or ".join(f'"{each}"' for each in group) for group in self.must_contain)

    def accepts(self, answer: Answer) -> bool:
        text = _folded(answer.text[:JUDGED_CHARACTERS])
        found = [[text.index(each) for each in map(_folded, group) if each in text] for group in self.must_contain]
        if answer.status != "answered" or not all(found):
            return False
        lead = text[: min(found[0])]
        return not any(re.search(rf"(?<!\w){re.escape(_folded(rival))}(?!\w)", lead) for rival in self.must_not_start)


class YesNo(Question, kw_only=True, tag="yesno"):
    value: Literal["yes", "no"]

    @property
    def expected(self) -> str:
        return self.value

    def accepts(self, answer: Answer) -> bool:
        return answer.value == self.value


class Abstain(Question, kw_only=True, tag="abstain"):
    @property
    def expected(self) -> str:
        return "no answer"

    def accepts(self, answer: Answer) -> bool:
        return answer.status == "abstained"


def read_set(file: Path) -> dict[int, Question | Labelled]:
    """By line number. One bad line refuses the set, as a score of the rest would mislead."""
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise InputError(f"The set {file} cannot be opened ({error.strerror}): check its path.") from error
    except InputError as error:
        raise InputError(f"The set {file} is not text: save it as JSON lines, an object a line.") from error
    lines = {number: _line(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    if not lines:
        raise InputError(f"The set {file} is empty: write a question or a claim on each line.")
    return lines


def _line(text: str, number: int) -> Question | Labelled:
    try:
        fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        if "kind" not in fields and fields.keys() & {"answer", "label"}:
            return msgspec.json.decode(text, type=Labelled)
        question: Question = msgspec.json.decode(text, type=Number | Text | YesNo | Abstain)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"Line {number} of the set cannot be used ({error}): write one object a line, such as "
            '{"question": "...", "kind": "number", "value": "46.2"} or {"answer": "...", "label": "accurate"}.'
        ) from error
    return question


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold().split())
