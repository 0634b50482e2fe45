"""The scenario: its wind, its dryness and its ignitions."""

from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QSizePolicy, QWidget
from superqt.utils import signals_blocked

from pyrelago.editor.session.playhead import clock_text
from pyrelago.editor.session.session import Session
from pyrelago.editor.session.travel import island_at
from pyrelago.editor.ui.actions import Actions
from pyrelago.editor.ui.forms import RecordForm
from pyrelago.editor.ui.theme import icon
from pyrelago.editor.ui.widgets import STRETCH, button, column, label, mouse_only, row
from pyrelago.editor.ui.wind_dial import WindDial
from pyrelago.world.scenario import Ignition, Scenario, Wind


class ScenarioPanel(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self.islands, self.scenarios = _chooser("The island on show"), _chooser("The scenario on show")
        self.islands.activated.connect(lambda index: session.visit(session.world.islands[index]))
        self.scenarios.activated.connect(session.choose_scenario)
        self.dial, self.wind = WindDial(), RecordForm(Wind, sliders=False)
        self.dial.turned.connect(self._set_wind)
        self.wind.edited.connect(lambda field, value: self._set_wind(session.scenario.wind.replace(**{field: value})))
        self.weather, self.timing = RecordForm(Scenario), RecordForm(Ignition)
        self.weather.edited.connect(
            lambda field, value: session.selection.edit_scenario("Edit scenario", field, **{field: value})
        )
        self.timing.edited.connect(
            lambda field, value: session.selection.edit_ignition("Time ignition", field, **{field: value})
        )
        for editor in (self.dial, self.wind, self.weather, self.timing):
            editor.finished.connect(session.selection.finish_edit)
        self.ignitions = mouse_only(QListWidget())
        self.ignitions.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.ignitions.setMinimumHeight(52)
        self.ignitions.currentRowChanged.connect(session.selection.select_ignition)
        commands = (button(actions[f"scenario.{name}"]) for name in ("add", "rename", "view", "remove"))
        layout = column(
            self.islands,
            row(self.scenarios, *commands),
            row(self.dial, STRETCH, column(STRETCH, label("Wind", "heading"), self.wind, STRETCH)),
            self.weather,
            row(label("Ignitions", "heading"), STRETCH, button(actions["ignition.remove"])),
            self.ignitions,
            self.timing,
            margin=10,
        )
        layout.setStretchFactor(self.ignitions, 1)
        self.setLayout(layout)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _set_wind(self, wind: Wind) -> None:
        self._session.selection.edit_scenario("Change the wind", "wind", wind=wind)

    def _refresh(self) -> None:
        session = self._session
        scenario, selected, problems = session.scenario, session.selection.ignition_index, session.ignition_problems()
        names = [other.name for other in session.world.scenarios] or [scenario.name]
        islands = [island.name for island in session.world.islands]
        state = (scenario, selected, problems, names, islands, session.island.name)
        if state == self._shown:
            return
        self._shown = state
        _fill(self.scenarios, names, scenario.name)
        _fill(self.islands, islands, session.island.name)
        self.islands.setVisible(len(islands) > 1)
        self.dial.show_wind(scenario.wind)
        self.wind.show_record(scenario.wind)
        self.weather.show_record(scenario)
        self.timing.setEnabled(selected is not None)
        self.timing.show_record(Ignition(x=0, z=0) if selected is None else scenario.ignitions[selected])
        with signals_blocked(self.ignitions):
            self.ignitions.clear()
            for at, problem in zip(scenario.ignitions, problems, strict=True):
                mark = icon("mdi6.alert", "muted") if problem else icon("mdi6.map-marker", "accent")
                island = island_at(session.world, at.x, at.z)
                where = (
                    f"on {island.name}"
                    if island and island.id != session.island.id
                    else f"x {at.x:,.0f} m   z {at.z:,.0f} m"
                )
                QListWidgetItem(mark, f"{where}   at {clock_text(at.time_s)}", self.ignitions)
            self.ignitions.setCurrentRow(-1 if selected is None else selected)


def _chooser(tip: str) -> QComboBox:
    box = mouse_only(QComboBox(), tip)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return box


def _fill(box: QComboBox, names: list[str], current: str) -> None:
    box.clear()
    box.addItems(names)
    box.setCurrentIndex(names.index(current))
