"""The panel that lists a merge's questions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPushButton, QScrollArea, QSizePolicy, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, plain_button, row
from pyrelago.editor.features.merge.cards import QuestionCard
from pyrelago.editor.features.merge.workflow import MergeWorkflow, OpenMerge
from pyrelago.world.version_control.git.unsaved import UnsavedMerge
from pyrelago.world.version_control.merge.questions import Side

_PAGE_SIZE = 20
"""Only one page has widgets, so that a merge with any number of questions is as quick to show."""
_NO_QUESTIONS = "The two sides' changes all fit, so there is nothing to choose. Finish the merge to keep both."
_BULK_TIP = "Take {} in every open conflict, or if none is open, in all of them"


def _button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    button = mouse_only(QPushButton(text), tip)
    button.clicked.connect(lambda: clicked())
    return button


def _describe(merge: OpenMerge, has_conflicts: bool, has_unsaved: bool) -> str:
    """Return what the two sides are, and what becomes of any unsaved work."""
    sentences = ["This is a preview: nothing changes until you finish."]
    if isinstance(merge.source, UnsavedMerge):
        sentences.append("Mine is your unsaved work, and theirs is the folder.")
    else:
        if has_conflicts and merge.source.next_step:
            sentences.append("Mine is your own work, and theirs is what git is merging with it.")
        if has_unsaved and merge.with_unsaved:
            sentences.append("Your unsaved work is not shown. It is kept, and is merged next.")
    return " ".join(sentences)


class MergePanel(QWidget):
    """A page of questions, between the buttons that answer many at once and those that end the merge."""

    def __init__(self, session: Session, workflow: MergeWorkflow) -> None:
        super().__init__()
        self._session = session
        self._workflow = workflow
        self._list = workflow.list
        self._first = 0
        self._current_key = ""
        self.cards: list[QuestionCard] = []
        self._title = label(style="heading", wrap=True)
        self.about = label(style="muted", wrap=True)
        self.status = label(wrap=True)
        for text in (self._title, self.about, self.status):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.all_mine = _button("All mine", _BULK_TIP.format("mine"), partial(workflow.choose_side, Side.MINE))
        self.all_theirs = _button("All theirs", _BULK_TIP.format("theirs"), partial(workflow.choose_side, Side.THEIRS))
        self.repair_all = _button("Repair all", "Make the first repair of every open disagreement", workflow.repair_all)
        self._next_open = plain_button("mdi6.skip-next", "Go to the next open question", self._list.go_to_next_open)
        self._scroll = mouse_only(QScrollArea(widgetResizable=True))
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._range = label(style="muted")
        self.earlier = plain_button("mdi6.chevron-left", "Earlier questions", partial(self._turn_page, -1))
        self.later = plain_button("mdi6.chevron-right", "Later questions", partial(self._turn_page, 1))
        self._pager = QWidget()
        self._pager.setLayout(row(self.earlier, STRETCH, self._range, STRETCH, self.later))
        self.leave = _button("Leave", "Stop merging, and change nothing", workflow.leave)
        self.finish = _button("Finish merge", "Keep what is shown, once every question has an answer", workflow.finish)
        heading = row(self.status, self._next_open)
        in_bulk = row(self.all_mine, self.all_theirs, self.repair_all)
        ending = row(self.leave, self.finish)
        layout = column(self._title, self.about, in_bulk, heading, self._scroll, self._pager, ending, margin=8)
        layout.setStretchFactor(self._scroll, 1)
        self.setLayout(layout)
        self._list.changed.connect(self._refresh)
        self._refresh()

    def _turn_page(self, step: int) -> None:
        self._first += step * _PAGE_SIZE
        self._refresh()

    def _refresh(self) -> None:
        questions = self._list.questions
        unanswered = self._list.open
        has_conflicts = any(question.is_conflict for question in questions)
        if merge := self._workflow.merge:
            self._title.setText(f"Merging {merge.folder.name}")
            self.about.setText(_describe(merge, has_conflicts, self._session.own_document.modified))
        if unanswered:
            self.status.setText(f"Open questions: {len(unanswered):,} of {len(questions):,}")
        else:
            self.status.setText("Every question has an answer." if questions else _NO_QUESTIONS)
        for button in (self.all_mine, self.all_theirs):
            button.setVisible(has_conflicts)
        self.repair_all.setVisible(not all(question.is_conflict for question in questions))
        self._next_open.setVisible(bool(questions))
        self.repair_all.setEnabled(not all(question.is_conflict for question in unanswered))
        self._next_open.setEnabled(bool(unanswered))
        self.finish.setEnabled(not unanswered)
        self._show_page()

    def _show_page(self) -> None:
        questions = self._list.questions
        keys = [question.key for question in questions]
        has_moved = self._current_key != self._list.current_key
        self._current_key = self._list.current_key
        if has_moved and self._current_key in keys:
            self._first = keys.index(self._current_key)
        self._first = max(min(self._first, len(keys) - 1), 0) // _PAGE_SIZE * _PAGE_SIZE
        shown = questions[self._first : self._first + _PAGE_SIZE]
        if shown != [card.question for card in self.cards]:
            numbered = enumerate(shown, self._first + 1)
            self.cards = [QuestionCard(*pair, self._list.go_to, self._workflow.choose) for pair in numbered]
            if old := self._scroll.takeWidget():
                old.deleteLater()
            page = QWidget()
            page.setLayout(column(*self.cards, STRETCH))
            self._scroll.setWidget(page)
        for card in self.cards:
            is_current = card.question.key == self._current_key
            card.show_state(self._list.answer_to(card.question), is_current=is_current)
            if is_current and has_moved:
                QTimer.singleShot(0, card, partial(self._scroll.ensureWidgetVisible, card, 0, 0))
        self._pager.setVisible(len(keys) > _PAGE_SIZE)
        self._range.setText(f"{self._first + 1:,} to {self._first + len(shown):,} of {len(keys):,}")
        self.earlier.setEnabled(self._first > 0)
        self.later.setEnabled(self._first + _PAGE_SIZE < len(keys))
