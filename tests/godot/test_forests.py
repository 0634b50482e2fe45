"""Far trees in real Godot, seen from the south with no perspective, so that every picture has the same scale."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from pyrelago.editor.export.godot.encoding import write_resource
from pyrelago.editor.export.godot.land.forests import forest_data
from pyrelago.editor.export.godot.pieces import plants_piece
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.world import import_model
from pyrelago.world.core.grid import Grid
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.plants import UNPACKED_PLANT, Plants, pack_into_chunks
from tests.godot.engine import export_project, run_script
from tests.support import with_plants, world_of
from tests.textured_art import write_tree

PIXELS_A_METRE = 4
WEST_M, TOP_M = 100, 44
SIZE_M = 80, 44
TREES = {"oak": 118, "imported": 142}
"""How far east each stands, on a ridge that coarse ground is too coarse for."""
IN_THE_SEA = 172
SCRIPT = """
    RenderingServer.render_loop_enabled = false
    root.size = Vector2i(given.size_m[0], given.size_m[1]) * given.pixels
    level.sea = level.Outdoors.Presence.OFF
    level.automatic_sky = false
    level.hour = 14.0
    var middle = Vector3(given.west_m + given.size_m[0] / 2, given.top_m - given.size_m[1] / 2, 0)
    var plain = Environment.new()
    plain.background_mode = Environment.BG_COLOR
    plain.background_color = Color.MAGENTA
    plain.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
    plain.ambient_light_color = Color.GRAY
    var save = func(name):
        RenderingServer.force_draw()
        root.get_texture().get_image().save_png(given.folder.path_join(name + ".png"))
    var draw = func(name, south_m):
        var camera = await camera_at(middle + Vector3(0, 0, south_m))
        camera.set_orthogonal(given.size_m[1], 0.1, 2000)
        camera.environment = plain
        save.call(name)
        level.scenery.forests.hide()
        save.call(name + ", without impostors")
        level.scenery.forests.show()
    await draw.call("meshes", 380)
    await draw.call("near ground", 600)
    await draw.call("far ground", 1200)
    await draw.call("meshes again", 380)
    for east_m in given.trees:
        level.ignite(east_m, 20, 5)
    level.advance(200.0)
    level.flames.hide()
    await draw.call("burnt", 1200)
    level.reset()
    level.travel("other")
    await draw.call("another island", 1200)
    level.link.edits.apply_piece(given.piece, "felled", load("res://felled.res").get_meta("data"))
    await draw.call("felled", 1200)
