"""The whole world from above, laid over the viewport. A click on an island travels there."""

from __future__ import annotations

import math
from functools import reduce

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from pyrelago.editor.session.session import Session
from pyrelago.editor.session.travel import island_at
from pyrelago.editor.ui.maps import bounds_of, fitting, island_image, paint_camera
from pyrelago.editor.ui.theme import COLOURS
from pyrelago.streaming.horizon import Silhouette
from pyrelago.world.island import Island

_MARGIN = 16
_LEAST_NAMED_PX = 48
_HINT = "Click an island to travel there. Esc closes the map."


class WorldMap(QWidget):
    toggled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._images: dict[Silhouette, QImage] = {}
        self._hovered: Island | None = None
        self.setMouseTracking(True)
        session.scenery.horizon.changed.connect(self._on_loaded)
        session.world_changed.connect(self._on_loaded)

    def set_open(self, opened: bool) -> None:
        self._images, self._hovered = {}, None
        self._session.scenery.show_whole_world(opened)
        self.setVisible(opened)
        self.toggled.emit()

    def to_pixels(self) -> QTransform:
        world = reduce(QRectF.united, (bounds_of(island.grid) for island in self._session.world.islands))
        return fitting(world, QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (island := self._island_under(event)) is not self._hovered:
            self._hovered = island
            self.setCursor(Qt.CursorShape.PointingHandCursor if island else Qt.CursorShape.ArrowCursor)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if island := self._island_under(event):
            self.set_open(False)
            if island.id != self._session.island.id:
                self._session.visit(island)

    def paintEvent(self, event: QPaintEvent) -> None:
        session, to_pixels = self._session, self.to_pixels()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), QColor(COLOURS["sea"]))
            for shape in session.scenery.horizon.loaded:
                if shape not in self._images:
                    self._images[shape] = island_image(
                        shape.height, shape.material, shape.cell_m, session.world.palette
                    )
                painter.drawImage(to_pixels.mapRect(bounds_of(shape.grid)), self._images[shape])
            if session.camera:
                paint_camera(painter, session.camera, to_pixels, QRectF(self.rect()).adjusted(8, 8, -8, -8))
            for island in session.world.islands:
                self._paint_name(painter, island, to_pixels.mapRect(bounds_of(island.grid)))
            self._paint_scale(painter, to_pixels.m11())

    def _on_loaded(self) -> None:
        self.update()

    def _island_under(self, event: QMouseEvent) -> Island | None:
        place = self.to_pixels().inverted()[0].map(event.position())
        return island_at(self._session.world, place.x(), place.y())

    def _paint_name(self, painter: QPainter, island: Island, box: QRectF) -> None:
        here, hovered = island.id == self._session.island.id, island is self._hovered
        if here or hovered:
            painter.setPen(QPen(QColor(COLOURS["accent" if here else "text"]), 1.2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 6, 6)
        if here or hovered or box.width() >= _LEAST_NAMED_PX:
            name = painter.fontMetrics().elidedText(
                island.name, Qt.TextElideMode.ElideRight, max(int(box.width()), 140)
            )
            tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(name) + 14, 19)
            tag.moveCenter(QPointF(box.center().x(), box.top() + 2))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(COLOURS["chosen" if here else "panel"]))
            painter.drawRoundedRect(tag, 9, 9)
            painter.setPen(QColor(COLOURS["text"]))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)

    def _paint_scale(self, painter: QPainter, pixels_a_metre: float) -> None:
        length_m = 10 ** math.floor(math.log10(160 / pixels_a_metre))
        start = QPointF(_MARGIN, self.height() - _MARGIN)
        painter.setPen(QPen(QColor(COLOURS["text"]), 2))
        painter.drawLine(start, start + QPointF(length_m * pixels_a_metre, 0))
        painter.drawText(start - QPointF(0, 7), f"{length_m / 1000:g} km" if length_m >= 1000 else f"{length_m:g} m")
        painter.drawText(QRectF(_MARGIN, _MARGIN, 150, 80), Qt.TextFlag.TextWordWrap, _HINT)
