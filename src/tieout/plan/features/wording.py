"""How well a candidate accounts for the question's words and cues."""

import re
from collections.abc import Iterator, Sequence

from tieout.language.lexicon import HEADS, MODIFIERS, OPPOSITES
from tieout.ledger.lines import LINES
from tieout.plan.candidate import Candidate
from tieout.plan.index import terms_of
from tieout.plan.link import Linker, Match
from tieout.plan.measures import merged
from tieout.plan.question import Question

_MATCH_FEATURES = ("score", "recall", "precision", "similarity", "is_verbatim")
_NEGATIVE = terms_of("excluding less non not other outside before net without")
_PREPOSITIONS = frozenset("in from for on to of at by".split())
# A cue of these kinds that a program leaves open is a part of the question that it does not answer.
_BINDING_CUES = frozenset(
    "rise fall change growth compound average largest smallest midpoint run_rate share minus without plus versus "
    "sequential points steady since per_quarter per_month breakdown".split()
)


def of_question(candidate: Candidate) -> dict[str, float]:
    linker = candidate.linker
    question = linker.question
    best = linker.overall[:1]
    row = {f"asks_{cue.kind}": 1.0 for cue in question.cues if not question.tokens[cue.places.start].aside}
    row |= {
        f"says_{word}": 1.0
        for word in ("which", "why", "who", "much", "many", "will", "shares", "own", "reported")
        if question.says(word)
    }
    return row | {
        "words": sum(not question.tokens[place].aside for place in question.content),
        "is_follow_up": any(token.inherited for token in question.tokens),
        "is_yes_or_no": question.is_yes_or_no,
        "periods": len(question.whens),
        # However well it matches, the best row may lack the period asked.
        "best_link": best[0].score if best else 0,
        "best_recall": max((match.recall for match in linker.overall), default=0),
    }


def of_matches(matches: Sequence[Match]) -> dict[str, float]:
    row = {name: min((float(getattr(match, name)) for match in matches), default=0) for name in _MATCH_FEATURES}
    unsaid = [term for match in matches for term in match.unsaid_terms]
    return row | {
        "link": row["score"],
        "operands": len(matches),
        "unsaid": max((match.unsaid for match in matches), default=0),
        "unsaid_label": max((match.unsaid_label for match in matches), default=0),
        "unsaid_modifiers": len(MODIFIERS.intersection(unsaid)),
        "unsaid_items": max(map(_unsaid_items, matches), default=0),
        "unsaid_heads": len(HEADS.intersection(unsaid)),
        "label_terms": max((len(match.target.label) for match in matches), default=0),
        "named_operands": sum(match.target.name is not None for match in matches) / max(1, len(matches)),
        "is_metric": any(match.target.name and match.target.name not in LINES for match in matches),
        "is_total": all(match.target.label & terms_of("total consolidated worldwide") for match in matches),
    }


def _unsaid_items(match: Match) -> int:
    """A row for "travel, marketing and other costs" is not one for travel."""
    fact = match.target.fact
    texts = (fact.label, fact.qualifier) if fact and fact.origin == "table" else ()
    lists = ([terms_of(item) for item in re.split(r",| and | & ", text)] for text in texts)
    unsaid = ([bool(item) and item <= match.unsaid_terms for item in items] for items in lists)
    return max((min(sum(each), 3) for each in unsaid if not all(each)), default=0)


