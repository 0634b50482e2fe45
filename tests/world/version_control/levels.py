"""A small level with something of every kind, and a way to compare worlds by what they mean."""

from functools import cache

import numpy as np

import pyrelago.world as api
from pyrelago.world.version_control.git.settlement import Settlement
from tests.support import plants_of, world_of

HARD = api.Brush(size_m=32, strength=100, falloff=0)


@cache
def level():
    """Return two islands of rolling grass, 2 × 2 regions each. The first has plants, objects and a road."""
    z, x = np.indices((128, 128))
    world = world_of((128, 128), 8, height=20 + 3 * np.sin(x / 9) + 2 * np.cos(z / 7))
    world = api.add_island(world, world, name="far")
    for name, spread_m_s in (("moss", 0.01), ("snow", 0), ("heather", 0.3)):
        world = world.with_material(api.Material(name=name, spread_m_s=spread_m_s))
    world = api.paint(world, "material", "moss", [(60, 960), (960, 960)], HARD)
    world = api.scatter(world, {"bush": 1}, [(40, 900), (980, 900)], api.Brush(size_m=60), per_hectare=30)
    world = api.lay_path(world, api.Pathway(name="road", points=[(300, 860), (700, 880)], width_m=16))
    props = (api.Placement(name=f"hay-{n}", prefab="hay", east_m=100 + 200 * n, south_m=780) for n in range(1, 5))
    world = api.place_objects(world, props)
    world = api.put_line(world, api.ObjectLine(name="pen", prefab="fence", points=[(800, 720), (812, 724)]))
    world = api.put_zone(world, api.Zone(name="yard", points=[(10, 10), (60, 10), (60, 60)]))
    world = api.put_marker(world, api.Marker("start", "spawn", 30, 700))
    ignitions = [api.Ignition(x=20, z=20), api.Ignition(on="hay-1")]
    return world.with_scenario(api.Scenario(name="fire", ignitions=ignitions, rules=[api.Survives(place="yard")]))


def raising(x, z=100, metres=4, size_m=16):
    return lambda world: api.sculpt(world, "raise", [(x, z), (x, z + 40)], HARD.replace(size_m=size_m), metres=metres)


def meaning(world):
    """Return every sample, plant and field of a world by what it means: materials by name, and things by id or name."""
    facts = {
        ("setting", name): value for group in (world.fire, world.presentation, world.budgets) for name, value in group
    }

    def note(kind, key, record):
        facts.update({(kind, key, name): value for name, value in record.model_dump(exclude={"id"}).items()})

    for kind, records in (
        ("material", world.palette),
        ("scenario", world.scenarios),
        ("prefab", world.prefabs.entries),
        ("assembly", world.assemblies),
    ):
        for record in records:
            note(kind, record.id, record)
    for prototype in world.prototypes:
        note("prototype", prototype.traits.id, prototype.traits)
    for island in world.islands:
        facts["island", island.id] = island.name, island.grid
        facts["order", island.id] = [one.name for one in island.stack.modifiers]
        facts["base", island.id] = island.base.height.read()
        layers = {name: layer.read() for name, layer in island.layers.items()}
        layers["material"] = np.array([material.id for material in world.palette])[layers["material"]]
        facts |= {("layer", island.id, name): values for name, values in layers.items()}
        for x, z, prototype, turn, scale in plants_of(world, island.name).tolist():
            facts["plant", island.id, x, z] = world.prototypes[prototype].traits.id, turn, scale
        things = {
            "object": island.objects.placements,
            "marker": island.markers,
            "line": island.lines,
            "zone": island.zones,
            "modifier": island.stack.modifiers,
            "instance": island.instances.values(),
        }
        for kind, records in things.items():
            for record in records:
                note(kind, (island.id, record.id), record)
    return facts


def differences(first, second):
    """Return the keys of the facts in which two worlds differ."""
    one, other = meaning(first), meaning(second)
    return sorted((key for key in one | other if not is_equal(one.get(key), other.get(key))), key=repr)


def is_equal(one, other):
    return np.array_equal(one, other) if isinstance(one, np.ndarray) or isinstance(other, np.ndarray) else one == other


def settle(team, choose=None):
    """Settle the folder with the option that a function chooses for each question, and return the questions.

    With no function there must be no question.
    """
    settlement = Settlement(team.folder)
    answers = {}
    while questions := (outcome := settlement.outcome(answers)).open_questions(answers):
        assert choose, [question.message for question in questions]
        answers |= {question.key: choose(question) for question in questions}
    settlement.finish(outcome)
    assert team.git("ls-files", "--unmerged").stdout == ""
    return outcome.questions


def taking(side):
    """Return a function that chooses one side of each conflict, and the first repair of each disagreement."""
    return lambda question: side if question.is_conflict else question.options[0].key
