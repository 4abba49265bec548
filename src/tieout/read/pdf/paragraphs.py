"""Lines of text as paragraphs, each with the look by which the outline tells a heading."""

from collections.abc import Iterator
from functools import reduce
from itertools import takewhile

from tieout.core.document import Block
from tieout.read.outline import Draft, Look, is_statement_title, is_subtitle
from tieout.read.pdf.lines import Line
from tieout.read.pdf.sheet import place_of
from tieout.read.pdf.tokens import HEADING_NUMBER, LIST_MARK, run_together, runs_on

_SENTENCE_ENDS = (".", ":", "?", "!", ".”", '."', ".)")


def leading_of(lines: list[Line]) -> float:
    """The document's usual distance between the lines of a paragraph, in ems."""
    pitches = sorted(line.pitch for line in lines if line.pitch and line.text[0].islower() and len(line.spans) == 1)
    return min(max(pitches[len(pitches) // 2], 1.15), 2.4) if pitches else 1.25


def paragraphs_of(lines: list[Line], stretch: range, leading: float) -> Iterator[tuple[int, Draft]]:
    """Each paragraph in a stretch of the lines, with the index of its first."""
    start = stretch.start
    for end in range(start + 1, stretch.stop + 1):
        if end == stretch.stop or not _continues(lines[end - 1], lines[end], end - start == 1, leading):
            yield start, _draft(lines[start:end])
            start = end


def _continues(above: Line, line: Line, opens: bool, leading: float) -> bool:
    if line.listed or abs(line.size - above.size) > 0.08 * line.size or (HEADING_NUMBER.match(line.text) and line.bold):
        return False
    if opens and HEADING_NUMBER.fullmatch(above.text) and above.text[0] not in "Pp" and above.bold and line.bold:
        return (line.pitch or 0) < 3  # "Note 1." over its title
    ended = above.text.endswith(_SENTENCE_ENDS)
    first = line.text.partition(" ")[0]
    if LIST_MARK.fullmatch(first) and (ended or line.spans[0].words[0].raised or not first[-2:-1].isalnum()):
        return False
    goes_on = not ended and runs_on(above.text, line.text) and not is_subtitle(line.text)
    if line.pitch is None:
        is_cut = above.text.count(" ") > (11 if opens else 4) and not (line.is_centred or line.italic or above.bold)
        return not ended and above.bold == line.bold and (goes_on or (is_cut and _is_full(above, line)))
    if line.pitch > (1.5 if goes_on else 1.22) * leading:
        return False
    if goes_on:
        return not (opens and above.bold and not line.bold and not _is_full(above, line))
    emphasised = above.bold or above.italic
    if opens and emphasised and (is_subtitle(line.text) or is_statement_title(line.text)):
        return False
    if (above.bold, above.italic) != (line.bold, line.italic) and (ended or (opens and not _is_full(above, line))):
        return False
    if ended and not opens and line.left > above.left + line.size:
        return False
    # Text in a box or a ragged column is narrower than the margins say.
    mid_sentence = not (ended or emphasised) and above.text.count(" ") > 3 and abs(above.left - line.left) < 1
    return _is_full(above, line) or (
        mid_sentence
        and (not opens or (above.right > line.right - 3 * line.size and above.text.rpartition(" ")[2].islower()))
    )


def _is_full(above: Line, line: Line) -> bool:
    """Whether the line's first word would not have fitted on the line above."""
    word = line.spans[0].words[0]
    left, right = above.margins
    slack = 2 * line.size + 0.04 * (right - left)  # margins are ragged, and some text is inset
    return above.right + word.right - word.left + slack > right and above.right - above.left > 0.5 * (right - left)


def _draft(lines: list[Line]) -> Draft:
    first = lines[0]
    shown = [first, *takewhile(lambda line: line.pitch is not None, lines[1:])]  # a place is within one column
    place = place_of([span for line in shown for span in line.spans], first.frame)
    text = reduce(run_together, (line.text for line in lines))
    marks = tuple(mark for line in lines for span in line.spans for mark in span.marks)
    look = Look(
        size=round(first.size * 2) / 2,
        bold=all(line.bold for line in lines),
        italic=all(line.italic for line in lines),
        underline=all(map(_is_underlined, lines)),
        centered=first.is_centred,
    )
    words = (word for line in lines for span in line.spans for word in span.words)
    lead = list(takewhile(lambda word: word.bold or word.italic, words))
    return Draft(Block("paragraph", text, place, marks=marks), look, " ".join(text.split()[: len(lead)]))


def _is_underlined(line: Line) -> bool:
    return any(
        rule.drawn
        and abs(rule.left - line.left) < 2
        and abs(rule.right - line.right) < 4
        and rule.y - line.baseline < 4
        for rule in line.rules
    )
