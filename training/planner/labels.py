"""Which of a question's candidates give its labelled answer."""

import re
from decimal import Decimal

from tieout.core.quantity import Quantity
from tieout.plan.propose import Trial
from tieout.program.execute import Result
from training.corpus import Record
from training.evidence import figures

DISTINCT_DIGITS = 4  # a value with fewer is easily hit by chance


def is_right(trial: Trial, gold: Record) -> bool:
    if trial.result is None:
        return False
    match gold["kind"], trial.result.value:
        case "number", Quantity() as quantity if "operands" in gold:
            used = set().union(*(figures(fact.text) for fact in trial.result.facts.values()))
            is_on_them = all(figures(text) <= used for text in gold["operands"])
            return _is_near(quantity, gold) and is_on_them and len(trial.result.facts) <= 2 * len(gold["operands"])
        case "number", Quantity() as quantity:
            is_distinct = len(Decimal(gold["value"]).normalize().as_tuple().digits) >= DISTINCT_DIGITS
            return _is_near(quantity, gold) and (
                is_distinct or _rests_on_evidence(trial.result, gold) or trial.candidate.measure.score > 1.3
            )
        case "yesno", bool() as truth if "program" in gold:
            same_facts = set(re.findall(r"\bf\w{10}_\w+", gold["program"])) == set(trial.result.facts)
            return truth == (gold["value"] == "yes") and same_facts
        case "yesno", bool() as truth:
            return truth == (gold["value"] == "yes") and (_rests_on_evidence(trial.result, gold) or _is_plain(trial))
        case "text", tuple() as labels:
            text = " ".join(labels).casefold()
            groups = gold["must_contain"]
            return len(labels) <= len(groups) and all(
                any(word.casefold() in text for word in group) for group in groups
            )
        case "series", dict() as values:
            return [f"{each.value:.6g}" for each in values.values()] == gold["values"]
    return False


def _is_plain(trial: Trial) -> bool:
    """A line, a metric or a printed change that accounts for every word. The evidence may be printed elsewhere."""
    candidate = trial.candidate
    is_a_move = candidate.operation == "direction" and candidate.measure.kind in ("name", "segment")
    is_whole = all(candidate.measure.explained.get(place, 0) > 0.8 for place in candidate.question.content)
    return is_whole and (is_a_move or "of_move" in candidate.traits)


def _is_near(quantity: Quantity, gold: Record) -> bool:
    units = gold.get("unit"), quantity.unit
    if {"percent", "shares", "days"} & set(units) and any(unit and unit[:3].isupper() for unit in units):
        return False
    value = quantity.value * {("percent", "ratio"): 100, ("ratio", "percent"): Decimal("0.01")}.get(units, 1)
    sign = abs if gold.get("signed") is False else Decimal
    # A change in points may be labelled from rounded margins.
    is_from_rounded = units[0] == "percent" and re.fullmatch(r"[\d.]+-[\d.]+", gold.get("working", ""))
    tolerance = Decimal("0.1" if is_from_rounded else gold["tolerance"])
    wanted = map(Decimal, [gold["value"], *gold.get("also", [])])
    return any(abs(sign(value) - sign(each)) <= tolerance for each in wanted)


def _rests_on_evidence(result: Result, gold: Record) -> bool:
    evidence = [numbers for each in gold.get("evidence", []) if (numbers := figures(each.get("text", "")))]
    printed = set().union(*(figures(fact.text) for fact in result.facts.values()))
    # The evidence may print a total or a margin that the program works out.
    worked = (part.value for part in result.parts if isinstance(part, Quantity) and len(result.facts) > 2)
    printed |= {round(abs(float(value)) / 10**power, 1) for value in worked for power in (0, 3, 6)}
    found = sum(bool(each & printed) for each in evidence)
    return found >= min(2, len(evidence)) if gold["kind"] == "yesno" else bool(found) or not evidence
