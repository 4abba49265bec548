"""Choose the sentences that answer a question, and say how likely they are to be right."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tieout.core.ledger import Ledger
from tieout.ledger.sentences import split_sentences
from tieout.models.trees import Features, Trees, load_trees
from tieout.models.words import terms
from tieout.quote.candidates import Candidate, candidates
from tieout.quote.features import period_fit
from tieout.quote.general import general_draft
from tieout.quote.passages import LEAST_ROOM, Ranked, add_best, drafted
from tieout.quote.prose import Prose, prose_of, reporting_period
from tieout.quote.quotation import Draft, Quotation, repeats
from tieout.quote.request import Request, request_of
from tieout.quote.topics import Cue
from tieout.quote.verdict import clause_of, verdict
from tieout.quote.wording import says
from tieout.resolve.reading import Reading, Understanding
from tieout.resolve.scope import NoCompanyError

MOST_FILINGS = 3
LEAST_IN_WORDS = 0.1
BASE_WEIGHT = 5.0  # the trees correct the untrained score, at this scale
DOUBTFUL = 0.15  # what is left of the confidence in words that are about another time or owner, or in a guess
UNFOUND = 0.7  # and in the answer to a general question when none of its topic's cues was found
SURE_CUE = 0.9  # a cue that is less sure than this is backed by the ranker's best sentence
# The shares of the question, and of the chances of sentences that say otherwise, that a verdict may ignore.
MOST_MISSED, MOST_DISSENT = 0.3, 0.3
UNREAD = 0.4  # the least that is left of a parse that wants a figure, where the books have none for it
SURE_MOVE = 0.6
RELATIVE = """
cover cover_own dense dense_around soft subject_cover subject_extra bm25 base ties_either owner_found period_fits
""".split()


@dataclass(frozen=True)
class Findings:
    """All that one company's filings offer for a request."""

    request: Request
    filings: Sequence[Prose]
    candidates: Sequence[Candidate]
    general: tuple[Draft, Cue] | None


def quote(understanding: Understanding) -> Quotation | None:
    """The answer in words to a question on one company, or None if it wants none or nothing bears on it."""
    parse = next((each for each in understanding.parses if each.query.wants_words), None)
    if parse is None or parse.query.companies[1:] or (in_words := _chance_of_words(understanding)) < LEAST_IN_WORDS:
        return None
    try:
        books = understanding.scope.company_named(parse.query.words("co")).books
    except NoCompanyError:
        return None
    request = request_of(parse, understanding.scope)
    if request is None or (findings := findings_for(request, books.ledgers)) is None:
        return None
    quotation, features = chosen(findings, load_trees("quote_ranker"))
    if request.kind == "whether" and quotation.verdict is None:
        return None
    return replace(quotation, confidence=in_words * confidence(features, load_trees("quote_confidence")))


def _chance_of_words(understanding: Understanding) -> float:
    """The parses that want a figure count for less where the books have no sure one."""
    for_figures = sum(each.probability for each in understanding.parses) - understanding.in_words
    found = max(understanding.best.confidence if understanding.best else 0, UNREAD)
    return understanding.in_words / (understanding.in_words + found * for_figures)


def findings_for(request: Request, ledgers: Sequence[Ledger]) -> Findings | None:
    filings = filings_for(request, ledgers)
    found, general = candidates(request, filings) if request.concepts and filings else [], _general(request, filings)
    return Findings(request, filings, found, general) if found or general else None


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


def _general(request: Request, filings: Sequence[Prose]) -> tuple[Draft, Cue] | None:
    if request.topic is None or not request.is_general:
        return None
    if not request.topic.latest and (request.span is None or request.span.quarters == 4):
        filings = sorted(filings, key=lambda prose: prose.period is None or prose.period.quarters != 4)
    return general_draft(request.topic, filings, request.span)


def ranking_rows(found: Sequence[Candidate]) -> list[Features]:
    """Each candidate's features, how far it is behind the best on the main ones, and how the others echo it."""
    best = {name: max(candidate.features[name] for candidate in found) for name in RELATIVE}
    vectors = np.array([each.prose.vectors[each.position] for each in found])
    odds = np.exp(BASE_WEIGHT * np.array([each.features["base"] - best["base"] for each in found]))
    echoes = np.maximum(vectors @ vectors.T, 0) ** 3 @ odds / odds.sum()
    return [
        each.features | {f"{name}_behind": each.features[name] - best[name] for name in RELATIVE} | {"echo": echo}
        for each, echo in zip(found, echoes.tolist(), strict=True)
    ]


def rank(found: Sequence[Candidate], ranker: Trees | None) -> Ranked:
    """Each candidate with its probability of being the best, likeliest first."""
    if not found:
        return []
    rows = ranking_rows(found)
    scores = BASE_WEIGHT * np.array([row["base"] for row in rows]) + (ranker.scores(rows) if ranker else 0)
    odds = np.exp(scores - scores.max())
    scored = [
        replace(each, features={**row, "score": score}) for each, row, score in zip(found, rows, scores, strict=True)
    ]
    return sorted(zip((odds / odds.sum()).tolist(), scored, strict=True), key=lambda pair: -pair[0])


