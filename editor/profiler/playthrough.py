"""Profiles a scenario by rendering it, with no window, from the eyes of a player who walks through the fire."""

from __future__ import annotations

import math
import time
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.statistics import percentiles
from pyrelago.editor.render import warm_up
from pyrelago.editor.render.gl.calls import gl
from pyrelago.editor.render.gl.metering import DriverMeter, count_gl_objects, meter_driver
from pyrelago.editor.render.gl.targets import RenderTarget
from pyrelago.editor.render.quality import QualityGovernor, QualityPreset
from pyrelago.editor.render.renderer import UPLOAD_BUDGET_S, Renderer
from pyrelago.editor.scene.camera import Camera
from pyrelago.fire.presentation.budget.costs import CostTimeline
from pyrelago.fire.presentation.budget.director import FrameCost, unmanaged_fires
from pyrelago.fire.presentation.budget.signals import GAME_FRAME_S
from pyrelago.fire.presentation.sources.burn_map import GroundSampling
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.records import EYE_HEIGHT_M
from pyrelago.fire.presentation.sources.source_lists import cap_sources
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.streaming.budget import MB, MemoryType, total_bytes
from pyrelago.streaming.ranges import CAMERA_CHECK_INTERVAL_S
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.terrain.surface import height_at

_CLUSTER_RADIUS_M = 30.0
"""The default path crosses the place that has the most fires within this radius."""
_HALF_PATH_M = 50.0


class _FrameMeasurement(NamedTuple):
    cost: FrameCost
    draws: int
    update_s: float
    frame_s: float
    gpu_bytes: int


class _NothingToPlayError(InputError):
    """An island has no fire at the time that is asked for."""


def profile_each_island(
    world: World, scenario: Scenario, from_s: float | None, seconds: float, size: tuple[int, int], progress: Progress
) -> dict[str, dict[str, Any]]:
    """Profile a scenario on each island that is burning at `from_s`, and return the reports by island name."""
    reports = {}
    refusals = []
    for island in lit_islands(world, scenario):
        here = scenario.replace(ignitions=[one for one in scenario.ignitions if island.grid.cell_at(one.x, one.z)])
        try:
            reports[island.name] = profile_scenario(world, here, from_s, seconds, size, progress)
        except _NothingToPlayError as refusal:
            refusals.append(str(refusal))
    if not reports:
        raise InputError(refusals[0])
    return reports


def profile_scenario(
    world: World, scenario: Scenario, from_s: float | None, seconds: float, size: tuple[int, int], progress: Progress
) -> dict[str, Any]:
    """Profile `seconds` of a scenario, and return the report that docs/command-line.md describes.

    A GL context must be current. With no `from_s`, the frames lead up to the fire\'s peak.
    """
    progress("Solving", 0)
    warm_up.compile_drawing_kernels()
    with closing(WorkerPool()) as workers, meter_driver() as meter:
        session = Session(workers, Document(replace(world, scenarios=(scenario,))))
        session.view_options.set_game_view(True)
        workers.finish()
        if session.presenter.sources is None or not session.playhead.end_s:
            raise _NothingToPlayError(
                f"Nothing burns in {scenario.name!r}. Give a scenario whose ignition lights something."
            )
        sources = session.presenter.sources
        playthrough = _Playthrough(session, size, meter)
        from_s = max(_busiest_s(session) - seconds, 0.0) if from_s is None else from_s
        if from_s >= session.playhead.end_s:
            raise _NothingToPlayError(
                f"The fire is out by {session.playhead.end_s:.0f} s. Give an earlier --time, or none."
            )
        path = _walk_path(session, sources, from_s + seconds, max(round(seconds / GAME_FRAME_S), 2))
        playthrough.warm_up(path[:2], from_s)
        assert session.presenter.director is not None
        counters = session.presenter.director.stats
        objects = count_gl_objects()
        allocations = meter.allocations
        for counter in ("signals", "unthrottled", "steals"):
            counters[counter] = 0
        frames = [playthrough.frame(path, n, from_s) for n in track_progress(range(1, len(path)), "Playing", progress)]
        allocations = meter.allocations - allocations
        leaked = count_gl_objects() - objects
        costliest_point = path[1 + np.argmax([frame.cost.particles for frame in frames])]
        x, z = costliest_point.tolist()
        place = (costliest_point + session.island.grid.origin).tolist()
        viewpoint = x, height_at(session.ground, *place) + EYE_HEIGHT_M, z
        whole_fire = CostTimeline.measure(sources, viewpoint, session.playhead.end_s, progress)
        damaged_files = session.scenery.stream.errors
    played_s = len(frames) * GAME_FRAME_S
    signals = int(counters["signals"][0])
    edges_s = from_s + GAME_FRAME_S * np.arange(len(frames) + 1)
    walked = CostTimeline(
        sources.presentation, edges_s, tuple(frame.cost for frame in frames), np.array([signals / played_s])
    )
    return {
        "frames": len(frames),
        "from_s": from_s,
        "update_ms": percentiles([frame.update_s for frame in frames], 1000),
        "frame_ms": percentiles([frame.frame_s for frame in frames], 1000),
        "draw_calls_max": max(frame.draws for frame in frames),
        "gpu_mb_max": round(max(frame.gpu_bytes for frame in frames) / MB, 1),
        "gpu_allocations": allocations,
        "leaked_gpu_objects": leaked,
        "fires_min": min(frame.cost.fires for frame in frames),
        "fires_max": max(frame.cost.fires for frame in frames),
        "pool_in_use_max": max(frame.cost.systems for frame in frames),
        "pool_steals": int(counters["steals"][0]),
        "particles_max": max(frame.cost.particles for frame in frames),
        "lights_max": max(frame.cost.near for frame in frames),
        "draws_per_fire": round(max((one.draws / one.cost.fires for one in frames if one.cost.fires), default=0), 3),
        "signals_per_s": round(signals / played_s, 1),
        "signals_per_s_unthrottled": round(int(counters["unthrottled"][0]) / played_s, 1),
        "viewpoint": [round(at, 1) for at in place],
        "signals_per_s_peak": round(float(whole_fire.signals_per_s.max()), 1),
        "over_budget_on_the_way": sorted({one.what for one in walked.overruns}),
        "over_budget": [overrun._asdict() for overrun in whole_fire.overruns],
        "renderer": playthrough.renderer.gl_name,
        "render_scale": playthrough.quality.scale,
        "damaged_files": damaged_files,
    }


