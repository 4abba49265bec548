"""PDFium's per-character and per-object calls, made in bulk.

A page needs thousands of these calls. Mapping a bare C function over addresses in one array keeps Python out of the
loop, and is several times faster than pypdfium2's helpers.
"""

import ctypes
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_INT, _POINTER = ctypes.c_int, ctypes.c_void_p


def address_of(handle: Any) -> int:
    return ctypes.cast(handle, _POINTER).value or 0


def _bind(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(result, *arguments)(address_of(getattr(pdfium, name)))


char_code = _bind("FPDFText_GetUnicode", ctypes.c_uint, _POINTER, _INT)
char_angle = _bind("FPDFText_GetCharAngle", ctypes.c_float, _POINTER, _INT)
char_size = _bind("FPDFText_GetFontSize", ctypes.c_double, _POINTER, _INT)
char_is_unmapped = _bind("FPDFText_HasUnicodeMapError", _INT, _POINTER, _INT)
char_object = _bind("FPDFText_GetTextObject", _POINTER, _POINTER, _INT)
object_font = _bind("FPDFTextObj_GetFont", _POINTER, _POINTER)
object_type = _bind("FPDFPageObj_GetType", _INT, _POINTER)
page_object = _bind("FPDFPage_GetObject", _POINTER, _POINTER, _INT)
form_object = _bind("FPDFFormObj_GetObject", _POINTER, _POINTER, _INT)
form_length = _bind("FPDFFormObj_CountObjects", _INT, _POINTER)
path_length = _bind("FPDFPath_CountSegments", _INT, _POINTER)
path_segment = _bind("FPDFPath_GetPathSegment", _POINTER, _POINTER, _INT)
segment_type = _bind("FPDFPathSegment_GetType", _INT, _POINTER)
_segment_point = _bind("FPDFPathSegment_GetPoint", _INT, *[_POINTER] * 3)
_char_box = _bind("FPDFText_GetLooseCharBox", _INT, _POINTER, _INT, _POINTER)
_char_ink = _bind("FPDFText_GetCharBox", _INT, _POINTER, _INT, *[_POINTER] * 4)
_char_matrix = _bind("FPDFText_GetMatrix", _INT, _POINTER, _INT, _POINTER)
_char_origin = _bind("FPDFText_GetCharOrigin", _INT, _POINTER, _INT, _POINTER, _POINTER)
_object_box = _bind("FPDFPageObj_GetBounds", _INT, *[_POINTER] * 5)
_object_fill = _bind("FPDFPageObj_GetFillColor", _INT, *[_POINTER] * 5)
_object_matrix = _bind("FPDFPageObj_GetMatrix", _INT, _POINTER, _POINTER)
_path_mode = _bind("FPDFPath_GetDrawMode", _INT, *[_POINTER] * 3)


def _collect(call: Callable[..., Any], inputs: Iterable[Iterable[int]], table: NDArray[Any], outputs: int) -> Floats:
    """Fill each row of a table by one call, which takes a pointer to the row or to each of its `outputs` fields."""
    start, stop = table.ctypes.data, table.ctypes.data + table.nbytes
    stride = table.shape[1] * table.itemsize
    pointers = [range(start + field * table.itemsize, stop, stride) for field in range(outputs)]
    sum(map(call, *inputs, *pointers))
    return np.where(np.isfinite(table), table, 0).astype(np.float64)


def char_boxes(text: int, chars: list[int]) -> Floats:
    """Two opposite corners of each character."""
    return _collect(_char_box, (repeat(text), chars), np.zeros((len(chars), 4), np.float32), 1)


def char_inks(text: int, chars: list[int]) -> Floats:
    """The left, right, bottom and top of what each character prints."""
    return _collect(_char_ink, (repeat(text), chars), np.zeros((len(chars), 4), np.float64), 4)


def char_matrices(text: int, chars: list[int]) -> Floats:
    return _collect(_char_matrix, (repeat(text), chars), np.zeros((len(chars), 6), np.float32), 1)


def char_origins(text: int, chars: list[int]) -> Floats:
    return _collect(_char_origin, (repeat(text), chars), np.zeros((len(chars), 2), np.float64), 2)


def object_boxes(objects: list[int]) -> Floats:
    """Two opposite corners of each object."""
    return _collect(_object_box, (objects,), np.zeros((len(objects), 4), np.float32), 4)


def object_matrices(objects: list[int]) -> Floats:
    return _collect(_object_matrix, (objects,), np.zeros((len(objects), 6), np.float32), 1)


def fill_colours(objects: list[int]) -> Floats:
    """Red, green, blue and opacity, from 0 to 255."""
    return _collect(_object_fill, (objects,), np.zeros((len(objects), 4), np.uint32), 4)


def segment_points(segments: list[int]) -> Floats:
    return _collect(_segment_point, (segments,), np.zeros((len(segments), 2), np.float32), 2)


def path_modes(paths: list[int]) -> Floats:
    """Whether each path is filled, and whether it is stroked."""
    return _collect(_path_mode, (paths,), np.zeros((len(paths), 2), np.int32), 2)
