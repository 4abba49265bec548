"""A decline whose true reason is that the asker chose only some of the library's documents."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from tieout.answer.declining import missing_periods
from tieout.books.companies import Company
from tieout.core.answer import Answer
from tieout.core.ledger import Entry
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.scope import NoCompanyError

_REMEDY = "Choose its documents too, or ask the whole library."


def with_filter_blamed(
    answer: Answer, turns: Sequence[str], chosen: Sequence[Entry], library: Sequence[Entry], interpreter: Interpreter
) -> Answer:
    """`library` has at least the documents of the chosen companies, and of those that the turns name."""
    names = {entry.name for entry in chosen}
    if all(entry.name in names for entry in library):
        return answer
    directory = interpreter.directory_of(tuple({entry.name: entry for entry in (*library, *chosen)}.values()))
    in_scope = [company for company in directory.companies if any(entry.name in names for entry in company.entries)]
    understanding = interpreter.understand(turns, chosen)
    asked = (name for parse in understanding.parses[:1] for name in parse.query.companies)
    for companies in map(directory.called, asked):
        if companies and not any(company in in_scope for company in companies):
            return replace(
                answer, text=f"The library has {_title(companies)}. The filter hides it. {_REMEDY}", notes=()
            )
    with suppress(NoCompanyError):
        if missing := missing_periods(understanding):
            unfiltered = [entry for company in in_scope for entry in company.entries]
            for company, span in sorted(missing - missing_periods(interpreter.understand(turns, unfiltered)), key=str):
                text = f"The library has a {company} filing that reports {span}. The filter hides it. {_REMEDY}"
                return replace(answer, text=text)
    return answer


def _title(companies: Sequence[Company]) -> str:
    return " and ".join(company.title for company in companies)
