"""The browser's grid of thumbnails."""

import re
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QStyledItemDelegate, QStyleOptionViewItem
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import plain_tip
from pyrelago.editor.app.widgets.theme import COLOURS, icon
from pyrelago.editor.app.widgets.tile_view import TileView, paint_tile_background
from pyrelago.editor.features.assets.catalogue import CatalogueEntry
from pyrelago.editor.features.assets.thumbnails import ThumbnailCache
from pyrelago.editor.scene.selected import SelectedAsset
from pyrelago.world.objects.assemblies.assembly import Assembly

_Index = QModelIndex | QPersistentModelIndex
_TILE_WIDTH = 84
_LINE_PX = 12
_INSET_PX = 7
_WORD_END = re.compile(r"[ _-]+|(?<=[a-z])(?=[A-Z])")


class _AssetList(QAbstractListModel):
    """The entries that are listed."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[CatalogueEntry] = []

    @override
    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.entries)

    @override
    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            kind = "a plant" if entry.asset.plant else "an assembly" if isinstance(entry.record, Assembly) else "a prop"
            return plain_tip("\n".join(filter(None, [f"{entry.name}, {kind}", ", ".join(entry.tags)])))
        return entry.name if role == Qt.ItemDataRole.DisplayRole else None


class AssetTiles(TileView):
    """Shows some assets. What is highlighted follows the session, so it only reports clicks and drags."""

    chosen = Signal(int, Qt.KeyboardModifier)
    """The entry in this row has been clicked, with these keys held."""
    drag_began = Signal(int)
    drag_moved = Signal(QPointF)
    """The mouse is at this position on the screen."""
    drag_ended = Signal()

    def __init__(self, thumbnails: ThumbnailCache) -> None:
        super().__init__(_TILE_WIDTH, lambda width: width + 2 * _LINE_PX - _INSET_PX, least_columns=3)
        self.thumbnails = thumbnails
        self.highlighted: set[SelectedAsset] = set()
        self._list = _AssetList()
        self._pressed: tuple[SelectedAsset, QPointF] | None = None
        self._is_dragging = False
        self.setModel(self._list)
        self.setItemDelegate(_AssetDelegate(self))
        self.setStyleSheet("#tiles { font-size: 10px; }")
        thumbnails.changed.connect(self._repaint)

    @property
    def entries(self) -> list[CatalogueEntry]:
        """The entries that are listed."""
        return self._list.entries

    def show_entries(self, entries: list[CatalogueEntry]) -> None:
        """List these entries."""
        self._list.beginResetModel()
        self._list.entries = entries
        self._list.endResetModel()

    def row_of(self, asset: SelectedAsset | None) -> int | None:
        """Return where an asset is listed, if it is."""
        return next((row for row, entry in enumerate(self.entries) if entry.asset == asset), None)

    def reveal(self, row: int) -> QRect:
        """Scroll to a row's tile, and return where that is."""
        self.scrollTo(index := self._list.index(row))
        return self.visualRect(index)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.thumbnails.request(self.entries[row] for row in self.rows_in_view())

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            index = self.indexAt(event.position().toPoint())
            self._pressed = (self.entries[index.row()].asset, event.position()) if index.isValid() else None
            self._is_dragging = False  # a release is lost if the panel is greyed out in mid-drag

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed and not self._is_dragging and (row := self.row_of(self._pressed[0])) is not None:
            is_far = (event.position() - self._pressed[1]).manhattanLength() >= QApplication.startDragDistance()
            if is_far and not self.visualRect(self._list.index(row)).contains(event.position().toPoint()):
                self._is_dragging = True
                self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
                self.drag_began.emit(row)
        if self._is_dragging:
            self.drag_moved.emit(event.globalPosition())

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._pressed:
            return
        row = self.row_of(self._pressed[0])
        was_dragging = self._is_dragging
        self._pressed = None
        self._is_dragging = False
        self.viewport().unsetCursor()
        if was_dragging:
            self.drag_moved.emit(event.globalPosition())
            self.drag_ended.emit()
        elif row is not None:
            self.chosen.emit(row, event.modifiers())

    def _repaint(self) -> None:
        self.viewport().update()


class _AssetDelegate(QStyledItemDelegate):
    """Paints one asset's tile."""

    def __init__(self, view: AssetTiles) -> None:
        super().__init__(view)
        self._view = view
        self._waiting = icon("mdi6.cube-outline", "line")
        self._unreadable = icon("mdi6.alert-outline", "bad")

    @override
    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return self._view.gridSize()

    @override
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        style: Any = option
        tile: QRect = style.rect
        entry = self._view.entries[index.row()]
        side = tile.width() - 2 * _INSET_PX
        frame = QRect(tile.left() + _INSET_PX, tile.top() + _INSET_PX - 2, side, side)
        painter.save()
        paint_tile_background(painter, tile, entry.asset in self._view.highlighted)
        pixmap = self._view.thumbnails.pixmap(entry)
        if pixmap is None or pixmap.isNull():
            (self._waiting if pixmap is None else self._unreadable).paint(painter, frame.adjusted(12, 12, -12, -12))
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(frame, pixmap)
        painter.setPen(QColor(COLOURS["wind" if isinstance(entry.record, Assembly) else "text"]))
        words = QRect(tile.left() + 4, frame.bottom(), tile.width() - 7, 2 * _LINE_PX + 2)
        lines = _two_lines(entry.name, painter.fontMetrics(), words.width())
        painter.drawText(words, Qt.AlignmentFlag.AlignCenter, "\n".join(lines))
        painter.restore()


def _two_lines(name: str, metrics: QFontMetrics, width: int) -> list[str]:
    """Break a name after a word. Its end is kept, since a kit's names differ there."""
    if metrics.horizontalAdvance(name) <= width:
        return [name]
    ends = [match.end() for match in _WORD_END.finditer(name)]
    cut = max((end for end in ends if metrics.horizontalAdvance(name[:end].rstrip()) <= width), default=0)
    rest = metrics.elidedText(name[cut:], Qt.TextElideMode.ElideMiddle, width)
    return [name[:cut].rstrip(), rest] if cut else [rest]
