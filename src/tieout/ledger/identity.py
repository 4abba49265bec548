"""Which documents are one company's. The surest evidence joins them first, and weaker evidence never overrules it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import combinations, product

from tieout.core.ledger import Profile
from tieout.ledger.company_keys import (
    CIK,
    FILE_NUMBER,
    TAX_NUMBER,
    TICKER,
    WHOLE,
    legal_forms,
    name_key,
    other_names,
    own_keys,
)

# A company's own reports of one form end at least this many days apart.
_DAYS_APART = dict.fromkeys(("10-Q", "earnings release"), 60)
_DAYS_APART |= dict.fromkeys(("10-K", "20-F", "40-F", "annual report"), 330)
_PARTNERSHIPS = frozenset({"lp", "llc"})


@dataclass(eq=False, slots=True)
class _Filer:
    """Documents that are known to be one company's, and all that they say of it."""

    documents: set[int]
    keys: set[str]
    names: set[tuple[str, frozenset[str]]]  # each with its legal forms
    other_names: set[str]
    former_names: set[str]
    reports: set[tuple[str, int]]  # the form of each, and the day that its period ends

    def of_kind(self, kind: str) -> set[str]:
        return {key[1:] for key in self.keys if key.startswith(kind)}

    def take(self, other: "_Filer") -> None:
        for each in fields(self):
            getattr(self, each.name).update(getattr(other, each.name))


def identities(profiles: Sequence[Profile]) -> list[int]:
    """For each document, the position of the first that is of the same company.

    One that has no name, ticker or number is a company of its own. One that fits two companies joins neither.
    """
    filers = _alike(profiles)
    for keys_of, may_join in _EVIDENCE:
        filers = _joined(filers, keys_of, may_join)
    first = {document: min(filer.documents) for filer in filers for document in filer.documents}
    return [first[position] for position in range(len(profiles))]


def _alike(profiles: Sequence[Profile]) -> list[_Filer]:
    """Documents that say just the same of who they are."""
    filers: dict[object, _Filer] = {}
    for position, profile in enumerate(profiles):
        name, form, end = profile.company, profile.form or "", profile.period_end
        others = set(other_names(profile))
        filer = _Filer(
            documents={position},
            keys=set(own_keys(profile)),
            names={(name_key(name), legal_forms(name))} if name else set(),
            other_names=others,
            former_names=others & set(map(name_key, profile.former_names)),
            reports={(form, end.toordinal())} if end else set(),
        )
        if profile.correction.company:
            filer.keys.add(_SET)
        filers.setdefault((frozenset(filer.keys), *filer.names) if filer.keys else position, filer).take(filer)
    return list(filers.values())


def _joined(
    filers: list[_Filer], keys_of: Callable[[_Filer], Iterable[str]], may_join: Callable[[_Filer, _Filer], bool]
) -> list[_Filer]:
    """Keys are taken in order, so a company's documents are grouped alike whatever else the library holds."""
    sharing = defaultdict(list)
    for filer in filers:
        for key in keys_of(filer):
            sharing[key].append(filer)
    taken_by: dict[_Filer, _Filer] = {}

    def taker(filer: _Filer) -> _Filer:
        return taker(taken_by[filer]) if filer in taken_by else filer

    for key in sorted(key for key, several in sharing.items() if len(several) > 1):
        for first, *others in _cliques(list(dict.fromkeys(map(taker, sharing[key]))), may_join):
            for other in others:
                first.take(other)
                taken_by[other] = first
    return [filer for filer in filers if filer not in taken_by]


def _cliques(filers: list[_Filer], may_join: Callable[[_Filer, _Filer], bool]) -> set[frozenset[_Filer]]:
    """The sets whose members may all join each other, without those that could join two that may not."""
    fits = {filer: {filer} for filer in filers}
    for a, b in combinations(filers, 2):
        if may_join(a, b):
            fits[a].add(b)
            fits[b].add(a)
    sure = {filer for filer, others in fits.items() if all(others <= fits[other] for other in others)}
    return {frozenset(fits[filer] & sure) for filer in sure}


