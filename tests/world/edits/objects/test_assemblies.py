"""Assemblies, whose instances follow each other's edits."""

import math
import random
import shutil
from contextlib import suppress

import numpy as np
import pytest

from pyrelago.world import (
    Ignition,
    InputError,
    Marker,
    ObjectLine,
    Placement,
    Scenario,
    Survives,
    add_island,
    group_objects,
    move_objects,
    open_world,
    place_assembly,
    place_objects,
    put_line,
    put_marker,
    remove_assembly,
    remove_marker,
    remove_objects,
    remove_prefab,
    rename_assembly,
    rename_group,
    rename_object,
    replace_prefab,
    save_assembly,
    save_world,
    ungroup,
    unlink_instance,
)
from pyrelago.world.edits.objects.grounding import tilt_items
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.removal import remove_items
from pyrelago.world.edits.objects.reuse.duplicating import duplicate_items
from pyrelago.world.edits.objects.transform import Transform, transform_items
from tests.support import one_part_prefab, plants_of, with_island_copy, with_placements, with_plants, world_of

FLAT = world_of((200, 200))


def yard(ground=FLAT):
    """Return a world whose group `a` is an instance of Yard, with its middle at (100, 100)."""
    world = with_placements(ground, ("hay", 90, 100), ("wagon", 110, 100, {"turn_deg": 30}))
    world = put_line(world, ObjectLine(name="rails", prefab="fence", points=[(96, 95), (104, 95)]))
    world = put_marker(world, Marker("gate", "spawn", 100, 110, 4))
    return save_assembly(group_objects(world, ["hay-1", "wagon-1", "rails", "gate"], "a"), "a", "Yard")


@pytest.fixture(scope="module")
def world():
    """There is also `b`, at (200, 200), turned a quarter and twice the size."""
    return place_assembly(yard(), "Yard", 200, 200, turn_deg=90, scale=2, group="b")


def things(world, group, island=None):
    on = world.island(island)
    return ItemSet(on.id, groups=(group,)).with_members(on).records(on)


def one(world, group, kind, island=None):
    (found,) = (item for item in things(world, group, island) if getattr(item, "prefab", "marker") == kind)
    return found


def pose(item):
    return item.east_m, item.south_m, item.turn_deg


def shape(world, group, island=None):
    """Return what is in an instance, measured in its frame, by plain trigonometry."""
    frame = world.island(island).instances[group]
    turn = np.exp(-1j * math.radians(frame.turn_deg)) / frame.scale
    rows = []
    for item in things(world, group, island):
        points = getattr(item, "points", None) or [(item.east_m, item.south_m)]
        local = [complex(east_m - frame.east_m, south_m - frame.south_m) * turn for east_m, south_m in points]
        heading = np.exp(1j * math.radians(getattr(item, "turn_deg", frame.turn_deg) - frame.turn_deg))
        size = getattr(item, "size_m", 0) + getattr(item, "scale", 0)
        numbers = np.round([*np.array([*local, heading]).view(float), size / frame.scale], 4) + 0.0
        rows.append((getattr(item, "prefab", "marker"), item.group.removeprefix(group), *numbers.tolist()))
    return sorted(rows)


def test_an_instance_is_real_things_in_its_own_frame(world):
    assert pose(one(world, "b", "hay")) == (200, 180, 90)
    assert pose(one(world, "b", "wagon")) == (200, 220, 120)
    assert (*pose(one(world, "b", "marker")), one(world, "b", "marker").size_m) == (180, 200, 90, 8)
    assert one(world, "b", "fence").points == ((210, 192), (210, 208))
    assert [item.name for item in things(world, "b")] == ["hay-2", "wagon-2", "gate-2", "rails-2"]
    assert len(world.island().objects.names_by_line["rails-2"]) == 2


