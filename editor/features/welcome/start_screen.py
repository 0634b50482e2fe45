"""The card that greets the designer: ways to begin, recent worlds, and work that can be recovered."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QPushButton, QWidget
from superqt import QElidingLabel
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.autosave.recovery import find_unsaved_work
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, named, plain_tip, row
from pyrelago.editor.app.widgets.settings import recent_worlds
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.features.welcome.hints import Hints
from pyrelago.world.storage.files.layout import WORLD_FILE

_COMMAND_ICONS = {
    "new.heightmap": "mdi6.image-filter-hdr",
    "new.generated": "mdi6.island",
    "new.flat": "mdi6.square-outline",
    "new.demo": "mdi6.fire",
    "open": "mdi6.folder-open-outline",
}


class StartScreen(QFrame):
    """The card that offers new, recent and recoverable worlds when the editor starts.

    The last world loads behind it. Any command, or a click beside it, dismisses it.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.viewport_area)
        self.setObjectName("card")
        self._editor = editor
        self._choices: list[Callable[[], object]] = []
        self.buttons = {
            id: mouse_only(named(QPushButton(icon(name, "accent"), f" {editor.actions.title(id)}"), "start_button"))
            for id, name in _COMMAND_ICONS.items()
        }
        for id, command_button in self.buttons.items():
            command_button.clicked.connect(partial(self._run_choice, editor.actions[id].trigger))
        self.recent = mouse_only(QListWidget())
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.itemClicked.connect(lambda item: self._run_choice(self._choices[self.recent.row(item)]))
        self._status = QElidingLabel(objectName="muted", textFormat=Qt.TextFormat.PlainText)
        self.continue_button = mouse_only(QPushButton("Continue"))
        self.continue_button.setDefault(True)
        self.continue_button.clicked.connect(self.dismiss)
        commands = column(label("Begin", "heading"), *self.buttons.values(), STRETCH)
        recent = column(label("Recent", "heading"), self.recent)
        title = label("Pyrelago", "title"), label("A level editor for open worlds that burn", "muted")
        middle = row(commands, recent)
        foot = row(self._status, self.continue_button)
        self.setLayout(column(*title, middle, foot, margin=20))
        middle.setContentsMargins(0, 12, 0, 8)
        middle.setSpacing(20)
        middle.setStretch(1, 1)
        foot.setStretch(0, 1)
        self.resize(620, 370)
        self.hide()
        editor.actions.triggered.connect(self._on_command)
        for watched in (editor.viewport_area, editor.viewport.widget):
            watched.installEventFilter(self)
        editor.tasks.changed.connect(self._refresh_status)
        editor.session.world_changed.connect(self._refresh_status)

    def open(self) -> None:
        """List the recoverable work and the recent worlds, and show the card."""
        files = self._editor.files
        self._choices = []
        self.recent.clear()
        for work in find_unsaved_work():
            self._add_recent(
                QListWidgetItem(icon("mdi6.lifebuoy", "accent"), f"Recover: {work.title}"), partial(files.recover, work)
            )
        for folder in (path for path in recent_worlds() if (path / WORLD_FILE).is_file()):
            self._add_recent(
                QListWidgetItem(icon("mdi6.earth", "muted"), f"{folder.name}\n{folder.parent}"),
                partial(files.open, folder),
            )
        if not self._choices:
            QListWidgetItem("Worlds that you save will be listed here.", self.recent).setFlags(Qt.ItemFlag.NoItemFlags)
            self._choices.append(self.show)
        self._editor.component(Hints).hide()
        self.show()
        self.raise_()
        self._centre()
        self._refresh_status()

    def dismiss(self) -> None:
        """Hide the card, and resume the hints."""
        if self.isVisible():
            self.hide()
            self._editor.component(Hints).resume()

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._centre()
        dismissed = (
            self.isVisible()
            and watched is self._editor.viewport.widget
            and event.type() == QEvent.Type.MouseButtonPress
        )
        if dismissed:
            self.dismiss()
        return dismissed

    def _on_command(self, id: str) -> None:
        if id != "start":
            self.dismiss()

    def _add_recent(self, item: QListWidgetItem, choice: Callable[[], object]) -> None:
        item.setToolTip(plain_tip(item.text()))
        self.recent.addItem(item)
        self._choices.append(choice)

    def _run_choice(self, choice: Callable[[], object]) -> None:
        editor = self._editor
        self.dismiss()
        if editor.tasks.replacing and not editor.session.document.modified:
            editor.tasks.cancel(quietly=True)
        if editor.tasks.busy:
            editor.notices.post(f"{editor.tasks.title} is not finished. Wait for it, or press Esc to stop it.")
        else:
            choice()

    def _centre(self) -> None:
        area: QWidget = self._editor.viewport_area
        self.move(area.rect().center() - self.rect().center())

    def _refresh_status(self) -> None:
        if self.isVisible():
            tasks = self._editor.tasks
            folder = self._editor.session.document.folder
            idle_text = f"{folder.name if folder else self._editor.session.island.name} is open behind this."
            self._status.setText(f"{tasks.title}: {tasks.stage.lower()}…" if tasks.exclusive else idle_text)
