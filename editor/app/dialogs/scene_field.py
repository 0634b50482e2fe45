"""The field for the game's scene that an asset or a kind of marker stands for."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import plain_button, row
from pyrelago.editor.app.widgets.form_dialog import browse
from pyrelago.editor.app.widgets.forms import NameField
from pyrelago.world.assets.game_scenes import SCENE_SUFFIXES
from pyrelago.world.edits.game_scenes import find_scene, linked_project

_MAX_CHARACTERS = 1000


class SceneField(QWidget):
    """A `res://` path to type, or to browse for. `choose` is given the path, or None if the field is emptied."""

    def __init__(self, session: Session, tip: str, choose: Callable[[str | None], object]) -> None:
        super().__init__()
        self._session = session
        self._choose = choose
        self.path = NameField(tip, lambda text: choose(text.strip() or None))
        self.path.setMaxLength(_MAX_CHARACTERS)
        self.path.setPlaceholderText("res://…")
        self.setLayout(row(self.path, plain_button("mdi6.folder-open-outline", "Browse", self._browse)))

    def show_scene(self, scene: str | None) -> None:
        """Show a scene's path, or none."""
        self.path.show_name(scene or "")

    def _browse(self) -> None:
        start = linked_project(self._session.world)
        browse(self, QFileDialog.FileMode.ExistingFile, self._choose_file, SCENE_SUFFIXES, start)

    def _choose_file(self, paths: list[Path]) -> None:
        _, scene = find_scene(self._session.world, paths[0])
        self._choose(scene)
