"""The undo history, as a list. A click goes to just after that step."""

from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import column, label, mouse_only
from pyrelago.editor.app.widgets.theme import COLOURS


class HistoryPanel(QWidget):
    """Lists the undo steps and the memory that they take. A click on a step undoes or redoes up to it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self.steps = mouse_only(QListWidget(), "Click a step to go to it")
        self.memory = label(style="muted")
        self.steps.itemClicked.connect(lambda item: session.document.go_to(self.steps.row(item)))
        self.setLayout(column(self.steps, self.memory, margin=6))
        session.world_changed.connect(self._refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document = self._session.document
        history = document.history
        steps = [*history.done, *reversed(history.undone)]
        states = [
            ("Start", steps[0].before if steps else document.world),
            *((step.label, step.after) for step in steps),
        ]
        texts = [f"{title}  (saved)" if document.is_saved(world) else title for title, world in states]
        if (texts, len(history.done)) != self._shown:
            self._shown = texts, len(history.done)
            self.steps.clear()
            self.steps.addItems(texts)
            for line in range(len(history.done) + 1, len(texts)):
                self.steps.item(line).setForeground(QColor(COLOURS["faint"]))
            self.steps.setCurrentRow(len(history.done))
            self.memory.setText(f"{history.nbytes / 2**20:,.1f} of {history.budget_bytes / 2**20:,.0f} MB")
