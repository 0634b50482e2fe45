"""Splat maps, colour maps, and which way a flow map's green points."""

import numpy as np
import pytest

from pyrelago.world import InputError, import_layer
from tests.support import FOREST, GRASS, PINES, ROCK, world_of, write_raster

QUADRANTS = np.kron([[(255, 0, 0, 0), (0, 255, 0, 0)], [(0, 0, 255, 0), (0, 0, 0, 255)]], np.ones((8, 8, 1)))
CHANNELS = {"red": "rock", "Green": "forest", "blue": "pine-forest", "alpha": "dry-grass"}


def imported(tmp_path, texels, side=16, dtype=np.uint8, name="a.png", **options):
    warnings, path = [], write_raster(tmp_path / name, np.asarray(texels, dtype))
    world = import_layer(world_of((side, side), material=5), "material", path, warn=warnings.append, **options)
    return world.island().material.read(), " ".join(warnings)


def quadrants(side, *materials):
    return np.kron(np.reshape(materials, (2, 2)), np.ones((side // 2, side // 2)))


@pytest.mark.parametrize("side", [6, 16, 100])
@pytest.mark.parametrize(
    ("dtype", "name", "white"), [(np.uint8, "a.png", 255), (np.uint16, "a.png", 65535), (np.float32, "a.tif", 1)]
)
def test_a_splat_maps_colours_survive_under_no_alpha_at_any_size(tmp_path, side, dtype, name, white):
    found, _ = imported(tmp_path, QUADRANTS / 255 * white, side, dtype, name, legend=CHANNELS)
    assert (found == quadrants(side, ROCK, FOREST, PINES, GRASS)).all()


def test_the_heaviest_channel_wins_and_what_is_not_named_keeps_its_ground(tmp_path):
    texels = np.kron(
        [[(90, 80, 85, 255), (100, 140, 0, 255)], [(0, 0, 200, 255), (20, 20, 20, 255)]], np.ones((8, 8, 1))
    )
    named = {"red": "rock", "green": "forest"}
    assert (imported(tmp_path, texels, legend=named)[0] == quadrants(16, ROCK, FOREST, 5, 5)).all()
    assert imported(tmp_path, texels, legend=named | {"black": "dry-grass"})[0][-1, -1] == GRASS
    assert (imported(tmp_path, texels[..., 2], legend={"red": "rock"})[0] == quadrants(16, 5, 5, ROCK, 5)).all()


def test_a_grey_mask_is_half_and_half_however_it_was_saved(tmp_path):
    ramp = np.tile(np.linspace(0, 255, 16), (16, 1))
    for texels in (ramp, np.dstack([ramp] * 3), np.dstack([ramp] * 3 + [0 * ramp + 255])):
        assert (imported(tmp_path, texels, legend={"red": "rock"})[0] == ROCK).mean() == 0.5


def test_a_colour_map_goes_by_the_palette_or_by_its_legend_and_tells_of_a_guess(tmp_path):
    colours = [world_of((2, 2)).palette[index].rgb for index in (ROCK, FOREST, PINES, GRASS)]
    found, warnings = imported(tmp_path, np.kron(np.reshape(colours, (2, 2, 3)), np.ones((8, 8, 1))) + 3)
    assert (found == quadrants(16, ROCK, FOREST, PINES, GRASS)).all()
    assert not warnings
    assert "#ff0000 as" in imported(tmp_path, QUADRANTS)[1]
    legend = {"#FF0000": "rock", "#00ff00": "forest", "#0000ff": "pine-forest", "#000000": "dry-grass"}
    assert (imported(tmp_path, QUADRANTS, legend=legend)[0] == found).all()


@pytest.mark.parametrize(
    ("legend", "words"), [({"alpha": "rock"}, "no alpha"), ({"mauve": "rock"}, "'mauve'"), ({"red": "tar"}, "'tar'")]
)
def test_a_bad_legend_says_why(tmp_path, legend, words):
    with pytest.raises(InputError, match=words):
        imported(tmp_path, QUADRANTS[..., :3], legend=legend)


@pytest.mark.parametrize(("green", "north"), [("south", 1), ("north", 255)])
def test_a_flow_maps_green_points_either_way_and_calm_is_exactly_calm(tmp_path, green, north):
    path = write_raster(tmp_path / "a.png", np.array([[(128, 128, 0), (255, 128, 0), (128, north, 0)]] * 2, np.uint8))
    wind = import_layer(world_of((2, 3)), "wind", path, value_range=(-8, 8), green=green).island().wind.read()
    assert wind[0].tobytes() == np.float32([(0, 0, 1), (8, 0, 1), (0, -8, 1)]).tobytes()
