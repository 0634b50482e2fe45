"""The dialog that imports a map of standard fuel models."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from pyrelago.editor.app.dialogs.preview import PreviewPane
from pyrelago.editor.app.dialogs.raster_fields import RasterFields
from pyrelago.editor.app.dialogs.world_tasks import WorldBuilder
from pyrelago.editor.app.previews.raster_file import SIDE_PX, RasterPreview
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import column, mouse_only
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.editor.features.imports.fuel_preview import FuelShare, preview_fuel
from pyrelago.editor.scene.formatting import spread_text
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.rasters.fuel_maps import import_fuel
from pyrelago.world.model.fuel_materials import palette_moisture
from pyrelago.world.terrain.fuels.standard_fuel import FuelMoisture

_ABOUT = "A map of Anderson 13 or Scott and Burgan 40 codes, such as LANDFIRE's. Each model becomes a material."
_HEADINGS = ("Material", "Code", "Share", "In calm air")
_LEGEND_HEIGHT_PX = 190


class FuelImportDialog(FormDialog):
    """Asks for a fuel map and its moisture, and previews the result with a legend."""

    def __init__(self, parent: QWidget, session: Session, file: Path | None = None) -> None:
        super().__init__(parent, "Import a fuel map", "Import", _ABOUT)
        self._session = session
        self._given_moisture: FuelMoisture | None = None
        """None until a field is edited, so that the palette's fuels keep their own."""
        self.source = RasterFields("", file)
        self.moisture = RecordForm(FuelMoisture)
        self.moisture.show_record(self._shown_moisture())
        self.keep_voids = QCheckBox("Leave the ground as it is under voids")
        self.keep_voids.setToolTip("Otherwise, where the file has no data the ground is bare, and does not burn")
        self.stretch = QCheckBox("Stretch it to the island, whatever its coordinates")
        self.legend = _legend_table()
        self.fields.addRow("File", self.source.file)
        self.source.add_details(self)
        self.source.set_layer("material")
        self.fields.addRow("Moisture", self.moisture)
        self.fields.addRow("", self.keep_voids)
        self.fields.addRow("", self.stretch)
        self.fields.setRowVisible(self.stretch, session.island.georeference is not None)
        self.put_below(column(self.legend))
        self.preview = PreviewPane(self, session.workers, SIDE_PX, self._preview_job, self._show_preview)
        self.source.on_change(self._request_preview)
        self.moisture.edited.connect(self._edit_moisture)
        for box in (self.keep_voids, self.stretch):
            box.toggled.connect(lambda _: self._request_preview())
        self._request_preview()

    def world_builder(self) -> WorldBuilder:
        """Return the function that imports the fuel into a world, with the form's present values."""
        return partial(import_fuel, file=self.source.file.path(), island=self._session.island.name, **self._options())

    def _options(self) -> dict[str, Any]:
        source = self.source.options()
        return {
            **{name: source[name] for name in ("raw", "channel", "y_from", "overlap", "one_tile")},
            "moisture": self._given_moisture,
            "keep_voids": self.keep_voids.isChecked(),
            "stretch": self.stretch.isChecked(),
        }

    def _shown_moisture(self) -> FuelMoisture:
        return self._given_moisture or palette_moisture(self._session.world.palette)

    def _edit_moisture(self, field: str, percent: float) -> None:
        self._given_moisture = self._shown_moisture().replace(**{field: percent})
        self.moisture.show_record(self._given_moisture)
        self._request_preview()

    def _request_preview(self) -> None:
        if self.source.file.edit.text():
            self.preview.ask()

    def _preview_job(self) -> Callable[[Progress], tuple[RasterPreview, list[FuelShare]]]:
        session = self._session
        return partial(preview_fuel, session.world, session.island, self.source.file.path(), self._options())

    def _show_preview(self, result: tuple[RasterPreview, list[FuelShare]]) -> None:
        preview, shares = result
        self.source.offer(preview.file)
        self.legend.clear()
        for code, material, share in shares:
            percent = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
            item = QTreeWidgetItem(self.legend, [material.name, str(code), percent, spread_text(material.spread_m_s)])
            item.setIcon(0, swatch(material.colour))
            for number in range(1, len(_HEADINGS)):
                item.setTextAlignment(number, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.preview.present(preview)


def _legend_table() -> QTreeWidget:
    table = mouse_only(
        QTreeWidget(), "The map's models, with their shares of its cells, and their speeds on level ground"
    )
    table.setHeaderLabels(_HEADINGS)
    table.setRootIsDecorated(False)
    table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    table.setMinimumHeight(_LEGEND_HEIGHT_PX)
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    for number in range(1, len(_HEADINGS)):
        table.headerItem().setTextAlignment(number, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return table
