"""The card of one question, with a button for each of its options."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import column, label, mouse_only
from pyrelago.world.version_control.merge.questions import Question


class OptionButton(QPushButton):
    """A button that stays down while its option is the answer, and whose text wraps."""

    def __init__(self, text: str, tip: str) -> None:
        super().__init__()
        self.caption = label(text, wrap=True)
        self.caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._layout = column(self.caption, margin=5)
        self.setLayout(self._layout)
        self.setObjectName("option")
        self.setAccessibleName(text)
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        mouse_only(self, tip)

    @override
    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()

    @override
    def nextCheckState(self) -> None:
        """Leave it to the card, which shows the answer."""


class QuestionCard(QFrame):
    """A question's number and message, over its options. A click beside them travels to its place."""

    def __init__(
        self, number: int, question: Question, go: Callable[[Question], None], choose: Callable[[Question, str], None]
    ) -> None:
        super().__init__()
        self.question = question
        self._go = go
        self.setObjectName("question")
        self.message = label(f"{number}. {question.message}", wrap=True)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.buttons: dict[str, OptionButton] = {}
        for key, text in question.options:
            if question.is_conflict:
                caption = text if key in text.split() else f"{key.capitalize()}: {text}"
                button = OptionButton(caption, f"Take {key} here, and show it")
            else:
                button = OptionButton(text, "Make this repair, and show it")
            button.clicked.connect(partial(lambda key, checked=False: choose(question, key), key))
            self.buttons[key] = button
        self.setLayout(column(self.message, *self.buttons.values(), margin=7))
        if question.place:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.setToolTip("Click to go there")

    def show_state(self, answer: str, *, is_current: bool) -> None:
        """Hold down the button of the answer, and outline the card if it is the current one."""
        for key, button in self.buttons.items():
            button.setChecked(key == answer)
        if self.property("current") != is_current:
            self.setProperty("current", is_current)
            self.style().unpolish(self)
            self.style().polish(self)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._go(self.question)
