"""The scenario and the material that are chosen, the one thing that is picked, and the edits of the first two."""

from dataclasses import replace
from typing import Any

from psygnal import Signal

from pyrelago.editor.scene.defaults import DEFAULT_SCENARIO
from pyrelago.editor.scene.selected import Selected
from pyrelago.world.core.record import unused_name
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario


class Selection:
    """It holds places in the world's lists and names, which an undo may leave pointing at nothing: so readers check."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        self.reset(document)

    def reset(self, document: Document) -> None:
        self.document = document
        self._scenario_index = self._material_index = 0
        self.selected: Selected = None

    @property
    def world(self) -> World:
        return self.document.world

    @property
    def scenario(self) -> Scenario:
        scenarios = self.world.scenarios or (DEFAULT_SCENARIO,)
        return scenarios[min(self._scenario_index, len(scenarios) - 1)]

    @property
    def material_index(self) -> int:
        """The material that is chosen for painting and editing."""
        return min(self._material_index, len(self.world.palette) - 1)

    def select(self, picked: Selected) -> None:
        self.selected = picked
        self.changed.emit()

    def choose_scenario(self, index: int) -> None:
        self._scenario_index = index
        self.select(None)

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

    def next_seed(self) -> None:
        self.edit_scenario("Change the seed", seed=(self.scenario.seed + 1) % 2**32)

    def choose_material(self, index: int) -> None:
        self._material_index = index
        self.changed.emit()

    def edit_material(self, label: str, group: object = None, **changes: object) -> None:
        material = self.world.palette[self.material_index]
        self.document.edit(label, self.world.with_material(material.replace(**changes), material.name), group)

    def add_material(self) -> None:
        palette = self.world.palette
        material = palette[self.material_index]
        name = unused_name(material.name, (one.name for one in palette), str.casefold)
        world = self.world.with_material(material.replace(name=name))
        self._material_index = len(palette)
        self.document.edit("Add material", world)

    def edit_budget(self, field: str, value: float) -> None:
        budgets = self.world.budgets.replace(**{field: value})
        self.document.edit("Change a budget", replace(self.world, budgets=budgets), field)

    def set_settings(self, label: str, name: str, settings: Any, group: object = None) -> None:
        """`name` is the world's field: `fire` or `presentation`."""
        self.document.edit(label, replace(self.world, **{name: settings}), group)
