"""The outliner's rows on the screen, and what the mouse and the keys do to them."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView, QToolTip
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import plain_tip
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.features.outliner.delegate import OutlineDelegate, RowParts
from pyrelago.editor.features.outliner.drag import RegroupDrag
from pyrelago.editor.features.outliner.edits import can_regroup, regroup_selection, select_things
from pyrelago.editor.features.outliner.entries import selection_focus
from pyrelago.editor.features.outliner.model import FlagState, OutlineModel
from pyrelago.editor.features.outliner.rename_field import RenameField
from pyrelago.editor.scene.selected import Selected, SelectedAsset, SelectedGroup, whole
from pyrelago.world.core.errors import InputError

_Key = Qt.Key
_Modifier = Qt.KeyboardModifier
_STEPS = {_Key.Key_Up: -1, _Key.Key_Down: 1}
_ROW_KEYS = *_STEPS, _Key.Key_Left, _Key.Key_Right, _Key.Key_Return, _Key.Key_Enter, _Key.Key_F2, _Key.Key_Menu
_FLAG_TIPS = {"hidden": "Hide or show it. It burns either way", "locked": "Lock it against clicks, or unlock it"}
_ROW_PX = 22
_SCROLL_INTERVAL_MS = 50


class OutlineView(QTableView):
    """Shows an `OutlineModel` as a tree. The selection is the session's, so Qt's own is not used."""

    hinted = Signal(str)
    """A drag would now do this, or with "" nothing."""

    def __init__(self, editor: Editor, model: OutlineModel) -> None:
        super().__init__(showGrid=False)
        self._editor = editor
        self._session = editor.session
        self._model = model
        self._current_row = 0
        """The row that the keys act on."""
        self._anchor: Selected = None
        """Where a range that is selected with Shift begins."""
        self._active: Selected = None
        self._is_selecting = False
        self._drag: RegroupDrag | None = None
        self._scroll_timer = QTimer(self, interval=_SCROLL_INTERVAL_MS)
        self._scroll_timer.timeout.connect(self._scroll_with_drag)
        self.rename_field = RenameField(self.viewport(), self._session.failed.emit)
        self.setModel(model)
        self.setTabKeyNavigation(False)
        self.setItemDelegate(OutlineDelegate(model, self))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setMinimumSectionSize(_ROW_PX)
        self.verticalHeader().setDefaultSectionSize(_ROW_PX)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.verticalScrollBar().valueChanged.connect(lambda: self.rename_field.finish())
        model.refreshed.connect(self._follow_selection)

    def parts(self, row: int) -> RowParts:
        """Return where the parts of a row are in the viewport."""
        return RowParts.of(self._model, row, self._row_rect(row))

    def go_to(self, row: int) -> None:
        """Select a row, and move the camera to its thing."""
        entry = self._model.entries[row]
        self._choose(row)
        if not entry.selected_as:
            entry.select()
        if entry.focus:
            self._session.look_at(*entry.focus)
        elif entry.selected_as and self._session.selected_items.items:
            self._session.look_at(*selection_focus(self._session))

    def show_active(self) -> None:
        """Open the groups round the thing that was selected last, and scroll to its row."""
        if (row := self._model.reveal(self._active)) is not None:
            self._current_row = row
            self._anchor = self._model.entries.thing(row)
            self.scrollTo(self._model.index(row, 0))

    def rename(self, row: int) -> None:
        """Lay a field for a new name over a row, if its thing can be renamed."""
        entry = self._model.entries[row]
        if entry.rename:
            self.scrollTo(self._model.index(row, 0))
            rect = self.parts(row).text.adjusted(-5, 0, 0, 0)
            rect.setRight(self.viewport().width() - 2)
            self.rename_field.open(rect, entry.name, entry.rename)

    # The mouse

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.rename_field.finish()
        self._end_drag()
        position = event.position().toPoint()
        row = self.rowAt(position.y())
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if row < 0:
            self._session.selection.select(None)
        elif not self._press_switch(row, position):
            self._press_row(row, position, event.modifiers())

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        row = self.rowAt(position.y())
        if row < 0 or event.button() != Qt.MouseButton.LeftButton or event.modifiers():
            self.mousePressEvent(event)
        elif not self._press_switch(row, position) and self._model.entries.thing(row):
            self.go_to(row)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag.update(event.position().toPoint())
            self._show_drag()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        position = event.position().toPoint()
        row = self.rowAt(position.y())
        self._end_drag()
        if event.button() == Qt.MouseButton.RightButton:
            self._open_menu(row, position)
        elif drag and drag.can_drop:
            self._drop(drag.target)
        elif drag and not drag.has_moved and row >= 0 and len(self._session.selection.items) > 1:
            self._choose(row)

    @override
    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self.rowAt(event.pos().y())) >= 0:
            entry = self._model.entries[row]
            flag = self._flag_at(row, event.pos())
            tip = _FLAG_TIPS[flag] if flag else f"{entry.name}  {entry.detail}".strip()
            QToolTip.showText(event.globalPos(), plain_tip(tip), self.viewport(), self._row_rect(row))
            return True
        return super().viewportEvent(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        """Outline where a drag would drop, or else the keys' row if it is of a sort that is never highlighted."""
        super().paintEvent(event)
        rows = self._model.entries
        if self._drag and self._drag.can_drop:
            target = self._drag.target
            row = rows.row_of(SelectedGroup(target)) if target else None
            self._outline(self.viewport().rect() if row is None else self._row_rect(row), "accent")
        elif self.hasFocus() and self._current_row < len(rows) and not rows.thing(self._current_row):
            self._outline(self._row_rect(self._current_row), "faint")

    def _press_switch(self, row: int, position: QPoint) -> bool:
        """Work a row's arrow, eye or padlock if the mouse is on one, and return whether it is."""
        thing = self._model.entries.thing(row)
        if flag := self._flag_at(row, position):
            is_selected = self._model.selection_state(thing) is FlagState.ON
            things = self._session.selection.items if is_selected else [thing]
            self._session.selected_items.set_flag(flag, things, self._model.flag_state(flag, thing) is not FlagState.ON)
        elif self._model.is_open(row) is not None and position.x() <= self.parts(row).arrow.right():
            self._model.toggle(row)
        else:
            return False
        return True

    def _press_row(self, row: int, position: QPoint, modifiers: Qt.KeyboardModifier) -> None:
        """A plain press on a selected row keeps the selection until the release, so that all of it can be dragged."""
        entry = self._model.entries[row]
        thing = entry.selected_as
        self._current_row = row
        if not thing:
            entry.select()
        elif modifiers or self._model.selection_state(thing) is not FlagState.ON:
            self._choose(row, modifiers)
        else:
            self._anchor = thing
            self._select(list(self._session.selection.items))
        if can_regroup(thing) and not modifiers:
            self._drag = RegroupDrag(self, self._model, position)
            self._scroll_timer.start()

    def _flag_at(self, row: int, position: QPoint) -> str | None:
        return next((flag for flag, rect in self.parts(row).flags.items() if rect.contains(position)), None)

    def _scroll_with_drag(self) -> None:
        if self._drag:
            self._drag.scroll()

    def _show_drag(self) -> None:
        self.hinted.emit(self._drag.hint if self._drag else "")
        self.viewport().update()

    def _end_drag(self) -> None:
        self._drag = None
        self._scroll_timer.stop()
        self._show_drag()

    def _drop(self, group: str | None) -> None:
        try:
            regroup_selection(self._session, group)
        except InputError as refusal:
            self._session.failed.emit(refusal)
        else:
            self._model.set_groups_open([group] if group else [], True)

    def _open_menu(self, row: int, position: QPoint) -> None:
        """A selectable row, or the space under the rows, has the selection's menu. Any other row has its own."""
        entry = self._model.entries[row] if row >= 0 else None
        if entry is None:
            self._session.selection.select(None)
        elif self._model.selection_state(entry.selected_as) is not FlagState.ON:
            self._choose(row)
        if entry is None or entry.selected_as:
            menu = self._editor.actions.context_menu(self)
        else:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            renaming = [("Rename", partial(self.rename, row))] if entry.rename else []
            for text, run in (*renaming, *(entry.menu or [("Go there", entry.select)])):
                menu.addAction(text).triggered.connect(lambda _=False, run=run: run())
        menu.popup(self.viewport().mapToGlobal(position))

    # The keys

    @override
    def event(self, event: QEvent) -> bool:
        """The tree's own keys come before the window's, while it has the keyboard."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and self._takes(event):
            event.accept()
            return True
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows = self._model.entries
        key = _Key(event.key())
        row = min(self._current_row, len(rows) - 1)
        if not self._takes(event) or row < 0:
            event.ignore()
        elif key == _Key.Key_Escape:
            self._end_drag()
        elif key in _STEPS:
            self._choose(min(max(row + _STEPS[key], 0), len(rows) - 1), event.modifiers())
        elif key in (_Key.Key_Left, _Key.Key_Right):
            self._step_sideways(row, inward=key == _Key.Key_Right)
        elif key == _Key.Key_F2:
            self.rename(row)
        elif key == _Key.Key_Menu:
            self._open_menu(row, self._row_rect(row).center())
        elif key == _Key.Key_A:
            self._select(self._model.matching_things())
        else:
            self.go_to(row)

    def _takes(self, event: QKeyEvent) -> bool:
        if self.rename_field.isVisible():
            return False
        if event.key() == _Key.Key_Escape:
            return self._drag is not None
        if event.matches(QKeySequence.StandardKey.SelectAll):
            return bool(self._model.words)
        return event.key() in _ROW_KEYS and not event.modifiers() & (_Modifier.ControlModifier | _Modifier.AltModifier)

    def _step_sideways(self, row: int, *, inward: bool) -> None:
        """Open or close a row. Going outward from one that is closed leads to its group."""
        rows = self._model.entries
        group = self._model.tree.group_of(rows.thing(row))
        if self._model.is_open(row) == (not inward):
            self._model.toggle(row)
        elif not inward and group and (group_row := rows.row_of(SelectedGroup(group))) is not None:
            self._choose(group_row)

    # The selection

    def _choose(self, row: int, modifiers: Qt.KeyboardModifier = _Modifier.NoModifier) -> None:
        """Select a row alone. Ctrl adds it or takes it out, and Shift selects the range from the last such click."""
        rows = self._model.entries
        thing = rows.thing(row)
        self._current_row = row
        self.scrollTo(self._model.index(row, 0))
        self.viewport().update()
        if not thing:
            return
        kept = list(self._session.selection.items) if modifiers & _Modifier.ControlModifier else []
        anchor_row = rows.row_of(self._anchor) if modifiers & _Modifier.ShiftModifier else None
        if anchor_row is not None:
            step = 1 if row >= anchor_row else -1
            self._select([*kept, *map(rows.thing, range(anchor_row, row + step, step))])
            return
        self._anchor = thing
        others = [other for other in kept if self._model.tree.listed_as(whole(other)) != thing]
        self._select(others if len(others) < len(kept) else [*kept, thing])

    def _select(self, things: list[Selected]) -> None:
        self._is_selecting = True
        try:
            select_things(self._editor, [thing for thing in things if not isinstance(thing, SelectedAsset)])
        finally:
            self._is_selecting = False

    def _follow_selection(self) -> None:
        """Bring the active thing's row into view when that has been selected somewhere else."""
        self.viewport().update()
        active = whole(next(reversed(self._session.selection.items), None))
        if active == self._active:
            return
        self._active = active
        if not self._is_selecting:
            self.show_active()

    def _row_rect(self, row: int) -> QRect:
        return QRect(0, self.rowViewportPosition(row), self.viewport().width(), _ROW_PX)

    def _outline(self, rect: QRect, colour: str) -> None:
        painter = QPainter(self.viewport())
        painter.setPen(QColor(COLOURS[colour]))
        painter.drawRect(rect.adjusted(0, 0, -1, -1))
        painter.end()
