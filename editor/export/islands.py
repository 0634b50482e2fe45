"""An island as an exporter sees it: with its fires, and under names that are safe for files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pyrelago.editor.export.stamps import fields_except
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.fire.solver.result import Burn
from pyrelago.fire.solver.solve import burn_island
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.record import is_reserved_name, unused_name
from pyrelago.world.edits.islands import island_id_stem
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.ground import HOLES, WATER
from pyrelago.world.scenario.scenario import Scenario

_RESERVED_FOLDERS = "addons", "game", "level", "meshes", "models", "textures"
OPTIONAL_LAYERS = WATER, HOLES
"""An export leaves these out wherever they are blank."""
SCENARIO_FIELDS_WITHOUT_EFFECT = {"view", "guards", "crowds", "rules", "variation"}
"""These change no file of an island."""


@dataclass(frozen=True)
class ExportedIsland:
    """One island of an exported level, with the scenarios that light it."""

    world: World
    island: Island
    scenarios: tuple[Scenario, ...]
    is_carried: bool = False
    """Whether the previous export's files for this island stay as they are."""

    @property
    def folder(self) -> str:
        """A name for the island's folder: its id, without any random end unless it takes that to tell it apart.

        An id that Windows or an exporter has another use for gets an underscore, which no id has.
        """
        stem = island_id_stem(self.island.id)
        is_shared = sum(island_id_stem(island.id) == stem for island in self.world.islands) > 1
        id = self.island.id if is_shared else stem
        return f"{id}_" if is_reserved_name(id) or id in _RESERVED_FOLDERS else id

    @property
    def scenario_stems(self) -> list[tuple[Scenario, str]]:
        """Each scenario, with a stem for the names of its files."""
        stems = file_stems((scenario.name for scenario in self.scenarios), "fire")
        return list(zip(self.scenarios, stems, strict=True))

    @property
    def inputs(self) -> object:
        """All of the island and its scenarios that its files may depend on, for a stamp."""
        island = self.island
        scenarios = [fields_except(self.world.placed(one), SCENARIO_FIELDS_WITHOUT_EFFECT) for one in self.scenarios]
        own = fields_except(island, {"base", "stack", "assets", "result"})
        return own, island.layers, island.plants, [one for one in island.stack.modifiers if one.enabled], scenarios

    @property
    def conditions(self) -> FireConditions:
        """The island's fire conditions on a calm day with nothing lit."""
        return FireConditions.from_world(self.world, Scenario(name="calm"), self.island)

    def flow_map(self, progress: Progress) -> FlowMap:
        """Work out how the island's hills and buildings bend the wind."""
        return FlowMap.from_island(self.island, self.conditions.parts, self.world.fire, None, progress)

    def burn(self, scenario: Scenario, progress: Progress = no_progress) -> Burn:
        """Solve a scenario's fire on this island, until it is out."""
        return burn_island(self.world, scenario, self.island, progress=progress)


def scenarios_by_island(world: World) -> dict[str, tuple[Scenario, ...]]:
    """Return the scenarios that light each island, by the island's id."""
    lit = [(scenario, _lit_island_ids(world, scenario)) for scenario in world.scenarios]
    return {island.id: tuple(scenario for scenario, ids in lit if island.id in ids) for island in world.islands}


def layers_in_use(island: Island) -> list[str]:
    """Return the names of the layers that an island's export has."""
    return [name for name, layer in island.layers.items() if layer.regions or layer.kind not in OPTIONAL_LAYERS]


def materials_in_use(island: Island) -> list[int]:
    """Return the index of each material that an island has, in order."""
    layer = island.material
    has_blank_regions = len(layer.regions) < len(layer.grid.regions_in(layer.grid.rect))
    found = {int(layer.kind.default)} if has_blank_regions else set()
    return sorted(found.union(*(np.unique(region.read()).tolist() for region in layer.regions.values())))


def file_stems(names: Iterable[str], fallback: str) -> list[str]:
    """Turn names into distinct stems of lower-case letters, digits and hyphens.

    A name that has no such letter or digit gets the fallback.
    """
    stems: list[str] = []
    for name in names:
        stem = re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")
        stems.append(unused_name(stem or fallback, stems))
    return stems


def _lit_island_ids(world: World, scenario: Scenario) -> set[str]:
    try:
        return {island.id for island in lit_islands(world, scenario)}
    except InputError as error:
        raise InputError(f"Scenario {scenario.name!r} cannot be exported. {error}") from error
