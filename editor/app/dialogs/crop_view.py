"""A heightmap's map, on which a crop box is drawn, moved, resized and turned with the mouse."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from pyrelago.editor.app.dialogs.preview import pixmap_of
from pyrelago.editor.app.previews.crop_drags import drawn_box, resized_box, turned_box
from pyrelago.editor.app.previews.heightmap_file import FileMap
from pyrelago.editor.app.widgets.maps import fit_transform
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.crop import CropBox

_SIDE_PX = 400
_MARGIN_PX = 10
_GRIP_PX = 7
_TURN_HANDLE_PX = 22
_MIN_BOX_PX = 4
_MAX_ZOOM = 200
_SNAP_DEG = 15
_RESIZE_HANDLES = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (0, -1), (1, 0), (0, 1), (-1, 0)])
"""Each handle's place, as shares of the way from the box's middle to its east and south sides."""


class CropView(QWidget):
    """Shows a heightmap with a crop box on it, and reports the boxes that the mouse makes."""

    dragged = Signal(object)
    """A `CropBox`, which lies within the file."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(_SIDE_PX, _SIDE_PX)
        self.setMouseTracking(True)
        self.proportion: float | None = None
        """The width over the depth that a box must keep, if any."""
        self.file_map: FileMap | None = None
        self._pixmap = QPixmap()
        self._box: CropBox | None = None
        self._shore_m = 0.0
        self._to_pixels = QTransform()
        self._drag: Callable[[QMouseEvent], None] | None = None

    def show_map(self, file_map: FileMap | None) -> None:
        """Show a file's map. The zoom stays unless the file has another size."""
        if file_map is not self.file_map:
            is_resized = file_map and not (self.file_map and self.file_map.size_m == file_map.size_m)
            self.file_map = file_map
            self._pixmap = pixmap_of(file_map.picture) if file_map else QPixmap()
            if is_resized:
                self._to_pixels = self._fitted(self._file_rect())
            self.update()

    def show_box(self, box: CropBox | None, shore_m: float) -> None:
        """Show a box, or none for the whole file, and the line at which a shore this wide on the file begins."""
        self._box = box
        self._shore_m = shore_m
        self.update()

    def frame_box(self) -> None:
        """Zoom to the box with the ground around it, or else to the whole file."""
        whole = self._file_rect()
        near = whole
        if self._box:
            reach_m = 1.2 * max(self._box.size_m)
            near = QRectF(0, 0, 2 * reach_m, 2 * reach_m).translated(QPointF(*(self._box.middle - reach_m)))
        self._to_pixels = self._fitted(near if near.width() < max(whole.width(), whole.height()) else whole)
        self.update()

    def pixel(self, point_m: Array) -> QPointF:
        """Return where in the widget a point of the file is shown."""
        return self._to_pixels.map(QPointF(*point_m))

    def turn_handle(self, box: CropBox) -> QPointF:
        """Return where in the widget a box's handle for turning is, beyond the side that will face north."""
        return self.pixel(box.point(np.array([0, -1]))) - QPointF(*box.axes[1]) * _TURN_HANDLE_PX

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), QColor(COLOURS["well"]))
            if not self.file_map:
                return
            painter.setTransform(self._to_pixels)
            painter.drawPixmap(
                self._file_rect(), self._pixmap, QRectF(self._pixmap.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            )
            painter.resetTransform()
            self._paint_shore(painter, self._box or CropBox(0, 0, *self.file_map.size_m))
            if self._box:
                self._paint_box(painter, self._box)
            self._paint_scale(painter)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.file_map:
            is_left = event.button() == Qt.MouseButton.LeftButton
            self._drag = self._box_drag(event.position())[0] if is_left else self._pan_drag(event.position())

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.file_map and self._drag:
            self._drag(event)
        elif self.file_map:
            self.setCursor(self._box_drag(event.position())[1])

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        before = self._to_pixels
        if self.file_map:
            self.frame_box()
            if self._to_pixels == before:
                self._to_pixels = self._fitted(self._file_rect())

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.file_map or self._drag:
            return
        whole = self._fitted(self._file_rect())
        scale = min(self._to_pixels.m11() * 1.3 ** (event.angleDelta().y() / 120), _MAX_ZOOM * whole.m11())
        shift = event.position() - QPointF(*self._point(event.position())) * scale
        self._to_pixels = QTransform(scale, 0, 0, scale, shift.x(), shift.y()) if scale > whole.m11() else whole
        self.update()

    def _pan_drag(self, start: QPointF) -> Callable[[QMouseEvent], None]:
        before = self._to_pixels

        def pan(event: QMouseEvent) -> None:
            shift = event.position() - start
            self._to_pixels = before * QTransform.fromTranslate(shift.x(), shift.y())
            self.update()

        return pan

    def _box_drag(self, start: QPointF) -> tuple[Callable[[QMouseEvent], None], Qt.CursorShape]:
        """Return what a drag from a pixel does at each move, and the cursor that tells of it."""
        assert self.file_map
        size_m = self.file_map.size_m
        least_m = max(_MIN_BOX_PX / self._to_pixels.m11(), 1.0)
        first = self._point(start)
        box = self._box

        def reporting(change: Callable[[Array, bool], CropBox | None]) -> Callable[[QMouseEvent], None]:
            def move(event: QMouseEvent) -> None:
                snaps = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
                if changed := change(self._point(event.position()), snaps):
                    self.dragged.emit(changed)

            return move

        if box:
            if _distance(self.turn_handle(box), start) <= _GRIP_PX + 2:
                turn = reporting(lambda to, snaps: turned_box(box, to, _SNAP_DEG if snaps else 1, size_m))
                return turn, Qt.CursorShape.PointingHandCursor
            handle = min(_RESIZE_HANDLES, key=lambda shares: _distance(self.pixel(box.point(shares)), start))
            grip_px = min(_GRIP_PX, min(box.size_m) * self._to_pixels.m11() / 3)  # a small box can still be moved
            if _distance(self.pixel(box.point(handle)), start) <= grip_px:
                offset = box.point(handle) - first
                resize = reporting(
                    lambda to, _: resized_box(box, handle, to + offset, self.proportion, least_m, size_m)
                )
                return resize, Qt.CursorShape.CrossCursor
            if self._outline(box).containsPoint(start, Qt.FillRule.OddEvenFill):
                shift = reporting(lambda to, _: box.moved_to(box.middle + to - first).moved_inside(size_m))
                return shift, Qt.CursorShape.SizeAllCursor
        draw = reporting(lambda to, _: drawn_box(first, to, self.proportion, least_m, size_m))
        return draw, Qt.CursorShape.ArrowCursor

    def _paint_shore(self, painter: QPainter, box: CropBox) -> None:
        width_m, depth_m = np.subtract(box.size_m, 2 * self._shore_m).tolist()
        if self._shore_m and min(width_m, depth_m) > 0:
            painter.setPen(QPen(QColor("white"), 1, Qt.PenStyle.DashLine))
            painter.drawPolygon(self._outline(CropBox.around(box.middle, width_m, depth_m, box.turn_deg)))

    def _paint_box(self, painter: QPainter, box: CropBox) -> None:
        outside = QPainterPath()
        outside.addRect(QRectF(self.rect()))
        outside.addPolygon(self._outline(box))
        painter.fillPath(outside, QColor(0, 0, 0, 80))
        painter.setPen(QPen(QColor(COLOURS["accent"]), 1.5))
        painter.drawPolygon(self._outline(box))
        painter.drawLine(self.pixel(box.point(np.array([0, -1]))), self.turn_handle(box))
        painter.setBrush(QColor("white"))
        if min(box.size_m) * self._to_pixels.m11() > 3 * _GRIP_PX:
            for handle in box.point(_RESIZE_HANDLES):
                painter.drawEllipse(self.pixel(handle), 3.5, 3.5)
        painter.drawEllipse(self.turn_handle(box), 8, 8)
        painter.setPen(QColor(COLOURS["well"]))
        letter = QRectF(-8, -8, 16, 16).translated(self.turn_handle(box))
        painter.drawText(letter, Qt.AlignmentFlag.AlignCenter, "N")

    def _paint_scale(self, painter: QPainter) -> None:
        """Paint a bar of a round length in the lower left corner."""
        longest_m = _SIDE_PX / 4 / self._to_pixels.m11()
        decade_m = 10.0 ** math.floor(math.log10(longest_m))
        length_m = max(step * decade_m for step in (1, 2, 5) if step * decade_m <= longest_m * 1.0001)
        bar = QRectF(12, _SIDE_PX - 12, length_m * self._to_pixels.m11(), 2)
        painter.fillRect(bar.adjusted(-6, -20, 6, 4), QColor(0, 0, 0, 130))
        painter.fillRect(bar, QColor("white"))
        painter.setPen(QColor("white"))
        text = f"{length_m / 1000:g} km" if length_m >= 1000 else f"{length_m:g} m"
        painter.drawText(bar.topLeft() - QPointF(0, 5), text)

    def _outline(self, box: CropBox) -> QPolygonF:
        return QPolygonF([self.pixel(corner) for corner in box.corners])

    def _point(self, pixel: QPointF) -> Array:
        return np.array(self._to_pixels.inverted()[0].map(pixel).toTuple())

    def _file_rect(self) -> QRectF:
        return QRectF(0, 0, *self.file_map.size_m) if self.file_map else QRectF(0, 0, 1, 1)

    def _fitted(self, metres: QRectF) -> QTransform:
        return fit_transform(metres, QRectF(self.rect()).adjusted(_MARGIN_PX, _MARGIN_PX, -_MARGIN_PX, -_MARGIN_PX))


def _distance(first: QPointF, second: QPointF) -> float:
    return math.hypot(first.x() - second.x(), first.y() - second.y())
