"""Copying, pasting and duplicating."""

import json
import math

import pytest

from pyrelago.world import (
    Ignition,
    InputError,
    Marker,
    ObjectLine,
    Scenario,
    Water,
    Zone,
    edit_prefab,
    group_objects,
    import_model,
    move_objects,
    open_world,
    put_line,
    put_marker,
    put_zone,
    remove_objects,
    save_assembly,
    save_world,
)
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.reuse import clipboard_text
from pyrelago.world.edits.objects.reuse.clipboard_text import decode_clipping, encode_clipping
from pyrelago.world.edits.objects.reuse.clipping import copy_items
from pyrelago.world.edits.objects.reuse.duplicating import duplicate_items
from pyrelago.world.edits.objects.reuse.pasting import PasteTarget, paste_clipping
from tests.mesh_files import write_shed
from tests.support import one_part_prefab, plants_of, with_placements, with_plants, world_of

FLAT = world_of((200, 200))
EMPTY = Scenario(name="s")
FARM = ItemSet("island", groups=("land/farm",), objects=("hay-2",), zones=("pen",), scenario="s", spots=(0, 1, 2, 3))


@pytest.fixture(scope="module")
def world():
    world = with_placements(FLAT, ("hay", 50, 50, {"properties": {"a": 1}}), ("hay", 60, 50), ("barn", 90, 90))
    world = put_line(world, ObjectLine(name="rails", prefab="fence", points=[(40, 40), (48, 40)]))
    world = put_zone(put_marker(world, Marker("gate", "spawn", 45, 45)), Zone(name="pen", points=[(40, 40), (50, 60)]))
    world = group_objects(group_objects(world, ["hay-1", "rails", "gate"], "land/farm"), ["hay-2"], "land")
    ignitions = [Ignition(on="hay-1"), Ignition(on="rails.2"), Ignition(on="barn-1", offset=(0, 0, 0))]
    return world.with_scenario(Scenario(name="s", ignitions=ignitions, water=[Water(x=55, z=55, radius_m=3)]))


def text_of(world, items):
    return encode_clipping(copy_items(world, items), world.prefabs)


def pasted(world, text, *shift_m):
    scenario = world.scenarios[0] if world.scenarios else EMPTY
    return paste_clipping(world, *decode_clipping(text), PasteTarget("island", scenario, shift_m or (0, 0)))


def duplicated(world, *names):
    return duplicate_items(world, ItemSet.named(world.island(), names), EMPTY).world


def last_position(world):
    last = world.island().objects.placements[-1]
    return last.east_m, last.south_m


def test_copies_have_new_ids_names_and_groups_and_their_own_ignitions(world):
    planted = with_plants(world, 50, within=(149, 59, 151, 61))
    after, copies, _ = pasted(planted, text_of(world, FARM), 100, 10)
    island = after.island()
    assert copies == ItemSet("island", ("farm",), ("hay-3",), zones=("pen-2",), scenario="s", spots=(3, 4, 5, 7))
    hay = island.objects.by_name["hay-4"]
    assert (hay.east_m, hay.south_m, hay.group, hay.properties) == (150, 60, "farm", {"a": 1})
    assert island.objects.by_name["hay-3"].group is None
    assert len({one.id for one in island.objects.placements}) == island.objects.count == 9
    assert (island.line("rails-2").points, island.marker("gate-2").east_m) == (((140, 50), (148, 50)), 145)
    assert island.zone("pen-2").points == ((140, 50), (150, 70))
    lit = [(one.on, one.x, one.z) for one in after.scenario("s").ignitions[3:]]
    assert lit == [("hay-4", 150, 60), ("rails-2.2", 146, 50), (None, 190, 100)]
    assert len(plants_of(after)) == 0


def test_another_world_gets_the_models_once_and_keeps_its_own_prefab_of_the_same_id(tmp_path):
    write_shed(tmp_path / "shed.glb")
    source = with_placements(import_model(FLAT, "prop", tmp_path / "shed.glb"), ("shed", 20, 20), ("hay", 40, 20))
    save_world(source.with_scenario(Scenario(name="s", ignitions=[Ignition(x=30, z=30)])), tmp_path / "source")
    text = text_of(
        open_world(tmp_path / "source"), ItemSet("island", (), ("shed-1", "hay-1"), scenario="s", spots=(0,))
    )
    other = edit_prefab(world_of((100, 100), origin=(5000, 0)), "hay", fuel_s=999)
    after = pasted(pasted(other, json.dumps(json.loads(text), indent=3)).world, text, 0, 50).world
    save_world(after, tmp_path / "other")
    opened = open_world(tmp_path / "other")
    assert [prefab.id for prefab in opened.prefabs.entries] == ["hay", "hay-v2", "shed"]
    assert [one.prefab for one in opened.island().objects.placements] == ["shed", "hay-v2"] * 2
    assert [file.read() for file in opened.art.values()] == [(tmp_path / "shed.glb").read_bytes()]
    assert [(one.x, one.z) for one in opened.scenario("s").ignitions] == [(5030, 30), (5030, 80)]


