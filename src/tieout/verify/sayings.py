"""The ruling on a statement in words: a cause, an event, a plan or a description."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.core.period import Span
from tieout.core.verdict import Claim, Diagnosis, Status
from tieout.models.words import stem, terms
from tieout.verify.entailment import entailment
from tieout.verify.evidence import about, of_its_year, passages_for, timely
from tieout.verify.judge import Passage, best_passage, reversal, support, telling_words, unmatched
from tieout.verify.slips import slip
from tieout.verify.wording import NEGATION, direction_of, pattern

# A reason is a claim about what the filing says. Other sentences are often the writer's own summing up.
CAUSE_SUPPORTED, SUPPORTED, ABSENT = 0.35, 0.12, 0.2
STRANGE = 0.4  # the part of an invented reason's words that no passage has
_OFFSETTING, _AGAINST = pattern("offsetting"), re.compile(r"hurt by|with\b", re.I)
_CAUSE, _WHY = pattern("cause"), pattern("why")
_DENIED = re.compile(r"(?:\bnot|n['’]t) (?:\w+ly )?$")
_LISTED = re.compile(r",? (?:and|as well as|plus|along with) |, ")


@dataclass(frozen=True, slots=True, kw_only=True)
class Saying:
    """A statement in words, in its setting."""

    words: str
    sentence: str = ""  # the one that it stands in, whole and with its figures
    owner: str = ""  # the words for a segment, product or place; none for the whole company
    span: Span | None = None  # None where the text gives no period
    before: str = ""  # the sentence or heading before, for a sentence that does not name its subject
    question: str = ""  # what the text answers, if anything
    is_beside_figures: bool = True  # the text has figures, so that a word or two beside them claim nothing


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
    text, sentence, has_figures = saying.words, saying.sentence or saying.words, saying.is_beside_figures
    head = sentence[: max(sentence.find(text), 0)]
    is_reason = bool(_CAUSE.search(f"{head[-12:]}{text}") or (head and text.lstrip().startswith("on ")))
    is_cause = is_reason or (not has_figures and bool(_WHY.match(saying.question)))
    named = telling_words(head or _CAUSE.split(text)[0]) or telling_words(saying.before)
    topic = " ".join((saying.owner, *named, *telling_words(saying.question))).strip()
    given = f"{saying.question} {books.company or ''} {head}"
    known = set(terms(given))
    if sum(stem(word) not in known for word in telling_words(text)) < (2 if has_figures and not is_cause else 1):
        if has_figures or not telling_words(text):
            return None
        given = ""  # it only affirms the question, so the question's words are the claim
    found = passages_for(books, f"{topic} {text}" if head or len(text.split()) < 12 else text)
    retrieved = [passage for passage, _ in found]
    is_excerpt = not any(ledger.profile.form for ledger in books.ledgers)
    if is_reason:
        found = about(topic, timely(books, [saying.span] if saying.span else (), found))
    if is_excerpt:
        found = of_its_year(sentence, found)
    passages = [passage for passage, _ in found]
    if not found:
        return Ruling("unsupported", "The sources say nothing of this.")
    passage, citation = found[best_passage(text, passages)]
    score = _weakest_reason(text, passages, given) if is_reason else support(text, passages, given)
    score = entailment(score, passage, sentence)
    is_given = score >= (CAUSE_SUPPORTED if is_cause else SUPPORTED)
    is_given = is_given and (has_figures or is_cause or not _is_beside_the_point(text, known, passage))
    if is_reason and _DENIED.search(head) and not NEGATION.search(passage.text):
        return Ruling("unsupported", "The sources give this very reason.", (citation,)) if is_given else None
    if is_reason and (wrong := _reversed(text, topic, direction_of(head), found)):
        return wrong
    departure = slip(text, passage, passages) if is_given else None
    if is_given and is_reason and not has_figures and is_excerpt:
        departure = departure or slip(head, passage, passages)  # in what the reason is given for
    if departure:
        return Ruling("unsupported", departure, (citation,))
    if is_given:
        return Ruling("supported", citations=(citation,), support=max(score, 0.5))
    note = f"The sources do not {'give this reason' if is_cause else 'say this'}; the nearest passage is cited."
    # A true reason may be worded past recognition, so an invented one must also bring in things of its own.
    least = max(2, STRANGE * len(telling_words(text)))
    is_invented = is_cause and score < ABSENT and len(unmatched(text, retrieved, given)) >= least
    return Ruling("unsupported", note, (citation,), "absent" if is_invented else None, support=score)


def _is_beside_the_point(text: str, known: set[str], passage: Passage) -> bool:
    """A claim of one or two telling words needs them both in its passage: "pays" does not make "pays a dividend"."""
    own = [word for word in telling_words(text) if stem(word) not in known]
    return 0 < len(own) < 3 and bool(unmatched(" ".join(own), [passage]))


def _reversed(text: str, topic: str, direction: int, found: Sequence[tuple[Passage, Citation]]) -> Ruling | None:
    """Only the passages that have most of the topic's very words may speak against a reason."""
    shared = [len(passage.terms.intersection(terms(topic))) for passage, _ in found]
    found = [each for each, count in zip(found, shared, strict=True) if count == max(shared)]
    passages = [passage for passage, _ in found]
    passage, citation = found[best_passage(text, passages)]
    explains_another_move = direction * direction_of(_CAUSE.split(passage.text)[0]) < 0
    if not explains_another_move and (printed := reversal(text, passage, passages)):
        return Ruling("wrong", f'The sources say "{printed}".', (citation,), "direction", printed)
    return None


def _weakest_reason(text: str, passages: Sequence[Passage], given: str) -> float:
    """A true reason does not excuse an invented one beside it, and what worked against a change did not cause it."""
    if not _AGAINST.match(text):
        passages = [Passage(*(_OFFSETTING.split(part)[0] for part in (p.text, p.setting))) for p in passages]
    strange = (reason for reason in _LISTED.split(text) if len(unmatched(reason, passages, given)) > 1)
    return min(support(each, passages, given) for each in (text, *strange))
