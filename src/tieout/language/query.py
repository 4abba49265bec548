"""What a question asks, as a tree whose leaves are the question's own words. docs/queries.md has the grammar."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

_IN_WORDS = frozenset({"why", "words", "whether", "show"})


@dataclass(frozen=True, slots=True)
class Query:
    """An operation, such as `growth(x("sales", of="Europe"), since="2022")`. A string is a span of the text."""

    name: str
    arguments: tuple["Query | str", ...] = ()
    settings: tuple[tuple[str, "Query | str"], ...] = ()  # a setting with several values is repeated

    @property
    def operands(self) -> list["Query"]:
        return [each for each in self.arguments if isinstance(each, Query)]

    @property
    def leaves(self) -> list["Query"]:
        return [node for node in self.walk() if node.name == "x"]

    @property
    def wants_words(self) -> bool:
        return self.name != "ask" or any(node.name in _IN_WORDS for node in self.walk())

    @property
    def companies(self) -> list[str]:
        """The names of those that it is about."""
        listed = (each.spans() for node in self.walk() if (each := node.operation("co")) and each.spans()[1:])
        named = (node.words("co") for node in self.walk())
        return list(dict.fromkeys(filter(None, (*named, *(name for names in listed for name in names)))))

    def spans(self, setting: str | None = None) -> tuple[str, ...]:
        """Those of a setting, or else those among its arguments."""
        values = self.arguments if setting is None else (value for key, value in self.settings if key == setting)
        return tuple(value for value in values if isinstance(value, str))

    def words(self, setting: str | None = None) -> str:
        return " ".join(self.spans(setting))

    def operation(self, setting: str) -> "Query | None":
        """The `each` or the test that a setting holds."""
        return next((value for key, value in self.settings if key == setting and isinstance(value, Query)), None)

    def walk(self) -> Iterator["Query"]:
        yield self
        for part in (*self.arguments, *(value for _, value in self.settings)):
            if isinstance(part, Query):
                yield from part.walk()

    def replacing(self, old: "Query", new: "Query | str | None") -> "Query":
        """With one of its parts changed, or itself. With None, the part goes."""
        if self == old and isinstance(new, Query):
            return new

        def put(part: Query | str) -> Query | str | None:
            return new if part == old else part.replacing(old, new) if isinstance(part, Query) else part

        settings = tuple((key, changed) for key, value in self.settings if (changed := put(value)))
        return Query(self.name, tuple(filter(None, map(put, self.arguments))), settings)

    def __str__(self) -> str:
        parts = list(map(_written, self.arguments))
        for key in dict.fromkeys(key for key, _ in self.settings):
            values = [_written(value) for other, value in self.settings if other == key]
            parts.append(f"{key}={values[0]}" if len(values) == 1 else f"{key}=[{', '.join(values)}]")
        return f"{self.name}({', '.join(parts)})"


@dataclass(frozen=True, slots=True)
class Parse:
    """One reading of a text."""

    query: Query
    probability: float
    dropped: tuple[str, ...] = ()  # the words of the last turn that say something of the figure, and are in no span


def _written(part: Query | str) -> str:
    return str(part) if isinstance(part, Query) else json.dumps(part, ensure_ascii=False)
