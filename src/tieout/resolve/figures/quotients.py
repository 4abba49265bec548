"""Shares, margins and figures per share: what each is taken over, and those that a filing prints."""

import ast
import re
from dataclasses import replace

from tieout.language.query import Query
from tieout.program.definitions import find
from tieout.program.metrics import Metrics
from tieout.resolve.catalog import spellings
from tieout.resolve.figures.figure import IMPLAUSIBLE, Figure, weighed
from tieout.resolve.figures.leaf import candidates
from tieout.resolve.leaves import wanted_by
from tieout.resolve.measure import Wanted
from tieout.resolve.scope import Scope

UNSAID = 0.5  # the chance that a printed percentage is of something which it does not mention


def with_its_whole(node: Query) -> list[Query]:
    """The operands, with what the first is taken over where the question does not say."""
    if node.operands[1:] or not node.leaves:
        return node.operands
    leaf = node.leaves[0]
    dated = tuple(each for each in leaf.settings if each[0] in ("at", "co"))
    owners = tuple(each for each in leaf.settings if each[0] == "of")
    if node.name == "share" and owners:
        whole = replace(leaf, settings=tuple(each for each in leaf.settings if each != owners[0]))
    elif node.name == "per_share":
        whole = Query("x", ("diluted shares",), dated)
    else:
        whole = Query("x", ("revenue",), (*dated, *owners))
    return [*node.operands, whole]


def printed_quotients(node: Query, scope: Scope) -> list[Figure]:
    if any(each.name != "x" or each.operation("of") for each in node.operands):
        return []
    part, *whole = node.operands
    words = {"share": "percentage of", "margin": "margin", "per_share": "per share"}[node.name]
    wanted = wanted_by(part, "per share" if node.name == "per_share" else "percent")
    what = " ".join(dict.fromkeys((wanted.what, words, *(each.words() for each in whole))))
    found = candidates(replace(wanted, what=what), scope.within(part))
    if node.name == "per_share":
        return [each for each in found if "/" in (each.unit or "")]
    phrases = {*part.spans("of"), *(span for each in node.operands for span in each.spans())}
    printed = (each for each in found if each.measure.item and each.unit == "percent" and not each.measure.is_move)
    metrics = scope.within(part).resolver.catalog.metrics
    return [each.scaled(UNSAID ** sum(not _speaks_of(each, words, metrics) for words in phrases)) for each in printed]


def printed_ratios(node: Query, scope: Scope) -> list[Figure]:
    """The rows whose labels have the question's whole phrase, from the first operand to the second."""
    if any(each.name != "x" or each.settings or each.operands for each in node.operands):
        return []
    top, bottom = (re.escape(each.words()) for each in node.operands)
    if not (phrase := re.search(rf"{top}[ -](?:to|per)[ -]{bottom}", scope.text)):
        return []
    found, terms = candidates(Wanted(phrase[0], text=scope.text), scope), spellings(phrase[0]).keys()
    rows = (each for each in found if each.measure.item and terms <= spellings(each.facts[0].label).keys())
    return weighed((each, 1 / IMPLAUSIBLE) for each in rows)


def is_a_percentage(node: Query, scope: Scope) -> bool:
    """Whether it is a share already, or the name of one."""
    return node.name in ("share", "margin") or (node.name == "x" and spelled_out(node, scope) is not None)


def _speaks_of(figure: Figure, words: str, metrics: Metrics) -> bool:
    """Whether its title, its table's or its sentence has any of the words, or of the other names of their line."""
    fact, books, name = figure.facts[0], figure.books, find(words, metrics)
    assert books is not None
    around = books.tables[fact.source].title if fact.origin == "table" else books.sentences[fact.source].text
    terms = spellings(" ".join((words, *(metrics.aliases_of(name) if name else ())))).keys()
    return not terms.isdisjoint(spellings(f"{figure.measure.title} {around}"))


def spelled_out(leaf: Query, scope: Scope) -> Query | None:
    """A metric that is one line as a percentage of another, as that share."""
    metrics = scope.within(leaf).resolver.catalog.metrics
    metric = metrics.get(find(leaf.words(), metrics))
    if metric is None or not (sides := _sides(metric.formula)):
        return None
    return Query("share", tuple(replace(leaf, arguments=(metrics.title_of(name),)) for name in sides))


def _sides(formula: ast.expr) -> tuple[str, str] | None:
    match formula:
        case ast.Call(ast.Name("either"), [first, *_]):
            return _sides(first)
        case ast.Call(ast.Name("percent"), [ast.BinOp(ast.Name(top), ast.Div(), ast.Name(bottom))]):
            return top, bottom
    return None
