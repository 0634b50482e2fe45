"""The designer's main job from end to end, in the real window."""

import json

import numpy as np
import pytest

from pyrelago.world import save_world
from tests.support import GRASS, ROCK, world_contents, world_of, write_raster

BEHIND_THE_BREAK = (560, 400)


def is_char(colour):
    return colour[1] < 95


def is_grass(colour):
    return colour[0] > colour[1] > max(colour[2] + 30, 110)


@pytest.mark.full_drawing
def test_import_paint_comb_ignite_play_scrub_break_undo_save_reopen_export(start_editor, qtbot, tmp_path):
    z, x = np.indices((200, 200))
    hills = (20_000 + 1500 * np.sin(x / 25) + 1500 * np.cos(z / 31)).astype(np.uint16)
    save_world(world_of((20, 20)), tmp_path / "other")
    designer = start_editor(tmp_path / "other")
    session = designer.session

    designer.press("Ctrl+N")
    designer.fill_in(write_raster(tmp_path / "hills.png", hills), 800, 2, "sand")
    designer.wait()
    assert session.island.grid.shape == (400, 400)
    assert designer.value_at("height", 0, 0) == pytest.approx(21_500 / 65_535 * 200, abs=0.01)
    assert not is_grass(designer.colour_at(*BEHIND_THE_BREAK) - [0, 0, -30])

    designer.press("M")
    designer.choose_material(GRASS)
    designer.press(*["]"] * 9)
    designer.drag((100, 400), (700, 400))
    assert designer.value_at("material", *BEHIND_THE_BREAK) == GRASS
    assert is_grass(designer.colour_at(*BEHIND_THE_BREAK))

    designer.press("C", "]", "]", "]", "]")
    designer.drag((60, 400), (740, 400))
    assert designer.value_at("wind", 400, 400) == pytest.approx([10, 0, 1], abs=0.5)

    designer.press("I")
    designer.drag((150, 400))
    unbroken_s = designer.arrival_at(*BEHIND_THE_BREAK)
    assert unbroken_s == pytest.approx(410 / 2.0, rel=0.15)

    designer.press(".", ".", "Space")
    qtbot.waitUntil(lambda: session.playhead.time_s > 500, timeout=60_000)
    designer.press("Space")
    assert is_char(designer.colour_at(*BEHIND_THE_BREAK))
    designer.scrub(500, 100)
    assert session.playhead.time_s == pytest.approx(100, abs=3)
    assert is_grass(designer.colour_at(*BEHIND_THE_BREAK))
    designer.scrub(100, 400)
    playhead_s = session.playhead.time_s
    unbroken = session.preview.fire.burn.arrival

    designer.press("M", *["["] * 13)
    designer.choose_material(ROCK)
    designer.drag((520, 310), (520, 490), (520, 500))
    assert 2 * unbroken_s < designer.arrival_at(*BEHIND_THE_BREAK) < np.inf  # late, but it does go round
    assert designer.arrival_at(520, 400) == np.inf
    assert is_grass(designer.colour_at(*BEHIND_THE_BREAK))
    assert is_char(designer.colour_at(430, 400))

    designer.press("Ctrl+Z")
    assert is_char(designer.colour_at(*BEHIND_THE_BREAK))
    assert session.preview.fire.burn.arrival.tobytes() == unbroken.tobytes()
    assert session.playhead.time_s == playhead_s
    assert [step.label for step in session.document.history.done] == ["Paint material", "Paint wind", "Add ignition"]

    designer.press("Ctrl+S")
    designer.fill_in(tmp_path / "level one")
    designer.wait()
    assert designer.window.windowTitle() == "level one – Pyrelago"
    saved = world_contents(session.world)
    designer.press("Ctrl+Q")
    assert not designer.window.isVisible()

    designer = start_editor(None)  # opens the last world
    assert world_contents(designer.session.world) == saved
    designer.press("Ctrl+E")
    designer.export(tmp_path / "game", "End")
    designer.wait()
    (island,) = json.loads((tmp_path / "game/level.json").read_text())["islands"]
    exported = np.fromfile(tmp_path / "game" / island["arrivals"]["fire"]["raw"], "<f4").reshape(400, 400)
    assert (exported == np.minimum(unbroken, np.float32(1e30))).all()
