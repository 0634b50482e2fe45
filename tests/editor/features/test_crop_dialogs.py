"""Cropping a heightmap in the dialogs, with the mouse and by numbers, and on the command line."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from rasterio import Affine

from pyrelago.editor.app.previews.crop_drags import resized_box
from pyrelago.world import heightmap_world, open_world, save_world
from pyrelago.world.terrain.crop import CropBox
from tests.commands import pyrelago
from tests.ramp_files import CORNER, RAMP, write_map
from tests.support import world_of

WIDE = CORNER @ Affine.scale(10)
"""The ramp then spans 1,280 × 640 m."""


def test_a_box_is_dragged_into_an_island_and_a_newer_file_shows_it(start_editor, tmp_path):
    save_world(world_of((20, 20)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.drop(write_map(tmp_path / "land.tif", transform=WIDE))
    designer.answer("New island")
    crop = designer.previewed().crop
    view = crop.view

    def drag(start, *points):
        pixels = [view.pixel(point).toPoint() for point in points]
        designer.drag_on(view, [start if isinstance(start, QPoint) else view.pixel(start).toPoint(), *pixels])
        return [box.value() for box in (crop.east, crop.south, crop.width, crop.depth, crop.turn)]

    assert drag((200, 100), (500, 300)) == pytest.approx([200, 100, 300, 200, 0], abs=5)
    assert drag((350, 200), (2000, 300)) == pytest.approx([980, 200, 300, 200, 0], abs=5)  # it stops at the edge
    assert drag((1130, 300), (630, 300)) == pytest.approx([480, 200, 300, 200, 0], abs=7)
    assert drag((780, 400), (880, 450)) == pytest.approx([480, 200, 400, 250, 0], abs=9)
    assert drag(view.turn_handle(CropBox(480, 200, 400, 250)).toPoint(), (1200, 325))[4] == pytest.approx(90, abs=2)
    for box, text in zip(
        (crop.east, crop.south, crop.width, crop.depth, crop.turn), (900, 200, 400, 240, 0), strict=True
    ):
        box.selectAll()
        designer.qtbot.keyClicks(box, str(text))
    crop.east.setValue(1000)
    assert "spans 1,280 × 640 m" in designer.previewed().feedback.text()
    assert designer.dialog.feedback.objectName() == "problem"
    crop.east.setValue(480)
    crop.sea_level.setValue(30)
    crop.shore.setValue(80)
    dialog = designer.previewed()
    picture = dialog.preview.picture.pixmap().toImage()
    assert "402 × 242 m" in dialog.feedback.text()
    assert [picture.pixelColor(x, 72).alpha() == 255 for x in (2, 120)] == [False, True]
    designer.answer("Create")
    designer.wait()
    options = {"crop": (480, 200, 400, 240), "sea_level_m": 30, "shore_m": 80}
    expected = heightmap_world(tmp_path / "land.tif", **options).island().height.read()
    assert (designer.session.island.height.read() == expected).all()

    designer.drop(write_map(tmp_path / "newer.tif", RAMP[:, 4:] + 5, transform=WIDE @ Affine.translation(4, 0)))
    designer.answer("Heights")
    crop = designer.previewed().crop
    assert [box.value() for box in (crop.east, crop.width, crop.sea_level, crop.shore)] == [400, 400, 30, 80]
    crop.sea_level.setValue(20)
    designer.previewed()
    designer.answer("Import")
    designer.wait()
    assert designer.session.island.height.value(60, 100) == pytest.approx(expected[60, 100] + 15, abs=1e-3)


def test_a_file_too_large_for_an_island_gets_its_map_though_create_came_before_the_preview(start_editor, tmp_path):
    save_world(world_of((20, 20)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.window.editor.actions["new.heightmap"].trigger()
    dialog = designer.dialog
    designer.qtbot.waitExposed(dialog)
    pane = dialog.crop.map_pane
    assert pane.height() >= pane.heightForWidth(pane.width())
    dialog.source.file.edit.setText(str(write_map(tmp_path / "wide.tif", transform=CORNER @ Affine.scale(600))))
    dialog.try_submit()
    designer.qtbot.waitUntil(dialog.isVisible)
    assert designer.previewed().crop.view.file_map.size_m == (76_800, 38_400)
    assert "dragging a box on the map" in dialog.feedback.text()
    dialog.crop.cropped.setChecked(True)
    assert "The island will be 3,002" in designer.previewed().feedback.text()
    dialog.reject()


def test_a_resized_box_stays_on_the_file_and_can_keep_its_proportions():
    box = CropBox(100, 100, 200, 100, 30)
    for proportion in (None, 2):
        resized = resized_box(box, np.array([1, 1]), np.array([900, 900]), proportion, 1, (500, 400))
        np.testing.assert_allclose(resized.corners[0], box.corners[0])
        assert (resized.corners / (500, 400)).max() == pytest.approx(1)
    assert resized.width_m == pytest.approx(2 * resized.depth_m)


def test_a_crop_and_a_newer_heightmap_by_command(tmp_path):
    folder = tmp_path / "world"
    first = write_map(tmp_path / "a.tif")
    assert "spans 128 × 64 m" in pyrelago("new", folder, "--heightmap", first, "--crop", "90,0,60,40", status=2).stderr
    pyrelago(
        "new", folder, "--heightmap", first, "--crop", "20,10,60,40", "--turn", 180, "--sea-level", 25, "--shore", 8
    )
    pyrelago("import", folder, "height", write_map(tmp_path / "b.tif", RAMP + 3), "--shore", 10)
    found = open_world(folder).island().height.read()
    np.testing.assert_allclose(found[5:-5, 5:-5], RAMP[20:9:-1, 35:14:-1] - 22, atol=1e-4)
    assert found[0].max() < 0
