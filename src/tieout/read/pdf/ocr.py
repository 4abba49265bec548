"""Words from a picture of a page, with the `ocr` extra."""

from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from tieout.read.pdf.sheet import Frame, Word

_LONGEST_SIDE = 2000  # pixels; about 180 to the inch on a letter page


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error"})


def recognise(page: Any, shown: Frame) -> tuple[Frame, list[Word]]:
    scale = _LONGEST_SIDE / max(shown.size)
    result = _engine()(np.asarray(page.render(scale=scale).to_pil().convert("RGB")), use_cls=False)
    words = []
    for corners, text in zip(result.boxes if result.txts else (), result.txts or (), strict=True):
        (left, top), (right, bottom) = corners.min(axis=0) / scale, corners.max(axis=0) / scale
        words.append(Word(text, float(left), float(right), float(bottom - 0.25 * (bottom - top)), 10))
    return shown, words
