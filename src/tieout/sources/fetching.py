"""From a ticker or name to filings in the library, with the company's facts beside them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, tee
from pathlib import Path

from tieout.core.correction import Correction
from tieout.core.errors import InputError, SourceError
from tieout.core.ledger import Added, Entry, Ledger
from tieout.sources.edgar import Edgar, Filing, Missing
from tieout.sources.listings import Listing, name_words
from tieout.store.adding import Progress, add_derived, free_name
from tieout.store.cache import LibraryCache
from tieout.store.database import Database
from tieout.store.derive import Derived, Original, derive, unpack

_REPORTS = ("10-K", "10-Q", "20-F", "40-F")
_OLD_NAMES = {"10-K405": "10-K", "10-KSB": "10-K", "10-QSB": "10-Q"}
_RESULTS_ITEM = "2.02"
# The exhibits in which a form may have its figures.
_EXHIBITS = {
    "10-K": rb"EX-13\b",
    "10-Q": rb"EX-(13|19)\b",
    "20-F": rb"EX-(15|99)\b",
    "40-F": rb"EX-([1-3]|99)\b",
    **dict.fromkeys(("8-K", "6-K"), rb"EX-99\b"),
}
# Foreign filers number their exhibits freely, so one of any number is kept if it prints a total of assets.
_HAS_FIGURES = re.compile(rb"(?i)<ix:nonFraction|>\s*total(?:\s|&nbsp;|&#160;)+assets\s*<")
_FOREIGN = ("20-F", "40-F")
_ATTACHMENT = re.compile(rb"<DOCUMENT>\s*<TYPE>\s*(\S+).*?</DOCUMENT>\s*", re.S)


def fetch(database: Database, company: str, form: str, last: int, progress: Progress | None = None) -> list[Added]:
    """An outcome for each filing, newest first, and then one for the company's facts if they were out of date."""
    if not (isinstance(company, str) and company.strip() and isinstance(form, str) and form.strip()):
        raise InputError("A company and a form are needed: give a ticker or name, and a form such as 10-K.")
    if not isinstance(last, int) or last < 1:
        raise InputError(f"{last!r} is not a number of filings: ask for 1 or more.")
    edgar = Edgar()
    listings = edgar.listings()
    listings.keep_in(LibraryCache(database.connections))
    listing = listings.find(company.strip())
    index, again = tee(edgar.filings(listing.cik))
    filings = _chosen(index, re.sub(r"^(\d+)[ -]?(?=[A-Z]\b)", r"\1-", form.strip().upper()), last, listing)
    newest = next((each for each in again if _is_report(each) or each == filings[-1]), filings[-1])
    fetcher = _Fetcher(database, edgar, listing)
    wants_facts = fetcher.lacks_facts_of(newest)
    outcomes = []
    for outcome in chain(map(fetcher.filing, filings), fetcher.facts() if wants_facts else ()):
        outcomes.append(outcome)
        if progress:
            progress(outcome, len(filings) + wants_facts)
    return outcomes


def _chosen(index: Iterable[Filing], form: str, last: int, listing: Listing) -> list[Filing]:
    """The last filings of a form, and every amendment of them."""
    chosen: list[Filing] = []
    amendments: list[Filing] = []
    reports = set()
    for filing in index:
        reports |= {filing.form} & {*_REPORTS}
        if _kind(filing) == "8-K" and _RESULTS_ITEM not in filing.items:
            continue
        if form in (filing.form, _OLD_NAMES.get(filing.form)):
            chosen.append(filing)
        elif filing.form == f"{form}/A":
            amendments.append(filing)
        if len(chosen) == last:
            break
    if not chosen:
        wanted = "8-K with an earnings release" if form == "8-K" else form
        remedy = f"it files {' and '.join(sorted(reports))}, so name that with --form" if reports else "check the form"
        raise InputError(f"EDGAR has no {wanted} of {listing.title}: {remedy}.")
    periods = {None, *(filing.period_end for filing in chosen)}
    chosen += [amendment for amendment in amendments if amendment.period_end in periods]
    return sorted(chosen, key=lambda filing: filing.filed, reverse=True)


