"""The dialog that imports a layer: heights, a mask, splat maps, a map of colours or codes, or wind."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from pyrelago.editor.app.dialogs.crop_fields import CropFields
from pyrelago.editor.app.dialogs.preview import PreviewPane
from pyrelago.editor.app.dialogs.raster_fields import RasterFields, chooser, raster_field
from pyrelago.editor.app.dialogs.world_tasks import WorldBuilder
from pyrelago.editor.app.previews.heightmap import HeightmapPreview
from pyrelago.editor.app.previews.heightmap_file import HeightmapCache
from pyrelago.editor.app.previews.raster_file import SIDE_PX, RasterPreview
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField
from pyrelago.editor.features.imports.layer_preview import LegendKeys, preview_heights, preview_layer
from pyrelago.editor.features.imports.legend_list import LegendEntry, LegendList
from pyrelago.world.core.layer import LAYER_KINDS
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.layers import import_layer
from pyrelago.world.io.raster.core.raster import RGBA
from pyrelago.world.io.raster.layers.colour_maps import nearest_material
from pyrelago.world.io.raster.layers.heights import DEFAULT_HEIGHT_RANGE_M
from pyrelago.world.io.raster.layers.splat_maps import REMAINDER_KEY

_READINGS = {
    "Grey as palette indices, or the nearest colours": "automatic",
    "A splat map or mask: a material for each channel": "splat",
    "A colour map: a material for each colour": "colours",
    "Codes, as in a fuel map: a material for each": "codes",
}
_GREEN_DIRECTIONS = {"south, as in Godot and Unreal": "south", "north, as in Unity and Blender": "north"}
_SPEED_UNITS = {"As the file says, or m/s": None, "m/s": "m/s", "km/h": "km/h", "mph": "mph", "knots": "kn"}
_RANGES = {
    "height": (*DEFAULT_HEIGHT_RANGE_M, "m"),
    "material": (0, 1, ""),
    "flammability": (0, 1, "×"),
    "wind": (-10, 10, "m/s"),
}
_SWATCHES = {"red": "red", "green": "green", "blue": "blue", "alpha": "white", REMAINDER_KEY: "black"}


def layer_chooser() -> QComboBox:
    """Return a combo box that lists the layers."""
    box = QComboBox()
    box.addItems(list(LAYER_KINDS))
    return box


class LayerImportDialog(FormDialog):
    """Asks for a raster file and how to read it into a layer, and previews the result."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        file: Path | None = None,
        layer: str = "height",
        more: Sequence[Path] = (),
    ) -> None:
        """Build the form. `more` are the other splat maps, or the wind's directions."""
        about = "The file is placed by its coordinates, or else stretched to fit the island. Undo takes it back."
        super().__init__(parent, "Import a layer", "Import", about)
        self._session = session
        self._keys = LegendKeys()
        self._cache = HeightmapCache()
        self.crop = CropFields(lambda: self.preview.follow(), session.island.crop)
        self.crop.view.proportion = session.island.grid.extent_m[0] / session.island.grid.extent_m[1]
        self.source = RasterFields("", file)
        self.layer = layer_chooser()
        self.layer.setCurrentText(layer)
        self.stretch = QCheckBox("Stretch it to the island, whatever its coordinates")
        self.direction = raster_field(more[0] if more and layer == "wind" else None, "For speeds: where it blows from")
        self.green = chooser(_GREEN_DIRECTIONS)
        self.speed_unit = chooser(_SPEED_UNITS)
        self.reading = chooser(_READINGS)
        self.pictures: list[PathField] = []
        """The splat maps after the first, and an empty field for one more."""
        self.legend = LegendList(session.world.palette, self._request_preview)
        self.fields.addRow("File", self.source.file)
        self.fields.addRow("Layer", self.layer)
        self.source.add_details(self)
        self.fields.addRow("", self.stretch)
        self.crop.add_to(self)
        self.preview = PreviewPane(self, session.workers, SIDE_PX, self._preview_job, self._show_preview)
        self.fields.addRow("Direction file", self.direction)
        self.fields.addRow("Green points", self.green)
        self.fields.addRow("Speed unit", self.speed_unit)
        self.fields.addRow("Read it as", self.reading)
        self.fields.addRow(self.legend)
        for picture in more if layer == "material" else ():
            self._add_picture(picture)
            self.reading.setCurrentIndex(self.reading.findData("splat"))
        self.source.on_change(self._request_preview)
        self.stretch.toggled.connect(lambda _: self._request_preview())
        self.direction.edit.textChanged.connect(lambda _: self._on_field_changed())
        self.layer.currentIndexChanged.connect(lambda _: self._on_layer_changed())
        for box in (self.reading, self.green, self.speed_unit):
            box.currentIndexChanged.connect(lambda _: self._on_field_changed())
        self._on_layer_changed()

    def world_builder(self) -> WorldBuilder:
        """Return the function that imports the layer into a world, with the form's present values."""
        return partial(import_layer, layer=self.layer.currentText(), file=self._files(), **self._options())

    def _reading(self) -> str | None:
        return self.reading.currentData() if self.layer.currentText() == "material" else None

    def _files(self) -> list[Path]:
        more = [field for field in self.pictures if field.edit.text().strip()] if self._reading() == "splat" else []
        return [field.path() for field in (self.source.file, *more)]

    def _lists_channels_by_file(self) -> bool:
        several = any(field.edit.text().strip() for field in self.pictures) or len(self._keys.channels) > len(RGBA)
        return self._reading() == "splat" and several

    def _options(self) -> dict[str, Any]:
        layer = self.layer.currentText()
        options = self.source.options() | {"island": self._session.island.name, "stretch": self.stretch.isChecked()}
        chosen = self.legend.chosen()
        if self._lists_channels_by_file():
            return options | {"materials": list(chosen.values())}
        if self._reading() == "splat":
            return options | {"legend": {key: name for key, name in chosen.items() if name}}
        if layer == "material":
            return options | {"legend": chosen}
        if layer == "height":
            changes = self.crop.options()
            options |= {"crop": changes.box_m, "turn_deg": changes.turn_deg, "stretch": self._stretches_heights()}
            options |= {"sea_level_m": changes.sea_level_m, "shore_m": changes.shore_m}
        if layer == "wind":
            options["from_direction"] = self.direction.path() if self.direction.edit.text().strip() else None
            options |= {"green": self.green.currentData(), "speed_unit": self.speed_unit.currentData()}
        return options | {"value_range": self.source.range()}

    def _stretches_heights(self) -> bool:
        return self.stretch.isChecked() or self.crop.takes_whole_file

    def _add_picture(self, file: Path | None) -> None:
        field = raster_field(file, "Another splat map, if there is one")
        field.edit.textChanged.connect(lambda _: self._on_field_changed())
        self.fields.insertRow(self.fields.rowCount() - 1, "Next picture", field)
        self.pictures.append(field)

    def _on_layer_changed(self) -> None:
        layer = self.layer.currentText()
        self.source.set_layer(layer)
        self.crop.set_visible(layer == "height")
        self.fit_width()
        if not self.source.ranged.isChecked():
            self.source.offer_range(*_RANGES[layer])
        self._on_field_changed()

    def _on_field_changed(self) -> None:
        self._lay_out()
        self._request_preview()

    def _request_preview(self) -> None:
        if self.source.file.edit.text():
            self.preview.ask()

    def _lay_out(self) -> bool:
        """Show only the fields that apply, and return whether the legend changed."""
        wind = self.layer.currentText() == "wind"
        if not self.pictures or self.pictures[-1].edit.text():
            self._add_picture(None)
        for field in self.pictures:
            self.fields.setRowVisible(field, self._reading() == "splat")
        placeable = self.source.facts.is_map and self._session.island.georeference is not None
        self.fields.setRowVisible(self.stretch, placeable or self.stretch.isChecked())
        needs_channel = len(self.source.facts.channels) > 1 and self._reading() not in ("splat", "colours")
        self.fields.setRowVisible(self.source.channel, needs_channel)
        self.fields.setRowVisible(self.direction, wind)
        self.fields.setRowVisible(self.green, wind and not self.direction.edit.text())
        self.fields.setRowVisible(self.speed_unit, wind)
        self.fields.setRowVisible(self.reading, self._reading() is not None)
        changed = self.legend.show_entries(self._legend_entries())
        tab_order = (self.reading, *(field.edit for field in self.pictures), *self.legend.boxes.values())
        for before, after in pairwise(tab_order):
            self.setTabOrder(before, after)
        return changed

    def _legend_entries(self) -> list[LegendEntry]:
        palette = self._session.world.palette
        keys = self._keys
        if self._lists_channels_by_file():
            return [
                LegendEntry(
                    f"{index} {file}",
                    f"{file:.24}, {channel:.16}",
                    _SWATCHES.get(channel),
                    palette[index % len(palette)].name,
                )
                for index, (file, channel) in enumerate(keys.channels)
            ]
        if self._reading() == "splat":
            return [
                LegendEntry(key, key.title(), colour, palette[0].name if key == "red" else "")
                for key, colour in _SWATCHES.items()
            ]
        if self._reading() == "colours":
            return [LegendEntry(key, key, key, palette[nearest_material(key, palette)].name) for key in keys.colours]
        if self._reading() == "codes":
            return [LegendEntry(code, code, None, None) for code in keys.codes]
        return []

    def _preview_job(self) -> Callable[[Progress], HeightmapPreview | tuple[RasterPreview, LegendKeys]]:
        session = self._session
        layer = self.layer.currentText()
        if layer == "height":
            source = self.source.heightmap_source()
            fitting = self.crop.options(), self._stretches_heights()
            return partial(preview_heights, self._cache, source, session.world, session.island, *fitting)
        return partial(
            preview_layer, session.world, session.island, layer, self._files(), self._options(), self.world_builder()
        )

    def _show_preview(self, result: HeightmapPreview | tuple[RasterPreview, LegendKeys]) -> None:
        if isinstance(result, HeightmapPreview):
            self.crop.show_preview(result)
            result = result.island, self._keys
        preview, keys = result
        new_codes = keys.codes and keys.codes != self._keys.codes
        self._keys = keys
        self.source.offer(preview.file)
        if new_codes and preview.picture is None and self._reading() == "automatic":
            self.reading.setCurrentIndex(self.reading.findData("codes"))
        if self._lay_out():
            self._request_preview()
        self.preview.present(preview)
        if self._reading() == "codes" and keys.codes and not self.legend.chosen():
            self.set_description(f"The file holds {len(keys.codes)} codes. Choose a material for each.")
