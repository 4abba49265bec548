"""Programs that run, but cannot be what the question asks, however well their words fit."""

import ast
import re
from collections.abc import Iterator

from tieout.core.errors import ProgramError
from tieout.core.period import QUARTER_END_SLACK_DAYS
from tieout.core.quantity import Quantity, currency_of
from tieout.language.lexicon import HEADS
from tieout.plan.candidate import Candidate
from tieout.plan.groups import HOME, NOT_AT_HOME
from tieout.plan.index import terms_of
from tieout.plan.limits import limit_of
from tieout.program.constraints import check_divisors
from tieout.program.execute import Result

_COMPARING = ("change", "growth", "multiple", "direction", "growth_threshold")
_ADJUSTING = ("adjusted", "core", "organic", "underlying", "comparable", "forma", "adj", "constant", "neutral")
_LOOKING_AHEAD = terms_of(
    "guidance guide outlook forecast expect expectation project anticipate estimate plan intend target budget next"
) | {"will"}
_ASKS_PROPORTION = re.compile(r"\bwhat (%|percent|percentage|share|fraction|proportion) of\b", re.I)
_BOND = re.compile(r"%? (\w+ ){0,2}(notes|bonds|debentures)\b", re.I)
_RUNNER_UP = re.compile(r"\b(?:second|third|2nd|3rd|next|not the)[- ](?:\w+est|most|least|worst)\b", re.I)
_HOLDING = ("have", "hold", "own", "owe", "carry", "report", "employ", "operate", "stand", "show", "end")
_OVER_TIME = ("run_rate", "total", "per_quarter", "per_month")
_ADDING = (*_OVER_TIME, "peer_total", "total_of_rest", "total_of_listed", "total_of_passing")


def is_vetoed(candidate: Candidate, result: Result) -> bool:
    of_periods = _compares_unequal_periods, _adds_what_does_not_add, _is_for_another_day, _is_no_flow, _moves_a_move
    of_kinds = _is_no_part, _is_no_proportion, _is_of_another_kind, _counts_no_days, _adds_a_balance_to_a_flow
    of_limits = _is_no_match_for_its_limit, _ignores_a_limit, _is_not_the_first
    of_words = _ignores_an_instruction, _only_echoes, _is_a_bonds_name, _is_not_alone, _is_at_home, _is_one_of_two
    vetoes = (*of_periods, *of_kinds, *of_limits, *of_words, _takes_a_forecast_for_a_fact)
    return _ignores_an_adjustment(candidate) or any(veto(candidate, result) for veto in vetoes)


def check_meaning(candidate: Candidate, result: Result) -> None:
    """Raise ProgramError where the program is the one asked for, and its result would mislead."""
    printed = {currency_of(fact.unit) for fact in result.facts.values()} - {None}
    question = candidate.question
    used = (
        token.amount
        for p, token in enumerate(question.tokens)
        if p in candidate.used or p in candidate.measure.explained
    )
    for asked in {currency_of(amount.unit) for amount in used if amount} - {None, "USD"}:  # "$" may be any dollar
        if printed and asked not in printed:
            raise ProgramError(
                f"The question's amount is in {asked} and the filing's is not, with no rate to join them."
            )
    check_divisors(candidate.measure.metric, result)
    for places in _qualified_names(candidate):
        raise ProgramError(
            f'No figure fits the words "{question.words(places)}": '
            f'leave out "{question.words(places[:1])}", or save what you mean with `tieout define`.'
        )


def _ignores_an_adjustment(candidate: Candidate) -> bool:
    """A standard line is as the accounts state it, so it cannot stand for a company's own "adjusted" one."""
    question, measure = candidate.question, candidate.measure
    firm = (place for place in question.content - question.negated if not question.tokens[place].aside)
    unaccounted = {question.tokens[place].text.lower() for place in firm if measure.explained.get(place, 0) < 0.9}
    return measure.kind == "name" and not unaccounted.isdisjoint(_ADJUSTING)


def _qualified_names(candidate: Candidate) -> Iterator[list[int]]:
    """The places of each name of a line or metric, with a word before it that makes it another figure."""
    measure, names = candidate.measure, candidate.question.line_names
    if measure.kind in ("sentence", "sum", "difference"):
        return  # the sentence, or the other term, may be what the word means: "net buybacks, less issuances"
    for match in (m for m in measure.matches if m.target.name or (m.target.fact and m.target.fact.line)):
        for place in candidate.linker.stray_qualifiers - candidate.used:
            name = sorted(p for p in names - {place} if match.explained.get(p, 0) > 0.75)
            # A question that says the name twice is spelling out what it means.
            is_said_once = name[:1] == [place + 1] and names >= {*range(name[0], name[-1])}
            is_of_a_part = measure.kind == "segment" or measure.explained.get(place, 0) > match.explained.get(place, 0)
            if is_said_once and not (is_of_a_part and place in measure.explained):
                yield [place, *name]