def test_every_kind_of_edit_to_a_member_is_followed_on_every_island(world):
    world = place_assembly(with_island_copy(world, "far", (1000, 0)), "Yard", 50, 50, group="c", island="far")
    world = world.with_scenario(Scenario(name="s", ignitions=[Ignition(on="hay-1", x=90, z=100)]))
    here = {"island": "island"}
    world = move_objects(world, ["hay-2"], east_m=6, turn_deg=10, scale=1.5, **here)
    assert (*pose(one(world, "a", "hay", "island")), one(world, "a", "hay", "island").scale) == (90, 97, 10, 1.5)
    assert pose(one(world, "c", "hay", "far")) == (40, 47, 10)
    assert (world.scenario("s").ignitions[0].x, world.scenario("s").ignitions[0].z) == (90, 97)

    world = place_objects(world, [one(world, "a", "wagon", "island").replace(fuel=3, properties={"loot": 2})], **here)
    assert (one(world, "c", "wagon", "far").fuel, one(world, "b", "wagon", "island").properties) == (3, {"loot": 2})
    world = put_line(world, one(world, "c", "fence", "far").replace(points=[(46, 45), (62, 45)]), island="far")
    assert len(world.island("island").objects.names_by_line["rails-2"]) == 4
    world = remove_marker(world, "gate-2", **here)
    assert [island.markers for island in world.islands] == [(), ()]
    world = place_objects(
        world, [Placement(name="keg", prefab="powder-keg", east_m=103, south_m=100, group="a/x")], **here
    )
    assert (*pose(keg := one(world, "b", "powder-keg", "island")), keg.group) == (200, 206, 90, "b/x")
    world = replace_prefab(world, "wagon", "crates", names=["wagon-1"], **here)
    assert one(world, "c", "crates", "far").name == "wagon-1"
    world = group_objects(world, ["keg"], None, **here)
    assert [name for name in world.island("island").objects.indices if "keg" in name] == ["keg"]

    world = place_assembly(world, "Yard", 300, 300, **here)
    assert shape(world, "Yard", "island") == shape(world, "a", "island") == shape(world, "c", "far")


def test_an_edit_to_a_whole_instance_changes_only_it_and_outlasts_later_edits():
    slope = world_of((200, 200), height=20 + 0.5 * np.arange(200))
    world = place_assembly(yard(slope), "Yard", 200, 200, group="b")
    whole = ItemSet("island", groups=("b",))
    edited = move_objects(world, ["b"], east_m=20, turn_deg=180, scale=2, about=(200, 200))
    edited = tilt_items(transform_items(edited, whole, Transform(up_m=3)), whole)
    assert (things(edited, "a"), edited.assemblies) == (things(world, "a"), world.assemblies)
    by_members = move_objects(world, [item.name for item in things(world, "b")], south_m=9)
    assert (things(by_members, "a"), by_members.island().instances["b"].south_m) == (things(world, "a"), 209)

    edited = transform_items(edited, ItemSet("island", objects=("hay-1",)), Transform(east_m=1, up_m=1))
    hay = one(edited, "b", "hay")
    assert (*pose(hay), hay.lift_m) == (238, 200, 180, 5)
    assert hay.roll_deg == pytest.approx(-math.degrees(math.atan(0.25)), abs=0.01)
    assert things(remove_items(edited, whole), "a") == things(edited, "a")


def test_an_instance_that_rides_on_a_moved_object_moves_alone():
    kegs = [("powder-keg", east_m, 50, {"lift_m": 1, "group": "load"}) for east_m in (49, 51)]
    world = with_placements(FLAT, ("table", 50, 50), *kegs, prefabs=[one_part_prefab("table", (4, 1, 4))])
    world = place_assembly(save_assembly(world, "load", "Load"), "Load", 20, 20)
    moved = move_objects(world, ["table-1"], east_m=100, turn_deg=90)
    assert things(moved, "Load") == things(world, "Load")
    assert pose(moved.island().instances["load"]) == (150, 50, 90)


