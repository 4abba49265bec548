"""Characters to words, by where they are printed: a file's own spaces are only a hint."""

import ctypes
import re
from itertools import compress, repeat
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from tieout.read.ligatures import SPELLINGS, ligature_between
from tieout.read.pdf import native
from tieout.read.pdf.native import Floats, Handle
from tieout.read.pdf.sheet import Frame, Word

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


def _table(letters: str) -> NDArray[np.bool_]:
    """For testing a whole array of codes at once. Any code past the table takes its last entry."""
    table = np.zeros(0x10000, np.bool_)
    table[[ord(letter) for letter in letters]] = True
    return table


# Code 2 is not blank: it is PDFium's for a hyphen at the end of a line.
_BLANK = _table("".join(map(chr, (0, 1, *range(3, 33), 0xA0, *range(0x2000, 0x2010), 0x202F, 0x3000, 0xFEFF))))
_LOWER, _UPPER = _table(ascii_lowercase), _table(ascii_uppercase)
_KERNED = _table("ATVWY")
_OVERHANGING = _table("fjﬀ")  # their ink can reach across a real space
_SIGN, _CELL_END = _table("$£€¥"), _table(f"0123456789)—{ascii_lowercase}")
_DIGIT = _table(digits)
_CONTROL = _table("".join(map(chr, (*range(9), 11, 12, *range(14, 32), *range(0x7F, 0xA0)))))
_BULLETS = "\uf0b7\uf0a7\uf0d8\uf0fc\uf06c\uf06e\uf09f"  # Symbol and Wingdings
_PRIVATE = _table("".join(map(chr, range(0xE000, 0xF900)))) & ~_table(_BULLETS)
_NAMELESS = 0xFFFE  # PDFium's text has it for a glyph whose code is 0, and for a hyphen at the end of a line
# Noncharacters stand in for the ligatures that were inferred, which are not spelt out with the others.
_INFERRED = {glyph: 0xFDD0 + index for index, glyph in enumerate(SPELLINGS)}
_SPELLINGS = (
    SPELLINGS
    | {chr(code): glyph for glyph, code in _INFERRED.items()}
    | dict.fromkeys("\x02\xad\ufffe\u2010\u2011", "-")
    | dict.fromkeys(_BULLETS, "•")
)
_BOLD = re.compile(r"bold|black|heavy|demi|semib|[-,]bd|-medi", re.I)
_ITALIC = re.compile(r"ital|obli|(?-i:It)$", re.I)
_ANONYMOUS = re.compile(r"(?:^|\+)(?:F\d+|TT[0-9A-Fa-ft]+|Font\d*)?$")
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_SLANT = 0.3  # of a quarter turn: text further from the level is a watermark or a chart's label


def words_of(textpage: Any, frame: Frame) -> dict[int, list[Word]]:
    """A page's words, under the quarter turns that make them upright."""
    text = native.handle_of(textpage.raw)
    codes = _codes(textpage, text)
    chars = np.flatnonzero(~_BLANK.take(codes, mode="clip"))
    if not len(chars):
        return {}
    directions = _directions(text, chars)
    found = {}
    for turns in np.flatnonzero(np.bincount(directions[directions >= 0])).tolist():
        turned = Frame(frame.page, frame.crop, frame.rotation, turns)
        if words := _words(text, codes, chars[directions == turns], turned):
            found[turns] = words
    return found


def _codes(textpage: Any, text: Handle) -> NDArray[np.uint32]:
    count = max(textpage.count_chars(), 0)
    units = np.zeros(2 * count + 1, np.uint16)
    written = pdfium.FPDFText_GetText(textpage, 0, count, units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort)))
    codes = units[:count].astype(np.uint32)
    if written != count + 1 or ((codes >= 0xD800) & (codes < 0xE000)).any():  # not one unit a character
        codes = np.fromiter(map(native.char_code, repeat(text), range(count)), np.uint32, count)
        codes[((codes >= 0xD800) & (codes < 0xE000)) | (codes > 0x10FFFF)] = 0xFFFD
    codes[_unmapped(text, codes)] = 0xFFFD
    for char in np.flatnonzero(codes == _NAMELESS).tolist():
        before, after = ("".join(map(chr, side)) for side in (codes[:char][-12:], codes[char + 1 :][:12]))
        if not native.char_code(text, char) and (glyph := ligature_between(before, after)):
            codes[char] = _INFERRED[glyph]
    return codes


