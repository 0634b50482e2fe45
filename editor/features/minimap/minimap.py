"""The viewport's corner card: a map of the current island, the world map's button, and the time of day."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QSlider, QWidget
from superqt import QElidingLabel
from superqt.utils import signals_blocked
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.viewport.view_bar import corner_inset
from pyrelago.editor.app.widgets.factories import column, label, mouse_only, row
from pyrelago.editor.app.widgets.maps import bounds_of, fit_transform, island_image, paint_camera
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.scene.drawables import MapPins
from pyrelago.editor.scene.scenery.daylight import hour_text
from pyrelago.streaming.ranges import PLANT_RADIUS_M
from pyrelago.streaming.water_overview import mean_cover

_SHOWN_LAYERS = "height", "material", "water", "holes"
_SIDE_PX = 148
_MARGIN_PX = 10
_STEPS_PER_HOUR = 12
_REPAINT_MS = 400
"""The image is rebuilt this long after an edit, so that it does not slow a brush stroke."""


class Minimap(QWidget):
    """A top-down map of the current island, with the camera and the ignitions. A click moves the camera."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._image = QImage()
        self._image_inputs = object()
        self._marker_inputs: object = None
        self._image_timer = QTimer(self, singleShot=True, interval=_REPAINT_MS)
        self._image_timer.timeout.connect(self._rebuild_image)
        self.setFixedSize(_SIDE_PX, _SIDE_PX)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(f"Click or drag to look there. Plants are resident within the {PLANT_RADIUS_M:g} m ring.")
        session.view_changed.connect(self._refresh)

    def to_pixels(self) -> QTransform:
        """Return the transform from the world's x and z to the widget's pixels."""
        return fit_transform(bounds_of(self._session.island.grid), QRectF(self.rect()))

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        inside = QPointF(*(min(max(pixel, 0), _SIDE_PX) for pixel in (event.position().x(), event.position().y())))
        position = self.to_pixels().inverted()[0].map(inside)
        self._session.look_at(position.x(), position.y())

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        scene = self._session.scene()
        to_pixels = self.to_pixels()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), QColor(COLOURS["sea"]))
            if scene:
                painter.drawImage(to_pixels.mapRect(bounds_of(scene.island.grid)), self._image)
                painter.setPen(QPen(QColor(COLOURS["wind"] if scene.frozen_at else "#b0ffffff"), 1))
                radius = PLANT_RADIUS_M * to_pixels.m11()
                painter.drawEllipse(to_pixels.map(QPointF(*scene.streaming_from)), radius, radius)
                painter.setPen(QPen(QColor(COLOURS["well"]), 1))
                painter.setBrush(QColor(COLOURS["accent"]))
                for ignition in scene.scenario.ignitions:
                    painter.drawEllipse(to_pixels.map(QPointF(ignition.x, ignition.z)), 3, 3)
                for pin in (scene.find(MapPins) or MapPins()).pins:
                    painter.setBrush(QColor(pin.colour))
                    painter.drawRect(QRectF(to_pixels.map(QPointF(pin.x, pin.z)) - QPointF(3, 3), QSizeF(6, 6)))
                paint_camera(painter, scene.camera, to_pixels, QRectF(self.rect()).adjusted(7, 7, -7, -7))

    def _terrain_inputs(self) -> tuple[object, ...]:
        cache = self._session.scenery.stream.overview_cache
        return (*(cache.island.layers[name] for name in _SHOWN_LAYERS), self._session.world.palette) if cache else ()

    def _refresh(self) -> None:
        session = self._session
        if (inputs := self._terrain_inputs()) != self._image_inputs:
            if not (inputs and self._image_inputs):
                self._rebuild_image()
            elif not self._image_timer.isActive():
                self._image_timer.start()
        scene = session.scene() if session.is_previewing else None
        pins = scene and scene.find(MapPins)
        marker_inputs = (session.ready, session.camera, session.frozen_at, session.scenario, pins)
        if marker_inputs != self._marker_inputs:
            self._marker_inputs = marker_inputs
            self.update()

    def _rebuild_image(self) -> None:
        self._image_inputs = self._terrain_inputs()
        if cache := self._session.scenery.stream.overview_cache:
            grid = cache.island.grid
            step = max(max(grid.overview_shape) // _SIDE_PX, 1)
            height, material = (cache.overviews[name][::step, ::step] for name in ("height", "material"))
            cell_m = step * grid.overview_step * grid.spacing_m
            self._image = island_image(
                height, material, cell_m, self._session.world.palette, mean_cover(cache.water, step)
            )
            self.update()


class MinimapCard(QWidget):
    """The minimap with the island's name and the time-of-day slider, at the viewport's top right."""

    def __init__(self, editor: Editor) -> None:
        viewport = editor.viewport.widget
        session = editor.session
        actions = editor.actions
        super().__init__(viewport)
        self.setObjectName("corner")
        self._session = session
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.minimap = Minimap(session)
        self._clock = label(style="muted")
        self._name = QElidingLabel(textFormat=Qt.TextFormat.PlainText, indent=2)
        self.hour = mouse_only(QSlider(Qt.Orientation.Horizontal), "The time of day  (T and Shift+T)")
        self.hour.setRange(0, 24 * _STEPS_PER_HOUR)
        self.hour.setPageStep(_STEPS_PER_HOUR)
        self.hour.valueChanged.connect(lambda steps: session.view_options.set_hour(steps / _STEPS_PER_HOUR))
        title = row(self._name, *actions.buttons("view.map"))
        layout = column(title, self.minimap, row(self._clock, self.hour), margin=5)
        self.setLayout(layout)
        layout.setSpacing(3)
        self.setFixedSize(_SIDE_PX + 10, self.sizeHint().height())
        viewport.installEventFilter(self)
        session.world_changed.connect(self._refresh)
        session.view_options.changed.connect(self._refresh)
        self._refresh()

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.ContentsRectChange) and isinstance(watched, QWidget):
            self.move(watched.width() - self.width() - _MARGIN_PX, corner_inset(watched))
        return False

    def _refresh(self) -> None:
        session = self._session
        if self._name.text() != session.island.name:
            self._name.setText(session.island.name)
        self._clock.setText(hour_text(session.view_options.hour))
        with signals_blocked(self.hour):
            self.hour.setValue(round(session.view_options.hour * _STEPS_PER_HOUR))
