"""Questions made from a real ledger, with their answers: plain ones, and near misses that it does not answer."""

import random
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial

import numpy as np

from tieout.books.item import Item
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.evaluate.quiz.filing import Filing
from tieout.language.lexicon import FILLER, VOCABULARY
from tieout.ledger.lines import LINES
from tieout.models.words import stem, words
from tieout.plan.groups import Rows, sets_of
from tieout.plan.index import Index, Terms, terms_of
from tieout.plan.yes_no import STEADY_POINTS
from tieout.program.bound import Bound
from tieout.program.execute import run
from tieout.program.metrics import METRICS, NAMES, Binder, Binding, aliases_of
from training.corpus import Record
from training.planner.over_rows import of_parts, of_segments

LEVELS = (
    "What was {company}'s {what} {when}?",
    "{company} {what} {when}",
    "{what} for {company}, {when}?",
    "How much {what} did {company} report {when}?",
    "Can you pull {company}'s {what} {when} for me?",
    "I'm updating a model. What did {company} have in {what} {when}?",
    "{when}, what was the {what} at {company}? Please state it to one decimal place.",
    "Pretend you cover the stock for a bank. Tell me {company}'s {what} {when}, going by the audited statements.",
)
# Remarks that change nothing, and ones that name what is not wanted.
ASIDES = (
    "{question} It's for a {purpose}.",
    "For a {purpose}: {question}",
    "{question} (need it for the {purpose})",
    "My manager is asking. {question}",
    "{question} Not {other}.",
    "{question} (not {other})",
    "{question} I mean that rather than {other}.",
    "I already have {other}. {question}",
)
PURPOSES = ("board pack", "credit memo", "peer screen", "valuation", "client note", "pitch", "sanity check", "slide")
GROWTHS = (
    "By what percent did {company}'s {what} change {when}?",
    "{company} {what} growth {when}",
    "How fast did {what} grow at {company} {when}?",
    "Percentage change in {company}'s {what} from {before} to {period}?",
    "What is the {before} - {period} growth rate of {what} for {company}? Show it as a percent.",
)
CHANGES = (
    "By how much did {company}'s {what} change {when}?",
    "{company} {what}: change from {before} to {period}",
    "What is the difference in {company}'s {what} between {period} and {before}?",
    "How did {company}'s {what} {when} compare with {before}?",
)
AVERAGES = (
    "What was {company}'s average {what} from {first} to {period}?",
    "{company} {first} - {period} 3 year average {what}",
    "Three-year average of {what} at {company}, through {period}?",
)
SERIES = (
    "{company} {what} for the last three years",
    "Show {company}'s {what} from {first} to {period}",
    "What was {company}'s {what} in each of {first}, {before} and {period}?",
)
PEERS = (
    "Compare {company} and {peer} on {what} {when}.",
    "{what} of {company} and {peer} {when}, side by side",
    "{company} vs {peer}: {what} {when}",
    "How did {company}'s {what} compare with {peer}'s {when}?",
)
RISES = ("Did {company}'s {what} increase {when}?", "Is {company}'s {what} improving as of {period}?")
MOVED = ("Did {company}'s {what} {verb} {when}?", "Did {what} {verb} at {company} {when} from a year earlier?")
VERBS = {"rise": 1, "grow": 1, "go up": 1, "fall": -1, "decline": -1, "drop": -1, "go down": -1}
MOVES = ("Was {company}'s {what} {word} {when}?", "Was {what} at {company} {word} year on year {when}?")
TESTS = (
    ("{} > 0", 1, "Does {company} have positive {what} {when}?"),
    ("{} < 0", 1, "Was {company}'s {what} negative {when}?"),
    ("{} < {}", 2, "Was there a fall in {company}'s {what} between {before} and {period}?"),
    ("{} != {}", 2, "Was there any change in {what} at {company} from {before} to {period}?"),
    ("{} > {}", 2, "Has {company} improved its {what} as of {period}? If that is not a useful measure, say so."),
)
RELATIONS = {"above": ">", "under": "<", "at least": ">=", "no more than": "<="}
STEADY = "Has {company}'s {what} been stable up to {period}?"
JUDGEMENTS = {
    "capital_intensity": "Is {company} capital-intensive, going by {period}?",
    "revenue_growth": "Would you call {company} high growth as of {period}?",
    "quick_ratio": "Does {company} have a healthy quick ratio {when}?",
}
CHOICES = (
    "Which {kind} had the {extreme} {what} at {company} {when}?",
    "{company}: {extreme} {kind} by {what}, {period}?",
    "Among {company}'s {kind}s, which one had the {extreme} {what} {when}?",
)
BREAKDOWNS = (
    "{company} {what} by {kind}, {period}",
    "What was {company}'s {what} in each {kind} {when}?",
    "Give me a breakdown of {company}'s {what} by {kind} {when}.",
)
FORMULAS = (
    ("{a} / {b}", "What was {company}'s {x} divided by {y} {when}?"),
    ("{a} / {b}", "What is the {period} {name} for {company}? The {name} is defined as: {period} {x} / {period} {y}."),
    ("{a} / {b}", "Work out {company}'s {name} {when}. Define {name} as {x} over {y}. Keep two decimals."),
    ("percent({a} / {b})", "{company} {x} as a % of {y} {when}"),
    ("percent({a} / {b})", "What share of {company}'s {y} went to {x} {when}?"),
    ("{a} - {b}", "What was {company}'s {name} {when}? Here {name} is defined as ({x} - {y})."),
    ("{a} + {b}", "{company} {x} plus {y}, {when}"),
)
INVENTED_NAMES = ("cover factor", "house ratio", "screening figure", "burden", "cushion", "yardstick")
COMMON = "revenue net_income operating_income gross_margin operating_margin free_cash_flow eps_diluted capex".split()


