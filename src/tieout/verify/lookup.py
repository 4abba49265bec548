"""Test a figure against the ledger: find what equals it, then whether that is what its words and period name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.core.verdict import Diagnosis
from tieout.plan.measures import Measure
from tieout.verify.figures import Figure
from tieout.verify.findings import Finding, spelled
from tieout.verify.readings import Reading, Subject, printed_as
from tieout.verify.rivals import PLAIN, displaces, is_another_periods, is_plain
from tieout.verify.wording import MOVE, pattern

# A figure is supported by a reading that fits its words nearly as well as the best one does.
MOST_BEHIND, MOST_BEHIND_IF_ROUND = 0.3, 0.22  # a figure of two digits may well match by chance
LEAST_RECALL = 0.3
CLEAR_RECALL, CLEAR_PRECISION = 0.68, 0.6
NEAR_MISS = Decimal("0.2")
NEARLY_AS_GOOD = 0.12

_LOSS, _PROFIT = pattern("loss"), pattern("profit")
_IS_A_MOVE = re.compile(r"change|increase|decrease|growth|impact|effect|variance", re.I)
PRINTED_MOVES = ("increase", "decrease")
_IS_A_SHARE = re.compile(r"(?:percent(?:age)?|%) (?:of|to)\b|margin|\bmix\b", re.I)
_RESULTS = re.compile(
    r"income$|^income_cont|^net_income|profit|^eps|cash_flow$|margin$|^ebit|working_capital$|^equity$"
)


def look_up(finding: Finding, subject: Subject) -> Finding:
    """The clause's own words are tried first, and then with each set of words that it may borrow."""
    rivals: list[Reading] = []
    displaced: set[object] = set()
    # In "Sales were $5 million, up 4%", no other sentence says what rose.
    is_rate = finding.clause.is_change and finding.clause.direction and finding.figure.unit == "percent"
    is_of_its_sentence = is_rate and finding.mention.nearby and not subject.is_named
    for measures in subject.candidates(finding.figure):
        readings = _readings(finding, subject, measures)
        if is_of_its_sentence and any(map(is_plain, rivals)):
            readings = [r for r in readings if all(r.measure.explained.get(p) for p in subject.telling_places)]
        for reading in _close(finding.figure, readings):
            others = (other for other in (*rivals, *readings) if not finding.figure.fits(other.truth))
            if is_another_periods(finding, reading.facts[0]) or any(displaces(o, reading, subject) for o in others):
                finding = replace(finding, displaced=finding.displaced | {reading.facts[0].id})
                displaced.add(_place(reading))
        readings = [reading for reading in readings if _place(reading) not in displaced]
        if close := _close(finding.figure, readings):
            return _with_sign_tested(finding, close)
        rivals += readings
    rivals.sort(key=lambda reading: 0.05 * (reading.phrase > 0) - _standing(reading))
    return _diagnosed(replace(finding, readings=tuple(_foremost(rivals))), subject)


def _place(reading: Reading) -> object:
    """Where it is printed. The rows of one item cite the same figure, but the words may fit one and not another."""
    row = reading.measure.series
    return reading.facts if row is None or reading.facts[0] in row.facts else (row, reading.facts)


def _readings(finding: Finding, subject: Subject, measures: Sequence[tuple[int, Measure]]) -> list[Reading]:
    clause, dating, figure = finding.clause, finding.mention.dating, finding.figure
    measures = [(n, m) for n, m in measures if subject.keeps_own_words(m) and not subject.is_of_another_part(m)]
    measures = [(n, m) for n, m in measures if not subject.qualifies(m, finding.mention.statement.text)]
    found = list(subject.levels(measures, dating.spans))
    if clause.is_change:
        found = [*filter(_prints_a_move, found), *subject.changes(measures, dating)]
    elif clause.is_share:
        found = [reading for reading in found if reading.facts[0].column not in PRINTED_MOVES]
    elif not subject.is_named and subject.question.cued("growth", "change", "rise", "fall", "compound"):
        found += subject.changes(measures, dating)
    is_per_share = (figure.unit or "").endswith("/share")
    return [r for r in found if figure.suits(r.truth.unit) and (figure.is_near(r.truth) or not is_per_share)]


def _close(figure: Figure, readings: Sequence[Reading]) -> list[Reading]:
    """Those that equal the figure, and fit its words nearly as well as any does. Best first."""
    # A writer who mistakes one row for another seldom picks one of a quite different size.
    best = max((_standing(r) - NEARLY_AS_GOOD * (not figure.is_near(r.truth)) for r in readings), default=0)
    least = best - (MOST_BEHIND if figure.digits > 2 else MOST_BEHIND_IF_ROUND)
    equal = (r for r in readings if figure.fits(r.truth) and r.recall >= LEAST_RECALL and _fit(r) >= least)
    return sorted(equal, key=_fit, reverse=True)


