"""The sentences of a company's filings that may bear a statement out, or belie it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.core.citations import cite_sentence
from tieout.core.ledger import Ledger
from tieout.core.period import Span
from tieout.models.vectors import text_vector
from tieout.models.words import terms
from tieout.quote.features import period_fit
from tieout.quote.prose import Prose, prose_of, reporting_period
from tieout.quote.wording import PATTERNS, SECTIONS, says
from tieout.search.texts import Scores
from tieout.verify.likeness import alike, weight_of
from tieout.verify.saying import Saying
from tieout.verify.senses import Sense

MOST_FILINGS, SHORTLIST = 3, 12
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_BASE_YEAR = re.compile(r"\b(?:compared (?:with|to)|from|than|over|versus|since)(?: in)?(?: fiscal)? \d{4}", re.I)
LEAD_UP = 4  # sentences
FEWEST_SENTENCES = 500  # a word is not common for being in a short document twice


@dataclass(frozen=True, slots=True)
class Witness:
    """A sentence in its setting."""

    citation: Citation
    text: str
    antecedent: str  # the sentence that it leans on or follows, or the lead-in of its list
    sequel: str  # the next sentence of its paragraph
    heading: str
    around: frozenset[str]  # the terms of its paragraph, its headings and what leads up to it
    strangers: frozenset[
        tuple[str, ...]
    ]  # parts of the company that it or its heading names, and the statement does not
    standing: dict[str, float]  # its period, its figures and its place, as features


@dataclass(frozen=True, slots=True)
class Hearing:
    witnesses: tuple[Witness, ...]
    company: frozenset[str]  # the terms of its own name
    rarity: dict[str, float]  # of each term of the statement: from 0 to 1, which is for one that is never printed


def hearing_of(books: Books, saying: Saying) -> Hearing:
    filings = _filings(books.ledgers, saying.span)
    senses = [*saying.claimed, *saying.subject, *saying.owners]
    found = [{each.term: _presence(prose, each) for each in senses} for prose in filings]
    size = max(sum(len(prose.ledger.sentences) for prose in filings), FEWEST_SENTENCES)
    counts = {each.term: sum(int((own[each.term] == 1).sum()) for own in found) for each in senses}
    rarity = {term: float(1 - np.log1p(count) / np.log1p(size)) for term, count in counts.items()}
    rough = [
        (score, -rank, position)
        for rank, (prose, own) in enumerate(zip(filings, found, strict=True))
        for score, position in _likeliest(prose, saying, own, rarity)
    ]
    best = sorted(rough, reverse=True)[:SHORTLIST]
    witnesses = tuple(_witness(filings[-later], position, saying, filings[0].period) for _, later, position in best)
    return Hearing(witnesses, frozenset(term for prose in filings for term in prose.own_name), rarity)


def _filings(ledgers: Sequence[Ledger], span: Span | None) -> list[Prose]:
    """Those of the period, or else the newest. Excerpts have no period, and are all read."""

    def nearness(period: Span) -> tuple[float, int]:
        return max(period_fit(span, period), 0.1 * (period.last == span.last + 4)) if span else 0, period.last

    periods = [(reporting_period(each), each) for each in ledgers if each.sentences]
    dated = sorted(((nearness(period), n) for n, (period, _) in enumerate(periods) if period), reverse=True)
    chosen = [periods[n][1] for _, n in dated[:MOST_FILINGS]] + [each for period, each in periods if not period]
    return [prose_of(each) for each in chosen]


def _presence(prose: Prose, sense: Sense) -> Scores:
    """For each sentence, 1 if it has the word, and less if it has one like it."""
    found = np.zeros(len(prose.sentences), np.float32)
    for term, likeness in (prose.terms_like(sense.word) | alike(sense.word) | {sense.term: 1}).items():
        found = np.maximum(found, np.float32(likeness) * (prose.texts.term_scores(term) > 0))
    return found


def _ties(prose: Prose, saying: Saying) -> Scores:
    """For each sentence, how many of the figures beside the statement it prints."""
    none = np.zeros(len(prose.sentences), np.float32)
    return sum(
        (prose.prints(size, is_percentage=is_rate, slack=slack) for size, slack, is_rate in saying.figures), none
    )


def _likeliest(
    prose: Prose, saying: Saying, found: dict[str, Scores], rarity: dict[str, float]
) -> Iterator[tuple[float, int]]:
    def share(senses: Sequence[Sense]) -> Scores:
        weights = np.array([weight_of(each.word) * rarity[each.term] for each in senses], np.float32)
        none = np.zeros(len(prose.sentences), np.float32)
        return sum((w * found[each.term] for w, each in zip(weights / weights.sum(), senses, strict=True)), none)

    said, ties = share(saying.claimed), np.minimum(_ties(prose, saying), 1)
    about = np.asarray(share([*saying.subject, *saying.owners]) + 0.7 * ties, np.float32)
    about = np.maximum(np.maximum(about, prose.of_antecedents(about)), np.float32(0.6) * np.roll(about, 2))
    scores = said + 0.2 * prose.of_antecedents(said) + 0.4 * prose.vectors @ text_vector(saying.words)
    scores += (0.5 if saying.is_reason else 0.2) * about
    for position in np.argsort(-scores[: prose.first_row], kind="stable")[: 2 * SHORTLIST].tolist():
        is_causal = saying.is_reason and says("cause", prose.text(position))
        yield float(scores[position]) + 0.1 * is_causal + 0.1 * _timeliness(prose, position, saying), position


def _timeliness(prose: Prose, position: int, saying: Saying) -> float:
    """From 1 for the very period to -1 for another. A statement with none is of its filing's."""
    asked, text = saying.span or prose.period, prose.text(position)
    if (years := set(YEAR.findall(saying.words))) and years.issubset(YEAR.findall(text)):
        return 1
    if saying.span is None and any(f" {verb} {saying.words}" in text for verb in ("is", "are")):
        return 0  # in "was founded in 1987 and is based in Ohio", the year is another clause's
    if prose.period is None and _BASE_YEAR.search(text) and not YEAR.search(_BASE_YEAR.sub("", text)):
        return 0
    if (cause := PATTERNS["cause"].search(text)) and not YEAR.search(text, 0, cause.start()):
        # A year among the causes, as in "due to a strike in 2022", is not that of their effect.
        earlier = prose.antecedent(position)
        if YEAR.search(text):
            return 0 if earlier is None else _timeliness(prose, earlier, saying)
    return max((period_fit(asked, each) for each in prose.spans(position)), default=0) if asked else 0


