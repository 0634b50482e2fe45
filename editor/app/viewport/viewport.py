"""The widget that shows the session's scene."""

from __future__ import annotations

import time
from contextlib import nullcontext
from dataclasses import replace

from OpenGL import GL
from psygnal import Signal
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget
from vispy import gloo

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.viewport.shared_context import shared_qt_context
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.render import warm_up
from pyrelago.editor.render.gl.context import begin_canvas_frame, core_canvas
from pyrelago.editor.render.gl.targets import Framebuffer
from pyrelago.editor.render.quality import QualityGovernor, QualityPreset
from pyrelago.editor.render.renderer import UPLOAD_BUDGET_S, Renderer
from pyrelago.editor.scene.drawables import BrushRing, PlacementPreview
from pyrelago.editor.scene.gpu_burn_map import SpreadReadback
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.fire.solver import solve
from pyrelago.streaming.ranges import CAMERA_CHECK_INTERVAL_S
from pyrelago.streaming.workers import Job
from pyrelago.world.core.errors import InputError

_MOTION_MS = 250
_FIRE_WAIT_MS = 70
_STREAK_MS = 30
_TEXTURE_MS = 6
"""While nothing else changes, textures are uploaded this often, and a frame is drawn only when one has come."""
_WARMING_S = 0.5
"""How long shaders are compiled for between two updates of the loading screen."""
_UPLOAD_SHARE = 0.12
"""Where frames are slow, uploads may take this share of one, or detail would be a long time coming."""


