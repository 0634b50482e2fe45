"""The Problems panel. While it is visible, the world is checked again after each edit."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QListWidgetItem, QProgressBar, QPushButton, QSizePolicy, QWidget
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, mouse_only, plain_button, row
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.app.widgets.wrapping_list import wrapping_list
from pyrelago.editor.checks import reports
from pyrelago.editor.checks.results import CheckKind, Result
from pyrelago.editor.features.problems import navigation
from pyrelago.editor.features.problems.checker import ProblemChecker
from pyrelago.editor.features.problems.rule_dialog import RuleDialog
from pyrelago.editor.features.problems.rule_edits import put_rule

_MAX_ROWS = 500
_EMPTY_HINT = "Add a rule with +, such as “the barn survives in 95% of runs”."


class ProblemsPanel(QWidget):
    """The list of the world's problems and its rules' results, with buttons that fix, edit and replay them."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._checker = session.extension(ProblemChecker)
        self._results = list[Result]()
        self._icons = icon("mdi6.close-circle", "bad"), icon("mdi6.check-circle", "good")
        self._stale_icons = icon("mdi6.close-circle", "faint"), icon("mdi6.check-circle", "faint")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.status = label(style="muted", wrap=True)
        self.detail = label(wrap=True)
        self._bar = QProgressBar(textVisible=False)
        for text in (self.status, self.detail):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.stop = plain_button("mdi6.stop", "Stop checking, until the next edit", self._checker.cancel)
        self.list = wrapping_list("Click one to go there")
        self.list.setSpacing(4)
        self.list.itemClicked.connect(lambda item: navigation.show_result(session, self._results[self.list.row(item)]))
        self.list.itemDoubleClicked.connect(self._edit)
        self.list.currentRowChanged.connect(self._show_selected)
        self.load = mouse_only(QPushButton("Load its worst run"), "Show that fire, at the moment that matters")
        self.load.clicked.connect(self._load)
        self.fix = mouse_only(QPushButton())
        self.fix.clicked.connect(self._fix)
        self.edit = plain_button("mdi6.pencil", "Edit this rule", self._edit)
        self.remove = plain_button("mdi6.delete-outline", "Remove this rule", self._remove)
        top = row(self.status, self.stop, button(actions["rule.add"]))
        top.setStretchFactor(self.status, 1)
        below = row(self.load, self.fix, STRETCH, self.edit, self.remove)
        layout = column(top, self._bar, self.list, self.detail, below, margin=6)
        self.setLayout(layout)
        layout.setStretchFactor(self.list, 1)
        session.world_changed.connect(self._on_world_changed)
        self._checker.changed.connect(self._refresh)
        self._show_selected()

    @property
    def selected(self) -> Result | None:
        """The result in the list's current row, or None."""
        index = self.list.currentRow()
        return self._results[index] if 0 <= index < len(self._results) else None

    @override
    def event(self, event: QEvent) -> bool:
        """Make Del remove the selected rule, and not the rule's place, which is selected too."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Delete and self._selected_rule():
            if event.type() == QEvent.Type.KeyPress:
                self._session.selection.select(None)  # or a second press would take the place
                self._remove()
            event.accept()
            return True
        return super().event(event)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._on_world_changed()
        self._refresh()
        self._checker.set_marker(None)

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self._checker.update(self._session.world, active=False)
        self._checker.set_marker(None)

    def _on_world_changed(self) -> None:
        self._checker.update(self._session.world, active=self.isVisible())
        self._show_selected()

    def _refresh(self) -> None:
        checker = self._checker
        results = sorted(checker.results, key=_sort_key)[:_MAX_ROWS]
        previous = self.selected
        changed = results != self._results
        self._results = results
        if changed:
            self._fill_list(previous)
        icons = self._icons if checker.checked else self._stale_icons
        for index, result in enumerate(results):
            self.list.item(index).setIcon(icons[result.passed])
        self.status.setText(self._status_text())
        self._bar.setValue(round(100 * checker.fraction_done) if checker.working else 0)
        self.stop.setVisible(checker.working)
        self._show_selected()

    def _fill_list(self, previous: Result | None) -> None:
        """List the results, and select the one that corresponds to the previous selection."""
        results = self._results
        self.list.clear()
        for result in results:
            count = f"\nHolds in {result.held:,} of {result.runs:,}" if result.runs else ""
            needs_no_heading = result.kind is CheckKind.RULE and len(self._session.world.scenarios) == 1
            title = result.subject if needs_no_heading else reports.heading(result)
            QListWidgetItem(title + count, self.list)
        matches = (
            index for index, result in enumerate(results) if previous and _identity(result) == _identity(previous)
        )
        current = next(matches, -1)
        self.list.setCurrentRow(current)
        self._checker.set_marker(None if current < 0 or results[current].passed else results[current].place)

    def _status_text(self) -> str:
        checker = self._checker
        if checker.working:
            return f"{checker.step_name}…"
        return reports.summary(checker.results) if checker.checked else "Stopped. These may be out of date."

    def _show_selected(self) -> None:
        result = self.selected
        hint = "" if self._results or self._checker.working else _EMPTY_HINT
        self.detail.setText(result.message if result else hint)
        self.load.setVisible(bool(result and result.seed is not None))
        self.load.setEnabled(not self._session.fire_driver)
        self.fix.setVisible(bool(result and result.fix))
        self.fix.setText(result.fix.label if result and result.fix else "")
        self.fix.setEnabled(self._checker.is_valid_for(self._session.world))
        for rule_button in (self.edit, self.remove):
            rule_button.setVisible(self._selected_rule() is not None)

    def _selected_rule(self) -> tuple[str, int] | None:
        """Return the selected rule's scenario name and index, unless an edit has moved it since it was checked."""
        result = self.selected
        if result is None or result.rule is None:
            return None
        scenario = next((other for other in self._session.world.scenarios if other.name == result.scenario), None)
        if scenario and result.rule < len(scenario.rules) and str(scenario.rules[result.rule]) == result.subject:
            return scenario.name, result.rule
        return None

    def _load(self) -> None:
        if self.selected:
            navigation.load_worst_run(self._session, self.selected)

    def _fix(self) -> None:
        if (fix := self.selected and self.selected.fix) and self._checker.is_valid_for(self._session.world):
            self._session.slow_edits.run(fix.label, lambda world, progress: fix.apply(world))

    def _edit(self) -> None:
        if found := self._selected_rule():
            RuleDialog(self.window(), self._session, *found)

    def _remove(self) -> None:
        if found := self._selected_rule():
            put_rule(self._session.selection, *found, None)


def _sort_key(result: Result) -> tuple[bool, bool]:
    """Sort failures first, and rules before other checks."""
    return result.passed, result.kind is not CheckKind.RULE


def _identity(result: Result) -> object:
    """Return what identifies a result from one check of the world to the next."""
    return result.kind, result.scenario, result.subject if result.rule is None else result.rule
