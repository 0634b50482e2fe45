"""Importing the ground's textures, and the images that any material is drawn with."""

import json

import numpy as np
import pytest

from pyrelago import resources
from pyrelago.editor.checks import check_world
from pyrelago.world import (
    InputError,
    Material,
    edit_texture,
    extract_palette,
    flat_world,
    import_palette,
    import_texture,
    open_world,
    remove_texture,
    save_world,
)
from pyrelago.world.assets.ground.images import ground_files, ground_images
from pyrelago.world.assets.ground.maps import has_green_down
from pyrelago.world.assets.ground.patterns import PATTERNS, pattern_of
from pyrelago.world.core.progress import CancelledError
from pyrelago.world.io.texels import mean_colour
from pyrelago.world.terrain.palette import POWDER, default_palette
from tests.commands import pyrelago
from tests.ground_files import bump_normals, save_image, stripes
from tests.support import files_in

BLACK_AND_WHITE = stripes((0, 0, 0), (255, 255, 255))


def named(world, name="rock"):
    return next(material for material in world.palette if material.name == name)


def images_of(tmp_path, colour, normal=None, name="colour.png", side=None, **options):
    normal_file = None if normal is None else save_image(tmp_path / "normal.png", normal)
    file = save_image(tmp_path / name, colour)
    world = import_texture(flat_world(64), file, material="rock", normal=normal_file, **options)
    return ground_images(named(world), world.art, side)


def test_the_command_stores_the_files_untouched_and_gives_the_material_their_mean_in_linear_light(tmp_path):
    colour = save_image(tmp_path / "slate.png", BLACK_AND_WHITE)
    normal = save_image(tmp_path / "normals" / "slate.png", bump_normals())
    folder = tmp_path / "world"
    save_world(flat_world(64), folder)
    assert "--material NAME" in pyrelago("import", folder, "texture", colour, status=2).stderr
    pyrelago("import", folder, "texture", colour, "--material", "rock", "--normal", normal, "--tile", 7)
    world = open_world(folder)
    assert (named(world).colour, named(world).texture.tile_m) == ("#bcbcbc", 7)
    originals = [colour.read_bytes(), normal.read_bytes()]
    assert [file.data for file in ground_files(named(world), world.art)] == originals
    assert sorted(files_in(folder / "art").values()) == sorted(originals)

    save_world(remove_texture(world, "rock"), folder)
    assert ground_files(named(open_world(folder)), {}) == (None, None)
    assert files_in(folder / "art") == {}


def test_alpha_is_height_and_roughness(tmp_path):
    colour = stripes((200, 0, 0, 10), (0, 0, 90, 240))
    normal = np.dstack([bump_normals(), np.full((64, 64), 70, np.uint8)])
    images = images_of(tmp_path, colour, normal)
    assert (images.colour == colour).all()
    assert (images.normal == normal).all()


@pytest.mark.parametrize(
    ("name", "texels"),
    [
        ("rgb.png", stripes((40, 40, 40), (200, 200, 200))),
        ("opaque.png", stripes((40, 40, 40, 255), (200, 200, 200, 255))),
        ("grey.png", stripes(40, 200)),
        ("deep.png", stripes(40, 200).astype(np.uint16) * 257),
        ("floats.tif", stripes(40, 200).astype(np.float32) / 255),
        ("photo.JPG", stripes((40, 40, 40), (200, 200, 200))),
    ],
)
def test_an_image_with_no_height_stands_out_where_it_is_bright(tmp_path, name, texels):
    images = images_of(tmp_path, texels, name=name)
    assert images.colour[[8, 24], 5, 0] == pytest.approx([40, 200], abs=2)
    assert images.colour[8, 5, 3] < 100 < 156 < images.colour[24, 5, 3]
    assert images.normal[16, 5, 1] > 150  # the bright stripe's upper edge faces up the image


def test_an_opaque_normal_map_has_the_usual_roughness_and_one_with_two_channels_gets_its_blue(tmp_path):
    two_channels = np.dstack([bump_normals() * np.uint8([1, 1, 0]), np.full((64, 64), 255, np.uint8)])
    normal = images_of(tmp_path, BLACK_AND_WHITE, two_channels).normal
    assert normal[..., :3] == pytest.approx(bump_normals().astype(int), abs=2)
    assert (normal[..., 3] == round(0.9 * 255)).all()


def test_an_image_of_any_shape_is_made_square_and_keeps_its_proportions_on_the_ground(tmp_path):
    images = images_of(tmp_path, stripes((9, 9, 9), (99, 0, 0), 90)[:, :30], bump_normals(50), side=32, tile_m=2)
    assert images.colour.shape == images.normal.shape == (32, 32, 4)
    assert (images.tile_m, images.tile_depth_m) == (2, 6)


def test_a_directx_normal_map_is_recognised_and_turned_up(tmp_path):
    warnings = []
    directx = bump_normals(green_down=True)
    normal = images_of(tmp_path, BLACK_AND_WHITE, directx, warn=warnings.append).normal
    assert normal[..., :3] == pytest.approx(bump_normals().astype(int), abs=1)
    assert ["DirectX" in warning for warning in warnings] == [True]
    assert (images_of(tmp_path, BLACK_AND_WHITE, directx, green="up").normal[..., :3] == directx).all()


@pytest.mark.parametrize("name", ["ground037", "rock023"])
def test_the_way_up_of_real_normal_maps_is_told(samples, name):
    from PIL import Image

    normal = np.array(Image.open(samples / "ground" / f"{name}_nrm_rgh.png"))
    assert not has_green_down(normal)
    normal[..., 1] = 255 - normal[..., 1]
    assert has_green_down(normal)


