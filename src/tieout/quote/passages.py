"""From ranked sentences to an answer that can be read on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tieout.core.ledger import Sentence
from tieout.models.words import terms
from tieout.quote.candidates import Candidate
from tieout.quote.quotation import GAP, ROOM, Draft, repeats
from tieout.quote.request import Request
from tieout.quote.wording import says

# A runner-up this likely to be the answer comes before the best one's neighbours; one this likely, after them.
CLOSE, POSSIBLE = 0.12, 0.03
CERTAIN = 0.8  # a name, date or place that is this likely needs no neighbours
MOST_RIVALS = 3
NEIGHBOURS = 3
LONGEST_HEADING = 60


@dataclass
class _Passage:
    candidate: Candidate
    positions: list[int]

    @property
    def text(self) -> str:
        return GAP.join(map(self.candidate.prose.text, self.positions))

    def runs(self) -> Iterator[list[Sentence]]:
        """Its sentences, split wherever some are left out."""
        for _, run in groupby(enumerate(self.positions), key=lambda pair: pair[1] - pair[0]):
            yield self.candidate.prose.quoted([position for _, position in run])

    def adjoins(self, other: "_Passage") -> bool:
        prose = self.candidate.prose
        return (
            prose is other.candidate.prose and prose.block_of[self.positions[-1]] == prose.block_of[other.positions[0]]
        )


def drafted(request: Request, ranked: Sequence[tuple[float, Candidate]], *, filled: bool = True) -> Draft:
    """The likeliest passage, then close rivals and its neighbours for as long as they fit whole."""
    best = ranked[0][1]
    passages = [_Passage(best, _core(request, best))]
    heading = _heading(request, passages[0])
    for extra in _extras(request, ranked, passages[0]) if filled else ():
        said = GAP.join([heading, *(passage.text for passage in passages)])
        extra.positions = [n for n in extra.positions if not repeats(extra.candidate.prose.text(n), said)]
        if extra.positions and len(said) + len(GAP) + len(extra.text) <= ROOM:
            home = next((passage for passage in passages if passage.adjoins(extra)), None)
            if home and (extra.positions[0] > home.positions[0] or request.form == "why"):
                home.positions = sorted({*home.positions, *extra.positions})
            else:
                passages.append(extra)
    draft = Draft()
    for passage in passages:
        for run in passage.runs():
            draft.add(passage.candidate.prose.ledger.name, run, opening="" if draft.text else heading)
    return draft


def _extras(request: Request, ranked: Sequence[tuple[float, Candidate]], first: _Passage) -> Iterator[_Passage]:
    best, prose = first.candidate, first.candidate.prose
    rivals = [
        (p, _Passage(each, _core(request, each))) for p, each in ranked[1 : 1 + MOST_RIVALS] if _agrees(best, each)
    ]
    yield from (rival for probability, rival in rivals if probability >= CLOSE)
    if request.form in ("who", "when", "where", "which", "yes_no") and ranked[0][0] >= CERTAIN:
        return
    for later in prose.following(first.positions[-1])[:NEIGHBOURS]:
        spans = prose.spans(later)
        if says("pointer", prose.text(later)) or (
            request.span in prose.spans(best.position) and request.span not in spans
        ):
            break
        yield _Passage(best, [later])
    yield from (rival for probability, rival in rivals if POSSIBLE <= probability < CLOSE)
    earlier = prose.antecedent(first.positions[0])
    if earlier is None or says("pointer", prose.text(earlier)):
        return
    if prose.opens_paragraph(earlier) or says("leaning", prose.text(first.positions[0])):
        yield _Passage(best, [earlier])


def _agrees(best: Candidate, rival: Candidate) -> bool:
    """An account of another period, or of a change the other way, would only mislead."""
    if rival.features["pointer"] or rival.features["is_past"] > best.features["is_past"]:
        return False
    same_period = (
        rival.features["period_fits"] >= min(best.features["period_fits"], 0.5) or not rival.features["period_fits"]
    )
    return same_period and rival.features["direction_fits"] >= min(best.features["direction_fits"], 0)


def _core(request: Request, candidate: Candidate) -> list[int]:
    """The sentence with what it leans on and its list, or the cause that it leaves to the next sentence."""
    prose, position, features = candidate.prose, candidate.position, candidate.features
    positions, antecedent = [position], prose.antecedent(position)
    completes = features["cover_before"] > 0 and features["cover_own"] < min(0.75, features["cover"])
    if antecedent is not None and (features["leaning"] or features["is_item"] or completes):
        fits = len(prose.text(antecedent)) + len(prose.text(position)) + len(GAP) < ROOM
        positions = [antecedent, position] if fits else positions
    if items := prose.items(position):
        return positions + items
    unexplained = request.form == "why" and not features["cause"]
    return positions + [n for n in prose.following(position)[:1] if unexplained and says("cause", prose.text(n))]


def _heading(request: Request, passage: _Passage) -> str:
    """The heading above it, where that alone names something asked."""
    candidate, unsaid = passage.candidate, request.terms - set(terms(passage.text))
    headings = [heading.rstrip(":.") for heading in candidate.prose.sentences[candidate.position].section[-2:]]
    needed = (
        heading for heading in headings if len(heading) <= LONGEST_HEADING and unsaid.intersection(terms(heading))
    )
    return next((f"{heading}: " for heading in needed), "") if candidate.features["cover_own"] < 0.75 else ""
