"""The field in which the console's statements are typed."""

import os
import re
from collections.abc import Callable

from psygnal import Signal
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit
from typing_extensions import override

from pyrelago.editor.features.console.interpreter import is_complete

_Key = Qt.Key
_INDENT = "    "
_MAX_VISIBLE_LINES = 8


class ConsolePrompt(QPlainTextEdit):
    """The console's input field, with history and completion.

    Enter runs what is complete, Shift+Enter adds a line, Tab completes a name, and Up and Down recall statements.
    """

    submitted = Signal(str)
    completions_found = Signal(list)
    """Tab has found several names."""

    def __init__(self, complete: Callable[[str], list[str]]) -> None:
        super().__init__()
        self._complete = complete
        self._history: list[str] = []
        self._history_index = 0
        self._unsent = ""
        """What was typed before Up was pressed."""
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.blockCountChanged.connect(self._fit_height)

    def accept(self) -> None:
        """Move the typed statement to the history."""
        source = self.toPlainText().rstrip()
        if source not in self._history[-1:]:
            self._history.append(source)
        self._history_index = len(self._history)
        self.clear()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_height()

    @override
    def event(self, event: QEvent) -> bool:
        """Leave the undo and redo keys to the window while nothing is typed."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and not self.toPlainText():
            is_undo = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
            if is_undo:
                return False
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        line_number = self.textCursor().blockNumber()
        if event.key() in (_Key.Key_Return, _Key.Key_Enter):
            self._on_enter(adds_line=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif event.key() == _Key.Key_Tab:
            self._on_tab()
        elif event.key() == _Key.Key_Up and line_number == 0:
            self._recall(-1)
        elif event.key() == _Key.Key_Down and line_number == self.blockCount() - 1:
            self._recall(1)
        else:
            super().keyPressEvent(event)

    def _on_enter(self, *, adds_line: bool) -> None:
        source = self.toPlainText()
        if not adds_line and is_complete(source):
            if source.strip():
                self.submitted.emit(source.rstrip())
            return
        line = self.textCursor().block().text()
        indent = line.removesuffix(line.lstrip())
        self.insertPlainText("\n" + indent + (_INDENT if line.rstrip().endswith(":") else ""))

    def _on_tab(self) -> None:
        cursor = self.textCursor()
        prefix = re.split(r"[^\w.]", cursor.block().text()[: cursor.positionInBlock()])[-1]
        if not prefix:
            self.insertPlainText(_INDENT)
            return
        names = self._complete(prefix)
        self.insertPlainText(os.path.commonprefix(names)[len(prefix) :])  # noqa: RUF071  these are names, not paths
        if len(names) > 1:
            self.completions_found.emit(names)

    def _recall(self, step: int) -> None:
        index = self._history_index + step
        if 0 <= index <= len(self._history):
            if self._history_index == len(self._history):
                self._unsent = self.toPlainText()
            self._history_index = index
            self.setPlainText(self._history[index] if index < len(self._history) else self._unsent)
            self.moveCursor(QTextCursor.MoveOperation.End)

    def _fit_height(self) -> None:
        lines = min(self.blockCount(), _MAX_VISIBLE_LINES)
        margins = 2 * (self.frameWidth() + round(self.document().documentMargin())) + 2
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + margins)
