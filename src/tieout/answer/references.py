"""Documents that are no company's, such as a rule book or a central bank's report, beside the filings."""

import re
from collections.abc import Callable, Sequence

from tieout.answer.routing import asks_how_much
from tieout.core.answer import Answer, Citation
from tieout.core.ledger import Corpus, Entry, Excerpt
from tieout.ledger.sentences import split_sentences
from tieout.models.words import STOP_WORDS, terms
from tieout.verify.figures import find_figures
from tieout.verify.judge import Passage, unmatched

MOST_PASSAGES = 8
_WHAT_IT_IS = re.compile(
    r"\W*(?:what(?:'s| is| are)(?: meant by)?|define|what does(?=.+ mean))(?: an?)? (?!the )"
    r"\W?(?P<term>[\w&()-]+(?: [\w&()-]+){0,2}?)(?:\W? mean)?\W*",
    re.I,
)
_DEFINING = r"(?:means|refers? to|(?:is|are) (?:defined as|an?|the|when))\b"


def divided(entries: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The companies' documents, and the others."""
    return [each for each in entries if each.profile.company], [each for each in entries if not each.profile.company]


def from_either(entries: Sequence[Entry], ask: Callable[[Sequence[Entry]], Answer], is_of_accounts: bool) -> Answer:
    """For a question that names no company: the surer of the filings' answer and the other documents'."""
    filings, references = divided(entries)
    of_filings, of_references = ask(filings), ask([*map(Excerpt.of, references)])
    if of_references.program:
        cited = {citation.document for citation in of_references.citations}
        others = [Excerpt.of(entry) for entry in references if entry.name not in cited]
        if is_of_accounts or len(cited) > 1 or (others and ask(others).program):
            return ask(entries)  # figures with no name on them may be anyone's, so the user must choose
    if not filings:
        return of_references
    return max(of_filings, of_references, key=lambda answer: answer.confidence)


def strays(answer: Answer, question: str) -> bool:
    """Whether a quotation only shares a few words with a general question, as some sentence of a filing always does."""
    if answer.status != "answered" or answer.program or answer.value:
        return False
    if asked := _WHAT_IT_IS.fullmatch(question):
        return not _defines(answer.text, asked["term"])
    lacks_figure = asks_how_much(question) and not find_figures(answer.text)
    return lacks_figure or len(set(unmatched(question, [Passage(answer.text)])) - STOP_WORDS) > 1


def _defines(text: str, term: str) -> bool:
    """Whether a sentence says what the term is, and not what it is to the company: "Inflation is a risk to us"."""
    name = re.escape(term.removesuffix("s"))
    stated = rf"^\W*(?:an? |the )?(?:term )?\W?{name}\w*\W* (?:\(.*?\) )?{_DEFINING}(?!.*\b(?:we|us|our|the company)\b)"
    coined = (
        rf"\b(?:define|called|known as|referred to as) (?:an? )?\W?{name}|{name}\w*\W* (?:means|(?:is|are) defined)\b"
    )
    return any(re.search(f"{stated}|{coined}", sentence, re.I) for _, sentence in split_sentences(text))


def passages_of(references: Sequence[Entry], words: str, corpus: Corpus) -> list[Citation]:
    """The sentences and rows that best fit some words."""
    from tieout.search.retrieve import search

    ledgers = [corpus.ledger(entry.name) for entry in references]
    hits = search(ledgers, words, MOST_PASSAGES) if terms(words) else []
    return [Citation(id=hit.id, document=hit.document, page=hit.page, kind=hit.kind, text=hit.text) for hit in hits]