class _Fetcher:
    def __init__(self, database: Database, edgar: Edgar, listing: Listing) -> None:
        self._database, self._edgar, self._listing = database, edgar, listing
        self._by_stem = {Path(filename).stem: name for name, filename in database.filenames().items()}
        self._facts_file = Path(f"CIK{listing.cik:010}.json")

    def filing(self, filing: Filing) -> Added:
        path = Path(filing.accession)
        if entry := self._stored(path) or self._added_by_hand(filing):
            return Added(path, "unchanged", entry)
        try:
            return add_derived(self._database, path, *self._download(filing), None)
        except (InputError, SourceError) as error:
            return Added(path, "failed", error=f"The {filing.form} filed on {filing.filed} was not added. {error}")

    def lacks_facts_of(self, newest: Filing) -> bool:
        stored = self._stored(self._facts_file)
        return not (stored and stored.profile.filed and stored.profile.filed >= newest.filed)

    def facts(self) -> Iterator[Added]:
        """Nothing, for a company that has none. A newer reply replaces the one before."""
        path, stored = self._facts_file, self._stored(self._facts_file)
        try:
            # The reply has no ticker, by which a company is known where its name is spelled in two ways.
            reply = self._edgar.company_facts(self._listing.cik).strip().removeprefix(b"{")
            content = b'{"ticker":"%s",%s' % (self._listing.ticker.encode(), reply)
            said = stored.profile.correction if stored else Correction()
            original = Original(stored.name if stored else self._name("company-facts"), path.name, content, said)
            if stored and stored.digest == original.digest:
                yield Added(path, "unchanged", stored)
            elif (derived := derive(original)).entry.facts:
                yield add_derived(self._database, path, original, derived, stored)
        except Missing:
            return
        except (InputError, SourceError) as error:
            yield Added(path, "failed", error=f"The company facts were not added. {error}")

    def _stored(self, path: Path) -> Entry | None:
        return self._database.entries([self._by_stem[path.stem]])[0] if path.stem in self._by_stem else None

    def _added_by_hand(self, filing: Filing) -> Entry | None:
        """A company files one report for a period, so a whole copy of it under any name will do."""
        for entry in self._database.entries() if filing.form in _REPORTS and filing.period_end else ():
            profile, listing = entry.profile, self._listing
            is_namesake = name_words(profile.company or "") == name_words(listing.title)
            is_theirs = profile.ticker == listing.ticker if profile.ticker and listing.ticker else is_namesake
            is_theirs = profile.cik == listing.cik if profile.cik else is_theirs
            is_same = is_theirs and (profile.form, profile.period_end) == (filing.form, filing.period_end)
            if is_same and _has_statements(self._database.ledger(entry.name)):
                return entry
        return None

    def _download(self, filing: Filing) -> tuple[Original, Derived]:
        """The main document alone where that has the figures, as it is the far smaller download."""
        name, exhibits = self._name(f"{filing.form}-{filing.filed}"), _EXHIBITS.get(_kind(filing))
        said = Correction(cik=self._listing.cik)  # a main document without tags does not have it
        if not filing.document or _kind(filing) in ("8-K", "6-K"):
            content = _pruned(self._edgar.submission(filing), _kind(filing))
            return _read(Original(name, f"{filing.accession}.txt", content, said))
        filename = f"{filing.accession}{Path(filing.document).suffix}"
        original = Original(name, filename, self._edgar.document(filing), said)
        # A foreign filer's form may be a mere wrapper, which the header of its submission names.
        derived = derive(original) if _kind(filing) in _FOREIGN else _read(original)[1]
        is_whole = not exhibits or _has_statements(unpack(derived.packed)) or not _cites_exhibit(filing, original)
        if is_whole and derived.entry.profile.company:
            return original, derived
        return self._download(replace(filing, document=""))

    def _name(self, what: str) -> str:
        stem = re.sub(r"[^a-z\d]+", "-", f"{self._listing.ticker}-{what}".lower())
        return free_name(stem, self._database)


def _read(original: Original) -> tuple[Original, Derived]:
    derived = derive(original)
    if not (derived.entry.profile.company or derived.entry.facts):
        raise SourceError("EDGAR sent a page that is no filing: try again later.")
    return original, derived


def _pruned(submission: bytes, form: str) -> bytes:
    """The header, the form itself and the exhibits with its figures, without contracts, pictures and XBRL files."""
    attachments = list(_ATTACHMENT.finditer(submission))
    if not attachments or b"</SEC-DOCUMENT>" not in submission[attachments[-1].end() :]:
        raise SourceError("EDGAR's copy of the submission stops before its end: try again.")
    kept = [attachments[0], *(each for each in attachments[1:] if _holds_figures(each, form))]
    return b"".join([submission[: kept[0].start()], *(each[0] for each in kept), submission[attachments[-1].end() :]])


def _holds_figures(attachment: re.Match[bytes], form: str) -> bool:
    if form in _EXHIBITS and re.match(_EXHIBITS[form], attachment[1]):
        return True
    return form in _FOREIGN and attachment[1].startswith(b"EX-") and bool(_HAS_FIGURES.search(attachment[0]))


def _cites_exhibit(filing: Filing, main: Original) -> bool:
    """An amendment with no statements is most often Part III alone, and has no annual report attached."""
    return not filing.form.endswith("/A") or bool(
        re.search(rb"(?i)\bex(hibit)?\W{0,8}(13|15|99)\b|>13(\.1)?<", main.content)
    )


def _has_statements(ledger: Ledger) -> bool:
    lines = {fact.line for fact in ledger.facts if fact.origin == "table"}
    return "total_assets" in lines and any(table.statement for table in ledger.tables)


def _kind(filing: Filing) -> str:
    form = filing.form.removesuffix("/A")
    return _OLD_NAMES.get(form, form)


def _is_report(filing: Filing) -> bool:
    return filing.is_tagged and filing.form in _REPORTS
