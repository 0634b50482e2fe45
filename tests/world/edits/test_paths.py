"""Paths: what they lay, and that all of it comes back."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.fire import burn
from pyrelago.world import (
    Brush,
    InputError,
    Pathway,
    extract_layer,
    import_layer,
    lay_path,
    open_world,
    paint,
    remove_path,
    remove_species,
    save_world,
    scatter,
    sculpt,
    settle_object,
)
from pyrelago.world.edits.clearings import nearest_on_line
from pyrelago.world.edits.single_plants import add_plant
from pyrelago.world.terrain.palette import POWDER, default_palette, material_index
from tests.support import (
    ROCK,
    plants_of,
    rough_world,
    scenario_at,
    with_placements,
    with_plants,
    world_contents,
    world_of,
)

DIRT = material_index(default_palette(), "dirt")
ROWS, COLUMNS = np.indices((100, 100))
ROAD = Pathway(name="road", points=[(0, 100), (198, 100)], width_m=10, bank_m=10)
ROUGH = with_plants(rough_world(1, (80, 80), 8), 3000)
POINTS = st.lists(st.tuples(*[st.integers(0, 632)] * 2), min_size=2, max_size=4)


def test_a_road_is_painted_cleared_level_across_and_eased_along():
    slope = 20 + 0.2 * ROWS + 0.1 * COLUMNS
    before = with_plants(world_of((100, 100), height=slope + np.sin(COLUMNS * np.pi / 3)))
    after = lay_path(before, ROAD)
    height = after.island().height.read()
    plants = plants_of(before)
    assert ((after.island().material.read() == DIRT) == (abs(ROWS - 50) <= 2)).all()
    assert height[48:53] == pytest.approx(np.tile(slope[50], (5, 1)), abs=0.05)
    assert (height == before.island().height.read())[abs(ROWS - 50) >= 8].all()
    assert plants_of(after).tobytes() == plants[abs(plants["z"] - 100) > 6].tobytes()


def test_the_line_passes_through_its_points_without_a_kink():
    way = Pathway(name="bends", points=[(10, 10), (100, 30), (104, 34), (120, 150), (20, 160)])
    assert nearest_on_line(way.centre_line, *np.array(way.points).T)[0].max() < 1e-9
    headings = np.unwrap(np.arctan2(*np.diff(way.centre_line, axis=0).T))
    assert abs(np.diff(headings)).max() < 0.4


@pytest.mark.parametrize("spacing_m", [2, 8])
def test_the_thinnest_firebreak_holds_and_the_thinnest_trail_carries(spacing_m):
    points = np.array([(0, 30), (40, 55), (70, 40), (99, 80)]) * spacing_m
    thin = Pathway(name="thin", points=points.tolist(), width_m=0.5, level=0)
    broken = lay_path(world_of((100, 100), spacing_m), thin)
    assert np.isinf(burn(broken, scenario_at((0, 0), wind=(12, 160))).arrival[-1]).all()
    trail = lay_path(
        world_of((100, 100), spacing_m, material=ROCK).with_material(POWDER), thin.replace(material="powder")
    )
    assert burn(trail, scenario_at(tuple(points[0]))).arrival[80, 99] == pytest.approx(thin.length_m / 2.5, rel=0.12)


@given(first=POINTS, second=POINTS, moved=POINTS)
def test_moving_a_path_under_another_is_as_if_it_had_always_been_there(first, second, moved):
    def laid(world, **ways):
        for name, points in ways.items():
            world = lay_path(
                world, Pathway(name=name, points=points, width_m=20, material="dirt" if name == "a" else "sand")
            )
        return world

    edited = laid(laid(ROUGH, a=first, b=second), a=moved)
    assert world_contents(edited) == world_contents(laid(ROUGH, a=moved, b=second))
    assert world_contents(remove_path(remove_path(edited, "a"), "b")) == world_contents(ROUGH)


def test_after_reopening_it_still_lifts_and_later_work_on_it_stays(tmp_path):
    before = with_plants(world_of((100, 100), height=20 + 0.2 * ROWS))
    save_world(lay_path(before, ROAD), tmp_path)
    assert world_contents(remove_path(open_world(tmp_path), "road")) == world_contents(before)

    def worked_on(world):
        world = paint(sculpt(world, "raise", [(50, 100)]), "material", "rock", [(150, 100)], Brush(falloff=0))
        return remove_species(world.without_material(1, 0), "oak")

    lifted = remove_path(worked_on(open_world(tmp_path)), "road")
    expected = worked_on(before)
    assert lifted.island().height.read() == pytest.approx(expected.island().height.read(), abs=1e-5)
    assert (lifted.island().material.read() == expected.island().material.read()).all()
    assert plants_of(lifted).tobytes() == plants_of(expected).tobytes()


def test_a_path_is_laid_afresh_on_imported_heights_but_not_on_its_own_extract(tmp_path):
    before = world_of((100, 100), height=20 + 0.2 * ROWS)
    extract_layer(laid := lay_path(before, ROAD), "height", tmp_path / "same.npy")
    assert world_contents(import_layer(laid, "height", tmp_path / "same.npy")) == world_contents(laid)
    np.save(tmp_path / "new.npy", new := 50 - 0.25 * ROWS)
    imported = import_layer(laid, "height", tmp_path / "new.npy")
    assert world_contents(imported) == world_contents(lay_path(world_of((100, 100), height=new), ROAD))


@pytest.mark.parametrize("base", [False, True])
def test_heights_that_are_edited_elsewhere_come_back_without_the_road_in_the_base(tmp_path, base):
    before = world_of((100, 100), height=20 + 0.25 * ROWS)
    extract_layer(laid := lay_path(before, ROAD), "height", file := tmp_path / "height.npy", base=base)
    np.save(file, np.load(file) + 4 * (COLUMNS < 30))
    lifted = remove_path(import_layer(laid, "height", file), "road")
    assert lifted.island().height.read() == pytest.approx(20 + 0.25 * ROWS + 4 * (COLUMNS < 30), abs=1e-5)


def test_a_plant_that_is_put_on_a_road_on_purpose_stands_there():
    world = add_plant(lay_path(world_of((100, 100)), ROAD), "island", "granite", 60.3, 101)
    world = scatter(world, {"granite": 1}, [(60, 100)], per_hectare=2000)
    plants = plants_of(lay_path(world, Pathway(name="road", points=ROAD.points, width_m=11)))
    assert plants["x"][abs(plants["z"] - 100) <= 6] == pytest.approx([60.3], abs=0.01)


def test_cleared_plants_do_not_come_back_inside_a_barn():
    built = with_placements(lay_path(with_plants(world_of((100, 100)), 9000), ROAD), ("barn", 100, 100))
    plants = plants_of(remove_path(settle_object(built, "barn-1", level=False), "road"))
    assert 4 < np.hypot(plants["x"] - 100, plants["z"] - 100).min() < 9


def test_a_path_follows_its_material_through_a_new_name_and_a_removal():
    world = lay_path(world_of((100, 100)), ROAD)
    world = world.with_material(world.palette[DIRT].replace(name="gravel"), "dirt")
    assert world.island().paths.pathways[0].material == "gravel"
    assert world.without_material(DIRT, ROCK).island().paths.pathways[0].material == "rock"


@pytest.mark.parametrize(
    ("changes", "words"), [({"material": "tar"}, "palette lacks"), ({"points": [(0, 0), (900, 0)]}, "off its island")]
)
def test_a_bad_path_says_why(changes, words):
    with pytest.raises(InputError, match=words):
        lay_path(world_of((100, 100)), ROAD.replace(**changes))
