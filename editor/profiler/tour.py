"""Profiles streaming and rendering by flying over every island, with no window."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.statistics import percentiles, process_bytes
from pyrelago.editor.render import warm_up
from pyrelago.editor.render.gl.calls import gl
from pyrelago.editor.render.gl.context import shared_egl_context
from pyrelago.editor.render.gl.metering import DriverMeter, count_gl_objects, meter_driver
from pyrelago.editor.render.gl.targets import RenderTarget
from pyrelago.editor.render.quality import QualityGovernor, QualityPreset
from pyrelago.editor.render.renderer import UPLOAD_BUDGET_S, Renderer
from pyrelago.editor.scene.camera import Camera
from pyrelago.streaming.budget import GB, MB, MemoryType, total_bytes
from pyrelago.streaming.ranges import CAMERA_CHECK_INTERVAL_S
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.model.document import Document
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario, Wind
from pyrelago.world.terrain.surface import height_at

_SPEED_M_S = 180.0
_STEP_S = 0.1
"""The flight's clock moves on by this each frame, so the path is the same on every machine."""
_ALTITUDE_M = 70.0
_IDLE_S = 0.006
_BREEZE = Scenario(name="tour", wind=Wind(speed_m_s=5, bearing_deg=90))


@dataclass
class _TourLog:
    """The measurements of a tour so far."""

    updates_s: list[float] = field(default_factory=list)
    frames_s: list[float] = field(default_factory=list)
    travels_s: list[float] = field(default_factory=list)
    textures_s: list[float] = field(default_factory=list)
    texture_uploads_s: list[float] = field(default_factory=list)
    texture_uploads_cpu_s: list[float] = field(default_factory=list)
    peak_bytes_by_lap: list[int] = field(default_factory=list)
    draws: int = 0
    gpu_bytes: int = 0
    texture_bytes: int = 0
    damaged_files: dict[str, None] = field(default_factory=dict)


def profile_tour(world: World, laps: int, size: tuple[int, int], progress: Progress) -> dict[str, Any]:
    """Fly over every island `laps` times, and return the report that docs/command-line.md describes.

    A GL context must be current.
    """
    warm_up.compile_drawing_kernels()
    with closing(WorkerPool()) as workers, meter_driver() as meter:
        flight = _TourFlight(Session(workers, Document(replace(world, scenarios=(_BREEZE,)))), size, meter)
        log = flight.log
        islands = world.islands
        flight.travel(islands[0])
        objects_before = flight.count_objects_after_release()
        for lap in range(laps):
            log.peak_bytes_by_lap.append(0)
            for island in track_progress(islands, f"Lap {lap + 1} of {laps}", progress):
                log.travels_s.append(flight.travel(island))
                flight.cross(island.grid)
                log.textures_s.append(flight.wait_for_textures())
        leaked = flight.count_objects_after_release() - objects_before
    return {
        "frames": len(log.updates_s),
        "update_ms": percentiles(log.updates_s, 1000),
        "frame_ms": percentiles(log.frames_s, 1000),
        "travel_s": percentiles(log.travels_s, 1),
        "textures_s": percentiles(log.textures_s, 1),
        "texture_upload_ms": percentiles(log.texture_uploads_s, 1000),
        "texture_upload_cpu_ms": percentiles(log.texture_uploads_cpu_s, 1000),
        "draw_calls_max": log.draws,
        "gpu_mb_max": round(log.gpu_bytes / MB, 1),
        "texture_mb_max": round(log.texture_bytes / MB, 1),
        "gpu_budget_mb": round(world.budgets.gpu_gb * GB / MB, 1),
        "ram_mb_by_lap": [round(peak / MB, 1) for peak in log.peak_bytes_by_lap],
        "leaked_gpu_objects": leaked,
        "renderer": flight.renderer.gl_name,
        "render_scale": flight.quality.scale,
        "damaged_files": list(log.damaged_files),
    }


