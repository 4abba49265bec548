"""Words from a picture of a page, with the `ocr` extra."""

import gc
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from tieout.read.pdf.native import Floats
from tieout.read.pdf.sheet import Frame, Word

_LONGEST_SIDE = 2000  # pixels; about 180 to the inch on a letter page
_SURE = 0.9  # the mean confidence below which the page may be upside down
_EM = 0.72  # of the height of a box that the detector draws round a line
_GLANCE, _TILE = 800, 20  # pixels; the longer side of a quick look at a page, and the squares it is judged in
_FEW_STROKES = 400  # pixels of that look; a line of small print


class _Text(NamedTuple):
    """A run of text as the engine finds it. Corners go clockwise from the top left, in points."""

    corners: Floats
    confidence: float
    words: list[tuple[str, Floats]]


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def shows_print(page: Any, shown: Frame, typed: list[Word]) -> bool:
    """Whether there are fine strokes on plain ground, besides the typed words. A photograph seldom has both."""
    scale = _GLANCE / max(shown.size)
    grey = np.atleast_3d(page.render(scale=scale, grayscale=True).to_numpy())[:, :, 0].astype(np.int16)
    rows, columns = (side // _TILE for side in grey.shape)
    tiles = grey[: rows * _TILE, : columns * _TILE].reshape(rows, _TILE, columns, _TILE).swapaxes(1, 2)
    is_plain = (np.abs(tiles - np.median(tiles, axis=(2, 3), keepdims=True)) < 8).mean(axis=(2, 3)) > 0.5
    left, right = tiles[..., 2:-2] - tiles[..., :-4], tiles[..., 2:-2] - tiles[..., 4:]
    dark, light = (np.maximum(left, right) < -40)[is_plain].sum(), (np.minimum(left, right) > 40)[is_plain].sum()
    strokes = dark + light / 10  # light on dark is a cover's title and logo, unless there is a great deal of it
    return bool(strokes > _FEW_STROKES + scale * sum(len(word.text) * min(word.size, 12) for word in typed))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})


def recognise(page: Any, shown: Frame) -> tuple[Frame, list[Word]]:
    """The page's words, and the frame in which they are upright."""
    gc.collect(0)  # the collector is paused, and the last page's pictures are large
    turns, texts = 0, _texts(page, shown, 0)
    if _is_sideways(texts):
        turns, texts = 1, _texts(page, shown, 1)
    if texts and _confidence(texts) < _SURE:
        flipped = _texts(page, shown, turns + 2)
        if _confidence(flipped) > _confidence(texts):
            turns, texts = turns + 2, flipped
    return replace(shown, turns=(shown.turns + turns) % 4), _words(texts) if texts else []


def _texts(page: Any, shown: Frame, turns: int) -> list[_Text]:
    scale = _LONGEST_SIDE / max(shown.size)
    image = page.render(scale=scale, rotation=90 * turns).to_pil().convert("RGB")
    found = _engine()(image, return_word_box=True)
    if not getattr(found, "txts", None):
        return []
    return [
        _Text(np.array(corners) / scale, score, [(text, np.array(box) / scale) for text, _, box in words if box])
        for corners, score, words in zip(found.boxes, found.scores, found.word_results, strict=False)
    ]


def _is_sideways(texts: list[_Text]) -> bool:
    sides = [np.ptp(text.corners, axis=0) for text in texts]
    return bool(sum(height for _, height in sides) > sum(width for width, _ in sides))


def _confidence(texts: list[_Text]) -> float:
    return sum(text.confidence for text in texts) / max(len(texts), 1)


def _words(texts: list[_Text]) -> list[Word]:
    """Straighten the scan, and even out the sizes: a box's height varies with the letters in it."""
    level = _levelling(texts)
    heights = [float(np.hypot(*(text.corners[3] - text.corners[0]))) for text in texts]
    usual = float(np.median(heights))
    words = []
    for text, height in zip(texts, heights, strict=True):
        size = _EM * (height if height > 1.5 * usual else usual)
        baseline = float((text.corners @ level)[:, 1].mean()) + 0.3 * size
        line = [Word(letters, *_sides(box @ level), baseline, size, space=0.7 * size) for letters, box in text.words]
        if line:
            line[0].space = 0
        words += line
    return words


def _sides(corners: Floats) -> tuple[float, float]:
    return float(corners[:, 0].min()), float(corners[:, 0].max())


def _levelling(texts: list[_Text]) -> Floats:
    """The slight turn that stacks the texts into the fewest, fullest lines."""
    centres = np.array([text.corners.mean(axis=0) for text in texts])
    turns = [np.array([[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]]) for a in np.radians(np.linspace(-3, 3, 121))]
    tops = np.array([text.corners[1] - text.corners[0] for text in texts])

    def fit(turn: Floats) -> float:
        y, slopes = (centres @ turn)[:, 1], (tops @ turn)[:, 1]
        return float(np.exp(-((y[:, None] - y) ** 2) / 4).sum() - np.abs(slopes).sum() / 4)

    return max(turns, key=fit)
