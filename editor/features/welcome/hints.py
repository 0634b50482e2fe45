"""A few hints for a first run, in a corner of the viewport."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QPushButton
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.actions import keys_text
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, plain_button, row
from pyrelago.editor.app.widgets.settings import user_settings

_SETTING = "hints_read"
_HINTS = {
    "fire.play": "A click with the Ignite tool lights a fire. Press {} to play it, and drag the plot below to scrub.",
    "view.focus": "The wheel zooms, the middle button pans and Alt + drag orbits. {} closes in under the mouse.",
    "tool.material": "Press {}, choose rock, and paint a line in the fire's way. It goes round as you draw.",
    "import.model": "Drop a heightmap, a folder of models or a CSV file on the window to import it.",
    "palette": "{} finds any command by name. Unsaved work is copied every few seconds, in case of a crash.",
}
"""Each hint by its command's id. Using the command moves on to the next hint."""
_MARGIN_PX = 10


class Hints(QFrame):
    """A card in the viewport's corner that shows the first-run hints one at a time."""

    def __init__(self, editor: Editor) -> None:
        viewport = editor.viewport.widget
        actions = editor.actions
        super().__init__(viewport)
        self.setObjectName("card")
        self._viewport = viewport
        self._actions = actions
        self._hints = [(id, text) for id, text in _HINTS.items() if id in actions]
        self._index = 0
        self.text = label(wrap=True)
        self._count = label(style="muted")
        self.next = mouse_only(QPushButton("Next"))
        self.next.clicked.connect(lambda: self.show_from(self._index + 1))
        close = plain_button(
            "mdi6.close", "No more hints. Help brings them back", lambda: self.show_from(len(self._hints))
        )
        self.setLayout(column(self.text, STRETCH, row(self._count, STRETCH, self.next, close), margin=10))
        self.setFixedSize(290, 108)
        self.hide()
        viewport.installEventFilter(self)
        actions.triggered.connect(self._on_command)
        self._session = editor.session
        self._is_waiting = False
        editor.session.world_changed.connect(self._wait_out_preview)

    def resume(self) -> None:
        """Show the first hint that the user has not read yet, if there is one."""
        saved = str(user_settings().value(_SETTING, 0))
        self.show_from(int(saved) if saved.isdecimal() else 0)

    def show_from(self, index: int) -> None:
        """Show the hint at an index, and remember it for the next start. An index past the last hides the card."""
        self._index = index
        user_settings().setValue(_SETTING, index)
        self.setVisible(index < len(self._hints))
        if index < len(self._hints):
            id, text = self._hints[index]
            self.text.setText(text.format(keys_text(self._actions[id].shortcut()) or f"“{self._actions.title(id)}”"))
            self._count.setText(f"Hint {index + 1} of {len(self._hints)}")
            self.next.setText("Next" if index + 1 < len(self._hints) else "Done")
            self._move_to_corner()

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._move_to_corner()
        return False

    def _on_command(self, id: str) -> None:
        if self.isVisible() and id == self._hints[self._index][0]:
            self.show_from(self._index + 1)

    def _wait_out_preview(self) -> None:
        """Hide while a preview is shown, since the hints are about editing."""
        if self._session.is_previewing and not self.isHidden():
            self._is_waiting = True
            self.hide()
        elif self._is_waiting and not self._session.is_previewing:
            self._is_waiting = False
            self.show_from(self._index)

    def _move_to_corner(self) -> None:
        self.move(
            self._viewport.width() - self.width() - _MARGIN_PX, self._viewport.height() - self.height() - _MARGIN_PX
        )
