"""The tools. Their docstrings and the descriptions of their arguments are what a model reads."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from tieout.core.answer import Answer, Turn
from tieout.core.errors import InputError
from tieout.core.fact import Fact
from tieout.core.verdict import Verdict
from tieout.export.redline import cautions
from tieout.library import Library
from tieout.mcp.changes import Changes
from tieout.mcp.earnings import Earnings
from tieout.mcp.results import Document, Documents, Facts, Fetched, Figure, Hits, Shown, page_of
from tieout.models.words import terms

Scope = Annotated[
    list[str] | None,
    Field(description="Names from `list`, to keep to. Usually left out: naming the company in the text is enough."),
]
History = Annotated[list[Turn] | None, Field(description="The earlier questions and answers, oldest first.")]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the page before.")]


class Tools:
    def __init__(self, library: Library) -> None:
        self._library = library

    def list(
        self,
        company: Annotated[str, Field(description="A ticker, or a part of a name. Empty for every company.")] = "",
        offset: Offset = 0,
    ) -> Documents:
        """List the documents in the library, with each one's company, form and period.

        Use it to see whether a company or period is covered, and for the names that the other tools take.
        """
        wanted = company.strip().casefold()
        documents = map(Document.of, self._library.list())
        matching = [d for d in documents if wanted in f"{d.company or ''} {d.ticker or ''} {d.name}".casefold()]
        return Documents(*page_of(matching, offset))

    def fetch(
        self,
        company: Annotated[str, Field(description="The ticker or name of a company that files with the SEC.")],
        form: Annotated[str, Field(description="10-K, 10-Q, 20-F, 40-F, or 8-K for earnings releases.")] = "10-K",
        last: Annotated[int, Field(ge=1, le=12, description="How many of the newest to get.")] = 1,
    ) -> Fetched:
        """Download a company's latest filings from SEC EDGAR into the library. It takes some seconds for each.

        Use it when `ask` says that a company or period is missing. One 10-K has three years of income and cash flow,
        and two balance sheets. Filings that the library has are not downloaded again.
        """
        return Fetched.of(self._library.fetch(company, form=form, last=last))

    def search(
        self,
        words: Annotated[str, Field(description='What to look for, with the company: "Acme lease payments 2024".')],
        documents: Scope = None,
        limit: Annotated[int, Field(ge=1, le=50)] = 10,
    ) -> Hits:
        """Find the sentences and table rows that best fit some words, best first, each with its document and page.

        Use it to read what a filing says, or to find a row when `ask` declines. A row's figures are as printed, with
        no scale: pass the hit's id to `facts` as `beside` for their values and ids.
        """
        return Hits(list(self._library.search(words, self._known(documents), limit=limit)))

    def show(
        self,
        document: Annotated[str, Field(description="A name from `list`, or a citation's `document`.")],
        page: Annotated[int | None, Field(description="A citation's or a hit's `page`.")] = None,
        section: Annotated[str | None, Field(description='"Note 13", "Item 1A", "debt" or "debt table".')] = None,
        id: Annotated[str | None, Field(description="A citation's or a hit's, for its table or paragraph.")] = None,
        offset: Offset = 0,
    ) -> Shown:
        """Read a page, a section or note, or one table, whole and with its headers, scale and footnotes.

        Give one of `page`, `section` and `id`, or none for the contents. Other parts that fit are listed with ids.
        Figures are as printed: pass a table's id to `facts` as `beside` for their values and ids.
        """
        self._known([document])
        return Shown.of(self._library.show(document, page=page, section=section, id=id), offset)

    def facts(
        self,
        document: Annotated[str, Field(description="A name from `list`, or a hit's `document`.")],
        words: Annotated[str, Field(description="Words that must all be in the row, its column or its section.")] = "",
        year: Annotated[int | None, Field(description="The calendar year in which the period ends.")] = None,
        beside: Annotated[str | None, Field(description="A hit's or fact's id: keep to its table or sentence.")] = None,
        offset: Offset = 0,
    ) -> Facts:
        """Get a document's figures in reading order, each with its exact value, unit, period and the id for `compute`.

        A filing has thousands, so narrow them by `words`, `year` or `beside`. Check `start` and `end`: a quarterly
        report prints the quarter and the year to date side by side.
        """
        facts, wanted = self._library.facts(self._known([document])), set(terms(words))
        source = next((fact.source for fact in facts if fact.id == beside), beside or None)
        if source and all(fact.source != source for fact in facts):
            raise InputError(f"{document} has no figure beside {beside!r}: give the id of one of its hits or facts.")
        nearby = (fact for fact in facts if source in (None, fact.source))
        timely = (fact for fact in nearby if year in (None, fact.end and fact.end.year))
        return Facts(*page_of([Figure.of(fact) for fact in timely if wanted <= _terms_of(fact)], offset))

    def compute(
        self,
        program: Annotated[str, Field(description="One expression over ids from `facts`: percent(ID1 / ID2).")],
        question: Annotated[str | None, Field(description="The user's. The program may use its numbers.")] = None,
    ) -> Answer:
        """Run arithmetic over facts exactly, with units checked, and get the result with its steps and citations.

        Use it in place of your own arithmetic, when `ask` declines and you have found the facts. Refer to each figure
        by its id, never by its digits. Other numbers must be in `question`, or be constants such as 4, 12, 100 or 365.
        A fact has the sign that is printed, so use abs() for a cost in brackets.

        The language: + - * / and brackets; < <= > >= == != and or not; sum(a, b, ...), average, min, max, abs;
        growth(new, old) and cagr(new, old, years), in percent; percent(a / b), ratio(a / b), days(365 * a / b);
        count(a > b, ...); a series {"2023": a, "2024": b}; largest({...}), smallest({...}), which({"x": a > b, ...}).
        """
        return self._library.compute(program, question=question)

    def ask(
        self,
        question: Annotated[str, Field(description='One question, with company and period: "Acme gross margin FY24".')],
        documents: Scope = None,
        history: History = None,
    ) -> Answer:
        """Answer a question from the filings, exactly and with citations. Try this first.

        It knows figures in statements, notes and prose, standard ratios, growth, derived quarters, comparisons between
        companies, and what a filing says about why. `value` is in base units; `text` is ready to quote. Pass on the
        `notes`. A `status` of "abstained" is no error: `text` says what would help, and a figure in its notes is not
        the answer. `reading` says how the question was read, and `alternatives` are other readings for the user to
        choose from. Where `unverified` is true, no source bears the answer out.
        """
        return self._library.ask(question, self._known(documents), history=history or ())

    def check(
        self,
        answer: Annotated[str, Field(description="An answer or draft that names its company and periods.")],
        question: Annotated[str | None, Field(description="The question that the text answers, if any.")] = None,
        documents: Scope = None,
        history: History = None,
    ) -> Verdict:
        """Check a text against the filings, claim by claim. Use it on your own draft before you give it to the user.

        Each claim is supported, wrong (with the `correction` and its source) or unsupported. Only the label "accurate"
        means that all are supported: "unverified" is not a pass.
        """
        return self._library.check(answer, self._known(documents), question=question, history=history or ())

    def changes(
        self,
        old: Annotated[str, Field(description="The earlier filing's name, from `list`.")],
        new: Annotated[str, Field(description="The later filing's name. Both are of one company.")],
        topic: Annotated[int | None, Field(ge=1, description="A topic's number, for all its changes.")] = None,
        offset: Offset = 0,
    ) -> Changes:
        """Find what changed between two filings: risk factors and other text, restated figures, rows and segments.

        It lists the topics that changed, the most important first, each with its most telling change. Give a `topic`
        to read all of that one's. Text that only moved, or whose dates and amounts rolled forward, is left out.
        """
        entries = self._library.list(self._known([old, new]))
        return Changes.of(self._library.changes(old, new), [*cautions(entries[0], entries[-1])], topic, offset)

    def earnings(
        self,
        company: Annotated[str, Field(description="A name or ticker, or a release's name from `list`.")],
        period: Annotated[str | None, Field(description='Such as "Q2FY2024". By default, the latest.')] = None,
    ) -> Earnings:
        """Get an earnings release on one page: results against the year before, segments, bridges and guidance.

        Use it for how a quarter went, and for whether guidance was raised, cut, withdrawn or met. Guidance is compared
        with the company's other releases in the library, which `fetch` gets with the form 8-K.
        """
        return Earnings.of(self._library.earnings(company, period))

    def _known(self, names: Sequence[str] | None) -> Sequence[str] | None:
        """The library would take a path too, and a model must not choose which of the user's files is read."""
        if names and (unknown := set(names) - {entry.name for entry in self._library.list()}):
            raise InputError(f"The library has no document named {min(unknown)!r}: use a name from `list`.")
        return names or None


def _terms_of(fact: Fact) -> set[str]:
    line = (fact.line or "").replace("_", " ")
    return set(terms(" ".join((*fact.section[-2:], *fact.path, fact.label, fact.column, line))))