def _takes_a_forecast_for_a_fact(candidate: Candidate, result: Result) -> bool:
    is_forecast = any("guidance" in fact.basis for fact in result.facts.values())
    return is_forecast and _LOOKING_AHEAD.isdisjoint(token.stem for token in candidate.question.tokens)


def _is_no_part(candidate: Candidate, result: Result) -> bool:
    """A share is of a whole in the same unit, and neither is a rate."""
    for node in ast.walk(result.tree) if candidate.measure.kind == "share" else ():
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            sides = (result.values[side] for side in (node.left, node.right))
            units = {side.unit for side in sides if isinstance(side, Quantity)} - {None, "count"}
            return len(units) > 1 or "percent" in units
    return False


def _is_no_match_for_its_limit(candidate: Candidate, result: Result) -> bool:
    """A program has only the limit's digits, and would find any sum of money to be above 60%."""
    units = {amount.unit for place, amount in candidate.question.limits.items() if place in candidate.used}
    if not units:
        return False
    tests = (node for node in ast.walk(result.tree) if isinstance(node, ast.Compare))
    tested = [result.values.get(test.left) for test in tests if isinstance(test.comparators[0], ast.Constant)]
    tested = tested or ([result.value] if candidate.operation == "total_of_passing" else [])
    own = {each.unit for each in tested if isinstance(each, Quantity)}
    is_money, are_money = any(map(currency_of, units)), any(map(currency_of, own))
    return ("percent" in units and are_money) or (is_money and "percent" in own)


def _ignores_a_limit(candidate: Candidate, result: Result) -> bool:
    """ "The sum of those above $5 million" is neither the sum of all, nor that with $5 million more."""
    limit = limit_of(candidate.question) if candidate.question.says("those", "ones") else None
    is_plain = candidate.operation == "level" and candidate.measure.kind != "rows"
    is_a_sum = bool(limit and candidate.question.cued("sum") and len(result.facts) > 1)
    return is_plain and (is_a_sum or candidate.question.lists_several)


def _is_no_proportion(candidate: Candidate, result: Result) -> bool:
    """ "What percentage of" is not answered by an amount."""
    is_amount = isinstance(result.value, Quantity) and currency_of(result.value.unit) is not None
    asks = _ASKS_PROPORTION.search(candidate.question.text) is not None
    return candidate.operation == "level" and is_amount and asks


def _is_a_bonds_name(candidate: Candidate, result: Result) -> bool:
    """The coupon in "our 4% notes" answers only a question about rates."""
    linker = candidate.linker
    sentences = linker.index.books.sentences
    in_prose = (fact for fact in result.facts.values() if fact.unit == "percent" and fact.source in sentences)
    is_coupon = any(_BOND.match(sentences[f.source].text, f.position[1] + len(f.text)) for f in in_prose)
    return is_coupon and not linker.question.says("rate", "rates", "coupon", "coupons", "interest", "yield")


def _is_not_alone(candidate: Candidate, result: Result) -> bool:
    """A figure for one thing "alone" has that thing in its own name, and not merely nearby."""
    question, measure = candidate.question, candidate.measure
    marks = [place for place, token in enumerate(question.tokens) if token.text.lower() == "alone"]
    return any(place - 1 in question.content and measure.explained.get(place - 1, 0) < 0.75 for place in marks)


def _is_not_the_first(candidate: Candidate, result: Result) -> bool:
    is_extreme = candidate.operation.startswith(("largest", "smallest"))
    return is_extreme and bool(_RUNNER_UP.search(candidate.question.text))


def _is_one_of_two(candidate: Candidate, result: Result) -> bool:
    """A sentence may have both of "buybacks and dividends", while each of its figures is only one."""
    question, lines = candidate.question, candidate.question.line_names
    fact = candidate.measure.matches[0].target.fact if candidate.measure.kind == "sentence" else None
    joints = (p for p in range(len(question.tokens)) if question.word_at(p) == "and" and p not in lines)
    if not (fact and any(lines >= {p - 1, p + 1} for p in joints)):
        return False
    return sum(bool(row.fact and row.fact.unit == fact.unit) for row in candidate.linker.index.rows_of(fact.source)) > 1


def _is_at_home(candidate: Candidate, result: Result) -> bool:
    """ "Non-US" has the very word of the row that it rules out."""
    fact = candidate.measure.matches[0].target.fact if candidate.measure.kind == "row" else None
    is_home = fact is not None and any(HOME.fullmatch(text) for text in (fact.label, fact.qualifier))
    return is_home and bool(NOT_AT_HOME.search(candidate.question.text)) and len(candidate.linkers) == 1