def of_words(candidate: Candidate, gravities: Sequence[float]) -> dict[str, float]:
    linker = candidate.linker
    question, index, weights = linker.question, linker.index, linker.weights
    explained = merged(candidate.measure.explained, dict.fromkeys(candidate.used - question.content, 1.0))
    soft = {p for p, token in enumerate(question.tokens) if token.aside or token.inherited} | question.negated
    firm = sorted(question.content - soft)
    grave = {place: gravities[place] ** 3 * (0.35 if place in soft else 1) for place in question.content}
    is_negative = any(
        (m.target.label | m.target.qualifier | m.target.path) & _NEGATIVE for m in candidate.measure.matches
    )
    printed = [p for p in question.content if p in explained or index.label_counts[question.tokens[p].stem]]
    likeness = linker.likeness(candidate.measure.matches[: 1 if len(candidate.linkers) > 1 else None])
    missed = candidate.missed
    hard = [place for place in missed if place in firm]
    stems = {place: question.tokens[place].stem for place in missed}
    wanted = question.content - question.dismissed
    return {
        "coverage": sum(weights[p] * explained.get(p, 0) for p in wanted) / (sum(weights[p] for p in wanted) or 1),
        "grave_coverage": sum(part * explained.get(place, 0) for place, part in grave.items())
        / (sum(grave.values()) or 1),
        "gist": sum(part * likeness[place] for place, part in grave.items()) / (sum(grave.values()) or 1),
        "missed_grave": sum(grave[place] for place in missed),
        "missed_unlike": max((grave[place] * (1 - likeness[place]) for place in hard), default=0),
        "missed_negated": len(question.negated.intersection(missed) - question.dismissed),
        "missed_dismissed": len(question.dismissed.intersection(missed)),
        "firm_coverage": sum(weights[p] * explained.get(p, 0) for p in firm) / (sum(weights[p] for p in firm) or 1),
        "missed_inherited": sum(question.tokens[place].inherited for place in missed),
        "missed_inherited_line": sum(question.tokens[p].inherited for p in question.line_names.intersection(missed)),
        "negated_found": 0
        if candidate.measure.sides or is_negative or "already_apart" in candidate.measure.traits
        else sum(explained.get(place, 0) for place in question.negated),
        "weak_line_word": min((explained.get(p, 0) for p in _line_places(linker) if p in firm), default=1),
        "opposed": sum(_is_opposed(match, question) for match in candidate.measure.matches),
        "light_coverage": sum(w * explained.get(p, 0) for p, w in weights.items() if p not in question.content),
        "weakest_word": min((explained.get(place, 0) for place in firm), default=1),
        "weakest_found": min((explained[place] for place in firm if place in explained), default=0),
        "loosely_found": sum(weights[place] for place in firm if 0 < explained.get(place, 0) < 0.55),
        "missed": sum(weights[place] for place in missed),
        "missed_words": len(hard),
        "missed_asides": len(missed) - len(hard),
        "missed_in_labels": max((weights[place] for place in hard if index.label_counts[stems[place]]), default=0),
        "missed_glossed": sum(place in linker.glossed for place in hard),
        "missed_unknown": sum(not index.holds(stems[place]) for place in hard),
        "missed_names": sum(_is_name(question, place) for place in hard),
        "missed_numbers": sum(question.tokens[place].kind == "number" for place in hard),
        "missed_modifiers": sum(stems[place] in MODIFIERS for place in hard),
        "missed_before": sum(explained.get(place + 1, 0) > 0.6 and place + 1 in firm for place in hard),
        "missed_after": sum(explained.get(place - 1, 0) > 0.6 and place - 1 in firm for place in hard),
        "missed_objects": sum(question.word_at(place - 1) in _PREPOSITIONS for place in hard),
        "missed_conjunct": sum(
            question.word_at(p + step) in ("and", "&") and explained.get(p + 2 * step, 0) > 0.6
            for p in hard
            for step in (-1, 1)
        ),
        "missed_per": sum(question.word_at(place - 1) == "per" for place in hard),
        "missed_member": sum(_is_name(question, place) and index.label_counts[stems[place]] > 0 for place in hard),
        "dismissed_found": min((explained.get(place, 0) for place in question.dismissed), default=0),
        "missed_modifying": max(
            (gravities[p] for p in hard if explained.get(p + 1, 0) > 0.6 and p + 1 in firm), default=0
        ),
        "missed_printed": sum(grave[place] for place in hard if index.holds(stems[place])),
        "printed_coverage": sum(grave[p] * explained.get(p, 0) for p in printed)
        / (sum(grave[p] for p in printed) or 1),
        "missed_gravity": max((gravities[place] for place in hard), default=0),
        "loose_gravity": max((gravities[p] * (1 - explained.get(p, 0)) for p in firm), default=0),
        "open_amounts": sum(bool(t.amount) and p not in explained for p, t in enumerate(question.tokens)),
    }


def _is_opposed(match: Match, question: Question) -> bool:
    said = {
        question.tokens[place].stem
        for place in question.content - question.negated
        if not question.tokens[place].inherited
    }
    printed = match.target.label | match.target.qualifier | match.target.path
    return any(said & one and printed & other and not printed & one and not said & other for one, other in OPPOSITES)


def _line_places(linker: Linker) -> list[int]:
    """The words that name standard lines: a figure that is only near them is of another kind."""
    lines = (match for match in linker.overall if match.target.name in LINES and match.is_verbatim)
    return [place for match in lines for place, part in match.explained.items() if part == 1]


def _is_name(question: Question, place: int) -> bool:
    return place > 0 and not question.tokens[place].text.islower() and question.tokens[place].kind == "word"


def of_cues(candidate: Candidate) -> Iterator[tuple[str, float]]:
    question, explained = candidate.question, candidate.measure.explained
    open_places = set()
    for cue in question.cues:
        is_worded = any(
            explained.get(place, 0) > (0.4 if candidate.measure.kind != "row" else 0.75) for place in cue.places
        )
        if cue.kind == "idiom":
            continue
        if is_worded:
            yield f"worded_{cue.kind}", 1
        elif not candidate.used.issuperset(cue.places) and not question.tokens[cue.places.start].aside:
            yield f"open_{cue.kind}", 1
            open_places |= {cue.places.start} if cue.kind in _BINDING_CUES else set()
    yield "open_cues", len(open_places)
    yield "open_periods", sum(p not in candidate.used and explained.get(p, 0) < 1 for p in question.whens)
    yield "spans", len(candidate.spans)
    yield "quarters", candidate.spans[-1].quarters
