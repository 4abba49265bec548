"""From ranked sentences to an answer that can be read on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tieout.models.words import terms
from tieout.quote.candidates import Candidate
from tieout.quote.prose import Prose
from tieout.quote.quotation import GAP, ROOM, Draft, repeats
from tieout.quote.request import Request
from tieout.quote.tables import quoted_rows
from tieout.quote.wording import says

# A runner-up this likely to be the answer comes before the best one's neighbours; one this likely, after them.
CLOSE, POSSIBLE = 0.08, 0.02
CERTAIN = 0.85  # a name, date or place that is this likely needs no neighbours
MOST_RIVALS = 8
NEIGHBOURS = 3
LONGEST_HEADING = 60
LEAST_ROOM = 200  # characters, for the start of a passage that does not fit whole
Ranked = Sequence[tuple[float, Candidate]]


@dataclass
class _Passage:
    candidate: Candidate
    positions: list[int]
    heading: str = ""

    @property
    def text(self) -> str:
        return self.heading + " ".join(map(self.candidate.prose.text, self.positions))

    def holds(self, prose: Prose, position: int) -> bool:
        return prose is self.candidate.prose and position in self.positions

    def adjoins(self, other: "_Passage") -> bool:
        prose = self.candidate.prose
        return (
            prose is other.candidate.prose and prose.block_of[self.positions[-1]] == prose.block_of[other.positions[0]]
        )

    def add_to(self, draft: Draft, request: Request) -> None:
        """Its sentences, split wherever some are left out, or its rows under their caption."""
        prose, heading = self.candidate.prose, self.heading
        if prose.is_row(self.positions[0]):
            heads, rows = quoted_rows(prose, self.positions, request.span)
            caption = prose.caption(self.positions[0]).rstrip(":.")
            draft.add(prose.ledger.name, rows, opening=f"{caption} ({heads}): " if heads else f"{caption}: ")
            return
        for _, run in groupby(enumerate(self.positions), key=lambda pair: pair[1] - pair[0]):
            draft.add(prose.ledger.name, prose.quoted([position for _, position in run]), opening=heading)
            heading = ""


def add_best(draft: Draft, request: Request, candidate: Candidate) -> None:
    """One candidate's own passage."""
    _passage_of(request, candidate).add_to(draft, request)


def drafted(request: Request, ranked: Ranked) -> Draft:
    """The likeliest passage, then close rivals and its neighbours for as long as they fit."""
    passages, too_long = [_passage_of(request, ranked[0][1])], []
    for extra in _extras(request, ranked, passages[0]):
        said, prose = GAP.join(passage.text for passage in passages), extra.candidate.prose
        new = (n for n in extra.positions if not any(each.holds(prose, n) for each in passages))
        extra.positions = [n for n in new if prose.is_row(n) or not repeats(prose.text(n), said)]
        if not extra.positions:
            continue
        home = next((passage for passage in passages if passage.adjoins(extra)), None)
        if len(said) + len(GAP) + len(extra.text) > ROOM:
            too_long.append(extra)
        elif home and (request.kind == "why" or extra.positions[0] > home.positions[0]):
            home.positions = sorted({*home.positions, *extra.positions})
        else:
            passages.append(extra)
    draft = Draft()
    for passage in passages:
        passage.add_to(draft, request)
    if too_long and draft.room >= LEAST_ROOM:
        too_long[0].add_to(draft, request)
    return draft


def _passage_of(request: Request, candidate: Candidate) -> _Passage:
    passage = _Passage(candidate, _core(request, candidate))
    passage.heading = _heading(request, passage)
    return passage


