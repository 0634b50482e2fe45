"""What commands say of plug-ins that cannot be loaded, and what they leave unloaded."""

import json

import pytest

from pyrelago.world import save_world
from tests.commands import pyrelago
from tests.support import world_of

BROKEN = 'raise InputError("it has no licence.")'
DISABLED = "The plug-in studio is disabled: it has no licence."


@pytest.fixture
def world(tmp_path):
    save_world(world_of((20, 20)), tmp_path / "world")
    return tmp_path / "world"


def test_a_disabled_plugin_is_a_warning_from_the_commands_that_use_plugins(world, tmp_path, write_plugin):
    write_plugin(BROKEN)
    checked = pyrelago("check", world, "--json", status=1)
    assert (json.loads(checked.stdout)["passed"], checked.stderr) == (False, f"warning: {DISABLED}\n")
    assert pyrelago("export", world, tmp_path / "level").stderr == f"warning: {DISABLED}\n"
    assert pyrelago("info", world).stderr == ""


def test_each_plugin_that_cannot_give_its_checks_fails_the_check(world, write_plugin):
    write_plugin("1 / 0", "early")
    write_plugin("@hookimpl\ndef pyrelago_checks(): 1 / 0", "late")
    problems = json.loads(pyrelago("check", world, "--json", status=1, traceback=True).stdout)["problems"]
    assert [(problem["kind"], problem["subject"]) for problem in problems] == [("plugin", "early"), ("plugin", "late")]


def test_an_unknown_target_or_check_names_the_disabled_plugin_once(world, tmp_path, write_plugin):
    write_plugin(BROKEN)
    for words in (("export", world, tmp_path / "level", "--target", "ours"), ("check", world, "--skip", "ours")):
        (line,) = pyrelago(*words, status=2).stderr.splitlines()
        assert line.startswith("error: There is no ")
        assert line.endswith(DISABLED)


def test_checking_and_exporting_never_load_qt(world, tmp_path):
    code = """
import sys
from pyrelago.editor.cli import app

world, level = sys.argv[1:]
app(["check", world], standalone_mode=False)
app(["export", world, level, "--target", "godot"], standalone_mode=False)
print("PySide6" in sys.modules)
"""
    assert pyrelago(world, tmp_path / "level", code=code).stdout.endswith("\nFalse\n")
