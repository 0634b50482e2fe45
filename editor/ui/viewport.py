"""The widget that shows the session's scene."""

from __future__ import annotations

import time
from dataclasses import replace

import vispy
from psygnal import Signal
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget
from vispy import app, gloo

from pyrelago.editor.render.relief import Relief
from pyrelago.editor.render.renderer import DRAFT, FINE, PLAIN, Quality, Renderer
from pyrelago.editor.session.scene import Ring, Scene
from pyrelago.editor.session.session import Session
from pyrelago.editor.ui.theme import COLOURS
from pyrelago.streaming.workers import Job
from pyrelago.world.errors import InputError
from pyrelago.world.layer import Layer

_UPLOAD_BUDGET_S = 0.04
_REST_MS = 250
_PATIENCE_MS = 70


class Viewport:
    """It draws only when something has changed. Without a GPU it draws coarsely while things move."""

    drawn = Signal()

    def __init__(self, session: Session) -> None:
        vispy.use(app="pyside6", gl="gl+")
        self._session = session
        self._canvas = app.Canvas(dpi=96, config={"depth_size": 0})
        self._canvas.events.draw.ignore_callback_errors = False
        self._canvas.events.draw.connect(self._draw)
        self.widget: QWidget = self._canvas.native
        self.widget.setMinimumSize(320, 200)
        self.widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._renderer: Renderer | None = None
        self._relief: Relief | None = None
        self._surveying: tuple[Layer, Job[Relief]] | None = None
        self._ring: Ring | None = None
        self._asked: Scene | None = None
        self._was_behind = False
        self._changed_at = 0.0
        self._rest = QTimer(self.widget, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self.widget.update)
        self._patience = QTimer(self.widget, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self.widget.update)
        self.always_fine = False
        self.showing = False
        """Whether the last frame had the island in it."""
        self.settled = False
        """Whether the last frame was up to date, and at its best."""
        self.fault: InputError | None = None
        session.view_changed.connect(self._on_change)

    def show_ring(self, ring: Ring | None) -> None:
        if ring != self._ring:
            self._ring = ring
            self._redraw()

    def set_always_fine(self, fine: bool) -> None:
        self.always_fine = fine
        self._redraw()

    def close(self) -> None:
        self._canvas.close()

    def _on_change(self) -> None:
        scene, preview, now = self._session.scene(), self._session.preview, time.monotonic()
        was_behind, self._was_behind = self._was_behind, preview.behind
        going_on = preview.solving and not was_behind
        if (
            scene
            and self._asked
            and (scene == self._asked or (going_on and scene.only_looks_further_than(self._asked)))
        ):
            return
        self._asked = scene
        if preview.behind or now - self._changed_at < _REST_MS / 1000:
            self._rest.start()
        self._changed_at = now
        self._redraw()

    def _redraw(self) -> None:
        """Without a GPU, a frame of the edit alone would hold up the frame that has its fire, so wait a moment."""
        self.settled = False
        if self._renderer and self._renderer.software and self._session.preview.behind:
            if not self._patience.isActive():
                self._patience.start()
        else:
            self._patience.stop()
            self.widget.update()

    def _quality(self, renderer: Renderer) -> Quality:
        fine = FINE._replace(scale=max(FINE.scale / self.widget.devicePixelRatioF(), 1))
        if not renderer.software:
            return fine
        return DRAFT if self._rest.isActive() else fine if self.always_fine else PLAIN

    def _draw(self, event: object) -> None:
        renderer = self._renderer = self._renderer or Renderer()
        scene, self.showing, self.fault = self._session.scene(), False, None
        if scene and (relief := self._relief_of(scene.island.height)):
            try:
                current = renderer.upload(scene, relief, _UPLOAD_BUDGET_S)
            except InputError as error:
                self.fault = error
            else:
                self.showing, self.settled = renderer.can_draw, current and not self._rest.isActive()
                if not current:
                    QTimer.singleShot(0, self.widget, self.widget.update)
        if scene and self.showing:
            size, ratio = self._canvas.physical_size, self.widget.devicePixelRatioF()
            renderer.draw(replace(scene, ring=self._ring), size, self._quality(renderer), ratio)
        else:
            gloo.clear(COLOURS["well"], depth=False)
        self.drawn.emit()

    def _relief_of(self, height: Layer) -> Relief | None:
        """None while a worker is still at it."""
        if self._relief and self._relief.height is height:
            return self._relief
        if not self._surveying or self._surveying[0] is not height:
            if self._surveying:
                self._surveying[1].cancel()
            self._surveying = (
                height,
                self._session.workers.start(lambda job: job.send(Relief.of(height)), self._surveyed),
            )
        return None

    def _surveyed(self, relief: Relief) -> None:
        self._relief, self._surveying = relief, None
        self.widget.update()
