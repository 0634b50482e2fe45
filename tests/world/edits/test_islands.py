"""Adding, renaming, moving and removing islands."""

from dataclasses import replace

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.world import (
    Guard,
    InputError,
    add_island,
    flat_world,
    generated_world,
    import_model,
    move_island,
    open_world,
    remove_island,
    rename_island,
    save_world,
    scatter,
)
from pyrelago.world.scenario.scenario import ScenarioView
from tests.mesh_files import write_spike
from tests.support import (
    plants_of,
    rough_world,
    scenario_at,
    species_of_plants,
    with_placements,
    with_plants,
    world_contents,
)

FIRE = scenario_at(
    (100, 100),
    {"x": 50, "z": 20, "to": (90, 30)},
    guards=[Guard(route=[(10, 10), (50, 10)])],
    view=ScenarioView(target=(9, 9, 9), distance_m=50),
)


@pytest.fixture
def pair():
    world = with_placements(with_plants(rough_world(1, (90, 90))), ("house", 100, 104)).with_scenario(FIRE)
    return add_island(world, flat_world(100), name="Île / 2")


def test_a_generated_island_keeps_its_materials_and_plants_in_a_world_that_lists_others(tmp_path):
    made = generated_world("mesa", 600, spacing_m=4)
    world = with_plants(flat_world(200), species=("fern", "saguaro"))
    save_world(add_island(replace(world, palette=world.palette[::-1]), made), tmp_path)
    joined = open_world(tmp_path)

    def materials(world, name):
        return np.array([one.name for one in world.palette])[world.island(name).material.read()]

    assert (materials(joined, "Mesa") == materials(made, None)).all()
    assert sorted(species_of_plants(joined, "Mesa")) == sorted(species_of_plants(made))
    assert joined.island("Mesa").plants.count > 100
    assert len(joined.prototypes) < 50
    assert (joined.island("Mesa").grid.origin, joined.island().name) == ((400, 0), "island")


def test_another_worlds_models_keep_their_shapes_where_their_names_are_taken(tmp_path):
    def with_models(height_m):
        world = flat_world(100)
        for use in ("plant", "prop"):
            world = import_model(world, use, write_spike(tmp_path / "spike.glb"), height_m=height_m)
        return with_placements(scatter(world, {"spike": 1}, [(50, 50)]), ("spike", 5, 5))

    world = add_island(with_models(2), with_models(30), name="tall")
    for name, height_m in (("island", 2), ("tall", 30)):
        assert {world.prototype_heights_m[number] for number in plants_of(world, name)["prototype"]} == {height_m}
        assert world.prefabs[world.island(name).objects.placements[0].prefab].parts[0].size[1] == height_m


def test_a_moved_island_takes_its_scenario_along_and_burns_as_it_did(pair, tmp_path):
    save_world(rename_island(move_island(pair, "island", (-1000, 500)), "island", "far"), tmp_path)
    moved = open_world(tmp_path)
    scenario = moved.scenario("test")
    assert (scenario.ignitions[1].to, scenario.guards[0].route[1], scenario.view.target) == (
        (-910, 530),
        (-950, 510),
        (-991, 9, 509),
    )
    assert (burn(moved, scenario, island="far").arrival == burn(pair, FIRE).arrival).all()


def test_a_removed_island_takes_its_files_and_its_ignitions(pair, tmp_path):
    save_world(pair, tmp_path)
    save_world(remove_island(opened := open_world(tmp_path), "island"), tmp_path)
    rest = open_world(tmp_path)
    assert [path.name for path in (tmp_path / "islands").iterdir()] == ["ile-2"]
    assert (rest.island().name, rest.scenario("test")) == ("Île / 2", scenario_at())
    assert world_contents(opened) == world_contents(pair)  # as undo needs it


def test_a_copy_of_an_island_outlives_the_first(pair, tmp_path):
    save_world(pair, tmp_path)
    twins = add_island(opened := open_world(tmp_path), opened, name="twin")
    save_world(twins, tmp_path)
    save_world(remove_island(twins, "island"), tmp_path)
    assert world_contents(open_world(tmp_path))[0][1][1:] == world_contents(pair)[0][0][1:]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda world: move_island(world, "island", (350, 50)), "overlap 'Île / 2'"),
        (lambda world: rename_island(world, "island", "Île / 2"), "Two islands"),
        (lambda world: rename_island(world, "island", " "), "island's name"),
        (lambda world: remove_island(remove_island(world, "island"), "Île / 2"), "needs an island"),
        (lambda world: generated_world("moon"), "cay, savanna"),
    ],
)
def test_a_bad_change_says_why(pair, edit, words):
    with pytest.raises(InputError, match=words):
        edit(pair)
