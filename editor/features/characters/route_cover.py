"""When and where smoke hides the selected guard's route."""

from dataclasses import dataclass

import numpy as np

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.characters.editors import GuardEditor
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import SelectedGuard
from pyrelago.fire.presentation.gameplay.hazard_sampler import HazardSampler
from pyrelago.fire.presentation.gameplay.patrols import HIDING_DENSITY, Patrol, smoke_along_patrol
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress

_TIME_SAMPLES = 240


@dataclass(frozen=True, eq=False)
class RouteCover:
    """The density of smoke along a patrol's route, over time."""

    patrol: Patrol
    span_s: float
    smoke: Array
    """Evenly spaced times × the patrol's sample points."""


class RouteCoverForecast(Extension):
    """Keeps the selected guard's `RouteCover` up to date, on a worker."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._cover: BackgroundValue[RouteCover] = BackgroundValue(session.workers)
        self._cover.changed.connect(session.timeline_changed.emit)

    @property
    def cover(self) -> RouteCover | None:
        """The latest result, or None if no guard is selected or nothing burns."""
        return self._cover.value

    def on_scene_changed(self, scene: Scene) -> None:
        """Ask for the cover again if the fire, the guard or the viewpoint has changed."""
        sources = None if self._session.fire_driver else self._session.presenter.solved_sources
        patrol = next(
            (patrol for number, patrol in scene.guard_patrols if scene.selected == SelectedGuard(number)), None
        )
        if sources and patrol:
            self._request(scene, sources, patrol)
            return
        had_cover = self.cover is not None
        self._cover.set(None, None)
        if had_cover:
            self._session.timeline_changed.emit()

    def timeline_status(self) -> str:
        """Return how much of the selected guard's route is hidden at the playhead."""
        session = self._session
        is_solved = session.shown_scenario.ignitions and session.solved_fire and not session.preview.solving
        if not (is_solved and session.extension(GuardEditor).selected):
            return ""
        if (cover := self.cover) is None:
            return "No smoke comes to this route"
        moment = min(int(session.playhead.time_s / cover.span_s * len(cover.smoke)), len(cover.smoke) - 1)
        return f"Smoke hides {np.mean(cover.smoke[moment] >= HIDING_DENSITY):.0%} of the route"

    def _request(self, scene: Scene, sources: FireSources, patrol: Patrol) -> None:
        def measure(old: RouteCover | None, progress: Progress) -> RouteCover:
            return RouteCover(patrol, scene.span_s, smoke_along_patrol(sampler, patrol, times_s, progress))

        sampler = HazardSampler(sources, scene.viewpoint if scene.game_view else None)
        times_s = (np.arange(_TIME_SAMPLES) + 0.5) * scene.span_s / _TIME_SAMPLES
        self._cover.request((sources, patrol.guard, scene.span_s, scene.game_view and scene.coarse_viewpoint), measure)
