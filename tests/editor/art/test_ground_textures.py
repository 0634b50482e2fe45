"""Giving a material the team's images in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from pyrelago.editor.features.paint.texture_dialog import normal_beside
from pyrelago.editor.features.streaming.monitor import StreamingMonitor
from pyrelago.editor.render.gl.allocator import StorageTexture
from pyrelago.editor.render.renderer import Renderer
from pyrelago.world import import_texture, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.editor.designer import LEFT, PLAIN
from tests.ground_files import bump_normals, save_image, stripes
from tests.support import GRASS, ROCK, scenario_at, world_of

WORLD = world_of((64, 64)).with_scenario(
    scenario_at(view=ScenarioView(target=(64, 10, 64), distance_m=30, pitch_deg=80))
)
RED_AND_BLUE = stripes((250, 0, 0), (0, 0, 250), 600, 1)


def drop_on(designer, widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    at = QPointF(widget.mapTo(designer.window, widget.rect().center()))
    copy = Qt.DropAction.CopyAction
    for event in QDragEnterEvent(at, copy, data, LEFT, PLAIN), QDropEvent(at, copy, data, LEFT, PLAIN):
        QApplication.sendEvent(designer.window.windowHandle(), event)
    designer.wait()


def shows_stripes(designer):
    middle = designer.picture()[200:300, 300:500]
    return min(np.mean(middle[..., one] > middle[..., other] + 60) for one, other in ((0, 2), (2, 0))) > 0.2


def test_images_are_dropped_chosen_previewed_sized_and_taken_off_each_as_one_undo_step(start_editor, tmp_path):
    colour = save_image(tmp_path / "paving.png", RED_AND_BLUE)
    normal = save_image(tmp_path / "paving_nrm.png", bump_normals())
    save_world(WORLD, tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.press("M")
    panel = designer.panel("palette")
    form = panel.texture
    designer.wait()

    def texture(index=GRASS):
        return designer.session.world.palette[index].texture

    drop_on(designer, form.colour, normal, colour)
    assert texture().art_paths == ["ground/paving.png", "ground/paving_nrm.png"]
    assert shows_stripes(designer)
    for icon in panel.materials.item(GRASS).icon(), form.colour.icon():
        picture = icon.pixmap(16).toImage()
        assert (picture.pixelColor(8, 2).name(), picture.pixelColor(8, 13).name()) == ("#fa0000", "#0000fa")
    assert not panel.colour.isEnabled()

    designer.enter(form.tile.boxes["tile_m"], 9)
    designer.enter(panel.name, "paving")
    designer.click_on(form.remove_normal)
    assert (texture().tile_m, texture().normal) == (9, None)
    designer.click_on(form.normal)
    designer.fill_in(colour)
    designer.qtbot.waitUntil(lambda: "paving.png is not a normal map" in designer.dialog.feedback.text())
    designer.fill_in(normal)
    designer.wait()
    assert (texture().tile_m, texture().normal) == (9, "ground/paving_nrm.png")
    designer.click_on(form.remove_colour)
    assert not shows_stripes(designer)
    designer.press(*["Ctrl+Z"] * 5)
    assert texture().tile_m == 4
    designer.press("Ctrl+Z")
    assert designer.session.world.palette == WORLD.palette

    designer.choose_material(ROCK)
    designer.drop(colour, normal)
    designer.answer("Ground texture")
    designer.press("Return")
    designer.wait()
    assert len(texture(ROCK).art_paths) == 2
    designer.command("import a ground texture")
    designer.fill_in(colour, "", 7)
    designer.wait()
    assert (len(texture(ROCK).art_paths), texture(ROCK).tile_m) == (2, 7)


@pytest.mark.full_drawing
def test_painting_streams_a_texture_in_and_the_window_counts_it_and_names_a_missing_one(
    start_editor, tmp_path, monkeypatch
):
    monkeypatch.setattr(Renderer, "warm_up", lambda *arguments: 1.0)
    world = import_texture(WORLD, save_image(tmp_path / "paving.png", RED_AND_BLUE), material="rock")
    world = import_texture(world, save_image(tmp_path / "gone.png", stripes(1, 2)), material="dry-grass")
    save_world(world, tmp_path / "world")
    (tmp_path / "world/art/ground/gone.png").unlink()
    designer = start_editor(tmp_path / "world")
    designer.qtbot.waitUntil(lambda: "art/ground/gone.png is missing" in designer.editor.notices.label.text())
    samples = designer.editor.component(StreamingMonitor).samples

    def texture_mb():
        return sum(use.nbytes for use in samples[-1].statistics.uses if use.kind == "ground textures") / 2**20

    designer.qtbot.waitUntil(lambda: bool(samples))
    before_mb = texture_mb()
    on_worker = designer.editor.viewport.renderer.allocator.allocate(4, 2, at_once=False)
    assert isinstance(on_worker.result(), StorageTexture) == designer.editor.viewport.renderer.software
    designer.press("Shift+M")
    designer.choose_material(ROCK)
    designer.click(64, 64)
    assert shows_stripes(designer)
    designer.qtbot.waitUntil(lambda: texture_mb() > before_mb + 10)
    assert not designer.editor.notices.label.isVisible()


def test_the_normal_map_that_is_offered_is_the_one_named_for_the_colour_image(tmp_path):
    for name in ("rock2_alb_ht", "rock2_nrm_rgh", "rock23_alb_ht", "sand", "sand_normal", "mud", "mud_n", "mud_nrm"):
        (tmp_path / f"{name}.png").touch()
    offered = [normal_beside(tmp_path / f"{name}.png") for name in ("rock2_alb_ht", "sand", "rock23_alb_ht", "mud")]
    assert offered == [tmp_path / "rock2_nrm_rgh.png", tmp_path / "sand_normal.png", None, None]
