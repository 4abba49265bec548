"""Fictional drafts whose claims are model-labelled with their queries. docs/queries.md gives their format."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tieout.language.grammar import QueryError, read_query
from tieout.language.marking import context_of, marked
from tieout.language.query import Query

DRAFTS = Path(__file__).parent
_FIGURE, _WORDS = re.compile(r"\{\{(.+?)\|(.+?)\}\}"), re.compile(r" *<<(.+)>> *$")


def labelled(file: Path) -> Iterator[tuple[int, str, Query | QueryError]]:
    """Each marked text, with the number of its line and its query."""
    draft, headings, earlier = "", dict[int, str](), list[str]()
    for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
        if line.strip() in ("", "==="):
            draft, headings, earlier = (draft, headings, []) if line.strip() == "" else ("", {}, [])
            continue
        level = len(line) - len(line.lstrip("#"))
        if level:
            headings, earlier = {depth: each for depth, each in headings.items() if depth < level}, []
        sentence, stretches = _stretches(line.lstrip("# "))
        draft += f"\n{sentence}"
        for start, end, written in stretches:
            text = marked(context_of(list(headings.values()), earlier), sentence, start, end)
            try:
                yield number, text, _in_sight(read_query(written, draft), text, sentence)
            except QueryError as error:
                yield number, text, error
        if level:
            headings[level] = sentence
        else:
            earlier.append(sentence)


def _stretches(line: str) -> tuple[str, list[tuple[int, int, str]]]:
    """The line without its labels, and what they say of each figure and of the whole."""
    words, sentence, found = _WORDS.search(line), "", []
    parts = _FIGURE.split(_WORDS.sub("", line))
    for before, figure, label in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        sentence += before + figure
        found.append((len(sentence) - len(figure), len(sentence), f"claim({label})" if label != "-" else "nothing()"))
    sentence += parts[-1]
    return sentence, [*found, (0, len(sentence), words[1] if words else "nothing()")]


def _in_sight(query: Query, text: str, sentence: str) -> Query:
    """A company of another sentence and a period that is out of sight are for the checker to carry."""

    def seen(node: Query | str) -> Query | str:
        if isinstance(node, str):
            return node
        kept = (
            (key, seen(value))
            for key, value in node.settings
            if node.name not in ("claim", "says") or key not in ("co", "at") or _is_in(value, key, text, sentence)
        )
        return replace(node, arguments=tuple(map(seen, node.arguments)), settings=tuple(kept))

    try:
        return read_query(str(seen(query)), text)
    except QueryError as error:
        raise OutOfSightError(error) from error


def _is_in(value: Query | str, key: str, text: str, sentence: str) -> bool:
    return not isinstance(value, str) or value in (sentence if key == "co" else text)


class OutOfSightError(QueryError):
    """The label is sound, but copies from a sentence that the parser is not shown."""
