"""The dialogs that ask what to make a world or a layer from."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QWidget

from pyrelago.editor.ui.dialogs import FormDialog, PathField
from pyrelago.editor.ui.forms import NumberBox
from pyrelago.editor.ui.widgets import label, row
from pyrelago.streaming.workers import Job, Workers
from pyrelago.world.creating import flat_grid, flat_world, grid_for, heightmap_world
from pyrelago.world.errors import InputError
from pyrelago.world.exchange import import_layer
from pyrelago.world.grid import DEFAULT_SPACING_M
from pyrelago.world.layer import KINDS
from pyrelago.world.limits import MAX_HEIGHT_M, MAX_SPACING_M, MIN_SPACING_M
from pyrelago.world.model import World
from pyrelago.world.palette import default_palette
from pyrelago.world.rasters.decoding import DEFAULT_HEIGHTS_M, Range
from pyrelago.world.rasters.raster import RasterInfo
from pyrelago.world.rasters.reading import READ_SUFFIXES, raster_info
from pyrelago.world.record import Quantity

Recipe = Callable[..., World]
"""Makes the world on a worker. It takes `warn` and `progress`."""


def _number(value: float, quantity: Quantity) -> NumberBox:
    box = NumberBox(quantity)
    box.setValue(value)
    return box


def layer_chooser() -> QComboBox:
    box = QComboBox()
    box.addItems(list(KINDS))
    return box


class _Source:
    """A file to read, and the two things that a file may not say for itself."""

    def __init__(self, unit: str) -> None:
        self.file = PathField(QFileDialog.FileMode.ExistingFile, suffixes=READ_SUFFIXES)
        self.raw = QLineEdit(placeholderText="Only for a headerless file, as 1025x1025:u16le")
        self.ranged = QCheckBox("From")
        help = "The values of an image's black and white, or of an elevation file's lowest and highest point"
        self.low, self.high = (
            _number(v, Quantity("", -MAX_HEIGHT_M, MAX_HEIGHT_M, unit, help, 1)) for v in DEFAULT_HEIGHTS_M
        )
        for box in (self.low, self.high):
            box.setEnabled(False)
            self.ranged.toggled.connect(box.setEnabled)

    def add_details(self, dialog: FormDialog) -> None:
        dialog.fields.addRow("Range", row(self.ranged, self.low, label("to"), self.high))
        dialog.fields.addRow("Raw layout", self.raw)

    def range(self) -> Range | None:
        return (self.low.value(), self.high.value()) if self.ranged.isChecked() else None

    def layout(self) -> str | None:
        return self.raw.text().strip() or None


class _IslandDialog(FormDialog):
    def __init__(self, parent: QWidget, title: str, width_m: float, first_material: list[str]) -> None:
        super().__init__(parent, title, "Create")
        self.width_m = _number(width_m, Quantity("", 0, 65_544, "m", "From west to east", 0))
        self.spacing = _number(DEFAULT_SPACING_M, Quantity("", MIN_SPACING_M, MAX_SPACING_M, "m", "Between samples", 2))
        self.material = QComboBox()
        self.material.addItems(first_material + [material.name for material in default_palette()])

    def _add_island_fields(self) -> None:
        for title, field in (("Width", self.width_m), ("Spacing", self.spacing), ("Material", self.material)):
            self.fields.addRow(title, field)


class FlatDialog(_IslandDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "New flat island", 1024, [])
        self._add_island_fields()

    def recipe(self) -> Recipe:
        width_m, spacing_m, material = self.width_m.value(), self.spacing.value(), self.material.currentText()
        flat_grid(width_m, spacing_m)
        return lambda warn, progress: flat_world(width_m, spacing_m=spacing_m, material=material)


class HeightmapDialog(_IslandDialog):
    """It reads the file's header on a worker, and says what island would come of it."""

    def __init__(self, parent: QWidget, workers: Workers) -> None:
        super().__init__(parent, "New from heightmap", 0, ["By height and slope"])
        self._workers = workers
        self._probe: Job[RasterInfo] | None = None
        self._info: RasterInfo | None = None
        self.source = _Source("m")
        self.width_m.setSpecialValueText("The file's own")
        self.fields.addRow("File", self.source.file)
        self._add_island_fields()
        self.source.add_details(self)
        self.tell("A 16-bit PNG, EXR, GeoTIFF, .hgt, .asc or raw file.")
        for field in (self.source.file.edit, self.source.raw):
            field.textChanged.connect(self._read_header)
        for box in (self.width_m, self.spacing):
            box.setKeyboardTracking(True)
            box.valueChanged.connect(self._describe)
        self.finished.connect(self._stop_reading)

    def recipe(self) -> Recipe:
        if self._info:
            grid_for(self._info, self.spacing.value(), self.width_m.value() or None)
        return partial(
            heightmap_world,
            self.source.file.path(),
            spacing_m=self.spacing.value(),
            material=self.material.currentText() if self.material.currentIndex() else None,
            width_m=self.width_m.value() or None,
            range_m=self.source.range(),
            raw=self.source.layout(),
        )

    def _stop_reading(self) -> None:
        if self._probe:
            self._probe.cancel()

    def _read_header(self) -> None:
        self._stop_reading()
        self._info = None
        if self.source.file.edit.text().strip(' "'):
            path, raw = self.source.file.path(), self.source.layout()
            self._probe = self._workers.start(
                lambda job: job.send(raster_info(path, raw)),
                self._heard,
                failed=lambda e: self.tell(str(e), problem=True),
            )

    def _heard(self, info: RasterInfo) -> None:
        self._info = info
        self._describe()

    def _describe(self) -> None:
        if info := self._info:
            try:
                grid = grid_for(info, self.spacing.value(), self.width_m.value() or None)
            except InputError as error:
                self.tell(str(error), problem=True)
            else:
                self.tell(f"The file has {info.columns:,} × {info.rows:,} samples. The island will be {grid}.")


class ImportDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(
            parent, "Import a layer", "Import", "The file is resampled to fit the island. Undo takes it back."
        )
        self.source, self.layer = _Source(""), layer_chooser()
        self.fields.addRow("File", self.source.file)
        self.fields.addRow("Layer", self.layer)
        self.source.add_details(self)

    def recipe(self, world: World, island: str) -> Recipe:
        layer, file, values, raw = (
            self.layer.currentText(),
            self.source.file.path(),
            self.source.range(),
            self.source.layout(),
        )
        return lambda warn, progress: import_layer(
            world, layer, file, island=island, value_range=values, raw=raw, warn=warn
        )
