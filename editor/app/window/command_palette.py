"""Finding a command by typing part of its name."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget
from typing_extensions import override

from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import column


class CommandPalette(QDialog):
    """A dialog that filters the enabled commands as the designer types, and runs the chosen one."""

    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Commands")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._available = self._found = [action for action in actions.all() if action.isEnabled()]
        self.search = QLineEdit(placeholderText="Type a command")
        self._list = QListWidget()
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._run)
        self._list.itemClicked.connect(self._run)
        self.setLayout(column(self.search, self._list, margin=8))
        self.resize(420, 340)
        self.search.setFocus()
        self._filter("")

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _filter(self, text: str) -> None:
        words = text.lower().split()
        self._found = [action for action in self._available if all(word in action.text().lower() for word in words)]
        self._list.clear()
        self._list.addItems([action.toolTip() for action in self._found])
        self._list.setCurrentRow(0)

    def _run(self) -> None:
        if self._found:
            action = self._found[self._list.currentRow()]
            self.accept()
            action.trigger()
