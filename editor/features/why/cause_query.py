"""The question "why did this burn?", which is answered again for each new fire."""

from __future__ import annotations

from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.why.report import CauseReport, FireTarget
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import PartTable


def first_to_catch(parts: PartTable, outcomes: Array | None, name: str, part: str | None) -> FireTarget | None:
    """Return the id of an object's named part, or with no `part`, of the part that catches fire first."""
    indices = [index for index in parts.indices_of_placement(name).tolist() if part in (None, parts.part(index).id)]
    if not indices:
        return None
    if outcomes is None:
        return parts.id(indices[0])
    return parts.id(min(indices, key=lambda index: outcomes["caught_s"][index]))


class CauseQuery(Extension):
    """The place or object that the designer has asked about, and the `CauseReport` on it for the current fire."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self.target: FireTarget | None = None
        self._report: BackgroundValue[CauseReport] = BackgroundValue(session.workers)
        self._report.changed.connect(self.changed.emit)
        self.changed.connect(session.view_changed.emit)

    @property
    def report(self) -> CauseReport | None:
        """The latest answer, or None if nothing is asked or the answer has not come yet."""
        return self._report.value

    def ask(self, target: FireTarget | None) -> None:
        """Ask why something burns, or with None clear the answer."""
        self.target = target
        self._report.set(None, None)
        self.on_fire_changed()
        self.changed.emit()

    def ask_about_selection(self) -> None:
        """Ask about the selected object's clicked part, or else the part of it that catches first."""
        selected = self._session.selection.selected
        scene = self._session.scene()
        if scene and isinstance(selected, SelectedObject):
            self.ask(first_to_catch(scene.parts, scene.outcomes, selected.name, self._session.selected_part))

    def on_fire_changed(self) -> None:
        """Answer the question again, for the new fire."""
        fire = self._session.solved_fire
        target = self.target
        if fire and target:
            self._report.request(
                (fire.burn.events, target),
                lambda old, progress: CauseReport.explain(fire.burn, fire.conditions, target),
            )

    def on_travel(self) -> None:
        """Clear the answer."""
        self.ask(None)

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the answer to the scene."""
        return scene.with_data(self.report) if self.report else scene
