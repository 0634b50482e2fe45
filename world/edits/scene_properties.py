"""Matching the designer's properties with the variables of the scenes that objects and markers stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from pyrelago.world.assets.game_scenes import RESOURCE_PREFIX, scene_file
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.game_scenes import linked_project
from pyrelago.world.edits.imported_assets import imported_assets
from pyrelago.world.io.godot.variables import SceneVariable, exported_variables
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.item import IslandItem
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement

_VALUE_WORDS = {str: "text", int: "a whole number", float: "a number", bool: "a switch"}
_REMEDIES = {"String": "Make it Text", "int": "Make it Whole", "float": "Make it a Number", "bool": "Make it a Switch"}


class UnfitProperty(NamedTuple):
    """A property that a scene's variable cannot take, with the first of an island's things that have it."""

    island: Island
    item: Placement | Marker
    message: str


def scene_variables(world: World, scene: str) -> dict[str, SceneVariable]:
    """Return a scene's exported variables by name: from the linked project, or without that, as they were imported."""
    with suppress(InputError, OSError):
        if (project := linked_project(world)) and scene_file(project, scene).is_file():
            return {one.name: one for one in exported_variables(project, scene.removeprefix(RESOURCE_PREFIX))}
    sources = (asset.source for asset in imported_assets(world) if asset.scene == scene)
    return {one.name: one for source in sources for one in source.scene_variables}


def scene_of(world: World, item: IslandItem) -> str | None:
    """Return the scene that an object, a marker or a line's pieces stand for."""
    if isinstance(item, Marker):
        return world.game.marker_scenes.get(item.kind)
    prefab = world.prefabs.by_id.get(getattr(item, "prefab", ""))
    return prefab.scene if prefab else None


def shared_variables(world: World, items: Iterable[IslandItem]) -> dict[str, SceneVariable]:
    """Return the variables that the scenes of some things all have, with one type."""
    scenes = dict.fromkeys(scene_of(world, item) for item in items)
    if not scenes or None in scenes:
        return {}
    first, *rest = (scene_variables(world, str(scene)) for scene in scenes)
    return {name: one for name, one in first.items() if all(name in own and own[name].type == one.type for own in rest)}


def variable_for(name: str, variables: Mapping[str, SceneVariable]) -> SceneVariable | None:
    """Return the variable that a property sets: that of its name, or else of its name in PascalCase."""
    pascal = "".join(word[:1].upper() + word[1:] for word in re.split(r"[_ -]", name))
    return variables.get(name) or variables.get(pascal)


def unfit_properties(world: World) -> Iterator[UnfitProperty]:
    """Yield, once for each island, scene and name, the properties that the game would not get as variables."""
    scenes = {*(prefab.scene for prefab in world.prefabs.entries), *world.game.marker_scenes.values()}
    known = {scene: found for scene in scenes if scene and (found := scene_variables(world, scene))}
    for island in world.islands if known else ():
        holders: dict[tuple[str, str, SceneVariable], list[Placement | Marker]] = defaultdict(list)
        things: list[Placement | Marker] = [*island.objects.placements, *island.markers]
        for item in things:
            if item.properties and (scene := scene_of(world, item) or "") in known:
                for name, value in item.properties.items():
                    if (variable := variable_for(name, known[scene])) and not variable.fits(value):
                        holders[scene, name, variable].append(item)
        for (scene, name, variable), (first, *rest) in holders.items():
            whose = repr(first.name) + f" and {len(rest):,} more" * bool(rest)
            message = (
                f"The property {name!r} of {whose} is {_VALUE_WORDS[type(first.properties[name])]}, and {scene} has it "
                f"as {variable.type}, so the game does not set it. {_REMEDIES.get(variable.type, 'Rename it')}."
            )
            yield UnfitProperty(island, first, message)
