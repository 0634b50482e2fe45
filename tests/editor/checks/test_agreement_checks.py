"""What a clean merge can leave wrong in a world that opens is found and fixed, and nothing else is taken for it."""

import numpy as np
import pytest

import pyrelago.world as api
from pyrelago.editor.checks import check_world
from pyrelago.editor.checks.agreement import check_agreement
from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.world.core.progress import no_progress
from pyrelago.world.edits.islands import random_island_id
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.transform import Transform, transform_items
from tests.editor.app.test_any_edits import KINDS, edits, first_world
from tests.git import Team
from tests.world.version_control.levels import level

OBJECT_KINDS = [*KINDS[: KINDS.index("material")], "prefab", "no prefab", "settle", "building"]


def problems(world):
    return list(check_agreement(CheckJob(world, no_progress)))


def raised(world, left, by_m):
    """Return the world with the northern region that starts at a column raised as a whole."""
    island = world.island()
    heights = island.base.height.read()[:64, left : left + 64] + np.float32(by_m)
    return world.with_island(island.with_layer(island.base.height.write(heights, 0, left)))


def with_cove(world):
    return api.add_island(world, api.flat_world(200, spacing_m=8), name="cove", id=random_island_id("cove"))


def test_each_fault_of_a_clean_merge_is_found_and_has_a_fix(tmp_path):
    world = api.group_objects(level(), ["hay-2", "hay-3"], "stack")
    world = api.put_zone(
        api.save_assembly(world, "stack", "kit"), api.Zone(name="lawn", points=[(0, 0), (9, 0), (0, 9)])
    )
    team = Team(tmp_path, world)

    def mine(world):
        world = api.move_objects(raised(world, 0, 4), ["hay-2"], east_m=5)
        world = api.remove_objects(api.remove_zone(world, "lawn"), ["hay-4"])
        return with_cove(world)

    def theirs(world):
        world = api.place_assembly(raised(world, 64, -3), "kit", 500, 600, group="new")
        lit = api.Scenario(name="lit", ignitions=[api.Ignition(on="hay-4")], rules=[api.Survives(place="lawn")])
        random = api.Scenario(name="random", variation={"zone": "lawn"})
        return api.rename_island(with_cove(world.with_scenario(lit).with_scenario(random)), "cove", "bay")

    team.diverge(mine, theirs)
    assert team.merge()
    world = api.open_world(team.folder)
    found = {result.kind: result for result in problems(world)}
    assert found.keys() == {"seam", "instance", "overlap"}
    assert "7.0 m high" in found["seam"].message
    assert found["instance"].subject == "new"
    for result in found.values():
        world = result.fix.apply(world)
    assert problems(world) == []
    assert abs(np.diff(world.island().height.read()[20, 55:75])).max() < 1.5
    east_m = sorted(one.east_m for one in world.island().objects.placements if one.group == "new")
    assert east_m == pytest.approx([405, 600])

    def dangling(world):
        results = check_world(world, skip=["floating", "buried", "budget"], runs=1)
        return [result for result in results if result.scenario in ("lit", "random") and not result.passed]

    world = world.without_scenario("fire")
    labels = []
    while fixes := [result.fix for result in dangling(world) if result.fix]:
        labels.append(fixes[0].label)
        world = fixes[0].apply(world)
    assert labels == ["Light it where it is", "Stop using the zone", "Remove the rule"]


@pytest.mark.parametrize("seed", range(6))
def test_no_edit_leaves_an_instance_that_differs_from_its_assembly(seed, tmp_path):
    chance = np.random.default_rng(seed)
    world = first_world()
    world = api.place_assembly(world, world.assemblies[0].name, 300, 300, turn_deg=30, scale=1.2, island="island")
    for kind in chance.choice([*OBJECT_KINDS, "in place", "in place"], 60).tolist():
        island = world.islands[0]
        try:
            if kind == "in place":
                items = ItemSet.named(island, chance.permutation(sorted(island.groups)).tolist()[:1])
                world = transform_items(world, items, Transform(turn_deg=25, scale=1.1))
            else:
                world = edits(world, island, tmp_path, chance)[kind]()
        except api.InputError:
            continue
        assert [result.message for result in problems(world)] == [], kind


def test_the_random_end_of_an_islands_id_is_exported_only_where_it_is_needed():
    def folders(world):
        return [ExportedIsland(world, island, ()).folder for island in world.islands[2:]]

    one = with_cove(level())
    assert folders(one) == ["cove"]
    two = with_cove(api.rename_island(one, "cove", "bay"))
    assert folders(two) == [island.id for island in two.islands[2:]]
    with pytest.raises(api.InputError, match="must be unused"):
        api.add_island(one, one, id=one.islands[2].id)
