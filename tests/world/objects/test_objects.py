"""Props, buildings and the rest of format 3, on real files."""

import json

import pytest
from pydantic import ValidationError

from pyrelago.world import InputError, Placement, Water, WindKey, open_world, place_objects, save_world
from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.assets.prefab import Part, Prefab
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import part_table
from tests.support import ROOT, files_in, replace_in_files, scenario_at, with_placements, world_contents, world_of

NAME = '=火 "<b>" [\\n1,\\n2]'


@pytest.fixture
def world():
    barn = {"name": NAME, "turn_deg": 30, "missing": ["straw"], "paint": "#102030"}
    scenario = scenario_at(
        {"x": 5, "z": 5, "to": (9, 9), "reach_m": 30}, wind_keys=[WindKey()], gusts=0.2, water=[Water(x=1, z=2)]
    )
    return with_placements(world_of((40, 40)), ("barn", 30, 30, barn), ("hay", 60, 10), grow_s=7).with_scenario(
        scenario
    )


def test_all_of_it_is_saved_and_the_same_content_gives_the_same_bytes(world, tmp_path):
    save_world(world, tmp_path / "a")
    save_world(open_world(tmp_path / "a"), tmp_path / "b")
    assert world_contents(open_world(tmp_path / "b")) == world_contents(world)
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b")


def test_a_world_of_format_version_3_opens_whole():
    world = open_world(ROOT / "tests/data/format-3")
    parts = part_table(world.island().objects, world.prefabs)
    scenario = world.scenario("old")
    assert [parts.id(index) for index in range(len(parts))] == ["Hut 1/post", "Hut 1/roof", "keg"]
    assert parts.objects["shape"][["x", "z", "bottom"]][0].tolist() == pytest.approx((10, 11, 0.5))
    assert (parts.supports.tolist(), parts.rooms["open"].tolist(), parts.objects["blast_m"][2]) == ([[0, 1]], [True], 4)
    assert parts.placements[1].random_key == 77
    assert (scenario.wind_keys[0].time_s, scenario.gusts, scenario.water[0].to) == (30, 0.25, (8, 9))
    assert (scenario.ignitions[0].kind, scenario.ignitions[0].reach_m, world.fire.grow_s) == ("dynamite", 40, 9)


def test_a_part_is_turned_clockwise_about_its_building(world):
    parts = part_table(with_placements(world, ("house", 50, 50, {"turn_deg": 90})).island().objects, world.prefabs)
    porch = parts.objects["shape"][parts.index_of("house-1/porch")]
    assert (porch["x"], porch["z"]) == pytest.approx((50 - 5.2, 50))  # its front faces west
    assert parts.id(parts.index_of(f"{NAME}/floor")) == f"{NAME}/floor"
    assert parts.index_of(f"{NAME}/straw") is None


def test_a_world_takes_only_the_prefabs_that_it_uses_and_a_name_replaces():
    hay = Placement(name="stack", prefab="hay", east_m=5)
    world = place_objects(place_objects(world_of((9, 9)), [hay]), [hay.replace(east_m=7)])
    assert (world.prefabs.entries, world.island().objects.placements) == (
        (frontier_kit()["hay"],),
        (hay.replace(east_m=7),),
    )
    with pytest.raises(InputError, match=r"no prefab called 'hya'.*saloon"):
        place_objects(world, [hay.replace(prefab="hya")])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            '"prefab": "hay"',
            '"prefab": "hey"',
            "The prefab 'hey' is gone, but is still used by the object 'hay-1' near 60, 10",
        ),
        ('"east_m": 60.0', '"east_m": 600.0', r"'hay-1' is at \(600, 10\), off its island"),
        ('"name": "hay-1"', '"name": "a/b"', r"objects.\w+\.json: name"),
        ('"name": "hay-1"', f'"name": {json.dumps(NAME)}', "Two objects"),
        ('"straw"\n', '"stray"\n', "is missing 'stray'"),
        ('"id": "post-back-left"', '"id": "post-back-lift"', r"prefabs.store\.json: .*held by 'post-back-left'"),
        ('"needs": 3', '"needs": 5', "needs 5 supports"),
        ('"tick_s": 0.5', '"tick_s": 0.3', "fire.tick_s: it must be 0.25, 0.5 or 1"),
    ],
)
def test_a_bad_file_names_the_cause(world, tmp_path, old, new, cause):
    save_world(world, tmp_path)
    replace_in_files(tmp_path, old, new)
    with pytest.raises(InputError, match=cause):
        open_world(tmp_path)


def test_nothing_can_hold_itself_up():
    with pytest.raises(ValidationError, match="not listed before it"):
        Prefab(id="a", name="a", parts=[Part(id=id, size=(1, 1, 1), held_by=[other]) for id, other in ("ab", "ba")])


def test_past_the_limit_of_objects_an_island_is_refused():
    with pytest.raises(InputError, match="up to 100,000 objects"):
        place_objects(world_of((9, 9)), (Placement(name=str(number), prefab="house") for number in range(6251)))


def test_what_has_changed_is_still_known_when_many_changes_have_become_a_new_base():
    first = IslandObjects(Placement(name=f"hay-{number}", prefab="hay", east_m=number) for number in range(2100))
    moved = first.with_replaced({one.name: one.replace(south_m=5) for one in first.placements})
    dragged = moved.with_replaced({"hay-7": moved.at(7).replace(south_m=90)})
    assert dragged.base is not first
    assert dragged.changed_since(moved) == moved.changed_since(dragged) == [7]
    assert dragged.changed_since(first) is None
