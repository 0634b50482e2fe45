"""The Scenario panel: the choice of island and scenario, the weather, and the list of what is placed."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QSizePolicy, QWidget
from superqt.utils import signals_blocked

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.icons import CROWD_ICONS, GUARD_ICON, SPOT_ICONS
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.travel import island_at
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, mouse_only, plain_button, row
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.app.widgets.panels import PanelColumn
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.editor.scene.selected import Selected, SelectedCrowd, SelectedGuard, SelectedSpot
from pyrelago.fire.presentation.gameplay.patrols import guard_patrol
from pyrelago.world.scenario.rules import guard_name
from pyrelago.world.scenario.scenario import Ignition, Scenario


class _PlacedItem(NamedTuple):
    selection: Selected
    icon: QIcon
    text: str


class ScenarioPanel(QWidget):
    """Shows the current scenario. Other features fill its slots, `scenario.weather` and `scenario.items`."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        session = editor.session
        actions = editor.actions
        self._session = session
        self._toolbox = editor.toolbox
        self._shown: object = None
        self._items: list[_PlacedItem] = []

        self.islands = _chooser("The current island")
        self.islands.activated.connect(lambda index: session.travel_to(session.world.islands[index]))
        self.scenarios = _chooser("The current scenario")
        self.scenarios.activated.connect(session.choose_scenario)
        self.weather = RecordForm(Scenario).bind(session, lambda: session.scenario, self._edit)
        self.seed = label(style="muted")
        self.placed = mouse_only(QListWidget())
        self.placed.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.placed.setMinimumHeight(52)
        self.placed.currentRowChanged.connect(self._select)
        self._remove = plain_button("mdi6.delete-outline", "Remove this one  (Del)", actions["remove"].trigger)

        commands = actions.buttons("scenario.add", "scenario.rename", "scenario.view", "scenario.remove")
        layout = column(
            self.islands,
            row(self.scenarios, *commands),
            editor.panels.add_slot("scenario.weather", PanelColumn(editor.panels)),
            self.weather,
            row(label("Placed", "heading"), STRETCH, self.seed, button(actions["scenario.seed"]), self._remove),
            self.placed,
            editor.panels.add_slot("scenario.items", PanelColumn(editor.panels)),
            margin=10,
        )
        layout.setStretchFactor(self.placed, 1)
        self.setLayout(layout)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _edit(self, field: str, value: float) -> None:
        self._session.selection.edit_scenario("Edit scenario", field, **{field: value})

    def _select(self, index: int) -> None:
        if index >= 0:
            self._toolbox.select_with_tool(self._items[index].selection)

    def _refresh(self) -> None:
        session = self._session
        scenario = session.scenario
        selected = session.selection.selected
        problems = session.ignition_problems()
        scenario_names = [other.name for other in session.world.scenarios] or [scenario.name]
        island_names = [island.name for island in session.world.islands]
        state = (scenario, selected, problems, scenario_names, island_names, session.island.name)
        if state == self._shown:
            return
        self._shown = state
        _fill(self.scenarios, scenario_names, scenario.name)
        _fill(self.islands, island_names, session.island.name)
        self.islands.setVisible(len(island_names) > 1)
        self.seed.setText(f"Seed {scenario.seed}")
        self._items = list(_placed_items(session, problems))
        current = next((index for index, item in enumerate(self._items) if item.selection == selected), -1)
        self._remove.setEnabled(current >= 0)
        with signals_blocked(self.placed):
            self.placed.clear()
            for item in self._items:
                QListWidgetItem(item.icon, item.text, self.placed)
            self.placed.setCurrentRow(current)


def _placed_items(session: Session, ignition_problems: list[str | None]) -> Iterator[_PlacedItem]:
    scenario = session.scenario
    for number, (spot, problem) in enumerate(zip_longest(scenario.spots, ignition_problems)):
        colour = "wind" if spot.kind == "water" else "accent"
        spot_icon = icon("mdi6.alert", "muted") if problem else icon(SPOT_ICONS[spot.kind], colour)
        island = island_at(session.world, spot.x, spot.z)
        where = f"x {spot.x:,.0f} m   z {spot.z:,.0f} m"
        holders = [spot.on] if isinstance(spot, Ignition) and spot.on else []
        if island and island.id != session.island.id:
            holders.append(island.name)
        if holders:
            where = f"on {', '.join(holders)}"
        yield _PlacedItem(SelectedSpot(number), spot_icon, f"{where}   at {clock_text(spot.time_s)}")
    for number, guard in enumerate(scenario.guards):
        length_m = guard_patrol(guard, (0, 0)).length_m
        text = f"{guard_name(number)}, on a route of {length_m:,.0f} m"
        yield _PlacedItem(SelectedGuard(number), icon(GUARD_ICON), text)
    for number, crowd in enumerate(scenario.crowds):
        yield _PlacedItem(SelectedCrowd(number), icon(CROWD_ICONS[crowd.kind]), f"{crowd.count:,} {crowd.kind}")


def _chooser(tip: str) -> QComboBox:
    box = mouse_only(QComboBox(), tip)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return box


def _fill(box: QComboBox, names: list[str], current: str) -> None:
    box.clear()
    box.addItems(names)
    box.setCurrentIndex(names.index(current))