def test_renaming_and_regrouping_keep_the_link_and_unlinking_ends_it(world):
    renamed = rename_object(rename_group(world, "b", "croft"), "hay-2", "rick")
    renamed = rename_assembly(group_objects(renamed, ["croft"], "north/farms"), "Yard", "Farm")
    moved = move_objects(renamed, ["hay-1"], east_m=1)
    assert (one(moved, "a", "hay").name, pose(moved.island().objects.by_name["rick"])) == ("hay-1", (200, 182, 90))
    for loose in (unlink_instance(world, "b"), ungroup(world, "b"), remove_assembly(world, "Yard")):
        assert things(loose, "a") == things(world, "a")
        assert pose(move_objects(loose, ["hay-1"], east_m=1).island().objects.by_name["hay-2"]) == (200, 180, 90)


def test_an_assembly_may_hold_another_and_never_itself(world):
    world = save_assembly(group_objects(world, ["a", "b"], "street"), "street", "Street")
    world = place_assembly(world, "Street", 250, 250, group="copy")
    world = move_objects(move_objects(world, ["hay-1"], south_m=2), ["street/a"], east_m=-30)
    assert shape(world, "copy") == shape(world, "street")
    assert pose(one(world, "copy/a", "hay")) == (160, 202, 0)
    world = place_assembly(world, "Yard", 30, 30)
    for inner, outer in (("copy", "street"), ("copy", "Yard"), ("Yard", "copy/b/deep")):
        with pytest.raises(InputError, match="cannot go inside itself"):
            group_objects(world, [inner], outer)
    flat = remove_assembly(world, "Yard")
    assert (flat.island().objects, set(flat.island().instances)) == (world.island().objects, {"street", "copy"})
    assert pose(one(move_objects(flat, ["hay-1"], east_m=1), "copy/a", "hay")) == (161, 202, 0)


def test_bad_requests_are_refused_with_their_cause(world):
    refusals = {
        "The instance 'b' on 'island' cannot follow.*'hay-2'.*off the island": lambda: move_objects(
            world, ["hay-1"], east_m=150
        ),
        "off the island": lambda: place_assembly(world, "Yard", 2, 2),
        "is an instance of an assembly already": lambda: save_assembly(world, "a", "Other"),
        "Two assemblies are called 'Yard'": lambda: save_assembly(unlink_instance(world, "b"), "b", "Yard"),
        "There is a group called 'a' already": lambda: place_assembly(world, "Yard", 50, 50, group="a"),
        "no assembly called 'Barn'": lambda: place_assembly(world, "Barn", 50, 50),
        "scale": lambda: place_assembly(world, "Yard", 50, 50, scale=math.nan),
        "no instance of an assembly called 'c'": lambda: unlink_instance(world, "c"),
    }
    for message, edit in refusals.items():
        with pytest.raises(InputError, match=message):
            edit()


def test_assemblies_are_saved_and_carried_with_an_island(world, tmp_path):
    save_world(world, tmp_path / "w")
    opened = open_world(tmp_path / "w")
    assert (opened.assemblies, opened.island().instances) == (world.assemblies, world.island().instances)

    twice = add_island(world, opened, name="twin")
    assert pose(one(move_objects(twice, ["hay-1"], east_m=1), "b", "hay", "twin")) == (200, 182, 90)
    apart = add_island(remove_objects(world, ["wagon-1"]), opened, name="twin")
    assert [assembly.name for assembly in apart.assemblies] == ["Yard", "Yard-2"]
    assert one(move_objects(apart, ["hay-1"], east_m=1, island="twin"), "a", "hay").east_m == 90

    shutil.rmtree(tmp_path / "w/assemblies")
    with pytest.raises(InputError, match=r"The assembly .* is gone, but is still used by the instance"):
        open_world(tmp_path / "w")


def test_a_removed_prefab_leaves_assemblies_that_have_no_instance(world):
    bare = remove_items(world, ItemSet("island", groups=("a", "b")))
    placed = place_assembly(remove_prefab(bare, "hay"), "Yard", 50, 50)
    assert [item.name for item in things(placed, "Yard")] == ["wagon-1", "gate", "rails"]


def test_plants_are_cleared_under_what_joins_the_other_instances(world):
    world = with_placements(world, ("barn", 130, 100, {"name": "shed"}))
    world = group_objects(with_plants(world, 60, within=(198, 258, 202, 262)), ["shed"], "a")
    assert len(plants_of(world)) == 0


