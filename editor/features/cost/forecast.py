"""What the whole fire will cost the game, seen from the viewpoint."""

from collections.abc import Iterator

from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension, TimeWarning
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.formatting import describe_overrun
from pyrelago.editor.scene.scene import Scene
from pyrelago.fire.presentation.budget.costs import CostTimeline
from pyrelago.streaming.background_value import BackgroundValue


class CostForecast(Extension):
    """Keeps a `CostTimeline` for the viewpoint up to date, on a worker."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._is_watched = False
        self._costs: BackgroundValue[CostTimeline] = BackgroundValue(session.workers)
        self._costs.changed.connect(self.changed.emit)
        self.changed.connect(session.timeline_changed.emit)

    @property
    def costs(self) -> CostTimeline | None:
        """The latest forecast, or None while there is no fire or nobody needs one."""
        return self._costs.value

    def set_watched(self, watched: bool) -> None:
        """Set whether the costs are wanted even while the viewpoint is the design view's camera."""
        self._is_watched = watched
        if scene := self._session.scene():
            self.on_scene_changed(scene)

    def on_scene_changed(self, scene: Scene) -> None:
        """Ask for the costs again if the fire or the viewpoint has changed."""
        sources = None if self._session.fire_driver else self._session.presenter.solved_sources
        is_standing = scene.marker and not scene.walker
        if not (sources and (self._is_watched or scene.game_view or scene.marker)):
            had_costs = self.costs is not None
            self._costs.set(None, None)
            if had_costs:
                self.changed.emit()
        elif self._is_watched or is_standing or not scene.playback_speed:  # unwatched, they need not chase a player
            end_s = scene.fire.area.end_s if scene.fire else 0.0
            viewpoint = scene.viewpoint
            self._costs.request(
                (sources, scene.coarse_viewpoint, end_s),
                lambda old, progress: CostTimeline.measure(sources, viewpoint, end_s, progress),
            )

    def timeline_warnings(self) -> Iterator[TimeWarning]:
        """Yield the stretches of time in which a budget is exceeded."""
        for overrun in self.costs.overruns if self.costs else ():
            yield TimeWarning(overrun.from_s, overrun.to_s, describe_overrun(overrun))