def test_anything_else_is_refused_with_its_cause(world, monkeypatch):
    text = text_of(world, FARM)
    refusals = [
        ("a shopping list", "holds text"),
        ('{"format": "pyrelago-world"}', "holds text"),
        (text[:-40], "cut short"),
        ('"pyrelago-clipboard"', "edited"),
        (text.replace("50.0", "51.0"), "edited"),
        (text.replace("50.0", "NaN"), "edited"),
        (text.replace('"version": 1', '"version": 2'), "newer Pyrelago"),
    ]
    for bad, message in refusals:
        with pytest.raises(InputError, match=message):
            decode_clipping(bad)
    for shift_m in ((-45, 0), (0, 345), (315, 0)):
        with pytest.raises(InputError, match="off the island"):
            pasted(world, text, *shift_m)
    monkeypatch.setattr(clipboard_text, "MAX_CLIPBOARD_BYTES", 1000)
    for too_large in (lambda: decode_clipping(text), lambda: text_of(world, FARM)):
        with pytest.raises(InputError, match="the limit of 64 MB"):
            too_large()


def test_a_pasted_or_duplicated_instance_is_another_as_the_assembly_now_is(world):
    world = save_assembly(world, "land/farm", "Farm")
    text = text_of(world, ItemSet("island", groups=("land/farm",)))
    elsewhere = duplicated(pasted(FLAT, text).world, "farm")
    assert (set(elsewhere.island().instances), elsewhere.assemblies) == ({"farm", "farm-2"}, world.assemblies)
    assert [one.south_m for one in move_objects(elsewhere, ["gate"], south_m=5).island().markers] == [50, 50]
    assert len(duplicated(elsewhere, "hay-1").island().objects.names_by_group["farm-2"]) == 4

    after, _, warning = pasted(remove_objects(world, ["hay-1"]), text, 100, 0)
    assert after.island().objects.names_by_group["farm"] == ["rails-2.1", "rails-2.2"]
    assert (after.island().marker("gate-2").east_m, "'Farm'" in warning) == (145, True)


@pytest.mark.parametrize(
    ("size", "fields", "step"),
    [
        ((0.1, 1, 8), {}, (0, 8)),
        ((8, 1, 0.1), {"scale": 0.5}, (4, 0)),
        ((0.1, 1, 2), {"turn_deg": 90, "scale": 3, "stretch": (1, 1, 1.5)}, (-9, 0)),
        ((2, 1, 3.6), {}, (2, 0)),
        ((4, 3, 4), {"turn_deg": 90, "scale": 2}, (0, 9.2)),
    ],
)
def test_one_object_goes_to_the_first_free_place_in_its_row(size, fields, step):
    world = with_placements(FLAT, ("it", 100, 100, fields), prefabs=[one_part_prefab("it", size)])
    for count in (1, 2):
        world = duplicated(world, "it-1")
        assert last_position(world) == pytest.approx((100 + count * step[0], 100 + count * step[1]))


def test_the_sample_fence_goes_end_to_end(samples):
    world = import_model(FLAT, "prop", samples / "kaykit/fence_wood_straight.gltf", name="rail")
    low, high = world.prefabs["rail"].bounds
    east_m, south_m = last_position(duplicated(with_placements(world, ("rail", 50, 50, {"scale": 4})), "rail-1"))
    assert (east_m, south_m) == pytest.approx((50, 50 + 4 * (high[2] - low[2])), abs=0.001)


def test_several_things_go_beside_the_originals_where_nothing_stands():
    box = one_part_prefab("box", (4, 1, 4))
    pair = [("box", east_m, 50, {"group": "yard/pair"}) for east_m in (50, 60)]
    world = duplicated(with_placements(FLAT, *pair, prefabs=[box]), "yard/pair")
    assert (last_position(world), world.island().objects.placements[-1].group) == ((76, 50), "yard/pair-2")
    assert last_position(duplicated(world, "box-1", "box-2")) == (60, 56)
    corners = with_placements(FLAT, ("hay", 1, 1), ("hay", 390, 390))
    with pytest.raises(InputError, match="no room"):
        duplicated(corners, "hay-1", "hay-2")
    assert math.dist(last_position(duplicated(with_placements(FLAT, ("hay", 398, 9)), "hay-1")), (395.4, 9)) < 1e-9