def test_what_cannot_be_used_is_refused_by_name(tmp_path):
    good = save_image(tmp_path / "good.png", BLACK_AND_WHITE)
    (tmp_path / "cut.png").write_bytes(good.read_bytes()[:90])
    (tmp_path / "layers.psd").write_bytes(good.read_bytes())
    save_image(tmp_path / "wide.png", np.zeros((1, 8193), np.uint8))
    for file, options, message in [
        ("cut.png", {}, "cut.png cannot be used: it is damaged"),
        ("wide.png", {}, "wide.png cannot be used: it is wider than the limit of 8,192"),
        ("layers.psd", {}, "layers.psd is not a .png"),
        ("gone.png", {}, "gone.png does not exist"),
        (".", {}, "is a folder, where a file is wanted"),
        ("good.png", {"normal": good}, "good.png is not a normal map"),
        ("good.png", {"tile_m": 0}, "tile_m"),
        ("good.png", {"green": "up"}, "--normal"),
        ("good.png", {"material": "lava"}, "no material called 'lava'"),
    ]:
        with pytest.raises(InputError, match=message):
            import_texture(flat_world(64), tmp_path / file, **{"material": "rock", **options})

    def cancel(stage, share):
        raise CancelledError

    with pytest.raises(CancelledError):
        import_texture(flat_world(64), good, material="rock", progress=cancel)


def test_importing_again_replaces_the_file_unless_another_material_uses_it(tmp_path):
    file = tmp_path / "soil.png"
    world = import_texture(flat_world(64), save_image(file, stripes(1, 2)), material="rock", tile_m=9)
    world = import_texture(world, save_image(file, stripes(3, 4)), material="rock")
    assert (list(world.art), named(world).texture.tile_m) == (["ground/soil.png"], 9)
    world = import_texture(world, save_image(file, stripes(5, 6)), material="sand")
    assert [ground_images(named(world, name), world.art).colour[0, 0, 0] for name in ("rock", "sand")] == [3, 5]


def test_a_texture_outlasts_a_palette_import_and_a_rename(tmp_path):
    world = flat_world(64)
    extract_palette(world, tmp_path / "palette.csv")
    world = import_texture(world, save_image(tmp_path / "slate.png", BLACK_AND_WHITE), material="rock")
    world = edit_texture(world, "rock", tile_m=3)
    before = named(world)
    warnings = []
    world = import_palette(world, tmp_path / "palette.csv", warn=warnings.append)
    assert (named(world), len(warnings)) == (before, 1)
    save_world(world.with_material(before.replace(name="slate"), "rock"), tmp_path / "world")
    world = open_world(tmp_path / "world")
    assert (ground_images(named(world, "slate"), world.art).colour[..., :3] == BLACK_AND_WHITE).all()


def test_an_image_that_changes_in_the_art_folder_gives_a_new_colour_or_is_named_by_the_checks(tmp_path):
    folder = tmp_path / "world"
    save_world(import_texture(flat_world(64), save_image(tmp_path / "a.png", stripes(1, 2)), material="rock"), folder)
    stored = save_image(folder / "art/ground/a.png", stripes((10, 200, 30), (10, 200, 30)))
    assert named(open_world(folder)).colour == "#0ac81e"
    assert check_world(open_world(folder)) == []
    for spoil, message in (lambda: stored.write_bytes(b"junk"), "cannot be used"), (stored.unlink, "is missing"):
        spoil()
        (problem,) = check_world(open_world(folder))
        assert (problem.kind, problem.subject) == ("texture", "rock")
        assert f"art/ground/a.png {message}" in problem.message
        assert check_world(problem.fix.apply(open_world(folder))) == []


@pytest.mark.parametrize("pattern", PATTERNS.values(), ids=list(PATTERNS))
def test_a_generated_pattern_tiles_and_keeps_the_colour_of_its_material(pattern):
    material = Material(name=pattern.words.split()[0], colour="#806040")
    assert pattern_of(material) is pattern
    colour, normal, *_ = ground_images(material, {})
    assert list(bytes.fromhex(mean_colour(colour)[1:])) == pytest.approx(material.rgb, abs=1)
    assert colour[..., 3].std() > 30
    assert not has_green_down(normal)
    for values in colour.astype(float), colour.astype(float).swapaxes(0, 1):
        steps = np.abs(values - np.roll(values, 1, 0)).mean((1, 2))
        assert steps[0] < 1.1 * steps[1:].max()


def test_patterns_are_seeded_and_follow_a_material_through_a_rename():
    assert np.array_equal(PATTERNS["gravel"].generate(), PATTERNS["gravel"].generate())
    demo = [Material(**fields) for fields in json.loads(resources.read_text("palettes/demo.json"))]
    patterns = {material.name: pattern_of(material).name for material in (*default_palette(), *demo, POWDER)}
    assert set(patterns.values()) == set(PATTERNS)
    assert [patterns[name] for name in ("green-grass", "dunes", "red-rock")] == ["grass", "sand", "rock"]
    assert pattern_of(named(flat_world(64), "snow").replace(name="Schnee")).name == "snow"
    assert [pattern_of(Material(name=name)).name for name in ("Dry meadow", "dry mud")] == ["dry-grass", "dirt"]
    assert pattern_of(Material(name="Wiese", spread_m_s=0.2)).name == "grass"
