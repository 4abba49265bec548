"""A whole query as the programs that it may mean."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, takewhile
from math import prod

from tieout.core.period import Span
from tieout.language.describing import in_words
from tieout.language.numbers import number_in
from tieout.language.query import Query
from tieout.language.shifts import quarters_back
from tieout.program.bound import Bound
from tieout.program.execute import run
from tieout.program.functions import compare
from tieout.program.syntax import numbers_in
from tieout.resolve.comparisons import RELATIONS, comparisons_of
from tieout.resolve.figures import Figure, figures_of
from tieout.resolve.judging import judgements_of
from tieout.resolve.parts import USUAL_YEARS, Range, ranges_of
from tieout.resolve.program import Program
from tieout.resolve.scope import Scope, UnresolvedError
from tieout.resolve.settings import with_ranges_on_leaves, with_shared_in_scope
from tieout.resolve.signs import is_the_loss_side
from tieout.resolve.timing import timing_of

_LISTS = frozenset({"breakdown", "rank", "both", "series"})
_OF_TESTS = frozenset({"which", "count", "every", "some"})
_CHOICES = {"most": "largest", "least": "smallest"}
_SUMS = {"sum_of": "sum", "total": "sum", "mean": "average"}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()


def programs_of(query: Query, scope: Scope) -> list[Program]:
    """Raises UnresolvedError, with the part that means nothing here. A query in words may have a judgement."""
    if not query.wants_words:
        return list(_programs(with_ranges_on_leaves(query).operands[0], scope.within(query)))
    node = next(iter(query.operands), query)
    if node.name == "whether" and not _is_ranging(query):
        with suppress(UnresolvedError):  # the filing's own words may still answer it
            return list(judgements_of(node, scope.within(query).within(node)))
    return []


def _programs(node: Query, scope: Scope) -> Iterator[Program]:
    node, scope = with_shared_in_scope(node, scope)
    is_ranging = _is_ranging(node)
    if node.name in (*_CHOICES, "rank", "breakdown", *_OF_TESTS) or _sums_members(node):
        if node.name in _OF_TESTS and node.operands[0].name not in RELATIONS:
            raise UnresolvedError("The question does not say what to test.")
        yield from _among(node, node if node.operation("where") else node.operands[0], scope)
    elif node.name == "sum_of":
        yield from _programs(replace(node, name="total"), scope)
    elif node.name != "both" and any(map(_sums_members, node.walk())):
        raise UnresolvedError("A sum or an average of several things can only be asked for by itself.")
    elif node.name == "series" and any(leaf.operation("at") for leaf in node.leaves):
        yield from _among(node, node.operands[0], scope)
    elif is_ranging or node.name == "both" or _tests_several_periods(node, scope):
        yield from _among(Query("every" if node.name in RELATIONS else "breakdown"), node, scope)
    elif node.name in RELATIONS:
        is_of_a_leaf = node.name == "positive" and node.operands[0].name == "x"
        judged = list(judgements_of(node.operands[0], scope)) if is_of_a_leaf else []
        yield from judged or comparisons_of(node, scope)
    elif node.name == "series" and node.operands[0].name == "both":
        yield from _programs(Query("both", tuple(Query("series", (e,)) for e in node.operands[0].operands)), scope)
    elif node.name == "series":
        yield from _series(node.operands[0], scope)
    else:
        for figure in figures_of(node, scope):
            yield from _whole(node, figure, scope)


def _is_ranging(node: Query) -> bool:
    return any(each.name == "each" for each in node.walk())


def _sums_members(node: Query) -> bool:
    """Whether it adds up or averages several things, and not just one figure's periods."""
    return node.name in _SUMS and (_is_ranging(node) or node.operands[0].name == "both" or bool(node.settings))


def _names_a_period(node: Query) -> bool:
    """Whether a leaf has a period of its own, and not one that is told from the question's."""
    return any(leaf.spans("at") and quarters_back(leaf.words("at")) is None for leaf in node.leaves)


def _tests_several_periods(node: Query, scope: Scope) -> bool:
    """A move is over a range of periods, while a level is tested in each of them."""
    parts = {each.name for each in node.walk()} - {node.name, "x", "num", "share", "margin", "div"}
    is_of_levels = node.name in RELATIONS.keys() - {"up", "down"} and not parts
    if not is_of_levels or any(leaf.spans("at") for leaf in node.leaves):
        return False
    return len(scope.within(next(iter(node.leaves), node)).timing.readings[0]) > 1


