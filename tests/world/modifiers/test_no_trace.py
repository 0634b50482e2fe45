"""Any modifiers, between any edits of the base: the cached result is right, and removing them leaves no trace."""

import shutil
import sys
import threading
from functools import partial

import numpy as np
import pytest

import pyrelago.world as pw
from pyrelago.editor.export import export_level
from pyrelago.world.core.progress import CancelledError
from pyrelago.world.model.document import Document
from pyrelago.world.model.history import STEP_OVERHEAD_BYTES
from pyrelago.world.modifiers.core import recent
from pyrelago.world.modifiers.core.modifier import Motion
from pyrelago.world.modifiers.kinds import AnyModifier
from tests.support import plants_of, rough_world, with_plants, world_of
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


def stroke_of(random, world):
    return {"places": places(random, world, 2), "brush": pw.Brush(size_m=random.uniform(40, 200))}


def area_of(random, world):
    ((east_m, south_m),) = places(random, world, 1)
    width_m, depth_m = random.uniform(0.2, 0.5, 2) * world.island().grid.extent_m
    return {
        "east_m": east_m,
        "south_m": south_m,
        "width_m": width_m,
        "depth_m": depth_m,
        "turn_deg": random.uniform(0, 360),
    }


def add_sculpt_layer(random, world, name):
    world = pw.put_modifier(world, pw.SculptLayer(name=name, strength=random.uniform(-100, 200)))
    return pw.sculpt(world, "noise", on=name, **stroke_of(random, world))


def add_paint_layer(random, world, name):
    world = pw.put_modifier(world, pw.PaintLayer(name=name, strength=random.uniform(50, 100)))
    world = pw.paint(world, "flammability", 0.2, on=name, **stroke_of(random, world))
    return pw.paint(world, "material", "sand", on=name, **stroke_of(random, world))


def add_holes(random, world, name):
    return pw.cut_holes(pw.put_modifier(world, pw.HoleLayer(name=name)), on=name, **stroke_of(random, world))


def add_stamp(random, world, name):
    blend = random.choice(["add", "subtract", "keep_higher", "keep_lower", "replace"])
    return pw.add_stamp(
        world, "peak", name=name, height_m=random.uniform(5, 60), blend=str(blend), **area_of(random, world)
    )


def add_erosion(random, world, name):
    return pw.put_modifier(world, pw.Erosion(name=name, **area_of(random, world)))


def add_river(random, world, name):
    return pw.put_modifier(world, pw.River(name=name, points=places(random, world, 3)))


def add_lake(random, world, name):
    corners = np.add(places(random, world, 1), [(-25, -20), (25, -20), (0, 25)])
    return pw.put_modifier(world, pw.Lake(name=name, points=corners.tolist()))


ADDERS = {
    "path": add_path,
    "pad": add_pad,
    "sculpt": add_sculpt_layer,
    "paint": add_paint_layer,
    "holes": add_holes,
    "stamp": add_stamp,
    "erosion": add_erosion,
    "river": add_river,
    "lake": add_lake,
}


def base_edit(random, world):
    """Return a function that makes one edit of the base, the same for any world."""
    edits = [
        partial(pw.sculpt, how="raise", metres=random.uniform(1, 9)),
        partial(pw.sculpt, how="flatten", metres=random.uniform(20, 40)),
        partial(pw.sculpt, how="smooth"),
        partial(pw.paint, layer="material", value="rock"),
        partial(pw.paint, layer="flammability", value=random.uniform()),
        partial(pw.scatter, mix={"oak": 1}, seed=int(random.integers(99))),
        pw.erase_plants,
    ]
    return partial(edits[random.integers(len(edits))], **stroke_of(random, world))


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
    world = with_plants(rough_world(seed, (150, 140), spacing_m), 3000)
    plain = world = world.with_island(world.island().with_values(height=world.island().height.read() + 10))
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


