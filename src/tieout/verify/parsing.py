"""What each figure and each sentence of a text claims, as the parser reads it in its setting."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from tieout.core.caching import cached_on_first
from tieout.language.companies import Directory, Mention
from tieout.language.marking import context_of, marked
from tieout.language.parser import shipped_parser
from tieout.language.query import Parse, Query
from tieout.ledger.company_keys import bare
from tieout.verify.figures import Figure
from tieout.verify.statements import Statement

_CAPITALISED = re.compile(r"\b\w*?[A-Z][\w'’-]*+(?:(?: ?& ?| | of |(?<=\b[A-Z])\.)[A-Z][\w'’-]*+)*+")
_SUMS_UP = re.compile(r"(?:taken )?together|overall|in (?:all|total|sum)\b|for the (?:group|company)", re.I)
_MARKS = re.compile(r"\{[^{}]*\d[^{}]*\} ?|[{}]")
UNMARKED_LEVEL = 7  # a heading with no "#" is under any that has one
MOST_BEFORE, MOST_AFTER = 400, 200  # the characters of a long sentence that are shown on each side of a figure


@dataclass(frozen=True, slots=True)
class Setting:
    """What a reader has in mind on coming to a statement."""

    statement: Statement
    context: tuple[str, ...]  # its headings, and earlier sentences of its paragraph
    paragraph: int  # where that starts; a heading or a table's row is one of its own

    def around(self, figure: Figure) -> tuple[str, int, int]:
        """The sentence that a figure stands in, and its offsets there. A table's cell is a sentence of its own."""
        statement = self.statement
        text, start, end = statement.text, figure.start - statement.start, figure.end - statement.start
        if statement.cells is None:
            first = max(len(text) - len(text.lstrip("# ")), start - MOST_BEFORE)
            return text[first : end + MOST_AFTER], start - first, end - first
        name = statement.cells[statement.figures.index(figure)]
        lead = f"{name}: {text[:start].rpartition('|')[2].lstrip()}"
        return f"{lead}{text[start:end]}{text[end:].partition('|')[0].rstrip()}", len(lead), len(lead) + end - start

    def parses(self, figure: Figure | None, directory: Directory) -> Sequence[Parse]:
        """Of a figure, or else of the statement's claims in words. The likeliest comes first."""
        whole = self.statement.text.lstrip("# ")
        return _parses(marked(self.context, *(self.around(figure) if figure else (whole, 0, len(whole)))), directory)

    def parses_alone(self, directory: Directory) -> Sequence[Parse]:
        """Of the statement, as though it were all that a user had typed."""
        return _parses(self.statement.text.replace("|", " "), directory)


def _parses(text: str, directory: Directory) -> Sequence[Parse]:
    names = ((each.start, text[each.start : each.end]) for each in names_in(text, directory))
    return parsed(text, tuple((start, start + len(bare(name))) for start, name in names))


def names_in(text: str, directory: Directory) -> Iterator[Mention]:
    """The library's companies. A draft writes their names with capitals, and has few other words that are so."""
    for run in _CAPITALISED.finditer(text):
        for each in _mentions(directory, run[0]):
            yield replace(each, start=run.start() + each.start, end=run.start() + each.end)


@cached_on_first(4096)
def _mentions(directory: Directory, words: str) -> Sequence[Mention]:
    return directory.mentions(words)


def settings_of(statements: Sequence[Statement], question: str = "") -> Iterator[Setting]:
    """The question is the outermost heading. A line that opens a list or a table stays in mind across a blank one."""
    headings, earlier, paragraph = {0: question} if question else {}, list[str](), 0
    for number, statement in enumerate(statements):
        text = statement.text.lstrip("# ")
        if statement.opens_paragraph:
            earlier = earlier[-1:] if statement.is_row or (earlier and earlier[-1].endswith(":")) else []
        if statement.opens_paragraph and _SUMS_UP.match(text) and len(headings) > 1:
            del headings[max(headings)]
        if statement.opens_paragraph or statement.is_row or statement.is_title:
            paragraph = statement.start
        if level := _level_of(statement, is_first=not (number or question), later=statements[number + 1 : number + 2]):
            headings, earlier = {depth: each for depth, each in headings.items() if depth < level}, []
        yield Setting(
            statement,
            tuple(context_of(list(headings.values()), [*earlier, *filter(None, [statement.corner])])),
            paragraph,
        )
        if level:
            headings[level] = text
        elif not statement.is_row:
            earlier = [*earlier[:1], text]


def _level_of(statement: Statement, later: Sequence[Statement], *, is_first: bool) -> int:
    """0 for no heading. A first line that stands alone, and is no sentence, is the title."""
    text = statement.text
    if text.startswith("#"):
        return 1 + len(text) - len(text.lstrip("#"))
    is_alone = all(each.opens_paragraph for each in later) and not statement.is_row and text[-1:] not in ".:"
    return 1 if is_first and (is_alone or statement.is_title) else UNMARKED_LEVEL * statement.is_title


@lru_cache(4096)  # each turn of a conversation is read again with every later one
def parsed(text: str, companies: tuple[tuple[int, int], ...]) -> Sequence[Parse]:
    return [replace(each, query=_unmarked(each.query)) for each in shipped_parser().parse(text, companies)]


def _unmarked(query: Query) -> Query:
    """A span that runs over the marked figure keeps only its words."""

    def clean(part: Query | str) -> Query | str:
        return _unmarked(part) if isinstance(part, Query) else _MARKS.sub("", part).strip() or part

    settings = tuple((key, clean(value)) for key, value in query.settings)
    arguments = map(clean, query.arguments)
    return Query(query.name, tuple(dict.fromkeys(arguments) if query.name == "x" else arguments), settings)
