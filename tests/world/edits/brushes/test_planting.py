"""Scattering, erasing and filling with plants, and plants on ground that moves."""

import numpy as np
import pytest

from pyrelago.streaming.vegetation import PlantChunkInputs
from pyrelago.world import (
    Brush,
    Growth,
    InputError,
    Mask,
    Pathway,
    edit_species,
    erase_plants,
    fill_plants,
    lay_path,
    open_world,
    remove_material,
    remove_objects,
    remove_species,
    save_world,
    scatter,
    sculpt,
    settle_object,
)
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.edits.brushes.plant_strokes import ErasePlantsStroke, PlantBrush
from pyrelago.world.terrain.surface import heights_at
from pyrelago.world.vegetation.plants import UNPACKED_PLANT, Plants, pack_into_chunks
from tests.support import FOREST, GRASS, files_in, plants_of, species_of_plants, with_placements, with_plants, world_of

WIDE = Brush(size_m=400, falloff=0)
MIDDLE = [(250, 250)]
HECTARES = np.pi * 4
COLUMNS = np.indices((250, 250))[1]


@pytest.fixture(scope="module")
def wood():
    return scatter(world_of((250, 250)), {"Oak": 3, "bush": 1}, MIDDLE, WIDE, per_hectare=200)


def test_a_scatter_has_its_density_its_mix_and_its_bounds(wood):
    plants = plants_of(wood)
    species = species_of_plants(wood)
    assert len(plants) == pytest.approx(200 * HECTARES, rel=0.03)
    assert (species == "oak").mean() == pytest.approx(0.75, abs=0.03)
    assert np.hypot(plants["x"] - 250, plants["z"] - 250).max() <= 200.01
    assert 0.69 <= plants["scale"].min() < 0.8 < 1.2 < plants["scale"].max() <= 1.31


def test_going_over_it_again_fills_up_to_the_density_and_thinning_takes_it_down(wood):
    for per_hectare in (200, 500):
        again = scatter(wood, {"oak": 1, "bush": 1}, MIDDLE, WIDE, per_hectare=per_hectare, seed=9)
        assert len(plants_of(again)) == pytest.approx(per_hectare * HECTARES, rel=0.07)
    stroke = ErasePlantsStroke(
        IslandMask(Mask(), wood.island(), wood.palette),
        PlantBrush(**dict(WIDE), per_hectare=50),
        0,
        None,
        thinning=True,
    )
    stroke.move_to(*MIDDLE[0])
    assert stroke.apply_to(wood.island()).plants.count == pytest.approx(50 * HECTARES, rel=0.15)


def test_erasing_takes_the_named_species_under_the_brush(wood):
    erased = erase_plants(wood, [(250, 0), (250, 500)], Brush(size_m=60, falloff=0), species=["oak"])
    plants = plants_of(wood)
    spared = (abs(plants["x"] - 250) > 30) | (species_of_plants(wood) == "bush")
    assert plants_of(erased).tobytes() == plants[spared].tobytes()
    assert erase_plants(wood, MIDDLE, Brush(size_m=900)).island().plants.chunks == {}


def test_nothing_grows_in_the_sea_on_a_road_under_a_barn_or_off_its_limits():
    world = world_of((250, 250), height=np.where(COLUMNS < 50, -5, 10), material=np.where(COLUMNS > 200, FOREST, GRASS))
    world = lay_path(
        with_placements(world, ("barn", 200, 200)), Pathway(name="road", points=[(300, 0), (300, 498)], material=None)
    )
    plants = plants_of(
        scatter(world, {"fern": 1}, MIDDLE, Brush(size_m=900), per_hectare=2000, mask=Mask(material="dry-grass"))
    )
    assert 98 < plants["x"].min() < 101 < 399 < plants["x"].max() < 402
    assert 3 < abs(plants["x"] - 300).min() < 5
    assert np.hypot(plants["x"] - 200, plants["z"] - 200).min() > 4


