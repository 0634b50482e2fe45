"""A plug-in's checks: they run as the built-in ones do, and one that fails stops no other."""

import json
from xml.etree import ElementTree

import pytest

from pyrelago.editor.checks import check_world, reports
from pyrelago.editor.checks.runner import run_validators
from pyrelago.editor.registry.preferences import PluginPreferences, save_preferences
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world import InputError, save_world
from pyrelago.world.core.progress import CancelledError, no_progress
from tests.commands import pyrelago
from tests.support import with_island_copy, with_placements, world_of


def check_that(body, arguments='"tidy"'):
    return f"""
        import numpy as np

        def find(job, island):
            {body}

        @hookimpl
        def pyrelago_checks():
            yield Check({arguments}, for_island=find)
    """


UNTIDY = check_that('yield Result("tidy", island.name, "It is untidy.", place=np.float32([3, 4]))')


@pytest.fixture
def world():
    """Two islands, the first with one floating object."""
    floating = with_placements(world_of((20, 20)), ("hay", 9, 9, {"lift_m": 3}))
    return with_island_copy(floating, "twin", (500.0, 0.0))


def kinds(results):
    return [result.kind for result in results]


def test_it_runs_for_a_script_and_for_the_panel_and_can_be_skipped(world, write_plugin):
    write_plugin(UNTIDY)
    assert kinds(check_world(world)) == ["floating", "tidy", "tidy"]
    assert list(run_validators(world, {}, no_progress)) == check_world(world)
    assert kinds(check_world(world, skip=["tidy"])) == ["floating"]
    save_preferences(PluginPreferences())
    plugin_registry().rescan()
    with pytest.raises(InputError, match="no check called 'tidy'"):
        check_world(world, skip=["tidy"])


def test_the_command_reports_it_in_json_and_junit(world, tmp_path, write_plugin):
    save_world(world, tmp_path / "world")
    options = "--skip", "floating", "--json", "--junit", tmp_path / "report.xml"
    write_plugin(UNTIDY)
    done = pyrelago("check", tmp_path / "world", *options, status=1)
    problems = json.loads(done.stdout)["problems"]
    assert [(problem["subject"], problem["place"]) for problem in problems] == [("island", [3, 4]), ("twin", [3, 4])]
    assert ElementTree.parse(tmp_path / "report.xml").find(".//failure/..").get("name") == "tidy"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("raise SystemExit(0)", "SystemExit"),
        ('yield "untidy"', "not a Result"),
        ('yield Result("rule", "x", "y")', "not among its kinds"),
        ('yield Result("tidy", island, "y")', "subject is not a string"),
    ],
)
def test_one_that_raises_or_gives_nonsense_is_disabled_and_fails_once_by_name(world, write_plugin, body, reason):
    plugin = write_plugin(check_that(body))
    results = check_world(world)
    assert kinds(results) == ["floating", "tidy"]
    assert (results[1].passed, results[1].subject, plugin.is_enabled) == (False, "studio", False)
    assert results[1].message.startswith("The plug-in studio is disabled")
    assert reason in results[1].message
    assert b"The plug-in studio is disabled" in reports.as_junit(results)
    assert kinds(check_world(world)) == ["floating", "plugin"]


def test_one_that_raises_fails_the_command(tmp_path, write_plugin):
    save_world(world_of((20, 20)), tmp_path / "world")
    write_plugin(check_that("return 1 / 0"))
    done = pyrelago("check", tmp_path / "world", status=1, traceback=True)
    assert "FAIL  studio (tidy)" in done.stdout
    assert "warning: The plug-in studio is disabled" in done.stderr


def test_one_that_refuses_a_world_stays_enabled(world, write_plugin):
    plugin = write_plugin(check_that('raise InputError("It has no harbour.")'))
    assert check_world(world)[1].message == "It cannot be checked. It has no harbour."
    assert plugin.is_enabled


def test_cancelling_disables_nothing(world, write_plugin):
    def cancel(stage, share):
        if stage == "Tidying":
            raise CancelledError

    plugin = write_plugin(check_that('job.progress("Tidying", 0)'))
    with pytest.raises(CancelledError):
        check_world(world, progress=cancel)
    assert plugin.is_enabled


def test_a_fix_that_gives_no_world_disables_its_plugin(world, write_plugin):
    source = check_that('yield Result("tidy", "x", "y", fix=Fix("Tidy up", lambda world: None))')
    write_plugin(source)
    with pytest.raises(InputError, match=r"studio is disabled.*not a World"):
        check_world(world)[1].fix.apply(world)


@pytest.mark.parametrize("arguments", ['"rule"', '"buried"', '"tidy", kinds=("mesh",)'])
def test_it_cannot_take_a_built_in_checks_name(world, write_plugin, arguments):
    plugin = write_plugin(check_that("return ()", arguments))
    assert kinds(check_world(world)) == ["floating", "plugin"]
    assert "which is taken" in plugin.error
