"""Memory in use, by island and kind, against the budgets; and any files that could not be read."""

import html
import os
from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QHeaderView, QProgressBar, QSizePolicy, QTreeWidget, QTreeWidgetItem, QWidget
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, row
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.features.streaming.monitor import StreamingMonitor
from pyrelago.streaming.budget import MB, BudgetStatus, MemoryType, MemoryUse
from pyrelago.world.scenario.settings import MemoryBudgets

_STATUS_COLOURS = {
    BudgetStatus.FINE: "good",
    BudgetStatus.OVER_HALF: "wind",
    BudgetStatus.WARNING: "accent",
    BudgetStatus.OVER_BUDGET: "bad",
}
_SHARED = "Shared"
_UNREADABLE = "Unreadable files"


class StreamingPanel(QWidget):
    """The Streaming tab: memory in use against the budgets, by island and kind, and any unreadable files."""

    def __init__(self, session: Session, monitor: StreamingMonitor, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._monitor = monitor
        self._table_structure: object = None
        self.frozen = mouse_only(QCheckBox("Freeze"), actions["view.freeze"].toolTip())
        self.frozen.clicked.connect(actions["view.freeze"].trigger)
        self.plants = label(style="muted")
        self.budgets = RecordForm(MemoryBudgets, sliders=False)
        self.budgets.edited.connect(session.selection.edit_budget)
        self.budgets.finished.connect(session.selection.finish_edit)
        self.status_labels = {memory: label() for memory in MemoryType}
        self._bars = {memory: QProgressBar(textVisible=False, maximum=1000) for memory in MemoryType}
        bars = column(*(part for memory in MemoryType for part in (self.status_labels[memory], self._bars[memory])))
        bars.setSpacing(2)
        self.table = mouse_only(QTreeWidget(columnCount=3))
        self.table.setIndentation(12)
        self.table.setHeaderLabels(["In use, in MB", *MemoryType])
        self.table.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section in (1, 2):
            header.resizeSection(section, 48)
            self.table.headerItem().setTextAlignment(section, Qt.AlignmentFlag.AlignRight)
        budget = row(bars, self.budgets)
        budget.setStretch(0, 1)
        layout = column(row(self.frozen, STRETCH, self.plants), budget, self.table, margin=10)
        self.setLayout(layout)
        layout.setStretchFactor(self.table, 1)
        monitor.updated.connect(self._refresh)
        session.world_changed.connect(self._refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self.frozen.setChecked(self._session.frozen_at is not None)
        self.budgets.show_record(self._session.world.budgets)
        for memory in MemoryType:
            used_gb, allowed_gb, status = self._monitor.budget(memory)
            self.status_labels[memory].setText(f"{used_gb:.2f} GB: {status}")
            self._bars[memory].setValue(round(1000 * min(used_gb / allowed_gb, 1)))
            style = f"::chunk {{ background: {COLOURS[_STATUS_COLOURS[status]]} }}"
            if style != self._bars[memory].styleSheet():
                self._bars[memory].setStyleSheet(style)
        if self._monitor.samples:
            statistics = self._monitor.samples[-1].statistics
            self.plants.setText(f"{statistics.plants:,} plants resident")
            self._show_uses(statistics.uses)

    def _show_uses(self, uses: tuple[MemoryUse, ...]) -> None:
        session = self._session
        sizes = dict[str | None, dict[str, Counter[MemoryType]]]()
        for use in sorted(uses, key=lambda use: (use.island != session.island.id, use.island is not None, use.kind)):
            sizes.setdefault(use.island, {}).setdefault(use.kind, Counter())[use.memory] += use.nbytes
        errors = self._monitor.viewport.unreadable_files
        kinds_by_island = [(island, list(kinds)) for island, kinds in sizes.items()]
        if (kinds_by_island, errors) != self._table_structure:
            self._table_structure = (kinds_by_island, errors)
            self._rebuild_table(dict(kinds_by_island), errors)
        for index, kinds in enumerate(sizes.values(), start=1 if errors else 0):
            parent = self.table.topLevelItem(index)
            assert parent is not None
            _show_sizes(parent, sum(kinds.values(), Counter()))
            for child, counts in enumerate(kinds.values()):
                if item := parent.child(child):
                    _show_sizes(item, counts)

    def _rebuild_table(self, kinds: dict[str | None, list[str]], errors: list[str]) -> None:
        names = {island.id: island.name for island in self._session.world.islands}
        groups = [
            (names.get(island or "", _SHARED), lines, island in (None, self._session.island.id))
            for island, lines in kinds.items()
        ]
        if errors:
            groups.insert(0, (_UNREADABLE, errors, True))
        self.table.clear()
        for title, lines, expanded in groups:
            parent = QTreeWidgetItem(self.table, [title])
            for line in lines:
                child = QTreeWidgetItem(parent, [line])
                if lines is errors:
                    child.setText(0, "/".join(line.split(os.sep)[-2:]))  # noqa: PTH206
                    child.setToolTip(0, f"<p>{html.escape(line)}</p>")
                    child.setFirstColumnSpanned(True)
            parent.setExpanded(expanded)


def _show_sizes(item: QTreeWidgetItem, counts: Counter[MemoryType]) -> None:
    for section, memory in enumerate(MemoryType, start=1):
        item.setText(section, f"{counts[memory] / MB:,.1f}" if counts[memory] else "")
        item.setTextAlignment(section, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
