"""Running the game's presentation on the current fire: workers look ahead, and the director fills each frame."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from psygnal import Signal

from pyrelago.editor.app.session.fire.hazard_queries import HazardQuery, measure_hazards
from pyrelago.editor.scene.fire_frame import FireFrame, HazardReadings
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.fire.presentation.budget.director import FireDirector, unmanaged_fires
from pyrelago.fire.presentation.drawing import kernel_warm_up
from pyrelago.fire.presentation.sources.air import AirField
from pyrelago.fire.presentation.sources.burn_map import GroundSampling
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.front_scan import FrontScan, front_at
from pyrelago.fire.presentation.sources.records import SMOKE_VOLUME, SOURCE, Position
from pyrelago.fire.presentation.sources.smoke import SmokeFilter
from pyrelago.fire.presentation.sources.source_lists import thin_sources
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.model.world import World

_FAR_FLAMES = 2500
_FAR_FULL_M = 350.0
_FAR_PLANT_FAVOUR = 6.0
_DRAWN_VOLUMES = 1200.0
_LONGEST_STEP_S = 30.0
"""Time that moves further than this has jumped, and is not playing."""
_NO_SOURCES = np.zeros(0, SOURCE)
_NO_SMOKE = np.zeros(0, SMOKE_VOLUME)


@dataclass(frozen=True, eq=False)
class _FarSources:
    """Sources from all over the island, for a stretch of time."""

    flames: Array
    smoke: Array


_NO_FAR_SOURCES = _FarSources(_NO_SOURCES, _NO_SOURCES)
_NO_SCAN = FrontScan()


class FirePresenter:
    """Turns the solved fire into each frame's flames, smoke and hazard readings."""

    changed = Signal()
    """A worker has brought something that the next frame will show."""
    sources_changed = Signal()
    """`solved_sources` has changed."""
    failed = Signal(Exception)

    def __init__(self, workers: WorkerPool) -> None:
        self._solved: BackgroundValue[FireSources] = BackgroundValue(workers, self.failed.emit)
        self._gpu_spread: BackgroundValue[FireSources] = BackgroundValue(workers, self.failed.emit)
        self._scan: BackgroundValue[FrontScan] = BackgroundValue(workers, self.failed.emit)
        self._far_sources: BackgroundValue[_FarSources] = BackgroundValue(workers, self.failed.emit)
        self._hazards: BackgroundValue[HazardReadings] = BackgroundValue(workers, self.failed.emit)
        self._background_values = self._solved, self._gpu_spread, self._scan, self._far_sources, self._hazards
        self._solved.changed.connect(self._follow_gpu_spread)
        self._solved.changed.connect(self.look_ahead)
        self._solved.changed.connect(self.sources_changed.emit)
        self._gpu_spread.changed.connect(self.look_ahead)
        for value in self._background_values:
            value.changed.connect(self.changed.emit)
        self.clear()

    @property
    def solved_sources(self) -> FireSources | None:
        """The fire's sources as the solver found them, or None until they are built."""
        return self._solved.value

    @property
    def sources(self) -> FireSources | None:
        """The sources that are drawn: the solver's, or those with the GPU's burn map."""
        return self._gpu_spread.value or self._solved.value

    @property
    def hazards(self) -> HazardReadings | None:
        """The latest smoke and heat readings, if the scene needs any."""
        return self._hazards.value

    @property
    def is_working(self) -> bool:
        """Whether a worker is still computing something for the next frame."""
        return any(value.working for value in self._background_values)

    @property
    def nbytes(self) -> int:
        """The memory that its sources hold."""
        far_sources = self._far_sources.value or _NO_FAR_SOURCES
        return (self.sources.nbytes if self.sources else 0) + far_sources.flames.nbytes + far_sources.smoke.nbytes

    def clear(self) -> None:
        """Forget the fire, and all that was computed from it."""
        for value in self._background_values:
            value.set(None, None)
        self.director: FireDirector | None = None
        self.last_frame: FireFrame | None = None
        self._scene: Scene | None = None
        self._last_inputs: object = None
        self._step_s = 0.0

    def update(self, scene: Scene, world: World) -> None:
        """Start the background work that a changed scene needs."""
        fire = scene.fire
        if fire is None or not fire.burn.events.seeds.size:
            self.clear()
            return
        if self._scene and scene.time_s != self._scene.time_s:
            step_s = scene.time_s - self._scene.time_s
            self._step_s = step_s if 0 < step_s < _LONGEST_STEP_S else 0.0
        self._scene = scene
        overview_cache = scene.surroundings.resident.overview_cache

        def work(old: FireSources | None, progress: object) -> FireSources:
            kernel_warm_up.warm_up()
            air = AirField.from_conditions(
                fire.conditions, fire.flow, overview_cache.overviews["wind"], overview_cache.overviews["height"]
            )
            return FireSources.build(fire.burn.layer, fire.burn.events, fire.conditions, world, air, old)

        land = overview_cache.island.wind, overview_cache.island.height
        self._solved.request((fire.burn.layer, fire.burn.events, world.presentation, world.palette, land), work)
        self._follow_gpu_spread()
        if not (scene.playback_speed and self.last_frame):
            self.look_ahead()

    def frame(self, scene: Scene) -> FireFrame | None:
        """Return the fire to draw, once for each picture. If nothing has changed, it is the very same frame."""
        sources = self.sources
        scan = self._scan.value or _NO_SCAN
        far_sources = self._far_sources.value or _NO_FAR_SOURCES
        if sources is None:
            return None
        time_s = scene.time_s
        presentation = sources.presentation
        shows_smoke = scene.smoke and scene.shows_flames
        inputs = (
            sources,
            scan,
            far_sources,
            self._hazards.value,
            time_s,
            scene.viewpoint,
            scene.eye,
            scene.game_view,
            shows_smoke,
        )
        if self.last_frame and inputs == self._last_inputs:
            return self.last_frame
        if self.director is None or self.director.presentation != presentation:
            self.director = FireDirector(presentation)
        director = self.director
        front = front_at(scan.sources, time_s, presentation.front_fires)
        last = self.last_frame
        edited = last is not None and (
            (last.scan is not scan and not scene.playback_speed) or last.sources.objects is not sources.objects
        )
        fires = director.step(sources.objects, front, scene.viewpoint, time_s, afresh=edited)
        far = unmanaged_fires(_NO_SOURCES if scene.game_view else far_sources.flames, time_s)
        within_m = float(presentation.middle_m) if scene.game_view else math.inf
        smoke_filter = SmokeFilter(scene.viewpoint, within_m, eye=scene.eye, target_count=_DRAWN_VOLUMES)
        smoke = sources.smoke_at(time_s, far_sources.smoke, smoke_filter) if shows_smoke else _NO_SMOKE
        pool = director.slots.copy(), int(director.stats["frames"][0])
        self.last_frame = FireFrame(
            sources, fires, *pool, far, smoke, sources.effects_at(time_s), scan, self._hazards.value
        )
        self._last_inputs = inputs
        return self.last_frame

    def look_ahead(self) -> None:
        """Have workers find the front, the far sources and the hazards for the coming frames.

        While the fire plays, call it after a frame is sent: before that, workers would take the GIL from it.
        """
        sources = self.sources
        scene = self._scene
        step_s = self._step_s
        if not (sources and scene):
            return
        time_s = scene.time_s
        viewpoint = scene.viewpoint
        # While the fire plays, the GPU's map is new only in what is yet to come.
        growing = bool(scene.gpu_burn_map and scene.playback_speed)

        def scan(old: FrontScan | None, progress: object) -> FrontScan:
            if old and growing:
                old = replace(old, burn_map=sources.burn_map)
            return (old or _NO_SCAN).advance(sources.burn_map, sources.presentation, viewpoint, time_s, step_s)

        self._scan.request((sources, viewpoint, time_s, ShaderOverlay.SCAN in scene.overlays and scene.clock_s), scan)
        stretch_s = 4.0 ** math.ceil(math.log(max(3 * step_s, 4), 4))
        from_s = time_s // stretch_s * stretch_s
        eye = None if scene.game_view else _rounded(scene.eye)
        self._far_sources.request(
            (sources, from_s, stretch_s, eye),
            lambda old, progress: _find_far_sources(sources, from_s, from_s + 2 * stretch_s, eye),
        )
        if query := HazardQuery.for_scene(scene):
            self._hazards.request((sources, query), lambda old, progress: measure_hazards(sources, query))
        else:
            self._hazards.set(None, None)

    def _follow_gpu_spread(self) -> None:
        solved = self.solved_sources
        gpu_burn_map = self._scene.gpu_burn_map if self._scene else None
        if solved and gpu_burn_map:
            arrival = gpu_burn_map.arrival
            self._gpu_spread.request(
                (solved, arrival), lambda old, progress: replace(solved, burn_map=solved.burn_map.with_arrival(arrival))
            )
        else:
            self._gpu_spread.set(None, None)


def _rounded(eye: Position) -> Position:
    x, y, z = (round(at / 32) * 32.0 for at in eye)
    return x, y, z


def _find_far_sources(sources: FireSources, from_s: float, to_s: float, eye: Position | None) -> _FarSources:
    """Return the whole island's flames and smoke for a stretch of time. With no eye, only the smoke."""
    rect = sources.conditions.island.grid.rect
    flames = _NO_SOURCES
    if eye:
        sampling = GroundSampling(
            float(from_s), float(to_s), float(sources.presentation.front_pitch_m), eye, _FAR_FULL_M, _FAR_PLANT_FAVOUR
        )
        flames = thin_sources(sources.burn_map.sources(rect, sampling), _FAR_FLAMES)
    return _FarSources(flames, sources.ground_smoke_sources(rect, from_s, to_s))
