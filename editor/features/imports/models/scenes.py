"""The dialog that imports a game's scenes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice, selection_of
from pyrelago.editor.app.widgets.form_dialog import FormDialog, browse
from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.features.imports.models.wording import counted
from pyrelago.world.assets.game_scenes import SCENE_SUFFIXES
from pyrelago.world.edits.game_scenes import linked_project
from pyrelago.world.exchange.models import ImportedModel, import_models
from pyrelago.world.model.world import World

_GODOT_SETTING = "godot"


def choose_scenes(editor: Editor) -> None:
    """Ask for the files of some scenes, and import them."""
    start = linked_project(editor.world)
    browse(editor.window, QFileDialog.FileMode.ExistingFiles, partial(import_scenes, editor), SCENE_SUFFIXES, start)


def import_scenes(editor: Editor, paths: Sequence[Path]) -> None:
    """Ask what some scenes are, and import them as one undo step."""
    what = paths[0].stem if len(paths) == 1 else counted(len(paths), "scene")
    imported: list[ImportedModel] = []

    def finish(before: World) -> None:
        assets = [selection_of(model.user) for model in imported]
        editor.toolbox.choose_assets(assets[:1])
        editor.panels.show("inspect")
        editor.session.extension(AssetChoice).imported.emit(assets)
        editor.notify(f"Imported {what}. Drag from Assets into the level.")

    def submit() -> None:
        imported.clear()
        godot = str(user_settings().value(_GODOT_SETTING, ""))
        build = partial(import_models, use=use.currentData(), files=paths, godot=godot, imported=imported.append)
        editor.world_tasks.edit(f"Import {what}", build, dialog, finish)

    about = "The editor shows a scene's meshes, and the game instances the scene itself."
    dialog = FormDialog(editor.window, f"Import {what}", "Import", about)
    use = QComboBox()
    for name in ("prop", "building", "plant"):
        use.addItem(f"A {name}", name)
    dialog.fields.addRow("Each is", use)
    dialog.ask(submit)