def _witness(prose: Prose, position: int, saying: Saying, newest: Span | None) -> Witness:
    sentence, earlier = prose.sentences[position], prose.antecedent(position)
    antecedent = "" if earlier is None else prose.text(earlier)
    lead_up = [
        n for n in range(max(position - LEAD_UP, 0), position) if prose.section_of[n] == prose.section_of[position]
    ]
    heading, path = " ; ".join(sentence.section[-2:]), " / ".join(sentence.section)
    around = {term for n in (*lead_up, *prose.paragraph(position)) for term in prose.texts.terms[n]}
    named = set(terms(f"{saying.owner} {saying.before} {saying.sentence} {saying.question}"))
    parts = prose.parts_named(terms(f"{heading} ; {antecedent} ; {sentence.text}"))
    ties = _ties(prose, saying)
    standing = {
        "period": _timeliness(prose, position, saying),
        "filing": period_fit(saying.span, prose.period)
        if saying.span and prose.period
        else float(prose.period == newest),
        "ties": min(float(ties[[position, position if earlier is None else earlier]].max()), 2),
        "ties_near": min(float(ties[[position, *lead_up]].max()), 2),
        "is_of_risks": float(bool(SECTIONS["risks"].search(path) or SECTIONS["boilerplate"].search(path))),
    }
    return Witness(
        citation=cite_sentence(prose.ledger.name, sentence),
        text=prose.text(position),
        antecedent=antecedent,
        sequel=" ".join(map(prose.text, prose.following(position)[:1])),
        heading=heading,
        around=frozenset(around.union(prose.terms(" ".join(sentence.section[-4:])))),
        strangers=frozenset(part for part in parts if not named.issuperset(part)),
        standing=standing,
    )
