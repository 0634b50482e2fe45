"""A scenario's links, by which its ignitions and rules keep meaning the same things through others' renames."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from pyrelago.world.core.errors import InputError
from pyrelago.world.model.attachments import island_of_object
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.scenario.scenario import Ignition, Scenario
from pyrelago.world.storage.files.layout import ISLANDS_FOLDER, PATHS_GROUP, parse_path, thing_path
from pyrelago.world.storage.files.text_file import Fields
from pyrelago.world.storage.format.schema import LINKS_KEY
from pyrelago.world.storage.format.things import Thing, WorldThings

_PLACED_FIELDS = "x", "z", "height_m"


def linked_fields(scenario: Scenario, world: World) -> Fields:
    """Return a scenario's fields with its links.

    An ignition on an object is given no position, so that moving the object leaves the scenario's file alone.
    """
    fields = scenario.model_dump(mode="json")
    links: dict[str, str] = {}
    for ignition, own_fields in zip(scenario.ignitions, fields["ignitions"], strict=True):
        if (path := _object_path(ignition, world)) and links.setdefault(_owner_name(ignition.on), path) == path:
            for name in _PLACED_FIELDS:
                del own_fields[name]
    lit = [island for island in world.islands if any(island.grid.cell_at(one.x, one.z) for one in scenario.ignitions)]
    for name in filter(None, (scenario.variation.zone, *(_owner_name(rule.place) for rule in scenario.rules))):
        paths = [path for island in lit or world.islands for path in _paths_named(name, island)]
        if len(paths) == 1 and not any(name in island.groups for island in lit or world.islands):
            links.setdefault(name, paths[0])
    return fields | ({LINKS_KEY: dict(sorted(links.items()))} if links else {})


def with_links_followed(thing: Thing, things: WorldThings) -> Scenario:
    """Return a saved scenario with the names that its linked things have now, and each ignition on its island."""
    scenario: Scenario = thing.record
    if not thing.links:
        return scenario
    found = (
        (name, things.by_path.get(path) or things.by_path.get(_upgraded(path))) for name, path in thing.links.items()
    )
    targets = {name: target.record for name, target in found if target}
    new_names = {name: getattr(record, "name", name) for name, record in targets.items()}
    ignitions = [_on_its_island(one, thing.links, things) for one in scenario.ignitions]
    zone = scenario.variation.zone
    return scenario.replace(
        ignitions=[one.replace(on=_renamed(one.on, new_names)) if one.on else one for one in ignitions],
        rules=[rule.replace(place=_renamed(rule.place, new_names)) for rule in scenario.rules],
        variation=scenario.variation.replace(zone=zone and _renamed(zone, new_names)),
    )


def with_linked_names_changed(fields: Fields, new_names: Mapping[str, str]) -> Fields:
    """Return the valid fields of a scenario's file with other names for some linked things. It means the same."""

    def renamed(entry: Fields, key: str) -> Fields:
        return entry | {key: _renamed(entry[key], new_names)} if entry.get(key) else entry

    changes = {
        "ignitions": [renamed(one, "on") for one in fields.get("ignitions", ())],
        "rules": [renamed(one, "place") for one in fields.get("rules", ())],
        "variation": renamed(fields.get("variation", {}), "zone"),
        LINKS_KEY: {new_names.get(name, name): path for name, path in fields.get(LINKS_KEY, {}).items()},
    }
    return {name: changes.get(name, value) for name, value in fields.items()}


def _upgraded(path: str) -> str:
    """Return where a path's file is now, for a link that a merge has brought from format 9."""
    parts = parse_path(path)
    return thing_path(MODIFIERS_GROUP, parts.id, parts.island) if parts and parts.kind == PATHS_GROUP else path


def _owner_name(name: str | None) -> str:
    """Return the name of the object that a part such as `barn/roof` belongs to, or any other name as it is."""
    return (name or "").partition("/")[0]


def _renamed(name: str, new_names: Mapping[str, str]) -> str:
    owner = _owner_name(name)
    return new_names.get(owner, owner) + name.removeprefix(owner)


def _object_path(ignition: Ignition, world: World) -> str | None:
    if ignition.on and ignition.offset:
        with suppress(InputError):
            island = island_of_object(ignition, world.islands, world.prefabs)
            return thing_path("objects", island.objects.by_name[_owner_name(ignition.on)].id, island.id)
    return None


def _paths_named(name: str, island: Island) -> Iterator[str]:
    """Yield the path of each thing on an island that has a name."""
    found = {
        "zones": island.zone(name),
        MODIFIERS_GROUP: island.paths.by_name.get(name),
        "markers": island.marker(name),
        "lines": island.line(name),
        "objects": island.objects.by_name.get(name),
    }
    yield from (thing_path(kind, record.id, island.id) for kind, record in found.items() if record)


def _on_its_island(ignition: Ignition, links: Mapping[str, str], things: WorldThings) -> Ignition:
    """Return an ignition that has no position with one in the middle of its object's island, which tells the island."""
    parts = parse_path(links.get(_owner_name(ignition.on), "")) if ignition.on else None
    island = parts and parts.island and things.by_path.get(thing_path(ISLANDS_FOLDER, parts.island))
    if not island or ignition.x or ignition.z:
        return ignition
    x, z = island.record.grid.centre
    return ignition.replace(x=x, z=z)