class Viewport:
    """The GL widget that draws the session's scene.

    It draws only when something has changed. Without a GPU it draws coarsely while things move.
    """

    drawn = Signal()
    presented = Signal(float)
    """A frame of the island is on the screen, this many seconds after it was begun."""
    unreadable_files_changed = Signal()
    """A texture has proved unreadable, or is no longer wanted."""
    collider_read = Signal(object)
    """The fluid's reaction round the viewpoint, as a `GroundPatch` or None, has been read back from the GPU."""
    spread_read = Signal(SpreadReadback)
    """A piece of the burn map that the GPU spreads has been read back."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._canvas = core_canvas()
        self._canvas.events.draw.ignore_callback_errors = False
        self._canvas.events.draw.connect(self._draw)
        self._canvas.native.frameSwapped.connect(self._on_swap)
        self.widget: QWidget = self._canvas.native
        self.widget.setMinimumSize(320, 200)
        self.widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.renderer: Renderer | None = None
        self._governor = QualityGovernor(software=False)
        self._ring: BrushRing | None = None
        self._placement_preview: PlacementPreview | None = None
        self._requested_scene: Scene | None = None
        self._was_stale = self._drawn_moving = False
        self._changed_at = self._frame_s = 0.0
        self._begun_at: float | None = None
        self._motion_timer = self._timer(_MOTION_MS)
        """Runs while the picture counts as moving. When it ends, a frame is drawn at full quality."""
        self._fire_wait_timer = self._timer(_FIRE_WAIT_MS)
        self._streak_timer = self._timer(_STREAK_MS)
        self._streaming_timer = QTimer(self.widget, singleShot=True, interval=round(1000 * CAMERA_CHECK_INTERVAL_S))
        self._streaming_timer.timeout.connect(session.update_streaming)
        self._texture_timer = QTimer(self.widget, singleShot=True, interval=_TEXTURE_MS)
        self._texture_timer.timeout.connect(self._upload_textures)
        self._texture_errors: list[str] = []
        self._shared_context = shared_qt_context(self.widget)
        self.preset = QualityPreset.AUTOMATIC
        self.streak_clock = time.monotonic
        self.showing = False
        """Whether the last frame had the island in it."""
        self.shader_progress = 0.0
        """The share of the shaders that are compiled."""
        self._caught_up = False
        self.error: InputError | None = None
        self.compiled = False
        """Whether the kernels are compiled. Until then nothing is drawn, since drawing would wait for them."""
        self._covered = self._solver_kernels_requested = False
        session.workers.start(_compile, self._on_compiled)
        session.view_changed.connect(self._on_change)
        session.presenter.changed.connect(self._on_presenter_change)

    def set_covered(self, covered: bool) -> None:
        """Stop drawing while the loading screen covers the viewport, or start again."""
        if covered != self._covered:
            self._covered = covered
            self._redraw()

    @property
    def settled(self) -> bool:
        """Whether the last frame was up to date, and drawn at full quality."""
        return self._caught_up and not self._streaming_timer.isActive() and not self._session.scenery.queued

    @property
    def unreadable_files(self) -> list[str]:
        """One message for each file of the island that has proved unreadable, textures included."""
        return [*self._session.scenery.errors, *(self.renderer.errors if self.renderer else ())]

    def show_cursor(self, ring: BrushRing | None = None, placement_preview: PlacementPreview | None = None) -> None:
        """Draw this brush ring and placement preview under the mouse, or with neither, nothing."""
        if (ring, placement_preview) != (self._ring, self._placement_preview):
            self._ring = ring
            self._placement_preview = placement_preview
            if placement_preview:
                self._session.scenery.models.preview(*placement_preview)
            self._redraw_after_change()

    def set_preset(self, preset: QualityPreset) -> None:
        """Choose the drawing quality."""
        self.preset = preset
        self._redraw()

    def close(self) -> None:
        """Stop its timers, and close the canvas."""
        self._streaming_timer.stop()
        self._streak_timer.stop()
        self._texture_timer.stop()
        if self.renderer:
            self.renderer.allocator.finish()
        self._canvas.close()

    def _on_compiled(self, compiled: bool) -> None:
        self.compiled = compiled
        self._redraw()

    def _timer(self, interval_ms: int) -> QTimer:
        timer = QTimer(self.widget, singleShot=True, interval=interval_ms)
        timer.timeout.connect(self.widget.update)
        return timer

    def _on_change(self) -> None:
        scene = self._session.scene()
        requested = self._requested_scene
        preview = self._session.preview
        was_stale = self._was_stale
        self._was_stale = preview.is_stale
        solve_continues = preview.solving and not was_stale
        if scene and requested:
            if scene == requested or (solve_continues and scene.differs_only_in_future_fire(requested)):
                return
            if scene.streaming_from != requested.streaming_from and not self._streaming_timer.isActive():
                self._streaming_timer.start()
        self._requested_scene = scene
        if scene or requested:
            self._redraw_after_change()

    def _on_presenter_change(self) -> None:
        """While the picture moves, the next frame will show it soon enough."""
        if not self._session.is_animating:
            self._redraw()

    def _redraw_after_change(self) -> None:
        """One change alone is drawn at its best. A second, close behind, is taken as motion."""
        now = time.monotonic()
        session = self._session
        if (
            session.preview.is_stale
            or session.scenery.queued
            or now - self._changed_at < self._frame_s + _MOTION_MS / 1000
        ):
            self._motion_timer.start()
        self._changed_at = now
        self._redraw()

    def _redraw(self) -> None:
        """Without a GPU, a frame without its fire or its flames would hold up the one with them, so wait a moment."""
        self._caught_up = False
        session = self._session
        behind = session.preview.is_stale or (session.presenter.is_working and not self._motion_timer.isActive())
        if self.showing and self.renderer and self.renderer.software and behind:
            if not self._fire_wait_timer.isActive():
                self._fire_wait_timer.start()
        else:
            self._fire_wait_timer.stop()
            self.widget.update()

    def _draw(self, event: object) -> None:
        begun_at = time.monotonic()
        begin_canvas_frame(self._canvas)
        onto = Framebuffer(self._canvas.native.defaultFramebufferObject(), self._canvas.physical_size)
        scene = self._session.scene()
        loading = not self.showing
        self.showing = False
        self.error = None
        try:
            if self.renderer is None:
                self.renderer = Renderer(self._shared_context)
                self._governor = QualityGovernor(software=self.renderer.software)
            if scene is None:
                self.renderer.release()
            elif self.compiled and not self._covered:
                streak_s = self.streak_clock() % 300 if ShaderOverlay.WIND in scene.overlays else 0.0
                scene = replace(
                    scene,
                    ring=self._ring,
                    placement_preview=self._placement_preview,
                    streak_s=streak_s,
                    fire_frame=self._session.presenter.frame(scene),
                )
                with self._session.workers.paused() if loading else nullcontext():
                    self._draw_scene(self.renderer, scene, onto)
        except InputError as error:
            self.error = error
        gloo.set_clear_color(COLOURS["well"])  # vispy makes the widget opaque by clearing its alpha to this
        if not self.showing:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, onto.handle)
            gloo.clear(depth=False)
        self._begun_at = begun_at if self.showing else None
        self.drawn.emit()

    def _draw_scene(self, renderer: Renderer, scene: Scene, onto: Framebuffer) -> None:
        current = renderer.upload(scene, min(max(UPLOAD_BUDGET_S, _UPLOAD_SHARE * self._frame_s), 4 * UPLOAD_BUDGET_S))
        deadline = time.monotonic() + _WARMING_S
        tiers = self._governor.tiers(self.preset)
        while (compiled_share := renderer.warm_up(scene, onto, tiers)) < 1 and time.monotonic() < deadline:
            pass
        self.shader_progress = compiled_share
        self.showing = self.shader_progress == 1
        if self.showing and renderer.lacks_only_textures:
            self._texture_timer.start()
        elif not (current and self.showing):
            self._motion_timer.start()
            QTimer.singleShot(0, self.widget, self.widget.update)
        if self.showing:
            moving = self._motion_timer.isActive()
            ratio = self.widget.devicePixelRatioF()
            quality = self._governor.quality(self.preset, moving=moving, pixel_ratio=ratio)
            renderer.draw(scene, onto, quality, ratio)
            self._session.presenter.look_ahead()
            if renderer.textures_queued:  # the full tier's first frame asks for more
                self._texture_timer.start()
            self._caught_up = current and not moving and renderer.settled and not renderer.textures_queued
            self._drawn_moving = moving
            QTimer.singleShot(0, self.widget, self._emit_readbacks)

    def _upload_textures(self) -> None:
        if self.renderer and self.renderer.textures_queued:
            self._canvas.native.makeCurrent()
            has_changed = self.renderer.upload_textures(UPLOAD_BUDGET_S)
            self._canvas.native.doneCurrent()
            if self.renderer.textures_queued and not has_changed:
                self._texture_timer.start()
            else:
                self._motion_timer.start()
                self._redraw()

    def _emit_readbacks(self) -> None:
        """Give the session what the last frame read from the GPU. That cannot be done from within a paint."""
        if fire := self.renderer and self.renderer.fire:
            self.collider_read.emit(fire.fluid_pass.collider)
            parts = fire.read_parts
            fire.read_parts = []
            for part in parts:
                self.spread_read.emit(part)
            if not fire.settled:
                coarse, fine = (self._governor.quality(self.preset, moving=moving) for moving in (True, False))
                if coarse.fluid_share == fine.fluid_share:  # or each would undo the other's warming
                    self._motion_timer.start()
                self.widget.update()

        if self.renderer and self.renderer.errors != self._texture_errors:
            self._texture_errors = self.renderer.errors
            self.unreadable_files_changed.emit()
        if self.renderer and not (self.renderer.labels.settled and self.renderer.has_models):
            self.widget.update()

    def _on_swap(self) -> None:
        if self._begun_at is not None:
            self._frame_s = time.monotonic() - self._begun_at
            self._begun_at = None
            if self._drawn_moving:
                self._governor.record_frame(self._frame_s)
            self.presented.emit(self._frame_s)
            if not self._solver_kernels_requested:  # not sooner, since numba compiles one thing at a time
                self._solver_kernels_requested = True
                self._session.workers.start(lambda job: solve.load_kernels(), lambda nothing: None)
            if self._session.view_options.shows(ShaderOverlay.WIND) and not self._session.preview.is_stale:
                self._streak_timer.start()


def _compile(job: Job[bool]) -> None:
    warm_up.compile_editing_kernels(job.progress)
    job.send(True)
