"""What the whole fire will cost from the viewpoint, and when smoke will hide the picked guard's route."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from psygnal import Signal

from pyrelago.editor.app.session.selection import SelectedGuard
from pyrelago.editor.scene.scene import Scene
from pyrelago.fire.presentation.budget.costs import CostTimeline
from pyrelago.fire.presentation.gameplay.hazard_sampler import HazardSampler
from pyrelago.fire.presentation.gameplay.patrols import Patrol, smoke_along_patrol
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.arrays import Array

_COVER_TIMES = 240
_MOVE_M = 3.0
"""A viewpoint that moves with the camera or the walker is followed in steps this long."""


@dataclass(frozen=True, eq=False)
class RouteCover:
    patrol: Patrol
    span_s: float
    smoke: Array
    """Evenly spaced times × the patrol's stops."""


class CostForecast:
    changed = Signal()

    def __init__(self, workers: WorkerPool) -> None:
        self.watched = False
        """Whether the costs are wanted even while the viewpoint is the camera of the design view."""
        self._costs: BackgroundValue[CostTimeline] = BackgroundValue(workers)
        self._cover: BackgroundValue[RouteCover] = BackgroundValue(workers)
        self._costs.changed.connect(self.changed.emit)
        self._cover.changed.connect(self.changed.emit)

    @property
    def costs(self) -> CostTimeline | None:
        return self._costs.value

    @property
    def cover(self) -> RouteCover | None:
        return self._cover.value

    def follow(self, scene: Scene, blaze: FireSources | None) -> None:
        span_s = scene.span_s
        viewpoint = scene.viewpoint
        before = (self.costs, self.cover)
        stands = scene.marker and not scene.walker
        place = viewpoint if stands else [at // _MOVE_M for at in viewpoint]
        if not (blaze and (self.watched or scene.game_view or scene.marker)):
            self._costs.set(None, None)
        elif self.watched or stands or not scene.playback_speed:  # unwatched, they need not chase a player
            end_s = scene.fire.area.end_s if scene.fire else 0.0
            self._costs.request(
                (blaze, place, end_s), lambda old, progress: CostTimeline.measure(blaze, viewpoint, end_s, progress)
            )
        patrol = next((patrol for number, patrol in scene.guards if scene.selected == SelectedGuard(number)), None)
        if blaze and patrol:
            senses = HazardSampler(blaze, viewpoint if scene.game_view else None)
            times_s = (np.arange(_COVER_TIMES) + 0.5) * span_s / _COVER_TIMES
            self._cover.request(
                (blaze, patrol.guard, span_s, scene.game_view and place),
                lambda old, progress: RouteCover(patrol, span_s, smoke_along_patrol(senses, patrol, times_s, progress)),
            )
        else:
            self._cover.set(None, None)
        if before != (self.costs, self.cover):
            self.changed.emit()