def _with_sign_tested(finding: Finding, close: Sequence[Reading]) -> Finding:
    faults = [(reading, _fault_of_sign(finding, reading)) for reading in close]
    agreeing = [r for r, fault in faults if not fault and _fit(r) >= _fit(close[0]) - NEARLY_AS_GOOD]
    opposed = [r for r, fault in faults[:3] if fault and r.measure.kind != "sentence"]
    reading = opposed[0] if opposed and not any(map(_has_sign, agreeing)) else (agreeing or close)[0]
    finding = replace(finding, readings=(reading, *(r for r in close if r is not reading)))
    if fault := _fault_of_sign(finding, reading):
        words = ("a rise", "a fall") if fault == "direction" else ("positive", "negative")
        is_negative = reading.truth.value < 0 or (
            fault == "sign" and _outcome(reading.facts[0].label) < 0 and not _has_sign(reading)
        )
        note = f"{reading.title} is {words[is_negative]}."
        return finding.settled("wrong", reading.truth, reading.facts, note, fault)
    return finding.settled("supported", reading.truth, reading.facts, f"{reading.title}.")


def is_clear(reading: Reading) -> bool:
    """Whether the words name it, and little else."""
    return reading.recall >= CLEAR_RECALL and reading.precision >= CLEAR_PRECISION


def _standing(reading: Reading) -> float:
    """As a rival, a number in a sentence counts for less, since its label is a guess."""
    return reading.score - 0.1 * (reading.measure.kind in ("sentence", "segment"))


def _fit(reading: Reading) -> float:
    if reading.measure.kind != "sentence":
        return reading.score
    return reading.score + reading.recall - reading.measure.match.recall + 0.45 * max(0, 0.6 - reading.precision)


def _foremost(rivals: Sequence[Reading]) -> list[Reading]:
    """The best readings of each phrase."""
    leaders: dict[int, float] = {}
    return [r for r in rivals if _standing(r) >= leaders.setdefault(r.phrase, _standing(r)) - NEARLY_AS_GOOD]


def _prints_a_move(reading: Reading) -> bool:
    fact = reading.facts[0]
    if fact.origin != "table" or reading.measure.name == "revenue_growth":
        return True
    words = " ".join((*fact.path, fact.label, fact.column))
    is_flow = fact.start is not None and not fact.line and reading.measure.kind == "row"
    is_flow = is_flow and not _IS_A_SHARE.search(" ".join((*fact.path[-1:], fact.label)))
    return bool(_IS_A_MOVE.search(words) or MOVE.search(words)) or (is_flow and fact.unit == "percent")


def _has_sign(reading: Reading) -> bool:
    fact = reading.facts[0]
    return reading.since is not None or fact.origin == "table" or fact.column in PRINTED_MOVES


def _fault_of_sign(finding: Finding, reading: Reading) -> Diagnosis | None:
    clause, value = finding.clause, reading.truth.value
    speaks_of_loss = bool(_LOSS.search(finding.mention.statement.text)) and not _PROFIT.search(clause.words)
    if value and not _has_sign(reading) and not clause.is_change:
        # A sentence prints a loss without its sign.
        printed, said = _outcome(reading.facts[0].label), _outcome(clause.words)
        return "sign" if printed * said < 0 and clause.figure.value > 0 else None
    if not value or not _has_sign(reading):
        return None
    if clause.is_change:
        # A loss that shrinks is a rise in the figure, and either word may be used of it.
        is_result = reading.since is not None and bool(_RESULTS.search(reading.measure.name or ""))
        is_of_losses = speaks_of_loss or (is_result and all(fact.value < 0 for fact in reading.facts))
        return "direction" if clause.direction * value < 0 and not is_of_losses else None
    if reading.since:
        return "direction" if clause.figure.value < 0 < value else None
    if not _RESULTS.search(reading.measure.name or reading.facts[0].line or ""):
        return "sign" if _is_misworded(finding, reading) else None
    says_loss = clause.figure.value < 0 or bool(_LOSS.search(clause.words))
    is_denied = says_loss and value > 0 and not re.search(r"\(loss|\(used|and loss", clause.words, re.I)
    is_loss = value < 0 and not (says_loss or speaks_of_loss) and not clause.is_base and not MOVE.search(clause.words)
    return (
        "sign" if (is_denied and not reading.facts[0].negated and not _PROFIT.search(clause.words)) or is_loss else None
    )


