"""The list of problems and rules. While it is on show, it checks the world again after each edit."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QListWidgetItem, QProgressBar, QPushButton, QSizePolicy, QWidget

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

_MOST_LISTED = 500


class ProblemsPanel(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._checker = session.extension(ProblemChecker)
        self._results = list[Result]()
        self._icons = icon("mdi6.close-circle", "bad"), icon("mdi6.check-circle", "good")
        self._old_icons = icon("mdi6.close-circle", "faint"), icon("mdi6.check-circle", "faint")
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
        self.list.currentRowChanged.connect(self._show_chosen)
        self.load = mouse_only(QPushButton("Load its worst run"), "Show that fire, at the moment that matters")
        self.load.clicked.connect(self._load)
        self.fix = mouse_only(QPushButton())
        self.fix.clicked.connect(self._fix)
        self.edit = plain_button("mdi6.pencil", "Edit this rule", self._edit)
        self.remove = plain_button("mdi6.delete-outline", "Remove this rule", self._remove)
        top = row(self.status, self.stop, button(actions["rule.add"]))
        top.setStretchFactor(self.status, 1)
        below = row(self.load, self.fix, STRETCH, self.edit, self.remove)
        self.setLayout(layout := column(top, self._bar, self.list, self.detail, below, margin=6))
        layout.setStretchFactor(self.list, 1)
        session.world_changed.connect(self._follow)
        self._checker.changed.connect(self._refresh)
        self._show_chosen()

    @property
    def chosen(self) -> Result | None:
        return self._results[self.list.currentRow()] if 0 <= self.list.currentRow() < len(self._results) else None

    def event(self, event: QEvent) -> bool:
        """After a click on a rule, Del removes that, and not its place, which is picked too."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Delete and self._chosen_rule():
            if event.type() == QEvent.Type.KeyPress:
                self._session.selection.select(None)  # or a second press would take the place
                self._remove()
            event.accept()
            return True
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        self._refresh()
        self._checker.set_marker(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._checker.update(self._session.world, watched=False)
        self._checker.set_marker(None)

    def _follow(self) -> None:
        self._checker.update(self._session.world, watched=self.isVisible())
        self._show_chosen()

    def _refresh(self) -> None:
        problems = self._checker
        results = sorted(problems.results, key=lambda one: (one.passed, one.kind is not CheckKind.RULE))[:_MOST_LISTED]
        old = self.chosen
        line = self.list.currentRow()
        changed = results != self._results
        self._results = results
        if changed:
            self.list.clear()
            for one in results:
                count = f"\nHolds in {one.held:,} of {one.runs:,}" if one.runs else ""
                plain = one.kind is CheckKind.RULE and len(self._session.world.scenarios) == 1
                QListWidgetItem((one.subject if plain else reports.heading(one)) + count, self.list)
            same = (at for at, one in enumerate(results) if old and _identity(one) == _identity(old))
            self.list.setCurrentRow(line := next(same, -1))
            self._checker.set_marker(None if line < 0 or results[line].passed else results[line].place)
        for at, one in enumerate(results):
            self.list.item(at).setIcon((self._icons if problems.checked else self._old_icons)[one.passed])
        idle = reports.summary(problems.results) if problems.checked else "Stopped. These may be out of date."
        self.status.setText(f"{problems.stage}…" if problems.working else idle)
        self._bar.setValue(round(100 * problems.share) * problems.working)
        self.stop.setVisible(problems.working)
        self._show_chosen()

    def _show_chosen(self) -> None:
        result = self.chosen
        hint = (
            ""
            if self._results or self._checker.working
            else "Add a rule with +, such as “the barn survives in 95% of runs”."
        )
        self.detail.setText(result.message if result else hint)
        self.load.setVisible(bool(result and result.seed is not None))
        self.load.setEnabled(not self._session.fire_driver)
        self.fix.setVisible(bool(result and result.fix))
        self.fix.setText(result.fix.label if result and result.fix else "")
        self.fix.setEnabled(self._checker.is_valid_for(self._session.world))
        for one in (self.edit, self.remove):
            one.setVisible(self._chosen_rule() is not None)

    def _chosen_rule(self) -> tuple[str, int] | None:
        """Its scenario and its number, unless an edit has moved it since it was checked."""
        result = self.chosen
        scenario = next((one for one in self._session.world.scenarios if result and one.name == result.scenario), None)
        if (
            result
            and scenario
            and result.rule is not None
            and [*map(str, scenario.rules[result.rule :][:1])] == [result.subject]
        ):
            return scenario.name, result.rule
        return None

    def _load(self) -> None:
        if self.chosen:
            navigation.load_worst_run(self._session, self.chosen)

    def _fix(self) -> None:
        if (fix := self.chosen and self.chosen.fix) and self._checker.is_valid_for(self._session.world):
            self._session.slow_edits.run(fix.label, lambda world, progress: fix.apply(world))

    def _edit(self) -> None:
        if found := self._chosen_rule():
            RuleDialog(self.window(), self._session, *found)

    def _remove(self) -> None:
        if found := self._chosen_rule():
            put_rule(self._session.selection, *found, None)


def _identity(result: Result) -> object:
    return result.kind, result.scenario, result.subject if result.rule is None else result.rule
