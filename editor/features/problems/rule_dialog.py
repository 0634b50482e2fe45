"""The dialog that adds a rule to a scenario, or edits one."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import STRETCH, column
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.features.problems.rule_edits import put_rule, selected_place_name
from pyrelago.fire.risk.places import place_names
from pyrelago.fire.risk.variants import islands_at_risk
from pyrelago.world.core.errors import InputError
from pyrelago.world.scenario.rules import Hidden, PoolHolds, Reached, Rule, StaysCool, Survives, guard_name

_KINDS: dict[type[Rule], str] = {
    Survives: "It survives",
    Reached: "Fire reaches it between two times",
    StaysCool: "It stays below a heat",
    Hidden: "Smoke hides it",
    PoolHolds: "The pool never runs dry along it",
}


class RuleDialog(FormDialog):
    def __init__(
        self, parent: QWidget, session: Session, scenario_name: str | None = None, number: int | None = None
    ) -> None:
        """By default it adds one to the scenario on show, like its last, about what is picked or the next place."""
        scenario = session.scenario if scenario_name is None else session.world.scenario(scenario_name)
        names = [
            name
            for island in islands_at_risk(session.world, scenario) or [session.island]
            for name in place_names(scenario, island)
        ]
        old = None if number is None else scenario.rules[number]
        if not (names or old):
            raise InputError(
                "A rule is about a place. Draw one with the Zone tool, or build an object, where the fire is lit."
            )
        super().__init__(parent, f"A rule for the scenario “{scenario.name}”", "Change" if old else "Add")
        like = old or (scenario.rules[-1] if scenario.rules else None)
        following = (names.index(like.place) + 1) % len(names) if like and like.place in names else 0
        place = old.place if old else selected_place_name(session) or names[following]
        self._rules: list[Rule] = [like if isinstance(like, kind) else kind(place=place) for kind in _KINDS]
        self.place = QComboBox()
        self.kind = QComboBox()
        self.forms = [RecordForm(kind) for kind in _KINDS]
        stack = QStackedWidget()
        part = session.selected_part
        self.place.addItems(list(dict.fromkeys([*names, place, *[f"{place}/{part}"] * bool(part and not old)])))
        self.place.setCurrentText(place)
        self.place.setStyleSheet("combobox-popup: 0")  # a short list that scrolls, and not one as high as the screen
        self.kind.addItems(list(_KINDS.values()))
        self.kind.currentIndexChanged.connect(stack.setCurrentIndex)
        for form in self.forms:
            form.edited.connect(self._edit)
            stack.addWidget(page := QWidget())
            page.setLayout(column(form, STRETCH))
        is_guard = place in map(guard_name, range(len(scenario.guards)))
        self.kind.setCurrentIndex(
            list(_KINDS).index(Hidden if is_guard and not old else type(like) if like else Survives)
        )
        for box in (self.place, self.kind):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(36)
            box.currentIndexChanged.connect(self._show)
        self.fields.addRow("Place", self.place)
        self.fields.addRow("Rule", self.kind)
        self.fields.addRow("", stack)
        self._show()
        self.ask(lambda: put_rule(session.selection, scenario.name, number, self._rule()))

    def _rule(self) -> Rule:
        return self._rules[self.kind.currentIndex()].replace(place=self.place.currentText())

    def _edit(self, field: str, value: float) -> None:
        self._rules[self.kind.currentIndex()] = self._rule().with_edited_field(field, value)
        self._show()

    def _show(self) -> None:
        self.forms[self.kind.currentIndex()].show_record(rule := self._rule())
        self.set_description(f"“{rule}”\n{rule.__doc__}")
