"""The Changes panel: a list of what has changed, whose rows fly to their places, and the effect on the fires."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QComboBox, QListWidgetItem, QProgressBar, QPushButton, QSizePolicy, QWidget
from superqt.utils import signals_blocked
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.navigation import fly_to
from pyrelago.editor.app.widgets.factories import column, label, mouse_only, plain_button, row
from pyrelago.editor.app.widgets.theme import icon, swatch
from pyrelago.editor.app.widgets.wrapping_list import wrapping_list
from pyrelago.editor.checks.results import Result
from pyrelago.editor.diff import reports
from pyrelago.editor.diff.colours import change_swatch
from pyrelago.editor.diff.fire_effects import ScenarioEffect
from pyrelago.editor.features.changes.comparison import WorldComparison
from pyrelago.editor.features.changes.effects import FireEffectsRun
from pyrelago.editor.features.changes.overlays import CHANGES_OVERLAY
from pyrelago.editor.features.changes.tracker import ChangeTracker
from pyrelago.world.version_control.diff.change import WorldChange
from pyrelago.world.version_control.diff.wording import count_text

_MAX_ROWS = 500
_MIN_DISTANCE_M = 70.0
_DISTANCE_PER_RADIUS = 4.0


class ChangesPanel(QWidget):
    """The list of changes since the last commit, or of the last pull's. The overlay is on while it is open."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._tracker = session.extension(ChangeTracker)
        self._fires = FireEffectsRun(session.workers)
        self._comparison: WorldComparison | None = None
        self._effects: list[ScenarioEffect] = []
        self._changes: list[WorldChange] = []
        self._overlay_was_on = False
        self.versions = mouse_only(QComboBox(), "Which versions of the world to compare")
        self.versions.addItem("Since the last commit")
        self.versions.activated.connect(lambda index: self._tracker.show_pull(index == 1))
        self.status = label(style="muted", wrap=True)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMaximumWidth(120)
        self.stop = plain_button("mdi6.stop", "Stop solving the fires", self._fires.stop)
        self.burn = mouse_only(QPushButton("Effect on fires"), "Solve each scenario and its rules, before and after")
        self.burn.clicked.connect(self._burn)
        self.list = wrapping_list("Click one to go there")
        self.list.itemClicked.connect(self._go_to)
        self.fire_list = wrapping_list("What burns, and how the rules fare, before and after")
        for lines in (self.list, self.fire_list):
            lines.setSpacing(0)
            lines.setIconSize(QSize(14, 14))
        top = row(self.versions, self.status, self._bar, self.stop, self.burn)
        top.setStretchFactor(self.status, 1)
        layout = column(top, row(self.list, self.fire_list), margin=6)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._tracker.changed.connect(self._refresh)
        self._fires.changed.connect(self._refresh)
        self._refresh()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._overlay_was_on = self._session.view_options.shows(CHANGES_OVERLAY)
            self._session.view_options.show_overlay(CHANGES_OVERLAY, True)
            self._tracker.set_listed(True)

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._tracker.set_listed(False)
            self._tracker.choose(None)
            self._fires.stop()
            if not self._overlay_was_on:
                self._session.view_options.show_overlay(CHANGES_OVERLAY, False)

    def _refresh(self) -> None:
        tracker = self._tracker
        if tracker.comparison is not self._comparison:
            self._comparison = tracker.comparison
            self._fill_list()
            self._fires.clear()
        if self._fires.effects is not self._effects:
            self._fill_fire_list()
        with signals_blocked(self.versions):
            if tracker.last_pull is None:
                self.versions.removeItem(1)
            elif self.versions.count() == 1:
                self.versions.addItem("In the last pull")
            self.versions.setCurrentIndex(int(tracker.shows_pull))
        self.status.setText(self._status_text())
        self._bar.setValue(round(100 * self._fires.share))
        for widget in (self._bar, self.stop):
            widget.setVisible(self._fires.working)
        has_fires = self._comparison and (self._comparison.old.scenarios or self._comparison.new.scenarios)
        self.burn.setEnabled(bool(self._changes and has_fires) and not (tracker.working or self._fires.working))
        self.fire_list.setVisible(bool(self._effects))

    def _status_text(self) -> str:
        if self._fires.working:
            return f"{self._fires.stage}…"
        if self._comparison is None:
            return self._tracker.problem or "Comparing…"
        if self._tracker.working:
            return "Comparing…"
        count = len(self._comparison.drawn.changes)
        cut = f", of which the first {_MAX_ROWS} are listed" * (count > _MAX_ROWS)
        return count_text(count, "change") + cut if count else reports.NO_CHANGES

    def _fill_list(self) -> None:
        """List the changes, and keep the one that was chosen if it is still among them."""
        self._changes = self._comparison.drawn.changes[:_MAX_ROWS] if self._comparison else []
        names_islands = len(self._session.world.islands) > 1
        chosen = self._tracker.chosen
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        for change in self._changes:
            text = change.located_text if names_islands else change.text
            QListWidgetItem(swatch(change_swatch(change)[1]) if change.place else icon("mdi6.earth"), text, self.list)
            if chosen and (change.island_id, change.text) == (chosen.island_id, chosen.text):
                self.list.setCurrentRow(self.list.count() - 1)
                self._tracker.choose(change)
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)

    def _fill_fire_list(self) -> None:
        self._effects = self._fires.effects
        self.fire_list.clear()
        for effect in self._effects:
            flame = icon("mdi6.fire", "accent" if effect.affected else "faint")
            QListWidgetItem(flame, reports.effect_text(effect), self.fire_list)
            for before, after in effect.rules:
                QListWidgetItem(_verdict_icon(after), reports.rule_text(before, after), self.fire_list)

    def _burn(self) -> None:
        if self._comparison:
            self._fires.start(self._comparison)

    def _go_to(self, item: QListWidgetItem) -> None:
        change = self._changes[self.list.row(item)]
        self._tracker.choose(change)
        island = self._session.world.find_island(change.island_id or "")
        if island and change.place:
            offsets = change.shape.points + island.grid.origin - change.place
            radius_m = float(np.hypot(*offsets.T).max())
            fly_to(self._session, *change.place, max(_MIN_DISTANCE_M, _DISTANCE_PER_RADIUS * radius_m))


def _verdict_icon(rule: Result | None) -> QIcon:
    if rule is None:
        return icon("mdi6.minus-circle", "faint")
    return icon("mdi6.check-circle", "good") if rule.passed else icon("mdi6.close-circle", "bad")