def _by_number(a: _Filer, b: _Filer) -> bool:
    return not _differ(a, b, CIK) and not _are_rivals(a, b)


def _by_ticker(a: _Filer, b: _Filer) -> bool:
    """A new holding company keeps the name and ticker, under new numbers. A subsidiary may give its parent's ticker."""
    is_partnership = [any(forms & _PARTNERSHIPS for _, forms in filer.names) for filer in (a, b)]
    is_renamed = not _numbers_differ(a, b) and is_partnership[0] == is_partnership[1]
    return (is_renamed or _share_a_name(a, b)) and not _are_rivals(a, b)


def _by_name(a: _Filer, b: _Filer) -> bool:
    return _share_a_name(a, b) and not (_numbers_differ(a, b) or _tickers_differ(a, b) or _are_rivals(a, b))


def _by_other_name(a: _Filer, b: _Filer) -> bool:
    is_known = _goes_by(a, b) or _goes_by(b, a)
    return is_known and _SET not in a.keys | b.keys and not (_numbers_differ(a, b) or _are_rivals(a, b))


def _goes_by(filer: _Filer, other: _Filer) -> bool:
    """Whether the other's documents give its short name with no legal form, or are older and give its former name."""
    if other.of_kind(WHOLE) & filer.former_names:
        ends = [max((end for _, end in each.reports), default=0) for each in (other, filer)]
        return ends[0] < ends[1]
    is_short = any(name in filer.other_names and not forms for name, forms in other.names)
    return is_short and not _tickers_differ(filer, other)


def _share_a_name(a: _Filer, b: _Filer) -> bool:
    """ "Acme & Co." is "Acme & Co., Inc.", but "Acme Ltd" is not "Acme Corp"."""
    return any(one == two and (mine <= its or its <= mine) for (one, mine), (two, its) in product(a.names, b.names))


def _differ(a: _Filer, b: _Filer, kind: str) -> bool:
    mine, its = a.of_kind(kind), b.of_kind(kind)
    return bool(mine and its and mine.isdisjoint(its))


def _numbers_differ(a: _Filer, b: _Filer) -> bool:
    """A file number changes with the exchange, so two of those tell nothing."""
    return _differ(a, b, CIK) or _differ(a, b, TAX_NUMBER)


def _tickers_differ(a: _Filer, b: _Filer) -> bool:
    """Those of two classes of shares differ only by an A, B, C, K or L at the end."""
    mine, its = ({each for t in filer.of_kind(TICKER) for each in (t, _classless(t))} for filer in (a, b))
    return bool(mine and its and mine.isdisjoint(its))


def _classless(ticker: str) -> str:
    return ticker[:-1] if len(ticker) > 2 and ticker[-1] in "abckl" else ticker


def _are_rivals(a: _Filer, b: _Filer) -> bool:
    """A company that changes its name, ticker or number does not report twice for the same period."""
    is_other = _numbers_differ(a, b) or _differ(a, b, TICKER) or (a.names and b.names and not _share_a_name(a, b))
    pairs = product(a.reports, b.reports) if is_other else ()
    return any(form == other and abs(end - its) < _DAYS_APART.get(form, 0) for (form, end), (other, its) in pairs)


_SET = "!"  # among its keys where a user has named its company
_EVIDENCE: tuple[tuple[Callable[[_Filer], Iterable[str]], Callable[[_Filer, _Filer], bool]], ...] = (
    (lambda filer: filer.of_kind(CIK), lambda _a, _b: True),
    (lambda filer: filer.of_kind(TAX_NUMBER), _by_number),
    (lambda filer: filer.of_kind(FILE_NUMBER), _by_number),
    (lambda filer: {f"{t} {name}" for t in filer.of_kind(TICKER) for name, _ in filer.names}, _by_ticker),
    (lambda filer: filer.of_kind(TICKER), _by_ticker),
    (lambda filer: {f"{name} {sorted(forms)}" for name, forms in filer.names}, _by_name),
    (lambda filer: filer.of_kind(WHOLE), _by_name),
    (lambda filer: filer.of_kind(WHOLE) | filer.other_names, _by_other_name),
)
