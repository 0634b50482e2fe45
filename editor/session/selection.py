"""The scenario, ignition and material that are selected, and the edits that act on them."""

from dataclasses import replace

from psygnal import Signal

from pyrelago.editor.session.opening import FIRST_SCENARIO
from pyrelago.world.document import Document
from pyrelago.world.model import World
from pyrelago.world.record import unused_name
from pyrelago.world.scenario import Scenario


class Selection:
    """It holds places in the world's lists, which stay valid whatever an undo does to those lists."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        self.reset(document)

    def reset(self, document: Document) -> None:
        self.document = document
        self._scenario_index = self._material_index = 0
        self._ignition_index: int | None = None

    @property
    def world(self) -> World:
        return self.document.world

    @property
    def ignition_index(self) -> int | None:
        return self._ignition_index if self._ignition_index in range(len(self.scenario.ignitions)) else None

    @property
    def scenario(self) -> Scenario:
        scenarios = self.world.scenarios or (FIRST_SCENARIO,)
        return scenarios[min(self._scenario_index, len(scenarios) - 1)]

    @property
    def material_index(self) -> int:
        """The material that is chosen for painting and editing."""
        return min(self._material_index, len(self.world.palette) - 1)

    def choose_scenario(self, index: int) -> None:
        self._scenario_index = index
        self.select_ignition(None)

    def finish_edit(self) -> None:
        """A drag or an entry is over: the next edit, even of the same value, is a new undo step."""
        self.document.history.close_group()

    def edit_scenario(self, label: str, group: object = None, **changes: object) -> None:
        self.document.edit(label, self.world.with_scenario(self.scenario.replace(**changes), self.scenario.name), group)

    def add_scenario(self) -> None:
        """A copy of the current one, which is the usual start for a variant."""
        world = self.world.with_scenario(self.scenario)
        copy = self.scenario.replace(name=unused_name(self.scenario.name, (s.name for s in world.scenarios)))
        self._scenario_index = len(world.scenarios)
        self.document.edit("Add scenario", world.with_scenario(copy))

    def remove_scenario(self) -> None:
        self.document.edit("Remove scenario", self.world.without_scenario(self.scenario.name))

    def choose_material(self, index: int) -> None:
        self._material_index = index
        self.changed.emit()

    def edit_material(self, label: str, group: object = None, **changes: object) -> None:
        material = self.world.palette[self.material_index]
        self.document.edit(label, self.world.with_material(material.replace(**changes), material.name), group)

    def add_material(self) -> None:
        palette = self.world.palette
        material = palette[self.material_index]
        world = self.world.with_material(material.replace(name=unused_name(material.name, (m.name for m in palette))))
        self._material_index = len(palette)
        self.document.edit("Add material", world)

    def edit_budget(self, field: str, value: float) -> None:
        budgets = self.world.budgets.replace(**{field: value})
        self.document.edit("Change a budget", replace(self.world, budgets=budgets), field)

    def select_ignition(self, index: int | None) -> None:
        self._ignition_index = index
        self.changed.emit()

    def edit_ignition(self, label: str, group: object = None, **changes: float) -> None:
        ignitions = [
            ignition.replace(**changes) if index == self.ignition_index else ignition
            for index, ignition in enumerate(self.scenario.ignitions)
        ]
        self.edit_scenario(label, group, ignitions=ignitions)

    def remove_ignition(self) -> None:
        kept = [ignition for index, ignition in enumerate(self.scenario.ignitions) if index != self.ignition_index]
        self._ignition_index = None
        self.edit_scenario("Remove ignition", ignitions=kept)
