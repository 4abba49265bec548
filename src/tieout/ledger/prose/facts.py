"""One fact for each amount in a document's sentences."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from itertools import chain, groupby

from tieout.core.document import Block, Document, Place, Tag
from tieout.core.ledger import Fact, Profile, Sentence, node_id
from tieout.core.period import Period
from tieout.ledger.amounts import Amount, find_amounts
from tieout.ledger.periods import Mention, find_periods
from tieout.ledger.prose.dating import Dater
from tieout.ledger.prose.scale import Scales, declared_scales, rescaled, table_scales
from tieout.ledger.prose.series import Series, series_of, stated_zeros
from tieout.ledger.prose.sieve import describes_a_noun, is_a_figure, model_numbers
from tieout.ledger.prose.wording import item_labels, wordings_of
from tieout.ledger.sentences import CELL_JOINT

LONGEST_SENTENCE = 4000  # beyond this it is a table that lost its grid, and its numbers have no grammar
_NOTED = re.compile(r"\b(?:unaudited|restated|non-GAAP|pro forma|adjusted)\b", re.IGNORECASE)


def prose_facts(
    document: Document, sentences: Sequence[Sentence], cells: Sequence[Fact], profile: Profile, name: str, digest: str
) -> list[Fact]:
    """The facts of `sentences`, in order. `cells` are the tables' facts, and `name` is the document's."""
    scales, models = declared_scales(document), model_numbers(sentences)
    by_anchor = {fact.id.partition("_")[2]: fact for fact in cells}
    places = _shifted_places(document)
    facts: list[Fact] = []
    context = _Context(profile)
    for index, group in groupby(sentences, lambda sentence: sentence.block):
        block = document.blocks[index]
        # A list item carries on from the sentence that leads into it; any other block starts afresh.
        context = context if _carries_on(block) else _Context(profile, _heading_periods(block.section[-2:], profile))
        for sentence in group:
            scale = Scales(money=scales[index])
            if figures := _row_figures(block, sentence, by_anchor):
                # An amount in a row's label is for the row's periods, and in the table's scale.
                periods = dict.fromkeys(fact.period for fact in figures if fact.value and fact.period)
                context = _Context(profile, list(periods))
                scale = table_scales(document.blocks[max(0, index - 3) : index + 1], figures)
            if len(sentence.text) > LONGEST_SENTENCE:
                continue
            if amounts := _figures_in(sentence, profile, scale, models):
                found, subject = _sentence_facts(sentence, amounts, profile, name, digest, context.periods())
                facts += _with_first_ids(_with_tags(found, sentence, block), sentence, places, digest)
                context = _Context(profile, subject or context.periods())
            else:
                context.since.append(sentence.text)
    return facts


@dataclass(slots=True)
class _Context:
    """The periods that the text so far is about. Most sentences have no figure, and are only read if one follows."""

    profile: Profile
    known: Sequence[Period] = ()
    since: list[str] = field(default_factory=list)

    def periods(self) -> Sequence[Period]:
        for text in reversed(self.since):
            mentions = _periods_in(text, self.profile)
            if mentions and (subject := Dater(text, mentions, (), self.profile, ()).subject):
                self.known = subject
                break
        self.since.clear()
        return self.known


def _periods_in(text: str, profile: Profile) -> list[Mention]:
    return find_periods(text, profile.calendar, profile.period_end, looks_on=True)


def _carries_on(block: Block) -> bool:
    first = block.text[:1] or next((row[0].text[:1] for row in block.rows if row), "")
    return first in tuple("•●▪◦") or (first.islower() and block.place.page is None)


def _row_figures(block: Block, sentence: Sentence, by_anchor: Mapping[str, Fact]) -> list[Fact]:
    """The figures of the row that the sentence is the label of."""
    if not block.rows or CELL_JOINT in sentence.text:
        return []
    anchor, _ = _place_of(sentence)
    row = next((row for row in block.rows if row and row[0].place.anchor == anchor), ())
    return [by_anchor[cell.place.anchor] for cell in row if cell.place.anchor in by_anchor]


def _place_of(sentence: Sentence) -> tuple[str, int]:
    """The anchor of its block or cell, and its offset there."""
    anchor, _, offset = sentence.id.partition("_")[2].rpartition("c")
    return anchor, int(offset)


@lru_cache(maxsize=1)  # for the blocks of one section
def _heading_periods(headings: tuple[str, ...], profile: Profile) -> list[Period]:
    """The period of a heading such as "2024 compared with 2023"."""
    for heading in reversed(headings):
        for mention in _periods_in(heading, profile)[:1]:
            if mention.period.start and profile.form and mention.period.start > (profile.period_end or date.max):
                continue  # a headline may announce the next dividend, over this quarter's results
            if mention.kind in ("year", "span") and not re.search(r"(?i)plan|notes|act\b|program|facility", heading):
                return [mention.period]
    return []


def _figures_in(sentence: Sentence, profile: Profile, scale: Scales, models: set[str]) -> list[Amount]:
    text = sentence.text
    amounts = [rescaled(text, amount, scale) for amount in find_amounts(text, profile.currency)]
    amounts = sorted(amounts + stated_zeros(text, profile.currency), key=lambda amount: amount.start)
    return [
        amount for amount in amounts if is_a_figure(sentence, amount) and text[amount.start : amount.end] not in models
    ]


def _sentence_facts(
    sentence: Sentence, amounts: Sequence[Amount], profile: Profile, name: str, digest: str, context: Sequence[Period]
) -> tuple[list[Fact], Sequence[Period]]:
    """The facts, and the periods that the sentence is about."""
    text = sentence.text
    mentions = _periods_in(text, profile)
    mentions = [m for m in mentions if not any(m.start < a.end and a.start < m.end for a in amounts)]
    # A coupon or a term is read apart, so that it stays in the label of "$5 million of 4% notes".
    apart = [amount for amount in amounts if describes_a_noun(text, amount)]
    parts = series_of(text, [amount for amount in amounts if amount not in apart], mentions)
    dater = Dater(text, mentions, parts, profile, context)
    facts = list(_series_facts(sentence, parts, dater, profile, name, digest))
    for amount in apart:
        alone = [replace(series, before="") for series in series_of(text, [amount], mentions)]
        facts += _series_facts(sentence, alone, Dater(text, mentions, alone, profile, context), profile, name, digest)
    return sorted(facts, key=lambda fact: fact.position), dater.subject


def _series_facts(
    sentence: Sentence, parts: Sequence[Series], dater: Dater, profile: Profile, name: str, digest: str
) -> Iterator[Fact]:
    text, (anchor, offset) = sentence.text, _place_of(sentence)
    notes = tuple(dict.fromkeys(word.lower().replace("gaap", "GAAP") for word in _NOTED.findall(text)))
    notes += ("forward-looking",) if dater.looks_ahead else ()
    for series, wording, whens in zip(parts, wordings_of(parts), dater.dates(), strict=True):
        label = wording.label or (sentence.section[-1] if sentence.section else "")
        items = item_labels(label, len(whens)) if len(whens) > 1 and len(set(whens)) == 1 else None
        for position, (amount, when) in enumerate(zip(series.amounts, whens, strict=True)):
            yield Fact(
                id=node_id("f", digest, Place(anchor), offset + amount.start),
                company=profile.company,
                document=name,
                page=sentence.page,
                section=sentence.section,
                origin="figure" if sentence.kind == "figure" else "text",
                label=items[position] if items else label,
                path=(wording.subject,) if wording.subject and not wording.subject.startswith(label) else (),
                column=when.column or wording.direction,
                notes=notes,
                text=text[amount.start : amount.end],
                value=amount.value,
                unit=amount.unit,
                start=when.period.start if when.period else None,
                end=when.period.end if when.period else None,
                scale=amount.scale,
                qualifier="change" if wording.direction else "",
                source=sentence.id,
                position=(0, amount.start),
                box=sentence.box,
            )


def _shifted_places(document: Document) -> dict[str, Place]:
    cells = (cell.place for block in document.blocks for row in block.rows for cell in row)
    return {place.anchor: place for place in chain(cells, (block.place for block in document.blocks)) if place.shifts}


def _with_first_ids(
    facts: Iterable[Fact], sentence: Sentence, places: Mapping[str, Place], digest: str
) -> Iterable[Fact]:
    anchor, offset = _place_of(sentence)
    if (place := places.get(anchor)) is None:
        return facts
    return (replace(f, id=node_id("f", digest, place, place.first_offset(offset + f.position[1]))) for f in facts)


def _with_tags(facts: Sequence[Fact], sentence: Sentence, block: Block) -> Iterator[Fact]:
    anchor, offset = _place_of(sentence)
    cells = (cell for row in block.rows for cell in row if cell.place.anchor == anchor)
    tags = block.tags or (next((cell.tags for cell in cells), ()) if CELL_JOINT not in sentence.text else ())
    for fact in facts:
        start = offset + fact.position[1]
        own = [tag for tag in tags if start <= tag.offset < start + len(fact.text)]
        yield _tagged(fact, next((tag for tag in own if tag.period == fact.period), own[0])) if own else fact


def _tagged(fact: Fact, tag: Tag) -> Fact:
    """The tag's period and concept; and its scale, where the sentence leaves that to a note's heading."""
    fact = replace(
        fact,
        start=tag.period.start,
        end=tag.period.end,
        unit=fact.unit if tag.unit in (None, "ratio") else tag.unit,
        concept=tag.concept,
        axes=tag.members,
    )
    shift = abs(tag.value).adjusted() - abs(fact.value).adjusted()
    if shift in (3, 6, 9) and not fact.scale and abs(fact.value).scaleb(shift) == abs(tag.value):
        return replace(fact, value=fact.value.scaleb(shift), scale=shift)
    return fact