def _adds_a_balance_to_a_flow(candidate: Candidate, result: Result) -> bool:
    measure = candidate.measure
    is_plain = measure.kind == "sum" and len(result.facts) == 2 and "defines" not in measure.traits
    return is_plain and len({fact.start is None for fact in result.facts.values() if fact.origin == "table"}) == 2


def _moves_a_move(candidate: Candidate, result: Result) -> bool:
    """The impact on "2024 against 2023" is one figure, not the change between two impacts."""
    is_impact = candidate.measure.title.lower().startswith(("impact", "effect of"))
    is_asked = candidate.question.cued("rise", "fall", "change", "growth")
    return candidate.operation in ("change", "growth") and is_impact and not is_asked


def _is_of_another_kind(candidate: Candidate, result: Result) -> bool:
    """The question names revenue, say, and the figure's own name is for assets."""
    question, measure = candidate.question, candidate.measure
    firm = [
        p for p in question.content - question.negated if not (question.tokens[p].aside or question.tokens[p].inherited)
    ]
    named = [measure.explained.get(place, 0) for place in firm if place in question.line_names]
    if not (measure.series and named):
        return False
    is_unmentioned = measure.kind == "sentence" and not max(named)
    return is_unmentioned or bool(max(named) < 0.65 and measure.matches[0].unsaid_terms & HEADS)


def _is_no_flow(candidate: Candidate, result: Result) -> bool:
    """What a company did in a half year is not what it had at the end of it."""
    question = candidate.question
    is_of_a_deed = question.says("did") and not (question.says(*_HOLDING) or question.cued("closing"))
    is_part_year = candidate.operation == "level" and candidate.spans[0].quarters in (2, 3) and bool(question.whens)
    return is_of_a_deed and is_part_year and all(f.origin == "table" and not f.start for f in result.facts.values())


def _only_echoes(candidate: Candidate, result: Result) -> bool:
    """A figure that the question itself gives, as a bond's coupon, is not what it asks for."""
    amounts = [token.amount for token in candidate.question.tokens if token.amount]
    return candidate.operation == "level" and candidate.measure.series is not None and result.value in amounts


def _counts_no_days(candidate: Candidate, result: Result) -> bool:
    """A formula that stands for "days payable" must have its 365."""
    is_of_days = "defines" in candidate.measure.traits and candidate.measure.title.startswith("days ")
    return is_of_days and isinstance(result.value, Quantity) and result.value.unit == "ratio"


def _compares_unequal_periods(candidate: Candidate, result: Result) -> bool:
    are_flows = any(fact.start for fact in result.facts.values())
    return candidate.operation in _COMPARING and are_flows and len({span.quarters for span in candidate.spans}) > 1


def _adds_what_does_not_add(candidate: Candidate, result: Result) -> bool:
    if candidate.operation not in _ADDING or not isinstance(result.value, Quantity):
        return False
    is_over_time = candidate.operation in _OVER_TIME
    is_dated_well = candidate.operation != "total" or all(fact.origin == "table" for fact in result.facts.values())
    are_balances = is_dated_well and all(fact.end and not fact.start for fact in result.facts.values())
    is_rate = result.value.unit in ("percent", "ratio", "days")
    return is_rate or (are_balances if is_over_time else "/" in (result.value.unit or ""))


def _is_for_another_day(candidate: Candidate, result: Result) -> bool:
    linker = candidate.linker
    calendar = linker.index.books.calendar
    if linker.question.says("calendar") and calendar.last_month != 12:
        return True
    ends = [fact.end for fact in result.facts.values() if fact.end and fact.origin == "table"]
    days = [day for when in linker.question.whens.values() if (day := when.day(calendar))]
    is_near = any(abs((end - day).days) <= QUARTER_END_SLACK_DAYS for end in ends for day in days)
    return bool(candidate.traits.get("between_quarters") and ends and not is_near)


def _ignores_an_instruction(candidate: Candidate, result: Result) -> bool:
    """Such as "times 10%", "excluding Q4", "the year after 2023" or "in the prior year"."""
    question, explained = candidate.question, candidate.measure.explained
    for cue in question.cued("multiplied", "plus", "minus", "without"):
        following = question.tokens[cue.places.stop : cue.places.stop + 1]
        is_open = cue.places.start not in explained and not question.tokens[cue.places.start].aside
        if is_open and following and following[0].when and question.words(cue.places).lower() in ("after", "before"):
            return True
        if (
            is_open
            and following
            and cue.places.stop not in explained
            and cue.places.stop not in question.limits.keys() & candidate.used
        ):
            is_period = following[0].when is not None and cue.kind in ("minus", "without")
            if is_period or (following[0].kind == "number" and cue.kind != "without"):
                return True
    shifts = any(cue.places.start not in explained for cue in question.cued("yearly"))
    is_plain = (
        candidate.operation == "level" and not question.whens and not question.cued("rise", "fall", "change", "growth")
    )
    return shifts and is_plain
