"""The ruling on a statement in words: a cause, an event, a plan or a description."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.core.verdict import Claim, Diagnosis, Status
from tieout.models.trees import Features, Trees, load_trees
from tieout.models.words import stem, terms
from tieout.search.texts import Scores
from tieout.verify.agreement import agreements, is_complete, is_pertinent
from tieout.verify.entailment import entailment
from tieout.verify.evidence import passages_for
from tieout.verify.judge import Passage, best_passage, support, telling_words, unmatched
from tieout.verify.saying import Saying
from tieout.verify.witnesses import Witness, hearing_of

__all__ = ["Ruling", "Saying", "ruling_on"]

BEARS_OUT, BELIES = "bears_out", "belies"
SUPPORTED, UNLIKELY = 0.4, 0.2  # chances that a sentence bears a statement out
CONTESTED, WRONG, DISPUTED = 0.7, 0.85, 0.9  # and that one belies it
SUMMED_UP, REASONS_SUMMED_UP = 0.12, 0.35  # of groundedness
FEW_WORDS = 12
STRANGE = 0.4  # the part of an invented reason's words that no sentence near it has


@dataclass(frozen=True, slots=True)
class Ruling:
    status: Status
    note: str = ""
    citations: tuple[Citation, ...] = ()
    diagnosis: Diagnosis | None = None
    correction: str | None = None
    support: float = 0  # from 0 to 1

    def as_claim(self, text: str, start: int) -> Claim:
        return Claim(
            text=text,
            start=start,
            end=start + len(text),
            kind="words",
            status=self.status,
            correction=self.correction,
            diagnosis=self.diagnosis,
            note=self.note,
            citations=self.citations,
        )


def ruling_on(books: Books, saying: Saying) -> Ruling | None:
    """None where the words assert nothing of their own."""
    given = set(terms(f"{saying.question} {books.company or ''} {saying.head}"))
    own = [each for each in saying.claimed if each.term not in given]
    if not saying.claimed or (saying.is_beside_figures and len(own) < (1 if saying.is_reason else 2)):
        return None
    hearing = hearing_of(books, saying)
    heard = [pair for pair in zip(hearing.witnesses, agreements(saying, hearing), strict=True) if is_pertinent(pair[1])]
    if not heard:
        summing_up = _summing_up(books, saying, ()) if saying.question else None
        return summing_up or Ruling("unsupported", "The sources say nothing of this.")
    witnesses, rows = zip(*heard, strict=True)
    bearing, belying = chances(rows, load_trees(BEARS_OUT), load_trees(BELIES))
    best = int(np.argmax(bearing + UNLIKELY * np.array([row["cover"] for row in rows])))
    nearest, chance = witnesses[best], float(bearing.max())
    if is_complete(rows[best]):
        chance = entailment(chance, Passage(nearest.text, nearest.antecedent), f"{saying.head}{saying.words}")
    match status_of(chance, float(belying.max())):
        case "supported":
            return Ruling("supported", citations=(nearest.citation,), support=chance)
        case "wrong" if not ("negation" in saying.gist.marks and rows[belying.argmax()]["reversed_item"]):
            # A move the other way agrees with one that is denied.
            return _refutation(witnesses[belying.argmax()], rows[belying.argmax()])
    is_padded = saying.is_reason and all(row["missing_item"] > 1 for row in rows)
    may_sum_up = saying.question and belying.max() < CONTESTED and not is_padded
    if may_sum_up and (summing_up := _summing_up(books, saying, witnesses)):
        return summing_up
    note = f"The sources do not {'give this reason' if saying.is_reason else 'say this'}; the nearest passage is cited."
    # A true reason may be worded past recognition, so an invented one must also bring in things of its own.
    least = max(2, STRANGE * len(own))
    is_strange = all(row["missing"] >= least or row["missing_item"] > 1 for row in rows)
    is_invented = saying.is_reason and chance < UNLIKELY and is_strange
    return Ruling("unsupported", note, (nearest.citation,), "absent" if is_invented else None, support=chance)


def chances(rows: Sequence[Features], bears_out: Trees, belies: Trees) -> tuple[Scores, Scores]:
    """For each witness, that it bears the statement out, and that it belies it."""
    bearing, belying = (1 / (1 + np.exp(-model.scores(rows))) for model in (bears_out, belies))
    gates = np.array([(is_complete(row), _may_belie(row)) for row in rows], np.float32).reshape(-1, 2).T
    return bearing * gates[0], belying * gates[1]


def _may_belie(row: Features) -> bool:
    """A sentence that lacks several of its words, or explains a move the other way, is about something else."""
    return row["missing"] <= 1 and row["effect"] >= 0


def status_of(bearing: float, belying: float) -> Status:
    """Where one sentence says so and another says otherwise, neither settles it."""
    if bearing >= SUPPORTED and belying < DISPUTED:
        return "supported"
    return "wrong" if belying >= WRONG and bearing < UNLIKELY else "unsupported"


def _refutation(witness: Witness, row: Features) -> Ruling:
    notes = {
        "The sources say that it went the other way.": row["reversed_item"],
        "The sources say that this worked the other way.": max(row["miscast"], row["counters"]),
        "The sources give this as a plan, not as done.": row["undone"],
        "It and the sources differ in a negation.": row["denied"],
        "The sources say otherwise.": UNLIKELY,
    }
    return Ruling("wrong", max(notes, key=notes.__getitem__), (witness.citation,), "direction", witness.text)


def _summing_up(books: Books, saying: Saying, witnesses: Sequence[Witness]) -> Ruling | None:
    """An answer to a question may sum up several passages, of which no one says it all.

    A reason must be in those of its own subject, owner and period. Anything else may be in any passage or row.
    """
    if saying.is_reason:
        found = [(Passage(each.text, f"{each.heading} {each.antecedent}"), each.citation) for each in witnesses]
    else:
        is_short = len(saying.words.split()) < FEW_WORDS
        found = passages_for(books, f"{saying.question} {saying.words}" if is_short else saying.words)
    passages = [passage for passage, _ in found]
    given = f"{saying.question} {books.company or ''} {saying.head}"
    chance = support(saying.words, passages, given)
    if chance < (REASONS_SUMMED_UP if saying.is_reason else SUMMED_UP):
        return None
    passage, citation = found[best_passage(saying.words, passages)]
    # Of one or two words, each is needed: "pays" does not make "pays a dividend".
    own = set(map(stem, telling_words(saying.words))).difference(terms(given))
    if len(own) < 3 and unmatched(saying.words, [passage], given):
        return None
    return Ruling("supported", citations=(citation,), support=max(chance, 0.5))
