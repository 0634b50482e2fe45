"""The scenario: its wind, its dryness, its ignitions, its water, its guards and its crowds."""

from collections.abc import Sized
from itertools import zip_longest
from typing import Any

from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QSizePolicy, QWidget
from superqt.utils import signals_blocked

from pyrelago.editor.app.session.fire.playhead import clock_text
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.travel import island_at
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, mouse_only, plain_button, row
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.features.characters.tools import CROWD_ICONS, CrowdTool, GuardTool
from pyrelago.editor.features.ignitions.editor import RouteEditor, SpotEditor
from pyrelago.editor.features.ignitions.tool import SPOT_ICONS, IgniteTool
from pyrelago.editor.features.weather.wind_dial import WindDial
from pyrelago.fire.presentation.gameplay.patrols import guard_patrol
from pyrelago.world.scenario.rules import guard_name
from pyrelago.world.scenario.scenario import Crowd, Guard, Ignition, Scenario, Water, WindKey


class ScenarioPanel(QWidget):
    def __init__(self, session: Session, toolbox: Toolbox, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._shown: object = None
        self.islands = _chooser("The island on show")
        self.scenarios = _chooser("The scenario on show")
        self.islands.activated.connect(lambda index: session.travel_to(session.world.islands[index]))
        self.scenarios.activated.connect(session.choose_scenario)
        self.dial = WindDial()
        self.wind = RecordForm(WindKey, sliders=False)
        self.dial.turned.connect(lambda wind: session.edits.wind.edit(**dict(wind)))
        self.wind.edited.connect(lambda field, value: session.edits.wind.edit(**{field: value}))
        self.weather = RecordForm(Scenario)
        self._wind_title = label(style="heading")
        self.seed = label(style="muted")
        self.weather.edited.connect(
            lambda field, value: session.selection.edit_scenario("Edit scenario", field, **{field: value})
        )
        self.ignition = RecordForm(Ignition, across=2)
        self.water = RecordForm(Water, across=2)
        for form in (self.ignition, self.water):
            form.edited.connect(session.edits.spots.edit)
        self.guard = RecordForm(Guard, across=2)
        self.crowd = RecordForm(Crowd, across=2)
        self.crowd.edited.connect(session.edits.crowds.edit)
        self.guard.edited.connect(session.edits.guards.edit)
        for editor in (self.dial, self.wind, self.weather, self.ignition, self.water, self.guard, self.crowd):
            editor.finished.connect(session.selection.finish_edit)
        self.spots = mouse_only(QListWidget())
        self.spots.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.spots.setMinimumHeight(52)
        self.spots.currentRowChanged.connect(self._pick)
        commands = (button(actions[f"scenario.{name}"]) for name in ("add", "rename", "view", "remove"))
        self._remove = plain_button("mdi6.delete-outline", "Remove this one  (Del)", session.edits.remove_picked)
        heading = label("Placed", "heading")
        layout = column(
            self.islands,
            row(self.scenarios, *commands),
            row(self.dial, STRETCH, column(STRETCH, self._wind_title, self.wind, STRETCH)),
            self.weather,
            row(heading, STRETCH, self.seed, button(actions["scenario.seed"]), self._remove),
            self.spots,
            self.ignition,
            self.water,
            self.guard,
            self.crowd,
            margin=10,
        )
        layout.setStretchFactor(self.spots, 1)
        self.setLayout(layout)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        scenario = session.scenario
        problems = session.ignition_problems()
        names = [other.name for other in session.world.scenarios] or [scenario.name]
        islands = [island.name for island in session.world.islands]
        state = (scenario, session.selection.selected, problems, names, islands, session.island.name)
        if state == self._shown:
            return
        self._shown = state
        _fill(self.scenarios, names, scenario.name)
        _fill(self.islands, islands, session.island.name)
        self.islands.setVisible(len(islands) > 1)
        self._show_wind()
        self.weather.show_record(scenario)
        self.seed.setText(f"Seed {scenario.seed}")
        spot = session.edits.spots.selected
        guard = session.edits.guards.selected
        crowd = session.edits.crowds.selected
        self.crowd.setVisible(crowd is not None)
        self.crowd.show_record(crowd or Crowd(route=((0, 0),)))
        self.water.setVisible(isinstance(spot, Water))
        self.guard.setVisible(guard is not None)
        self.ignition.setVisible(not (guard or crowd or isinstance(spot, Water)))
        self.ignition.setEnabled(spot is not None)
        self._remove.setEnabled(bool(spot or guard or crowd))
        self.guard.show_record(guard or Guard(route=((0, 0),)))
        (self.water if isinstance(spot, Water) else self.ignition).show_record(spot or Ignition(x=0, z=0))
        self._list_spots(problems)

    def _show_wind(self) -> None:
        key = self._session.edits.wind.selected
        wind = self._session.edits.wind.wind
        self._wind_title.setText("Wind key" if key else "First wind" if self._session.scenario.wind_keys else "Wind")
        self.dial.show_wind(wind)
        self.wind.show_record(key or WindKey.model_construct(**dict(wind), time_s=0))
        self.wind.show_field("time_s", key is not None)

    def _list_spots(self, problems: list[str | None]) -> None:
        session = self._session
        with signals_blocked(self.spots):
            self.spots.clear()
            for at, problem in zip_longest(session.scenario.spots, problems):
                mark = (
                    icon("mdi6.alert", "muted")
                    if problem
                    else icon(SPOT_ICONS[at.kind], "wind" if at.kind == "water" else "accent")
                )
                island = island_at(session.world, at.x, at.z)
                away = island and island.id != session.island.id
                where = f"on {island.name}" if island and away else f"x {at.x:,.0f} m   z {at.z:,.0f} m"
                QListWidgetItem(mark, f"{where}   at {clock_text(at.time_s)}", self.spots)
            for number, guard in enumerate(session.scenario.guards):
                length_m = guard_patrol(guard, (0, 0)).length_m
                QListWidgetItem(
                    icon(GuardTool.icon), f"{guard_name(number)}, on a route of {length_m:,.0f} m", self.spots
                )
            for crowd in session.scenario.crowds:
                QListWidgetItem(icon(CROWD_ICONS[crowd.kind]), f"{crowd.count:,} {crowd.kind}", self.spots)
            lines = self._lines()
            self.spots.setCurrentRow(next((at for at, (edits, n) in enumerate(lines) if edits.number == n), -1))

    def _lines(self) -> list[tuple[SpotEditor | RouteEditor[Any], int]]:
        session = self._session
        scenario = self._session.scenario
        lists: tuple[tuple[SpotEditor | RouteEditor[Any], Sized], ...] = (
            (session.edits.spots, scenario.spots),
            (session.edits.guards, scenario.guards),
            (session.edits.crowds, scenario.crowds),
        )
        return [(edits, number) for edits, listed in lists for number in range(len(listed))]

    def _pick(self, line: int) -> None:
        """And take up the tool that drags it."""
        if line >= 0:
            (edits, number) = self._lines()[line]
            editors = self._session.edits
            kind = GuardTool if edits is editors.guards else CrowdTool if edits is editors.crowds else IgniteTool
            self._toolbox.choose(self._toolbox.tool(kind))
            edits.select(number)


def _chooser(tip: str) -> QComboBox:
    box = mouse_only(QComboBox(), tip)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return box


def _fill(box: QComboBox, names: list[str], current: str) -> None:
    box.clear()
    box.addItems(names)
    box.setCurrentIndex(names.index(current))
