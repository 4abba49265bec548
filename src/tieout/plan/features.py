"""What the ranker knows of a candidate. Nothing here names a company or a row, so that it carries to any filing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from math import log1p

from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity, currency_of
from tieout.ledger.lines import LINES
from tieout.models.words import STOP_WORDS, words
from tieout.plan.candidate import Candidate
from tieout.plan.gravity import Gravity
from tieout.plan.index import Index, terms_of
from tieout.plan.lexicon import HEADS, MODIFIERS, OPPOSITES
from tieout.plan.link import Linker, Match
from tieout.plan.measures import merged
from tieout.plan.propose import Trial
from tieout.plan.question import Question
from tieout.program.books import Books

Row = dict[str, float]
_MATCH_FEATURES = ("score", "recall", "precision", "similarity", "is_verbatim")
_STATEMENTS = ("income", "balance_sheet", "cash_flow")
# A cue of these kinds that a program leaves open is a part of the question that it does not answer.
_BINDING_CUES = frozenset(
    "rise fall change growth compound average largest smallest midpoint run_rate share minus without plus versus "
    "sequential points steady since per_quarter per_month breakdown".split()
)
_RELATIVE = (
    "coverage",
    "grave_coverage",
    "light_coverage",
    "link",
    "missed",
    "guess",
    "precision",
    "similarity",
    "gist",
)


def features_of(trials: Sequence[Trial], gravity: Gravity) -> list[Row]:
    """For the candidates of one question, as some features compare them."""
    if not trials:
        return []
    asked = _of_question(trials[0].candidate)
    gravities = gravity([token.text.lower() for token in trials[0].candidate.linkers[0].question.tokens])
    rows = [asked | _of_trial(trial, gravities) for trial in trials]
    _add_twins(trials, rows)
    _add_reported(trials, rows)
    _add_newer(trials, rows)
    for name in _RELATIVE:
        best = (min if name == "missed" else max)(row[name] for row in rows)
        for row in rows:
            row[f"{name}_behind"] = abs(best - row[name])
    return rows


def _add_twins(trials: Sequence[Trial], rows: Sequence[Row]) -> None:
    """Where the same words fit several figures, the largest is most often the whole that was meant."""
    twins: dict[object, list[tuple[Decimal, Row]]] = defaultdict(list)
    for trial, row in zip(trials, rows, strict=True):
        candidate, value = trial.candidate, trial.result.value if trial.result else None
        if isinstance(value, Quantity):
            said = candidate.linkers[0].question.content.intersection(candidate.measure.explained)
            twins[candidate.operation, candidate.spans, said, value.unit, len(candidate.measure.matches)].append(
                (abs(value.value), row)
            )
    for alike in twins.values():
        close = {size for size, row in alike if row["guess"] > max(other["guess"] for _, other in alike) - 0.2}
        for size, row in alike:
            row["twins"] = len(close)
            row["larger_twins"] = sum(other > size * Decimal("1.01") for other in close)


def _add_reported(trials: Sequence[Trial], rows: Sequence[Row]) -> None:
    """Where the company prints a metric itself, by a definition of its own, that is the likelier meaning."""
    levels = [
        (t.candidate, t.result, row)
        for t, row in zip(trials, rows, strict=True)
        if t.result and t.candidate.operation == "level"
    ]
    printed = [
        (c, r, row)
        for c, r, row in levels
        if c.measure.series and row["precision"] > 0.85 and row["unsaid"] < 0.5 and len(r.facts) == 1
    ]
    for candidate, result, row in levels:
        if row["is_metric"] and candidate.measure.kind == "name" and isinstance(result.value, Quantity):
            facts = [
                f
                for c, r, other in printed
                if c.spans == candidate.spans and other["coverage"] >= row["coverage"] - 0.1
                for f in r.facts.values()
                if f.unit == result.value.unit
            ]
            row["reported_otherwise"] = bool(facts) and all(
                abs(f.value - result.value.value) > f.last_digit for f in facts
            )


def _add_newer(trials: Sequence[Trial], rows: Sequence[Row]) -> None:
    """A later filing may restate an estimate in slightly different words."""
    for trial, row in zip(trials, rows, strict=True):
        if row.get("age", 0) > 0 and trial.candidate.operation == "level":
            row["has_newer"] = any(
                other.get("age", 0) < row["age"]
                and other["coverage"] >= row["coverage"] - 0.05
                and other["link"] > row["link"] - 0.25
                for other in rows
            )
            row["guess"] -= 0.3 * (row["has_newer"] and row["not_latest"])


def missed_places(candidate: Candidate) -> list[int]:
    """The words that should be accounted for, and are not."""
    question = candidate.linkers[0].question
    return sorted(p for p in question.content if p not in candidate.measure.explained and p not in candidate.used)


def _of_question(candidate: Candidate) -> Row:
    linker = candidate.linkers[0]
    question = linker.question
    best = linker.overall[:1]
    row = {f"asks_{cue.kind}": 1.0 for cue in question.cues if not question.tokens[cue.places.start].aside}
    row |= {
        f"says_{word}": 1.0
        for word in ("which", "why", "who", "much", "many", "will", "shares", "own", "reported")
        if question.says(word)
    }
    return row | {
        "words": sum(not question.tokens[place].aside for place in question.content),
        "is_follow_up": any(token.inherited for token in question.tokens),
        "is_yes_or_no": question.is_yes_or_no,
        "periods": len(question.whens),
        # However well it matches, the best row may lack the period asked.
        "best_link": best[0].score if best else 0,
        "best_recall": max((match.recall for match in linker.overall), default=0),
    }


def _of_trial(trial: Trial, gravities: Sequence[float]) -> Row:
    candidate = trial.candidate
    measure = candidate.measure
    row = {f"is_{measure.kind}": 1.0, f"does_{candidate.operation}": 1.0, **measure.traits, **candidate.traits}
    row |= _of_matches(measure.matches) | _of_words(candidate, gravities) | dict(_of_cues(candidate))
    if trial.result:
        row |= _of_facts(candidate, list(trial.result.facts.values()))
        row |= _of_value(candidate, trial.result.value)
    row["link_short"] = max((match.score for match in candidate.linkers[0].overall[:1]), default=0) - row["link"]
    row["guess"] = (
        row["coverage"]
        + 0.5 * row["precision"]
        - 0.15 * (row["missed_inherited_line"] + row["unsaid"] + row.get("stale_balance", 0) + row.get("doubtful", 0))
        - 0.4
        * (
            row.get("count_clash", 0)
            + row.get("rate_of_rate", 0)
            + row.get("parent_clash", 0)
            + row.get("not_latest", 0)
            + (row["dismissed_found"] > 0.65)
            + min(1, row["negated_found"])
        )
        - 0.25 * (row["opposed"] + row["open_cues"] + row["open_periods"] + row.get("unit_clash", 0))
        + 0.15 * (measure.kind == "name")
        - 0.05 * (len(measure.matches) + len(candidate.spans) + row.get("reading", 0))
    )
    return row


def _of_matches(matches: Sequence[Match]) -> Row:
    row = {name: min((float(getattr(match, name)) for match in matches), default=0) for name in _MATCH_FEATURES}
    unsaid = [term for match in matches for term in match.unsaid_terms]
    return row | {
        "link": row["score"],
        "operands": len(matches),
        "unsaid": max((match.unsaid for match in matches), default=0),
        "unsaid_label": max((match.unsaid_label for match in matches), default=0),
        "unsaid_modifiers": len(MODIFIERS.intersection(unsaid)),
        "unsaid_items": max(map(_unsaid_items, matches), default=0),
        "unsaid_heads": len(HEADS.intersection(unsaid)),
        "label_terms": max((len(match.target.label) for match in matches), default=0),
        "named_operands": sum(match.target.name is not None for match in matches) / max(1, len(matches)),
        "is_metric": any(match.target.name and match.target.name not in LINES for match in matches),
        "is_total": all(match.target.label & terms_of("total consolidated worldwide") for match in matches),
    }


def _unsaid_items(match: Match) -> int:
    """A row for "travel, marketing and other costs" is not one for travel."""
    fact = match.target.fact
    texts = (fact.label, fact.qualifier) if fact and fact.origin == "table" else ()
    lists = ([terms_of(item) for item in re.split(r",| and | & ", text)] for text in texts)
    unsaid = ([bool(item) and item <= match.unsaid_terms for item in items] for items in lists)
    return max((min(sum(each), 3) for each in unsaid if not all(each)), default=0)


def _of_words(candidate: Candidate, gravities: Sequence[float]) -> Row:
    linker = candidate.linkers[0]
    question, index, weights = linker.question, linker.index, linker.weights
    explained = merged(candidate.measure.explained, dict.fromkeys(candidate.used - question.content, 1.0))
    soft = {p for p, token in enumerate(question.tokens) if token.aside or token.inherited} | question.negated
    firm = sorted(question.content - soft)
    grave = {place: gravities[place] ** 3 * (0.35 if place in soft else 1) for place in question.content}
    is_negative = any(
        (m.target.label | m.target.qualifier | m.target.path) & _NEGATIVE for m in candidate.measure.matches
    )
    printed = [p for p in question.content if p in explained or index.label_counts[question.tokens[p].stem]]
    likeness = linker.likeness(candidate.measure.matches[: 1 if len(candidate.linkers) > 1 else None])
    missed = missed_places(candidate)
    hard = [place for place in missed if place in firm]
    stems = {place: question.tokens[place].stem for place in missed}
    wanted = question.content - question.dismissed
    return {
        "coverage": sum(weights[p] * explained.get(p, 0) for p in wanted) / (sum(weights[p] for p in wanted) or 1),
        "grave_coverage": sum(part * explained.get(place, 0) for place, part in grave.items())
        / (sum(grave.values()) or 1),
        "gist": sum(part * likeness[place] for place, part in grave.items()) / (sum(grave.values()) or 1),
        "missed_grave": sum(grave[place] for place in missed),
        "missed_unlike": max((grave[place] * (1 - likeness[place]) for place in hard), default=0),
        "missed_negated": len(question.negated.intersection(missed) - question.dismissed),
        "missed_dismissed": len(question.dismissed.intersection(missed)),
        "firm_coverage": sum(weights[p] * explained.get(p, 0) for p in firm) / (sum(weights[p] for p in firm) or 1),
        "missed_inherited": sum(question.tokens[place].inherited for place in missed),
        "missed_inherited_line": sum(question.tokens[p].inherited for p in question.line_names.intersection(missed)),
        "negated_found": 0
        if candidate.measure.sides or is_negative or "already_apart" in candidate.measure.traits
        else sum(explained.get(place, 0) for place in question.negated),
        "weak_line_word": min((explained.get(p, 0) for p in _line_places(linker) if p in firm), default=1),
        "opposed": sum(_is_opposed(match, question) for match in candidate.measure.matches),
        "light_coverage": sum(w * explained.get(p, 0) for p, w in weights.items() if p not in question.content),
        "weakest_word": min((explained.get(place, 0) for place in firm), default=1),
        "weakest_found": min((explained[place] for place in firm if place in explained), default=0),
        "loosely_found": sum(weights[place] for place in firm if 0 < explained.get(place, 0) < 0.55),
        "missed": sum(weights[place] for place in missed),
        "missed_words": len(hard),
        "missed_asides": len(missed) - len(hard),
        "missed_in_labels": max((weights[place] for place in hard if index.label_counts[stems[place]]), default=0),
        "missed_glossed": sum(place in linker.glossed for place in hard),
        "missed_unknown": sum(not index.holds(stems[place]) for place in hard),
        "missed_names": sum(_is_name(question, place) for place in hard),
        "missed_numbers": sum(question.tokens[place].kind == "number" for place in hard),
        "missed_modifiers": sum(stems[place] in MODIFIERS for place in hard),
        "missed_before": sum(explained.get(place + 1, 0) > 0.6 and place + 1 in firm for place in hard),
        "missed_after": sum(explained.get(place - 1, 0) > 0.6 and place - 1 in firm for place in hard),
        "missed_objects": sum(_word_at(question, place - 1) in _PREPOSITIONS for place in hard),
        "missed_conjunct": sum(
            _word_at(question, p + step) in ("and", "&") and explained.get(p + 2 * step, 0) > 0.6
            for p in hard
            for step in (-1, 1)
        ),
        "missed_per": sum(_word_at(question, place - 1) == "per" for place in hard),
        "missed_member": sum(_is_name(question, place) and index.label_counts[stems[place]] > 0 for place in hard),
        "dismissed_found": min((explained.get(place, 0) for place in question.dismissed), default=0),
        "missed_modifying": max(
            (gravities[p] for p in hard if explained.get(p + 1, 0) > 0.6 and p + 1 in firm), default=0
        ),
        "missed_printed": sum(grave[place] for place in hard if index.holds(stems[place])),
        "printed_coverage": sum(grave[p] * explained.get(p, 0) for p in printed)
        / (sum(grave[p] for p in printed) or 1),
        "missed_gravity": max((gravities[place] for place in hard), default=0),
        "loose_gravity": max((gravities[p] * (1 - explained.get(p, 0)) for p in firm), default=0),
        "open_amounts": sum(bool(t.amount) and p not in explained for p, t in enumerate(question.tokens)),
    }


_NEGATIVE = terms_of("excluding less non not other outside before net without")
_PREPOSITIONS = frozenset("in from for on to of at by".split())


def _word_at(question: Question, place: int) -> str:
    return question.tokens[place].text.lower() if 0 <= place < len(question.tokens) else ""


def _is_opposed(match: Match, question: Question) -> bool:
    said = {
        question.tokens[place].stem
        for place in question.content - question.negated
        if not question.tokens[place].inherited
    }
    printed = match.target.label | match.target.qualifier | match.target.path
    return any(said & one and printed & other and not printed & one and not said & other for one, other in OPPOSITES)


def _line_places(linker: Linker) -> list[int]:
    """The words that name standard lines: a figure that is only near them is of another kind."""
    lines = (match for match in linker.overall if match.target.name in LINES and match.is_verbatim)
    return [place for match in lines for place, part in match.explained.items() if part == 1]


def _is_name(question: Question, place: int) -> bool:
    return place > 0 and not question.tokens[place].text.islower() and question.tokens[place].kind == "word"


def _of_cues(candidate: Candidate) -> Iterator[tuple[str, float]]:
    question, explained = candidate.linkers[0].question, candidate.measure.explained
    open_places = set()
    for cue in question.cues:
        is_worded = any(
            explained.get(place, 0) > (0.4 if candidate.measure.kind != "row" else 0.75) for place in cue.places
        )
        if cue.kind == "idiom":
            continue
        if is_worded:
            yield f"worded_{cue.kind}", 1
        elif not candidate.used.issuperset(cue.places) and not question.tokens[cue.places.start].aside:
            yield f"open_{cue.kind}", 1
            open_places |= {cue.places.start} if cue.kind in _BINDING_CUES else set()
    yield "open_cues", len(open_places)
    yield "open_periods", sum(p not in candidate.used and explained.get(p, 0) < 1 for p in question.whens)
    yield "spans", len(candidate.spans)
    yield "quarters", candidate.spans[-1].quarters


def _of_facts(candidate: Candidate, facts: Sequence[Fact]) -> Row:
    linker = candidate.linkers[0]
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
        "parent_clash": any(table and table.parent_only for table in tables) != bool(question.cued("parent")),
        "echo": log1p(min((linker.index.echoes[abs(fact.value)] for fact in facts if fact.value), default=0)),
        "undated": any(fact.end is None for fact in facts),
        "off_period": any(_is_off(books, fact, candidate) for fact in facts[:1]),
        "are_balances": all(fact.start is None for fact in facts),
        "balance_for_flow": all(fact.end and not fact.start for fact in facts)
        and any(
            _word_at(question, p - 1 - (_word_at(question, p - 1) == "the")) in ("in", "during", "over")
            for p in question.whens
        ),
        "rate_of_rate": candidate.operation == "growth" and all(fact.unit == "percent" for fact in facts),
        "is_stated_change": any("change" in fact.qualifier.lower() for fact in facts),
        "is_derived": any("derived" in note for note in candidate.bound.notes),
        "is_tagged": all(fact.concept for fact in facts),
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
    for match in candidate.linkers[0].overall:
        series = books.lines.get(match.target.name or "")
        if series and match.precision > 0.9 and match.recall >= own.recall - 0.05:
            return not any(abs(fact.value) == abs(facts[0].value) for fact in series.facts)
    return False


def _of_value(candidate: Candidate, value: object) -> Row:
    if not isinstance(value, Quantity):
        return {"gives_nothing": value == (), "gives_several": isinstance(value, tuple) and len(value) > 1}
    question, explained = candidate.linkers[0].question, candidate.measure.explained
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
        "count_clash": bool(question.says("many") and clash and kind == "money"),
        "against_direction": bool(question.cued("fall" if value.value > 0 else "rise")) and len(candidate.spans) > 1,
        "is_over_whole": candidate.measure.kind == "share" and not 0 < value.value < 100,
    }