def _unmapped(text: Handle, codes: NDArray[np.uint32]) -> list[int]:
    """The glyphs that print something which the font does not name. Dropping one could drop a figure's sign."""
    found = []
    controls = np.flatnonzero(_CONTROL.take(codes, mode="clip")).tolist()
    if controls := [char for char in controls if codes[char] != 2 or native.char_is_unmapped(text, char)]:
        left, right, bottom, top = native.char_inks(text, controls).T
        found += np.compress(np.minimum(right - left, top - bottom) > 0.1, controls).tolist()
    for char in np.flatnonzero(_PRIVATE.take(codes, mode="clip")).tolist():
        if _DIGIT.take(codes[max(char - 1, 0) : char + 3], mode="clip").any():  # elsewhere it is a bullet or a tick
            found.append(char)
    return found


def _directions(text: Handle, chars: Indices) -> Indices:
    """Each character's quarter turns, or -1 where it is slanted. One look at each run of characters is enough."""
    starts = np.diff(chars, prepend=-2) > 1
    radians = list(map(native.char_angle, repeat(text), chars[starts].tolist()))
    if not any(radians):
        return np.zeros(len(chars), np.intp)
    angles = np.nan_to_num(radians) / (np.pi / 2)
    turns = np.where(np.abs(angles - angles.round()) < _SLANT, -angles.round() % 4, -1).astype(np.intp)
    return np.asarray(turns[np.cumsum(starts) - 1])


def _words(text: Handle, codes: NDArray[np.uint32], chars: Indices, frame: Frame) -> list[Word]:
    probes = np.flatnonzero(~_mid_word(codes)[chars])
    boxes = frame.boxes(native.char_boxes(text, chars[probes].tolist()))
    leading = _word_starts(boxes, chars[probes], np.minimum(codes[chars[probes]], 0xFFFF), np.diff(probes) == 1)
    starts = probes[leading]
    lefts, rights = boxes[leading, 0], np.maximum.reduceat(boxes[:, 2], leading)
    baselines = frame.points(native.char_origins(text, chars[starts].tolist()))[:, 1]
    sizes, bolds, italics = _looks(text, chars[starts], boxes[leading, 3] - boxes[leading, 1])
    spaces = _spaces(text, codes, chars[starts], frame)
    width, height = frame.size
    measures = (measure.tolist() for measure in (lefts, rights, baselines, sizes, bolds, italics, spaces))
    shown = (rights > 0) & (lefts < width) & (baselines > 0) & (baselines < height + sizes) & (sizes > 1.2)
    return list(compress(map(Word, _spelt(codes[chars], starts), *measures), shown.tolist()))


def _spelt(codes: NDArray[np.uint32], starts: Indices) -> list[str]:
    text = np.insert(codes, starts[1:], ord("\n")).astype("<u4").tobytes().decode("utf-32-le")
    for glyph, spelling in _SPELLINGS.items():  # much quicker than str.translate, as they are rare
        text = text.replace(glyph, spelling)
    return text.split("\n")


