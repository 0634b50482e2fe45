"""The Modifiers panel's list, and what the mouse and the keys do to it."""

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.navigation import frame_selection
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.features.modifiers.commands import ListCommands
from pyrelago.editor.features.modifiers.panel.model import NAME_COLUMN, STRENGTH_COLUMN, SWITCH_COLUMN, ModifierRows

_Key = Qt.Key
_OWN_KEYS = _Key.Key_Up, _Key.Key_Down, _Key.Key_Home, _Key.Key_End, _Key.Key_PageUp, _Key.Key_PageDown, _Key.Key_F2
_ROW_PX = 22
_COLUMN_PX = {SWITCH_COLUMN: 22, STRENGTH_COLUMN: 52}
_SCROLL_INTERVAL_MS = 50


class ModifierList(QTableView):
    """Shows `ModifierRows`, with the session's selection. Dragging the selected rows reorders them."""

    def __init__(self, editor: Editor, rows: ModifierRows) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setIconSize(QSize(15, 15))
        self._editor = editor
        self._commands = editor.component(ListCommands)
        self._rows = rows
        self._is_syncing = False
        self._pressed_at: QPoint | None = None
        self._dragged_y: int | None = None
        self._scroll_timer = QTimer(self, interval=_SCROLL_INTERVAL_MS)
        self._scroll_timer.timeout.connect(self._scroll_with_drag)
        self.setModel(rows)
        self.setTabKeyNavigation(False)
        self.setDragEnabled(True)  # so that a press on one of several selected rows keeps them all
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        columns = self.horizontalHeader()
        for header in (columns, self.verticalHeader()):
            header.setMinimumSectionSize(_ROW_PX)
            header.setDefaultSectionSize(_ROW_PX)
            header.hide()
        columns.setSectionResizeMode(NAME_COLUMN, QHeaderView.ResizeMode.Stretch)
        for column, width_px in _COLUMN_PX.items():
            columns.resizeSection(column, width_px)
        self.selectionModel().selectionChanged.connect(self._on_rows_selected)

    def refresh(self) -> None:
        """Show the island's list as it is now, and highlight the rows of the selected modifiers."""
        was_syncing = self._is_syncing
        self._is_syncing = True
        try:
            self._rows.refresh()
            if not was_syncing:
                self._show_selection()
        finally:
            self._is_syncing = was_syncing

    def rename_current(self) -> None:
        """Begin to rename the current row's modifier in place."""
        if self._rows.modifier(row := self.currentIndex().row()):
            self.edit(self._rows.index(row, NAME_COLUMN))

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        modifier = self._rows.modifier(self.rowAt(position.y()))
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._pressed_at = None
        if modifier and is_left and self.columnAt(position.x()) == SWITCH_COLUMN:
            selected = self._commands.selected
            self._commands.switch(selected if modifier in selected else [modifier], not modifier.enabled)
        elif modifier:
            super().mousePressEvent(event)
            self._pressed_at = position if is_left else None
        else:
            self._editor.session.selection.select(None)

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.column() == SWITCH_COLUMN or event.modifiers() or not (modifier := self._rows.modifier(index.row())):
            self.mousePressEvent(event)
        elif not modifier.raster_kinds:
            frame_selection(self._editor.session)
        elif index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(index)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        if self._pressed_at is None or not self._commands.selected:
            return
        if self._dragged_y is not None or abs(position.y() - self._pressed_at.y()) >= QApplication.startDragDistance():
            self._dragged_y = position.y()
            self._scroll_timer.start()
            self._scroll_with_drag()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gap = self._drop_gap()
        was_pressed = self._pressed_at is not None
        self._end_drag()
        if gap is not None:
            self._commands.move_selected_to(self._rows.rowCount() - 1 - gap)
        elif was_pressed:
            super().mouseReleaseEvent(event)

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._editor.actions.context_menu(self).popup(event.globalPos())

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (gap := self._drop_gap()) is not None:
            painter = QPainter(self.viewport())
            top = max(self.rowViewportPosition(gap) - 1, 0)
            painter.fillRect(0, top, self.viewport().width(), 2, QColor(COLOURS["accent"]))
            painter.end()

    @override
    def event(self, event: QEvent) -> bool:
        """The list's own keys come before the window's, while it has the keyboard."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and self._takes(event):
            event.accept()
            return True
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if not self._takes(event) or self.state() == QTableView.State.EditingState:
            event.ignore()
        elif key == _Key.Key_Escape:
            self._end_drag()
        elif key == _Key.Key_F2:
            self.rename_current()
        elif key in (_Key.Key_Up, _Key.Key_Down) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._commands.step_selected(1 if key == _Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)

    def _takes(self, event: QKeyEvent) -> bool:
        if event.key() == _Key.Key_Escape:
            return self._dragged_y is not None or self.state() == QTableView.State.EditingState
        return event.key() in _OWN_KEYS or event.matches(QKeySequence.StandardKey.SelectAll)

    def _drop_gap(self) -> int | None:
        """Return the row just above which a drag would drop, or None if there is no drag."""
        if self._dragged_y is None:
            return None
        y = min(max(self._dragged_y, 0), self.viewport().height())
        return min(round((y - self.rowViewportPosition(0)) / _ROW_PX), self._rows.rowCount() - 1)

    def _scroll_with_drag(self) -> None:
        if self._dragged_y is not None:
            beyond_px = min(self._dragged_y - _ROW_PX // 2, 0) + max(
                self._dragged_y + _ROW_PX // 2 - self.viewport().height(), 0
            )
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + round(beyond_px / 8))
            self.viewport().update()

    def _end_drag(self) -> None:
        self._pressed_at = self._dragged_y = None
        self._scroll_timer.stop()
        self.viewport().update()

    def _selected_rows(self) -> set[int]:
        spans = self.selectionModel().selection()
        return {row for span in map(spans.at, range(spans.count())) for row in range(span.top(), span.bottom() + 1)}

    def _on_rows_selected(self) -> None:
        if self._is_syncing:
            return
        current = self.currentIndex().row()
        rows = sorted(self._selected_rows(), key=lambda row: (row == current, row))
        self._is_syncing = True
        try:
            self._commands.select(list(filter(None, map(self._rows.modifier, rows))))
        finally:
            self._is_syncing = False

    def _show_selection(self) -> None:
        rows = [self._rows.rows_by_name[modifier.name] for modifier in self._editor.session.selected_items.modifiers]
        wanted = set(rows)
        if wanted == self._selected_rows():
            return
        spans = QItemSelection()
        tops = sorted(row for row in wanted if row - 1 not in wanted)
        bottoms = sorted(row for row in wanted if row + 1 not in wanted)
        for top, bottom in zip(tops, bottoms, strict=True):
            spans.select(self._rows.index(top, 0), self._rows.index(bottom, STRENGTH_COLUMN))
        if rows:
            self.setCurrentIndex(self._rows.index(rows[-1], NAME_COLUMN))
        self.selectionModel().select(spans, QItemSelectionModel.SelectionFlag.ClearAndSelect)