class _TourFlight:
    """Flies the camera from island to island, and logs what each frame costs."""

    def __init__(self, session: Session, size: tuple[int, int], meter: DriverMeter) -> None:
        self._session = session
        self._meter = meter
        self.renderer = Renderer(shared_egl_context())
        self.log = _TourLog()
        self._left_at = self._textures_due_at = 0.0
        self._screen = RenderTarget(self.renderer.pool).framebuffer(size)
        self.quality = QualityGovernor(software=self.renderer.software).quality(QualityPreset.AUTOMATIC, moving=True)

    def travel(self, island: Island) -> float:
        """Load an island and draw its first frame. Return the seconds that this took."""
        started = self._left_at = time.perf_counter()
        session = self._session
        session.travel_to(island, next(_flight_path(island.grid)))
        self.renderer.release()
        while (scene := session.scene()) is None:
            session.workers.deliver(wait=True)
            self._record_memory()
        self.renderer.upload(scene, UPLOAD_BUDGET_S)
        self._record_textures()
        while self.renderer.warm_up(scene, self._screen, {self.quality.tier}) < 1:
            pass
        self._draw_frame(update_streaming=True)
        self._record_memory()
        return time.perf_counter() - started

    def cross(self, grid: Grid) -> None:
        """Fly across the current island, and log each frame."""
        session = self._session
        log = self.log
        meter = self._meter
        for step, camera in enumerate(_flight_path(grid)):
            lifted = camera.moved(np.array([0, height_at(session.ground, *camera.eye[::2]), 0]))
            meter.draws = 0
            meter.drawing_s = 0.0
            started = time.perf_counter()
            session.set_camera(lifted)
            session.view_options.tick(_STEP_S)
            self._draw_frame(update_streaming=step % round(CAMERA_CHECK_INTERVAL_S / _STEP_S) == 0)
            log.frames_s.append(time.perf_counter() - started)
            log.updates_s.append(log.frames_s[-1] - meter.drawing_s)
            log.draws = max(log.draws, meter.draws)
            self._record_memory()

    def wait_for_textures(self) -> float:
        """Stay until every texture has come, uploading as the idle window does. Return the seconds that they took."""
        while self.renderer.textures_queued:
            has_changed = self.renderer.upload_textures(UPLOAD_BUDGET_S)
            self._record_textures()
            if has_changed:
                self._draw_frame(update_streaming=False)
                self._record_memory()
            time.sleep(_IDLE_S)
        self.log.damaged_files |= dict.fromkeys([*self._session.scenery.errors, *self.renderer.errors])
        return max(self._textures_due_at - self._left_at, 0)

    def count_objects_after_release(self) -> int:
        """Release the current island, and return how many GL objects are left."""
        self.renderer.release()
        self.renderer.allocator.finish()
        return count_gl_objects()

    def _record_textures(self) -> None:
        self.log.texture_uploads_s.append(self.renderer.texture_budget.spent_s)
        self.log.texture_uploads_cpu_s.append(self.renderer.texture_budget.cpu_s)
        if self.renderer.textures_queued:
            self._textures_due_at = time.perf_counter()

    def _record_memory(self) -> None:
        uses = list(self.renderer.memory_uses())
        textures = (use for use in uses if use.kind.endswith("textures"))
        self.log.gpu_bytes = max(self.log.gpu_bytes, total_bytes(uses, MemoryType.GPU))
        self.log.texture_bytes = max(self.log.texture_bytes, total_bytes(textures, MemoryType.GPU))
        if self.log.peak_bytes_by_lap:
            self.log.peak_bytes_by_lap[-1] = max(self.log.peak_bytes_by_lap[-1], process_bytes())

    def _draw_frame(self, *, update_streaming: bool) -> None:
        session = self._session
        session.workers.deliver()
        if update_streaming:
            session.update_streaming()
        if scene := session.scene():
            self.renderer.upload(scene, UPLOAD_BUDGET_S)
            self._record_textures()
            self.renderer.draw(scene, self._screen, self.quality)
        gl.Finish()


def _flight_path(grid: Grid) -> Iterator[Camera]:
    """Yield the cameras of an S-shaped flight from south-west to north-east. Heights are above the ground."""
    steps = max(round(0.74 * math.hypot(*grid.extent_m) / (_SPEED_M_S * _STEP_S)), 10)
    t = np.linspace(-1, 1, steps)
    along = 0.35 * t
    across = 0.05 * np.sin(np.pi * t)
    x, z = (
        middle + size * way
        for middle, size, way in zip(grid.centre, grid.extent_m, (along + across, across - along), strict=True)
    )
    for east, south, bearing in zip(x.tolist(), z.tolist(), np.arctan2(np.gradient(x), -np.gradient(z)), strict=True):
        yield Camera((east, _ALTITUDE_M, south), math.degrees(bearing), 14, 300)
