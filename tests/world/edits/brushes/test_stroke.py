"""Brush strokes on each layer."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.fire import burn
from pyrelago.world.edits.brushes import paints
from pyrelago.world.edits.brushes.stroke import Brush, LayerStroke
from tests.support import GRASS, ROCK, scenario_at, world_of

DRY_OUT = partial(paints.paint_flammability, 0.0)
LAY_ROCK = partial(paints.paint_material, ROCK)


def stroked(layer, paint, path, **brush):
    stroke = LayerStroke(layer, Brush(**brush), paint)
    for place in path:
        stroke.move_to(*place)
    return stroke.layer


@pytest.fixture
def island():
    return world_of((400, 400)).island()


def test_a_dab_has_its_size_strength_and_falloff(island):
    across = stroked(island.flammability, DRY_OUT, [(200, 200)], size_m=80, strength=60, falloff=50).read()[100]
    assert across[[100, 110, 115, 120, 130]].tolist() == pytest.approx([0.4, 0.4, 0.7, 1, 1])


def test_a_stroke_over_region_borders_is_the_same_as_one_within_a_region(island):
    path = np.array([(-50, -40), (10, 30), (60, -20)])
    inside, astride = (stroked(island.flammability, DRY_OUT, path + at, falloff=100) for at in (200, 512))
    assert (len(inside.regions), len(astride.regions)) == (1, 4)
    np.testing.assert_allclose(inside.read()[40:160, 40:160], astride.read()[196:316, 196:316], atol=1e-5)


def test_a_stroke_does_not_depend_on_how_often_the_mouse_reports(island):
    paths = (np.linspace((50, 90), (700, 600), count) for count in (2, 150))
    np.testing.assert_allclose(
        *(stroked(island.flammability, DRY_OUT, p, strength=50).read() for p in paths), atol=1e-4
    )


def test_a_weak_material_stroke_covers_about_that_share(island):
    material = stroked(island.material, LAY_ROCK, [(400, 400)], size_m=700, strength=30, falloff=0).read()
    assert (material[100:300, 100:300] == ROCK).mean() == pytest.approx(0.3, abs=0.06)


@given(turn=st.floats(0, 6.28), sides=st.integers(3, 9), falloff=st.floats(0, 100))
def test_the_finest_brush_paints_a_firebreak_that_holds(turn, sides, falloff):
    world = world_of((60, 60))
    angles = turn + np.linspace(0, 2 * np.pi, sides + 1)
    loop = 60 + 45 * np.column_stack([np.cos(angles), np.sin(angles)])
    fenced = world.island().with_layer(stroked(world.island().material, LAY_ROCK, loop, size_m=1, falloff=falloff))
    assert 300 < burn(world.with_island(fenced), scenario_at((60, 60), wind=(20, 45))).burned_cells < np.pi * 22.5**2


def test_combing_turns_the_wind_along_the_stroke_and_erasing_takes_it_off(island):
    path = [*np.linspace((100, 100), (500, 100), 40), *np.linspace((500, 100), (500, 600), 40)]
    wind = stroked(island.wind, partial(paints.paint_wind, 8.0), path)
    np.testing.assert_allclose([wind.value(50, 150), wind.value(200, 250)], [(8, 0, 1), (0, 8, 1)], atol=0.01)
    assert wind.value(200, 100).tolist() == [0, 0, 0]
    assert not stroked(wind, paints.erase_wind, path, size_m=200).regions


def test_a_click_combs_nothing_and_a_stroke_off_the_island_paints_nothing(island):
    assert stroked(island.wind, partial(paints.paint_wind, 8.0), [(100, 100)]) is island.wind
    assert stroked(island.material, LAY_ROCK, [(-500, 0), (-1e9, 1e9)]) is island.material


def test_smoothing_softens_steps_and_clears_specks():
    step = np.arange(100) >= 50
    speck = np.pad([[ROCK]], (50, 49), constant_values=GRASS)
    wind = np.where(step[:, None], (6, 0, 1), (0, 0, 0))
    island = world_of((100, 100), flammability=step, material=speck, wind=wind).island()
    assert 0.3 < stroked(island.flammability, paints.smooth_flammability, [(100, 100)]).value(50, 49) < 0.5
    assert not stroked(island.material, paints.smooth_material, [(100, 100)]).regions
    assert stroked(island.wind, paints.smooth_wind, [(100, 100)]).value(50, 49) == pytest.approx([6, 0, 4 / 9])


def test_painting_and_smoothing_along_the_islands_edge_leave_no_rim():
    island = world_of((60, 60), flammability=0.5).island()
    np.testing.assert_allclose(
        stroked(island.flammability, paints.smooth_flammability, [(0, 0), (0, 118)]).read(), 0.5, atol=1e-6
    )
