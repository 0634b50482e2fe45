"""The commands that import layers and tables, by menu or by dropping them, and that extract those."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField, naming_fields, show_message
from pyrelago.editor.features.imports.fuel_dialog import FuelImportDialog
from pyrelago.editor.features.imports.layer_dialog import LayerImportDialog, layer_chooser
from pyrelago.editor.features.imports.models.drops import TILE_SUFFIXES
from pyrelago.editor.features.imports.table_dialog import TableImportDialog, table_changes
from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.exchange.dispatch import TABLE_KINDS, extract
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES
from pyrelago.world.io.raster.formats.esri import is_esri
from pyrelago.world.io.raster.tiles.file_names import list_raster_files, tile_set_name
from pyrelago.world.io.raster.writer import WRITE_SUFFIXES
from pyrelago.world.io.table.reader import TABLE_SUFFIXES
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import WORLD_FILE

_DIRECTION = re.compile("from|dir|ang", re.IGNORECASE)


class ImportCommands:
    """Opens the import and extract dialogs, and runs what they ask for."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session

    def import_rasters(self, paths: list[Path]) -> None:
        """Ask what some dropped rasters are for, and import them as that."""
        if not all(map(_is_raster, paths)):
            raise InputError("Drop the pictures and the tables apart.")
        self._ask_use(_group_tiles(sorted(paths)))

    def _ask_use(self, paths: list[Path]) -> None:
        editor = self._editor
        path, *more = paths
        uses: dict[str, Callable[[], object]] = {
            "New &world": partial(editor.files.new_from_heightmap, path),
            "New &island": partial(editor.files.add_island_from_heightmap, path),
            "&Heights": partial(self.import_layer, path, "height"),
            "&Materials": partial(self.import_layer, path, "material"),
            "F&uel models": partial(self.import_fuel, path),
            "&Flammability": partial(self.import_layer, path, "flammability"),
            "Win&d": partial(self.import_layer, path, "wind"),
        }
        if more:
            uses = {"&Materials, as splat maps": partial(self.import_layer, path, "material", more)}
        if len(more) == 1:
            speed, direction = sorted(paths, key=lambda file_path: bool(_DIRECTION.search(file_path.stem)))
            uses["Win&d, as speed and direction"] = partial(self.import_layer, speed, "wind", [direction])
        for importer in editor.importers:
            if importer.id == "texture" and len(paths) <= 2 and importer.accepted(paths) == paths:
                uses["Ground &texture"] = partial(importer.open, paths)
            if importer.id == "stamp":
                uses["&Stamps" if more else "&Stamp"] = partial(importer.open, paths)
        question = f"What are these {len(paths)} files for?" if more else f"What is {path.name} for?"
        show_message(editor.window, "Import", question, uses)

    def import_layer(self, file: Path | None = None, layer: str = "height", more: Sequence[Path] = ()) -> None:
        """Open the dialog that imports a layer. `more` are further splat maps, or the wind's directions."""
        dialog = LayerImportDialog(self._editor.window, self._session, file, layer, more)
        dialog.ask(
            lambda: self._editor.world_tasks.edit(
                f"Import {dialog.layer.currentText()}", dialog.world_builder(), dialog
            )
        )

    def import_fuel(self, file: Path | None = None) -> None:
        """Open the dialog that imports a map of standard fuel models."""
        dialog = FuelImportDialog(self._editor.window, self._session, file)
        dialog.ask(lambda: self._editor.world_tasks.edit("Import fuel", dialog.world_builder(), dialog))

    def import_table(self, file: Path | None = None, *rest: Path) -> None:
        """Open the dialog that imports a palette or placements, for each file in turn."""

        def report(before: World) -> None:
            self._editor.notices.post(table_changes(before, self._session.world, self._session.island.id))
            if rest:
                self.import_table(*rest)

        dialog = TableImportDialog(self._editor.window, self._session, file)
        dialog.ask(
            lambda: self._editor.world_tasks.edit(
                f"Import {dialog.file.path().name:.40}", dialog.world_builder(), dialog, report
            )
        )

    def extract(self) -> None:
        """Ask for a layer or a table and a file, and write it there."""

        def submit() -> None:
            write = partial(self._extract, what.currentText(), file.path())
            if file.path().exists():
                show_message(self._editor.window, "Extract", f"{file.path()} exists.", {"&Replace it": write})
            else:
                write()

        about = f"The name's ending sets the format: {', '.join(WRITE_SUFFIXES)} for a layer, and .csv for a table."
        dialog = FormDialog(self._editor.window, "Extract", "Extract", about)
        file = PathField(QFileDialog.FileMode.AnyFile, suffixes=(*WRITE_SUFFIXES, ".csv"))
        what = layer_chooser()
        what.addItems(TABLE_KINDS)
        dialog.fields.addRow("File", file)
        dialog.fields.addRow("What", what)
        dialog.ask(submit)

    def _extract(self, what: str, path: Path) -> None:
        def done(options: list[str]) -> None:
            if options:
                needed = naming_fields(" ".join(["", *options])).replace("=", " ")
                show_message(self._editor.window, "Extracted", f"Wrote {path}.\nTo import it again, give{needed}")
            else:
                self._editor.notices.post(f"Wrote {path}.")

        world = self._session.world
        island = self._session.island.name
        self._editor.tasks.run("Extracting", lambda _: extract(world, what, path, island=island), done, exclusive=False)


def rasters_and_tables(paths: list[Path]) -> list[Path]:
    """Return the rasters among some dropped files, with any tables, so that a mixed drop can be refused whole."""
    rasters = list(filter(_is_raster, paths))
    tables = [path for path in paths if path.suffix.lower() in TABLE_SUFFIXES and path not in rasters]
    return rasters + tables if rasters else []


def _is_raster(path: Path) -> bool:
    """Whether a path is a raster file, or a folder of them that is not a world."""
    with explain_os_errors("read", path):
        if path.is_dir():
            return not (path / WORLD_FILE).exists() and bool(list_raster_files(path))
        return path.suffix.lower() in READ_SUFFIXES or (path.suffix.lower() == ".txt" and is_esri(path))


def _group_tiles(paths: list[Path]) -> list[Path]:
    """Return the files with each set of tiles reduced to one path: its first tile, or its folder."""
    folder = paths[0].parent
    if len(paths) > 1 and all(file_path.suffix.lower() in TILE_SUFFIXES for file_path in paths):
        with explain_os_errors("read", folder):
            if paths != list_raster_files(folder):
                raise InputError("To join these tiles, put them in a folder of their own, and drop that.")
        return [folder]
    sets: dict[object, Path] = {}
    for path in paths:
        sets.setdefault((path.parent, tile_set_name(path) or path.name), path)
    return list(sets.values())
