"""A save that is killed, or runs out of room, at any step."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pyrelago.world import open_world, save_world
from tests.support import contents, files_in, lit, rough_world

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def interrupted(harm, tmp_path):
    folders = [tmp_path / name for name in ("old", "new", "tries")]
    subprocess.run([sys.executable, Path(__file__).with_name("interrupted_saves.py"), harm, *folders], check=True)
    return sorted((tmp_path / "tries").iterdir())


@pytest.mark.parametrize("harm", ["kill", "full disk"])
def test_the_folder_holds_the_old_world_or_the_new(harm, tmp_path):
    old, new = rough_world(1, (70, 40), 8), rough_world(2, (70, 40), 8).with_scenario(lit((1, 1)))
    save_world(old, tmp_path / "old")
    save_world(new, tmp_path / "new")
    tries = interrupted(harm, tmp_path)
    outcomes = [[contents(old), contents(new)].index(contents(open_world(folder))) for folder in tries]
    assert outcomes.count(0) > 30
    assert outcomes.count(1) > 8
    for folder in tries:  # the next save clears away whatever was left
        save_world(new, folder)
        assert files_in(folder) == files_in(tmp_path / "new")


def test_a_killed_first_save_can_be_made_again(tmp_path):
    new = rough_world(2, (20, 20), 8)
    save_world(new, tmp_path / "new")
    for folder in interrupted("kill", tmp_path):
        save_world(new, folder)
        assert files_in(folder) == files_in(tmp_path / "new")
