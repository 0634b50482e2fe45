"""Exporting, and playing in Godot, from the real window."""

import shutil
import sys

import pytest

from pyrelago.editor.export.godot.launch import LOG_NAME, find_godot
from pyrelago.editor.ui.settings import user_settings
from pyrelago.world import InputError, save_world
from pyrelago.world.scenario import View
from tests.support import lit, world_of

VIEW = View(target=(60, 10, 80), distance_m=120, bearing_deg=30, pitch_deg=40)


def test_one_key_exports_again_and_another_plays_in_godot_where_the_camera_looks(start_editor, qtbot, tmp_path):
    save_world(world_of((100, 100)).with_scenario(lit((100, 100), view=VIEW, name="a 'fire' --x")), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    notice = designer.window.notices.label
    designer.press("Ctrl+Shift+E")
    designer.export(tmp_path / "game", "Home")
    designer.wait()
    assert (tmp_path / "game/level/level.tscn").exists()
    designer.press("Ctrl+Shift+E")
    designer.wait()
    assert " 0 written" in notice.text()

    designer.press("F9")
    qtbot.waitUntil(lambda: designer.window.exports.game is not None, timeout=60_000)
    game = designer.window.exports.game
    try:
        assert game.args[4:] == ["--at=60.00,80.00,30.0", "--hour=16.0", "--scenario=a 'fire' --x", "--time=0.0"]
        log = tmp_path.joinpath(game.args[2], LOG_NAME)
        qtbot.waitUntil(lambda: "OpenGL" in log.read_text(), timeout=60_000)
        assert game.poll() is None
    finally:
        game.kill()
        game.wait()


def test_export_again_and_play_keep_an_edited_file_and_offer_to_overwrite_it(start_editor, tmp_path, monkeypatch):
    monkeypatch.setenv("GODOT", shutil.which("true"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    save_world(world_of((40, 40)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.press("Ctrl+E")
    designer.export(tmp_path / "game", "Home")
    designer.wait()
    designer.press("F9")
    designer.wait()
    for key, folder in (("Ctrl+Shift+E", tmp_path / "game"), ("F9", tmp_path / "cache/pyrelago/play")):
        (folder / "game/sky.gd").write_text("mine")
        designer.press(key)
        assert "Kept game/sky.gd: it has been edited." in designer.dialog.text()
        assert (folder / "game/sky.gd").read_text() == "mine"
        designer.answer("Overwrite")
        designer.wait()
        assert (folder / "game/sky.gd").read_text().startswith("extends")
        assert (folder / ".pyrelago-backup/1/game/sky.gd").read_text() == "mine"

    designer.command("Live link settings")
    designer.fill_in(" ", 0)
    assert "is not like 127.0.0.1" in designer.dialog.feedback.text()
    designer.press("Escape")
    designer.command("Live link settings")
    designer.fill_in("127.0.0.2", 0)
    user_settings().remove("link")
    assert designer.window.linking.link.address.startswith("127.0.0.2:")


def test_a_wrong_godot_variable_is_not_passed_over(monkeypatch, tmp_path):
    monkeypatch.setenv("GODOT", str(tmp_path / "godot"))
    with pytest.raises(InputError, match="GODOT is set to"):
        find_godot(sys.executable)
