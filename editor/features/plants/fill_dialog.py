"""The dialog that fills an island with plants, by a table of rules."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QHeaderView, QTableWidget, QWidget

from pyrelago.editor.app.dialogs.world_tasks import WorldBuilder
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import STRETCH, label, material_chooser, plain_button, row
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import Quantity
from pyrelago.world.generate.plant_fill import default_growth, fill_plants
from pyrelago.world.vegetation.growth import Growth

_NUMBER_COLUMNS = {
    "per_hectare": "Density",
    "patchy": "Patchy",
    "least_slope_deg": "Slope from",
    "most_slope_deg": "to",
    "lowest_m": "Height from",
    "highest_m": "to",
    "least_flow": "Flow from",
    "most_flow": "to",
    "least_sediment": "Sediment from",
    "most_sediment": "to",
}


class GrowthDialog(FormDialog):
    """The dialog that edits the rules by which an island is filled with plants, one rule to a row."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        description = (
            "Each row grows one plant on the ground that it describes, but not in the sea, on paths or under objects. "
            "The table's plants are grown afresh, and all others stay."
        )
        super().__init__(parent, f"Fill {session.island.name} with plants", "Fill", description)
        self._session = session
        self.table = QTableWidget(0, len(_NUMBER_COLUMNS) + 3)
        self.table.setShowGrid(False)
        self.table.setHorizontalHeaderLabels(["Plant", "On", *_NUMBER_COLUMNS.values(), ""])
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(26)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, width in enumerate((130, 86, 64, 76, 52, 84, 84, 72, 48, 98, 48, 28), 1):
            self.table.setColumnWidth(column, width)
        self.table.setMinimumSize(1066, 330)
        self.setMinimumWidth(self.table.minimumWidth() + 28)
        self.keep = QCheckBox("Add to the old ones")
        self.seed = NumberBox(Quantity("", 0, 2**31 - 1, "", "Each gives other places", 0))
        add = plain_button("mdi6.plus", "Add a rule for the plant that is chosen in Assets", self._add_chosen)
        clear = plain_button("mdi6.delete-sweep-outline", "Remove all the rules", lambda: self.table.setRowCount(0))
        self.fields.addRow(self.table)
        self.fields.addRow(row(add, clear, STRETCH, self.keep, label("   Seed"), self.seed))
        for rule in session.world.growth or default_growth(session.world.palette):
            self._add(rule)

    def world_builder(self) -> WorldBuilder:
        """Return the task that fills the island by the table's rules."""
        rules = [self._rule(row_index) for row_index in range(self.table.rowCount())]
        island = self._session.island.name
        seed = round(self.seed.value())
        keep = self.keep.isChecked()
        return lambda world, warn, progress: fill_plants(
            world, rules, island=island, seed=seed, keep=keep, progress=progress
        )

    def _add_chosen(self) -> None:
        session = self._session
        species = next(iter(session.extension(AssetChoice).mix))
        material = session.world.palette[session.selection.material_index]
        self._add(Growth(species=species, material=material.name))
        self.table.scrollToBottom()

    def _add(self, rule: Growth) -> None:
        species = QComboBox()
        material = material_chooser(self._session.world.palette, "any ground")
        for choice in self._session.extension(AssetChoice).species.values():
            species.addItem(choice.name, choice.id)
        species.setCurrentIndex(max(species.findData(rule.species), 0))
        material.setCurrentIndex(max(material.findData(rule.material), 0))
        numbers = [NumberBox(Growth.quantities()[name], getattr(rule, name)) for name in _NUMBER_COLUMNS]
        remove = plain_button(
            "mdi6.close", "Remove this rule", lambda: self.table.removeRow(self.table.indexAt(species.pos()).row())
        )
        row_index = self.table.rowCount()
        self.table.insertRow(row_index)
        for column, widget in enumerate((species, material, *numbers, remove)):
            self.table.setCellWidget(row_index, column, widget)

    def _rule(self, row_index: int) -> Growth:
        cells = [self.table.cellWidget(row_index, column) for column in range(self.table.columnCount())]
        species, material = (cell.currentData() for cell in cells if isinstance(cell, QComboBox))
        numbers = dict(
            zip(_NUMBER_COLUMNS, (cell.value() for cell in cells if isinstance(cell, NumberBox)), strict=True)
        )
        try:
            return Growth.create(species=species, material=material, **numbers)
        except InputError as error:
            raise InputError(f"In row {row_index + 1}, a range starts above its end.") from error
