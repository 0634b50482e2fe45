"""A few hints for a first run, in a corner of the viewport."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QPushButton

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.actions import keys_text
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, plain_button, row
from pyrelago.editor.app.widgets.settings import user_settings

_SETTING = "hints_read"
_HINTS = {
    "fire.play": "A click with the Ignite tool lights a fire. Press {} to play it, and drag the plot below to scrub.",
    "view.focus": "The wheel zooms, the middle button pans and Alt + drag orbits. {} closes in under the mouse.",
    "tool.material": "Press {}, choose rock, and paint a line in the fire's way. It goes round as you draw.",
    "import.model": "Drop a heightmap, a mesh or a CSV file on the window to import it.",
    "palette": "{} finds any command by name. Unsaved work is copied every few seconds, in case of a crash.",
}
"""Each moves on when its command is used."""
_MARGIN = 10


class Hints(QFrame):
    def __init__(self, editor: Editor) -> None:
        over = editor.viewport.widget
        actions = editor.actions
        super().__init__(over)
        self.setObjectName("card")
        self._over = over
        self._actions = actions
        self._hints = [(id, text) for id, text in _HINTS.items() if id in actions]
        self._at = 0
        self.text = label(wrap=True)
        self._count = label(style="muted")
        self.next = mouse_only(QPushButton("Next"))
        self.next.clicked.connect(lambda: self.show_from(self._at + 1))
        close = plain_button(
            "mdi6.close", "No more hints. Help brings them back", lambda: self.show_from(len(self._hints))
        )
        self.setLayout(column(self.text, STRETCH, row(self._count, STRETCH, self.next, close), margin=10))
        self.setFixedSize(290, 108)
        self.hide()
        over.installEventFilter(self)
        actions.triggered.connect(self._on_command)

    def resume(self) -> None:
        read = str(user_settings().value(_SETTING, 0))
        self.show_from(int(read) if read.isdecimal() else 0)

    def show_from(self, at: int) -> None:
        self._at = at
        user_settings().setValue(_SETTING, at)
        self.setVisible(at < len(self._hints))
        if at < len(self._hints):
            id, text = self._hints[at]
            self.text.setText(text.format(keys_text(self._actions[id].shortcut()) or f"“{self._actions.title(id)}”"))
            self._count.setText(f"Hint {at + 1} of {len(self._hints)}")
            self.next.setText("Next" if at + 1 < len(self._hints) else "Done")
            self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _on_command(self, id: str) -> None:
        if self.isVisible() and id == self._hints[self._at][0]:
            self.show_from(self._at + 1)

    def _place(self) -> None:
        self.move(self._over.width() - self.width() - _MARGIN, self._over.height() - self.height() - _MARGIN)
