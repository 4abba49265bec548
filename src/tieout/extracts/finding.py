"""Which sections and tables some words name, the likeliest first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from textwrap import shorten

from tieout.core.errors import NotFoundError
from tieout.core.extract import Pointer
from tieout.extracts.outline import (
    KINDS,
    NUMBER,
    Section,
    is_in_notes,
    numbered,
    own_headings,
    plain_number,
    sections_of,
)
from tieout.extracts.printing import Printing
from tieout.extracts.surroundings import is_grid, parts_of, with_surroundings
from tieout.ledger.tables.statements import statement_named
from tieout.models.words import terms
from tieout.search.synonyms import Concept, concepts, synonym_pairs

SMALL_PART = 6  # times
MOST_NEAREST, MOST_TABLES, LONGEST_TITLE = 3, 8, 80
# What people call a part, with words that its title may have instead.
_TITLED = {
    **dict.fromkeys(("md&a", "mda"), ("management's discussion",)),
    "debt": ("notes payable", "credit facility"),
    "pension": ("retirement", "benefit plans"),
    "rollforward": ("changes", "activity"),
    "hierarchy": ("level",),
}
# The titles that Form 10-K gives its items, for a report that prints them without their numbers.
_ITEMS = {
    **{"1A": "risk factors", "1C": "cybersecurity", "2": "properties", "3": "legal proceedings"},
    **{"7": "management's discussion", "7A": "market risk", "9A": "controls and procedures"},
}
_CITED = re.compile(rf"\b(?:foot)?({'|'.join(KINDS)})\W{{0,2}}(?:no\. ?)?({NUMBER})(?![\d%]|\.\d)", re.IGNORECASE)
_TABLE = re.compile(r"\btables?\b(?! of contents)|(?<=\w )schedules?$", re.IGNORECASE)
_NOTE = re.compile(r"\b(?:foot)?note\b(?!s| payable)", re.IGNORECASE)
_IDLE = re.compile(r"\b(?:sections?|about|whole|full|entire|disclosures?)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Part:
    """A section, or a table, which goes by its first page."""

    index: int
    title: str
    section: Section | None = None

    def blocks(self, printing: Printing) -> Sequence[int]:
        return self.section.blocks if self.section else with_surroundings(printing, self.index)

    def pointer(self, printing: Printing) -> Pointer:
        """Tables under one heading are told apart by their lead-ins."""
        table = printing.tables.get(self.index)
        lead = table.introduction.removeprefix(table.title).strip(" .:—") if table and not table.statement else ""
        title = shorten(f"{self.title}. {lead}", 2 * LONGEST_TITLE, placeholder="…") if lead else self.title
        return Pointer(id=printing.ids[self.index], title=title, page=printing.blocks[self.index].place.page)


def section_part(section: Section) -> Part:
    return Part(section.blocks.start, section.title, section)


def table_part(printing: Printing, index: int) -> Part:
    first = parts_of(printing, index)[0]
    table, above = printing.tables.get(first), printing.blocks[first].section
    title = ((table.title if table else "") or "".join(above[-1:])).rstrip(" .:")
    if table and table.statement:
        return Part(first, f"{title} ({table.entity})" if table.entity else title)
    return Part(first, f"Table: {shorten(title, LONGEST_TITLE, placeholder='…')}" if title else "Table")


def is_cited(words: str) -> bool:
    """Whether they name a section by its number."""
    return bool(_CITED.search(words))


def is_only_cited(words: str) -> bool:
    return is_cited(words) and not terms(_CITED.sub(" ", words))


def find(printing: Printing, words: str) -> list[Part]:
    """Raises NotFoundError, with the nearest sections, where nothing has those words."""
    sections = sections_of(printing)
    if re.fullmatch(r"\d{1,2} ?[a-kA-K]?", words):
        words = f"{'Note' if words.isdigit() else 'Item'} {words}"
    wants_table, wants_note = bool(_TABLE.search(words)), bool(_NOTE.search(words))
    wanted = _concepts(_IDLE.sub(" ", _NOTE.sub(" ", _TABLE.sub(" ", _CITED.sub(" ", words)))))
    if is_cited(words):
        cited = _by_number(printing, sections, words)
        inside = _tables(printing, wanted, cited[0].blocks) if wants_table else []
        return inside or [*map(section_part, cited)]
    if not wants_note and (statements := _statements(printing, words)):
        return statements
    titled = _by_title(sections, wanted) if wanted else []
    if wants_note:
        titled = [*dict.fromkeys((*(_note_around(each, sections) or each for each in titled), *titled))]
        titled.sort(key=lambda each: not each.is_note)
    found = [*map(section_part, titled)]
    if wanted and (wants_table or not found):
        found = _tables(printing, wanted, range(len(printing.blocks))) or found
    if not found:
        raise NotFoundError(_absence(printing, sections, words))
    return found


def _concepts(words: str) -> list[Concept]:
    return [
        replace(each, others=(*each.others, *(tuple(terms(title)) for title in _TITLED.get(each.text, ()))))
        for each in concepts(words)
    ]


def _by_number(printing: Printing, sections: Sequence[Section], words: str) -> list[Section]:
    """As in "Part II, Item 1", one may say where the other is."""
    cited = [(kind.lower(), plain_number(number)) for kind, number in _CITED.findall(words)]
    (kind, number), *outer = sorted(cited, key=lambda each: KINDS.index(each[0]))
    outer = [each for each in outer if each[0] != kind]
    found = [
        each
        for each in sections
        if (each.kind, each.number) == (kind, number) and {numbered(t, ())[:2] for t in each.above}.issuperset(outer)
    ]
    is_unnumbered = (printing.ledger.profile.form or "").startswith("10-K") and all(e.kind != "item" for e in sections)
    if (
        kind == "item"
        and is_unnumbered
        and number in _ITEMS
        and (titled := _by_title(sections, concepts(_ITEMS[number])))
    ):
        return titled
    if not found:
        numbers = [*dict.fromkeys(each.number for each in sections if each.kind == kind)]
        if len(numbers) > 2 and numbers == [str(n) for n in range(1, len(numbers) + 1)]:
            numbers = [f"1 to {len(numbers)}"]
        rest = f"Its {kind}s are numbered {', '.join(numbers)}." if numbers else f"It has no numbered {kind}s."
        named = " in ".join(f"{each[0].capitalize()} {each[1]}" for each in ((kind, number), *outer))
        raise NotFoundError(f"{printing.ledger.name} has no {named}. {rest}")
    # A line of the contents holds nothing, and a list inside a note may have the same numbers.
    return sorted(found, key=lambda each: (len(each.blocks) < 2, len(each.above)))


def _statements(printing: Printing, words: str) -> list[Part]:
    """A primary statement is known by its kind, whatever its title. The group's own comes first."""
    name = _TABLE.sub("", words).strip().lower()
    names = (name, *(printed for asked, printed in synonym_pairs(["=>"]) if asked == name))
    kind = next(filter(None, map(statement_named, names)), None)
    tables = [(index, table) for index, table in printing.tables.items() if kind and table.statement == kind]
    tables.sort(key=lambda each: each[1].parent_only != ("parent" in words.lower()))
    return [*dict.fromkeys(table_part(printing, index) for index, _ in tables)]


