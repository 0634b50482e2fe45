"""The team's models and ground textures in each export, read by trimesh and Pillow."""

import json

import numpy as np
import pytest
import trimesh
from PIL import Image

from pyrelago.editor.export import export_level
from pyrelago.editor.export.common import meshes
from pyrelago.world import import_model, import_models, import_texture
from tests.ground_files import bump_normals, save_image, stripes
from tests.mesh_files import CARD, CARD_FACES, CARD_UV, png
from tests.support import GRASS, ROCK, files_in, with_island_copy, with_placements, world_of
from tests.textured_art import (
    BLUE,
    CHURCHES,
    GREEN,
    QUARTERS,
    RED,
    assert_same_triangles,
    church_triangles,
    flat,
    triangles_in,
    write_card,
    write_three_levels,
)

JSON_TARGETS = "plain", "terrain3d", "unity", "unreal"
SMALL = world_of((20, 20))


def level_of(world, folder, target="plain"):
    export_level(world, folder, target)
    return json.loads((folder / "level.json").read_text(encoding="utf-8"))


def only_mesh(path):
    (mesh,) = trimesh.load_scene(path, process=False).geometry.values()
    return mesh


def first_texel(mesh):
    return mesh.visual.material.baseColorTexture.getpixel((0, 0))[:3]


@pytest.mark.parametrize("name", CHURCHES)
def test_the_sample_church_has_its_triangles_uvs_and_image(samples, tmp_path, name):
    level = level_of(import_model(SMALL, "building", samples / "kaykit" / name, name="church"), tmp_path)
    path = tmp_path / level["prefab_meshes"]["church"]
    assert_same_triangles(triangles_in(path), church_triangles(samples))
    assert (samples / "kaykit/hexagons_medieval.png").read_bytes() in path.read_bytes()
    assert len(triangles_in(tmp_path / level["prefab_lods"]["church"][-1])) < 1601


@pytest.mark.parametrize("target", JSON_TARGETS)
def test_each_has_the_sources_normals_materials_and_images_and_the_artists_levels(tmp_path, target):
    normals = np.array([(0.6, 0, 0.8), (0, 0.6, 0.8), (-0.6, 0, 0.8), (0, 0, 1)])
    bumps = flat(128, 140, 250)
    fields = {"normalTexture": bumps, "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": True}
    source = write_card(tmp_path / "card.glb", normals=normals, paint={"roughnessFactor": 0.5}, **fields)
    world = import_model(SMALL, "prop", source, scale=3)
    for use in ("plant", "building"):
        world = import_model(world, use, write_three_levels(tmp_path / "sign.glb"))
    folder = tmp_path / "level"
    level = level_of(world, folder, target)

    path = folder / level["prefab_meshes"]["card"]
    assert_same_triangles(triangles_in(path), np.hstack([3 * CARD, CARD_UV])[CARD_FACES.reshape(2, 3)])
    card = only_mesh(path)
    assert card.vertex_normals[card.faces] == pytest.approx(normals[CARD_FACES.reshape(2, 3)], abs=1e-4)
    material = card.visual.material
    assert (material.roughnessFactor, material.alphaCutoff, material.doubleSided) == (0.5, 0.25, True)
    assert png(QUARTERS) in path.read_bytes()
    assert png(bumps) in path.read_bytes()
    assert level["prefab_lods"]["sign"][0] == level["prefab_meshes"]["sign"]
    for names in level["prefab_lods"]["sign"], level["prototypes"][0]["meshes"]:
        assert [first_texel(only_mesh(folder / name)) for name in names] == [RED, GREEN, BLUE]


def test_a_large_image_that_models_share_is_one_file_and_others_stay_inside(tmp_path, monkeypatch):
    atlas, own = np.random.default_rng(0).integers(256, size=(2, 64, 64, 3))
    monkeypatch.setattr(meshes, "_MAX_REPEATED_BYTES", 3 * len(png(atlas)))
    files = [
        write_card(tmp_path / f"{name}.glb", atlas, emissiveTexture=QUARTERS, emissiveFactor=[1, 1, 1])
        for name in "abc"
    ]
    folder = tmp_path / "level"
    level = level_of(import_models(SMALL, "prop", [*files, write_card(tmp_path / "d.glb", own)]), folder)
    assert list(files_in(folder / "meshes/images").values()) == [png(atlas)]
    shared, alone = (folder / level["prefab_meshes"][id] for id in "ad")
    assert first_texel(only_mesh(shared)) == tuple(atlas[0, 0])
    assert [png(picture) in shared.read_bytes() for picture in (atlas, QUARTERS)] == [False, True]
    assert png(own) in alone.read_bytes()


