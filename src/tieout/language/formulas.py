"""A formula that a question spells out. Arithmetic has a grammar, so the parser reads only the words around it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from tieout.language.numbers import number_in
from tieout.language.query import Parse, Query
from tieout.ledger.sentences import split_sentences
from tieout.models.words import terms

Read = Callable[[str], list[Parse]]
_OPERATORS = {
    "add": r"\+|\bplus\b",
    "sub": r"(?<= )[-−–](?= )|\b(?:minus|less)\b(?! than)",
    "mul": r"[*×]|(?<= )x(?= )|\b(?:times|multiplied by)\b",
    "div": r"÷|(?<=[ )])/|/(?=[ (])|\b(?:divided by|over(?! (?:the|FY|fiscal|\d)))\b",
}
_OPERATOR = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _OPERATORS.items()))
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
        exact = []
    if exact and definitions[0].name:
        return exact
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
        formulas[before.split()[-1] if before else ""] = _BRACKETED.sub(r"\g<formula>", brackets)
        bare = before + after
    for parse in read_turn(bare):
        reader, query = _Reader(formulas, read_alone), parse.query
        for leaf in dict.fromkeys(query.leaves):
            query = query.replacing(leaf, reader.defined(leaf, is_alone=len(parse.query.leaves) == 1) or leaf)
        if reader.used == formulas.keys():
            yield replace(parse, query=query, probability=parse.probability * prod(reader.chances) ** 0.5)


class _Reader:
    def __init__(self, formulas: Mapping[str, str], read: Read) -> None:
        self.formulas, self.read = formulas, read
        self.used, self.chances = set[str](), list[float]()

    def defined(self, leaf: Query, *, is_alone: bool = False) -> Query | None:
        """The formula that a leaf names. A question's only leaf is what its first formula is for, by any name."""
        said = set(terms(" ".join((*leaf.spans("basis"), leaf.words()))))
        unused = [name for name in self.formulas if name not in self.used]
        named = (name for name in unused if (own := set(terms(name)) - _NO_NAMES) and own <= said)
        if (name := next(named, None) or (next(iter(unused), None) if is_alone else None)) is None:
            return None
        self.used.add(name)
        query = self._sum(self.formulas[name])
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
        self.chances.append(parses[0].probability / sum(each.probability for each in parses))
        query = parses[0].query
        return _with_settings(query.operands[0], [each for each in query.settings if each[0] == "at"])


def _with_settings(query: Query, settings: Sequence[tuple[str, Query | str]]) -> Query:
    """Each of its leaves takes those that it has none of."""
    for leaf in dict.fromkeys(query.leaves):
        lacking = (each for each in settings if each[0] not in dict(leaf.settings))
        query = query.replacing(leaf, replace(leaf, settings=(*leaf.settings, *lacking)))
    return query


def _depth(words: str) -> int:
    return sum(map(words.count, "([")) - sum(map(words.count, ")]"))
