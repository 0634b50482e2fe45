"""The designer's own files, dropped on the real window or given to the command."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from rasterio import Affine

from pyrelago.world import open_world, save_world
from pyrelago.world.model.species import is_built_in
from pyrelago.world.scenario.scenario import ScenarioView
from tests.commands import pyrelago
from tests.mesh_files import write_shed, write_spike
from tests.ramp_files import CODES, CORNER, RAMP, ramp_world, write_map, write_tiles
from tests.support import FOREST, GRASS, ROCK, scenario_at, world_of, write_raster

SPLAT = np.kron([[(255, 0, 0), (0, 255, 0)], [(0, 0, 0), (0, 0, 0)]], np.ones((8, 8, 1))).astype(np.uint8)


@pytest.fixture
def folder(tmp_path):
    save_world(
        world_of((60, 60)).with_scenario(
            scenario_at(view=ScenarioView(target=(60, 11, 60), distance_m=22, pitch_deg=25))
        ),
        tmp_path / "world",
    )
    return tmp_path / "world"


def colour_at(designer, *point):
    at = QPoint(*map(int, designer.session.camera.pixel(point, designer.view.size().toTuple())))
    return designer.picture()[at.y(), at.x()]


def test_dropped_meshes_stand_in_the_picture_in_their_colours_and_burn(start_editor, folder, tmp_path):
    designer = start_editor(folder)
    designer.drop(write_spike(tmp_path / "spike.glb"), tmp_path / "its texture.png", write_shed(tmp_path / "shed.gltf"))
    assert "from 2.00 m to 3.40 m tall" in designer.previewed().feedback.text()
    assert "3 nodes become parts" in designer.dialog.details.facts.text()
    designer.answer("Import")
    designer.choose_asset("shed")
    designer.click(60, 60)
    (tmp_path / "a.csv").write_text("Type;X;Z\nSpike;66,0;64,0\n")
    designer.drop(tmp_path / "a.csv")
    assert designer.previewed().feedback.text() == "New or changed plants: 1."
    designer.answer("Import")
    designer.wait()
    designer.press("I")
    assert [colour_at(designer, *at).argmax() for at in ((60, 13.4, 60), (57.15, 11, 62), (66, 11.8, 64))] == [2, 0, 1]
    assert colour_at(designer, 66, 12.3, 64) == pytest.approx(
        colour_at(designer, 67, 12.3, 64), abs=25
    )  # it ends at 2 m
    designer.click(57.15, 62.3)
    designer.wait()
    designer.press("End")
    assert colour_at(designer, 60, 13.4, 60).argmax() != 2


def test_a_dropped_picture_is_previewed_as_an_island_or_as_materials(start_editor, folder, tmp_path):
    designer = start_editor(folder)
    designer.drop(write_raster(tmp_path / "splat.png", SPLAT))
    designer.answer("Materials")
    assert "#ff0000 as" in designer.previewed().warnings.text()
    designer.qtbot.keyClicks(designer.dialog.reading, "A s")
    for channel, material in (("red", "rock"), ("green", "forest")):
        designer.qtbot.keyClicks(designer.dialog.legend.boxes[channel], material)
    designer.answer("Import")
    designer.wait()
    assert [designer.value_at("material", *at) for at in ((9, 9), (99, 9), (99, 99))] == [ROCK, FOREST, GRASS]

    heights = np.tile(np.linspace(-10, 30, 41, dtype=np.float32), (21, 1))
    heights[5, 20] = np.nan
    designer.drop(write_raster(tmp_path / "coast.tif", heights))
    designer.answer("New island")
    dialog = designer.previewed()
    assert all(words in dialog.feedback.text() for words in ("82 × 42 m", "from about -10.0 to 30.0 m"))
    assert all(words in dialog.warnings.text() for words in ("1 void", "25% of coast.tif lies under the sea"))
    picture = dialog.preview.picture.pixmap().toImage()
    assert (
        picture.width(),
        picture.height(),
        picture.pixelColor(2, 60).alpha() < 200,
        picture.pixelColor(200, 60).alpha(),
    ) == (240, 120, True, 255)
    designer.answer("Create")
    designer.wait()
    assert (designer.session.island.name, designer.session.island.grid.shape) == ("coast", (21, 41))


def test_every_kind_comes_in_by_command(folder, tmp_path):
    (tmp_path / "a.csv").write_text("prefab,x,z\nhut,50,50\nspike,9,9\n")
    pyrelago("import", folder, "plant", write_spike(tmp_path / "spike.glb"), "--height", 6, "--burns", 0.25)
    pyrelago("import", folder, "building", write_shed(tmp_path / "shed.glb"), "--name", "Hut")
    pyrelago("import", folder, "placements", tmp_path / "a.csv")
    pyrelago(
        "import",
        folder,
        "material",
        write_raster(tmp_path / "a.png", SPLAT),
        "--legend",
        "red=rock",
        "--legend",
        "green=forest",
    )
    pyrelago("extract", folder, "palette", tmp_path / "b.csv")
    pyrelago("import", folder, "palette", tmp_path / "b.csv")
    pyrelago("new", folder, "--generate", "atoll", "--width", 500, "--spacing", 8, "--add", "Ring")
    assert (
        "--green goes with wind"
        in pyrelago("import", folder, "height", tmp_path / "a.png", "--green", "north", status=2).stderr
    )
    home, ring = json.loads(pyrelago("info", folder, "--json").stdout)["islands"]
    world = open_world(folder)
    assert (home["plants"], home["objects"], ring["name"], ring["rows"]) == (1, 3, "Ring", 62)
    (traits,) = (one.traits for one in world.prototypes if not is_built_in(one.traits.id))
    assert (traits.height_m, traits.combustibility, world.island().material.value(0, 0)) == (6, 0.25, ROCK)


def choose(box, data):
    box.setCurrentIndex(box.findData(data))


def settled(designer):
    """The dialog, once its preview has no more to ask."""
    designer.previewed()
    return designer.previewed()


def test_the_dialogs_settle_what_a_file_leaves_open(start_editor, tmp_path):
    save_world(ramp_world(tmp_path), tmp_path / "world")
    designer = start_editor(tmp_path / "world")

    def accept(verb="Import"):
        assert settled(designer).feedback.objectName() != "problem", designer.dialog.feedback.text()
        designer.answer(verb)
        designer.wait()
        return designer.session.island

    def drop(use, *paths):
        designer.drop(*paths)
        designer.answer(use)
        return settled(designer)

    codes = write_map(tmp_path / "fuel.tif", np.int16([[99, 102]] * 2), transform=CORNER @ Affine.scale(20))
    dialog = drop("Materials", codes)
    assert "2 codes" in dialog.feedback.text()
    choose(dialog.legend.boxes["99"], "rock")
    assert "holds 102, for which the legend has no material" in settled(designer).feedback.text()
    choose(dialog.legend.boxes["102"], "forest")
    assert accept().material.read()[0, ::20].tolist() == [ROCK, FOREST, GRASS, GRASS]

    dialog = drop("splat maps", *(write_raster(tmp_path / f"{at}.png", SPLAT[::way]) for at, way in enumerate((1, -1))))
    choose(list(dialog.legend.boxes.values())[4], "rock")
    assert accept().material.read()[-1, -1] == ROCK

    drop(
        "speed and direction",
        write_map(tmp_path / "from.tif", RAMP * 0 + 270),
        write_map(tmp_path / "speed.tif", RAMP * 0 + 6),
    )
    assert accept().wind.value(9, 9).tolist() == [6, 0, 1]

    packed = (((RAMP + 32769.0) * 256).astype(int)[..., None] >> (16, 8, 0) & 255).astype(np.uint8)
    dialog = drop("Heights", write_raster(tmp_path / "web.png", packed))
    assert "give the Encoding terrarium" in dialog.feedback.text()
    choose(dialog.source.encoding, "terrarium")
    assert (accept().height.read() == RAMP + 1).all()

    (tmp_path / "a.csv").write_bytes("prefab;x;z;name\nbarn;40;30;Амбар\n".encode("cp1251"))
    designer.drop(tmp_path / "a.csv")
    assert "give the Code page" in designer.previewed().feedback.text()
    choose(designer.dialog.code_page, "1251")
    assert "Амбар" in designer.previewed().feedback.text()
    assert list(accept().objects.by_name) == ["Амбар"]

    tiles = write_tiles(tmp_path / "tiles", RAMP / 0.3048, (16, 16), "hill_x{x}_y{y}.tif", from_south=True)
    for dropped in (tiles, tiles / "hill_x2_y1.tif"):
        dialog = drop("New island", dropped)
        assert "y counts from the south" in dialog.feedback.text()
        choose(dialog.source.y_from, "south")
        settled(designer)
        choose(dialog.source.height_unit, "ft")
        np.testing.assert_allclose(accept("Create").height.read(), RAMP, atol=1e-4)
    assert designer.session.island.name == "hill"


def test_tiles_splat_maps_codes_wind_and_code_pages_by_command(tmp_path):
    folder = tmp_path / "world"
    tiles = write_tiles(tmp_path / "tiles", CODES, (16, 16), from_south=True)
    pyrelago("new", folder, "--heightmap", tiles, "--range", "0,100", "--y-from", "south")
    splats = [write_raster(tmp_path / f"{at}.png", SPLAT[::way]) for at, way in enumerate((1, -1))]
    pyrelago("import", folder, "material", *splats, "--materials", "forest,sand,sand,sand, rock")
    codes = write_raster(tmp_path / "codes.tif", np.int16([[99, 102], [99, 99]]))
    pyrelago("import", folder, "material", codes, "--legend", "99=,102=dry-grass")
    speed, direction = (write_map(tmp_path / f"{value}.tif", RAMP * 0 + value) for value in (6, 270))
    pyrelago("import", folder, "wind", speed, "--from-direction", direction)
    (tmp_path / "a.csv").write_bytes("prefab;x;z;name\nbarn;40;30;Амбар\n".encode("cp1251"))
    pyrelago("import", folder, "placements", tmp_path / "a.csv", "--code-page", 1251)
    island = open_world(folder).island()
    np.testing.assert_allclose(island.height.read(), RAMP, atol=1e-3)
    assert island.material.read()[[0, 0, -1], [0, -1, -1]].tolist() == [FOREST, GRASS, ROCK]
    assert island.wind.value(9, 9).tolist() == [6, 0, 1]
    assert list(island.objects.by_name) == ["Амбар"]
