"""The fields that name a raster file, and give what the file may not say for itself."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QLineEdit, QSpinBox

from pyrelago.editor.app.previews.heightmap_file import HeightmapSource
from pyrelago.editor.app.previews.raster_file import RasterSummary
from pyrelago.editor.app.widgets.factories import label, row
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.record import Quantity
from pyrelago.world.io.raster.core.ranges import ValueRange
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES
from pyrelago.world.io.raster.layers.heights import DEFAULT_HEIGHT_RANGE_M, HeightOptions
from pyrelago.world.io.raster.tiles.mosaic import TileOptions

ENCODING_CHOICES = {
    "None: grey, or one channel": None,
    "Terrarium (Mapzen, AWS)": "terrarium",
    "Terrain-RGB (Mapbox, MapTiler)": "terrain-rgb",
}
_HEIGHT_UNITS = {
    "As the file says": None,
    "Metres": "m",
    "Feet": "ft",
    "US survey feet": "us-ft",
    "Decimetres": "dm",
    "Centimetres": "cm",
    "Millimetres": "mm",
    "Kilometres": "km",
}
_Y_ORIGINS = {"y from the north, if they meet": None, "y from the north": "north", "y from the south": "south"}


def chooser(choices: Mapping[str, object], tip: str = "") -> QComboBox:
    """Return a combo box with an item for each text, whose data is that text's value."""
    box = QComboBox()
    box.setToolTip(tip)
    for text, value in choices.items():
        box.addItem(text, value)
    return box


def raster_field(file: Path | None, hint: str = "") -> PathField:
    """Return a path field that browses for raster files."""
    field = PathField(QFileDialog.FileMode.ExistingFile, file, READ_SUFFIXES)
    field.edit.setPlaceholderText(hint)
    return field