class _Playthrough:
    """Renders and times the frames of a walk along a path."""

    def __init__(self, session: Session, size: tuple[int, int], meter: DriverMeter) -> None:
        self._session = session
        self._meter = meter
        self.renderer = Renderer()
        self._screen = RenderTarget(self.renderer.pool).framebuffer(size)
        self.quality = QualityGovernor(software=self.renderer.software).quality(QualityPreset.AUTOMATIC, moving=True)

    def warm_up(self, step: Array, time_s: float) -> None:
        """Load the scenery, compile the shaders and warm the fluid, so that none of that is measured."""
        session = self._session
        self._place_camera(step, time_s)
        session.update_streaming()
        session.workers.finish()
        scene = session.scene()
        assert scene is not None
        scene = replace(scene, fire_frame=session.presenter.frame(scene))
        self.renderer.upload(scene)
        while self.renderer.warm_up(scene, self._screen, {self.quality.tier}) < 1:
            pass
        self.renderer.draw_settled(scene, self._screen, self.quality)
        session.playhead.speed = 1
        session.playhead.playing = True

    def frame(self, path: Array, number: int, from_s: float) -> _FrameMeasurement:
        """Render the frame at a point of the path, and return what it cost."""
        session = self._session
        meter = self._meter
        meter.draws = 0
        meter.drawing_s = 0.0
        started = time.perf_counter()
        session.workers.deliver()
        self._place_camera(path[number - 1 : number + 1], from_s + number * GAME_FRAME_S)
        if number % round(CAMERA_CHECK_INTERVAL_S / GAME_FRAME_S) == 0:
            session.update_streaming()
        scene = session.scene()
        assert scene is not None
        fire_frame = session.presenter.frame(scene)
        assert fire_frame is not None
        scene = replace(scene, fire_frame=fire_frame)
        self.renderer.upload(scene, UPLOAD_BUDGET_S)
        self.renderer.draw(scene, self._screen, self.quality)
        session.presenter.look_ahead()
        gl.Finish()
        frame_s = time.perf_counter() - started
        time.sleep(max(GAME_FRAME_S - (frame_s - meter.drawing_s), 0))  # the rest of the frame is the workers'
        return _FrameMeasurement(
            fire_frame.cost,
            meter.draws,
            frame_s - meter.drawing_s,
            frame_s,
            total_bytes(list(self.renderer.memory_uses()), MemoryType.GPU),
        )

    def _place_camera(self, step: Array, time_s: float) -> None:
        """Put the camera at the end of a step, looking along it, and the playhead at `time_s`."""
        session = self._session
        (last_x, last_z), (x, z) = (step + session.island.grid.origin).tolist()
        eye = x, height_at(session.ground, x, z) + EYE_HEIGHT_M, z
        with session.batch_view_changes():
            session.set_camera(Camera(eye, math.degrees(math.atan2(x - last_x, last_z - z)), 0, 10))
            session.playhead.seek(time_s)
            session.view_options.tick(GAME_FRAME_S)


def _busiest_s(session: Session) -> float:
    """Return the time at which the most objects are burning, or with no objects, the most ground."""
    assert session.preview.fire is not None
    peak_s, peak_count = session.preview.fire.burn.events.peak
    area = session.preview.fire.area
    times_s = np.linspace(0, area.end_s, 1000)
    return peak_s if peak_count else float(times_s[np.argmax(area.at(times_s)[0])])


def _walk_path(session: Session, sources: FireSources, time_s: float, steps: int) -> Array:
    """Return the points to walk: the first guard's route, or else the long axis of the densest cluster of fires."""
    scene = session.scene()
    shares = np.linspace(0, 1, steps + 1)
    if patrol := next((patrol for _, patrol in (scene.guard_patrols if scene else ()) if patrol.length_m), None):
        return patrol.positions_at(shares * patrol.length_m)
    fires = unmanaged_fires(sources.objects, time_s)
    if not len(fires):
        ground = sources.burn_map.sources(
            session.island.grid.rect, GroundSampling(time_s, time_s, sources.presentation.front_pitch_m)
        )
        fires = unmanaged_fires(cap_sources(ground, 2000), time_s)
    if not len(fires):
        raise InputError(f"Nothing is burning at {time_s:g} s. Give another --time, or leave it out.")
    places = np.column_stack([fires["shape"]["x"], fires["shape"]["z"]])[:: -(-len(fires) // 2000)]
    near = np.linalg.norm(places[:, None] - places, axis=2) < _CLUSTER_RADIUS_M
    cluster = places[near[near.sum(1).argmax()]]
    direction = np.linalg.svd(cluster - cluster.mean(0), full_matrices=False)[2][0]
    return np.asarray(cluster.mean(0) + np.outer(2 * shares - 1, _HALF_PATH_M * direction))
