"""Running the game's presentation on the fire that is on show: workers look ahead, and each frame is directed."""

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


_NOTHING_AFAR = _FarSources(_NO_SOURCES, _NO_SOURCES)
_NO_SCAN = FrontScan()


class FirePresenter:
    changed = Signal()
    """A worker has brought something that the next frame will show."""
    sources_changed = Signal()
    """There is a new `solved` blaze."""
    failed = Signal(Exception)

    def __init__(self, workers: WorkerPool) -> None:
        self._solved: BackgroundValue[FireSources] = BackgroundValue(workers, self.failed.emit)
        self._spread: BackgroundValue[FireSources] = BackgroundValue(workers, self.failed.emit)
        self._scan: BackgroundValue[FrontScan] = BackgroundValue(workers, self.failed.emit)
        self._afar: BackgroundValue[_FarSources] = BackgroundValue(workers, self.failed.emit)
        self._sensed: BackgroundValue[HazardReadings] = BackgroundValue(workers, self.failed.emit)
        self._parts = self._solved, self._spread, self._scan, self._afar, self._sensed
        self._solved.changed.connect(self._follow_spread)
        self._solved.changed.connect(self.look_ahead)
        self._solved.changed.connect(self.sources_changed.emit)
        self._spread.changed.connect(self.look_ahead)
        for part in self._parts:
            part.changed.connect(self.changed.emit)
        self.clear()

    @property
    def solved_sources(self) -> FireSources | None:
        return self._solved.value

    @property
    def sources(self) -> FireSources | None:
        """The one on show: the solver's, or that with the GPU's burn map."""
        return self._spread.value or self._solved.value

    @property
    def hazards(self) -> HazardReadings | None:
        return self._sensed.value

    @property
    def is_working(self) -> bool:
        return any(part.working for part in self._parts)

    @property
    def nbytes(self) -> int:
        afar = self._afar.value or _NOTHING_AFAR
        return (self.sources.nbytes if self.sources else 0) + afar.flames.nbytes + afar.smoke.nbytes

    def clear(self) -> None:
        for part in self._parts:
            part.set(None, None)
        self.director: FireDirector | None = None
        self.last_frame: FireFrame | None = None
        """The last frame."""
        self._scene: Scene | None = None
        self._shown_for: object = None
        self._step_s = 0.0

    def update(self, scene: Scene, world: World) -> None:
        """Take up a change to the scene."""
        fire = scene.fire
        if fire is None or not fire.burn.events.seeds.size:
            self.clear()
            return
        if self._scene and scene.time_s != self._scene.time_s:
            step_s = scene.time_s - self._scene.time_s
            self._step_s = step_s if 0 < step_s < _LONGEST_STEP_S else 0.0
        self._scene = scene
        survey = scene.surroundings.resident.overview_cache

        def work(old: FireSources | None, progress: object) -> FireSources:
            kernel_warm_up.warm_up()
            air = AirField.from_conditions(
                fire.conditions, fire.flow, survey.overviews["wind"], survey.overviews["height"]
            )
            return FireSources.build(fire.burn.layer, fire.burn.events, fire.conditions, world, air, old)

        land = survey.island.wind, survey.island.height
        self._solved.request((fire.burn.layer, fire.burn.events, world.presentation, world.palette, land), work)
        self._follow_spread()
        if not (scene.playback_speed and self.last_frame):
            self.look_ahead()

    def frame(self, scene: Scene) -> FireFrame | None:
        """Call it once for each picture. Where nothing has changed, it returns the very same show."""
        blaze = self.sources
        scan = self._scan.value or _NO_SCAN
        afar = self._afar.value or _NOTHING_AFAR
        if blaze is None:
            return None
        time_s = scene.time_s
        rules = blaze.presentation
        smoky = scene.smoke and scene.shows_flames
        inputs = blaze, scan, afar, self._sensed.value, time_s, scene.viewpoint, scene.eye, scene.game_view, smoky
        if self.last_frame and inputs == self._shown_for:
            return self.last_frame
        if self.director is None or self.director.presentation != rules:
            self.director = FireDirector(rules)
        director = self.director
        front = front_at(scan.sources, time_s, rules.front_fires)
        edited = self.last_frame is not None and self.last_frame.scan is not scan and not scene.playback_speed
        edited |= self.last_frame is not None and self.last_frame.sources.objects is not blaze.objects
        fires = director.step(blaze.objects, front, scene.viewpoint, time_s, afresh=edited)
        far = unmanaged_fires(_NO_SOURCES if scene.game_view else afar.flames, time_s)
        within_m = float(rules.middle_m) if scene.game_view else math.inf
        focus = SmokeFilter(scene.viewpoint, within_m, eye=scene.eye, target_count=_DRAWN_VOLUMES)
        smoke = blaze.smoke_at(time_s, afar.smoke, focus) if smoky else _NO_SMOKE
        pool = director.slots.copy(), int(director.stats["frames"][0])
        self.last_frame = FireFrame(blaze, fires, *pool, far, smoke, blaze.effects_at(time_s), scan, self._sensed.value)
        self._shown_for = inputs
        return self.last_frame

    def look_ahead(self) -> None:
        """While the fire plays, call it after a frame is sent: before that, workers would take the GIL from it."""
        blaze = self.sources
        scene = self._scene
        step_s = self._step_s
        if not (blaze and scene):
            return
        time_s = scene.time_s
        viewpoint = scene.viewpoint
        growing = bool(scene.gpu_burn_map and scene.playback_speed)  # the GPU's map is new only in what is yet to come

        def scan(old: FrontScan | None, progress: object) -> FrontScan:
            old = replace(old, burn_map=blaze.burn_map) if old and growing else old or _NO_SCAN
            return old.advance(blaze.burn_map, blaze.presentation, viewpoint, time_s, step_s)

        self._scan.request((blaze, viewpoint, time_s, ShaderOverlay.SCAN in scene.overlays and scene.clock_s), scan)
        stretch_s = 4.0 ** math.ceil(math.log(max(3 * step_s, 4), 4))
        from_s = time_s // stretch_s * stretch_s
        eye = None if scene.game_view else _rounded(scene.eye)
        self._afar.request(
            (blaze, from_s, stretch_s, eye),
            lambda old, progress: _find_far_sources(blaze, from_s, from_s + 2 * stretch_s, eye),
        )
        if asked := HazardQuery.for_scene(scene):
            self._sensed.request((blaze, asked), lambda old, progress: measure_hazards(blaze, asked))
        else:
            self._sensed.set(None, None)

    def _follow_spread(self) -> None:
        solved = self.solved_sources
        spreading = self._scene.gpu_burn_map if self._scene else None
        if solved and spreading:
            arrival = spreading.arrival
            self._spread.request(
                (solved, arrival), lambda old, progress: replace(solved, burn_map=solved.burn_map.with_arrival(arrival))
            )
        else:
            self._spread.set(None, None)


def _rounded(eye: Position) -> Position:
    x, y, z = (round(at / 32) * 32.0 for at in eye)
    return x, y, z


def _find_far_sources(blaze: FireSources, from_s: float, to_s: float, eye: Position | None) -> _FarSources:
    """With no eye, there is only the smoke."""
    rect = blaze.conditions.island.grid.rect
    flames = _NO_SOURCES
    if eye:
        sampling = GroundSampling(
            from_s, to_s, float(blaze.presentation.front_pitch_m), eye, _FAR_FULL_M, _FAR_PLANT_FAVOUR
        )
        flames = thin_sources(blaze.burn_map.sources(rect, sampling), _FAR_FLAMES)
    return _FarSources(flames, blaze.ground_smoke_sources(rect, from_s, to_s))
