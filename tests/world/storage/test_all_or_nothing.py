"""A save or an autosave that is killed, or runs out of room, at any step; and a folder that is read-only."""

import itertools
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from pyrelago.world import InputError, World, open_world, save_world
from tests.commands import pyrelago, run_main_of
from tests.git import Team
from tests.support import ROOT, edit_json, files_in, rough_world, scenario_at, world_contents

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def small_world(seed):
    """Return a world of few files, since each file is several steps at which a save may fail."""
    world = rough_world(seed, (20, 20), 8)
    island = world.island().with_values(material=world.island().material.read() % 2)
    return World((island,), world.palette[:2])


def run_interrupted_saves(failure, tmp_path, kind="save"):
    folders = [tmp_path / name for name in ("old", "new", "tries")]
    run_main_of("tests.world.storage.interrupted_saves", failure, *folders, kind)
    return sorted((tmp_path / "tries").glob("*/"))


@pytest.mark.parametrize("failure", ["kill", "full disk"])
@pytest.mark.parametrize("kind", ["save", "autosave"])
def test_the_folder_holds_the_old_world_or_the_new(failure, kind, tmp_path):
    old = small_world(1).with_scenario(scenario_at((1, 1), name="old"))
    new = small_world(2).with_scenario(scenario_at((1, 1)))
    save_world(old, tmp_path / "old")
    save_world(new, tmp_path / "new")
    attempts = run_interrupted_saves(failure, tmp_path, kind)
    assert world_contents(open_world(tmp_path / "new")) == world_contents(new)
    expected = [world_contents(old), world_contents(new)]
    outcomes = [expected.index(world_contents(open_world(folder))) for folder in attempts]
    new_files = files_in(tmp_path / "new")
    assert outcomes.count(0) > 15
    assert outcomes.count(1) > 8
    for folder in attempts if kind == "save" else ():  # the next save clears away whatever was left
        save_world(new, folder)
        assert files_in(folder) == new_files


def test_a_killed_first_save_can_be_made_again(tmp_path):
    new = small_world(2)
    save_world(new, tmp_path / "new")
    for folder in run_interrupted_saves("kill", tmp_path):
        save_world(new, folder)
        assert files_in(folder) == files_in(tmp_path / "new")


READ_ONLY = """
import os, sys
from pyrelago.world import InputError, open_world, save_world, sculpt
world = sculpt(open_world(sys.argv[1] + "/world"), "raise", [(9, 9)])
save_world(world, sys.argv[1] + "/warm")  # so that all is imported
if os.getuid() == 0:  # who may write anywhere; the other cannot even make a lock
    os.setuid(65534)
try:
    save_world(world, sys.argv[1] + "/world")
except InputError as error:
    print(error)
save_world(world, sys.argv[1] + "/elsewhere")
"""


def test_a_read_only_folder_is_left_as_it_was_and_the_work_saves_elsewhere():
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o777)
        save_world(rough_world(1, (70, 40), 8), folder / "world")
        before = files_in(folder / "world")
        for path in (folder / "world", *(folder / "world").rglob("*")):
            path.chmod(0o555)
        assert "Permission denied" in pyrelago(folder, code=READ_ONLY).stdout
        assert files_in(folder / "world") == before
        assert files_in(folder / "elsewhere") == files_in(folder / "warm") != before


def test_an_upgrade_that_is_killed_leaves_the_old_format_or_the_new(tmp_path):
    folder = shutil.copytree(ROOT / "tests/data/format-7", tmp_path / "old")
    edit_json(folder / "world.json", palette=[{"name": "dry-grass"}])
    old = open_world(folder)
    save_world(new := replace(old, budgets=old.budgets.replace(gpu_gb=1)), tmp_path / "new")
    expected = [world_contents(old), world_contents(new)]
    outcomes = [
        expected.index(world_contents(open_world(folder))) for folder in run_interrupted_saves("kill", tmp_path)
    ]
    assert set(outcomes) == {0, 1}


def test_a_commit_in_the_middle_of_a_save_holds_the_new_world_and_a_reset_is_not_mixed_with_it(tmp_path, monkeypatch):
    team = Team(tmp_path / "team", rough_world(1, (70, 40), 8))
    new = rough_world(2, (70, 40), 8)
    moves = itertools.count()
    move = Path.replace
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", lambda file, target: move(file, target if next(moves) < 2 else tmp_path))
        with pytest.raises(InputError, match="is saved, but not all of its files are in their places"):
            save_world(new, team.folder)
    reset = Team(shutil.copytree(team.top, tmp_path / "reset"))
    reset.git("reset", "--hard")
    with pytest.raises(InputError, match=r"was interrupted, and .* has been changed since"):
        open_world(reset.folder)
    team.commit()
    team.git("clone", "--config", "core.autocrlf=true", ".", tmp_path / "clone")
    assert world_contents(open_world(tmp_path / "clone/level")) == world_contents(new)


def test_a_journal_cannot_reach_other_files(tmp_path):
    save_world(rough_world(1, (9, 9)), folder := tmp_path / "world")
    (tmp_path / "thesis.txt").write_text("mine")
    (folder / "unfinished-save").mkdir()
    (folder / "unfinished-save/plan.json").write_text('{"moves": [], "removals": ["../thesis.txt"]}')
    with pytest.raises(InputError, match="not one of a world's files"):
        open_world(folder)
    assert (tmp_path / "thesis.txt").exists()
