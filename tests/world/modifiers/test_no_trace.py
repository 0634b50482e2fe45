"""Any modifiers, between any edits of the base: the cached result is right, and removing them leaves no trace."""

from functools import partial

import numpy as np
import pytest

import pyrelago.world as pw
from pyrelago.world.model.document import Document
from pyrelago.world.modifiers.core.modifier import Motion
from pyrelago.world.modifiers.kinds import AnyModifier
from pyrelago.world.modifiers.kinds.layers import SCULPTED
from tests.support import rough_world, with_plants
from tests.world.modifiers.grounds import afresh, ground_of

STEPS = 40


def places(random, world, count):
    return (random.uniform(0.15, 0.85, (count, 2)) * world.island().grid.extent_m).round(1).tolist()


def add_path(random, world, name):
    fields = {"width_m": random.uniform(1, 30), "level": random.choice([0, 50, 100]), "material": "sand"}
    return pw.lay_path(world, pw.Pathway(name=name, points=places(random, world, random.integers(2, 5)), **fields))


def add_pad(random, world, name):
    ((east_m, south_m),) = places(random, world, 1)
    house = pw.Placement(name=name, prefab="barn", east_m=east_m, south_m=south_m, turn_deg=random.uniform(0, 360))
    return pw.settle_object(pw.place_objects(world, [house]), name)


def add_sculpt_layer(random, world, name):
    world = pw.put_modifier(world, pw.SculptLayer(name=name, strength=random.uniform(-100, 200)))
    island = world.island()
    layer = island.stack.named(name)
    raster = island.stack.raster(layer, SCULPTED, island.grid).write(
        random.normal(0, 3, (40, 40)), *random.integers(60, size=2)
    )
    return world.with_island(island.with_stack(island.stack.with_raster(layer, raster)))


ADDERS = {"path": add_path, "pad": add_pad, "sculpt": add_sculpt_layer}


def base_edit(random, world):
    """Return a function that makes one edit of the base, the same for any world."""
    stroke = {"places": places(random, world, 2), "brush": pw.Brush(size_m=random.uniform(40, 200))}
    edits = [
        partial(pw.sculpt, how="raise", metres=random.uniform(1, 9)),
        partial(pw.sculpt, how="flatten", metres=random.uniform(20, 40)),
        partial(pw.sculpt, how="smooth"),
        partial(pw.paint, layer="material", value="rock"),
        partial(pw.paint, layer="flammability", value=random.uniform()),
        partial(pw.scatter, mix={"oak": 1}, seed=int(random.integers(99))),
        pw.erase_plants,
    ]
    return partial(edits[random.integers(len(edits))], **stroke)


def change(random, world):
    """Return the world with one of its modifiers moved, reordered, switched or removed."""
    modifiers = world.island().stack.modifiers
    one = modifiers[random.integers(len(modifiers))]
    offset = random.uniform(-0.01, 0.01, 2) * world.island().grid.extent_m
    match random.choice(["move", "move", "reorder", "switch", "remove"]):
        case "move" if one.kind == "pad":
            name = one.placement(world.island().objects).name
            return pw.move_objects(world, [name], east_m=offset[0], south_m=offset[1], turn_deg=20)
        case "move":
            return pw.put_modifier(world, one.moved(Motion(lambda points: np.add(points, offset).tolist(), 20)))
        case "reorder":
            return pw.reorder_modifier(world, one.name, random.integers(len(modifiers)))
        case "switch":
            return pw.put_modifier(world, one.replace(enabled=not one.enabled))
    return pw.remove_modifier(world, one.name)


def test_the_random_edits_cover_every_kind():
    assert ADDERS.keys() == {kind.model_fields["kind"].default for kind in AnyModifier.__origin__.__args__}


@pytest.mark.parametrize(("seed", "spacing_m"), [(0, 4), (1, 4), (2, 8), (3, 5.3), (4, 2)])
def test_the_cache_is_always_right_and_removing_all_leaves_the_base_edits_alone(seed, spacing_m):
    random = np.random.default_rng(seed)
    plain = world = with_plants(rough_world(seed, (150, 140), spacing_m), 3000)
    if seed % 2:
        Document(world)  # as in the editor, where slow modifiers are put off
    kinds = random.permutation(list(ADDERS)).tolist()
    earlier = []
    for step in range(STEPS):
        roll = random.uniform()
        if roll < 0.3:
            edit = base_edit(random, world)
            plain, world = edit(plain), edit(world)
            earlier.append((plain, world))
        elif roll < 0.6 or not world.island().stack.modifiers:
            kinds.append(kinds.pop(0))
            world = ADDERS[kinds[0]](random, world, f"thing-{step}")
        elif roll < 0.95 or not earlier:
            world = change(random, world)
        else:
            plain, world = earlier[-1]  # an undo
        if random.uniform() < 0.7:  # the other results are never worked out
            assert ground_of(world.island().evaluated()) == ground_of(afresh(world.island())), step

    assert ground_of(world.island()) != ground_of(plain.island())
    world = pw.remove_objects(world, world.island().objects.by_name)
    for name in random.permutation(list(world.island().stack.by_name)).tolist():
        world = pw.remove_modifier(world, name)
        assert ground_of(world.island().evaluated()) == ground_of(afresh(world.island()))
    assert ground_of(world.island()) == ground_of(plain.island())


def test_only_the_regions_that_a_change_touches_are_made_again():
    road = pw.Pathway(name="road", points=[(x, 700) for x in range(50, 2000, 150)])
    world = pw.lay_path(rough_world(1, (256, 256), 8), road)
    world = pw.lay_path(world, pw.Pathway(name="lane", points=[(1800, 100), (1800, 1900)]))
    before = world.island()
    after = pw.lay_path(world, road.replace(points=[(50, 720), *road.points[1:]])).island()
    assert after.height.changed_since(before.height) == after.material.changed_since(before.material) == {(1, 0)}
    assert after.height.regions[3, 0] is after.base.height.regions[3, 0]
    assert after.flammability is before.flammability
    painted = pw.paint(world, "material", "rock", [(100, 100)]).island()
    assert painted.height is before.height
