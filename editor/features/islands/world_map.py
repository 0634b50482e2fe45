"""The whole world from above, laid over the viewport. Islands are travelled to, moved and removed on it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QMenu, QWidget
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.travel import island_at
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, row
from pyrelago.editor.app.widgets.maps import bounds_of, fit_transform, island_image, paint_camera
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.streaming.horizon import Silhouette
from pyrelago.world.core.grid import Grid
from pyrelago.world.edits.islands import find_overlapping_island
from pyrelago.world.model.island import Island

_MARGIN_PX = 16
_MIN_NAMED_WIDTH_PX = 48
_MIN_DRAG_PX = 6
_SNAP_M = 10.0
_SEA_MARGIN = 0.12
"""The share of the world's size that is shown as sea round the islands, to drag them into."""
_HINT = (
    "Click an island to travel there, drag it to move it, and right-click to rename or remove it. Esc closes the map."
)


class WorldMap(QWidget):
    """A map of all the islands, on which to travel to one, move it, rename it or remove it."""

    toggled = Signal()
    moved = Signal(object, object)
    """An island has been dragged to this origin."""
    edit_asked = Signal(object)
    removal_asked = Signal(object)

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        session = editor.session
        self._session = session
        self._images: dict[Silhouette, QImage] = {}
        self._hovered: Island | None = None
        self._grabbed: tuple[Island, QPointF] | None = None
        self._dragged: Grid | None = None
        self.setMouseTracking(True)
        session.scenery.horizon.changed.connect(self._on_loaded)
        session.world_changed.connect(self._on_loaded)

    def set_open(self, opened: bool) -> None:
        """Show or hide the map."""
        self._images = {}
        self._hovered = None
        self._grabbed = None
        self._dragged = None
        self._session.scenery.show_whole_world(opened)
        self.setVisible(opened)
        self.toggled.emit()

    def to_pixels(self) -> QTransform:
        """Return the transform from world metres to the map's pixels."""
        bounds = reduce(QRectF.united, (bounds_of(island.grid) for island in self._session.world.islands))
        margin_m = _SEA_MARGIN * max(bounds.width(), bounds.height()) / math.sqrt(len(self._session.world.islands))
        return fit_transform(
            bounds.adjusted(-margin_m, -margin_m, margin_m, margin_m),
            QRectF(self.rect()).adjusted(_MARGIN_PX, _MARGIN_PX, -_MARGIN_PX, -_MARGIN_PX),
        )

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        island = self._island_under(event) if event.button() == Qt.MouseButton.LeftButton else None
        self._grabbed = (island, event.position()) if island else None
        self._dragged = None

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed:
            island = self._grabbed[0]
            offset = event.position() - self._grabbed[1]
            if self._dragged or offset.manhattanLength() > _MIN_DRAG_PX:
                east, south = (
                    round((start_m + offset_px / self.to_pixels().m11()) / _SNAP_M) * _SNAP_M
                    for start_m, offset_px in zip(island.grid.origin, (offset.x(), offset.y()), strict=True)
                )
                self._dragged = replace(island.grid, origin=(east, south))
                self.update()
        elif (under := self._island_under(event)) is not self._hovered:
            self._hovered = under
            self.setCursor(Qt.CursorShape.PointingHandCursor if under else Qt.CursorShape.ArrowCursor)
            self.update()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grabbed = self._grabbed
        dragged = self._dragged
        self._grabbed = None
        self._dragged = None
        self.update()
        if grabbed and dragged:
            self.moved.emit(grabbed[0], dragged.origin)
        elif grabbed:
            self.set_open(False)
            self._session.go_to(grabbed[0].id)

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        position = self.to_pixels().inverted()[0].map(QPointF(event.pos()))
        if island := island_at(self._session.world, position.x(), position.y()):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Rename or move…", lambda: self.edit_asked.emit(island))
            remove = menu.addAction("Remove", lambda: self.removal_asked.emit(island))
            remove.setEnabled(len(self._session.world.islands) > 1)
            menu.popup(event.globalPos())

    def offer(self, actions: Sequence[QAction]) -> None:
        """Show these actions as buttons in the map's corner."""
        self.setLayout(row(STRETCH, column(*(button(action) for action in actions), STRETCH), margin=8))

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        session = self._session
        to_pixels = self.to_pixels()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), QColor(COLOURS["sea"]))
            for silhouette in session.scenery.horizon.loaded:
                if silhouette not in self._images:
                    self._images[silhouette] = island_image(
                        silhouette.height,
                        silhouette.material,
                        silhouette.cell_m,
                        session.world.palette,
                        silhouette.cover,
                    )
                painter.drawImage(to_pixels.mapRect(bounds_of(silhouette.grid)), self._images[silhouette])
            if session.camera:
                paint_camera(painter, session.camera, to_pixels, QRectF(self.rect()).adjusted(8, 8, -8, -8))
            for island in session.world.islands:
                self._paint_name(painter, island, to_pixels.mapRect(bounds_of(island.grid)))
            if self._grabbed and self._dragged:
                overlapping = find_overlapping_island(session.world, self._dragged, self._grabbed[0].id)
                painter.setPen(QPen(QColor(COLOURS["bad" if overlapping else "good"]), 2))
                painter.setBrush(QColor(255, 255, 255, 30))
                box = to_pixels.mapRect(bounds_of(self._dragged))
                painter.drawRoundedRect(box, 6, 6)
                painter.drawText(
                    box,
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip,
                    "x {:,.0f} m\nz {:,.0f} m".format(*self._dragged.origin),
                )
            self._paint_scale(painter, to_pixels.m11())

    def _on_loaded(self) -> None:
        self.update()

    def _island_under(self, event: QMouseEvent) -> Island | None:
        position = self.to_pixels().inverted()[0].map(event.position())
        return island_at(self._session.world, position.x(), position.y())

    def _paint_name(self, painter: QPainter, island: Island, box: QRectF) -> None:
        is_current = island.id == self._session.island.id
        hovered = island is self._hovered
        if is_current or hovered:
            painter.setPen(QPen(QColor(COLOURS["accent" if is_current else "text"]), 1.2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 6, 6)
        if is_current or hovered or box.width() >= _MIN_NAMED_WIDTH_PX:
            name = painter.fontMetrics().elidedText(
                island.name, Qt.TextElideMode.ElideRight, max(int(box.width()), 140)
            )
            tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(name) + 14, 19)
            tag.moveCenter(QPointF(box.center().x(), box.top() + 2))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(COLOURS["chosen" if is_current else "panel"]))
            painter.drawRoundedRect(tag, 9, 9)
            painter.setPen(QColor(COLOURS["text"]))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)

    def _paint_scale(self, painter: QPainter, pixels_per_m: float) -> None:
        length_m = 10 ** math.floor(math.log10(160 / pixels_per_m))
        start = QPointF(_MARGIN_PX, self.height() - _MARGIN_PX)
        painter.setPen(QPen(QColor(COLOURS["text"]), 2))
        painter.drawLine(start, start + QPointF(length_m * pixels_per_m, 0))
        painter.drawText(start - QPointF(0, 7), f"{length_m / 1000:g} km" if length_m >= 1000 else f"{length_m:g} m")
        painter.drawText(QRectF(_MARGIN_PX, _MARGIN_PX, 150, 120), Qt.TextFlag.TextWordWrap, _HINT)
