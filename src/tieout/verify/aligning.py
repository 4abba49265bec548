"""The parser reads a sentence better than it tells the sentence's figures apart. A figure's own place says more."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.language.periods import find_whens
from tieout.language.query import Parse, Query
from tieout.verify.figures import Figure
from tieout.verify.periods import is_compared
from tieout.verify.statements import Statement
from tieout.verify.wording import any_of

ALIGNED = 0.75  # the part of a parse's chance that goes to its aligned version
_AN_END = re.compile(r"\b(?:to|from|at) $")
_THE_WHOLE = re.compile(r"\b(?:company|group)['’]s $")
_NAMES = re.compile(r"(?:[A-Z][a-z]+(?: [A-Z][a-z]+)*(?:,? and |, ))+[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_SAME_PART = re.compile(r"\b(?:same|corresponding|comparable) (?:quarter|period) (?:of|in) (?:fiscal )?(\d{4})")
_OF_RATES = re.compile(r"growth|\bcomp|\d%? $|equal|amount", re.I)  # "growth slowed to 5%", "rose 4% to 5%"
_COMPARED = re.compile(rf"{any_of('comparison')} (?:an? )?$", re.I)


def aligned(parses: Sequence[Parse], figure: Figure, statement: Statement) -> list[Parse]:
    """Its claims, the likeliest first."""
    chances: dict[Query, float] = {}
    for parse in (each for each in parses if each.query.name == "claim" and each.query.leaves):
        claim = parse.query
        for mend in (
            _as_a_level,
            _as_a_base,
            _since_its_base,
            _as_the_same_part,
            _in_turn,
            _of_the_company,
            _per_share,
        ):
            claim = mend(claim, figure, statement)
        for query, part in ((claim, ALIGNED), (parse.query, 1 - ALIGNED)):
            query = _as_growth(query) if figure.direction else query
            chances[query] = chances.get(query, 0) + part * parse.probability
    return sorted((Parse(*each) for each in chances.items()), key=lambda each: -each.probability)


def _as_growth(claim: Query) -> Query:
    """A verb such as "doubled" is read as a rate of growth."""
    node = claim.operands[0]
    inner = node.operands[0] if node.name == "fall" else node
    grown = replace(inner, name="growth") if inner.name in ("times", "change", "growth") else Query("growth", (inner,))
    return replace(claim, arguments=(grown,))


def _as_a_level(claim: Query, figure: Figure, statement: Statement) -> Query:
    """What a thing moved to or from is a level."""
    node = claim.operands[0]
    if not _AN_END.search(statement.before(figure)) or (figure.unit == "percent" and _OF_RATES.search(statement.text)):
        return claim
    while node.name in ("fall", "change", "growth"):
        node = node.operands[0]
    return replace(claim, arguments=(node,))


def _as_a_base(claim: Query, figure: Figure, statement: Statement) -> Query:
    """One that follows "from" or "versus", with no period of its own after it, is for an earlier one."""
    is_dated = claim.spans("shift") or find_whens(statement.after(figure)[:40])
    if is_dated or figure.hedge_start < figure.start or not (word := _COMPARED.search(statement.before(figure))):
        return claim
    return replace(claim, settings=(*claim.settings, ("shift", word[0].split()[0])))


def _since_its_base(claim: Query, figure: Figure, statement: Statement) -> Query:
    """In "up 5% from 2023" and "from $4 million in 2023, a rise of 5%", the period is where the move starts."""
    text = statement.cells[statement.figures.index(figure)] if statement.cells else statement.after(figure)
    before, found, after = text.partition(at := claim.words("at") or "\n")
    is_its_base = found and is_compared(before) and not find_whens(f"{before} {after}")
    bases = (each for each in statement.figures if each != figure and _COMPARED.search(statement.before(each)))
    is_a_bases = statement.text.count(at) == 1 and any(at in statement.after(each).partition(",")[0] for each in bases)
    move = next((node for node in claim.walk() if node.name in ("change", "growth")), None)
    if not (move and (is_its_base or is_a_bases)) or move.spans("since"):
        return claim
    claim = claim.replacing(move, replace(move, settings=(("since", at),)))
    return replace(claim, settings=tuple(_without(claim, "at")))


def _as_the_same_part(claim: Query, figure: Figure, statement: Statement) -> Query:
    """ "The same quarter of 2023" is the text's own quarter, in that year."""
    same = _SAME_PART.search(f"{statement.before(figure)} {statement.after(figure)}")
    if not same or same[1] not in claim.words("at"):
        return claim
    return replace(claim, settings=(*_without(claim, "at", "shift"), ("shift", same[1])))


def _in_turn(claim: Query, figure: Figure, statement: Statement) -> Query:
    """In "$5 million and $4 million in 2024 and 2023, respectively", each figure has the period at its place.

    So it has the owner, where those are listed."""
    if "respectively" not in statement.text:
        return claim
    text = statement.text
    for leaf in claim.leaves[:1]:
        lists = (re.split(r",? and |, ", each[0]) for each in _NAMES.finditer(text))
        names = next((each for each in lists if leaf.words("of") in each and len(each) == len(statement.figures)), None)
        if names:
            owner = "of", names[statement.figures.index(figure)]
            return claim.replacing(leaf, replace(leaf, settings=(*_without(leaf, "of"), owner)))
    years = [text[start:end] for start, end, when in find_whens(text) if when.clue.year]
    if len(years) < 2 or len(statement.figures) % len(years):
        return claim
    own = years[statement.figures.index(figure) % len(years)]
    dated = (("at", own),) if own == years[0] or not own.isdigit() else (("at", years[0]), ("shift", own))
    return replace(claim, settings=(*_without(claim, "at", "shift"), *dated))


def _of_the_company(claim: Query, figure: Figure, statement: Statement) -> Query:
    """Under a segment's heading, "Acme's revenue" and "the $5 million total" are still the whole company's."""
    before, name = statement.before(figure), claim.words("co")
    is_the_whole = _THE_WHOLE.search(before) or (
        before.endswith(" of the ") and " total" in statement.after(figure)[:8]
    )
    if not (is_the_whole or (name and re.search(rf"{re.escape(name)}['’]s? ", before))):
        return claim
    for leaf in (each for each in claim.leaves if is_the_whole or each.words("of") not in statement.text):
        claim = claim.replacing(leaf, replace(leaf, settings=tuple(_without(leaf, "of"))))
    return claim


def _per_share(claim: Query, figure: Figure, statement: Statement) -> Query:
    """In "dividends of $2 a share", the unit is a part of the name."""
    leaf, written = claim.operands[0], statement.text[figure.start - statement.start : figure.end - statement.start]
    if leaf.name == "x" and written.endswith("share") and not re.search(r"share|eps", leaf.words(), re.I):
        return replace(claim, arguments=(replace(leaf, arguments=(*leaf.arguments, "per share")),))
    return claim


def _without(node: Query, *keys: str) -> Iterator[tuple[str, Query | str]]:
    return (each for each in node.settings if each[0] not in keys)
