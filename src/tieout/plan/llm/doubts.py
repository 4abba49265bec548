"""Signs that a program over real figures answers some other question: another row, period, company or operation."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tieout.core.period import Span
from tieout.core.quantity import Quantity, currency_of
from tieout.language.lexicon import MODIFIERS
from tieout.plan.link import LIGHT
from tieout.plan.llm.evidence import Evidence
from tieout.plan.llm.operands import Operand
from tieout.plan.llm.programs import Program
from tieout.plan.llm.timing import Timing, timings
from tieout.plan.measures import Measures, merged
from tieout.plan.question import Question
from tieout.program.syntax import number_of

ACCOUNTED = 0.4  # how well a row must account for a word: being near it in the filing is enough
NAMED = 0.6  # and a word that names a line or metric: it must be in the row's label or headings
LEAST_RECALL = 0.5  # the part of the question's words, by weight, that all the rows must account for
CLEAR_LEAD = 0.2
MOST_READINGS = 5
_CHANGING = ("rise", "fall", "change", "yearly", "sequential", "growth", "points", "versus", "since")
_OVER_TIME = (*_CHANGING, "compound", "trend", "steady", "double")
_DIVIDING = ("percent", "points", "share", "part_of", "over", "multiple", "of_revenue")
_SUPPOSING = ("if", "assuming", "suppose", "would", "same")
_MEASURING = ("above", "below", "than", "short", "exceed", "far", "left")
_ADDING = ("sum", "average")
_CHOOSING = ("largest", "smallest", "count")
_COMBINING = ("share", "part_of", "plus", "minus", "without", "sum", "over", "multiple", "of_revenue", "average")


def doubts(program: Program, evidence: Evidence) -> Iterator[str]:
    """Each is worded for the model, which may then do better."""
    question = evidence.companies[0].question
    yield from _of_unit(program, question)
    yield from _of_kind(program, question)
    yield from _of_order(program, question)
    yield from _of_arithmetic(program, question)
    for company in evidence.companies:
        own = [operand for operand in program.operands.values() if operand.company is company]
        if not own:
            yield f"The question is also about {company.books.company}, and the program has no figure of it."
            continue
        yield from _of_period(own, company)
        yield from _of_words(own, company)
        yield from _of_rows(program, own, [each for each in evidence.operands.values() if each.company is company])


def _of_unit(program: Program, question: Question) -> Iterator[str]:
    value, operands = program.result.value, list(program.operands.values())
    unit = value.unit if isinstance(value, Quantity) else None
    wants_rate = _open_cues(operands, question, "percent", "points", "compound")
    if currency_of(unit) and wants_rate:
        yield "The question asks for a percentage, and the result is money."
    if currency_of(unit) and question.says("ratio"):
        yield "The question asks for a ratio, and the result is money."
    if (currency_of(unit) or unit == "percent") and re.search(r"\bhow many\b", question.text, re.I) and not wants_rate:
        yield "The question asks for a number of things, and the result is not one."
    may_divide = question.cued(*_DIVIDING, *_OVER_TIME) or question.says("per", "rate", "each", "every")
    if unit in ("percent", "ratio") and len(operands) > 1 and not (may_divide or _names_a_ratio(operands[0].company)):
        yield "The question asks for no ratio or percentage."


def _names_a_ratio(company: Measures) -> bool:
    question, measures = company.question, map(company.of, company.linker.overall[:MOST_READINGS])
    return any(each.divides and not question.line_names.isdisjoint(each.explained) for each in measures)


def _of_kind(program: Program, question: Question) -> Iterator[str]:
    value, operands = program.result.value, list(program.operands.values())
    if isinstance(value, bool) != question.is_yes_or_no:
        yield f"The question {'wants' if question.is_yes_or_no else 'does not want'} a comparison that gives yes or no."
    unit = value.unit if isinstance(value, Quantity) else None
    calls = {node.id for node in ast.walk(program.outline.tree) if isinstance(node, ast.Name)}
    for cue, functions in (("largest", {"largest", "max"}), ("smallest", {"smallest", "min"})):
        if calls & functions and not question.cued(cue) and not question.cued("fall"):
            yield f"The question does not ask for the {cue}."
    is_change = [operand.title.endswith("(change)") for operand in operands]
    wants_two = _open_cues(operands, question, "growth", "change", "compound", "share", "part_of")
    if is_change == [False] and unit != "percent" and wants_two:
        yield "The question asks for a change or a share, and the program has only one figure."
    if not (question.cued(*_OVER_TIME, *_CHOOSING, *_COMBINING) or len(question.whens) > 1):
        spans_two = len({each.span for each in operands}) > 1 and len({each.title for each in operands}) == 1
        if any(is_change) or (spans_two and unit and operands[0].is_balance):
            yield "The question asks for no change."
    is_plain = not question.cued(*_OVER_TIME, *_CHOOSING, *_COMBINING, "percent") and len(question.whens) < 2
    is_whole = any(question.content <= operand.measure.explained.keys() for operand in operands)
    if len(operands) > len({each.company for each in operands}) and is_plain and is_whole and unit:
        yield "One of the figures has all the question's words, and it asks for no arithmetic."


def _open_cues(operands: Sequence[Operand], question: Question, *kinds: str) -> bool:
    """Whether the question itself has such a cue, which is not a part of some row's name."""
    explained = merged(*(operand.measure.explained for operand in operands))
    places = (cue.places for cue in question.cued(*kinds) if not question.tokens[cue.places.start].aside)
    return any(explained.keys().isdisjoint(each) for each in places)


