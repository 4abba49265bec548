"""A company's earnings sheet: the release for a period, and the guidance that the others give it."""

from collections.abc import Iterator, Sequence
from datetime import date

from tieout.books.companies import Company, calendar_of
from tieout.core.earnings import EarningsSheet, Guidance
from tieout.core.errors import InputError
from tieout.core.ledger import Corpus, Entry
from tieout.core.period import Span
from tieout.ledger.bases.words import senses_of
from tieout.reports.choosing import one_company
from tieout.reports.earnings.bridges import reconciliations
from tieout.reports.earnings.guidance import Standing, follow, with_actual
from tieout.reports.earnings.release import Release
from tieout.reports.earnings.rows import headlines, kpis, segments
from tieout.reports.periods import column_of, label_of, read_periods, spans_of

RELEASE = "earnings release"
QUARTERS_GUIDED = 8  # how many of the releases before one can bear on its guidance
_EXPECTED = {"revenue": "revenue", "net_income": "net income", "eps_diluted": "earnings per share"}


def make_sheet(name: str, period: str | None, corpus: Corpus) -> EarningsSheet:
    """`name` is a company's, or that of the one document to set out."""
    company = one_company(name, corpus.entries())
    named = [entry for entry in company.entries if entry.name == name]
    if named and not _is_a_release(named[0]):
        raise InputError(_no_release(named, company))
    releases = _releases(company, corpus)
    release, span = _chosen([each for each in releases if not named or each.ledger.name == name], period, company)
    if later := release.later_column:
        raise InputError(
            f"{release.ledger.name} was taken to end on {release.ledger.profile.period_end}, "
            f"but its income statement has a column for {later}: set its period's end."
        )
    place = releases.index(release)
    standing: list[Standing] = []
    for earlier in releases[max(0, place - QUARTERS_GUIDED) : place]:
        _, standing = follow(earlier, standing)
    closed = [each for each in standing if each.guided.span and each.guided.span.last == span.last]
    guidance, standing = follow(release, standing)
    actuals = {each.entry: with_actual(each, releases[place + 1 :]) for each in standing}
    column = column_of(span, release.books)
    rows = tuple(headlines(release, span))
    return EarningsSheet(
        company=company.name or release.ledger.name,
        period=column.period,
        start=column.start,
        end=column.end,
        document=release.ledger.name,
        headlines=rows,
        segments=tuple(segments(release, span)),
        kpis=tuple(kpis(release, span)),
        reconciliations=tuple(reconciliations(release, span)),
        guidance=tuple(actuals.get(entry, entry) for entry in guidance),
        against_guidance=tuple(with_actual(each, [release]) for each in closed),
        notes=tuple(_notes(release, span, {row.line for row in rows if not row.basis}, guidance)),
    )


def _releases(company: Company, corpus: Corpus) -> list[Release]:
    """The earliest first."""
    entries = [entry for entry in company.entries if _is_a_release(entry)]
    if not entries:
        raise InputError(_no_release(company.entries, company))
    calendar = calendar_of(entry.profile for entry in company.entries)
    entries.sort(key=lambda entry: (entry.profile.period_end, entry.profile.filed or date.min, entry.facts))
    return [Release(corpus.ledger(entry.name), calendar) for entry in entries]


def _is_a_release(entry: Entry) -> bool:
    return entry.profile.form == RELEASE and entry.profile.period_end is not None


def _no_release(entries: Sequence[Entry], company: Company) -> str:
    first, *others = entries
    if undated := next((entry for entry in entries if entry.profile.form == RELEASE), None):
        return f"{undated.name} does not say which period it reports: set its period's end."
    if others:
        return f"None of the {len(entries)} documents of {company.title} is an earnings release: add one."
    form = f": its form is {first.profile.form}" if first.profile.form else ""
    return f"{first.name} is not an earnings release{form}. Add one, or correct the form if it was misread."


def _chosen(releases: Sequence[Release], period: str | None, company: Company) -> tuple[Release, Span]:
    """The latest that reports the period. With none given, the latest that reports any, for its shortest."""
    latest = next((release for release in reversed(releases) if release.spans), None)
    if latest is None:
        raise InputError(f"{releases[-1].ledger.name} prints no results for a period: add a release that does.")
    if period is None:
        return latest, latest.spans[0]
    wanted, *others = spans_of(read_periods(period), latest.books)
    if others:
        raise InputError(f"{period} is more than one period: give one, such as {label_of(latest.spans[0])}.")
    for release in reversed(releases):
        if wanted in release.spans:
            return release, wanted
    known = ", ".join(dict.fromkeys(label_of(span) for release in releases for span in release.spans))
    raise InputError(f"No release of {company.title} reports {label_of(wanted)}: add it, or choose one of {known}.")


def _notes(release: Release, span: Span, found: set[str | None], guidance: Sequence[Guidance]) -> Iterator[str]:
    if lacking := [title for line, title in _EXPECTED.items() if line not in found]:
        yield f"No figure for {' or '.join(lacking)} was found in the release."
    if not guidance:
        yield _no_guidance(release)
    if others := [label_of(each) for each in release.spans if each != span]:
        yield f"The release also reports {' and '.join(others)}."
    yield from release.ledger.notices


def _no_guidance(release: Release) -> str:
    """Guidance that was not read must not look like none."""
    headings = (heading for sentence in release.ledger.sentences for heading in sentence.section[-1:])
    if heading := next((each for each in headings if "guidance" in senses_of(each)), None):
        return f'No figures of guidance were read, but the release has a section "{heading.rstrip(":")}": show it.'
    return "No guidance was found in the release."