def _by_title(sections: Sequence[Section], wanted: Sequence[Concept]) -> list[Section]:
    """Each word is in its title or in one over it. A note or an item goes before a subsection with the same words."""

    def fit(section: Section) -> tuple[float, ...]:
        own = set(terms(section.name))
        is_whole = _share(wanted, own) == 1
        is_literal = all(own.issuperset(each.said) for each in wanted)
        return (
            is_whole,
            bool(section.kind) or section.is_note,
            is_literal,
            round(_precision(wanted, own), 1),
            len(section.blocks),
        )

    found = [
        each
        for each in sections
        if len(each.blocks) > 1
        and _share(wanted, terms(each.name))
        and _share(wanted, terms(" ".join((*own_headings(each.above), each.name)))) == 1
    ]
    return sorted(found, key=fit, reverse=True)


def _tables(printing: Printing, wanted: Sequence[Concept], within: range) -> list[Part]:
    """Words count most in the title of a table's note, then in its own title and lead-in, and least in its rows."""

    def fits() -> Iterator[tuple[tuple[float, ...], int]]:
        for index in (index for index in within if is_grid(printing.blocks[index])):
            block, table = printing.blocks[index], printing.tables.get(index)
            above = own_headings(block.section)
            note = terms(next((each for each in above if numbered(each, block.section)[0] == "note"), ""))
            own = terms(" ".join((table.title, table.introduction) if table else block.section[-1:]))
            around = {*own, *terms(" ".join(above))}
            cells = terms(" ".join(cell.text for row in block.rows for cell in row if not cell.text[:1].isdigit()))
            if _share(wanted, {*around, *cells}) == 1 and _share(wanted, around):
                shares = _share(wanted, around), _share(wanted, note), _share(wanted, own)
                is_groups = not (table and table.parent_only)
                yield (is_groups, *shares, is_in_notes(block.section), bool(table), -index), index

    return [*dict.fromkeys(table_part(printing, index) for _, index in sorted(fits(), reverse=True)[:MOST_TABLES])]


def _note_around(section: Section, sections: Sequence[Section]) -> Section | None:
    """Unless the section is a small part of it, as one policy is of the note on them all."""
    notes = (each for each in sections if each.is_note and section.blocks.start in each.blocks)
    return next((each for each in notes if len(each.blocks) <= SMALL_PART * len(section.blocks)), None)


def _share(wanted: Sequence[Concept], found: Iterable[str]) -> float:
    """Of the concepts, those that some terms say."""
    own = set(found)
    said = [any(phrase and own.issuperset(phrase) for phrase in (each.said, *each.others)) for each in wanted]
    return sum(said) / len(said) if said else 1


def _precision(wanted: Sequence[Concept], own: set[str]) -> float:
    """Of a title's terms, those that were asked for."""
    asked = {
        term for each in wanted for phrase in (each.said, *each.others) if own.issuperset(phrase) for term in phrase
    }
    return len(asked) / len(own)


def _absence(printing: Printing, sections: Sequence[Section], words: str) -> str:
    from tieout.models.vectors import text_vector

    def nearness(section: Section) -> float:
        spelling = SequenceMatcher(None, words.lower(), section.name.lower()).ratio()
        return float(text_vector(words) @ text_vector(section.name)) + spelling**2 + 0.1 * bool(section.kind)

    titled = {each.title: each for each in reversed(sections) if len(each.blocks) > 1}
    nearest = sorted(titled.values(), key=nearness, reverse=True)[:MOST_NEAREST]
    listed = "; ".join(str(section_part(each).pointer(printing)) for each in nearest)
    rest = f"The nearest are: {listed}." if nearest else "It has no headings."
    return f'{printing.ledger.name} has no section or table on "{words}". {rest}'
