"""A formula that a question spells out. Arithmetic has a grammar, so the parser reads only the words around it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from math import prod
from typing import NamedTuple

from tieout.language.numbers import number_in
from tieout.language.query import Parse, Query
from tieout.ledger.sentences import split_sentences
from tieout.models.words import terms

Read = Callable[[str], list[Parse]]
UNLIKELY = 0.02
# Each as a sign and in words. A hyphen makes a word part of a name, as in "cost-plus".
_OPERATORS = {
    "add": (r"\+", "plus"),
    "sub": (r"(?<= )[-−–](?= )", "(?:minus|less)(?! than)"),
    "mul": (r"[*×]|(?<= )x(?= )", "times|multiplied by"),
    "div": (r"÷|(?<=[ )])/|/(?=[ (])", r"divided by|over(?! (?:the|FY|fiscal|\d|(?:year|quarter|month)\b))"),
}
_OPERATOR = re.compile(
    "|".join(rf"(?P<{name}>{sign}|(?<![\w-])(?:{words})(?![\w-]))" for name, (sign, words) in _OPERATORS.items())
)
_DEFINITION = re.compile(
    r"(?:(?:define|calculate|compute|treat|take) (?P<object>[^:=]+?) as:?"
    r"|(?:where |here )?(?P<subject>[^:=?]+?)(?: (?:is|are) (?:defined|calculated|computed) as:?| means:?| ?=))"
    r" ?(?P<formula>[^=?]+?)\.?",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r" ?\((?:i\.e\.,? |defined as )?(?P<formula>[^()]+)\)")
_A_DATE = re.compile(r"\d\d ?[-−–/] ?(?:FY ?)?\d\d", re.IGNORECASE)
_NO_NAMES = frozenset(terms("it this ratio"))


class FormulaError(ValueError):
    """The words are no plain arithmetic, and are left to the parser."""


class Definition(NamedTuple):
    name: str
    formula: str


def with_formulas(text: str, read_turn: Read, read_alone: Read) -> list[Parse]:
    """The parses of a turn. Brackets may hold no formula, so they count only as far as the parser is in doubt."""
    question, definitions = _apart(text)
    try:
        exact = list(_substituted(question, definitions, read_turn, read_alone)) if definitions and question else []
    except FormulaError:
        return read_turn(text)
    if question and definitions and definitions[0].name:
        unused = tuple(word for each in definitions for word in each.name.split())
        return exact or [replace(each, dropped=(*each.dropped, *unused)) for each in read_turn(question)]
    guesses = read_turn(text)
    doubt = 1 - max((each.probability for each in guesses), default=0)
    exact = [replace(each, probability=each.probability * doubt) for each in exact]
    return sorted([*guesses, *exact], key=lambda each: -each.probability)


def _apart(text: str) -> tuple[str, list[Definition]]:
    """The text without its definitions. One in brackets has no name, and defines the words before it."""
    kept, found = [], []
    for _, sentence in split_sentences(text):
        if (said := _DEFINITION.fullmatch(sentence)) and _is_arithmetic(said["formula"]):
            found.append(Definition(said["object"] or said["subject"], said["formula"]))
        else:
            kept.append(sentence)
    question = " ".join(kept)
    if found:
        return question, found
    for said in _BRACKETED.finditer(question):
        if _is_arithmetic(said["formula"]):
            found.append(Definition("", said[0]))
    return question, found


def _is_arithmetic(words: str) -> bool:
    return bool(_OPERATOR.search(words, 1)) and not _A_DATE.search(words)


def _substituted(
    question: str, definitions: Sequence[Definition], read_turn: Read, read_alone: Read
) -> Iterator[Parse]:
    formulas, bare = {each.name: each.formula for each in definitions if each.name}, question
    for _, brackets in (each for each in definitions if not each.name):
        before, _, after = bare.partition(brackets)
        if (name := "".join(before.split()[-1:])) in formulas:
            raise FormulaError  # nothing tells the two apart
        formulas[name] = _BRACKETED.sub(r"\g<formula>", brackets)
        bare = before + after
    for parse in read_turn(bare):
        reader, query = _Reader(formulas, read_alone), parse.query
        first = set(terms(next(iter(formulas)))) - _NO_NAMES
        is_alone = len(query.leaves) == 1 and (not first or not first.isdisjoint(terms(bare)))
        for leaf in dict.fromkeys(query.leaves):
            query = query.replacing(leaf, reader.defined(leaf, is_alone=is_alone) or leaf)
        if reader.used == formulas.keys() and parse.probability > UNLIKELY:
            yield replace(parse, query=query, probability=parse.probability * prod(reader.chances.values()) ** 0.5)


class _Reader:
    def __init__(self, formulas: Mapping[str, str], read: Read) -> None:
        self.formulas, self.read = formulas, read
        self.used, self.chances = set[str](), dict[str, float]()
        self._open: set[str] = set()  # those that are being read, as none may stand for itself

    def defined(self, leaf: Query, *, is_alone: bool = False) -> Query | None:
        """The formula that a leaf names. A question's only leaf may name its first formula in other words."""
        said = set(terms(" ".join((*leaf.spans("basis"), leaf.words()))))
        free = [name for name in self.formulas if name not in self._open]
        named = (name for name in free if (own := set(terms(name)) - _NO_NAMES) and own <= said)
        if (name := max(named, key=len, default=None) or (next(iter(free), None) if is_alone else None)) is None:
            return None
        if _runs_past(leaf.words(), name):
            return None
        self.used.add(name)
        self._open.add(name)
        query = self._sum(self.formulas[name])
        self._open.remove(name)
        if "margin" in said - set(terms(name)) and query.name in ("add", "sub"):
            query = Query("margin", (query,))
        return _with_settings(query, [each for each in leaf.settings if each[0] in ("of", "at", "co")])

    def _sum(self, words: str) -> Query:
        """The operator that binds least, and of those the last, is the root."""
        words = words.strip(" ,")
        found = [each for each in _OPERATOR.finditer(words) if _depth(words[: each.start()]) == 0]
        for names in (("add", "sub"), ("mul", "div")):
            if last := next((each for each in reversed(found) if each.lastgroup in names), None):
                if last[0].isalpha() and names[0] == "add" and any(e.lastgroup == "div" for e in found):
                    raise FormulaError  # in words, "a plus b over c" may divide the sum
                left, right = self._sum(words[: last.start()]), self._sum(words[last.end() :])
                is_more = left.name == last.lastgroup != "div"
                return Query(last.lastgroup or "", (*(left.arguments if is_more else [left]), right))
        if words.startswith(("(", "[")) and all(_depth(words[:end]) for end in range(1, len(words))):
            return self._sum(words[1:-1])
        return self._operand(words)

    def _operand(self, words: str) -> Query:
        if re.fullmatch(r"\$?[\d,.]+%?", words) and number_in(words):
            return Query("num", (words,))
        if defined := self.defined(Query("x", (words,))):
            return defined
        parses = [each for each in self.read(words) if not each.query.wants_words] if words else []
        if not parses or _depth(words):
            raise FormulaError
        self.chances[words] = parses[0].probability / sum(each.probability for each in parses)
        query = parses[0].query
        return _with_settings(query.operands[0], [each for each in query.settings if each[0] == "at"])


def _runs_past(words: str, name: str) -> bool:
    """Whether words go on after a name, and so are of another figure, as "cover per share" is not "cover"."""
    said, own = terms(_BRACKETED.sub("", words)), set(terms(name)) - _NO_NAMES
    rest = {*takewhile(lambda term: term not in own, reversed(said))} - {*_NO_NAMES, "margin"}
    return bool(own and rest) and own.issubset(said)


def _with_settings(query: Query, settings: Sequence[tuple[str, Query | str]]) -> Query:
    """Each of its leaves takes those that it has none of."""
    for leaf in dict.fromkeys(query.leaves):
        lacking = (each for each in settings if each[0] not in dict(leaf.settings))
        query = query.replacing(leaf, replace(leaf, settings=(*leaf.settings, *lacking)))
    return query


def _depth(words: str) -> int:
    return sum(map(words.count, "([")) - sum(map(words.count, ")]"))
