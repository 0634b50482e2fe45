"""The generated archipelago."""

import itertools

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.fire.solver.core.records import CROWN
from pyrelago.fire.solver.events import FireEventKind
from pyrelago.world import demo_world, extract_layer
from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.core.progress import CancelledError, no_progress
from pyrelago.world.generate.archipelago import DEMO_ISLANDS, generate_archipelago
from pyrelago.world.generate.demo.world import grassfire_scenario
from pyrelago.world.terrain.surface import interpolate_heights
from pyrelago.world.vegetation.plants import unpack_chunk
from tests.support import world_contents


def plants_of(island):
    return np.concatenate([unpack_chunk(key, chunk.read()) for key, chunk in island.plants.chunks.items()])


def test_nine_islands_of_up_to_4_km_lie_apart_in_a_12_km_square(demo):
    boxes = np.array([(*i.grid.origin, *np.add(i.grid.origin, i.grid.columns * 8)) for i in demo.islands])
    assert len(boxes) == 9
    assert (boxes[:, 2:].max(0) - boxes[:, :2].min(0) == 12_000).all()
    assert (boxes[:, 2:] - boxes[:, :2]).max() == 4000
    assert all(
        (one[:2] > other[2:]).any() or (other[:2] > one[2:]).any() for one, other in itertools.combinations(boxes, 2)
    )


def test_each_island_stands_in_deep_sea_and_has_a_character_of_its_own(demo):
    commonest = set()
    for island in demo.islands:
        height = island.height.read()
        material = island.material.read()
        assert max(height[[0, -1]].max(), height[:, [0, -1]].max()) < -10 < 30 < height.max()
        commonest.add(tuple(np.argsort(np.bincount(material[height > 0]))[-2:]))
    assert len(commonest) == 9


def test_over_a_million_plants_of_all_155_prototypes_stand_on_land(demo):
    plants = [plants_of(island) for island in demo.islands]
    assert sum(map(len, plants)) > 1_000_000
    assert len(demo.prototypes) == len(np.unique(np.concatenate(plants)["prototype"])) == 155
    for island, own in zip(demo.islands, plants, strict=True):
        assert interpolate_heights(island.height, own["z"] / 8, own["x"] / 8).min() > 0


def test_every_prototype_has_a_shape_of_its_own_and_a_cheaper_one(demo):
    assert len({one.mesh.checksum for one in demo.prototypes}) == 155
    for prototype in demo.prototypes:
        fine, coarse = read_prototype_lods(prototype)
        assert 2 * len(coarse.corners) <= len(fine.corners)
        assert coarse.corners[..., 1].max() == pytest.approx(prototype.traits.height_m, rel=0.3)
        assert fine.corners[..., 1].min() < 0


def test_a_script_for_the_demo_of_one_island_still_works(demo, tmp_path):
    grid = demo.islands[0].grid
    assert (demo.islands[0].name, grid.origin, grid.columns * grid.spacing_m) == ("Cinder Cay", (0, 0), 2560)
    extract_layer(demo, "height", tmp_path / "height.npy")
    assert np.load(tmp_path / "height.npy").shape == (320, 320)
    assert burn(demo, demo.scenario("grassfire"), until_s=300).burned_area_m2 > 10_000


@pytest.mark.parametrize("seed", [0, 2**31 - 1])
def test_any_seed_gives_one_world_whose_grassfire_spreads(seed):
    world, again = (generate_archipelago(8, seed, no_progress, DEMO_ISLANDS[:1]) for _ in range(2))
    assert world_contents(world) == world_contents(again)
    assert burn(world, grassfire_scenario(world), until_s=300).burned_area_m2 > 10_000


def test_the_town_has_at_least_120_objects_burning_at_once_and_its_fire_stays_there(demo):
    for seed in range(5):
        result = burn(demo, demo.scenario("town").replace(seed=seed))
        assert result.events.count_burning_at(np.arange(600)).max() >= 120
        assert all(
            len(marks.times_s) for kind, marks in result.events.by_kind.items() if kind is not FireEventKind.EMBER
        )
        assert result.burned_area_m2 < 60_000
    unused = frontier_kit().by_id.keys() - {one.prefab for one in demo.island("Red Mesa").objects.placements}
    assert unused == {"stone-wall", "hedge", "lamp-post", "powder-trail"}


def test_the_forest_fire_climbs_into_the_crowns_and_throws_embers(demo):
    result = burn(demo, demo.scenario("forest"), until_s=900)
    assert result.burned_area_m2 > 30_000
    assert len(result.events.by_kind[FireEventKind.EMBER].times_s) > 5
    assert (result.events.seeds["kind"] == CROWN).sum() > 100


def test_building_can_be_cancelled():
    def cancel(stage, share):
        raise CancelledError

    with pytest.raises(CancelledError):
        demo_world(progress=cancel)
