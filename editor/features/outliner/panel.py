"""The Outliner panel: a searchable list of everything that has a name."""

from collections import defaultdict
from itertools import islice
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget
from typing_extensions import override

from pyrelago.editor.app.session.extension import OutlineEntry
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import column, label, mouse_only
from pyrelago.editor.app.widgets.theme import COLOURS, icon
from pyrelago.editor.features.outliner.entries import entry_matches, is_entry_selected, outline

_ICONS = {
    "island": "mdi6.island",
    "scenario": "mdi6.movie-open-outline",
    "bookmark": "mdi6.bookmark-outline",
    "ignition": "mdi6.fire",
    "water": "mdi6.water",
    "guard": "mdi6.shield-account-outline",
    "crowd": "mdi6.account-group-outline",
    "zone": "mdi6.vector-polygon",
    "path": "mdi6.vector-curve",
    "object": "mdi6.home-outline",
}
_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_REFRESH_DELAY_MS = 250
_MAX_ROWS = 5000


class _EntryTableModel(QAbstractTableModel):
    """The outliner's entries as a table of two columns: name and detail."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.entries: list[OutlineEntry] = []
        self._icons = defaultdict(QIcon, {kind: icon(name, "muted") for kind, name in _ICONS.items()})

    def set_entries(self, entries: list[OutlineEntry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    @override
    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.entries)

    @override
    def columnCount(self, parent: _Index | None = None) -> int:
        return 2

    @override
    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        is_name = index.column() == 0
        if role == _Role.DisplayRole:
            return entry.name if is_name else entry.detail
        if role == _Role.DecorationRole and is_name:
            return self._icons[entry.kind]
        if role == _Role.ForegroundRole and not is_name:
            return QColor(COLOURS["muted"])
        return None


class Outliner(QWidget):
    """A searchable list of the world's named things. A click selects one, and a double click goes to it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.model = _EntryTableModel(self)
        self.search = QLineEdit(placeholderText="Search names and kinds")
        self.count = label(style="muted", wrap=True)
        self.view = mouse_only(
            QTableView(showGrid=False, wordWrap=False), "Click to select, and double-click to go there"
        )
        self.view.setModel(self.model)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.view.setColumnWidth(1, 70)
        self.view.verticalHeader().setDefaultSectionSize(22)
        for header in (self.view.horizontalHeader(), self.view.verticalHeader()):
            header.hide()
        self.setLayout(column(self.search, self.view, self.count, margin=6))
        self._refresh_timer = QTimer(self, singleShot=True, interval=_REFRESH_DELAY_MS)
        self._refresh_timer.timeout.connect(self._refresh)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(lambda: self._go_to(0))
        self.view.clicked.connect(lambda index: self._select(index.row()))
        self.view.doubleClicked.connect(lambda index: self._go_to(index.row()))
        self.setFocusProxy(self.search)
        session.world_changed.connect(self._schedule_refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _schedule_refresh(self) -> None:
        if self.isVisible():
            self._refresh_timer.start()

    def _select(self, row: int) -> None:
        self.search.clearFocus()
        self.model.entries[row].select()

    def _go_to(self, row: int) -> None:
        if row < len(self.model.entries):
            self._select(row)
            if focus := self.model.entries[row].focus:
                self._session.look_at(*focus)

    def _refresh(self) -> None:
        words = self.search.text().casefold().split()
        found = list(islice((entry for entry in outline(self._session) if entry_matches(entry, words)), _MAX_ROWS))
        if [entry[:3] for entry in found] != [entry[:3] for entry in self.model.entries]:
            self.model.set_entries(found)
        self.model.entries = found
        selected = self._session.selection.selected
        self.view.clearSelection()
        for row, entry in enumerate(found):
            if is_entry_selected(entry, selected):
                self.view.selectRow(row)
        more = "; search for the rest" if len(found) == _MAX_ROWS else ""
        self.count.setText(f"{len(found):,} listed{more}. {self._session.island.plants.count:,} plants.")