class Generator:
    def __init__(self, index: Index, foreign_words: Sequence[str], seed: int) -> None:
        """`foreign_words` are from other companies' rows; those that this one never prints make near misses."""
        self.index, self.books, self.random = index, index.books, random.Random(seed)
        self.foreign = [
            word for word in foreign_words if not index.is_printed(word) and stem(word) not in FILLER | VOCABULARY
        ]
        self.binder = Binder(lambda name, span: self.books.lines[name].at(span) if name in self.books.lines else None)
        self.rows = [series for series in self.books.rows if self._is_nameable(series)]
        self.moves = [
            s for s in self.books.rows if s.facts[0].unit == "percent" and "change" in s.facts[0].qualifier.lower()
        ]
        self.parts = [rows for rows in sets_of(index) if rows.common.heading & terms_of("segment geographic product")]
        filings = (Filing(ledger) for ledger in self.books.ledgers)
        self.breakdowns = [parts for filing in filings for parts in filing.breakdowns]

    def questions(self, count: int) -> list[Record]:
        makers = (
            [self._named] * 5
            + [self._row] * 3
            + [self._formula, self._unanswerable, self._undated, self._test, self._choice, self._choice]
            + [self._unsplit, self._unreported, self._stated_move, self._stated_move]
            + [self._parts] * 4
            + [self._segments] * 3
            + [self._moved]
        )
        made = (record for _ in range(20 * count) for record in self.random.choice(makers)())
        return [self._with_aside(record) for record, _ in zip(made, range(count), strict=False)]

    def beside(self, peer: "Generator") -> Iterator[Record]:
        """One figure for two companies."""
        name, span = self.random.choice(COMMON), Span.of(self._span().year - self.random.randrange(2))
        values = [each._value("{}", each.binder.bind(name, span)) for each in (self, peer)]
        if all(values):
            template = self.random.choice(PEERS)
            question = self._fill(template, span, what=self._alias(name), peer=peer.books.company or "")
            yield {"question": question, "kind": "series", "values": [f"{each.value:.6g}" for each in values]}

    def _with_aside(self, record: Record) -> Record:
        other = self._alias(self.random.choice(list(LINES)))
        if self.random.random() > 0.15 or terms_of(other) & terms_of(record["question"]):
            return record
        question = record["question"] if record["question"][-1] in ".?" else f"{record['question']}?"
        aside = self.random.choice(ASIDES).format(question=question, purpose=self.random.choice(PURPOSES), other=other)
        return record | {"question": aside}

    def _named(self) -> Iterator[Record]:
        name = self.random.choice(self.random.choice([[name for name in NAMES if name != "revenue_growth"], COMMON]))
        yield from self._about(self._alias(name), lambda span: self.binder.bind(name, span), is_named=True)

    def _row(self) -> Iterator[Record]:
        if self.rows:
            series = self.random.choice(self.rows)
            fact = series.facts[0]
            parts = [*fact.path[-1:], fact.label, fact.qualifier]
            self.random.shuffle(parts)
            yield from self._about(" ".join(filter(None, parts)).lower(), series.at, is_named=False)

    def _about(self, what: str, bind: Binding, is_named: bool) -> Iterator[Record]:
        span = self._span()
        now, before, first = (bind(span.earlier(back)) for back in (0, 4, 8))
        value = self._value("{}", now)
        shape = self.random.choice([LEVELS] * 5 + [GROWTHS, GROWTHS, CHANGES, AVERAGES, SERIES, RISES])
        question = self._fill(self.random.choice(shape), span, what=what)
        is_last_year = self.books.latest and span == Span.of(
            self.books.latest.earlier(self.books.latest.quarter % 4).year
        )
        if value is None or (shape is GROWTHS and value.unit == "percent"):
            return
        if shape is LEVELS:
            yield from _number(question, value)
        elif shape is GROWTHS:
            yield from _number(question, self._value("growth({}, {})", now, before))
        elif shape is CHANGES:
            yield from _number(question, self._value("{} - {}", now, before))
        elif shape is RISES and is_named and (change := self._value("{} - {}", now, before)):
            evidence = [
                {"text": fact.text} for fact in run(f"{now.text} - {before.text}", self.books.facts).facts.values()
            ]
            yield {
                "question": question,
                "kind": "yesno",
                "value": "yes" if change.value > 0 else "no",
                "evidence": evidence,
            }
        elif shape is AVERAGES and is_last_year:
            yield from _number(question, self._value("average({}, {}, {})", now, before, first))
        elif shape is SERIES and is_last_year and all(values := [self._value("{}", b) for b in (first, before, now)]):
            yield {"question": question, "kind": "series", "values": [f"{each.value:.6g}" for each in values]}

    def _formula(self) -> Iterator[Record]:
        span = self._span()
        names = [name for name in self.books.lines if LINES[name].unit == "money"]
        first, second = self.random.sample(names, 2) if len(names) > 1 else ("", "")
        formula, template = self.random.choice(FORMULAS)
        name = self.random.choice([*INVENTED_NAMES, METRICS[self.random.choice(list(METRICS))].title])
        if first and name.split()[-1] in (
            *"factor ratio figure burden cushion yardstick turnover margin flow".split(),
        ):
            question = self._fill(template, span, x=self._alias(first), y=self._alias(second), name=name)
            operands = self.binder.bind(first, span), self.binder.bind(second, span)
            yield from _number(question, self._value(formula.format(a="{}", b="{}"), *operands))

    def _test(self) -> Iterator[Record]:
        span, name = self._span(), self.random.choice([*COMMON, "working_capital", "cash", "net_margin", *JUDGEMENTS])
        formula, periods, template = self.random.choice(TESTS)
        if name.endswith("margin") and self.random.random() < 0.5:
            limit, (word, sign) = self.random.choice([5, 10, 12]), self.random.choice(list(RELATIONS.items()))
            formula, periods, template = (
                f"{{}} {sign} {limit}",
                1,
                f"Was {{company}}'s {{what}} {word} {limit}% {{when}}?",
            )
        elif name in JUDGEMENTS:
            formula, periods, template = f"{{}} > {METRICS[name].judgement.threshold}", 1, JUDGEMENTS[name]
        elif name.endswith("margin") and self.random.random() < 0.3:
            formula, periods, template = f"max(abs({{0}} - {{1}}), abs({{1}} - {{2}})) <= {STEADY_POINTS}", 3, STEADY
        bounds = [self.binder.bind(name, span.earlier(4 * back)) for back in range(periods)]
        if all(self._value("{}", bound) for bound in bounds):
            result = run(Bound.of(formula, *bounds).text, self.books.facts)
            question = self._fill(template, span, what=self._alias(name))
            yield {
                "question": question,
                "kind": "yesno",
                "value": "yes" if result.value else "no",
                "program": result.program,
            }

    def _choice(self) -> Iterator[Record]:
        """Over segments or regions, where every table of them gives the same winner."""
        span, name = self._span(), self.random.choice(["revenue", "revenue", "operating_income"])
        kind, extreme = self.random.choice(["segment", "region"]), self.random.choice(["highest", "largest", "lowest"])
        aliases = [terms_of(alias) for alias in aliases_of(name)]
        winners, breakdowns = set(), set()
        for rows in sets_of(self.index):
            values = {member: self._value("{}", row.series.at(span)) for member, row in rows.members.items()}
            fits = terms_of(kind) <= rows.common.heading and rows.common.label in aliases
            if fits and all(value and value.unit != "percent" for value in values.values()):
                breakdowns.add(tuple(f"{value.value:.6g}" for value in values.values()))
                sizes = {member: value.value for member, value in values.items() if "other" not in member.lower()}
                winners.add((min if extreme == "lowest" else max)(sizes, key=sizes.get))
        if len(breakdowns) == 1 and self.random.random() < 0.5:
            question = self._fill(self.random.choice(BREAKDOWNS), span, what=self._alias(name), kind=kind)
            yield {"question": question, "kind": "series", "values": list(*breakdowns)}
        elif len(winners) == 1:
            question = self._fill(self.random.choice(CHOICES), span, what=self._alias(name), kind=kind, extreme=extreme)
            yield {"question": question, "kind": "text", "must_contain": [list(winners)]}

    def _parts(self) -> Iterator[Record]:
        if parts := self.random.choice(self.breakdowns or [[]]):
            for template, blanks, gold in of_parts({part.name: part.fact for part in parts}, self.random):
                yield {"question": self._fill(template, parts[0].span, **blanks), **gold}

    def _segments(self) -> Iterator[Record]:
        """Where every table of them prints the same figures."""
        span, name = self._span(), self.random.choice(["revenue", "revenue", "operating_income"])
        kind, aliases = self.random.choice(["segment", "region"]), [terms_of(alias) for alias in aliases_of(name)]
        tables = {}
        for rows in (each for each in self.parts if terms_of(kind) <= each.common.heading):
            now, before = (self._cells(rows, each) for each in (span, span.earlier(4)))
            if rows.common.label in aliases and len(now) == len(rows.members) > 2:
                tables[frozenset(fact.value for fact in now.values())] = now, before
        for template, blanks, gold in (
            of_segments(*next(iter(tables.values())), self.random) if len(tables) == 1 else ()
        ):
            yield {"question": self._fill(template, span, what=self._alias(name), kind=kind, **blanks), **gold}

    def _cells(self, rows: Rows, span: Span) -> dict[str, Fact]:
        bounds = {member: row.series.at(span) for member, row in rows.members.items() if row.series}
        facts = {member: self.books.facts.get(bound.text) for member, bound in bounds.items() if bound}
        return {member: fact for member, fact in facts.items() if fact and fact.unit != "percent"}

    def _moved(self) -> Iterator[Record]:
        """Whether a line, a metric or a row rose or fell."""
        span, name = self._span(), self.random.choice(list(self.books.lines) or COMMON)
        what, bind = self._alias(name), partial(self.binder.bind, name)
        if self.rows and self.random.random() < 0.4:
            series = self.random.choice(self.rows)
            fact = series.facts[0]
            what, bind = " ".join(filter(None, (*fact.path[-1:], fact.label, fact.qualifier))).lower(), series.at
        bounds = bind(span), bind(span.earlier(4))
        now, before = (self._value("{}", bound) for bound in bounds)
        if now and before and now.value > 0 < before.value:
            verb, sign = self.random.choice(list(VERBS.items()))
            facts = run(Bound.of("{} - {}", *bounds).text, self.books.facts).facts.values()
            yield {
                "question": self._fill(self.random.choice(MOVED), span, what=what, verb=verb),
                "kind": "yesno",
                "value": "yes" if sign * (now.value - before.value) > 0 else "no",
                "evidence": [{"text": fact.text} for fact in facts],
            }

    def _undated(self) -> Iterator[Record]:
        """With no period, a flow is for the latest year and a balance is the latest."""
        name, latest = (
            self.random.choice(self.random.choice([list(self.books.lines) or COMMON, COMMON])),
            self.books.latest,
        )
        if latest:
            is_balance = name in LINES and LINES[name].balance
            span = latest if is_balance else Span.of(latest.earlier(latest.quarter % 4).year)
            template = self.random.choice(LEVELS[:5])
            if not is_balance and self.random.random() < 0.4:
                template = template.replace("{when}", self.random.choice(["last year", "in the latest fiscal year"]))
            question = self._fill(template, None, what=self._alias(name))
            yield from _number(question, self._value("{}", self.binder.bind(name, span)))

    def _unanswerable(self) -> Iterator[Record]:
        name, span = self.random.choice(self.random.choice([list(LINES), COMMON])), self._span()
        what, template = self._alias(name), self.random.choice(LEVELS)
        if self.random.random() < 0.35:
            span = span.earlier(4 * self.random.choice([-3, -2, 7, 9]))
        elif self.foreign:
            word = self.random.choice(self.foreign)
            what = self.random.choice([f"{word} {what}", f"{what} from {word.title()}", f"{word.title()} {what}"])
        else:
            return
        yield {"question": self._fill(template, span, what=what), "kind": "abstain"}

    def _unsplit(self) -> Iterator[Record]:
        """A line for a segment or a region that is not given for it, or one table's row for another table's."""
        members = sorted({name for rows in self.parts for name in rows.members if name.istitle() and len(name) < 30})
        if len(members) < 2:
            return
        part, other = self.random.sample(members, 2)
        name = self.random.choice([name for name in self.books.lines if LINES[name].unit == "money"])
        is_crossed = self.random.random() < 0.4
        what = f"{other} revenue" if is_crossed else self._alias(name)
        names = [other] if is_crossed else aliases_of(name)
        if not any(self._are_printed_together(terms_of(f"{part} {each}")) for each in names):
            what = self.random.choice([f"{what} in {part}", f"{what} for {part}", f"{part} {what}"])
            yield {"question": self._fill(self.random.choice(LEVELS), self._span(), what=what), "kind": "abstain"}

    def _unreported(self) -> Iterator[Record]:
        """A quarter that falls between the filings, for which some other figure may well be printed."""
        name, year = self.random.choice([*COMMON, "total_assets", "net_debt", "cash"]), self._span().year
        span = Span(Span.of(year).last - self.random.randrange(8), 1)
        if not self.binder.bind(name, span) and self.books.latest and self.binder.bind(name, self.books.latest):
            yield {"question": self._fill(self.random.choice(LEVELS), span, what=self._alias(name)), "kind": "abstain"}

    def _stated_move(self) -> Iterator[Record]:
        """Whether something rose, where the filing prints only its change."""
        series = self.random.choice(self.moves or [None])
        if series and series.by_span and (value := self._value("{}", bound := series.at(span := max(series.by_span)))):
            fact = series.facts[0]
            what = (
                re.sub(r"(?i)\b(percent|change|growth)\b|%", "", f"{fact.label} {fact.qualifier}").strip(" ,").lower()
            )
            word, is_so = self.random.choice([("up", value.value > 0), ("down", value.value < 0)])
            question = self._fill(self.random.choice(MOVES), span, what=what, word=word)
            yield {"question": question, "kind": "yesno", "value": "yes" if is_so else "no", "program": bound.text}

    def _are_printed_together(self, terms: Terms) -> bool:
        return bool(np.minimum.reduce([self.index.strengths(term) for term in terms]).any())

    def _is_nameable(self, series: Item) -> bool:
        """A row that its own words tell from every other."""
        fact = series.facts[0]
        said = set(words(" ".join((*fact.path[-1:], fact.label, fact.qualifier))))
        if fact.origin != "table" or fact.line or not 1 < len(said) < 9 or any(word.isdigit() for word in said):
            return False
        target = next(row for row in self.index.rows_of(fact.source) if row.series is series)
        rivals = sum(self.index.strengths(term) == 1 for term in target.label | target.qualifier)
        return (
            "change" not in said and bool(target.label) and (rivals == len(target.label | target.qualifier)).sum() < 3
        )

    def _alias(self, name: str) -> str:
        aliases = [alias for alias in aliases_of(name) if "intensive" not in alias and "grow" not in alias] or [
            "revenue"
        ]
        return self.random.choice([aliases[0], self.random.choice(aliases)])

    def _span(self) -> Span:
        latest = self.books.latest or Span.of(2000)
        year = Span.of(latest.earlier(latest.quarter % 4).year)
        interim = [Span(latest.last, length) for length in (1, 1, latest.quarter, 4)] + [Span(latest.last - 1, 1)]
        return self.random.choice([year] * 4 + [year.earlier(4)] + interim)

    def _period(self, span: Span) -> str:
        year, short, quarter = span.year, span.year % 100, span.quarter
        end = self.books.calendar.period(span).end.strftime("%B %Y")
        if not span.quarters:
            return self.random.choice([end, f"the end of {span.year}" if quarter == 4 else f"Q{quarter} {year}"])
        if span.quarters == 4 and quarter == 4:
            return self.random.choice([f"FY{year}", f"fiscal {year}", f"FY{short}", f"{year}"])
        if span.quarters == 1:
            return self.random.choice([f"Q{quarter} {year}", f"{quarter}Q{short}", f"the quarter ended {end}"])
        return f"the {3 * span.quarters} months ended {end}"

    def _fill(self, template: str, span: Span | None, **parts: str) -> str:
        names = {"period": 0, "before": 4, "first": 8}
        periods = {name: self._period(span.earlier(back)) for name, back in names.items()} if span else {}
        when = f"{self.random.choice(['in', 'for'] if span.quarters else ['at'])} {periods['period']}" if span else ""
        return template.format(company=self.books.company, when=when, **periods, **parts)

    def _value(self, template: str, *bounds: Bound | None) -> Quantity | None:
        try:
            value = run(Bound.of(template, *bounds).text, self.books.facts).value if all(bounds) else None
        except ProgramError:
            return None
        return value if isinstance(value, Quantity) and (value.value or template == "{}") else None


def _number(question: str, quantity: Quantity | None) -> Iterator[Record]:
    if quantity:
        tolerance = Decimal("0.05") if quantity.unit == "percent" else abs(quantity.value) / 10_000
        gold = {"value": str(quantity.value), "unit": quantity.unit, "tolerance": str(tolerance), "signed": False}
        yield {"question": question, "kind": "number", **gold}
