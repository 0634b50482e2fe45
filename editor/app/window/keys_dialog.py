"""The dialog that changes the keys."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QComboBox, QDialog, QKeySequenceEdit, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from pyrelago.editor.app.widgets.actions import Actions, keys_text
from pyrelago.editor.app.widgets.factories import column, label, plain_button, row
from pyrelago.editor.app.window.keymap import PRESETS, Keymap

_ID = Qt.ItemDataRole.UserRole


class KeysDialog(QDialog):
    """A dialog for choosing a keymap preset, and giving commands other keys."""

    def __init__(self, parent: QWidget, actions: Actions, keymap: Keymap) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._actions = actions
        self._keymap = keymap
        self.search = QLineEdit(placeholderText="Search")
        self.presets = QComboBox()
        self.presets.addItems(PRESETS)
        self.presets.setCurrentText(keymap.preset)
        self.presets.setToolTip("Choosing one puts all the keys back to its own")
        self.commands = QTreeWidget(columnCount=2)
        self.commands.setRootIsDecorated(False)
        self.commands.setHeaderLabels(["Command", "Keys"])
        self.commands.setColumnWidth(0, 300)
        for id in actions.default_keys:
            QTreeWidgetItem(self.commands, [actions.title(id)]).setData(0, _ID, id)
        self.key = QKeySequenceEdit(maximumSequenceLength=1)
        self.feedback = label("Click a command, and press its new key.", "muted", wrap=True)
        clear = plain_button("mdi6.close", "Leave it with no key", lambda: self._bind(QKeySequence()))
        self.setLayout(
            column(
                row(self.search, label("As in"), self.presets),
                self.commands,
                row(self.key, clear),
                self.feedback,
                margin=12,
            )
        )
        self.search.textChanged.connect(self._refresh)
        self.presets.textActivated.connect(self._choose)
        self.commands.itemClicked.connect(lambda: self.key.setFocus())
        self.key.editingFinished.connect(self._take_key)
        self.resize(520, 560)
        self._refresh()

    def _choose(self, preset: str) -> None:
        self._keymap.choose(preset)
        self.feedback.setText(f"The middle mouse button {'orbits' if self._keymap.middle_orbits else 'pans'}.")
        self._refresh()

    def _take_key(self) -> None:
        if not self.key.keySequence().isEmpty():
            self._bind(self.key.keySequence())

    def _bind(self, key: QKeySequence) -> None:
        if item := self.commands.currentItem():
            id = item.data(0, _ID)
            actions = self._actions
            losers = [other for other in actions.default_keys if other != id and key in actions[other].shortcuts()]
            self._keymap.bind(id, key.toString())
            self.feedback.setText(
                f"{key.toString()} was taken from “{actions.title(losers[0])}”." if losers else "Changed."
            )
            self._refresh()
        self.key.clear()
        self.search.setFocus()

    def _refresh(self) -> None:
        words = self.search.text().lower().split()
        for item in filter(None, map(self.commands.topLevelItem, range(self.commands.topLevelItemCount()))):
            item.setText(1, ",  ".join(map(keys_text, self._actions[item.data(0, _ID)].shortcuts())))
            item.setHidden(not all(word in f"{item.text(0)} {item.text(1)}".lower() for word in words))
