"""Colour, highlights, shadows and texture arrays on both tiers, judged by what is read back from the GPU."""

import pickle

import numpy as np
import pytest

from pyrelago.editor.render.quality import RenderTier
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.scenery.daylight import daylight
from tests.commands import run_main_of
from tests.editor.render.lighting_probes import HOUR, ROUGHNESSES, SAMPLES, SIZE, WALL_M, YARD_VIEW

RAMP = (np.arange(SAMPLES) + 0.5) / SAMPLES
GROUND_M = 10


@pytest.fixture(scope="module")
def found(demo_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lighting")
    run_main_of("tests.editor.render.lighting_probes", demo_folder, folder / "found")
    return pickle.loads((folder / "found").read_bytes())


def srgb(light):
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def reds(found, name, *points):
    pixels = Camera.from_view(YARD_VIEW).pixels(np.array(points, float), SIZE).astype(int)
    return found["yard"][name]["picture"][pixels[:, 1], pixels[:, 0], 0]


def slab_top(x, z):
    return [
        (x + east, GROUND_M + 0.5, z + south) for east, south in np.mgrid[-0.8:0.8:9j, -0.8:0.8:9j].T.reshape(-1, 2)
    ]


def test_the_context_is_one_that_macos_would_give(found):
    assert found["core"]
    assert found["forward"]


@pytest.mark.parametrize(("tier", "levels"), [("full", 0.1), ("low", 7)])
def test_colours_are_srgb_and_the_low_tier_is_near_it(found, tier, levels):
    decoded, encoded, _, _ = found["colours"][tier].T
    assert 255 * srgb(decoded) == pytest.approx(255 * RAMP, abs=levels)
    assert 255 * encoded == pytest.approx(255 * srgb(RAMP), abs=levels)


@pytest.mark.parametrize("tier", ["full", "low"])
def test_tone_mapping_leaves_paint_alone_up_to_the_middle_tones_and_overlays_everywhere(found, tier):
    _, _, paint, overlay = found["colours"][tier].T
    assert 255 * paint[RAMP < 0.6] == pytest.approx(255 * RAMP[RAMP < 0.6], abs=4)
    assert (np.diff(paint) > 0).all()
    assert 255 * overlay == pytest.approx(255 * RAMP, abs=0.1)


@pytest.mark.parametrize("index", range(len(ROUGHNESSES)))
def test_a_highlight_is_ggx_with_smiths_visibility(found, index):
    """The formulas are those of glTF 2.0's Appendix B."""
    view = 1.5 * RAMP
    light = -np.arcsin(0.6)
    alpha2 = ROUGHNESSES[index] ** 4
    n_l, n_v, n_h = np.cos(light), np.cos(view), np.cos((view + light) / 2)
    distribution = alpha2 / (np.pi * (n_h**2 * (alpha2 - 1) + 1) ** 2)
    visibility = 1 / np.prod([n + np.sqrt(alpha2 + (1 - alpha2) * n**2) for n in np.broadcast_arrays(n_l, n_v)], 0)
    expected = np.pi * distribution * visibility * n_l
    assert found["highlight"][view < 1.2, index] == pytest.approx(expected[view < 1.2], rel=0.12)


def test_firelight_is_the_same_on_both_tiers_and_glints_on_the_full_one_toward_the_fire(found):
    """The points are on a ring round the eye, starting in the east, where the fire is."""
    (matte, smooth), (low_matte, low_smooth) = (found["firelit"][tier].T[:2] for tier in ("full", "low"))
    east, west = 0, SAMPLES // 2
    assert matte[east] > matte[west] > 0.1
    assert low_matte == pytest.approx(matte, rel=1e-3) == low_smooth
    assert smooth[east] > 2 * matte[east]
    assert smooth[west] < 1.5 * matte[west]


def test_an_array_is_sampled_from_its_base_level_in_linear_light_with_each_axis_wrapped_its_own_way(found):
    assert found["layers"][1] == pytest.approx([0.503] * 4, abs=0.005)
    assert found["layers"][0] == pytest.approx([0, 1, 0, 1], abs=0.005)
    assert found["layer_bytes"] == 2 * 4 * (16 + 4 + 1)


def test_a_walls_shadow_runs_from_its_foot_to_where_geometry_ends_it(found):
    _, up, south = daylight(HOUR).toward_light
    foot_z = 100 - WALL_M[2] / 2
    tip_z = foot_z - WALL_M[1] * south / up
    shaded = [(98.5, GROUND_M, z) for z in (foot_z - 0.1, tip_z + 0.2)]
    sunny = [(98.5, GROUND_M, tip_z - 0.2), (104, GROUND_M, foot_z - 0.1)]
    assert reds(found, "full", *shaded).max() < 0.7 * reds(found, "full", *sunny).min()


def test_on_the_full_tier_objects_and_plants_shadow_objects(found):
    by_wall, in_sun, by_oak = (reds(found, "full", *slab_top(x, 97)) for x in (101.5, 107, 91))
    assert max(by_wall.max(), np.median(by_oak)) < 0.7 * in_sun.min()
    assert reds(found, "low", *slab_top(101.5, 97)).mean() == pytest.approx(in_sun.mean(), rel=0.08)


def test_what_is_in_the_sun_has_no_acne_and_is_as_bright_on_both_tiers(found):
    sunny = [*slab_top(107, 97), *((x, GROUND_M, 92) for x in range(103, 108))]
    assert reds(found, "full", *sunny) == pytest.approx(reds(found, "low", *sunny), abs=3)


def test_shadows_are_redrawn_only_when_something_changes(found):
    first, again, later = (found["yard"][name]["draws"] for name in ("full", "again", "later"))
    assert again < later == first


def test_the_edges_of_shadows_stay_still_when_a_cascade_moves(found):
    before, after = (found["yard"][name]["picture"] for name in ("full", "shifted"))
    assert abs(after - before)[100:].max() <= 3


@pytest.mark.parametrize("tier", RenderTier)
def test_the_burning_town_draws_in_under_100_calls(found, tier):
    draws, fluid_runs, sprites = found["town"][tier]
    assert fluid_runs
    assert sprites > 100
    assert draws < 100
