"""The selected zone's form."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, mouse_only, named, row
from pyrelago.editor.app.widgets.forms import NameField, RecordForm
from pyrelago.editor.features.zones.editor import ZoneEditor
from pyrelago.world.scenario.zones import Zone

_MAX_RULES_LISTED = 4


class ZoneForm(QWidget):
    """The form for the selected zone, with its size and the rules that name it."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._editor = session.extension(ZoneEditor)
        self.name = NameField(
            "The name that rules know it by", lambda name: self._editor.edit("Rename zone", name=name)
        )
        self.route = mouse_only(QCheckBox("Route"), "A strip through its corners, and not the area within them")
        self.route.clicked.connect(lambda on: self._editor.edit("Edit zone", route=on))
        self.form = RecordForm(Zone)
        self.about = label(style="muted")
        self.rules = label(wrap=True)
        self.rules.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.form.edited.connect(lambda field, value: self._editor.edit("Edit zone", field, **{field: value}))
        self.form.finished.connect(session.selection.finish_edit)
        rule_buttons = actions.buttons("rule.add")
        for rule_button in rule_buttons:
            named(rule_button, "command").setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        name_row = row(self.name, button(actions["remove"]))
        self.setLayout(
            column(name_row, row(self.about, STRETCH, self.route), self.form, self.rules, row(*rule_buttons, STRETCH))
        )
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        zone = self._editor.selected
        if zone:
            self.name.show_name(zone.name)
            self.route.setChecked(zone.route)
            self.form.show_record(zone)
            self.form.setVisible(not zone.is_area)
            self.about.setText(
                f"{zone.area_m2:,.0f} m²" if zone.is_area else f"{zone.corner_distances_m[-1]:,.0f} m long"
            )
            rules = [f"• {rule}" for rule in self._session.scenario.rules if rule.place == zone.name]
            self.rules.setText("\n".join(rules[:_MAX_RULES_LISTED]) or "No rule of this scenario names it.")
