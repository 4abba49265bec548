"""A document's quotable pieces: sentences, list items, rows of tables of words, and the text of figures."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from tieout.core.document import Block, Cell, Document, Place, Row
from tieout.core.ledger import Ledger, Sentence, Table, node_id
from tieout.ledger.numbers import parse_number
from tieout.ledger.wordlists import has_any, word_set

CELL_JOINT = " | "
LONGEST_HEADER = 70
_BULLETS = "•●▪■◦"
_STOP = re.compile(r"[.!?][\"”’')\]]*+\s++")
_STOP_OR_BULLET = re.compile(rf"{_STOP.pattern}|\s*+(?=[{_BULLETS}]\s*+\S)")
_LAST_WORD = re.compile(r"[\w.&]*$")
_OPENS_SENTENCE = re.compile(r"(?:The|We|Our|In|As|It|Its|This|These|On|For|At|During|If|However|Under|A|An)\b")
_STATES_AN_AMOUNT = re.compile(r"[$£€] ?\.?\d|\d,\d{3}")
_BULLET = re.compile(r"[^\w☒☐]{1,2}|\(?\w{1,3}[.)]")
_NODE_KINDS = {"heading": "h", "paragraph": "p", "table": "t", "figure": "g"}


def block_id(block: Block, digest: str) -> str:
    return node_id(_NODE_KINDS[block.kind], digest, block.place)


def sentences_of(document: Document, digest: str) -> list[Sentence]:
    """In reading order. Headings are left to `Sentence.section`, except on the cover, where they are the content."""
    cover_end = _cover_end(document.blocks)
    return [
        Sentence(
            id=node_id("s", digest, place, offset),
            block=index,
            page=place.page,
            section=block.section,
            text=text,
            kind="figure" if block.kind == "figure" else "sentence",
            source=block_id(block, digest),
            box=place.box,
        )
        for index, block in enumerate(document.blocks)
        if block.kind != "heading" or index < cover_end
        for place, offset, text in _pieces(block)
        if any(map(str.isalnum, text))
    ]


def headings_of(ledger: Ledger) -> Iterator[Sentence]:
    """The headings that no sentence holds, so that they can be cited. Each takes its page from what follows it."""
    placed: list[Sentence | Table] = [*ledger.sentences, *ledger.tables]
    placed.sort(key=lambda each: each.block)
    for node in ledger.nodes:
        is_run_in = node.id.endswith("h")
        index = bisect_left(placed, node.block, key=lambda each: each.block)
        if node.kind == "section" and not is_run_in and index < len(placed) and placed[index].block != node.block:
            page, section = placed[index].page, placed[index].section
            yield Sentence(id=node.id, block=node.block, page=page, section=section, text=node.title, source=node.id)


def split_sentences(text: str) -> list[tuple[int, str]]:
    """Each sentence with its offset. Text with no capitals is split at its full stops all the same."""
    cased = not text.islower()
    starts = [0]
    for stop in (_STOP_OR_BULLET if has_any(text, _BULLETS) else _STOP).finditer(text):
        if stop.start() > starts[-1] and stop.end() < len(text) and _ends_sentence(text, starts[-1], stop, cased):
            starts.append(stop.end())
    spans = zip(starts, [*starts[1:], len(text)], strict=True)
    return [(start, text[start:end].rstrip()) for start, end in spans if text[start:end].strip()]


def _ends_sentence(text: str, start: int, stop: re.Match[str], cased: bool) -> bool:
    if not stop[0].strip():
        return True
    following = text[stop.end() : stop.end() + 12]
    if following[0] in ",;:)" or (cased and following.split()[0].islower() and following[0].isalpha()):
        return False
    before = text[max(start, stop.start() - 14) : stop.start()]
    if stop.start() - start < 9 and re.fullmatch(r"(?i)(item |note )?\(?\w{1,3}\)?", before):
        return False
    word = next(_LAST_WORD.finditer(before))[0].lower()
    if word in word_set("abbreviations_before") or (len(word) == 1 and word.isalpha()):
        return bool(len(word) == 1 and _OPENS_SENTENCE.match(following))
    if word in word_set("abbreviations") or re.fullmatch(r"([a-z]\.)+[a-z]", word):
        return bool(_OPENS_SENTENCE.match(following))
    return True


def _cover_end(blocks: Sequence[Block]) -> int:
    """How many blocks the first page has, if there is more than one page."""
    first = blocks[0].place.page if blocks else None
    return next((index for index, block in enumerate(blocks[:60]) if block.place.page != first), 0)


def _pieces(block: Block) -> Iterator[tuple[Place, int, str]]:
    if block.kind == "table":
        yield from _row_pieces([row for row in block.rows if row])
    elif block.kind == "figure":
        yield from ((block.place, line.start(), line[0]) for line in re.finditer(r".+", block.text))
    else:
        yield from ((block.place, offset, text) for offset, text in split_sentences(block.text))


def _row_pieces(rows: Sequence[Row]) -> Iterator[tuple[Place, int, str]]:
    """Every row of a table of words, each cell under its header; of a table of figures, only prose and the
    labels that state an amount, as in "Dividends ($0.80 per share)".
    """
    body = rows[1:] or rows
    values = [cell.text for row in body for cell in row[1:] if cell.text.strip("$£€%() ")]
    of_words = sum(parse_number(text) is not None for text in values) <= 0.6 * len(values)
    header = _header(rows) if of_words else ()
    for row in rows:
        cells = row[1:] if len(row) > 1 and _BULLET.fullmatch(row[0].text) else row
        if len(cells) == 1 and (of_words or cells[0].text.endswith(".")):
            yield from ((cells[0].place, offset, text) for offset, text in split_sentences(cells[0].text))
        elif of_words and row is not header:
            yield row[0].place, 0, CELL_JOINT.join(_under_header(cell, header) for cell in row)
        elif not of_words and row[0].text[:1].isalpha() and _STATES_AN_AMOUNT.search(row[0].text):
            yield row[0].place, 0, row[0].text


def _header(rows: Sequence[Row]) -> Row:
    """The first row that names the columns of those below it."""
    for row in rows[:-1][:3]:
        if len(row) > 1:
            named = all(len(cell.text) <= LONGEST_HEADER and not cell.text.endswith(":") for cell in row)
            worded = all(re.search(r"[A-Za-z]{2}|^\d{4}$", cell.text) for cell in row)
            set_apart = all(cell.bold for cell in row) or len(row) > 2 or row[0].left > rows[-1][0].left
            return row if named and worded and set_apart else ()
    return ()


def _under_header(cell: Cell, header: Row) -> str:
    above = next((title for title in header if title.left < cell.right and cell.left < title.right), None)
    return f"{above.text}: {cell.text}" if above and any(map(str.isalnum, cell.text)) else cell.text
