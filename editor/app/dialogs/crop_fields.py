"""The fields and the map with which a dialog crops a heightmap, and gives it a sea level and a shore."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget
from superqt.utils import signals_blocked

from pyrelago.editor.app.dialogs.crop_view import CropView
from pyrelago.editor.app.previews.heightmap import HeightmapPreview
from pyrelago.editor.app.widgets.factories import column, label, row
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.world.core.record import Quantity
from pyrelago.world.exchange.rasters.cropping import CropOptions
from pyrelago.world.terrain.crop import CropBox, HeightmapCrop

_FARTHEST_M = 4e7
_FIRST_BOX_M = 3000.0
"""The side of the box that ticking Crop starts with, on a large file."""
_HINT = (
    "Drag to draw, move or resize the crop, and drag its N to turn it. "
    "The wheel zooms, a right drag pans, and a double click frames it."
)


class CropFields:
    """A dialog's crop box, turn, sea level and shore, as numbers and on the file's map.

    For an island that exists, they start as it remembers them, and count only once they have been changed.
    """

    def __init__(self, changed: Callable[[], None], remembered: HeightmapCrop | None = None) -> None:
        self._changed = changed
        self._remembered = remembered or HeightmapCrop()
        self._is_box_edited = False
        self._island_width_m: float | None = None
        self._rows = QFormLayout()
        self.cropped = QCheckBox("Take only a part of the file")
        self.east, self.south = (
            NumberBox(Quantity("", -_FARTHEST_M, _FARTHEST_M, "m", f"{way} of the file's north-west corner", 0))
            for way in ("East", "South")
        )
        self.width, self.depth = (
            NumberBox(Quantity("", 1, _FARTHEST_M, "m", f"On the file, from {way}", 0), 1)
            for way in ("west to east", "north to south")
        )
        self.turn = NumberBox(Quantity("", 0, 360, "°", "The box's, clockwise about its middle", 0))
        self.sea_level, self.shore = (
            NumberBox(HeightmapCrop.quantities()[name], getattr(self._remembered, name))
            for name in ("sea_level_m", "shore_m")
        )
        self.shore.setSpecialValueText("None: the edges stay as they are")
        self.view = CropView()
        self.map_pane = QWidget()
        self.map_pane.setLayout(column(self.view, label(_HINT, "muted", wrap=True)))
        self.map_pane.setFixedWidth(self.view.width())
        self._corner_row = row(self.east, label("east"), self.south, label("south"))
        self._size_row = row(self.width, label("wide"), self.depth, label("deep"))
        self.cropped.toggled.connect(self._on_ticked)
        self.view.dragged.connect(self._on_dragged)
        for box in (*self._box_fields, self.sea_level, self.shore):
            box.setKeyboardTracking(True)
            box.valueChanged.connect(self._on_box_edited if box in self._box_fields else self._report)
        self._show_box()

    def add_to(self, dialog: FormDialog) -> None:
        """Add the fields to a dialog, and the map beside them."""
        self._rows = dialog.fields
        self._rows.addRow("Crop", self.cropped)
        self._rows.addRow("Corner", self._corner_row)
        self._rows.addRow("Size", self._size_row)
        self._rows.addRow("Turn", self.turn)
        self._rows.addRow("Sea level", self.sea_level)
        self._rows.addRow("Shore", self.shore)
        dialog.put_beside(self.map_pane)

    def set_visible(self, visible: bool) -> None:
        """Show or hide the fields and the map."""
        for field in (self.cropped, self.turn, self.sea_level, self.shore):
            self._rows.setRowVisible(field, visible)
        for fields in (self._corner_row, self._size_row):
            self._rows.setRowVisible(fields, visible)
        self.map_pane.setVisible(visible)

    @property
    def takes_whole_file(self) -> bool:
        """Whether the designer has switched a remembered crop off."""
        return self._is_box_edited and self._remembered.box is not None and not self.cropped.isChecked()

    def options(self) -> CropOptions:
        """Return what has been changed."""
        sea_level_m, shore_m = (
            None if abs(box.value() - remembered) <= 10 ** -box.decimals() / 2 else box.value()
            for box, remembered in (
                (self.sea_level, self._remembered.sea_level_m),
                (self.shore, self._remembered.shore_m),
            )
        )
        if not self._is_box_edited:
            return CropOptions(None, None, sea_level_m, shore_m)
        if self.cropped.isChecked():
            return CropOptions(self._typed_box()[:4], self._typed_box().turn_deg, sea_level_m, shore_m)
        return CropOptions(None, self._typed_box().turn_deg or None, sea_level_m, shore_m)

    def show_preview(self, preview: HeightmapPreview) -> None:
        """Show a file's map, and on it the remembered box until another has been chosen."""
        is_new_map = self.view.file_map is None
        self.view.show_map(preview.file_map)
        self._island_width_m = preview.island_width_m
        if not self._is_box_edited:
            self._enter(preview.remembered_box)
        elif preview.file_map and is_new_map and self.cropped.isChecked() and self._typed_box().size_m == (1, 1):
            self._enter(self._first_box())  # it was ticked before there was a file
            self._changed()
        self._show_box()
        if is_new_map:
            self.view.frame_box()

    @property
    def _box_fields(self) -> tuple[NumberBox, ...]:
        return self.east, self.south, self.width, self.depth, self.turn

    def _whole_file(self) -> CropBox:
        return CropBox(0, 0, *self.view.file_map.size_m) if self.view.file_map else CropBox(0, 0, 1, 1)

    def _first_box(self) -> CropBox:
        whole = self._whole_file()
        depth_m = min(_FIRST_BOX_M, 0.6 * min(whole.size_m))
        box = CropBox.around(whole.middle, depth_m * (self.view.proportion or 1), depth_m, self.turn.value() % 360)
        return box.moved_inside(whole.size_m)

    def _typed_box(self) -> CropBox:
        box = CropBox(*(field.value() for field in self._box_fields))
        return box._replace(turn_deg=box.turn_deg % 360)

    def _enter(self, box: CropBox | None) -> None:
        """Put a box in the fields, without reporting that."""
        with signals_blocked(self.cropped):
            self.cropped.setChecked(box is not None)
        for field, value in zip(self._box_fields, box or self._whole_file(), strict=True):
            with signals_blocked(field):
                field.setValue(value)

    def _on_dragged(self, box: CropBox) -> None:
        self._enter(box)
        self._on_box_edited()

    def _on_ticked(self, ticked: bool) -> None:
        if ticked and self._typed_box()[:4] in ((0, 0, 1, 1), tuple(map(round, self._whole_file()[:4]))):
            self._enter(self._first_box())
        elif not ticked:
            with signals_blocked(self.turn):
                self.turn.setValue(0)
        self._on_box_edited()
        self.view.frame_box()

    def _on_box_edited(self) -> None:
        self._is_box_edited = True
        self._report()

    def _report(self) -> None:
        self._show_box()
        self._changed()

    def _show_box(self) -> None:
        is_cropped = self.cropped.isChecked()
        for field in (self.east, self.south, self.width, self.depth):
            field.setEnabled(is_cropped)
        if file_map := self.view.file_map:
            typed = self._typed_box()
            box = typed if is_cropped else CropOptions(turn_deg=typed.turn_deg).box(file_map.size_m)
            width_m = box.width_m if box else file_map.size_m[0]
            self.view.show_box(box, self.shore.value() * width_m / (self._island_width_m or width_m))