def _of_order(program: Program, question: Question) -> Iterator[str]:
    for node in ast.walk(program.outline.tree):
        match node:
            case ast.Call(func=ast.Name(id="growth" | "cagr"), args=[new, old, *rest]):
                gap = _quarters_between(program.under(new), program.under(old))
                if gap is None and len({each.company for each in program.under(node)}) == 1:
                    yield "Growth is between one row's figures for two periods."
                elif gap is not None and gap <= 0:
                    yield "Growth takes the later figure first."
                elif gap and any(isinstance(years, ast.Constant) and 4 * number_of(years) != gap for years in rest):
                    yield "The years of a compound rate are those between its two figures."
            case ast.BinOp(left=new, op=ast.Sub(), right=old) if not question.cued("fall"):
                if (_quarters_between(program.under(new), program.under(old)) or 0) < 0:
                    yield "A change is the later figure less the earlier."


def _of_arithmetic(program: Program, question: Question) -> Iterator[str]:
    """Any number at all can be built from real figures, by negating them and using them over and over."""
    may_shift = question.says(*_SUPPOSING, *_MEASURING) or question.cued(*_OVER_TIME, *_COMBINING)
    for node in ast.walk(program.outline.tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub) and not may_shift:
            numbers = {number_of(side) for side in (node.left, node.right) if isinstance(side, ast.Constant)}
            if not numbers.isdisjoint(question.literals):
                yield "The question asks for no arithmetic with its number."
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) and program.under(node):
            yield "The figures have their right signs: negate none."
        for signs in ((ast.Add, ast.Sub), (ast.Mult, ast.Div)):
            uses = Counter(_chained(node, signs))
            # "If it rises by as much again" takes the latest figure twice.
            if max(uses.values(), default=0) > 1 + question.says(*_SUPPOSING):
                yield "A sum or a product has each figure and number once."


def _chained(node: ast.AST, signs: tuple[type[ast.operator], ...]) -> list[str]:
    """The terms of a sum, or the factors of a product, however they are bracketed."""
    match node:
        case ast.BinOp(left=left, op=sign, right=right) if isinstance(sign, signs):
            return [*_chained(left, signs), *_chained(right, signs)]
        case ast.Call(func=ast.Name(id=name), args=parts) if len(parts) == 1 or (name in _ADDING and ast.Add in signs):
            return [term for part in parts for term in _chained(part, signs)]
    return [ast.dump(node)] if isinstance(node, ast.expr) else []


def _quarters_between(new: Sequence[Operand], old: Sequence[Operand]) -> int | None:
    """None unless the two are made of the same rows."""
    rows = [{(each.company, each.title.lower()) for each in side} for side in (new, old)]
    return max(n.span.last for n in new) - max(o.span.last for o in old) if new and rows[0] == rows[1] else None