def _extras(request: Request, ranked: Ranked, first: _Passage) -> Iterator[_Passage]:
    best, prose = first.candidate, first.candidate.prose
    rivals = [(p, each) for p, each in ranked[1 : 1 + MOST_RIVALS] if _agrees(request, best, each)]
    yield from (_passage_of(request, rival) for probability, rival in rivals if probability >= CLOSE)
    if request.kind in ("who", "when", "where", "whether") and ranked[0][0] >= CERTAIN:
        return
    neighbours = [_Passage(best, [later]) for later in _continuation(request, first)]
    yield from neighbours[:1]
    yield from (_passage_of(request, rival) for probability, rival in rivals if POSSIBLE <= probability < CLOSE)
    yield from neighbours[1:]
    earlier = prose.antecedent(first.positions[0])
    if earlier is None or request.kind == "whether" or says("pointer", prose.text(earlier)):
        return
    if prose.opens_paragraph(earlier) or says("leaning", prose.text(first.positions[0])):
        yield _Passage(best, [earlier])


def _continuation(request: Request, passage: _Passage) -> Iterator[int]:
    """The sentences after it, until they turn to another period."""
    best, prose = passage.candidate, passage.candidate.prose
    for later in () if prose.is_row(passage.positions[0]) else prose.following(passage.positions[-1])[:NEIGHBOURS]:
        is_of_another_time = request.span in prose.spans(best.position) and request.span not in prose.spans(later)
        if says("pointer", prose.text(later)) or is_of_another_time:
            return
        yield later


def _agrees(request: Request, best: Candidate, rival: Candidate) -> bool:
    """An account of another period or owner, of a change the other way, or of the other verdict would mislead."""
    own, other = best.features, rival.features
    if other["pointer"] or other["denies"] != own["denies"] or other["owner_least"] < min(own["owner_least"], 0.3):
        return False
    if request.kind != "why":
        return True
    if any(other[name] > own[name] for name in ("is_past", "other_owner_in_subject")):
        return False
    if other["subject_names"] < own["subject_names"]:
        return False
    same_period = other["period_fits"] >= min(own["period_fits"], 0.5) or not other["period_fits"]
    return same_period and other["direction_fits"] >= min(own["direction_fits"], 0)


def _core(request: Request, candidate: Candidate) -> list[int]:
    """The sentence with what it leans on and its list, or the cause that it leaves to the next sentence; or rows."""
    prose, position, features = candidate.prose, candidate.position, candidate.features
    if prose.is_row(position):
        is_one_row = features["cover_own"] > features["cover_heading"] and request.kind != "show"
        return [position] if is_one_row else prose.paragraph(position)
    if request.kind in ("show", "what", "how", "") and (rows := prose.table_after(position)):
        return rows
    positions, antecedent = [position], prose.antecedent(position)
    completes = features["cover_before"] > 0 and features["cover_own"] < min(0.75, features["cover"])
    if antecedent is not None and (features["leaning"] or features["is_item"] or completes):
        fits = len(prose.text(antecedent)) + len(prose.text(position)) + len(GAP) < ROOM
        positions = [antecedent, position] if fits else positions
    if items := prose.items(position):
        return positions + items
    if prose.text(position).endswith(":") and not prose.leads_into_table(position):  # a page break cut its list off
        later = range(position + 1, min(position + 1 + NEIGHBOURS, prose.first_row))
        return positions + [n for n in later if prose.sentences[n].block <= prose.sentences[n - 1].block + 3]
    unexplained = request.kind == "why" and not features["cause"]
    return positions + [n for n in prose.following(position)[:1] if unexplained and says("cause", prose.text(n))]


def _heading(request: Request, passage: _Passage) -> str:
    """The heading above it, where that alone names something asked, or says whose reason it is."""
    candidate, unsaid = passage.candidate, request.terms - set(terms(passage.text))
    headings = [heading.rstrip(":.") for heading in candidate.prose.sentences[candidate.position].section[-2:]]
    headings = [heading for heading in headings if len(heading) <= LONGEST_HEADING]
    needed = [heading for heading in headings if unsaid.intersection(terms(heading))]
    needed = needed if candidate.features["cover_own"] < 0.75 or request.owners else []
    if request.kind == "why":
        needed = [heading for heading in headings if candidate.prose.parts_named(terms(heading))] + needed
    return f"{needed[0]}: " if needed else ""
