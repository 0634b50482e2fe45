"""Textured ground, through real GL with no display."""

import pickle

import numpy as np
import pytest
from PIL import Image

from pyrelago.editor.scene.scenery.daylight import daylight
from pyrelago.streaming.budget import GB, MB
from pyrelago.world import import_texture, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.commands import pyrelago, run_main_of
from tests.editor.render.ground_probes import HOUR
from tests.ground_files import save_image, stripes
from tests.support import GRASS, ROCK, scenario_at, world_of

COARSE_SLOT = 2 * 4 * 512**2 * 4 / 3


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ground")
    run_main_of("tests.editor.render.ground_probes", folder)
    return pickle.loads((folder / "found").read_bytes())


def correlation(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


@pytest.mark.parametrize("quality", ["moving", "resting", "full"])
def test_an_image_lies_at_its_tile_size_and_its_own_shape_with_its_top_to_the_north(found, quality):
    picture = found["layout_pictures"][quality]  # 8 m square, and the tile is 8 m by 4
    for top in (0, 64):
        assert [picture[top + row, column].argmax() for row, column in ((16, 32), (16, 96), (48, 32))] == [0, 1, 2]
        assert np.ptp(picture[top + 48, 96]) < 40


def test_a_texture_does_not_repeat_unless_it_is_in_rows_and_is_laid_alike_in_motion(found):
    pictures = {name: picture[..., 1] for name, picture in found["layout_pictures"].items()}
    resting = pictures["resting", "shuffled"]
    assert correlation(pictures["rows"][:, 16:], pictures["rows"][:, :-16]) > 0.9
    assert abs(correlation(resting[:, 16:], resting[:, :-16])) < 0.25
    assert correlation(resting, pictures["moving", "shuffled"]) > 0.6


def test_from_afar_a_texture_is_its_materials_colour_within_the_near_textures_and_beyond(found):
    means = {name: picture.mean((0, 1)) for name, picture in found["distance_pictures"].items()}
    assert means["fine"] == pytest.approx(means["flat"], abs=3)
    assert means["beyond"] == pytest.approx(means["flat"], abs=3)


def test_at_a_border_the_higher_texture_reaches_further(found):
    picture = found["border_picture"]
    reach_m = (picture[..., 0] > picture[..., 2]).sum(1).reshape(16, 8) / 4
    high_m, low_m = reach_m[:, 1:3].mean(), reach_m[:, 5:7].mean()
    assert high_m - low_m > 0.25
    assert (high_m + low_m) / 2 == pytest.approx(15.5, abs=0.3)


def test_on_every_wall_of_a_cliff_the_image_stands_upright_and_unstretched(found):
    for picture in found["bump_pictures"]["beds"]:  # from 44 m down to 36 m, in tiles of 4 m
        is_red = picture[..., 0] > picture[..., 2]
        assert is_red[[16, 48, 80, 112]].mean(1).tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("surface", ["ground", 0, 90])
def test_bumps_are_lit_on_the_side_toward_the_sun_however_a_copy_is_turned_or_stood_up(found, surface):
    height, lit, axes = found["bump_pictures"][surface]
    rise_down, rise_right = np.gradient(height[..., 1])
    sun_right, sun_up, _ = np.asarray(axes) @ daylight(HOUR).toward_light
    assert correlation(lit[..., 1], sun_up * rise_down - sun_right * rise_right) > 0.6


def test_only_what_is_painted_is_resident_and_it_leaves_with_its_island(found):
    held = found["streaming"]
    assert held["unpainted"] == held["elsewhere"] == pytest.approx(4 * COARSE_SLOT, abs=MB)
    assert held["painted"] >= held["unpainted"] + 4 * COARSE_SLOT
    assert held["left in RAM"] == 0


def test_a_texture_comes_coarse_first_and_stays_while_more_are_painted_than_its_array_holds(found):
    held = found["streaming"]
    coarse, fine = held["contrasts"]
    assert coarse < 10 < 30 < fine
    assert held["contrasts while growing"] == pytest.approx([fine], abs=1)
    assert held["last painted"].mean((0, 1)).argmax() == 1


def test_under_a_small_budget_the_finest_level_is_dropped(found):
    held = found["streaming"]
    assert 9 * COARSE_SLOT <= held["tight"] <= 0.3 * 0.1 * GB
    assert held["tight picture"][..., 0].std() < 10


def test_a_damaged_image_is_named_and_the_ground_has_its_colour(found):
    picture, (error,) = found["streaming"]["damaged"]
    assert "colour.png cannot be used" in error
    assert picture.mean((0, 1)) == pytest.approx(found["streaming"]["tight picture"].mean((0, 1)), abs=6)


def test_render_waits_for_textures_and_warns_of_one_that_is_missing(tmp_path):
    view = ScenarioView(target=(32, 10, 32), distance_m=8, pitch_deg=89)
    image = save_image(tmp_path / "a.png", stripes((250, 0, 0), (0, 0, 250)))
    world = world_of((32, 32), material=np.where(np.arange(32) < 4, ROCK, GRASS))
    world = import_texture(world, image, material="dry-grass")
    world = import_texture(world, save_image(tmp_path / "b.png", stripes(1, 2)), material="rock")
    save_world(world.with_scenario(scenario_at(view=view)), tmp_path / "world")
    (tmp_path / "world/art/ground/b.png").unlink()
    warnings = pyrelago("render", tmp_path / "world", tmp_path / "out.png", "--size", "48x48", fresh=True).stderr
    assert "warning: art/ground/b.png is missing" in warnings
    assert np.asarray(Image.open(tmp_path / "out.png"))[..., 0].std() > 30
