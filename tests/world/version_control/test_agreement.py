"""Merges that are clean to git, and leave files that disagree."""

import re

import numpy as np
import pytest

import pyrelago.world as api
from pyrelago.world import InputError, open_world, save_world
from pyrelago.world.core.ids import random_id
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.reuse.duplicating import duplicate_items
from pyrelago.world.version_control.git.settlement import Settlement
from pyrelago.world.version_control.merge.seams import find_seam_steps, smooth_seam_steps
from tests.commands import pyrelago
from tests.world.version_control.levels import HARD, differences, level, settle


def placing(name, prefab, east_m, island="island", **fields):
    return lambda world: api.place_objects(
        world, [api.Placement(name=name, prefab=prefab, east_m=east_m, south_m=50, **fields)], island=island
    )


def snow(world):
    return api.paint(world, "material", "snow", [(100, 100)], HARD)


def bushes(world):
    return api.scatter(world, {"bush": 1}, [(100, 100)], api.Brush(size_m=60), per_hectare=100)


GONE = {
    "prefab": (
        lambda world: api.remove_prefab(world, "hay"),
        placing("rick", "hay", 70),
        "The prefab 'hay' is gone, but is still used by the object 'rick' near 70, 50 on 'island'",
    ),
    "material": (
        lambda world: api.remove_material(world, "snow", "rock"),
        snow,
        "The material 'snow' is gone, but is still used by the paint near (96|104), (96|104)",
    ),
    "species": (
        lambda world: api.remove_species(world, "bush"),
        bushes,
        "The species 'bush' is gone, but is still used by the plants near (9|10)[0-9], (9|10)[0-9]",
    ),
    "island": (
        lambda world: api.remove_island(world, "far"),
        placing("rick", "hay", 70, "far"),
        "The island 'far' is gone, but is still used by the object 'rick'",
    ),
}


@pytest.mark.parametrize("kind", GONE)
def test_a_thing_that_one_side_removed_and_the_other_used_is_named_and_can_be_brought_back(team, kind):
    remove, use, message = GONE[kind]
    team.diverge(remove, use)
    assert team.merge()
    with pytest.raises(InputError, match=f"(?s){message}.*run `pyrelago merge"):
        open_world(team.folder)
    settlement = Settlement(team.folder)
    (question,) = settlement.outcome({}).questions
    other_way = settlement.outcome({question.key: question.options[1].key}).world
    if kind == "material":
        assert (
            other_way.palette[other_way.island().material.value(12, 12)].name,
            other_way.palette[-1].spread_m_s,
        ) == ("snow", 0)
    else:
        assert [key for key in differences(other_way, remove(use(level()))) if key[0] != "scenario"] == []
    settle(team, lambda question: "restore")
    restored = open_world(team.folder)
    only_mine = {key for key in differences(remove(level()), level()) if key[0] in ("object", "plant", "scenario")}
    assert set(differences(restored, use(level()))) <= only_mine
    assert restored.find_damaged_files() == []


def test_two_objects_of_one_name_are_parted_and_each_keeps_its_ignition_and_its_rolls(team):
    def lit_barn(east_m, scenario):
        return lambda world: placing("barn-1", "barn", east_m, id=random_id())(world).with_scenario(
            api.Scenario(name=scenario, ignitions=[api.Ignition(on="barn-1")])
        )

    team.diverge(lit_barn(100, "mine"), lit_barn(700, "theirs"))
    assert team.merge()
    assert "Two objects are called 'barn-1'" in pyrelago("check", team.folder, status=2).stderr
    listed = pyrelago("merge", team.folder, status=1).stdout
    (letter,) = re.findall("(.): Rename the one near 700, 50 to 'barn-2'", listed)
    assert "Repaired" in pyrelago("merge", team.folder, "--choose", f"1={letter}").stdout
    world = open_world(team.folder)
    barns = world.island().objects.by_name
    assert [
        (one.ignitions[0].on, round(one.ignitions[0].x, -2)) for one in map(world.scenario, ("mine", "theirs"))
    ] == [("barn-1", 100), ("barn-2", 700)]
    assert barns["barn-1"].random_key == barns["barn-2"].random_key


