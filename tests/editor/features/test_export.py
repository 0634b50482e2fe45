"""Exporting, and playing in Godot, from the real window."""

import shutil
import socket
import sys
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.export.godot.launcher import LOG_NAME, find_godot
from pyrelago.editor.features.game.link.linked_game import LinkedGame
from pyrelago.editor.features.game.link_control import LinkControl
from pyrelago.editor.features.game.play import GodotLauncher
from pyrelago.world import InputError, save_world
from pyrelago.world.edits.game_scenes import link_godot_project
from pyrelago.world.scenario.scenario import ScenarioView
from tests.support import scenario_at, with_island_copy, world_of

VIEW = ScenarioView(target=(60, 10, 80), distance_m=120, bearing_deg=30, pitch_deg=40)
OWN_GAME = {
    "project.godot": """config_version=5
[application]
run/main_scene="res://main.tscn"
[rendering]
renderer/rendering_method="gl_compatibility"
""",
    "main.tscn": """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[ext_resource type="PackedScene" path="res://level/level.tscn" id="2"]
[node name="Main" type="Node3D"]
script = ExtResource("1")
[node name="Level" parent="." instance=ExtResource("2")]
""",
    "main.gd": """extends Node3D
func _ready():
    var asked = await $Level.link.stand_requested
    print("playing %s at %d s" % [$Level.playing, $Level.time_s])
    print("stand at %s facing %s" % asked)
    get_tree().quit()
""",
}


def test_one_key_exports_again_and_another_plays_in_godot_where_the_camera_looks(start_editor, qtbot, tmp_path):
    save_world(
        world_of((100, 100)).with_scenario(scenario_at((100, 100), view=VIEW, name="a 'fire' --x")), tmp_path / "world"
    )
    designer = start_editor(tmp_path / "world")
    notice = designer.editor.notices.label
    designer.press("Ctrl+Shift+E")
    designer.export(tmp_path / "game", "Home")
    designer.wait()
    assert (tmp_path / "game/level/level.tscn").exists()
    designer.press("Ctrl+Shift+E")
    designer.wait()
    assert " 0 written" in notice.text()

    user_settings().setValue("link/port", 0)
    designer.press("Ctrl+Shift+L")
    user_settings().remove("link")
    designer.press("F9")
    qtbot.waitUntil(lambda: designer.editor.component(GodotLauncher).game is not None, timeout=60_000)
    game = designer.editor.component(GodotLauncher).game
    try:
        assert game.args[4:] == ["--at=60.00,80.00,30.0", "--hour=16.0", "--scenario=a 'fire' --x", "--time=0.0"]
        log = tmp_path.joinpath(game.args[2], LOG_NAME)
        qtbot.waitUntil(lambda: "OpenGL" in log.read_text(), timeout=60_000)
        linked = designer.session.extension(LinkedGame)
        qtbot.waitUntil(lambda: linked.viewpoint == pytest.approx((60, 80), abs=0.1), timeout=60_000)
        designer.session.set_camera(replace(designer.session.camera, eye=(150, 15, 40)))
        designer.press("F9")
        qtbot.waitUntil(lambda: linked.viewpoint == pytest.approx((150, 40), abs=0.1), timeout=60_000)
        assert designer.editor.component(GodotLauncher).game is game
        assert game.poll() is None
    finally:
        game.kill()
        game.wait()


def test_play_from_here_exports_to_the_linked_project_and_tells_its_own_game_where_to_stand(
    start_editor, qtbot, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    project = tmp_path / "game"
    project.mkdir()
    for name, text in OWN_GAME.items():
        (project / name).write_text(text)
    world = with_island_copy(world_of((100, 100)), "far", (500.0, 0.0)).with_scenario(scenario_at((9, 9), view=VIEW))
    save_world(link_godot_project(world, "../game"), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.wait()
    designer.session.playhead.seek(7)
    designer.press("F9")
    qtbot.waitUntil(lambda: designer.editor.component(GodotLauncher).game is not None, timeout=60_000)
    game = designer.editor.component(GodotLauncher).game
    try:
        assert game.wait(60) == 0
    finally:
        game.kill()
    log = (tmp_path / "cache/pyrelago/play" / LOG_NAME).read_text()
    assert "playing test at 7 s\nstand at (60.0, 0.0, 80.0) facing 30.0" in log
    assert (project / "level/far/overview.res").exists()
    assert not {"game", LOG_NAME} & {path.name for path in project.iterdir()}


def test_export_again_and_play_keep_an_edited_file_and_pass_over_nothing_in_silence(
    start_editor, tmp_path, monkeypatch
):
    monkeypatch.setenv("GODOT", shutil.which("true"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    save_world(with_island_copy(world_of((40, 40)), "far", (500.0, 0.0)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.press("Ctrl+E")
    QTest.keyClicks(designer.dialog.focusWidget(), str(tmp_path / "game"))
    designer.press("Tab", "Home", "Tab", "End", "Return")
    designer.wait()
    designer.press("F9")
    designer.wait()
    for key, folder in (("Ctrl+Shift+E", tmp_path / "game"), ("F9", tmp_path / "cache/pyrelago/play")):
        (folder / "game/route.gd").write_text("mine")
        designer.press(key)
        assert "Kept game/route.gd: it has been edited." in designer.dialog.text()
        assert (folder / "game/route.gd").read_text() == "mine"
        designer.answer("Overwrite")
        designer.wait()
        assert (folder / "game/route.gd").read_text().startswith("extends")
        assert (folder / ".pyrelago-backup/1/game/route.gd").read_text() == "mine"

    world = designer.session.world
    others = tuple(one for one in world.islands if one.id != designer.session.island.id)
    designer.session.document.edit("Remove island", replace(world, islands=others, home=None))
    designer.wait()
    designer.press("Ctrl+Shift+E")
    assert "last exported is gone" in designer.editor.notices.label.text()
    designer.press("Escape")

    (tmp_path / "crashing").write_text("#!/bin/sh\nkill -KILL $$\n")
    (tmp_path / "crashing").chmod(0o755)
    monkeypatch.setenv("GODOT", str(tmp_path / "crashing"))
    designer.press("F9")
    assert "Godot stopped with status -9" in designer.dialog.text()
    assert "4.6" not in designer.dialog.text()
    assert {path.name for path in (tmp_path / "cache/pyrelago/play/level").glob("*/")} == {others[0].id, "textures"}
    designer.press("Escape")

    designer.command("Live link settings")
    designer.fill_in(" ", 0)
    assert "is not like 127.0.0.1" in designer.dialog.feedback.text()
    designer.press("Escape")
    with socket.create_server(("127.0.0.2", 0)) as taken:
        designer.command("Live link settings")
        designer.fill_in("127.0.0.2", taken.getsockname()[1])
    user_settings().remove("link")
    assert designer.editor.component(LinkControl).link.address.startswith("127.0.0.2:")
    assert "is taken" in designer.editor.notices.label.text()


def test_a_wrong_godot_variable_is_not_passed_over(monkeypatch, tmp_path):
    monkeypatch.setenv("GODOT", str(tmp_path / "godot"))
    with pytest.raises(InputError, match="GODOT is set to"):
        find_godot(sys.executable)
