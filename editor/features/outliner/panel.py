"""A searchable list of all that has a name. A click picks, and a double click goes there."""

from collections import defaultdict
from itertools import islice
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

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
_LATER_MS = 250
_MOST_LISTED = 5000


class _Entries(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.entries: list[OutlineEntry] = []
        self._icons = defaultdict(QIcon, {kind: icon(name, "muted") for kind, name in _ICONS.items()})

    def show(self, entries: list[OutlineEntry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.entries)

    def columnCount(self, parent: _Index | None = None) -> int:
        return 2

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if index.column() == 0:
            return (
                entry.name
                if role == _Role.DisplayRole
                else self._icons[entry.kind]
                if role == _Role.DecorationRole
                else None
            )
        return (
            entry.detail
            if role == _Role.DisplayRole
            else QColor(COLOURS["muted"])
            if role == _Role.ForegroundRole
            else None
        )


class Outliner(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.model = _Entries(self)
        self.search = QLineEdit(placeholderText="Search names and kinds")
        self.count = label(style="muted", wrap=True)
        self.view = mouse_only(
            QTableView(showGrid=False, wordWrap=False), "Click to pick, and double-click to go there"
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
        self._later = QTimer(self, singleShot=True, interval=_LATER_MS)
        self._later.timeout.connect(self._refresh)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(lambda: self._go(0))
        self.view.clicked.connect(lambda index: self._pick(index.row()))
        self.view.doubleClicked.connect(lambda index: self._go(index.row()))
        self.setFocusProxy(self.search)
        session.world_changed.connect(self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _ask(self) -> None:
        if self.isVisible():
            self._later.start()

    def _pick(self, line: int) -> None:
        self.search.clearFocus()
        self.model.entries[line].select()

    def _go(self, line: int) -> None:
        if line < len(self.model.entries):
            self._pick(line)
            if place := self.model.entries[line].focus:
                self._session.look_at(*place)

    def _refresh(self) -> None:
        words = self.search.text().casefold().split()
        found = list(islice((entry for entry in outline(self._session) if entry_matches(entry, words)), _MOST_LISTED))
        if [entry[:3] for entry in found] != [entry[:3] for entry in self.model.entries]:
            self.model.show(found)
        self.model.entries = found
        picked = self._session.selection.selected
        self.view.clearSelection()
        for line in (line for line, entry in enumerate(found) if is_entry_selected(entry, picked)):
            self.view.selectRow(line)
        more = "; search for the rest" * (len(found) == _MOST_LISTED)
        self.count.setText(f"{len(found):,} listed{more}. {self._session.island.plants.count:,} plants.")
