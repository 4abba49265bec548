"""The one facade: the command line, the web app and the MCP server all go through it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from platformdirs import user_data_path

from tieout.core.answer import Answer, PlannerChoice, Turn
from tieout.core.change import Change
from tieout.core.correction import changed
from tieout.core.earnings import EarningsSheet
from tieout.core.errors import InputError
from tieout.core.evaluation import Evaluation, Graded
from tieout.core.extract import Extract
from tieout.core.fact import Fact
from tieout.core.hit import Hit
from tieout.core.inputs import checked_answer, checked_history, checked_question
from tieout.core.ledger import Added, Entry, Ledger
from tieout.core.metric_table import Definition, MetricTable
from tieout.core.statement import FinancialStatement
from tieout.core.tie import Tie
from tieout.core.verdict import Verdict
from tieout.store.adding import Progress, add_files, rebuild
from tieout.store.database import Database
from tieout.store.definitions import Definitions

if TYPE_CHECKING:
    from tieout.answer.asking import Asker
    from tieout.answer.assistant import Assistant
    from tieout.answer.house import House
    from tieout.program.metrics import Metrics
    from tieout.sources.market import Market
    from tieout.store.index import LibraryIndex

PathLike = str | os.PathLike[str]
Documents = PathLike | Iterable[PathLike] | None


class Library:
    """Filings to ask about, kept in a folder that is made on demand, or in PostgreSQL.

    Wherever `documents` is taken, it is one or more names or paths; a path is added first. Without it, the whole
    library is in scope.
    """

    def __init__(self, location: PathLike | None = None) -> None:
        """`location` is a folder or a postgresql:// URL; by default TIEOUT_LIBRARY, or else your data folder."""
        location = os.fspath(location or os.environ.get("TIEOUT_LIBRARY") or user_data_path("tieout"))
        self._database = Database(location if "://" in location else _path(location))
        self._asker_with = lru_cache(1)(self._new_asker)
        self._assistant_of = lru_cache(1)(self._new_assistant)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def add(
        self, *paths: PathLike, progress: Progress | None = None, ray: str | None = None, replace: bool = False
    ) -> Sequence[Added]:
        """Add files, or folders of them. The good files are kept; each of the others has its `error`.

        `ray` is the address of a running Ray cluster to read them on, in place of this machine's cores. With
        `replace`, a file takes the place of the document that has its name, and not a name such as `model-2`.
        """
        files = [_path(path) for path in paths]
        return self._with_restatements(add_files(self._database, files, progress, ray, replacing=replace))

    def rebuild(self, *, progress: Progress | None = None, ray: str | None = None) -> Sequence[Added]:
        """Read again, and index, the documents that an older release stored or that are not indexed yet."""
        return rebuild(self._database, progress, ray)

    def fetch(
        self, company: str, *, form: str = "10-K", last: int = 1, progress: Progress | None = None
    ) -> Sequence[Added]:
        """Download the `last` filings of a form from EDGAR, with their amendments and the company's facts.

        `company` is a ticker, a name or a CIK. As in `add`, each filing that fails has its `error`, and `progress`
        gets each outcome with the number expected.
        """
        from tieout.sources.fetching import fetch

        return self._with_restatements(fetch(self._database, company, form, last, progress))

    def list(self, documents: Documents = None) -> Sequence[Entry]:
        return self._given(documents) or self._database.entries()

    def remove(self, document: str) -> None:
        self._database.remove(str(_path(document)))

    def set(
        self,
        document: str,
        *,
        company: str | None = None,
        ticker: str | None = None,
        form: str | None = None,
        period_end: date | str | None = None,
        aliases: str | Sequence[str] | None = None,
    ) -> Entry:
        """Correct what was read of a document, or add other names for its company. No rebuild undoes it.

        An empty string withdraws what was set before. A document joins the company whose name it is given.
        """
        if not isinstance(document, str):
            raise InputError(f"{document!r} is not a document's name: `tieout list` shows the names.")
        return self._database.correct(document, lambda old: changed(old, company, ticker, form, period_end, aliases))

    def facts(self, documents: Documents = None) -> Sequence[Fact]:
        """Every printed number, in reading order."""
        return [fact.published() for ledger in self._ledgers(documents) for fact in ledger.facts]

    def ask(
        self,
        question: str,
        documents: Documents = None,
        *,
        history: Sequence[Turn] = (),
        min_confidence: float | None = None,
        planner: PlannerChoice | None = None,
    ) -> Answer:
        """Answer with citations, or decline. `history` holds the earlier turns of a conversation.

        An answer that is less likely to be right than `min_confidence` is withheld. That defaults to
        TIEOUT_MIN_CONFIDENCE, and then to 0.6. `planner` defaults to TIEOUT_PLANNER, and then to `auto`: the LLM,
        where one is set, takes what the local planner cannot.
        """
        from tieout.answer.filtering import with_filter_blamed
        from tieout.answer.surveying import survey
        from tieout.language.scope import concerned

        question, history = checked_question(question), checked_history(history)
        given = self._given(documents)
        if answer := survey(self._index, question, given):
            return answer
        turns = [*(turn.question for turn in history), question]
        answer = self._assistant.ask(
            question, history, given or concerned(self._database, turns), min_confidence, planner
        )
        if not given or answer.status == "answered":
            return answer
        companies = dict.fromkeys(filter(None, (entry.profile.company for entry in given)))
        library = concerned(self._database, [*turns, *companies])
        return with_filter_blamed(answer, turns, given, library, self._asker.interpreter)

    def compute(self, program: str, documents: Documents = None, *, question: str | None = None) -> Answer:
        """Run a formula over facts' ids, exactly. Besides a few constants, it may use the numbers in `question`."""
        from tieout.answer.computing import compute

        return compute(program, checked_question(question or ""), self._database, self.list(documents))

    def check(
        self, answer: str, documents: Documents = None, *, question: str | None = None, history: Sequence[Turn] = ()
    ) -> Verdict:
        """Check someone's answer or draft, claim by claim. `history` holds the answers that it must not contradict."""
        from tieout.language.scope import concerned
        from tieout.verify.checker import Checker

        answer, question, history = checked_answer(answer), checked_question(question or ""), checked_history(history)
        turns = [*history, Turn(question, answer)]
        asked, said = [turn.question for turn in turns], [turn.answer or "" for turn in turns]
        entries = self._given(documents) or concerned(self._database, asked, said)
        return Checker(self._asker.interpreter, self._market).check(answer, question, history, entries)

    def check_file(
        self,
        file: PathLike,
        documents: Documents = None,
        *,
        question: str | None = None,
        output: PathLike | None = None,
    ) -> Verdict:
        """Check a draft in Markdown, text, DOCX, PDF or HTML. The draft is not added to the library.

        `output` is an HTML report, or for a Word draft a DOCX: its copy, with a comment on each claim in doubt.
        """
        from tieout.export.inputs import keep_inputs
        from tieout.export.review import require_review, write_review
        from tieout.verify.drafts import Draft

        draft, names = Draft.at(_path(file)), [entry.name for entry in self._given(documents) or ()]
        if output is not None:
            require_review(draft, _path(output))
            keep_inputs(_path(output), [_path(file)], self.list)
        verdict = self.check(draft.text, names, question=question)
        if output is not None:
            write_review(draft, verdict, _path(output))
        return verdict

    def search(self, words: str, documents: Documents = None, *, limit: int = 10) -> Sequence[Hit]:
        """The cells, sentences and figures that best fit some words, best first."""
        from tieout.answer.searching import search_library

        return search_library(self._index, checked_question(words), self._given(documents), limit)

    def show(
        self, document: PathLike, *, page: int | None = None, section: str | None = None, id: str | None = None
    ) -> Extract:
        """A page, a section or a table as it is printed, or with none of the three, the document's contents.

        `section` is a number, a title or loose words: "Note 13", "debt", "debt table". `id` is that of a section or a
        table, or of a fact or a sentence, which stands for its table or paragraph.
        """
        from tieout.extracts.printing import printing_of
        from tieout.extracts.showing import show

        return show(printing_of(self._database, self._one(document).name), page, section, id)

    def ties(self, documents: Documents = None) -> Sequence[Tie]:
        """Every sum and cross-reference that can be checked, with whether it holds."""
        from tieout.ledger.ties import check_ties

        return check_ties(self._ledgers(documents))

    def table(
        self, metrics: str | Sequence[str], companies: str | Sequence[str], periods: str | Sequence[str] | None = None
    ) -> MetricTable:
        """Metrics by periods by companies. A cell that cannot be answered is empty, with its reason.

        `periods` is such as "FY2022..FY2024" or "Q1FY2025, TTM"; by default, each company's last three fiscal years.
        """
        from tieout.reports.tables import make_table

        return make_table(self._asker.interpreter, self.list(), metrics, companies, periods)

    def statements(
        self,
        company: str | None = None,
        documents: Documents = None,
        *,
        periods: str | Sequence[str] | None = None,
        quarterly: bool = False,
        as_reported: bool = False,
    ) -> Sequence[FinancialStatement]:
        """A company's income statement, balance sheet and cash flow statement, joined across its filings.

        `company` may be left out where the documents are of one. `periods` is as in `table`; by default, every fiscal
        year that the filings print, or every quarter. A period is shown as last recast, or `as_reported` at first.
        """
        from tieout.books.books import Books
        from tieout.reports.choosing import one_company
        from tieout.reports.statements import make_statements

        entries = one_company(company, self.list(documents)).entries
        books = Books([self._database.ledger(entry.name) for entry in entries])
        return make_statements(books, periods, quarterly, as_reported)

    def changes(self, old: PathLike, new: PathLike, *, output: PathLike | None = None) -> Sequence[Change]:
        """Each sentence and figure that differs between two filings of one company, with what matters most first.

        `output` is an HTML file in which to set them side by side.
        """
        from tieout.export.inputs import keep_inputs
        from tieout.export.redline_page import page_path, write_redline
        from tieout.reports.changes import compare

        page = None if output is None else page_path(_path(output))
        before, after = self._one(old), self._one(new)
        found = compare(self._database, before, after)
        if page:
            keep_inputs(page, (), self.list)
            write_redline(found, before, after, page)
        return found

    def earnings(self, company: str, period: str | None = None) -> EarningsSheet:
        """An earnings release on one page, with its guidance set against that of the company's other releases.

        `company` is a name, a ticker or a document's name. `period` is such as "Q2FY2024"; by default, the latest.
        """
        from tieout.reports.earnings import make_sheet

        return make_sheet(company, period, self._database)

    def screen(
        self,
        metric: str,
        period: str | None = None,
        *,
        above: Decimal | float | str | None = None,
        below: Decimal | float | str | None = None,
    ) -> MetricTable:
        """One line, metric or house definition for every company, the largest first, and then those that lack it.

        `period` defaults to each company's last fiscal year. The thresholds are in the metric's unit: 40 for 40%.
        """
        from tieout.reports.screening import screen

        return screen(self._index, self._house.metrics(), metric, period, above, below)

    def export(
        self,
        result: Answer | Extract | EarningsSheet | MetricTable | Sequence[FinancialStatement],
        path: PathLike | None = None,
        *,
        format: Literal["xlsx", "csv", "md", "html"] | None = None,
        question: str | None = None,
    ) -> bytes:
        """A result as an Excel workbook or as CSV, or an extract as Markdown. With `path`, it is also saved there.

        An earnings sheet is a workbook or an HTML page.
        `format` defaults to the path's suffix, and then to xlsx. `question` becomes an answer's heading.
        """
        from tieout.export.results import export

        return export(result, self._database, None if path is None else _path(path), format, question)

    def define(self, name: str, formula: str) -> Definition:
        """Save a metric of your own for `ask`, `table` and `check`. It replaces any other of that name."""
        return self._house.define(name, formula)

    def definitions(self, *, built_in: bool = False) -> Sequence[Definition]:
        """The house definitions. With `built_in`, also the lines and metrics that a formula may name."""
        return self._house.definitions(built_in)

    def undefine(self, name: str) -> None:
        self._house.undefine(name)

    def evaluate(
        self,
        file: PathLike,
        documents: Documents = None,
        *,
        planner: PlannerChoice | None = None,
        progress: Callable[[Graded, int], None] | None = None,
    ) -> Evaluation:
        """Score a file of questions or claims whose answers are known. `progress` gets each line, and their number."""
        from tieout.evaluate.running import Evaluator

        evaluator = Evaluator(self.ask, self.check, self.list, self._asker.interpreter, planner)
        return evaluator.evaluate(_path(file), documents, progress)

    def quiz(self, file: PathLike, documents: Documents = None, *, size: int = 100, seed: int = 0) -> Mapping[str, int]:
        """Write up to `size` machine-made questions and their answers, for `evaluate`, and count them by category."""
        from tieout.evaluate.quiz import write_quiz
        from tieout.export.inputs import keep_inputs, keep_own_set

        keep_inputs(_path(file), (), self.list)
        keep_own_set(_path(file))
        ledgers = (self._database.ledger(entry.name) for entry in self.list(documents))
        return write_quiz(ledgers, _path(file), size, seed)

    @cached_property
    def _house(self) -> "House":
        from tieout.answer.house import House

        return House(Definitions(self._database.connections))

    @cached_property
    def _market(self) -> "Market":
        from tieout.sources.market import Market

        return Market(self._database.connections)

    @property
    def _asker(self) -> "Asker":
        """A new one whenever a house definition changes, in this process or another."""
        return self._asker_with(self._house.metrics())

    def _new_asker(self, metrics: "Metrics") -> "Asker":
        from tieout.answer.asking import Asker

        return Asker(self._database, metrics)

    @property
    def _assistant(self) -> "Assistant":
        return self._assistant_of(self._asker)

    def _new_assistant(self, asker: "Asker") -> "Assistant":
        from tieout.answer.assistant import Assistant

        return Assistant(asker, self._market)

    @cached_property
    def _index(self) -> "LibraryIndex":
        from tieout.store.index import LibraryIndex

        return LibraryIndex(self._database)

    def _with_restatements(self, outcomes: Sequence[Added]) -> Sequence[Added]:
        from tieout.books.restating import with_restatements

        return with_restatements(outcomes, self._database)

    def _given(self, documents: Documents) -> Sequence[Entry] | None:
        if isinstance(documents, str | os.PathLike):
            documents = [documents]
        names = [name for document in documents or () for name in self._names_of(document)]
        return self._database.entries(names) if names else None

    def _one(self, document: PathLike) -> Entry:
        """A folder's path may stand for several."""
        entries = self._given([document]) or ()
        if len(entries) != 1:
            raise InputError(f"{document} is not one filing: give a document's name, or a file.")
        return entries[0]

    def _ledgers(self, documents: Documents) -> Sequence[Ledger]:
        return [self._database.ledger(entry.name) for entry in self.list(documents)]

    def _names_of(self, document: PathLike) -> Sequence[str]:
        path = _path(document)
        if isinstance(document, str) and (document in self._database or not os.path.exists(path)):  # noqa: PTH110
            return [document]
        outcomes = self.add(path)
        if failed := next((outcome for outcome in outcomes if outcome.error), None):
            raise InputError(failed.error)
        return [outcome.entry.name for outcome in outcomes if outcome.entry]


def _path(given: PathLike) -> Path:
    """An empty name, as from an unset shell variable, must not stand for the current folder."""
    name = os.fspath(given) if isinstance(given, str | os.PathLike) else ""
    if not name.strip() or "\0" in name:
        raise InputError(f"{given!r} is not a name or a path: give a document's name, a file or a folder.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 - unlike Path's, it leaves an unknown user's name alone