class RasterFields:
    """A dialog's fields for a raster file and how to read it.

    A field is shown only while the file and the layer have a use for it, and counts only then.
    """

    def __init__(self, unit: str, file: Path | None) -> None:
        self.file = raster_field(file, "A file, any one tile, or a folder of tiles")
        self.raw = QLineEdit(placeholderText="As 1025x1025:u16le, or 512x512x4:u8")
        self.ranged = QCheckBox("From")
        help = "The values of an image's black and white, or of an elevation file's lowest and highest point"
        self.low, self.high = (
            NumberBox(Quantity("", -MAX_HEIGHT_M, MAX_HEIGHT_M, unit, help, 2), value)
            for value in DEFAULT_HEIGHT_RANGE_M
        )
        for box in (self.low, self.high):
            box.setEnabled(False)
            self.ranged.toggled.connect(box.setEnabled)
        self.channel = chooser({"Automatic": None}, "Which of the file's channels to read")
        self.encoding = chooser(ENCODING_CHOICES, "How web elevation tiles pack a height into red, green and blue")
        self.height_unit = chooser(_HEIGHT_UNITS, "The unit of the file's heights")
        self.y_from = chooser(_Y_ORIGINS, "Where the y in the tiles' names counts from")
        self.overlap = QSpinBox(minimum=-1, maximum=4096, value=-1, prefix="Overlap ")
        self.overlap.setSpecialValueText("Find overlap")
        self.overlap.setToolTip("Samples that neighbours have in common: 1 for shared edges")
        self.one_tile = QCheckBox("Only this tile")
        self.facts = RasterSummary()
        self._layer = "height"
        self._range_row = row(self.ranged, self.low, label("to"), self.high)
        self._tile_row = row(self.y_from, self.overlap)
        self._fields = QFormLayout()

    def add_details(self, dialog: FormDialog) -> None:
        """Add the rows for every field but the file to a dialog."""
        self._fields = dialog.fields
        self._fields.addRow("Range", self._range_row)
        self._fields.addRow("Raw layout", self.raw)
        self._fields.addRow("Channel", self.channel)
        self._fields.addRow("Encoding", self.encoding)
        self._fields.addRow("Height unit", self.height_unit)
        self._fields.addRow("Tiles", self._tile_row)
        self._fields.addRow("", self.one_tile)
        self._show_rows()

    def offer(self, facts: RasterSummary) -> None:
        """Show the fields that a file has a use for."""
        channels_changed = facts.channels != self.facts.channels
        self.facts = facts
        if channels_changed:
            self._list_channels()
        self._show_rows()

    def set_layer(self, layer: str) -> None:
        """Show the fields that suit the layer that is being imported."""
        self._layer = layer
        self._list_channels()
        self._show_rows()

    def offer_range(self, low: float, high: float, unit: str) -> None:
        """Fill in the range's two boxes, and set their unit."""
        for box, value in ((self.low, low), (self.high, high)):
            box.setSuffix(f" {unit}".rstrip())
            box.setValue(value)

    def on_change(self, changed: Callable[[], None]) -> None:
        """Call a function whenever any field changes."""
        for signal in (
            self.file.edit.textChanged,
            self.raw.textChanged,
            self.ranged.toggled,
            self.low.valueChanged,
            self.high.valueChanged,
            self.overlap.valueChanged,
            self.one_tile.toggled,
            *(box.currentIndexChanged for box in (self.channel, self.encoding, self.height_unit, self.y_from)),
        ):
            signal.connect(lambda _: changed())

    def range(self) -> ValueRange | None:
        """Return the range of values that was entered, or None if it is not ticked."""
        return (self.low.value(), self.high.value()) if self.ranged.isChecked() else None

    def options(self) -> dict[str, Any]:
        """Return the keywords that `heightmap_world` and `import_layer` have in common."""
        encoding = self._chosen(self.encoding)
        return {
            "raw": self.raw.text().strip() or None,
            "channel": None if encoding else self._chosen(self.channel),
            "encoding": encoding,
            "height_unit": self._chosen(self.height_unit),
            "y_from": self.y_from.currentData(),
            "overlap": self.overlap.value() if self.overlap.value() >= 0 else None,
            "one_tile": self.one_tile.isChecked(),
        }

    def heightmap_source(self) -> HeightmapSource:
        """Return the file and how to read its heights. Raises `InputError` for a bad entry."""
        chosen = self.options()
        tiling = TileOptions(chosen["y_from"], chosen["overlap"], chosen["one_tile"])
        options = HeightOptions(self.range(), chosen["channel"], chosen["encoding"], chosen["height_unit"])
        return HeightmapSource(self.file.path(), chosen["raw"], tiling, options)

    def _chosen(self, box: QComboBox) -> Any:
        return box.currentData() if self._fields.isRowVisible(box) else None

    def _list_channels(self) -> None:
        """Fill the list of channels. Wind takes two or three together, or one of speeds."""
        names = self.facts.channels
        runs = [",".join(names[at : at + count]) for count in (2, 3) for at in range(len(names) - count + 1)]
        while self.channel.count() > 1:
            self.channel.removeItem(1)
        self.channel.setCurrentIndex(0)
        for name in (*runs, *names) if self._layer == "wind" else names:
            self.channel.addItem(name, name)

    def _show_rows(self) -> None:
        facts = self.facts
        heights = self._layer == "height"
        self._fields.setRowVisible(self._range_row, self._layer != "material")
        self._fields.setRowVisible(self.raw, facts.may_be_raw or bool(self.raw.text()) or not facts.channels)
        self._fields.setRowVisible(self.channel, len(facts.channels) > 1)
        self._fields.setRowVisible(self.encoding, heights and facts.is_colour)
        self._fields.setRowVisible(self.height_unit, heights and bool(facts.channels) and not facts.is_colour)
        self._fields.setRowVisible(self._tile_row, facts.is_tile)
        self._fields.setRowVisible(self.one_tile, facts.is_tile)
