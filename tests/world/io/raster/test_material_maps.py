"""Splat maps, colour maps, and which way a flow map's green points."""

import numpy as np
import pytest
from PIL import Image

from pyrelago.world import InputError, import_layer
from tests.support import FOREST, GRASS, PINES, ROCK, world_of, write_raster

QUADRANTS = np.kron([[(255, 0, 0, 0), (0, 255, 0, 0)], [(0, 0, 255, 0), (0, 0, 0, 255)]], np.ones((8, 8, 1)))
CHANNELS = {"red": "rock", "Green": "forest", "blue": "pine-forest", "alpha": "dry-grass"}


def import_materials(tmp_path, texels, side=16, dtype=np.uint8, name="a.png", **options):
    warnings = []
    path = write_raster(tmp_path / name, np.asarray(texels, dtype))
    world = import_layer(world_of((side, side), material=5), "material", path, warn=warnings.append, **options)
    return world.island().material.read(), " ".join(warnings)


def quadrants(side, *materials):
    return np.kron(np.reshape(materials, (2, 2)), np.ones((side // 2, side // 2)))


@pytest.mark.parametrize("side", [6, 16, 100])
@pytest.mark.parametrize(
    ("dtype", "name", "white"), [(np.uint8, "a.png", 255), (np.uint16, "a.png", 65535), (np.float32, "a.tif", 1)]
)
def test_a_splat_maps_colours_survive_under_no_alpha_at_any_size(tmp_path, side, dtype, name, white):
    found, _ = import_materials(tmp_path, QUADRANTS / 255 * white, side, dtype, name, legend=CHANNELS)
    assert (found == quadrants(side, ROCK, FOREST, PINES, GRASS)).all()


def test_the_heaviest_channel_wins_and_what_is_not_named_keeps_its_ground(tmp_path):
    texels = np.kron(
        [[(90, 80, 85, 255), (100, 140, 0, 255)], [(0, 0, 200, 255), (20, 20, 20, 255)]], np.ones((8, 8, 1))
    )
    named = {"red": "rock", "green": "forest"}
    assert (import_materials(tmp_path, texels, legend=named)[0] == quadrants(16, ROCK, FOREST, 5, 5)).all()
    assert import_materials(tmp_path, texels, legend=named | {"black": "dry-grass"})[0][-1, -1] == GRASS
    assert (import_materials(tmp_path, texels[..., 2], legend={"red": "rock"})[0] == quadrants(16, 5, 5, ROCK, 5)).all()


def test_a_grey_mask_is_half_and_half_however_it_was_saved(tmp_path):
    ramp = np.tile(np.linspace(0, 255, 16), (16, 1))
    for texels in (ramp, np.dstack([ramp] * 3), np.dstack([ramp] * 3 + [0 * ramp + 255])):
        assert (import_materials(tmp_path, texels, legend={"red": "rock"})[0] == ROCK).mean() == 0.5


def test_a_colour_map_goes_by_the_palette_or_by_its_legend_and_tells_of_a_guess(tmp_path):
    colours = [world_of((2, 2)).palette[index].rgb for index in (ROCK, FOREST, PINES, GRASS)]
    found, warnings = import_materials(tmp_path, np.kron(np.reshape(colours, (2, 2, 3)), np.ones((8, 8, 1))) + 3)
    assert (found == quadrants(16, ROCK, FOREST, PINES, GRASS)).all()
    assert not warnings
    assert "#ff0000 as" in import_materials(tmp_path, QUADRANTS)[1]
    legend = {"#FF0000": "rock", "#00ff00": "forest", "#0000ff": "pine-forest", "#000000": "dry-grass"}
    assert (import_materials(tmp_path, QUADRANTS, legend=legend)[0] == found).all()


@pytest.mark.parametrize(
    ("legend", "message"), [({"alpha": "rock"}, "no alpha"), ({"mauve": "rock"}, "'mauve'"), ({"red": "tar"}, "'tar'")]
)
def test_a_bad_legend_says_why(tmp_path, legend, message):
    with pytest.raises(InputError, match=message):
        import_materials(tmp_path, QUADRANTS[..., :3], legend=legend)


@pytest.mark.parametrize(("green", "north"), [("south", 1), ("north", 255)])
def test_a_flow_maps_green_points_either_way_and_calm_is_exactly_calm(tmp_path, green, north):
    path = write_raster(tmp_path / "a.png", np.array([[(128, 128, 0), (255, 128, 0), (128, north, 0)]] * 2, np.uint8))
    wind = import_layer(world_of((2, 3)), "wind", path, value_range=(-8, 8), green=green).island().wind.read()
    assert wind[0].tobytes() == np.float32([(0, 0, 1), (8, 0, 1), (0, -8, 1)]).tobytes()


SIX_MATERIALS = ["rock", "forest", "sand", "peat", "scrub", "snow"]
BANDS = np.tile(np.repeat(np.arange(6), 2), (12, 1))


@pytest.mark.parametrize(("first", "opaque", "scale"), [(4, False, 1), (3, False, 1), (3, True, 1), (4, False, 3)])
def test_the_heaviest_channel_of_several_splat_maps_wins(tmp_path, first, opaque, scale):
    weights = np.zeros((12, 12, 2 * first), np.uint8)
    weights[..., :6] = 140 * np.eye(6)[BANDS] + 115 * np.eye(6)[(BANDS + 3) % 6]
    pictures = [weights[..., :first], weights[..., first:].repeat(scale, 0).astype(np.uint16) * 257]
    if opaque:
        pictures = [
            np.dstack([picture, np.full_like(picture[..., 0], np.iinfo(picture.dtype).max)]) for picture in pictures
        ]
    paths = [write_raster(tmp_path / f"{index}.png", picture) for index, picture in enumerate(pictures)]
    world = import_layer(world_of((12, 12)), "material", paths, materials=SIX_MATERIALS)
    assert (
        np.array([material.name for material in world.palette])[world.island().material.read()]
        == np.array(SIX_MATERIALS)[BANDS]
    ).all()
    for names, message in (
        (None, "--materials"),
        (SIX_MATERIALS[:2], "used up before.*1.png"),
        (SIX_MATERIALS * 2, "12 materials for"),
    ):
        with pytest.raises(InputError, match=message):
            import_layer(world, "material", paths, materials=names)


def test_grey_masks_are_a_material_each_and_ground_under_none_stays(tmp_path):
    masks = [np.uint8(90) * (BANDS == 0), np.dstack([np.uint8(255) * (BANDS == 1)] * 3)]
    paths = [write_raster(tmp_path / f"{index}.png", picture) for index, picture in enumerate(masks)]
    world = import_layer(world_of((12, 12), material=5), "material", paths, materials=["rock", "forest"])
    assert world.island().material.read()[0, :6].tolist() == [ROCK, ROCK, FOREST, FOREST, 5, 5]


def test_a_colour_that_the_legend_lacks_is_named_and_clear_ground_stays(tmp_path):
    with pytest.raises(InputError, match="holds #0000ff, for which"):
        import_materials(tmp_path, QUADRANTS[..., :3], legend={"#ff0000": "rock", "#00ff00": "forest", "#000000": ""})
    drawing = np.kron([[(255, 0, 0, 255), (0, 0, 0, 0)]] * 2, np.ones((8, 8, 1)))
    assert (import_materials(tmp_path, drawing, legend={"#ff0000": "rock"})[0] == quadrants(16, ROCK, 5, ROCK, 5)).all()


def test_a_colour_table_goes_by_its_colours_only_where_that_is_plain(tmp_path):
    def read(table, **options):
        picture = Image.fromarray(np.uint8([[0, 1]] * 2))
        picture.putpalette(table)
        picture.save(tmp_path / "a.png")
        return import_layer(world, "material", tmp_path / "a.png", **options).island().material.read()[0].tolist()

    world = world_of((2, 2))
    assert read([*world.palette[ROCK].rgb, *world.palette[FOREST].rgb]) == [ROCK, FOREST]
    assert read([ROCK] * 3 + [FOREST] * 3) == [ROCK, FOREST]
    with pytest.raises(InputError, match=r"numbers \(0, 1\) or its colours \(#ff0000, #0000ff\)"):
        read([255, 0, 0, 0, 0, 255])
    for legend in ({0: "rock", 1: "forest"}, {"#ff0000": "rock", "#0000ff": "forest"}):
        assert read([255, 0, 0, 0, 0, 255], legend=legend) == [ROCK, FOREST]