def test_plants_that_are_sown_round_a_stamped_bay_leave_no_bare_ground_when_it_goes():
    def sown(world):
        return pw.fill_plants(
            pw.scatter(world, {"bush": 1}, [(150, 150)], pw.Brush(size_m=200)), [pw.Growth(species="oak")]
        )

    plain = pw.flat_world(300)
    bay = pw.add_stamp(plain, "mesa", 150, 150, name="bay", width_m=200, height_m=50, blend="subtract")
    assert bay.island().height.value(75, 75) < 0
    assert ground_of(pw.remove_modifier(sown(bay), "bay").island()) == ground_of(sown(plain).island())


def test_the_plants_of_a_stamped_islet_are_not_left_standing_in_the_exported_sea(tmp_path):
    islet = pw.add_stamp(world_of((100, 100), height=-5), "mesa", 100, 100, name="islet", width_m=150, height_m=30)
    planted = pw.scatter(islet, {"oak": 1}, [(100, 100)])
    export_level(planted, tmp_path / "islet", "plain")
    export_level(pw.remove_modifier(planted, "islet"), tmp_path / "sea", "plain")
    sizes = [next((tmp_path / name).rglob("plants.bin")).stat().st_size for name in ("islet", "sea")]
    assert sizes == [24 * planted.island().plants.count, 0]
    assert sizes[0]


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


def test_a_copied_island_needs_nothing_of_the_folder_that_it_came_from(tmp_path):
    road = pw.Pathway(name="road", points=[(10, 10), (100, 90)])
    source = pw.lay_path(world_of((300, 300), height=np.indices((300, 300))[0] % 7 + 10), road)
    pw.save_world(source, tmp_path / "source")
    world = pw.add_island(pw.flat_world(64), pw.open_world(tmp_path / "source"), name="copy")
    world.evaluated()
    shutil.rmtree(tmp_path / "source")
    recent.hold(np.zeros(recent.MAX_RECENT_BYTES, np.uint8))  # pushes out all that was read
    assert ground_of(world.island("copy")) == ground_of(source.island())


def test_an_undo_step_is_charged_for_the_plan_that_it_keeps():
    document = Document(pw.add_stamp(world_of((1025, 1025)), "mesa", 500, 500, name="mesa", width_m=1000).evaluated())
    renamed = document.world.island().stack.named("mesa").replace(name="table")
    document.edit("Rename", pw.put_modifier(document.world, renamed, replacing="mesa").evaluated())
    tops = document.world.island().result.plan().tops
    assert document.history.nbytes > STEP_OVERHEAD_BYTES + sum(map(sys.getsizeof, tops.values()))


def test_the_limits_of_plants_read_the_paint_of_a_path_that_does_not_clear():
    strip = pw.Pathway(name="strip", points=[(0, 64), (120, 64)], material="rock", width_m=30, clears=False)
    world = pw.lay_path(pw.flat_world(128), strip)
    sown = pw.scatter(world, {"bush": 1}, [(64, 64)], pw.Brush(size_m=200), mask=pw.Mask(material="rock"))
    assert 10 < abs(plants_of(sown)["z"] - 64).max() < 17


def test_a_stamp_whose_image_is_lost_can_be_removed_from_under_a_fence(tmp_path):
    fenced = pw.put_line(pw.flat_world(128), pw.ObjectLine(name="fence", prefab="fence", points=[(20, 60), (60, 64)]))
    np.save(tmp_path / "slope.npy", np.indices((8, 8))[1].astype(np.float32))
    pw.save_world(pw.add_stamp(fenced, tmp_path / "slope.npy", 64, 64, name="slope", width_m=100), tmp_path / "world")
    shutil.rmtree(tmp_path / "world" / "art")
    mended = pw.remove_modifier(pw.open_world(tmp_path / "world"), "slope")
    assert mended.island().objects.by_name == fenced.island().objects.by_name


def test_waiting_for_another_threads_ground_can_be_given_up():
    result = pw.put_modifier(rough_world(1), pw.Pathway(name="road", points=[(0, 0), (99, 99)])).island().result
    started, finish = threading.Event(), threading.Event()

    def stall(stage, share):
        started.set()
        finish.wait()

    def give_up(stage, share):
        raise CancelledError

    worker = threading.Thread(target=result.ground, args=[stall])
    worker.start()
    started.wait()
    try:
        with pytest.raises(CancelledError):
            result.ground(give_up)
    finally:
        finish.set()
        worker.join()
    assert result.known_ground
