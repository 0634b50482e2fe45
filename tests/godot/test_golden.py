"""The add-on against the golden vectors, in real Godot. tests/fire/golden is the Python's side."""

import shutil
from pathlib import Path

import pytest

from tests.fire.golden.vectors import RULES_FOLDER, golden_rules
from tests.fire.golden.worlds import golden_worlds
from tests.godot.engine import export_project, run_script


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """What golden.gd makes of every case, by rule. It is compared here, since Godot reads 17 digits inexactly."""
    project = tmp_path_factory.mktemp("golden")
    for name, world in golden_worlds().items():
        export_project(world, project)
        shutil.copytree(project / "level", project / "worlds" / name)
    shutil.copy(Path(__file__).with_name("golden.gd"), project)
    body = 'result = load("res://golden.gd").new(root).evaluate_folder(given.folder)'
    return run_script(project, body, bare=True, folder=str(RULES_FOLDER))


@pytest.mark.parametrize("rule", golden_rules(), ids=str)
def test_the_add_on_gives_the_golden_results(rule, results):
    rule.check(results[rule.name], rule.port_tolerance)
