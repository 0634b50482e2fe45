"""Registers the File menu's import commands, and the importers of dropped rasters, models and tables."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, Importer, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.features.imports.commands import ImportCommands, rasters_and_tables
from pyrelago.editor.features.imports.models.commands import ModelCommands
from pyrelago.editor.features.imports.models.drops import models_among
from pyrelago.editor.features.imports.models.scenes import choose_scenes, import_scenes
from pyrelago.editor.features.imports.originals.scene_watcher import SceneWatcher
from pyrelago.editor.features.imports.originals.source_panel import SourcePanel
from pyrelago.editor.features.imports.originals.watcher import OriginalsWatcher
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.assets.game_scenes import SCENE_SUFFIXES
from pyrelago.world.io.mesh.reader import MODEL_SUFFIXES
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES
from pyrelago.world.io.table.reader import TABLE_SUFFIXES


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the commands that import and extract files."""
    imports = editor.component(ImportCommands)
    models = editor.component(ModelCommands)
    choice = editor.session.extension(AssetChoice)
    task = partial(Command, enabled=editor.is_idle)
    commands = [
        task("import", "Import a layer…", imports.import_layer, ("Ctrl+I",)),
        task("import.fuel", "Import a fuel map…", imports.import_fuel),
        task("import.model", "Import models…", models.import_models, ("Ctrl+Shift+I",), "mdi6.import"),
        task("import.scene", "Import Godot scenes…", partial(choose_scenes, editor)),
        task("import.table", "Import a palette or placements…", imports.import_table),
    ]
    yield MenuSection("File", commands, 30)
    yield MenuSection("File", [task("extract", "Extract a layer or a table…", imports.extract)], 32)
    again = Command(
        "import.again",
        "Import settings…",
        models.import_again,
        icon="mdi6.tune-variant",
        enabled=lambda: editor.is_idle() and choice.selection_has_source,
    )
    scenes = editor.component(SceneWatcher)
    reload = Command(
        "import.reload",
        "Reload the asset's scene",
        scenes.reload_selected,
        icon="mdi6.reload",
        enabled=lambda: editor.is_idle() and scenes.selected,
    )
    yield MenuSection("Edit", [again, reload], 31)


@hookimpl
def pyrelago_importers(editor: Editor) -> Iterator[Importer]:
    """Register the importers. Models come first, since the pictures that are dropped with a model are its textures."""
    imports = editor.component(ImportCommands)
    importer = partial(Importer, in_menu=False)
    models = editor.component(ModelCommands)
    yield importer("scene", "a Godot scene", SCENE_SUFFIXES, partial(import_scenes, editor), order=5)
    yield importer("model", "a model", tuple(MODEL_SUFFIXES), models.import_models, models_among, order=10)
    yield importer("raster", "a layer", tuple(READ_SUFFIXES), imports.import_rasters, rasters_and_tables, order=20)
    yield importer("table", "a table", tuple(TABLE_SUFFIXES), lambda paths: imports.import_table(*paths), order=40)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the selected assets' sources, under their form in the Inspect tab."""
    choice = editor.session.extension(AssetChoice)
    yield Panel("source", "Source", partial(SourcePanel, editor), "inspect", 41, lambda: choice.selection_has_source)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Start following the files that models were imported from."""
    editor.component(OriginalsWatcher)