def test_rules_fill_their_own_ground_again_and_again_and_spare_other_plants(wood):
    world = wood.with_island(wood.island().with_values(material=np.where(COLUMNS > 125, FOREST, GRASS)))
    rules = [
        Growth(species="pine", material="forest", per_hectare=100, patchy=0),
        Growth(species="bush", per_hectare=10, patchy=100),
    ]
    filled = fill_plants(world, rules)
    species = species_of_plants(filled)
    plants = plants_of(filled)
    assert (species == "pine").sum() == pytest.approx(100 * 2.47 * 4.98, rel=0.05)
    assert plants["x"][species == "pine"].min() > 250
    assert 0.3 < (species == "bush").sum() / (10 * 4.98**2) < 0.8
    assert (species == "oak").sum() == (species_of_plants(wood) == "oak").sum()
    assert plants_of(fill_plants(filled)).tobytes() == plants.tobytes()
    assert (species_of_plants(fill_plants(filled, keep=True, seed=1)) == "pine").sum() > 1.9 * (species == "pine").sum()


def test_plants_on_the_edges_of_chunks_all_rise_with_the_ground():
    world = with_plants(world_of((200, 200), origin=(-128, 0)), 1)
    plants = np.zeros(4, UNPACKED_PLANT)
    plants["x"] = np.array([-0.01, 0, 127.99, 128]) + 128
    plants["z"] = 50
    plants["scale"] = 1
    world = world.with_island(world.island().with_plants(Plants().with_added(pack_into_chunks(plants))))
    assert {key: chunk.shape[0] for key, chunk in world.island().plants.chunks.items()} == {
        (0, 0): 1,
        (0, 1): 2,
        (0, 2): 1,
    }
    island = sculpt(world, "raise", [(0, 50), (128, 50)], metres=5).island()
    standing = [
        PlantChunkInputs(key, chunk, island.height, world.prototype_heights_m).load()
        for key, chunk in island.plants.chunks.items()
    ]
    assert np.concatenate(standing)["y"].tolist() == [15] * 4


def test_settling_a_barn_levels_its_floor_and_clears_it():
    world = with_placements(
        with_plants(world_of((100, 100), height=10 + 0.5 * COLUMNS[:100, :100]), 9000), ("barn", 100, 100)
    )
    settled = settle_object(world, "barn-1")
    assert heights_at(settled.island(), np.array([96, 104, 60]), np.array([96, 104, 100])).tolist() == [35, 35, 25]
    plants = plants_of(settled)
    assert np.hypot(plants["x"] - 100, plants["z"] - 100).min() > 4
    assert len(plants) > 8900


def test_objects_and_materials_are_removed_by_name():
    world = with_placements(world_of((20, 20), material=FOREST), ("hay", 5, 5), ("hay", 9, 9))
    assert list(remove_objects(world, ["hay-1"]).island().objects.by_name) == ["hay-2"]
    bare = remove_material(world, "forest", "rock")
    assert bare.palette[bare.island().material.value(3, 3)].name == "rock"


def test_a_species_is_edited_and_removed_with_all_its_variants(wood):
    taller = edit_species(wood, "oak", height_m=2 * wood.prototypes[0].traits.height_m, combustibility=0.1)
    assert taller.prototype_heights_m[:5] == pytest.approx(2 * np.array(wood.prototype_heights_m[:5]))
    assert [one.traits.combustibility for one in taller.prototypes[:6]] == [0.1] * 5 + [0.75]
    bare = remove_species(wood, "oak")
    assert species_of_plants(bare).tolist() == ["bush"] * (species_of_plants(wood) == "bush").sum()
    with pytest.raises(InputError, match="no plant called 'triffid'"):
        scatter(wood, {"triffid": 1}, MIDDLE)


def test_a_save_after_planting_gives_the_bytes_of_a_fresh_one(wood, tmp_path):
    """The overview is revised, and it lists the first plant of each prototype: so that one is erased."""
    save_world(wood, tmp_path / "revised")
    world = erase_plants(
        open_world(tmp_path / "revised"), [(130, 0), (130, 130), (400, 60)], Brush(size_m=200, falloff=0)
    )
    world = scatter(world, {"pine": 1}, [(400, 400)])
    for name in ("revised", "fresh"):
        save_world(world, tmp_path / name)
    revised, fresh = (files_in(tmp_path / name) for name in ("revised", "fresh"))
    assert {path for path, _ in revised.items() ^ fresh.items()} == {"species/pine.json"}  # it has no order in one
