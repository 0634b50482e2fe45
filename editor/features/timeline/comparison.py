"""A pinned fire, and how the current one differs from it."""

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.timeline.overlays import DIFFERENCE_OVERLAY
from pyrelago.editor.scene.scene import Scene, SolvedFire
from pyrelago.fire.analysis.difference import BurnDifference
from pyrelago.streaming.background_value import BackgroundValue


class FireComparison(Extension):
    """Holds a pinned fire, and while the Difference overlay is on, works out how the current fire differs from it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.pinned: SolvedFire | None = None
        self._difference: BackgroundValue[BurnDifference] = BackgroundValue(session.workers)
        self._difference.changed.connect(session.view_changed.emit)
        session.view_options.changed.connect(self.on_fire_changed)

    @property
    def difference(self) -> BurnDifference | None:
        """The latest difference between the two fires."""
        return self._difference.value

    def pin(self) -> None:
        """Keep the current fire, to compare the next ones with."""
        self._set_pinned(self._session.preview.fire)
        self.on_fire_changed()

    def unpin(self) -> None:
        """Let the pinned fire go, and switch the Difference overlay off."""
        self._set_pinned(None)
        self._session.view_options.show_overlay(DIFFERENCE_OVERLAY, False)
        self._session.update_playhead_end()

    def on_travel(self) -> None:
        """Let the pinned fire go."""
        self.unpin()

    def on_fire_changed(self) -> None:
        """Compare the fires again, if the overlay is on."""
        fire = self._session.preview.fire
        pinned = self.pinned
        if fire and pinned and self._session.view_options.shows(DIFFERENCE_OVERLAY):
            self._difference.request(
                fire.burn.events, lambda old, progress: BurnDifference.between(pinned.burn, fire.burn)
            )

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the difference to the scene, if the overlay is on."""
        return scene.with_data(self.difference) if self.difference and DIFFERENCE_OVERLAY in scene.overlays else scene

    def memory_bytes(self) -> int:
        """Return the size of the pinned fire and of the difference."""
        layers = [self.pinned.burn.layer, self.pinned.burn.events.seed_indices] if self.pinned else []
        if self.difference:
            layers.append(self.difference.ground)
        return sum(region.nbytes for layer in layers for region in layer.regions.values())

    def _set_pinned(self, fire: SolvedFire | None) -> None:
        self.pinned = fire
        self._difference.set(None, None)
        self._session.playhead.earliest_end_s = fire.area.end_s if fire else 0.0
        self._session.view_changed.emit()
