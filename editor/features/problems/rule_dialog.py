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

_RULE_TITLES: dict[type[Rule], str] = {
    Survives: "It survives",
    Reached: "Fire reaches it between two times",
    StaysCool: "It stays below a heat",
    Hidden: "Smoke hides it",
    PoolHolds: "The pool never runs dry along it",
}


class RuleDialog(FormDialog):
    """The dialog that adds a rule to a scenario or edits one. It opens as soon as it is made."""

    def __init__(
        self, parent: QWidget, session: Session, scenario_name: str | None = None, number: int | None = None
    ) -> None:
        """Edit rule `number` of the named scenario, or by default add a rule to the current scenario.

        A new rule starts as a copy of the scenario's last, about the selected thing or else the next place.
        """
        scenario = session.scenario if scenario_name is None else session.world.scenario(scenario_name)
        names = [
            name
            for island in islands_at_risk(session.world, scenario) or [session.island]
            for name in place_names(scenario, island)
        ]
        old = None if number is None else scenario.rules[number]
        if not (names or old):
            raise InputError(
                "A rule is about a place. Draw a zone, or put an object or a marker, where the fire is lit."
            )
        super().__init__(parent, f"A rule for the scenario “{scenario.name}”", "Change" if old else "Add")
        template = old or (scenario.rules[-1] if scenario.rules else None)
        next_index = (names.index(template.place) + 1) % len(names) if template and template.place in names else 0
        place = old.place if old else selected_place_name(session) or names[next_index]
        self._rules: list[Rule] = [
            template if isinstance(template, kind) else kind(place=place) for kind in _RULE_TITLES
        ]
        self.place = QComboBox()
        self.kind = QComboBox()
        self.forms = [RecordForm(kind) for kind in _RULE_TITLES]
        stack = QStackedWidget()
        part = session.selected_part
        offered = [*names, place]
        if part and not old:
            offered.append(f"{place}/{part}")
        self.place.addItems(list(dict.fromkeys(offered)))
        self.place.setCurrentText(place)
        self.place.setStyleSheet("combobox-popup: 0")  # a short list that scrolls, and not one as high as the screen
        self.kind.addItems(list(_RULE_TITLES.values()))
        self.kind.currentIndexChanged.connect(stack.setCurrentIndex)
        for form in self.forms:
            form.edited.connect(self._edit)
            page = QWidget()
            stack.addWidget(page)
            page.setLayout(column(form, STRETCH))
        is_guard = place in map(guard_name, range(len(scenario.guards)))
        first_kind: type[Rule] = type(template) if template else Survives
        if is_guard and not old:
            first_kind = Hidden
        self.kind.setCurrentIndex(list(_RULE_TITLES).index(first_kind))
        for box in (self.place, self.kind):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(36)
            box.currentIndexChanged.connect(self._refresh)
        self.fields.addRow("Place", self.place)
        self.fields.addRow("Rule", self.kind)
        self.fields.addRow("", stack)
        self._refresh()
        self.ask(lambda: put_rule(session.selection, scenario.name, number, self._rule()))

    def _rule(self) -> Rule:
        return self._rules[self.kind.currentIndex()].replace(place=self.place.currentText())

    def _edit(self, field: str, value: float) -> None:
        self._rules[self.kind.currentIndex()] = self._rule().with_edited_field(field, value)
        self._refresh()

    def _refresh(self) -> None:
        rule = self._rule()
        self.forms[self.kind.currentIndex()].show_record(rule)
        self.set_description(f"“{rule}”\n{rule.__doc__}")