def _of_period(operands: Sequence[Operand], company: Measures) -> Iterator[str]:
    question = company.question
    if all(fact.end is None for operand in operands for fact in operand.facts) and not company.books.reports:
        return
    readings = (timing for operand in operands for timing in timings(company, operand.measure))
    if question.says("calendar") and company.books.calendar.last_month != 12:
        yield "The question asks for a calendar period, and the figures are for fiscal ones."
    elif not any(_keeps_to(timing, operands, question) for timing in readings):
        asked = " and ".join(dict.fromkeys(str(s) for t in list(timings(company, None))[:1] for s in t.spans))
        yield f"The figures are not for the period asked{f', {asked}' if asked else ''}."


def _keeps_to(timing: Timing, operands: Sequence[Operand], question: Question) -> bool:
    """Each period that is asked has a figure, and any other figure is one that those are compared with."""

    def fits(operand: Operand, span: Span) -> bool:
        return operand.span == span or (operand.is_balance and operand.span.last == span.last)

    if timing.is_between_quarters and any(f.origin == "table" for each in operands for f in each.facts):
        return False
    asked = {*timing.spans, *timing.each()}
    steps = {1 if question.cued("sequential") else 4, 4 * timing.years}
    bases = {timing.last.earlier(step) for step in steps if len(timing.spans) == 1 and question.cued(*_OVER_TIME)}
    openings = {span.earlier(span.quarters).closing for span in asked}
    timely = {operand.title for operand in operands if any(fits(operand, span) for span in asked)}
    return all(any(fits(operand, span) for operand in operands) for span in timing.spans) and all(
        operand.title in timely and any(fits(operand, span) for span in asked | bases | openings)
        for operand in operands
    )


def _of_words(operands: Sequence[Operand], company: Measures) -> Iterator[str]:
    """A word that some row has, and that none of the program's rows is near, is the best sign of a wrong row."""
    question, index = company.question, company.index
    explained = merged(*(operand.measure.explained for operand in operands))
    missed = []
    for place in sorted(question.content - company.linker.glossed):
        token = question.tokens[place]
        is_name = place > 0 and token.text[0].isupper()
        # As "warranty" does in "warranty costs", whether or not the filing has the word.
        qualifies = place + 1 in question.content and explained.get(place + 1, 0) >= NAMED and token.kind == "word"
        is_telling = token.stem in MODIFIERS or is_name or qualifies or index.label_counts[token.stem]
        least = NAMED if place in question.line_names else ACCOUNTED
        is_main = (not token.aside or question.is_defining(place)) and place not in question.negated
        if is_telling and is_main and token.stem not in LIGHT and explained.get(place, 0) < least:
            missed.append(place)
    weights = {place: company.linker.weights[place] for place in question.content if not question.tokens[place].aside}
    if sum(weight * explained.get(place, 0) for place, weight in weights.items()) < LEAST_RECALL * sum(
        weights.values()
    ):
        missed += [place for place in weights if place not in explained]
    if missed:
        yield f'None of the figures used is about "{question.words(set(missed))}".'
    elif question.content and explained.keys().isdisjoint(question.content):
        yield "None of the figures used is about what the question asks."


def _of_rows(program: Program, operands: Sequence[Operand], offered: Sequence[Operand]) -> Iterator[str]:
    """Another row that has all the same words of the question, and fewer of its own, is the likelier."""
    question = operands[0].company.question
    if question.cued(*_CHOOSING) or question.says("which", "each") or program.result.labelled:
        return
    for operand in operands:
        said = {place for place in question.content if operand.measure.explained.get(place, 0) >= ACCOUNTED}
        if not said and not operand.measure.name and question.content:
            yield f'"{operand.title}" has nothing to do with the question.'
        fellows = merged(*(each.measure.explained for each in operands if each.measure is not operand.measure))
        adds = any(operand.measure.explained[place] > fellows.get(place, 0) for place in said)
        if said and not adds and not (operand.measure.name or question.cued("sum", "plus")):
            yield f'"{operand.title}" answers to no word of the question that the other figures do not.'
        for rival in offered if said else ():
            is_better = rival.measure.score > operand.measure.score + CLEAR_LEAD and rival.span == operand.span
            covers = all(rival.measure.explained.get(place, 0) >= operand.measure.explained[place] for place in said)
            is_other = abs(rival.quantity.value) != abs(operand.quantity.value) and rival not in operands
            if is_better and covers and is_other:
                yield f'"{rival.title}" fits the question better than "{operand.title}".'
                break
