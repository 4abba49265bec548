"""What the network of owners is taught: by hidden tags where a table has them, and by a few safe signs elsewhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from tieout.core.fact import OwnerKind
from tieout.core.ledger import Ledger, node_id
from tieout.ledger.build import build_ledger
from tieout.ledger.owners.axes import Member, members_of
from tieout.ledger.owners.names import key_of, name_in, name_of_member, share_printed
from tieout.ledger.owners.outline import Caption, Outline, Role
from tieout.ledger.owners.tagged import Tagged, naming_captions
from tieout.ledger.tables.wording import is_only_period
from tieout.ledger.wordlists import word_set
from tieout.read import read
from tieout.store.derive import Original
from training.corpus import company_of, without_tags

COMMON_TO = 3  # companies
_PERSON = re.compile(r"^(?:Mr|Mrs|Ms|Dr|Sir)\b|^[A-Z][a-z]+ [A-Z]\. [A-Z][a-z]+|, (?:Chief|President|Director|C.O)\b")
_MAY_HAVE_PARTS = re.compile(r"sales|revenue|segment|plan|pension|option|award|stock|acqui|debt|borrowing", re.I)

Key = tuple[str, ...]


class Lesson(NamedTuple):
    """A filing as a reader with no tags sees it, beside the parts that its tags name."""

    ledger: Ledger
    members: Mapping[str, tuple[Member, ...]]  # by the id of each tagged cell; none for the whole company's


class Labels(NamedTuple):
    """By position in an outline. What nothing teaches is left out."""

    kinds: dict[int, OwnerKind | None]  # of the owner that a caption names
    parts: dict[int, bool]  # whether a series is a part's


def lesson_of(file: Original) -> Lesson:
    """A cell with several tags is taken at the widest of them."""
    document, digest = read(file.content, file.filename), file.digest
    cells = (cell for block in document.blocks for row in block.rows for cell in row if cell.tags)
    members = {
        node_id("f", digest, cell.place): min((members_of(tag.members) for tag in cell.tags), key=len) for cell in cells
    }
    return Lesson(build_ledger(without_tags(document), file.name, digest), members)


def labels_of(lesson: Lesson, outline: Outline, commonplace: Set[Key]) -> Labels:
    labels = _from_tags(lesson, outline)
    names = _segments_in_prose(lesson.ledger, outline) | _names(outline, labels)
    # Filers leave off members that a table makes obvious, so words that name a part elsewhere are no counter-example.
    for number, caption in enumerate(outline.captions):
        if labels.kinds.get(number, "") is None and len(key := _key(caption)) > 1 and key in names:
            del labels.kinds[number]
    _add_untagged_tables(labels, lesson, outline, names, commonplace)
    return labels


def commonplace_captions(lessons: Iterable[Lesson]) -> set[Key]:
    """The captions that several companies print, and that hardly any of them tags as a part's name."""
    printers: defaultdict[Key, set[str]] = defaultdict(set)
    taggers: defaultdict[Key, set[str]] = defaultdict(set)
    for lesson in lessons:
        outline, company = Outline(lesson.ledger), company_of(lesson.ledger.name)
        for caption in outline.captions:
            printers[_key(caption)].add(company)
        for key in _names(outline, _from_tags(lesson, outline)):
            taggers[key].add(company)
    return {
        key
        for key, companies in printers.items()
        if len(companies) >= COMMON_TO + 10 * len(taggers[key]) and word_set("places").isdisjoint(key)
    }


def _key(caption: Caption) -> Key:
    return key_of(name_in(caption.text)) if caption.role <= Role.COLUMN else ()


def _names(outline: Outline, labels: Labels) -> dict[Key, OwnerKind]:
    return {key: kind for number, kind in labels.kinds.items() if kind and (key := _key(outline.captions[number]))}


def _segments_in_prose(ledger: Ledger, outline: Outline) -> dict[Key, OwnerKind]:
    called = Counter(
        key_of(name)
        for sentence in ledger.sentences
        if " segment" in sentence.text
        for name in re.findall(r"\b(?:[Tt]he|[Oo]ur) ([A-Z][\w&]*(?: (?:and |& )?[A-Z][\w&]*)*) segment", sentence.text)
    )
    return {key: "segment" for key in map(_key, outline.captions) if key and called[key] > 1}


def _from_tags(lesson: Lesson, outline: Outline) -> Labels:
    tagged, labels = _tagged_series(lesson, outline), Labels({}, {})
    for number, members in tagged.items():
        series = outline.series[number]
        labels.kinds.update(dict.fromkeys(outline.within(series) + outline.around[series.table]))
        labels.parts[number] = bool(members)
    for (number, member), caption in naming_captions(outline, tagged).items():
        around = outline.around[outline.series[number].table]
        echoes = [
            each
            for each in around
            if caption in around and share_printed(member.name, outline.captions[each].text) > 0.5
        ]
        labels.kinds.update(dict.fromkeys((*echoes, caption), member.kind))
    return labels


def _tagged_series(lesson: Lesson, outline: Outline) -> Tagged:
    """The members of each series. One with no tags, as in MD&A, has those of a tagged series with the same figures."""
    tagged, by_figure = {}, defaultdict(set)
    figures = outline.figures
    for number, series in enumerate(outline.series):
        if told := [lesson.members[fact.id] for fact in series.facts if fact.id in lesson.members]:
            tagged[number] = Counter(told).most_common(1)[0][0]
            for figure in figures[number]:
                by_figure[figure].add(tagged[number])
    tables = {outline.series[number].table for number in tagged}
    for number, own in enumerate(figures):
        twins = [by_figure[figure] for figure in own if figure in by_figure]
        if outline.series[number].table not in tables and 2 * len(twins) > len(own) and len(set().union(*twins)) == 1:
            [tagged[number]] = twins[0]
    return tagged


def _add_untagged_tables(
    labels: Labels, lesson: Lesson, outline: Outline, names: Mapping[Key, OwnerKind], commonplace: Set[Key]
) -> None:
    """Tags never cover pay, share prices or ratios, and the network would take their rows for products."""
    tagged = {each.table for each in outline.series if any(fact.id in lesson.members for fact in each.facts)}
    members = {member for each in lesson.members.values() for member in each}
    their_words = {word for member in members for word in key_of(name_of_member(member.name))} | word_set("places")
    is_plain = [
        not any(_MAY_HAVE_PARTS.search(outline.captions[each].text) for each in around) for around in outline.around
    ]
    for number, caption in enumerate(outline.captions):
        if caption.table in tagged or caption.role > Role.COLUMN or number in labels.kinds:
            continue
        key = _key(caption)
        if key in commonplace or is_only_period(caption.text) or _PERSON.search(caption.text) or not key:
            labels.kinds[number] = None
        elif key in names:
            labels.kinds[number] = names[key]
        elif members and is_plain[caption.table] and their_words.isdisjoint(key):
            labels.kinds[number] = None
    for number, series in enumerate(outline.series):
        if series.table not in tagged and number not in labels.parts:
            kinds = [labels.kinds.get(each, "") for each in outline.within(series)]
            is_plain_enough = is_plain[series.table] or outline.tables[series.table].statement
            if any(kinds) or (is_plain_enough and set(kinds) == {None}):
                labels.parts[number] = any(kinds)