def chosen(findings: Findings, ranker: Trees | None) -> tuple[Quotation, Features]:
    """The quotation, and what its confidence is judged by."""
    request, ranked = findings.request, rank(findings.candidates, ranker)
    if findings.general:
        draft, cue = findings.general
        leading, draft = split_sentences(draft.text)[0][1], replace(draft, sentences=list(draft.sentences))
        for _, best in ranked[:1] if cue.confidence < SURE_CUE and draft.room >= LEAST_ROOM else ():
            if request.kind != "whether" and not repeats(best.prose.text(best.position), draft.text):
                add_best(draft, request, best)
    else:
        best = ranked[0][1]
        draft, leading = drafted(request, ranked), best.prose.text(best.position)
    move = _explained(request, ranked[0][1]) if ranked else None
    quotation = replace(draft.finished(), verdict=verdict(request, leading), move=move)
    return quotation, _evidence(findings, ranked, quotation) | _of_verdict(request, leading, quotation)


def _explained(request: Request, best: Candidate) -> Reading | None:
    """The computed move, if it is surely the figure asked, and the words are of its period and direction."""
    if request.move is None or request.move.reading.confidence < SURE_MOVE or best.features["move_fits"] < 0:
        return None
    span, spans = request.move.reading.program.figures[0].span, best.prose.spans(best.position) or [best.prose.period]
    is_of_its_period = any(each and period_fit(span, each) == 1 for each in spans)
    return request.move.reading if is_of_its_period or best.features["ties_either"] > 1 else None


def _evidence(findings: Findings, ranked: Ranked, quotation: Quotation) -> dict[str, float]:
    request, said = findings.request, set(terms(quotation.text))
    ids = {sentence.id for sentence in quotation.sentences}
    quoted = [
        (p, each)
        for p, each in ranked
        if each is ranked[0][1]
        or repeats(each.prose.text(each.position), quotation.text)
        or each.prose.sentences[each.position].id in ids
    ]
    led = {sentence.id for _, sentence in findings.general[0].sentences} if findings.general else set()
    years = [prose.period.year for prose in findings.filings if prose.period]
    found = [any(said.issuperset(phrase) for phrase in (each.said, *each.others)) for each in request.concepts]
    features: dict[str, float] = {
        "cue_led": findings.general[1].confidence if findings.general else 0,
        "cue_unfound": request.is_general and not findings.general,
        "is_on_a_form": any((prose.ledger.profile.form or "")[:1].isdigit() for prose in findings.filings),
        "unreported": bool(request.span and years and not min(years) - 2 <= request.span.year <= max(years) + 1),
    }
    if findings.general:  # where the ranker, on its own, finds the same sentences, the cue is the likelier right
        return features | {"cue_backed": sum(p for p, each in ranked if each.prose.sentences[each.position].id in led)}
    best = ranked[0][1].features
    return (
        best
        | features
        | {
            "probability": ranked[0][0],
            "probability_quoted": sum(probability for probability, _ in quoted),
            "cover_quoted": max(each.features["cover"] for _, each in quoted),
            "cover_said": sum(found) / len(found),
            "subject_missed": best["asks_why"] * (1 - best["subject_heading_cover"]),
            "unexplained": best["asks_why"] and not best["explained"],
            "stray": best["asks_why"] and best["other_owner"],
            "unidentified": any(term[0].isdigit() for each in request.owners for term in each.said)
            and not best["owner_least"],
            "dissent": sum(p for p, each in ranked if each.features["denies"] != best["denies"]),
        }
    )


def _of_verdict(request: Request, sentence: str, quotation: Quotation) -> dict[str, float]:
    if quotation.verdict is None:
        return {}
    clause = set(terms(clause_of(request, sentence)))
    missed = [not any(clause.issuperset(phrase) for phrase in (each.said, *each.others)) for each in request.concepts]
    return {
        "says_no": quotation.verdict == "no",
        "clause_missed": sum(missed) / max(len(missed), 1),
        "hedged": says("hypothetical", sentence) or (quotation.verdict == "yes" and says("negation", sentence)),
    }


def confidence(features: Features, model: Trees) -> float:
    """The probability that the quotation is right, given that the question asks for words."""
    probability = float(1 / (1 + np.exp(-model.scores([features])[0])))
    if features["cue_led"]:
        return probability * (DOUBTFUL if features["unreported"] else 1)
    other_year = features["asks_why"] and features["filing_fits"] == -1 and features["period_fits"] <= 0
    is_guess = features["asks_whether"] and (features["worst_miss"] > MOST_MISSED or features["dissent"] > MOST_DISSENT)
    other_owner = features["unidentified"] or (features["asks_why"] and not features["owner_found"])
    if other_year or other_owner or is_guess:
        return probability * DOUBTFUL
    return probability * (UNFOUND if features["cue_unfound"] else 1)
