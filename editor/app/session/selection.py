"""The current scenario and material, the selected thing, and edits to scenarios, materials and settings."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from psygnal import Signal

from pyrelago.editor.scene.defaults import DEFAULT_SCENARIO
from pyrelago.editor.scene.selected import Selected, whole
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.record import unused_name
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.terrain.palette import Material


class Selection:
    """The current scenario and material, and the selected things, of any number and kinds.

    It holds indices and names, which an undo may leave pointing at nothing, so readers check them.
    """

    changed = Signal()
    material_chosen = Signal()

    def __init__(self, document: Document) -> None:
        self.reset(document)

    def reset(self, document: Document) -> None:
        """Switch to a document, with its first scenario and material, and nothing selected."""
        self.document = document
        self._scenario_index = self._material_index = 0
        self.items: tuple[Selected, ...] = ()
        """The selected things, in the order of their selection. The last is the active one."""

    @property
    def world(self) -> World:
        """The document's world, as it is now."""
        return self.document.world

    @property
    def scenario(self) -> Scenario:
        """The current scenario, or a default one if the world has none."""
        scenarios = self.world.scenarios or (DEFAULT_SCENARIO,)
        return scenarios[min(self._scenario_index, len(scenarios) - 1)]

    @property
    def material_index(self) -> int:
        """The material that is chosen for painting and editing."""
        return min(self._material_index, len(self.world.palette) - 1)

    @property
    def selected(self) -> Selected:
        """The selected thing, if there is only one. Setting it announces nothing, for an edit that is about to."""
        return self.items[0] if len(self.items) == 1 else None

    @selected.setter
    def selected(self, selected: Selected) -> None:
        self.items = (selected,) if selected else ()

    def select(self, selected: Selected) -> None:
        """Select one thing alone, or with None nothing."""
        self.select_many([selected])

    def select_many(self, items: Iterable[Selected]) -> None:
        """Select these things alone."""
        self.items = tuple({whole(item): item for item in items if item}.values())
        self.changed.emit()

    def add(self, items: Iterable[Selected]) -> None:
        """Select these things too. The last becomes the active one."""
        added = list(items)
        self.select_many([*self._without(added), *added])

    def discard(self, items: Iterable[Selected]) -> None:
        """Deselect these things."""
        self.select_many(self._without(items))

    def __contains__(self, selected: Selected) -> bool:
        return whole(selected) in map(whole, self.items)

    def _without(self, items: Iterable[Selected]) -> list[Selected]:
        unwanted = set(map(whole, items))
        return [item for item in self.items if whole(item) not in unwanted]

    def choose_scenario(self, index: int) -> None:
        """Make a scenario the current one, and clear the selection."""
        self._scenario_index = index
        self.select(None)

    def finish_edit(self) -> None:
        """End a drag or an entry, so that the next edit, even of the same value, is a new undo step."""
        self.document.history.close_group()

    def edit_scenario(self, label: str, group: object = None, **changes: object) -> None:
        """Change fields of the current scenario. Edits with the same `group` merge into one undo step."""
        self.document.edit(label, self.world.with_scenario(self.scenario.replace(**changes), self.scenario.name), group)

    def add_scenario(self) -> None:
        """Add a copy of the current scenario, and make it the current one."""
        world = self.world.with_scenario(self.scenario)
        name = unused_name(self.scenario.name, (one.name for one in world.scenarios))
        copy = self.scenario.replace(name=name, id=random_id())
        self._scenario_index = len(world.scenarios)
        self.document.edit("Add scenario", world.with_scenario(copy))

    def remove_scenario(self) -> None:
        """Remove the current scenario from the world."""
        self.document.edit("Remove scenario", self.world.without_scenario(self.scenario.name))

    def next_seed(self) -> None:
        """Add one to the current scenario's seed."""
        self.edit_scenario("Change the seed", seed=(self.scenario.seed + 1) % 2**32)

    def choose_material(self, index: int) -> None:
        """Make a material the current one."""
        self._material_index = index
        self.material_chosen.emit()

    def edit_material(self, label: str, group: object = None, **changes: object) -> None:
        """Change fields of the current material. Edits with the same `group` merge into one undo step."""
        material = self.world.palette[self.material_index]
        self.document.edit(label, self.world.with_material(material.replace(**changes), material.name), group)

    def add_material(self) -> None:
        """Add a copy of the current material, and make it the current one."""
        palette = self.world.palette
        material = palette[self.material_index]
        name = unused_name(material.name, (one.name for one in palette), str.casefold)
        self.put_material(material.replace(name=name, id=random_id()))

    def put_material(self, material: Material) -> None:
        """Add a material of a new name to the palette, and make it the current one."""
        world = self.world.with_material(material)
        self._material_index = len(self.world.palette)
        self.document.edit("Add material", world)

    def edit_budget(self, field: str, value: float) -> None:
        """Change one of the world's budgets."""
        budgets = self.world.budgets.replace(**{field: value})
        self.document.edit("Change a budget", replace(self.world, budgets=budgets), field)

    def set_settings(self, label: str, name: str, settings: Any, group: object = None) -> None:
        """Replace a group of the world's settings. `name` is the world's field: `fire` or `presentation`."""
        self.document.edit(label, replace(self.world, **{name: settings}), group)
