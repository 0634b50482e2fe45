"""A save or an autosave that is killed, or runs out of room, at any step; and a folder that is read-only."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from pyrelago.world import open_world, save_world
from tests.commands import pyrelago
from tests.support import files_in, rough_world, scenario_at, world_contents

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def run_interrupted_saves(failure, tmp_path, kind="save"):
    folders = [tmp_path / name for name in ("old", "new", "tries")]
    subprocess.run(
        [sys.executable, Path(__file__).with_name("interrupted_saves.py"), failure, *folders, kind], check=True
    )
    return sorted((tmp_path / "tries").glob("*/"))


@pytest.mark.parametrize("failure", ["kill", "full disk"])
@pytest.mark.parametrize("kind", ["save", "autosave"])
def test_the_folder_holds_the_old_world_or_the_new(failure, kind, tmp_path):
    old = rough_world(1, (70, 40), 8)
    new = rough_world(2, (70, 40), 8).with_scenario(scenario_at((1, 1)))
    save_world(old, tmp_path / "old")
    save_world(new, tmp_path / "new")
    attempts = run_interrupted_saves(failure, tmp_path, kind)
    assert world_contents(open_world(tmp_path / "new")) == world_contents(new)
    outcomes = [
        [world_contents(old), world_contents(new)].index(world_contents(open_world(folder))) for folder in attempts
    ]
    assert outcomes.count(0) > 15
    assert outcomes.count(1) > 8
    for folder in attempts if kind == "save" else ():  # the next save clears away whatever was left
        save_world(new, folder)
        assert files_in(folder) == files_in(tmp_path / "new")


def test_a_killed_first_save_can_be_made_again(tmp_path):
    new = rough_world(2, (20, 20), 8)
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
