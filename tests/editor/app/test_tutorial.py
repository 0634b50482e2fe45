"""docs/tutorial.md, in the real window and then in Godot. With PYRELAGO_PICTURES set, it saves its pictures."""

import os
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QToolButton

from pyrelago.editor.features.welcome.hints import Hints
from pyrelago.editor.features.welcome.start_screen import StartScreen
from pyrelago.editor.scene.camera import Camera
from pyrelago.world import flat_world, open_world, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.terrain.surface import height_at
from tests.commands import run_example
from tests.godot.engine import run_script
from tests.godot.screenshot import godot_pictures
from tests.support import species_of_plants

PICTURES = os.environ.get("PYRELAGO_PICTURES")
SITE = ScenarioView(target=(700, 8, 800), distance_m=260, bearing_deg=350, pitch_deg=35)
STREET = ScenarioView(target=(700, 12, 802), distance_m=95, bearing_deg=335, pitch_deg=24)


def picture(designer, name):
    designer.wait()
    if PICTURES:
        designer.editor.notices.post("")
        designer.picture()
        with designer.looking():
            (QApplication.activeModalWidget() or designer.window).grab().save(f"{PICTURES}/{name}.jpg", quality=85)


def test_a_level_is_built_from_nothing_and_burns_in_godot(start_editor, tmp_path, monkeypatch):
    def click(*places, **how):
        for place in places:
            designer.click(*place, **how)
            designer.wait()

    def rename(name):
        designer.command("rename the scenario")
        designer.fill_in(name)

    monkeypatch.chdir(tmp_path)
    run_example("tutorial_files.py", tmp_path)
    save_world(flat_world(100), tmp_path / "last")
    designer = start_editor(tmp_path / "last")
    window = designer.window
    session = designer.session
    designer.press("Ctrl+Shift+O")
    designer.click_on(window.editor.component(StartScreen).buttons["new.heightmap"])
    source = designer.dialog.source
    designer.qtbot.keyClicks(source.file.edit, "hills.png")
    designer.click_on(source.ranged, QPoint(8, 8))
    for box, metres in ((source.low, "-45"), (source.high, "52")):
        box.selectAll()
        designer.qtbot.keyClicks(box, metres)
    assert "55% of it is under the sea" in designer.previewed().feedback.text()
    picture(designer, "1-land")
    designer.answer("Create")
    designer.wait()
    session.set_camera(Camera.from_view(SITE))
    designer.press("Z")
    designer.choose("flatten")
    designer.drag((700, 800), (660, 800), (760, 800))
    designer.press("M", "]", "]", "]")
    designer.drag((640, 810), (770, 800))
    designer.click_on(window.editor.component(Hints).findChild(QToolButton))

    designer.press("J")
    click((600, 850), (660, 812), (740, 812), (800, 770))
    picture(designer, "2-road")
    designer.press("Esc", "Shift+P")
    designer.click_on(window.tool_panel.commands["plants.fill"])
    designer.answer("Fill")
    designer.wait()
    designer.drop(tmp_path / "cypress.obj")
    designer.answer("Import")
    designer.wait()
    designer.enter(window.tool_panel.forms[window.editor.toolbox.current].boxes["size_m"], 24)
    designer.drag((600, 836), (640, 806))
    designer.drag((745, 798), (780, 770))
    designer.drag((750, 828), (790, 796))
    picture(designer, "3-tree")

    session.set_camera(Camera.from_view(STREET))
    designer.press("B")
    click((678, 800))
    designer.press(*["Ctrl+D"] * 3)
    for prefab, place in (("hay", (714, 803)), ("barn", (724, 798))):
        designer.choose_asset(prefab)
        click(place)
    designer.press("Ctrl+G", "V")
    picture(designer, "4-hamlet")

    designer.press("Ctrl+B", "I")
    click((625, 785))
    for name, value in (("speed_m_s", 5), ("bearing_deg", 90)):
        designer.enter(window.editor.panels.widget("wind").form.boxes[name], value)
    rename("grassfire")
    designer.wait()
    session.playhead.seek(time_s := min(session.preview.fire.burn.objects.values()) + 40)
    picture(designer, "5-fire")
    designer.command("copy of the scenario")
    rename("arson")
    designer.qtbot.mouseClick(
        designer.view,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ControlModifier,
        designer.pixel(*session.scenario.ignitions[0].ends[0][::2]) - QPoint(0, 15),
    )
    click((724, 798))
    arson = session.preview.fire.burn.objects
    designer.press("Ctrl+S")
    designer.fill_in(tmp_path / "hamlet")
    designer.wait()
    designer.press("Ctrl+E")
    designer.export(tmp_path / "game", "Home")
    designer.wait()

    world = open_world(tmp_path / "hamlet")
    assert [(one.name, len(one.ignitions)) for one in world.scenarios] == [("grassfire", 1), ("arson", 1)]
    assert (len(world.island().objects.placements), list(world.island().paths.by_name)) == (6, ["road-1"])
    assert (species_of_plants(world) == "cypress").sum() > 20
    assert world.prototypes[-1].traits.combustibility == 0.7
    played = run_script(
        tmp_path / "game", 'level.play_scenario("arson")\nlevel.advance(40.0)\nresult = level.object_ignitions()'
    )
    assert next(iter(arson)).startswith("barn-1/")
    assert played == {id: at_s for id, at_s in arson.items() if at_s <= 40}
    if PICTURES:
        view = {
            "eye": (712, height_at(world.island(), 712, 822) + 3, 822),
            "bearing": 318,
            "pitch": -4,
            "hour": 16,
            "size": (1366, 600),
        }
        (in_godot,) = godot_pictures(tmp_path / "game", "grassfire", [time_s], **view)
        Image.fromarray(in_godot).save(Path(PICTURES) / "6-godot.jpg", quality=85)
