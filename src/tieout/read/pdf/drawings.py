"""A page's lines, shadings, images and charts."""

from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from tieout.core.document import Box
from tieout.read.pdf import native
from tieout.read.pdf.native import Floats
from tieout.read.pdf.sheet import Frame, Picture, Rule

_THIN = 3.2  # points; anything thicker is a shading or a bar
_TALLEST_ROW = 45
_SMALLEST_PICTURE = 45
_DEEPEST_FORM = 8
_MOST_SHAPES = 400  # the largest are enough to find a chart's extent


@dataclass(frozen=True, slots=True)
class Drawings:
    """Boxes in PDF coordinates."""

    straight: Floats  # lines and filled rectangles
    curved: Floats
    images: Floats


def drawings_of(page: Any) -> Drawings:
    count = pdfium.FPDFPage_CountObjects(page)
    objects = list(map(native.page_object, repeat(native.handle_of(page.raw)), range(count)))
    return Drawings(*_sorted_boxes(objects, depth=0))


def _sorted_boxes(objects: list[int], depth: int) -> list[Floats]:
    handles, types = np.array(objects, np.uint64), np.array(list(map(native.object_type, objects)))
    paths = handles[types == pdfium.FPDF_PAGEOBJ_PATH].tolist()
    boxes, colours = native.object_boxes(paths), native.fill_colours(paths)
    filled, stroked = (native.path_modes(paths) > 0).T
    filled &= (colours[:, :3].min(axis=1) < 250) & (colours[:, 3] > 0)  # white on white shows nothing
    thin = np.minimum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]) < _THIN
    plain = np.array(list(map(native.path_length, paths))) <= 6
    found = [
        boxes[(thin & (filled | stroked)) | (plain & filled)],
        boxes[[index for index in np.flatnonzero(~thin & (stroked | (filled & ~plain))) if _bends(paths[index])]],
        native.object_boxes(handles[types == pdfium.FPDF_PAGEOBJ_IMAGE].tolist()),
    ]
    forms = handles[types == pdfium.FPDF_PAGEOBJ_FORM].tolist() if depth < _DEEPEST_FORM else []
    parts = [found]
    for form, matrix in zip(forms, native.object_matrices(forms), strict=True):
        inner = list(map(native.form_object, repeat(form), range(native.form_length(form))))
        linear, shift = matrix[:4].reshape(2, 2), matrix[4:]
        parts.append([(b.reshape(-1, 2) @ linear + shift).reshape(-1, 4) for b in _sorted_boxes(inner, depth + 1)])
    return [np.vstack(kind) for kind in zip(*parts, strict=True)]


def _bends(path: int) -> bool:
    """Whether a path has a curve or a slope early on. Boxes and shadings have neither."""
    segments = [native.path_segment(path, index) for index in range(min(native.path_length(path), 12))]
    moves = np.abs(np.diff(native.segment_points(segments), axis=0)).min(axis=1) > 0.1
    kinds = np.array([native.segment_type(segment) for segment in segments[1:]])
    return bool((moves & (kinds != pdfium.FPDF_SEGMENT_MOVETO)).any())


def rules_of(drawings: Drawings, frame: Frame) -> list[Rule]:
    """Horizontal lines and the edges of shaded rows, from the top, with touching pieces joined."""
    pieces = set()
    for left, top, right, bottom in frame.boxes(np.vstack((drawings.straight, drawings.images))).round(1).tolist():
        if bottom - top < _THIN:
            if right - left > bottom - top:
                pieces.add((True, round(top + bottom) / 2, left, right))
        elif bottom - top < _TALLEST_ROW and right - left > 1:
            pieces |= {(False, round(2 * y) / 2, left, right) for y in (top, bottom)}
    rules: list[Rule] = []
    for drawn, y, left, right in sorted(pieces):
        if rules and (last := rules[-1]).y == y and last.drawn == drawn and left < last.right + 0.8:
            rules[-1] = Rule(y, last.left, max(right, last.right), drawn)
        else:
            rules.append(Rule(y, left, right, drawn))
    return sorted(rule for rule in rules if rule.right - rule.left > 2 * _THIN)


def pictures_of(drawings: Drawings, frame: Frame) -> list[Picture]:
    """Images, and clusters of curves or bars with the axes that touch them."""
    width, height = frame.size
    straight, images = frame.boxes(drawings.straight), frame.boxes(drawings.images)
    shapes = np.vstack((frame.boxes(drawings.curved), _bars(straight)))
    charts = [_with_axes(box, straight) for box in _clusters(shapes, reach=12) if _is_large(box, 0.5)]
    pictures = []
    for box in _clusters(np.vstack((images, *charts)), reach=0.5):
        shown = (max(box[0], 0), max(box[1], 0), min(box[2], width), min(box[3], height))
        if _is_large(shown, 1):
            pictures.append(Picture(shown, drawn=not _touching(images, np.array(box), 0).any()))
    return pictures


def _is_large(box: Box, share: float) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) >= share * _SMALLEST_PICTURE


def _bars(boxes: Floats) -> Floats:
    """The extent of each set of rectangles of one thickness that rise from one line to different lengths."""
    solid = boxes[np.minimum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]) > _THIN]
    sets: dict[tuple[int, int, int], list[list[float]]] = {}
    for box in solid.tolist():
        left, top, right, bottom = box
        sets.setdefault((0, round(bottom), round(right - left)), []).append(box)
        sets.setdefault((1, round(left), round(bottom - top)), []).append(box)
    charts = [
        _extent(np.array(bars))
        for (axis, _, thickness), bars in sets.items()
        if len(bars) > 2 and _are_bars(bars, axis, thickness)
    ]
    return np.array(charts).reshape(-1, 4)


def _are_bars(bars: list[list[float]], axis: int, thickness: float) -> bool:
    """Unlike the shaded cells of a table, bars stand close together and nearly all differ in length."""
    if len({round(bar[1 + axis] / 2) for bar in bars}) < max(3, 0.7 * len(bars)):
        return False
    steps = np.diff(sorted(bar[axis] for bar in bars))
    return bool(steps.min() > 0.9 * thickness and steps.max() < 5 * thickness)


def _touching(boxes: Floats, box: Floats, reach: float) -> Any:
    return ((boxes[:, :2] < box[2:] + reach) & (boxes[:, 2:] > box[:2] - reach)).all(axis=1)


def _extent(boxes: Floats) -> Floats:
    return np.concatenate((boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)))


def _clusters(boxes: Floats, reach: float) -> list[Box]:
    clusters = np.empty((0, 4))
    for box in boxes[np.argsort((boxes[:, :2] - boxes[:, 2:]).sum(axis=1))[:_MOST_SHAPES]]:
        while (near := _touching(clusters, box, reach)).any():
            box, clusters = _extent(np.vstack((clusters[near], box))), clusters[~near]
        clusters = np.vstack((clusters, box))
    return [(left, top, right, bottom) for left, top, right, bottom in clusters.tolist()]


def _with_axes(box: Box, straight: Floats) -> Floats:
    chart = np.array(box)
    sides = straight[:, 2:] - straight[:, :2]
    lines = (sides.min(axis=1) < _THIN) & (sides.max(axis=1) < 1.6 * (chart[2:] - chart[:2]).max())
    for _ in range(2):  # the curve meets one axis, and that meets the other
        chart = _extent(np.vstack((straight[lines & _touching(straight, chart, 4)], chart)))
    return chart
