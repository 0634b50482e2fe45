"""Edits to the selected path."""

from functools import partial

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.paths.overlays import PathSketch
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import SelectedPath
from pyrelago.world.edits.paths import lay_path, remove_path
from pyrelago.world.modifiers.kinds.path import Pathway


class PathEditor(SelectionEditor):
    """Edits the selected path."""

    panel = "inspect"
    ends_on_escape = True

    def __init__(self, session: Session) -> None:
        self._session = session
        self._selection = session.selection
        self._sketch: Pathway | None = None

    def show_sketch(self, path: Pathway | None) -> None:
        """Draw a path that is being dragged and is not laid yet, or with None stop drawing it."""
        self._sketch = path
        self._session.view_changed.emit()

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the sketched path to the scene."""
        return scene.with_data(PathSketch(self._sketch)) if self._sketch else scene

    @property
    def selected(self) -> Pathway | None:
        """The selected path, or None."""
        selected = self._selection.selected
        return self._session.island.paths.by_name.get(selected.name) if isinstance(selected, SelectedPath) else None

    def select(self, name: str, point: int | None = None) -> None:
        """Select a path by name, and optionally one of its points."""
        self._selection.select(SelectedPath(name, point))

    def edit(self, label: str, group: object = None, **changes: object) -> None:
        """Change the selected path's fields and lay it again. Edits with the same `group` merge into one undo step."""
        if old := self.selected:
            new = old.replace(**changes)
            island = self._session.island.name
            self._session.slow_edits.run(
                label,
                lambda world, progress: lay_path(world, new, island=island, replacing=old.name, progress=progress),
                group and (old.name, group),
                partial(self.select, new.name),
            )

    def remove(self) -> None:
        """Remove the selected path."""
        if path := self.selected:
            island = self._session.island.name
            self._session.slow_edits.run(
                "Remove path", lambda world, progress: remove_path(world, path.name, island=island, progress=progress)
            )