@pytest.fixture
def grounds(tmp_path):
    """Dry grass as it comes, and rock with a texture of 0.5 m that is twice as wide as it is deep."""
    world = world_of((20, 20), material=np.where(np.arange(20) < 9, GRASS, ROCK))
    colour = save_image(tmp_path / "stripes.png", stripes((*RED, 20), (*BLUE, 240), count=1)[::2])
    normal = save_image(tmp_path / "bumps.png", bump_normals(green_down=True))
    return import_texture(world, colour, material="rock", normal=normal, tile_m=0.5, green="down")


def texels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"), int)


@pytest.mark.parametrize(("target", "told"), [("plain", ""), ("unity", "0.5, 0.25"), ("unreal", "50, 25")])
def test_the_materials_in_use_have_their_images_and_tile_sizes(grounds, tmp_path, target, told):
    folder = tmp_path / "level"
    textures = level_of(grounds, folder, target)["islands"][0]["ground_textures"]
    assert list(textures) == ["dry-grass", "rock"]
    assert len(files_in(folder / "textures")) == 4
    rock = textures["rock"]
    assert (rock["tile_m"], rock["tile_depth_m"]) == (0.5, 0.25)
    assert texels(folder / rock["colour"])[[5, 60], 9].tolist() == [[*RED, 20], [*BLUE, 240]]
    assert texels(folder / rock["normal"])[..., :3] == pytest.approx(bump_normals(), abs=1)
    grass = texels(folder / textures["dry-grass"]["colour"])[..., :3]
    assert grass.mean((0, 1)) == pytest.approx(grounds.palette[GRASS].rgb, abs=4)
    assert grass.std((0, 1)).min() > 2
    if told:
        sheet = (folder / "IMPORT.txt").read_text(encoding="utf-8")
        assert all(text in sheet for text in (told, rock["colour"], rock["normal"]))


def test_a_ground_texture_that_lacks_nothing_is_handed_on_untouched(tmp_path):
    colour = save_image(tmp_path / "stripes.png", stripes((*RED, 20), (*BLUE, 240)), compress_level=0)
    level = level_of(import_texture(SMALL, colour, material="dry-grass"), tmp_path / "level")
    exported = tmp_path / "level" / level["islands"][0]["ground_textures"]["dry-grass"]["colour"]
    assert exported.read_bytes() == colour.read_bytes()


def test_terrain3d_gets_textures_of_one_size_that_cover_as_much_ground_as_in_the_editor(grounds, tmp_path):
    """Its shader samples at metres × 0.5 × uv_scale, and it holds uv_scale to 2 at most."""
    grass, rock = level_of(grounds, tmp_path / "level", "terrain3d")["islands"][0]["terrain3d"]["assets"]
    for name in (asset[slot] for asset in (grass, rock) for slot in ("albedo_texture", "normal_texture")):
        with Image.open(tmp_path / "level" / name) as image:
            assert (image.size, image.mode) == ((512, 512), "RGBA")
    assert rock["uv_scale"] <= 2
    south_m = 0.25 * np.array([0.25, 0.75, 1.25, 1.75])
    rows = (512 * (south_m * 0.5 * rock["uv_scale"] % 1)).astype(int)
    assert texels(tmp_path / "level" / rock["albedo_texture"])[rows, 9].tolist() == [[*RED, 20], [*BLUE, 240]] * 2


def with_card(world, folder, colour):
    return import_model(world, "prop", write_card(folder / "card.glb", flat(*colour)))


def with_ground(world, folder, colour):
    """Only the normal map's roughness differs, so the material's own record stays the same."""
    normal = save_image(folder / "bumps.png", np.dstack([bump_normals(), np.full((64, 64), colour[0], np.uint8)]))
    return import_texture(world, save_image(folder / "a.png", stripes(RED, BLUE)), material="dry-grass", normal=normal)


@pytest.mark.parametrize("target", ["godot", "plain"])
@pytest.mark.parametrize("repaint", [with_card, with_ground])
def test_exporting_again_carries_the_art_over_until_its_source_changes(tmp_path, target, repaint):
    world = with_ground(with_card(with_placements(SMALL), tmp_path, RED), tmp_path, RED)
    world = with_island_copy(with_placements(world, ("card", 9, 9)), "far", (500.0, 0.0))
    folder = tmp_path / "level"
    export_level(world, folder, target)
    before = files_in(folder)
    assert export_level(world, folder, target, island="far").notes == ()
    assert files_in(folder) == before

    world = repaint(world, tmp_path, BLUE)
    assert "exported too" in export_level(world, folder, target, island="far").notes[0]
    export_level(world, tmp_path / "fresh", target)
    assert files_in(folder) == files_in(tmp_path / "fresh") != before