def _is_misworded(finding: Finding, reading: Reading) -> bool:
    """A row such as "Income (loss)" may have either sign, and the words give it the other."""
    clause, fact, value = finding.clause, reading.facts[0], reading.truth.value
    if clause.figure.value < 0:
        return False
    if value > 0:
        is_result = re.search(r"(?:income|earnings|profit) ?/? ?\(loss", " ".join((*fact.path, fact.label)), re.I)
        return bool(is_result and not fact.negated and re.search(r"\bloss(?: of| was)? $", clause.head))
    if fact.line == "income_tax" and reading.measure.name:
        return "tax expense" in clause.head and "benefit" not in finding.mention.statement.text
    may_be_a_loss = re.search(r"\(loss|\(used", " ".join((*fact.path, reading.measure.title)), re.I)
    return bool(may_be_a_loss and _PROFIT.search(clause.words) and not _LOSS.search(clause.words))


def _outcome(text: str) -> int:
    """1 where it speaks of a profit alone, and -1 of a loss alone."""
    return bool(re.search(r"\b(?:(?:net|operating) (?:income|earnings)|profit)\b", text, re.I)) - bool(
        _LOSS.search(text)
    )


def _diagnosed(finding: Finding, subject: Subject) -> Finding:
    figure = finding.figure
    for reading in (r for r in finding.readings if r.recall >= 0.5):
        stated = f"{reading.title} is {spelled(reading.truth, reading.facts)}"
        for power in (3, -3, 6, -6, 9, -9) if figure.digits > 1 and figure.unit != "percent" else ():
            if figure.fits(Quantity(reading.truth.value.scaleb(power), reading.truth.unit)):
                return finding.settled("wrong", reading.truth, reading.facts, f"the scale is off: {stated}.", "scale")
        if figure.digits > 2 - is_clear(reading) and (misdated := _misdated(finding, subject, reading)):
            return misdated
    # A sentence's "up 5%" says nothing against a level or a share.
    alike = (r for r in finding.readings if finding.clause.is_change or r.facts[0].column not in PRINTED_MOVES)
    clear = next(filter(is_clear, alike), None)
    return _against(finding, subject, clear) if clear else finding


def as_misdated(finding: Finding) -> Finding | None:
    """Where nothing else explains three digits, it is enough that the words name their row in full, among others."""
    subject = finding.mention.subject
    if not (subject and finding.figure.digits > 2 and finding.mention.dating.is_stated):
        return None
    named = (r for r in finding.readings if r.recall >= LEAST_RECALL and r.precision > PLAIN)
    return next(filter(None, (_misdated(finding, subject, reading) for reading in named)), None)


def _misdated(finding: Finding, subject: Subject, reading: Reading) -> Finding | None:
    other = _at_another_period(finding, subject, reading)
    if other is None:
        return None
    is_to_date = other.last == reading.span.last and other.quarters > reading.span.quarters
    note = f"that is the figure for {other}: {reading.title} is {spelled(reading.truth, reading.facts)}."
    return finding.settled("wrong", reading.truth, reading.facts, note, "year_to_date" if is_to_date else "period")


def _against(finding: Finding, subject: Subject, reading: Reading) -> Finding:
    """The figure is not that of the row which its words name; it may be a neighbour's."""
    figure = finding.figure
    stated = f"{reading.title} is {spelled(reading.truth, reading.facts)}"
    sources = {fact.source for fact in reading.facts}
    printed = [(t, f) for t, f in printed_as(subject.measures.index, figure) if f.end == reading.facts[0].end]
    neighbours = [t for t, f in printed if f.source in sources] or [t for t, _ in printed if figure.digits > 2]
    # To call a figure wrong takes more than a fair match: a plain one, a near miss, or a slip within one table.
    is_sure = is_plain(reading) and (reading.measure.kind != "sentence" or subject.is_excerpt)
    is_slip = figure.digits > 1 and any(fact.source in sources and fact.origin == "table" for _, fact in printed)
    if not (is_sure or is_slip or finding.displaced or figure.widened(NEAR_MISS).fits(reading.truth)):
        return finding
    if neighbours and not reading.since:
        note = f"that is the figure for {subject.measures.title_of(neighbours[0])}: {stated}."
        return finding.settled("wrong", reading.truth, reading.facts, note, "row")
    return finding.settled("wrong", reading.truth, reading.facts, f"{stated}.", "value")


def _at_another_period(finding: Finding, subject: Subject, reading: Reading) -> Span | None:
    span = reading.span
    others = [
        Span(span.last, span.quarter),
        Span(span.last, 1),
        *(span.earlier(back) for back in (4, -4, 8, -8, 1, -1)),
    ]
    others += [Span.of(span.year - 1), Span.of(span.year), *subject.measures.usual_spans]
    others = [other for other in others if other not in finding.mention.dating.spans]
    measure = [(reading.phrase, reading.measure)]
    if reading.since:
        found = subject.changes(measure, replace(finding.mention.dating, spans=tuple(others), bases=()))
        return next((r.span for r in found if r.since == r.span.earlier(4) and finding.figure.fits(r.truth)), None)
    return next((r.span for r in subject.levels(measure, others) if finding.figure.fits(r.truth)), None)
