"""Brush tips, ramps, and layers as the brushes' targets, with the mouse in the real window."""

import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.session.paint_targets import PaintTargets
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.brush_settings import BrushSettings
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.app.window.brush_options.tip_library import TipLibrary
from pyrelago.editor.features.sculpt.tool import SculptBrush
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world import Pathway, SculptLayer, open_world, put_modifier, save_world, sculpt
from pyrelago.world.core.layer import HEIGHT
from pyrelago.world.model.document import Document
from pyrelago.world.modifiers.core import recent
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.storage.files.stored_file import StoredFile
from tests.support import ROCK, scenario_at, world_of

CTRL = Qt.KeyboardModifier.ControlModifier
VIEW = ScenarioView(target=(150, 10, 150), distance_m=300, pitch_deg=60)
COLUMNS = np.indices((150, 150))[1]


@pytest.fixture
def designer(start_editor, tmp_path):
    """Ground at 10 m, with a step up to 30 m in the east."""
    world = world_of((150, 150), height=np.where(COLUMNS < 100, 10.0, 30.0))
    save_world(world.with_scenario(scenario_at(view=VIEW)), tmp_path / "world")
    yield start_editor(tmp_path / "world")
    user_settings().remove("brush_tips")


def open_tips(designer):
    designer.click_on(designer.window.tool_panel.tip_button)
    designer.wait()
    return QApplication.activePopupWidget()


def test_an_own_image_becomes_a_tip_and_a_ramp_is_seen_as_it_is_dragged(designer, tmp_path):
    file = tmp_path / "west half.png"
    Image.fromarray(np.where(COLUMNS < 75, 255, 0).astype(np.uint8)).save(file)
    designer.press("M")
    designer.choose_material(ROCK)
    designer.click_on(open_tips(designer).add)
    designer.fill_in(file)
    designer.wait()
    designer.click(100, 80)
    assert [designer.value_at("material", x, 100) == ROCK for x in (80, 120)] == [True, False]
    assert TipLibrary(designer.session.workers, designer.window).own_files == [file]

    tips = open_tips(designer)
    assert tips.tiles.currentItem().text() == "west half"
    designer.click_on(tips.switches["follows_stroke"], tips.switches["follows_stroke"].rect().topLeft() + QPoint(6, 8))
    tips.close()
    designer.drag((60, 220), (140, 220))
    assert [designer.value_at("material", 100, z) == ROCK for z in (205, 235)] == [True, False]
    designer.click_on((tips := open_tips(designer)).forget)
    assert (tips.tiles.currentItem().text(), designer.window.tool_panel.tip_button.tip.is_round) == ("Round", True)
    tips.close()

    def look():
        seen.extend([designer.value_at("height", 180, 150), designer.window.readout.text()])

    seen = []
    designer.press("Z")
    designer.choose("ramp")
    pixels = [designer.pixel(*place) for place in ((120, 150), (240, 270), (240, 150))]
    designer.drag_on(designer.view, pixels, before_release=look)
    assert seen[0] == pytest.approx(20, abs=0.3)
    assert seen[1].startswith("Ramp from 10.0 to 30.0 m over 1")
    assert designer.value_at("height", 190, 230) == 10
    assert designer.session.document.history.done[-1].label == "Sculpt: ramp"


@pytest.fixture
def layered_folder(tmp_path, monkeypatch):
    """A saved world with two sculpt layers. Their files and the base's do not stay in memory."""
    monkeypatch.setattr(recent, "MAX_RECENT_BYTES", 0)
    world = world_of((150, 150))
    for name in ("low", "high"):
        world = sculpt(put_modifier(world, SculptLayer(name=name)), "raise", [(150, 150)], metres=2, on=name)
    save_world(world.with_scenario(scenario_at(view=VIEW)), tmp_path)
    return tmp_path


def sculpt_in_the_middle(session, layer_id):
    session.workers.finish()
    session.extension(PaintTargets).choose(HEIGHT, layer_id)
    pixel = session.camera.pixel((150, 14, 150), (800, 600))
    SculptBrush(session, BrushSettings()).press(Pointer(pixel, (800, 600), session.camera, session.ground)).end()
    return session.island.height.value(75, 75)


@pytest.mark.parametrize("layer_id", ["", "low"])
def test_a_stroke_has_a_worker_read_the_base_and_the_layers(layered_folder, workers, monkeypatch, layer_id):
    def watched(*arguments):
        readers.append(threading.current_thread())
        return read(*arguments)

    session = Session(workers, Document(open_world(layered_folder), layered_folder))
    workers.finish()
    readers = []
    read = StoredFile.read
    monkeypatch.setattr(StoredFile, "read", watched)
    assert sculpt_in_the_middle(session, layer_id) == pytest.approx(19, abs=0.01)
    assert readers
    assert threading.main_thread() not in readers


def test_a_stroke_on_a_damaged_layer_names_the_file_and_changes_nothing(layered_folder, workers):
    session = Session(workers, Document(open_world(layered_folder), layered_folder))
    workers.finish()
    (file,) = layered_folder.rglob("low.sculpted.*")
    file.write_bytes(b"oops")
    errors = []
    session.failed.connect(errors.append)
    assert sculpt_in_the_middle(session, "low") == 14
    assert file.name in str(errors[0])
    assert not session.document.modified


def paint_on(designer, name):
    layers = designer.window.tool_panel.target_chooser.layers
    designer.click_on(layers)
    listed = layers.view()
    listed.setCurrentIndex(listed.model().index(layers.findText(name), 0))
    designer.qtbot.keyClick(listed, Qt.Key.Key_Return)


def test_paint_under_a_road_is_told_of_and_goes_over_it_on_a_layer_and_holes_are_cut(designer):
    session = designer.session
    chooser = designer.window.tool_panel.target_chooser
    road = Pathway(name="road", points=[(20, 150), (180, 150)], width_m=12)
    session.document.edit("Add path", put_modifier(session.world, road))
    designer.press("M")
    designer.choose_material(ROCK)
    designer.click(100, 150)
    assert designer.value_at("material", 100, 150) != ROCK
    assert designer.window.readout.text().startswith("The path “road” hides part of that stroke. To paint over it")
    paint_on(designer, "New layer")
    designer.click(100, 150)
    assert (chooser.layers.currentText(), designer.value_at("material", 100, 150)) == ("paint-1", ROCK)
    assert "hides" not in designer.window.readout.text()
    designer.click_on(chooser.erase)
    designer.click(100, 150)
    assert designer.value_at("material", 100, 150) != ROCK

    designer.press("Z")
    assert [chooser.layers.itemText(index) for index in range(chooser.layers.count())] == ["Base", "New layer"]
    paint_on(designer, "New layer")
    designer.click(100, 60)
    paint_on(designer, "Base")
    designer.choose("flatten")
    designer.drag((100, 60), (230, 60))
    assert [session.island.base.height.value(30, column) for column in (50, 115)] == [10, 10]
    assert designer.value_at("height", 100, 60) == pytest.approx(15, abs=0.1)

    session.selection.select(SelectedModifier("sculpt-1"))
    assert chooser.layers.currentText() == "sculpt-1"

    designer.press("Shift+O")
    designer.drag((60, 220), (140, 220))
    designer.click(100, 220, held=CTRL)
    assert [designer.value_at("holes", x, 220) for x in (70, 100, 130)] == [True, False, True]
    assert list(session.island.stack.by_name) == ["road", "paint-1", "sculpt-1", "holes-1"]
    designer.press("Ctrl+Z", "Ctrl+Z")
    assert "holes-1" not in session.island.stack.by_name
