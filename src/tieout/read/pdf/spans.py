"""Words to spans: overprints dropped, raised marks attached, leaders removed, and a cut at every wide gap."""

import re
from operator import attrgetter

from tieout.read.pdf.sheet import Span, Word
from tieout.read.pdf.tokens import AMOUNT, CLOSER, CURRENCY, MARK

_LEADER = re.compile(r"[.…·_]{4,}|…{2,}")
_TYPED_RULE = re.compile(r"[-=_─═]{4,}")
_MAY_LEAD = re.compile(r"[-=_─═.…·](?:[-=_─═.…·]{3}|…| \. \.)")  # a quick first look for either
_RAISED_TEXT = re.compile(r"®|™|©|TM|SM|st|nd|rd|th|[,()]")
_MARK_NAME = re.compile(r"\w+|[*†‡§#]+")
_OPENER = re.compile(r"[A-Z\d$£€]")
_SIGNS = ("$", "£", "€")
_LEFT = attrgetter("left")


def spans_of(words: list[Word]) -> list[Span]:
    bands = _bands(words)
    _attach_raised(bands)
    return [span for band in bands if band for span in _cut(_without_leaders(_without_overprints(band)))]


def span_of(words: list[Word]) -> Span:
    """The span of some words, with their raised marks set aside. A mark that leads the text stays, in brackets."""
    text = ""
    marks: list[str] = []
    last = words[0]
    for word in words:
        if word.raised and (MARK.fullmatch(word.text) or word.text in ",()"):
            names = _MARK_NAME.findall(word.text)
            if text:
                marks += names
            else:
                text = " ".join(f"({name})" if name.isalnum() else name for name in names)
        elif text and (word.space or word.left - last.right > 0.21 * word.size or _is_new_word(last, word)):
            text += f" {word.text}"
        else:
            text += word.text
        last = word
    return Span(words, text or words[0].text, tuple(marks))


def _is_new_word(last: Word, word: Word) -> bool:
    """Across a gap that is narrow for a space."""
    if len(word.text) == 1 and "b" <= word.text <= "z":  # a word's last letter, nudged away as by a link's anchor
        return False
    if (
        last.text in ("of", "if")
        or (last.text[-1].islower() and _OPENER.match(word.text) and not word.raised)
        or (last.raised and word.text[0].isalnum())
    ):
        return True
    return word.left - last.right > (0.12 if last.text.endswith("-") or word.raised else 0.05) * word.size


def _bands(words: list[Word]) -> list[list[Word]]:
    """Words that share a baseline, from the top."""
    bands: list[list[Word]] = []
    limit = float("-inf")
    for word in sorted(words, key=attrgetter("baseline")):
        if word.baseline > limit:
            bands.append([])
            limit = word.baseline + 0.15 * min(word.size, 12)
        bands[-1].append(word)
    for band in bands:
        band.sort(key=_LEFT)
    return bands


def _attach_raised(bands: list[list[Word]]) -> None:
    """Move each small raised word to the line that it belongs to. Files often draw them long after that line."""
    for index, band in enumerate(bands):
        for lower in bands[index + 1 : index + 4]:
            if not band or lower[0].baseline - band[0].baseline > 0.7 * lower[0].size:
                break
            size = max(word.size for word in lower)
            for word in [word for word in band if word.size < 0.93 * size]:
                if (MARK.fullmatch(word.text) or _RAISED_TEXT.fullmatch(word.text)) and _has_host(
                    word, lower, len(band) == 1
                ):
                    word.raised = True
                    band.remove(word)
                    lower.append(word)
            lower.sort(key=_LEFT)


def _has_host(word: Word, band: list[Word], alone: bool) -> bool:
    for other in band:
        before, after = word.left - other.right, other.left - word.right
        if other.raised:
            if -1 < before < other.size:
                return True
        elif word.size < 0.93 * other.size and 0.1 < (other.baseline - word.baseline) / other.size < 0.7:
            leads = alone and other is band[0] and -0.3 < after / other.size < 4
            if -0.3 < before / other.size < 1.2 or -0.3 < after / other.size < 0.6 or leads:
                return True
    return False


def _without_overprints(band: list[Word]) -> list[Word]:
    """Text printed twice, a hair apart, is one bold text."""
    kept = band[:1]
    for word in band[1:]:
        last = kept[-1]
        if word.left - last.left < 0.15 * word.size and word.text == last.text:
            last.bold = True
        else:
            kept.append(word)
    return kept


def _without_leaders(band: list[Word]) -> list[Word]:
    printed = " ".join([word.text for word in band])
    if not _MAY_LEAD.search(printed):
        return band
    dots = [not word.text.strip(".…·") for word in band]
    kept = []
    for index, word in enumerate(band):
        if _TYPED_RULE.fullmatch(word.text) or (dots[index] and sum(dots[max(index - 1, 0) : index + 2]) > 1):
            continue
        pitch, start = (word.right - word.left) / len(word.text), 0
        for piece in filter(None, _LEADER.split(word.text)):
            start = word.text.index(piece, start)
            end = start + len(piece)
            # Dots are narrow, so a piece's width is better judged from its letters than from its share of the word.
            width = word.right - word.left if piece == word.text else len(piece) * max(pitch, 0.5 * word.size)
            left = word.right - width if start and end == len(word.text) else word.left + start * pitch
            kept.append(Word(piece, left, left + width, word.baseline, word.size, word.bold, word.italic, word.space))
            kept[-1].raised = word.raised
    return kept


def _cut(band: list[Word]) -> list[Span]:
    spans, start = [], 0
    for index in range(1, len(band)):
        last, word = band[index - 1], band[index]
        gap = word.left - last.right
        if (gap > 0.3 * word.size or not word.space) and _is_apart(last, word, gap, leads=index - start == 1):
            if index - start > 1 and last.text in _SIGNS and AMOUNT.fullmatch(word.text):
                spans.append(span_of(band[start : index - 1]))  # a long label ran up to the next cell's sign
                start = index - 1
            spans.append(span_of(band[start:index]))
            start = index
    return [*spans, span_of(band[start:])] if band else []


def starts_figure(last: str, text: str) -> bool:
    """Whether a text opens the next column's figure, however close it is to the last."""
    if text[0] not in "$£€¥(" or not AMOUNT.fullmatch(last):
        return False
    return bool(CURRENCY.fullmatch(text) or ("," in text and last[-1] != "," and AMOUNT.fullmatch(text)))


def _is_apart(last: Word, word: Word, gap: float, leads: bool) -> bool:
    em = max(last.size, word.size)
    if word.raised:
        return gap > 1.2 * em
    if last.raised and leads:
        return gap > 4 * em
    if gap < 1.15 * word.space:
        return False
    if starts_figure(last.text, word.text):
        return not word.space or gap > 0.35 * em
    if gap < 0.3 * em:
        return False
    if CLOSER.fullmatch(word.text) or CURRENCY.fullmatch(last.text):
        return gap > em
    if AMOUNT.fullmatch(last.text) and (AMOUNT.fullmatch(word.text) or CURRENCY.fullmatch(word.text)):
        return gap > (0.8 if last.text.endswith(",") else 0.35) * em
    return gap > (1.0 if word.space else 0.7) * em
