"""What makes a sentence a good answer, in terms that hold for any company."""

from itertools import pairwise

import numpy as np

from tieout.core.period import Span
from tieout.models.vectors import static_vectors
from tieout.models.words import STOP_WORDS, terms, words
from tieout.quote.prose import Prose
from tieout.quote.request import Request
from tieout.quote.subject import subject_features
from tieout.quote.verdict import verdict
from tieout.quote.wording import SECTIONS, UNSPECIFIC, direction_of, says
from tieout.search.texts import Scores

# What a concept is worth to a sentence when it is found in each of its surroundings.
REACH = {
    "exact": 1,
    "own": 1,
    "heading": 0.8,
    "before": 0.7,
    "items": 0.7,
    "upper": 0.6,
    "paragraph": 0.45,
    "near": 0.35,
}

_MANNERS = (
    "hypothetical",
    "pointer",
    "definition",
    "leaning",
    "event",
    "policy",
    "own",
    "date",
    "expectation",
    "negation",
)


class Matches:
    """Where one filing speaks of a question's concepts: arrays of concepts by sentences."""

    def __init__(self, request: Request, prose: Prose) -> None:
        found = [prose.presence(concept) for concept in request.concepts]
        self.prose = prose
        self.at = {place: np.array([each[place] for each in found]) for place in REACH}
        self.reached = np.max([weight * self.at[place] for place, weight in REACH.items()], axis=0)
        self.dense = prose.vectors @ request.vector
        self.bm25 = prose.texts.scores(request.concepts)
        none, move = np.zeros_like(self.dense), request.move
        self.asides = sum(map(prose.texts.presence, request.asides), none) / max(len(request.asides), 1)
        # How many of the computed move's figures each sentence prints.
        self.ties = sum((prose.prints(each, is_percentage=False) for each in (move.amounts if move else ())), none)
        self.ties += sum((prose.prints(each, is_percentage=True) for each in (move.percentages if move else ())), none)
        self.ties_before = prose.of_antecedents(self.ties)


def features_of(request: Request, matches: Matches, position: int, weights: Scores) -> dict[str, float]:
    """`weights` are the shares of the question that its concepts make up."""
    prose = matches.prose
    found = _overlap(request, matches, position, weights) | subject_features(request, prose, position, weights)
    found |= _owner(request, matches, position) | _manner(request, prose, position)
    return found | _timing(request, prose, position)


def _owner(request: Request, matches: Matches, position: int) -> dict[str, float]:
    """Whether it speaks of the owner asked, of the thing asked of that owner, and of the computed move."""
    is_owner = np.array([concept in request.owners for concept in request.concepts])
    reached = matches.reached[:, position]
    before = matches.ties_before[position]
    return {
        "owner_found": float(reached[is_owner].mean()) if is_owner.any() else 1,
        "owner_least": float(reached[is_owner].min(initial=1)),
        "cover_topic": float(reached[~is_owner].mean()) if not is_owner.all() else 1,
        "ties": float(matches.ties[position]),
        "ties_before": float(before),
        "ties_either": float(max(matches.ties[position], before)),
        "ties_paragraph": float(matches.ties[matches.prose.paragraph(position)].max()),
    }


def _overlap(request: Request, matches: Matches, position: int, weights: Scores) -> dict[str, float]:
    """How much of the question the sentence and its surroundings speak of, in the same words or like ones."""
    prose, reached = matches.prose, matches.reached[:, position]
    around = " ".join((*prose.sentences[position].section[-2:], *map(prose.text, _with_antecedent(prose, position))))
    vectors = static_vectors().embed(
        [around, *(word for word in dict.fromkeys(words(around)) if word not in STOP_WORDS)]
    )
    likeness = np.maximum((request.concept_vectors @ vectors.T).max(axis=1), reached)
    own = prose.texts.terms[position]
    asked = [term for concept in request.concepts for term in concept.said]
    pairs = set(pairwise(asked))
    named = [bool(request.names.intersection(concept.said)) for concept in request.concepts]
    hits = sorted(own.index(term) for term in request.terms.intersection(own))
    heading = set(terms(" ".join(prose.sentences[position].section[-1:])))
    return {
        **{f"cover_{place}": float(weights @ found[:, position]) for place, found in matches.at.items()},
        "cover": float(weights @ reached),
        "soft": float(weights @ likeness),
        "least_like": float(likeness.min()),
        "worst_miss": float((weights * (1 - likeness)).max()),
        "names_missed": float((reached[named] < 0.4).sum()),
        "pairs": len(pairs.intersection(pairwise(own))) / max(len(pairs), 1),
        "phrases": sum(f" {' '.join(each)} " in f" {' '.join(own)} " for each in request.phrases),
        "heading_asked": len(heading & request.terms) / max(len(heading), 1),
        "cover_asides": float(matches.asides[position]),
        "rarest_reached": float(reached[weights.argmax()]),
        "first_hit": hits[0] if hits else len(own),
        "spread": (hits[-1] - hits[0] + 1) / len(hits) if hits else len(own),
        "asked_share": len(hits) / max(len(own), 1),
        "bm25": float(matches.bm25[position]),
        "dense": float(matches.dense[position]),
        "dense_paragraph": float(matches.dense[prose.block_of == prose.block_of[position]].mean()),
        "dense_around": float(vectors[0] @ request.vector),
    }


