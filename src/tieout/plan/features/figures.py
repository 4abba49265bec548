"""Where a candidate's figures are printed, and whether its value is of the kind asked for."""

import re
from collections.abc import Sequence
from itertools import takewhile
from math import log1p

from tieout.books.books import Books
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity, currency_of
from tieout.ledger.lines import is_tagged
from tieout.ledger.tables.statements import PARENT
from tieout.models.words import STOP_WORDS, words
from tieout.plan.candidate import Candidate
from tieout.plan.index import Index, terms_of
from tieout.plan.link import Linker

_STATEMENTS = ("income", "balance_sheet", "cash_flow")


def of_facts(candidate: Candidate, facts: Sequence[Fact]) -> dict[str, float]:
    linker = candidate.linker
    question, books = linker.question, linker.index.books
    tables = [books.tables.get(fact.source) for fact in facts]
    statements = {table.statement for table in tables if table}
    hinted = {cue.kind for cue in question.cued(*_STATEMENTS)}
    is_open = not any(when.clue.year or when.clue.has_length for when in question.whens.values())
    age = books.latest.last - candidate.spans[-1].last if books.latest and is_open else 0
    return {
        "facts": len(facts),
        "sources": len({fact.source for fact in facts}),
        "in_sentences": sum(fact.origin != "table" for fact in facts) / max(1, len(facts)),
        "in_statements": sum(bool(table and table.statement) for table in tables) / max(1, len(facts)),
        "are_lines": sum(fact.line is not None for fact in facts) / max(1, len(facts)),
        "in_cash_flow": "cash_flow" in statements,
        "hint_fits": (1 if statements & hinted else -1) if hinted else 0,
        "parent_clash": any(table and table.entity == PARENT for table in tables) != bool(question.cued("parent")),
        "echo": log1p(min((linker.index.echoes[abs(fact.value)] for fact in facts if fact.value), default=0)),
        "undated": any(fact.end is None for fact in facts),
        "off_period": any(_is_off(books, fact, candidate) for fact in facts[:1]),
        "are_balances": all(fact.start is None for fact in facts),
        "balance_for_flow": all(fact.end and not fact.start for fact in facts)
        and any(
            question.word_at(p - 1 - (question.word_at(p - 1) == "the")) in ("in", "during", "over")
            for p in question.whens
        ),
        "rate_of_rate": candidate.operation == "growth" and all(fact.unit == "percent" for fact in facts),
        "is_stated_change": any("change" in fact.qualifier.lower() for fact in facts),
        "is_derived": any("derived" in note for note in candidate.bound.notes),
        "is_tagged": all(map(is_tagged, facts)),
        "has_members": any(fact.members for fact in facts),
        "digits": min((len(fact.value.normalize().as_tuple().digits) for fact in facts), default=0),
        "age": age,
        "not_latest": age > 0 and any(when.latest for when in question.whens.values()),
        "print_each_other": len(facts) > 1 and _print_each_other(linker.index, facts[0], facts[-1]),
        "noun_fits": _noun_fits(linker, facts[0]) if len(facts) == 1 else 0,
        "stale_balance": bool(age > 0 and all(fact.start is None for fact in facts)),
        "place_in_sentence": _place_in_sentence(linker.index, facts[0]) if facts else 0,
        "shadows_line": _shadows_line(books, candidate, facts),
        "has_notes": any(note in ("non-GAAP", "pro forma") for fact in facts for note in fact.notes),
    }


def _place_in_sentence(index: Index, fact: Fact) -> int:
    """How many like figures come before it: the first is mostly the whole, and the rest its parts."""
    others = (row.fact for row in index.rows_of(fact.source)) if fact.origin != "table" else ()
    return sum(bool(other and other.unit == fact.unit and other.position < fact.position) for other in others)


def _print_each_other(index: Index, one: Fact, other: Fact) -> bool:
    """One figure also stands in the other's table, as a total does beside its parts."""
    return any(
        row.series and any(fact.source == second.source for fact in row.series.facts)
        for first, second in ((one, other), (other, one))
        for row in index.rows_printing(first.value)
    )


def _noun_fits(linker: Linker, fact: Fact) -> float:
    """In "443 stores in 42 states", the words just after a count say what it counts."""
    if fact.origin == "table" or fact.unit not in ("count", "shares", None):
        return 0
    rest = linker.index.books.sentences[fact.source].text[fact.position[1] + len(fact.text) :]
    noun = terms_of(" ".join(takewhile(lambda word: word not in STOP_WORDS, words(re.split(r"[,;.(\d]", rest)[0])[:3])))
    return 1 if linker.question.content.intersection(linker.explain(noun)) else -bool(noun)


def _is_off(books: Books, fact: Fact, candidate: Candidate) -> bool:
    span = books.span_of(fact)
    return len(candidate.spans) == 1 and (span is None or span.last != candidate.spans[0].last)


def _shadows_line(books: Books, candidate: Candidate, facts: Sequence[Fact]) -> bool:
    """The row has a standard line's name but not its figure: it is for a part that the question does not name."""
    if candidate.measure.kind not in ("row", "sentence"):
        return False
    own = candidate.measure.matches[0]
    for match in candidate.linker.overall:
        series = books.lines.get(match.target.name or "")
        if series and match.precision > 0.9 and match.recall >= own.recall - 0.05:
            return not any(abs(fact.value) == abs(facts[0].value) for fact in series.facts)
    return False


def of_value(candidate: Candidate, value: object) -> dict[str, float]:
    if not isinstance(value, Quantity):
        return {"gives_nothing": value == (), "gives_several": isinstance(value, tuple) and len(value) > 1}
    question, explained = candidate.question, candidate.measure.explained
    unit = value.unit or "unknown"
    kind = ("per_share" if "/" in unit else "money") if currency_of(unit) else unit
    wants_percent = question.cued("percent", "points") or question.says("margin", "rate")
    wants_percent = wants_percent or any(
        question.words(range(c.places.start)[-1:]).lower() == "what" for c in question.cued("share")
    )
    wants_count = any(not explained.get(cue.places[-1] + 1) or question.says("many") for cue in question.cued("count"))
    firm = question.words(p for p in question.content - question.negated if not question.tokens[p].aside).lower()
    is_each = re.search(r"\b(per share|eps)\b", firm) and not question.says("shares", "count", "used", "numerator")
    clash = (
        (bool(is_each) and kind in ("money", "shares"))
        or (kind == "money" and question.says("units") and "units" in firm and not question.cued("money"))
        or (bool(question.cued("money")) and kind not in ("money", "per_share"))
        or (bool(wants_percent) and kind not in ("percent", "ratio") and not question.cued("money"))
        or (wants_count and kind in ("money", "per_share", "percent") and not question.cued("money", "points"))
    )
    return {
        f"gives_{kind}": 1,
        "unit_clash": clash,
        "wants_percent": bool(wants_percent),
        "is_negative": value.value < 0,
        "is_zero": not value.value,
        "count_clash": bool(question.says("many") and clash and kind in ("money", "percent") and not wants_percent),
        "against_direction": bool(question.cued("fall" if value.value > 0 else "rise")) and len(candidate.spans) > 1,
        "is_over_whole": candidate.measure.kind == "share" and not 0 < value.value < 100,
    }