def _whole(node: Query, figure: Figure, scope: Scope) -> Iterator[Program]:
    """A range is both its ends, and a level that is asked for several periods is a series."""
    if ends := figure.measure.ends:
        pairs = zip(("low", "high"), ends, strict=True)
        labels = {end: replace(figure, measure=replace(figure.measure, bind=bind)) for end, bind in pairs}
        yield from _listing("range", labels, figure.probability)
    elif figure.is_of_one_period and not _names_a_period(node) and len(_periods(figure, scope)) > 1:
        yield from _over_time(figure, scope)
    elif bound := figure.bound:
        yield Program(node.name, bound, figure.probability, [figure])


def _series(node: Query, scope: Scope) -> Iterator[Program]:
    """The last period's figure, moved to the others. One that is tied to a named period cannot be moved."""
    if _names_a_period(node) or any(e.spans("since") and quarters_back(e.words("since")) is None for e in node.walk()):
        yield from _among(Query("series"), node, scope)
        return
    for figure in figures_of(node, scope if node.name == "x" else replace(scope, span=scope.timing.lasts[0], when="")):
        yield from _over_time(figure, scope)


def _over_time(figure: Figure, scope: Scope) -> Iterator[Program]:
    """With no range, the last three years that it has. A period that it lacks is named, and not dropped."""
    spans = _periods(figure, scope)
    wanted = spans if spans[1:] else [figure.span.earlier(4 * back) for back in reversed(range(USUAL_YEARS))]
    labels = {str(span): replace(figure, span=span, since=None) for span in wanted if figure.measure.bind(span)}
    for program in _listing("series", labels, figure.probability) if len(labels) > 1 else ():
        yield replace(program, missing=[str(span) for span in spans if str(span) not in labels])


def _periods(figure: Figure, scope: Scope) -> tuple[Span, ...]:
    """All that the question names, by the calendar of the figure's own company."""
    timing = timing_of(scope.when, figure.books, scope.back) if figure.books and scope.span is None else None
    return timing.ending(figure.span) if timing else (figure.span,)


def _listing(operation: str, labels: Mapping[str, Figure], chance: float) -> Iterator[Program]:
    bounds = {label: bound for label, figure in labels.items() if (bound := figure.bound)}
    if len(bounds) == len(labels):
        yield Program(operation, Bound.labelled(bounds), chance, list(labels.values()), labels)


def _among(whole: Query, node: Query, scope: Scope) -> Iterator[Program]:
    """Only a list may lack a member, and then it names what it lacks."""
    failures: list[UnresolvedError] = []
    is_answered = False
    for found in ranges_of(node, scope):
        names = [name for name in found.members if whole.name in (*_LISTS, *_SUMS) or name not in found.remainders]
        tried = ((name, _best(*_member(name, found, whole), failures)) for name in names)
        tried_until_a_gap = tried if whole.name in _LISTS else takewhile(lambda each: each[1], tried)
        best = {name: program for name, program in tried_until_a_gap if program}
        missing = [_asked(name, found) for name in names if name not in best]
        fewest = 1 if whole.name in _OF_TESTS else 2
        is_enough = len(best) >= max(fewest, 2 * len(missing)) and (whole.name in _LISTS or not missing)
        if is_enough and len({each.bound.text for each in best.values()}) == len(best):
            chances = [each.probability for each in best.values()]
            chance = found.chance * min(chances) ** 0.5 * prod(chances) ** (0.5 / len(chances))
            for program in _joined(whole, {_label(name, found): each for name, each in best.items()}, found):
                is_answered = True
                yield replace(program, probability=chance, missing=[*program.missing, *missing])
    if not is_answered:
        raise next(iter(failures), UnresolvedError("No table lists the things that the question ranges over."))


def _member(name: str, found: Range, whole: Query) -> tuple[Query, Scope]:
    """The query for its figure, without the test that a sum may put it to."""
    node, scope = found.members[name]
    return node.operands[0] if whole.operation("where") else node, scope


def _best(node: Query, scope: Scope, failures: list[UnresolvedError]) -> Program | None:
    try:
        return max(_programs(node, scope), key=lambda each: each.probability, default=None)
    except UnresolvedError as error:
        failures.append(error)
        return None


def _asked(name: str, found: Range) -> str:
    node, _ = found.members[name]
    return in_words(node) if name == str(node) else name


