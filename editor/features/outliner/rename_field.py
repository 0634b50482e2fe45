"""The field in which a row of the outliner is renamed."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget
from typing_extensions import override

from pyrelago.world.core.errors import InputError


class RenameField(QLineEdit):
    """A line edit that lies over a row. Enter or a click elsewhere keeps the new name, and Esc keeps the old."""

    def __init__(self, parent: QWidget, refused: Callable[[InputError], object]) -> None:
        super().__init__(parent, maxLength=80)
        self._refused = refused
        self._old_name = ""
        self._rename: Callable[[str], object] | None = None
        self.hide()

    def open(self, rect: QRect, name: str, rename: Callable[[str], object]) -> None:
        """Show a name to be typed over, and take the keyboard."""
        self._old_name = name
        self._rename = rename
        self.setGeometry(rect)
        self.setText(name)
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self, *, keep: bool = True) -> None:
        """Put the field away, if it is open, and hand the keyboard back."""
        rename = self._rename
        if rename is None:
            return
        self._rename = None
        if self.hasFocus() and (rows := self.parentWidget()):
            rows.setFocus()
        self.hide()
        if keep and self.text().strip() != self._old_name:
            try:
                rename(self.text())
            except InputError as refusal:
                self._refused(refusal)

    @override
    def event(self, event: QEvent) -> bool:
        """Esc is this field's, and not the window's."""
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.finish(keep=event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)
        event.accept()

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finish()
