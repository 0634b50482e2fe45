"""The plain export, read as an engine would read it: from level.json alone."""

import errno
import itertools
import json
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import OpenEXR
import pytest
from PIL import Image

from pyrelago.editor.export.exporting import export
from pyrelago.editor.export.record import RECORD_NAME
from pyrelago.fire import burn
from pyrelago.world import Guard, InputError
from pyrelago.world.core.progress import CancelledError
from tests.support import files_in, rough_world, scenario_at, world_of

export_plain = partial(export, target="plain")
NAMES = ["../up", "..\\UP", "火"]


@pytest.fixture
def world():
    world = rough_world(0, (60, 90))
    for number, name in enumerate(NAMES):
        world = world.with_scenario(scenario_at((20 + 40 * number, 20), name=name))
    return world.with_scenario(scenario_at(name="unlit"))


def both_copies(folder, island, entry):
    raw = np.fromfile(folder / entry["raw"], np.dtype(entry["type"]).newbyteorder("<"))
    yield raw.reshape(island["rows"], island["columns"], entry["channels"])
    if entry["image"].endswith(".png"):
        yield np.atleast_3d(Image.open(folder / entry["image"]))
    else:
        channels = OpenEXR.File(str(folder / entry["image"]), separate_channels=True).channels()
        yield np.dstack([channels[name].pixels for name in "RGB"[: entry["channels"]]])


def test_the_presentation_and_the_guards_are_exported(world, tmp_path):
    world = replace(world, presentation=world.presentation.replace(near_m=9))
    export_plain(
        world.with_scenario(scenario_at(name="unlit", guards=[Guard(route=[(1, 2), (3, 4)])])), tmp_path / "level"
    )
    level = json.loads((tmp_path / "level/level.json").read_text(encoding="utf-8"))
    assert [level["presentation"][name] for name in ("near_m", "systems", "signal_s")] == [9, 128, 0.15]
    assert level["scenarios"][-1]["guards"] == [{"route": [[1, 2], [3, 4]], "speed_m_s": 1.4, "detection_m": 15}]


def test_every_map_holds_the_worlds_values(world, tmp_path):
    export_plain(world, tmp_path / "level")
    level = json.loads((tmp_path / "level/level.json").read_text(encoding="utf-8"))
    (island,) = level["islands"]
    assert (list(island["arrivals"]), list(island["layers"])) == (NAMES, ["height", "material", "flammability", "wind"])
    expected = [(entry, world.island().layers[name].read()) for name, entry in island["layers"].items()]
    for name, entry in island["arrivals"].items():
        arrival = burn(world, world.scenario(name)).arrival
        expected.append((entry, np.where(np.isinf(arrival), np.float32(level["unburnt_s"]), arrival)))
    for entry, values in expected:
        for copy in both_copies(tmp_path / "level", island, entry):
            assert (copy == np.atleast_3d(values)).all()
    assert level["palette"][0]["spread_m_s"] == 0.3
    assert [path.name for path in tmp_path.iterdir()] == ["level"]


def test_exporting_again_clears_its_own_stale_files_and_no_others(world, tmp_path):
    export_plain(world, tmp_path / "a")
    (tmp_path / "a/island/height.exr.import").write_text("Godot's")
    export_plain(world.without_scenario("火"), tmp_path / "a")
    export_plain(world.without_scenario("火"), tmp_path / "b")
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b") | {"island/height.exr.import": b"Godot's"}


def test_somebody_elses_file_is_never_replaced(world, tmp_path):
    (tmp_path / "level.json").write_text("mine")
    with pytest.raises(InputError, match="not written by an export"):
        export_plain(world, tmp_path)
    assert files_in(tmp_path) == {"level.json": b"mine"}


def test_a_cancelled_or_refused_export_leaves_the_last_one_whole(world, tmp_path):
    def cancel_late(stage, share):
        if stage == "Burning":
            raise CancelledError

    export_plain(world, tmp_path)
    before = files_in(tmp_path)
    with pytest.raises(CancelledError):
        export_plain(rough_world(1, (60, 90)).with_scenario(scenario_at((20, 20))), tmp_path, progress=cancel_late)
    with pytest.raises(InputError, match=r"'lost' cannot be exported.*off the island"):
        export_plain(world.with_scenario(scenario_at((-99, 0), name="lost")), tmp_path)
    assert files_in(tmp_path) == before


def test_a_failure_while_moving_in_leaves_the_last_one_whole(world, tmp_path, monkeypatch):
    export_plain(world, tmp_path)
    before = files_in(tmp_path)
    move = shutil.move
    calls = itertools.count()

    def failing(path, target):
        if next(calls) == 7:
            raise OSError(errno.EIO, "Input/output error")
        return move(path, target)

    monkeypatch.setattr(shutil, "move", failing)
    with pytest.raises(InputError, match="Cannot export"):
        export_plain(rough_world(1, (60, 90)), tmp_path)
    assert files_in(tmp_path) == before


def test_only_changed_regions_are_rewritten_and_the_games_own_files_never(tmp_path):
    world = world_of((600, 600))
    flammability = np.ones((600, 600))
    export(world, tmp_path, "godot")
    (tmp_path / "project.godot").write_text("my game")
    (tmp_path / "game/player.gd").write_text("my player")
    before = {path: path.stat().st_ino for path in tmp_path.rglob("*") if path.is_file()}
    flammability[300:310, 30:40] = 0
    result = export(world.with_island(world.island().with_values(flammability=flammability)), tmp_path, "godot")
    rewritten = {path.name for path, inode in before.items() if path.stat().st_ino != inode} - {RECORD_NAME}
    assert (rewritten, result.changed) == ({"region_1_0.res", "level.res"}, 2)
    export(world, tmp_path, "unity")
    assert [(tmp_path / name).read_text() for name in ("project.godot", "game/player.gd")] == ["my game", "my player"]
    assert (tmp_path / "level/level.res").exists()


def test_into_a_game_of_ones_own_it_adds_only_the_add_on_and_the_level_even_through_a_link(tmp_path):
    for folder in ("game", "shared"):
        (tmp_path / folder).mkdir()
    (tmp_path / "game/project.godot").write_text("my game")
    (tmp_path / "game/addons").symlink_to(tmp_path / "shared")
    assert [export(world_of((9, 9)), tmp_path / "game", "godot").changed > 0 for _ in range(2)] == [True, False]
    assert {path.name for path in (tmp_path / "game").iterdir()} == {"project.godot", "addons", "level", RECORD_NAME}


def test_another_target_leaves_a_games_add_on_and_level_and_a_copy_of_them_can_be_exported_over(tmp_path):
    export(world_of((9, 9)), tmp_path / "game", "godot")
    export_plain(world_of((9, 9)), tmp_path / "game")
    for name in ("addons", "level"):
        shutil.copytree(tmp_path / "game" / name, tmp_path / "mine" / name)
    (tmp_path / "mine/project.godot").write_text("my game")
    assert export(world_of((9, 9)), tmp_path / "mine", "godot").changed == 0
    assert export(world_of((12, 9)), tmp_path / "mine", "godot").changed > 0
    assert export(world_of((12, 9)), tmp_path / "game", "godot").changed > 0
