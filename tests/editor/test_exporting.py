"""Exporting, and playing in Godot, from the real window."""

from pyrelago.editor.export.godot.launch import LOG_NAME
from pyrelago.world import save_world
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
    assert ": 0 of" in notice.text()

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