def _with_antecedent(prose: Prose, position: int) -> list[int]:
    antecedent = prose.antecedent(position)
    return [position] if antecedent is None else [antecedent, position]


def _manner(request: Request, prose: Prose, position: int) -> dict[str, float]:
    """What kind of sentence it is, and whether that is the kind asked for."""
    sentence, text, items = prose.sentences[position], prose.text(position), prose.items(position)
    path, causal = " / ".join(sentence.section), says("cause", text)
    direction = direction_of(text) or direction_of(prose.text(_with_antecedent(prose, position)[0]))
    explained = any(
        says("cause", prose.text(later)) and says("leaning", prose.text(later))
        for later in prose.following(position)[:1]
    )
    new_names = prose.proper_names(text) - request.terms - UNSPECIFIC - prose.acronyms.keys() - prose.own_name
    cues = request.topic.cues if request.topic else ()
    is_defining = says("definition", text) or any(f"({each.text})" in text.lower() for each in request.concepts)
    wanted = {
        "why": causal or explained,
        "definition": is_defining,
        "when": says("date", text),
        "who": new_names,
        "where": new_names,
        "which": new_names,
    }
    return {
        **{kind: says(kind, text) for kind in _MANNERS},
        **{f"in_{name}": bool(section.search(path)) for name, section in SECTIONS.items()},
        "in_boilerplate": bool(SECTIONS["boilerplate"].search(" ".join(sentence.section[-1:]))),
        "cause": causal,
        "denies": verdict(request, text) == "no",
        "is_heading": text.rstrip(".:") in [heading.rstrip(".:") for heading in sentence.section[-1:]]
        and len(text) < 80,
        "new_names": len(new_names),
        "kind_fits": (1 if wanted[request.kind] else -1) if request.kind in wanted else 0,
        "direction_fits": request.direction * direction,
        "move_fits": request.move.direction * direction if request.move else 0,
        "explained": causal or explained,
        "offsets": says("offset", text[:40]),
        "changes": abs(direction),
        "change_untold": request.is_about_change
        and not ((direction or says("change", text)) and (causal or explained)),
        "expectation_fits": says("expectation", request.text) * (1 if says("expectation", text) else -1),
        "in_list": says("list", text),
        "cue": max(
            (cue.confidence for cue in cues if cue.fits_section(sentence.section) and cue.fits(text)), default=0
        ),
        "length": len(text),
        "complete": text.endswith((".", ".”", ";")) or bool(items),
        "figures": sum(map(str.isdigit, text)) / max(len(text), 1),
        "list_items": len(items),
        "is_row": prose.is_row(position),
        "place": min(position / max(prose.first_row, 1), 1),
        "is_item": prose.lead_in[position] >= 0,
        "opens_paragraph": prose.opens_paragraph(position),
        "into_section": position - int(np.argmax(prose.section_of == prose.section_of[position])),
    }


def _timing(request: Request, prose: Prose, position: int) -> dict[str, float]:
    asked, spans = request.span, prose.spans(position)
    return {
        "period_fits": max((period_fit(asked, span) for span in spans), default=0) if asked else 0,
        "filing_fits": period_fit(asked, prose.period) if asked and prose.period else 0,
        "period_own": max((period_fit(prose.period, span) for span in spans), default=0) if prose.period else 0,
        "is_past": bool(spans and prose.period and max(spans).last < prose.period.last),
        "dates": len(request.dates.intersection(prose.texts.terms[position])) / max(len(request.dates), 1),
    }


def period_fit(asked: Span, found: Span) -> float:
    """From 1 for the very period, to -1 for another year."""
    if asked.last == found.last:
        return 1 if asked.quarters == found.quarters or not (asked.quarters and found.quarters) else 0.3
    if asked.year == found.year:
        return 0.2 if asked.quarters == 4 else -0.4
    return -1


def base_score(features: dict[str, float]) -> float:
    """The score with no training, which the trained ranker starts from."""
    why = features["asks_why"]
    return (
        features["cover"]
        + 0.5 * features["soft"]
        + 0.5 * features["dense_around"]
        + (0.1 + 0.3 * why) * features["kind_fits"]
        + why * (0.4 * features["subject_heading_cover"] + 0.05 * max(features["subject_extra"], -5))
        - why * (0.25 * features["subject_relative"] + 0.1 * features["change_untold"])
        + why * (0.1 * features["direction_fits"] - 0.2 * features["hypothetical"])
        + (0.1 + 0.2 * why) * features["period_fits"]
        + 0.05 * features["filing_fits"]
        + why * (0.1 * min(features["ties_either"], 2) - 0.1 * features["other_owner"])
        + 0.2 * (features["owner_found"] + features["cover_asides"] / 2)
        + 0.3 * (features["cue"] + features["asks_show"] * features["is_row"])
        + 0.1 * (features["complete"] + features["denies"])
        - 0.2 * (features["pointer"] + features["is_heading"] + features["in_boilerplate"])
    )