def _mid_word(codes: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """Small letters between small letters. They are half of a page, and no word starts or ends at them."""
    lower = np.concatenate(([False], _LOWER.take(codes, mode="clip"), [False]))
    return lower[:-2] & lower[1:-1] & lower[2:]


def _word_starts(boxes: Floats, chars: Indices, codes: NDArray[np.uint32], adjacent: NDArray[np.bool_]) -> Indices:
    """Which of some characters start a word. `adjacent` is false between two with unmeasured letters between them."""
    left, top, right, bottom = boxes.T
    before, after = codes[:-1], codes[1:]
    height = np.maximum(bottom - top, 0.1)
    unit = np.maximum(height[1:], height[:-1])
    gap = adjacent * (left[1:] - right[:-1]) / unit
    spaced = (np.diff(chars) > 1) & (
        (np.abs(gap) > 0.03) | _OVERHANGING[before] | _OVERHANGING[after] | (_LOWER[before] & ~_LOWER[after])
    )
    moved = (np.abs(np.diff(bottom)) > 0.2 * unit) | (left[1:] < left[:-1] - 0.3 * unit)
    next_cell = _CELL_END[before] & _SIGN[after]
    # Kerning narrows the gap before some capitals so much that PDFium sees no space there.
    letter_spacing = np.maximum(np.roll(gap, 1), 0)
    kerned = _KERNED[after] & (gap - letter_spacing > np.where(_UPPER[before], 0.1, 0.06))
    return np.flatnonzero(np.append(True, adjacent & (spaced | moved | next_cell | kerned | (gap > 0.3))))


def _looks(text: Handle, chars: Indices, heights: Floats) -> tuple[Floats, Flags, Flags]:
    """The size of each character, and whether it is bold or italic. Those of one text object share all three."""
    objects = np.array(list(map(native.char_object, repeat(text), chars.tolist())), np.uint64)
    distinct, firsts, owners = np.unique(objects, return_index=True, return_inverse=True)
    fonts = list(map(native.object_font, distinct.tolist()))
    styles = {font: _style(font) for font in set(fonts)}
    bolds, italics = np.array([styles[font] for font in fonts])[owners].T
    sizes = _sizes(text, chars[firsts].tolist())[owners]
    return np.where((sizes > heights / 4) & (sizes < heights * 4), sizes, heights).round(2), bolds, italics


def _sizes(text: Handle, chars: list[int]) -> Floats:
    """The size as printed: a font's nominal size means nothing without the matrix that scales it."""
    a, b, c, d = native.char_matrices(text, chars)[:, :4].T
    scale = np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)
    return np.asarray(np.abs(list(map(native.char_size, repeat(text), chars))) * scale)


def _style(address: int | None) -> tuple[bool, bool]:
    if address is None:
        return False, False
    font, buffer = ctypes.cast(address, pdfium.FPDF_FONT), ctypes.create_string_buffer(256)
    pdfium.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name, flags = buffer.value.decode("latin-1"), max(pdfium.FPDFFont_GetFlags(font), 0)
    if _ANONYMOUS.search(name) and (style := _embedded_style(font)):
        return bool(style & 1), bool(style & 2)
    return bool(_BOLD.search(name) or flags & _BOLD_FLAG), bool(_ITALIC.search(name) or flags & _ITALIC_FLAG)


def _embedded_style(font: Any) -> int:
    """The style bits in an embedded TrueType font's `head` table, for print drivers that hide the font's name."""
    length = ctypes.c_size_t()
    pdfium.FPDFFont_GetFontData(font, None, 0, length)
    buffer = (ctypes.c_uint8 * length.value)()
    pdfium.FPDFFont_GetFontData(font, buffer, length.value, length)
    data = bytes(buffer)
    entry = data.find(b"head", 12, 512)
    if entry < 0:
        return 0
    table = int.from_bytes(data[entry + 8 : entry + 12])
    return int.from_bytes(data[table + 44 : table + 46])


def _spaces(text: Handle, codes: NDArray[np.uint32], firsts: Indices, frame: Frame) -> Floats:
    """The width of the space before each word. Those that PDFium makes up have none."""
    before = np.maximum(firsts - 1, 0)
    boxes = frame.boxes(native.char_boxes(text, before.tolist()))
    return np.where((codes[before] == 32) | (codes[before] == 0xA0), boxes[:, 2] - boxes[:, 0], 0)