"""


def planted(world, easts_m):
    plants = np.zeros(len(easts_m), UNPACKED_PLANT)
    plants["x"] = easts_m
    plants[["z", "scale"]] = 20, 1
    plants["prototype"] = np.arange(len(easts_m)) % 2
    return world.with_island(world.island().with_plants(Plants().with_chunks(dict(pack_into_chunks(plants)))))


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forests")
    east_m = 2 * np.arange(100)
    ridges = np.isin(east_m, list(TREES.values())) & (np.arange(300)[:, None] < 40)
    height = np.where(east_m > 160, -3, 10 + 8 * ridges + east_m / 20)
    world = with_plants(world_of((300, 100), height=height), 1, species=("oak",))
    world = import_model(world, "plant", write_tree(folder / "tree.glb"), scale=5)
    felled = plants_piece(ExportedIsland(one := planted(world, [TREES["oak"]]), one.island(), ()).conditions, (0, 0))
    world = planted(world, [*TREES.values(), IN_THE_SEA])
    world = replace(world, islands=(*world.islands, Island.blank(Grid(9, 9, 2.0, (900.0, 0.0)), "other", "other")))
    project = export_project(world, folder / "game")
    write_resource(project / "felled.res", felled.data())
    view = {"size_m": SIZE_M, "west_m": WEST_M, "top_m": TOP_M, "pixels": PIXELS_A_METRE}
    run_script(project, SCRIPT, drawn=True, folder=str(folder), piece=felled.name, trees=[*TREES.values()], **view)
    return {path.stem: np.asarray(Image.open(path).convert("RGB"), int) for path in folder.glob("*.png")}


def round_tree(picture, east_m):
    column = PIXELS_A_METRE * (east_m - WEST_M)
    return picture[:, column - 8 * PIXELS_A_METRE : column + 8 * PIXELS_A_METRE]


def is_solid(picture):
    return abs(picture - picture[0, 0]).max(2) > 12


def impostor(pictures, name, east_m):
    """Return which pixels round a tree are of its impostor."""
    return round_tree(abs(pictures[name] - pictures[f"{name}, without impostors"]).max(2) > 12, east_m)


def top_m(mask):
    return TOP_M - mask.argmax(0)[mask.any(0)].min() / PIXELS_A_METRE


def crown(picture, mask):
    """Return the colours of the top five metres."""
    top = round(PIXELS_A_METRE * (TOP_M - top_m(mask)))
    return picture[: top + 5 * PIXELS_A_METRE][mask[: top + 5 * PIXELS_A_METRE]]


@pytest.mark.parametrize("name", ["meshes", "meshes again"])
def test_a_tree_that_has_its_mesh_has_no_impostor(pictures, name):
    for east_m in TREES.values():
        assert top_m(round_tree(is_solid(pictures[name]), east_m)) > 26
        assert impostor(pictures, name, east_m).sum() < 20  # its leaves sway


@pytest.mark.parametrize("east_m", TREES.values(), ids=TREES)
def test_an_impostor_has_the_size_and_the_colour_of_the_mesh(pictures, east_m):
    near = crown(round_tree(pictures["meshes"], east_m), round_tree(is_solid(pictures["meshes"]), east_m))
    far = crown(round_tree(pictures["near ground"], east_m), impostor(pictures, "near ground", east_m))
    assert len(far) == pytest.approx(len(near), rel=0.2)
    assert far.mean(0) == pytest.approx(near.mean(0), abs=10)


@pytest.mark.parametrize("name", ["near ground", "far ground", "another island"])
def test_an_impostor_stands_on_the_ground_that_is_drawn(pictures, name):
    ground = is_solid(pictures[f"{name}, without impostors"])
    for east_m, height_m in zip(TREES.values(), (11, 10), strict=True):
        ground_m = top_m(ground[:, [PIXELS_A_METRE * (east_m - WEST_M)]])
        assert ground_m < 18 + east_m / 20 - 2
        assert top_m(impostor(pictures, name, east_m)) - ground_m == pytest.approx(height_m, abs=0.8)
    assert not impostor(pictures, name, IN_THE_SEA).any()


@pytest.mark.parametrize("east_m", TREES.values(), ids=TREES)
def test_a_far_tree_burns_to_a_black_trunk(pictures, east_m):
    left = impostor(pictures, "burnt", east_m)
    assert 10 < left.sum() < 0.75 * impostor(pictures, "far ground", east_m).sum()
    assert np.median(round_tree(pictures["burnt"], east_m)[left]) < 60


def test_a_tree_that_the_link_fells_on_another_island_is_gone(pictures):
    assert [impostor(pictures, "felled", east_m).any() for east_m in TREES.values()] == [True, False]


def test_however_dense_a_wood_is_few_trees_are_drawn_from_afar_and_its_mix_of_species_stays():
    random = np.random.default_rng(0)
    plants = np.zeros(60_000, UNPACKED_PLANT)
    plants["x"], plants["z"] = random.uniform(0, 512, (2, len(plants)))
    plants["scale"] = 1
    plants["prototype"] = random.choice(3, len(plants), p=[0.6, 0.2, 0.2])
    rows = forest_data(plants, np.zeros(2), np.array([10, 10, 1.0]))["texels"].view("<f2").astype(float)
    reaches_m = rows[:, 5]
    assert (np.diff(reaches_m) <= 0).all()
    assert (reaches_m > 570).sum() == (plants["prototype"] < 2).sum()
    for distance_m in 1200, 2000, 5000, 12_000:
        assert 0.9 < (reaches_m > distance_m).sum() / (512 * 144 / distance_m) ** 2 < 1.5
    assert (rows[reaches_m > 2000, 3] == rows[:, 3].min()).mean() == pytest.approx(0.75, abs=0.04)