def test_ignitions_that_both_sides_add_to_one_scenario_each_stay_on_their_own_object_of_one_name(team):
    def lit_barn(east_m):
        def edit(world):
            old = world.scenario("fire")
            world = placing("barn-1", "barn", east_m, id=random_id())(world)
            rules = [*old.rules, api.Survives(place="barn-1")]
            return world.with_scenario(old.replace(ignitions=[*old.ignitions, api.Ignition(on="barn-1")], rules=rules))

        return edit

    team.diverge(lit_barn(100), lit_barn(700))
    assert not team.merge()
    assert len(settle(team, lambda question: question.options[0].key)) == 1
    scenario = open_world(team.folder).scenario("fire")
    assert [round(one.x, -2) for one in scenario.ignitions[2:]] == [100, 700]
    assert [rule.place for rule in scenario.rules[1:]] == [one.on for one in scenario.ignitions[2:]]


def test_things_of_every_kind_that_share_a_name_are_renamed_with_what_belongs_to_them(team):
    team.save(lambda world: api.save_assembly(api.group_objects(world, ["hay-2"], "stack"), "stack", "Stack"))
    team.commit()

    def additions(z):
        def add(world):
            world = api.put_line(
                world, api.ObjectLine(name="rail", id=random_id(), prefab="fence", points=[(9, z), (18, z)])
            )
            world = api.put_zone(world, api.Zone(name="zone", id=random_id(), points=[(9, z)]))
            world = api.put_marker(world, api.Marker("spawn", "spawn", 9, z, id=random_id()))
            world = api.lay_path(world, api.Pathway(name="lane", id=random_id(), points=[(z, z), (z + 40, z)]))
            world = world.with_material(api.Material(name="ash", id=random_id()))
            world = world.with_scenario(api.Scenario(name="dusk", id=random_id()))
            return duplicate_items(world, ItemSet("island", groups=("stack",)), world.scenario("fire")).world

        return add

    team.diverge(additions(100), additions(600))
    assert team.merge()
    pyrelago("merge", team.folder, "--repair")
    island = (world := open_world(team.folder)).island()
    assert {
        line.name: {island.objects.by_name[name].south_m // 50 for name in island.objects.names_by_line[line.name]}
        for line in island.lines
    } == {line.name: {line.points[0][1] // 50} for line in island.lines}
    assert sorted(island.objects.names_by_line["rail-2"])[0] == "rail-2.1"
    assert {
        one.name for one in (*island.zones, *island.markers, *island.paths.pathways, *world.palette, *world.scenarios)
    } >= {"zone-2", "spawn-2", "lane-2", "ash-2", "dusk-2"}
    assert [len(island.objects.names_by_group[path]) for path in island.instances] == [1, 1, 1]


def test_a_step_where_one_sides_file_was_taken_is_found_and_smoothed(team):
    team.diverge(
        lambda world: api.sculpt(world, "raise", [(512, 200)], api.Brush(size_m=200, strength=100), metres=6),
        lambda world: api.sculpt(world, "raise", [(900, 100)], HARD),
    )
    assert not team.merge()
    team.git("checkout", "--theirs", "level/islands/island/height/0_1.npy.zst")
    team.commit()
    assert "The ground has a step up to" in pyrelago("merge", team.folder).stderr
    world = open_world(team.folder)
    (step,) = find_seam_steps(world.island())
    assert (step.place[0], step.height_m) == (508, pytest.approx(6, abs=0.3))
    assert abs(step.place[1] - 200) <= 60
    smoothed = smooth_seam_steps(world, "island", [step])
    assert abs(np.diff(smoothed.island().height.read()[:, 58:70])).max() < 1.5
    save_world(smoothed, team.folder)
    assert find_seam_steps(open_world(team.folder).island()) == []


def test_neither_a_cliff_that_was_made_along_a_seam_nor_a_clean_merge_is_a_step(team):
    def cliff(world):
        heights = world.island().base.height.read()
        heights[:64, 64:] += 30
        return world.with_island(world.island().with_values(height=heights))

    def up_to_the_seam(x):
        return lambda world: api.sculpt(world, "raise", [(x, 800)], api.Brush(size_m=120), metres=1)

    team.diverge(lambda world: up_to_the_seam(452)(cliff(world)), up_to_the_seam(564))
    assert team.merge()
    assert find_seam_steps(open_world(team.folder).island()) == []
