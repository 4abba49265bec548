"""Choose the sentences that answer a question, and say how likely they are to be right."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tieout.core.ledger import Ledger
from tieout.core.period import Span
from tieout.ledger.sentences import split_sentences
from tieout.models.trees import Features, Trees, load_trees
from tieout.plan.intent import CueModel, wants_words
from tieout.quote.candidates import Candidate, candidates
from tieout.quote.features import period_fit
from tieout.quote.general import general_quotation
from tieout.quote.passages import drafted
from tieout.quote.prose import Prose, prose_of, reporting_period
from tieout.quote.quotation import Quotation
from tieout.quote.request import Request, request_of
from tieout.quote.verdict import verdict

MOST_FILINGS = 3
BASE_WEIGHT = 5.0  # the trees correct the untrained score, at this scale
DOUBTFUL = 0.15  # what is left of the confidence in words that are about another time, or leave a yes or no open
UNFOUND = 0.55  # and in a near miss, or the answer to a general question when none of its topic's cues was found
RELATIVE = ("cover", "cover_own", "dense", "dense_around", "soft", "subject_cover", "subject_extra", "bm25", "base")
SURELY_WORDS = 0.8  # the classifier is seldom surer than this of a question in words, and seldom wrong when it is
Ranked = list[tuple[float, Candidate]]


def quote(question: str, ledgers: Sequence[Ledger], span: Span | None = None) -> Quotation | None:
    """The answer in one company's filings to a question without its name, or None if nothing in them bears on it."""
    request = request_of(question, span)
    filings = filings_for(request, ledgers)
    if general := general_answer(request, filings):
        return general
    if not (filings and request.concepts):
        return None
    ranked = rank(candidates(request, filings), load_trees("quote_ranker"))
    quotation = quotation_of(request, ranked)
    fit = confidence(evidence(request, ranked, quotation), load_trees("quote_confidence"))
    return replace(quotation, confidence=fit * is_for_words(request))


def filings_for(request: Request, ledgers: Sequence[Ledger]) -> list[Prose]:
    """The few likeliest to hold the answer: those of the period asked, or else the newest, and an annual report."""

    def newness(ledger: Ledger) -> tuple[float, int]:
        period = reporting_period(ledger)
        if period is None:
            return 0, 0
        if request.span is None:
            return 1, period.last
        # Next best is the report a year later, which has the period as its comparative.
        return max(period_fit(request.span, period), 0.1 * (period.last == request.span.last + 4)), period.last

    ordered = sorted((ledger for ledger in ledgers if ledger.sentences), key=newness, reverse=True)
    annual = [ledger for ledger in ordered if (period := reporting_period(ledger)) and period.quarters == 4]
    chosen = ordered[:MOST_FILINGS]
    if annual and not any(ledger is annual[0] for ledger in chosen):
        chosen[-1] = annual[0]
    return [prose_of(ledger) for ledger in chosen]


def general_answer(request: Request, filings: Sequence[Prose]) -> Quotation | None:
    if request.topic is None or not request.is_general:
        return None
    if not request.topic.latest and (request.span is None or request.span.quarters == 4):
        filings = sorted(filings, key=lambda prose: prose.period is None or prose.period.quarters != 4)
    quotation = general_quotation(request.topic, filings)
    if quotation is None:
        return None
    years = {prose.period.year for prose in filings if prose.period}
    if request.span and years and not min(years) - 2 <= request.span.year <= max(years) + 1:
        quotation = replace(quotation, confidence=DOUBTFUL)
    return replace(quotation, verdict=verdict(request, split_sentences(quotation.text)[0][1]))


def ranking_rows(found: Sequence[Candidate]) -> list[Features]:
    """Each candidate's features, and how far it is behind the best on the main ones."""
    best = {name: max(candidate.features[name] for candidate in found) for name in RELATIVE}
    return [
        candidate.features | {f"{name}_behind": candidate.features[name] - best[name] for name in RELATIVE}
        for candidate in found
    ]


def rank(found: Sequence[Candidate], ranker: Trees | None) -> Ranked:
    """Each candidate with its probability of being the best, likeliest first."""
    scores = BASE_WEIGHT * np.array([candidate.features["base"] for candidate in found])
    if ranker:
        scores += ranker.scores(ranking_rows(found))
    odds = np.exp(scores - scores.max())
    scored = [
        replace(each, features=each.features | {"score": score}) for each, score in zip(found, scores, strict=True)
    ]
    return sorted(zip((odds / odds.sum()).tolist(), scored, strict=True), key=lambda pair: -pair[0])


def quotation_of(request: Request, ranked: Ranked, *, filled: bool = True) -> Quotation:
    best = ranked[0][1]
    draft = drafted(request, ranked, filled=filled)
    return replace(draft.finished(), verdict=verdict(request, best.prose.text(best.position)))


def evidence(request: Request, ranked: Ranked, quotation: Quotation) -> Features:
    """What the confidence is judged by."""
    ids, best = {sentence.id for sentence in quotation.sentences}, ranked[0][1].features
    quoted = [(p, each) for p, each in ranked if each.prose.sentences[each.position].id in ids]
    return best | {
        "probability": ranked[0][0],
        "probability_quoted": sum(probability for probability, _ in quoted),
        "cover_quoted": max((each.features["cover"] for _, each in quoted), default=0),
        "subject_missed": best["asks_why"] * (1 - best["subject_heading_cover"]),
        "unsettled": request.form == "yes_no" and quotation.verdict is None,
        "headline": request.form == "why" and all(concept.others for concept in request.concepts),
        "general": request.is_general,
        "dissent": sum(p for p, each in ranked if each.features["denies"] != best["denies"]),
        "says_no": quotation.verdict == "no",
    }


def confidence(features: Features, model: Trees) -> float:
    """The probability that the quotation is right, given that the question asks for words."""
    probability = float(1 / (1 + np.exp(-model.scores([features])[0])))
    other_year = features["asks_why"] and features["filing_fits"] == -1 and features["period_fits"] <= 0
    if features["unsettled"] or other_year:
        return probability * DOUBTFUL
    # A headline line shares its words with many others, so only an account of that very line will do.
    misses = features["subject_missed"] > 0.3, features["subject_relative"], features["change_untold"]
    is_near_miss = features["headline"] and (any(misses) or features["hypothetical"])
    return probability * (UNFOUND if features["general"] or is_near_miss else 1)


def is_for_words(request: Request, model: CueModel | None = None) -> float:
    """The probability that the question asks for words at all. Two forms leave no doubt."""
    if request.form in ("why", "amount"):
        return float(request.form == "why")
    return min(wants_words(request.text, model) / SURELY_WORDS, 1)
