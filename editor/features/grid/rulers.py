"""The top view's rulers and scale bar, which lie over the viewport."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.features.grid.overlays import metres_text
from pyrelago.editor.scene.camera import STRONG_GRID_LINE

RULER_PX = 16
_BASELINE_PX = 10
_TICK_PX = 4
_LABEL_GAP_PX = 3
_BAR_PX = 5
_PADDING_PX = 8
_SCALE_BAR_HEIGHT_PX = 30
_MARGIN_PX = 10


class MapScale(NamedTuple):
    """Where the top view's picture lies in the world. Pairs are x and z."""

    corner: tuple[float, float]
    """The position at the picture's top left corner."""
    pixels_per_m: float
    grid_origin: tuple[float, float]
    grid_step_m: float

    def grid_lines(self, axis: int, length_px: int) -> Iterator[tuple[float, float, bool]]:
        """Yield the pixel and the coordinate of each line that crosses an edge, and whether it is a strong one.

        They start at a strong line before the edge, whose label may reach into it.
        """
        first = math.floor((self.corner[axis] - self.grid_origin[axis]) / self.grid_step_m)
        end = first + math.ceil(length_px / self.pixels_per_m / self.grid_step_m) + STRONG_GRID_LINE
        for index in range(first - STRONG_GRID_LINE, end):
            coordinate = self.grid_origin[axis] + index * self.grid_step_m
            yield (coordinate - self.corner[axis]) * self.pixels_per_m, coordinate, index % STRONG_GRID_LINE == 0


class _ScaleWidget(QWidget):
    """A widget over the viewport that shows a `MapScale`, and is hidden while there is none."""

    def __init__(self, viewport: QWidget, tooltip: str) -> None:
        super().__init__(viewport)
        self.scale: MapScale | None = None
        self.setToolTip(tooltip)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()

    def set_scale(self, scale: MapScale | None) -> None:
        """Show a scale, or with None hide."""
        self.scale = scale
        self.setVisible(scale is not None)
        self.update()


class Ruler(_ScaleWidget):
    """A strip along the viewport's top or left edge, with a tick at each line of the grid and world coordinates."""

    def __init__(self, viewport: QWidget, axis: int) -> None:
        """`axis` is 0 for x, along the top, and 1 for z, down the left."""
        super().__init__(viewport, ("The world's x, in metres east", "The world's z, in metres south")[axis])
        self._axis = axis
        self.setObjectName("ruler")

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scale is None:
            return
        lines = list(self.scale.grid_lines(self._axis, max(self.width(), self.height())))
        strong_px = STRONG_GRID_LINE * self.scale.grid_step_m * self.scale.pixels_per_m
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(COLOURS["panel"]))
            if self._axis:  # turned a quarter, so that it reads upward and its ticks face the picture
                painter.setTransform(QTransform(0, -1, 1, 0, 0, 0))
            for pixel, coordinate, is_strong in lines:
                along = -math.floor(pixel) - 1 if self._axis else math.floor(pixel)
                tick_px = RULER_PX if is_strong else _TICK_PX
                painter.fillRect(along, RULER_PX - tick_px, 1, tick_px, QColor(COLOURS["muted"]))
                if is_strong:
                    painter.setPen(QColor(COLOURS["text"]))
                    text = self.fontMetrics().elidedText(
                        metres_text(coordinate), Qt.TextElideMode.ElideLeft, int(strong_px) - _LABEL_GAP_PX
                    )
                    painter.drawText(QPointF(along + _LABEL_GAP_PX, _BASELINE_PX), text)
            painter.resetTransform()
            painter.fillRect(0, 0, RULER_PX, RULER_PX, QColor(COLOURS["raised"]))
            painter.setPen(QColor(COLOURS["muted"]))
            painter.drawText(QRectF(0, 0, RULER_PX, RULER_PX), Qt.AlignmentFlag.AlignCenter, "m")


class ScaleBar(_ScaleWidget):
    """A bar as long as the grid's strong lines are apart, in a stripe for each square."""

    def __init__(self, viewport: QWidget) -> None:
        super().__init__(viewport, "The scale. Each stripe is one square of the grid")

    @property
    def text(self) -> str:
        """The bar's length and the grid's step, in words."""
        step_m = self.scale.grid_step_m if self.scale else 0
        return f"{metres_text(STRONG_GRID_LINE * step_m)} m  ·  grid {metres_text(step_m)} m"

    @override
    def set_scale(self, scale: MapScale | None) -> None:
        super().set_scale(scale)
        if scale and (viewport := self.parentWidget()):
            bar_px = math.ceil(STRONG_GRID_LINE * scale.grid_step_m * scale.pixels_per_m)
            width = max(bar_px, self.fontMetrics().horizontalAdvance(self.text)) + 2 * _PADDING_PX
            top = viewport.height() - _SCALE_BAR_HEIGHT_PX - _MARGIN_PX
            self.setGeometry((viewport.width() - width) // 2, top, width, _SCALE_BAR_HEIGHT_PX)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scale is None:
            return
        stripe_px = self.scale.grid_step_m * self.scale.pixels_per_m
        left = (self.width() - STRONG_GRID_LINE * stripe_px) / 2
        top = self.height() - 2 * _BAR_PX
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(COLOURS["panel"]))
            for stripe in range(STRONG_GRID_LINE):
                colour = QColor(COLOURS["faint" if stripe % 2 else "text"])
                painter.fillRect(QRectF(left + stripe * stripe_px, top, stripe_px, _BAR_PX), colour)
            painter.setPen(QColor(COLOURS["text"]))
            painter.drawText(QRectF(0, 0, self.width(), top), Qt.AlignmentFlag.AlignCenter, self.text)


class TopViewRulers(QObject):
    """Keeps the rulers and the scale bar in step with the camera, and shows them only in the top view."""

    def __init__(self, editor: Editor) -> None:
        viewport = editor.viewport.widget
        super().__init__(viewport)
        self._session = editor.session
        self._viewport = viewport
        self.top = Ruler(viewport, 0)
        self.left = Ruler(viewport, 1)
        self.scale_bar = ScaleBar(viewport)
        self.scale_bar.lower()
        viewport.installEventFilter(self)
        editor.session.view_changed.connect(self._refresh)

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.top.resize(self._viewport.width(), RULER_PX)
            self.left.resize(RULER_PX, self._viewport.height())
            self._refresh()
        return False

    def _refresh(self) -> None:
        scale = self._map_scale()
        if scale != self.top.scale:
            for widget in (self.top, self.left, self.scale_bar):
                widget.set_scale(scale)
            margin = RULER_PX if scale else 0
            self._viewport.setContentsMargins(margin, margin, 0, 0)

    def _map_scale(self) -> MapScale | None:
        camera = self._session.camera
        if not (camera and camera.orthographic):
            return None
        size = self._viewport.width(), self._viewport.height()
        x, _, z = camera.ray_origin((0, 0), size).tolist()
        pixels_per_m = size[1] / 2 / camera.half_height_m(camera.target)
        return MapScale((x, z), pixels_per_m, self._session.island.grid.origin, camera.grid_step_m)