def _label(name: str, found: Range) -> str:
    """The operands of `both` go by what tells them apart."""
    nodes = [node for node, _ in found.members.values()]
    if name not in map(str, nodes):
        return " ".join(name.split())
    own = found.members[name][0]
    common = set.intersection(*({span for part in node.walk() for span in _spans(part)} for node in nodes))
    if len({tuple(part.name for part in node.walk()) for node in nodes}) > 1:
        return in_words(own)
    return " ".join(span for part in own.walk() for span in _spans(part) if span not in common) or in_words(own)


def _spans(node: Query) -> list[str]:
    return [*(value for _, value in node.settings if isinstance(value, str)), *node.spans()]


def _joined(whole: Query, programs: Mapping[str, Program], found: Range) -> Iterator[Program]:
    operation = whole.name
    if any(each.labels for each in programs.values()):
        if operation in _LISTS and all(e.operation in (*_LISTS, "range") for e in programs.values() if e.labels):
            labels = {
                f"{name}, {label}" if label else name: figure
                for name, each in programs.items()
                for label, figure in (each.labels or {"": each.figures[0]}).items()
            }
            missing = [f"{name}, {label}" for name, each in programs.items() for label in each.missing]
            yield from (replace(each, missing=missing) for each in _listing("breakdown", labels, 1))
        return
    labels = {name: each.figures[0] for name, each in programs.items()}
    bounds, figures = {name: each.bound for name, each in programs.items()}, list(labels.values())
    if operation in ("most", "least", "rank"):
        yield from _choice(whole, labels)
    elif operation in _SUMS:
        yield from _sum(whole, labels, found)
    elif operation in _OF_TESTS:
        figures += [figure for each in programs.values() for figure in each.figures[1:]]
        joint = {"every": " and ", "some": " or "}.get(operation, ", ").join(["{}"] * len(bounds))
        template = f"count({joint})" if operation == "count" else joint
        bound = Bound.labelled(bounds, "which") if operation == "which" else Bound.of(template, *bounds.values())
        yield Program(operation, bound, 1, figures, labels)
    else:
        yield Program(operation, Bound.labelled(bounds), 1, figures, labels)


def _choice(whole: Query, labels: Mapping[str, Figure]) -> Iterator[Program]:
    """The largest loss is the lowest figure. Any place but the first is read off the whole list."""
    labels = {name: each.unsigned() for name, each in labels.items()}
    inner = whole.operands[0]
    is_turned = any(is_the_loss_side(inner, each) for each in labels.values())
    operation = "least" if (whole.name == "least") != is_turned else "most"
    place, many = _ordinal(whole.words("rank")), _ordinal(whole.words("top"))
    for pair in pairwise(filter(None, (each.quantity for each in labels.values()))):
        compare(*pair)  # raises where they are in different units or currencies, and so have no order
    for program in _listing(operation, labels, 1):
        if whole.name == "rank":
            yield replace(program, operation="rank")
        elif place == many == 1:
            yield replace(program, bound=Bound.of(f"{_CHOICES[operation]}{{}}", program.bound))
        elif place + many - 1 <= len(labels):
            yield replace(program, places=range(place - 1, place - 1 + many))


def _ordinal(words: str) -> int:
    if words.lower() in ("", *_ORDINALS):
        return _ORDINALS.index(words.lower()) + 1 if words else 1
    number = number_in(words.lower().removesuffix("th") if words[0].isdigit() else words)
    if number is None or number.unit or number.value < 1 or number.value != int(number.value):
        raise UnresolvedError(f'"{words}" is no place in an order.')
    return int(number.value)


def _sum(whole: Query, labels: Mapping[str, Figure], found: Range) -> Iterator[Program]:
    """Of the members that pass the test, where there is one."""
    kept = {name: each.unsigned() for name, each in labels.items()}
    if whole.operation("where"):
        for name, (node, scope) in zip(labels, found.members.values(), strict=True):
            where = node.operation("where")
            if where is None or _is_ranging(where) or (test := _best(where, scope, [])) is None:
                return
            facts = ChainMap(*(books.facts for figure in test.figures for books in figure.sources))
            if run(test.bound.text, facts, numbers_in(test.bound.text)).value is not True:
                del kept[name]
    bounds = [bound for each in kept.values() if (bound := each.bound)]
    if bounds:
        total, failed = Bound.call(_SUMS[whole.name], bounds), "; ".join(name for name in labels if name not in kept)
        total = total.noting(f"These do not meet the test, and are left out: {failed}.") if failed else total
        yield Program(_SUMS[whole.name], total, 1, list(kept.values()), kept)
