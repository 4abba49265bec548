"""PDFium's per-character and per-object calls, made in bulk.

A page needs thousands of these calls. Mapping a bare C function over pointers into one array keeps Python out of the
loop, and is several times faster than pypdfium2's helpers.
"""

import ctypes
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any, cast

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Handle = Any  # a pointer, ready to be passed
_INT, _FLOAT, _POINTER = ctypes.c_int, ctypes.c_float, ctypes.c_void_p


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, _POINTER).value or 0


def handle_of(pointer: Any) -> Handle:
    return ctypes.byref(ctypes.c_char.from_address(_address(pointer)))


def _bind(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """With no argument types, a call takes only handles and small integers, and converts nothing: twice as quick."""
    call: Any = ctypes.PYFUNCTYPE(result, *arguments)(_address(getattr(pdfium, name)))
    call.argtypes = arguments or None
    return cast("Callable[..., Any]", call)


# These take the handle of a page or its text, and an index.
char_code = _bind("FPDFText_GetUnicode", ctypes.c_uint)
char_angle = _bind("FPDFText_GetCharAngle", ctypes.c_float)
char_size = _bind("FPDFText_GetFontSize", ctypes.c_double)
char_is_unmapped = _bind("FPDFText_HasUnicodeMapError", _INT)
char_object = _bind("FPDFText_GetTextObject", ctypes.c_size_t)
page_object = _bind("FPDFPage_GetObject", _POINTER)
# These take an object's address.
object_font = _bind("FPDFTextObj_GetFont", _POINTER, _POINTER)
object_type = _bind("FPDFPageObj_GetType", _INT, _POINTER)
form_object = _bind("FPDFFormObj_GetObject", _POINTER, _POINTER, _INT)
form_length = _bind("FPDFFormObj_CountObjects", _INT, _POINTER)
path_length = _bind("FPDFPath_CountSegments", _INT, _POINTER)
path_segment = _bind("FPDFPath_GetPathSegment", _POINTER, _POINTER, _INT)
segment_type = _bind("FPDFPathSegment_GetType", _INT, _POINTER)
# These are for `_collect`.
_segment_point = _bind("FPDFPathSegment_GetPoint", _INT)
_char_box = _bind("FPDFText_GetLooseCharBox", _INT)
_char_ink = _bind("FPDFText_GetCharBox", _INT)
_char_matrix = _bind("FPDFText_GetMatrix", _INT)
_char_origin = _bind("FPDFText_GetCharOrigin", _INT)
_object_box = _bind("FPDFPageObj_GetBounds", _INT)
_object_fill = _bind("FPDFPageObj_GetFillColor", _INT)
_object_matrix = _bind("FPDFPageObj_GetMatrix", _INT)
_path_mode = _bind("FPDFPath_GetDrawMode", _INT)


@lru_cache(maxsize=24)
def _scratch(kind: Any, rows: int, fields: int, outputs: int) -> tuple[NDArray[Any], list[list[Handle]]]:
    """A table, and pointers to the first fields of each row. It is shared, under the lock that PDFium needs anyway."""
    memory, size = (kind * (rows * fields))(), ctypes.sizeof(kind)
    pointers = [[ctypes.byref(memory, size * (row * fields + at)) for row in range(rows)] for at in range(outputs)]
    return np.frombuffer(memory, kind).reshape(rows, fields), pointers


def _collect(
    call: Callable[..., Any], text: Handle | None, items: list[int], kind: Any, fields: int, outputs: int
) -> Floats:
    """A row for each character of a text, or else for each object, by a call that takes `outputs` pointers into it."""
    if not items:
        return np.zeros((0, fields))
    scratch, pointers = _scratch(kind, max(2048, 1 << len(items).bit_length()), fields, outputs)
    table = scratch[: len(items)]
    table.fill(0)
    inputs: tuple[Iterable[Any], ...] = (map(_POINTER, items),) if text is None else (repeat(text), items)
    sum(map(call, *inputs, *pointers))
    table[~np.isfinite(table)] = 0
    return table.astype(np.float64)


def char_boxes(text: Handle, chars: list[int]) -> Floats:
    """Two opposite corners of each character."""
    return _collect(_char_box, text, chars, _FLOAT, fields=4, outputs=1)


def char_inks(text: Handle, chars: list[int]) -> Floats:
    """The left, right, bottom and top of what each character prints."""
    return _collect(_char_ink, text, chars, ctypes.c_double, fields=4, outputs=4)


def char_matrices(text: Handle, chars: list[int]) -> Floats:
    return _collect(_char_matrix, text, chars, _FLOAT, fields=6, outputs=1)


def char_origins(text: Handle, chars: list[int]) -> Floats:
    return _collect(_char_origin, text, chars, ctypes.c_double, fields=2, outputs=2)


def object_boxes(objects: list[int]) -> Floats:
    """Two opposite corners of each object."""
    return _collect(_object_box, None, objects, _FLOAT, fields=4, outputs=4)


def object_matrices(objects: list[int]) -> Floats:
    return _collect(_object_matrix, None, objects, _FLOAT, fields=6, outputs=1)


def fill_colours(objects: list[int]) -> Floats:
    """Red, green, blue and opacity, from 0 to 255."""
    return _collect(_object_fill, None, objects, ctypes.c_uint, fields=4, outputs=4)


def segment_points(segments: list[int]) -> Floats:
    return _collect(_segment_point, None, segments, _FLOAT, fields=2, outputs=2)


def path_modes(paths: list[int]) -> Floats:
    """Whether each path is filled, and whether it is stroked."""
    return _collect(_path_mode, None, paths, _INT, fields=2, outputs=2)