def test_a_drag_of_a_member_or_an_instance_changes_only_the_placements_that_move(world):
    before = world.island().objects
    for names, count in ((["hay-1"], 2), (["b"], 4), (["rails"], 4)):
        assert len(move_objects(world, names, east_m=1).island().objects.changed_since(before)) == count


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_each_instance_is_like_a_new_one(seed):
    draw = random.Random(seed)
    world = place_assembly(yard(world_of((300, 300), 8.0)), "Yard", 140, 100, turn_deg=40, group="b")
    world = save_assembly(group_objects(world, ["a", "b"], "street"), "street", "Street")
    world = place_assembly(move_objects(world, ["street"], east_m=900, south_m=900), "Street", 1200, 1000, scale=1.5)
    for step in range(40):
        island = world.island()
        groups = sorted(island.groups) or ["none"]
        names = [*island.objects.indices, *(marker.name for marker in island.markers), *groups]
        chosen = draw.sample(names, min(draw.choice([1, 1, 2]), len(names)))
        items = ItemSet.named(island, chosen if island.groups else [])
        group = draw.choice(groups)
        with suppress(InputError):
            match draw.choice(["move", "move", "move", "copy", "remove", "group", "rename", "ungroup", "save", "free"]):
                case "move":
                    world = move_objects(world, chosen, east_m=draw.uniform(-9, 9), turn_deg=draw.uniform(0, 99))
                case "copy":
                    world = duplicate_items(world, items, Scenario(name="s")).world
                case "remove":
                    world = remove_items(world, items)
                case "group":
                    world = group_objects(world, chosen, draw.choice([group, f"{group}/g{step}", None]))
                case "rename":
                    world = rename_group(world, group, f"r{step}")
                case "ungroup":
                    world = ungroup(world, group)
                case "save":
                    world = save_assembly(world, group, f"s{step}")
                case _:
                    world = unlink_instance(world, group)
        for path, instance in world.island().instances.items():
            fresh = place_assembly(world, world.find_assembly(instance.assembly).name, 1100, 1100, group="fresh")
            for got, wanted in zip(shape(world, path), shape(fresh, "fresh"), strict=True):
                assert got == pytest.approx(wanted, abs=1e-3), (step, path)


def test_removing_a_different_half_from_each_of_two_instances_is_refused():
    pair = {"group": "pair"}
    world = with_placements(world_of((100, 100)), ("hay", 20, 20, pair), ("hay", 30, 20, pair))
    world = place_assembly(save_assembly(world, "pair", "bales"), "bales", 25, 60)
    with pytest.raises(InputError, match="all the members of the assembly 'bales'"):
        remove_objects(world, ["hay-1", "hay-4"])


def test_what_refers_to_another_instances_copy_follows_an_edit_or_is_warned_of(world):
    world = group_objects(world, ["hay-1"], "a/loft")
    hay = one(world, "b", "hay")
    top_m = hay.scale * world.prefabs["hay"].bounds[1][1]
    on_top = Placement(name="crate", prefab="crates", east_m=hay.east_m, south_m=hay.south_m, lift_m=top_m)
    scenario = Scenario(name="s", ignitions=[Ignition(on=hay.name)], rules=[Survives(place="b/loft")])
    world = place_objects(world, [on_top]).with_scenario(scenario)

    moved = move_objects(world, ["hay-1"], east_m=3, turn_deg=20)
    crate = moved.island().objects.by_name["crate"]
    assert pose(crate) == pytest.approx((hay.east_m, hay.south_m + 6, 20))
    assert crate.lift_m == pytest.approx(top_m)
    assert rename_group(world, "a/loft", "attic").scenario("s").rules[0].place == "b/attic"
    assert group_objects(world, ["a/loft"], "a/barn").scenario("s").rules[0].place == "b/barn/loft"
    warnings = []
    remove_objects(world, ["hay-1"], warn=warnings.append)
    assert [word in text for word, text in zip(("'crate'", "ignition", "b/loft"), warnings, strict=True)] == [True] * 3
