"""The dialog that imports a game's scenes."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice, selection_of
from pyrelago.editor.app.widgets.form_dialog import FormDialog, browse
from pyrelago.editor.app.widgets.settings import remembered_godot
from pyrelago.editor.features.imports.models.commands import ImportReport
from pyrelago.editor.features.imports.models.wording import counted, import_notes, listed
from pyrelago.world.assets.game_scenes import SCENE_SUFFIXES
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.game_scenes import find_scene, linked_project
from pyrelago.world.edits.imported_assets import ImportedAsset, asset_from_scene
from pyrelago.world.exchange.models import ImportedModel, import_models
from pyrelago.world.model.world import World


def choose_scenes(editor: Editor) -> None:
    """Ask for the files of some scenes, and import them."""
    start = linked_project(editor.world)
    browse(editor.window, QFileDialog.FileMode.ExistingFiles, partial(import_scenes, editor), SCENE_SUFFIXES, start)


def import_scenes(editor: Editor, paths: Sequence[Path]) -> None:
    """Ask what some scenes are, and import them as one undo step. One that was imported before starts as it is."""
    what = paths[0].stem if len(paths) == 1 else counted(len(paths), "scene")
    imported: list[ImportedModel] = []
    warnings: list[str] = []
    earlier = {path: asset for path in paths if (asset := _earlier_asset(editor.world, path))}
    uses: dict[Path, str] = {path: earlier[path].source.use if path in earlier else "prop" for path in paths}

    def finish(before: World) -> None:
        assets = [selection_of(model.user) for model in imported]
        editor.toolbox.choose_assets(assets[:1])
        editor.panels.show("inspect")
        editor.session.extension(AssetChoice).imported.emit(assets)
        editor.notify(" ".join([f"Imported {what}.", *import_notes(imported), "Drag from Assets into the level."]))
        if warnings:
            ImportReport(editor.window, f"Imported {what}.", list(dict.fromkeys(warnings))).show()

    def submit() -> None:
        imported.clear()
        warnings.clear()
        godot = remembered_godot()
        chosen = {path: use.currentData() or own for path, own in uses.items()}

        def build(world: World, warn: Warn, progress: Progress) -> World:
            for kind in dict.fromkeys(chosen.values()):
                files = [path for path in chosen if chosen[path] == kind]
                world = import_models(
                    world, kind, files, godot=godot, imported=imported.append, warn=warnings.append, progress=progress
                )
            return world

        editor.world_tasks.edit(f"Import {what}", build, dialog, finish)

    about = "The editor shows a scene's meshes, and the game instances the scene itself."
    if earlier:
        about += f" This replaces {listed([asset.name for asset in earlier.values()])}, whose settings stay"
        about += " unless you choose another kind."
    dialog = FormDialog(editor.window, f"Import {what}", "Import", about)
    use = QComboBox()
    if len(set(uses.values())) > 1:
        use.addItem("What it is now, or if it is new, a prop", None)
    for name in ("prop", "building", "plant"):
        use.addItem(f"A {name}", name)
    if len(set(uses.values())) == 1:
        use.setCurrentIndex(use.findData(uses[paths[0]]))
    dialog.fields.addRow("Each is", use)
    dialog.ask(submit)


def _earlier_asset(world: World, file: Path) -> ImportedAsset | None:
    with suppress(InputError):  # the import says why
        return asset_from_scene(world, *find_scene(world, file))
    return None
