"""The import dialog's grid of models, each beside a person, with a tick."""

from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem
from typing_extensions import override

from pyrelago.editor.app.dialogs.preview import pixmap_of
from pyrelago.editor.app.widgets.factories import plain_tip
from pyrelago.editor.app.widgets.form_dialog import naming_fields
from pyrelago.editor.app.widgets.theme import COLOURS, icon
from pyrelago.editor.app.widgets.tile_view import TileView, paint_tile_background
from pyrelago.editor.features.imports.models.entry import KitEntry
from pyrelago.editor.features.imports.models.painting import paint_beside_person
from pyrelago.editor.features.imports.models.plan import KitPlan
from pyrelago.editor.features.imports.models.wording import entry_warnings, tile_caption

_Index = QModelIndex | QPersistentModelIndex
_TILE_WIDTH = 128
_TILE_HEIGHT = 142
_LINE_PX = 16
_TICK = QRect(7, 7, 18, 18)
_TICK_REACH = QRect(0, 0, 32, 32)
_UNTICKED_OPACITY = 0.3


class _EntryList(QAbstractListModel):
    """A plan's entries, as they were when it last listed them."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[KitEntry] = []

    def set_entries(self, entries: list[KitEntry]) -> None:
        self.beginResetModel()
        self.entries = list(entries)
        self.endResetModel()

    @override
    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.entries)

    @override
    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            entry = self.entries[index.row()]
            return plain_tip(naming_fields("\n".join([entry.name, *entry_warnings(entry)])))
        return self.entries[index.row()].name if role == Qt.ItemDataRole.DisplayRole else None


class KitGrid(TileView):
    """Shows a plan's models. A click on a tick, or Space, takes the selected ones in or leaves them out."""

    def __init__(self, plan: KitPlan) -> None:
        super().__init__(_TILE_WIDTH, lambda width: _TILE_HEIGHT)
        self._plan = plan
        self._list = _EntryList()
        self.setModel(self._list)
        self.setItemDelegate(_EntryDelegate(self, self._list))
        self.setSelectionMode(TileView.SelectionMode.ExtendedSelection)
        self.setSelectionRectVisible(True)
        self.setStyleSheet(f"#tiles {{ background: {COLOURS['well']}; border-radius: 5px; }}")
        plan.listed.connect(self._relist)

    @property
    def selected(self) -> list[KitEntry]:
        """The entries that are selected."""
        return [self._list.entries[row] for row in sorted(index.row() for index in self.selectedIndexes())]

    def in_view(self) -> list[KitEntry]:
        """Return the entries that can be seen."""
        return [self._list.entries[row] for row in self.rows_in_view()]

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(at := event.position().toPoint())
        if index.isValid() and _TICK_REACH.contains(at - self.visualRect(index).topLeft()):
            entry = self._list.entries[index.row()]
            self._plan.set_fields(self.selected if entry in self.selected else [entry], ticked=not entry.ticked)
        else:
            super().mousePressEvent(event)

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (selected := self.selected):
            self._plan.set_fields(selected, ticked=not selected[0].ticked)
        else:
            super().keyPressEvent(event)

    def _relist(self) -> None:
        """Keep the selection on the same file, when that is split or made whole."""
        origins = [entry.origin for entry in self.selected[:1]]
        self._list.set_entries(self._plan.entries)
        rows = (row for row, entry in enumerate(self._plan.entries) if entry.origin in origins)
        self.setCurrentIndex(self._list.index(next(rows, 0)))


class _EntryDelegate(QStyledItemDelegate):
    """Paints one model's tile."""

    def __init__(self, view: KitGrid, entries: _EntryList) -> None:
        super().__init__(view)
        self._view = view
        self._entries = entries
        self._pixmaps: WeakKeyDictionary[KitEntry, tuple[object, QPixmap]] = WeakKeyDictionary()
        self._ticks = icon("mdi6.checkbox-blank-outline", "muted"), icon("mdi6.checkbox-marked", "accent")
        self._marks = icon("mdi6.alert", "accent"), icon("mdi6.close-octagon", "bad")

    @override
    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return self._view.gridSize()

    @override
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        style: Any = option
        tile: QRect = style.rect
        entry = self._entries.entries[index.row()]
        painter.save()
        paint_tile_background(painter, tile, bool(style.state & QStyle.StateFlag.State_Selected))
        painter.setOpacity(1 if entry.ticked else _UNTICKED_OPACITY)
        if facts := entry.facts:
            if self._pixmaps.get(entry, (None,))[0] is not facts:
                self._pixmaps[entry] = facts, pixmap_of(facts.picture.texels, premultiplied=True)
            frame = QRectF(tile.adjusted(10, 14, -10, -2 * _LINE_PX - 10))
            paint_beside_person(painter, frame, self._pixmaps[entry][1], facts.picture, entry.metres_per_unit)
        line = QRect(tile.left() + 6, tile.bottom() - 2 * _LINE_PX - 5, tile.width() - 12, _LINE_PX)
        for text, colour in ((entry.name, "text"), (tile_caption(entry), "bad" if entry.problem else "muted")):
            painter.setPen(QColor(COLOURS[colour]))
            elided = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, line.width())
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, elided)
            line.translate(0, _LINE_PX)
        if entry.problem or (facts and facts.warnings):
            self._marks[bool(entry.problem)].paint(painter, _TICK.translated(tile.right() - 31, tile.top()))
        painter.setOpacity(1)
        self._ticks[entry.ticked].paint(painter, _TICK.translated(tile.topLeft()))
        painter.restore()
