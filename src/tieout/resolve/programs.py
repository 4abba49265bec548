"""A whole query as the programs that it may mean."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod

from tieout.core.period import Span
from tieout.language.query import Query
from tieout.program.bound import Bound
from tieout.resolve.figures import Figure, figures_of, moves_of, together
from tieout.resolve.parts import ranges_of
from tieout.resolve.scope import Scope, UnresolvedError
from tieout.resolve.timing import timing_of

_RELATIONS = {"gt": ">", "lt": "<", "ge": ">=", "le": "<=", "up": ">", "down": "<", "positive": ">", "negative": "<"}
_CHOICES = {"most": "largest", "least": "smallest"}


@dataclass(frozen=True, slots=True)
class Program:
    """One reading of a query."""

    operation: str  # the query's outermost
    bound: Bound
    probability: float
    figures: Sequence[Figure]  # that it gives, lists or compares
    labels: Mapping[str, Figure] = field(default_factory=dict)  # of those that it lists


def programs_of(query: Query, scope: Scope) -> list[Program]:
    """Raises UnresolvedError, with the part that means nothing here."""
    [node], scope = query.operands, scope.within(query)
    return list(_programs(node, scope))


def _programs(node: Query, scope: Scope) -> Iterator[Program]:
    is_listing = any(each.name == "each" for each in node.walk())
    if node.name in _RELATIONS and not is_listing:
        yield from _tests(node, scope)
    elif node.name == "series" and not is_listing:
        yield from _series(node.operands[0], scope)
    elif node.name in (*_CHOICES, "which", "count", "every", "some", "breakdown", "rank", "series"):
        if not node.settings:
            yield from _among(node.name, node.operands[0], scope)
    elif node.name == "both" or is_listing:
        yield from _among("every" if node.name in _RELATIONS else "breakdown", node, scope)
    else:
        for figure in figures_of(node, scope):
            yield from _whole(node.name, figure, scope)


def _whole(operation: str, figure: Figure, scope: Scope) -> Iterator[Program]:
    """A range is both its ends, and a level that is asked for several periods is a series."""
    if ends := figure.measure.ends:
        pairs = zip(("low", "high"), ends, strict=True)
        labels = {end: replace(figure, measure=replace(figure.measure, bind=bind)) for end, bind in pairs}
        yield from _listing("range", labels, figure.probability)
    elif figure.since is None and not figure.measure.is_move and len(_periods(figure, scope)) > 1:
        yield from _over_time(figure, scope)
    elif bound := figure.bound:
        yield Program(operation, bound, figure.probability, [figure])


def _tests(node: Query, scope: Scope) -> Iterator[Program]:
    if node.name in ("up", "down"):
        readings = ([figure] for figure in moves_of(node, scope, "change"))
    else:
        readings = (figures for figures in together(node.operands, scope))
    for figures in readings:
        bounds = [bound for each in figures if (bound := (each.unsigned() if figures[1:] else each).bound)]
        if len(set(bounds)) == len(figures):
            # A bare number beside a rate is in points, while "half" is a share.
            sides = [
                Bound.of("percent({})", b) if _is_fraction(f, figures) else b
                for b, f in zip(bounds, figures, strict=True)
            ]
            bound = Bound.of(f"{{}} {_RELATIONS[node.name]} {{}}", *[*sides, Bound("0")][:2])
            yield Program(node.name, bound, prod(each.probability for each in figures), figures)


def _is_fraction(figure: Figure, among: Sequence[Figure]) -> bool:
    is_of_a_share = any(each.bound and each.bound.text.startswith("percent(") for each in among)
    return figure.books is None and figure.measure.title.lower() == "half" and is_of_a_share


def _series(node: Query, scope: Scope) -> Iterator[Program]:
    for figure in figures_of(node, scope if node.name == "x" else replace(scope, span=scope.timing.lasts[0], when="")):
        yield from _over_time(figure, scope)


def _over_time(figure: Figure, scope: Scope) -> Iterator[Program]:
    """With no range, the last three years that it has. A period that it lacks is named, and not dropped."""
    spans = _periods(figure, scope)
    wanted = spans if spans[1:] else [figure.span.earlier(back) for back in (8, 4, 0)]
    labels = {str(span): replace(figure, span=span) for span in wanted if figure.measure.bind(span)}
    lacking = ", ".join(str(span) for span in spans if str(span) not in labels)
    for program in _listing("series", labels, figure.probability) if len(labels) > 1 else ():
        note = f"The filings do not state it for {lacking}."
        yield replace(program, bound=program.bound.noting(note)) if lacking else program


def _periods(figure: Figure, scope: Scope) -> tuple[Span, ...]:
    """All that the question names, by the calendar of the figure's own company."""
    timing = timing_of(scope.when, figure.books, scope.back) if figure.books and scope.span is None else None
    return timing.ending(figure.span) if timing else (figure.span,)


def _among(operation: str, node: Query, scope: Scope) -> Iterator[Program]:
    failure = None
    for members, chance in ranges_of(node, scope):
        try:
            best = {
                name: max(_programs(*each), key=lambda p: p.probability, default=None) for name, each in members.items()
            }
        except UnresolvedError as error:
            failure = error
            continue
        programs = {_name(name, program): program for name, program in best.items() if program and not program.labels}
        if len({program.bound.text for program in programs.values()}) == len(members) > 1:
            chances = [program.probability for program in programs.values()]
            yield _chosen(operation, programs, chance * min(chances) ** 0.5 * prod(chances) ** (0.5 / len(chances)))
            failure = None
    if failure and len(members) < 3:
        raise failure


def _name(name: str, program: Program) -> str:
    return program.figures[0].measure.title if name.endswith(")") and "x(" in name else name


def _chosen(operation: str, programs: Mapping[str, Program], chance: float) -> Program:
    labels = {name: program.figures[0] for name, program in programs.items()}
    bounds = {name: program.bound for name, program in programs.items()}
    if operation in _CHOICES:
        bound = Bound.labelled(
            {name: each.unsigned().bound or bounds[name] for name, each in labels.items()}, _CHOICES[operation]
        )
    elif operation == "count":
        bound = Bound.call("count", list(bounds.values()))
    elif operation in ("every", "some"):
        bound = Bound.of({"every": " and ", "some": " or "}[operation].join(["{}"] * len(bounds)), *bounds.values())
    else:
        bound = Bound.labelled(bounds, "which" if operation == "which" else "")
    return Program(operation, bound, chance, list(labels.values()), labels)


def _listing(operation: str, labels: Mapping[str, Figure], chance: float) -> Iterator[Program]:
    bounds = {label: bound for label, figure in labels.items() if (bound := figure.bound)}
    if len(bounds) == len(labels):
        yield Program(operation, Bound.labelled(bounds), chance, list(labels.values()), labels)
