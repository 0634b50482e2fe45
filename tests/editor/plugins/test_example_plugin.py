"""The example plug-in, installed with pip, in the real window and on the command line."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from pyrelago.editor.features.problems.checker import ProblemChecker
from pyrelago.editor.registry.registry import plugin_registry
from tests.commands import pyrelago
from tests.support import ROOT


@pytest.fixture(scope="module")
def site_packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pip")
    source = shutil.copytree(ROOT / "examples/plugin", folder / "source")
    options = "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", folder / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True, capture_output=True)
    return folder / "site"


@pytest.fixture
def installed(site_packages):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site_packages)
        plugin_registry().rescan()
        yield
    plugin_registry().rescan()


def test_it_adds_a_brush_a_panel_a_check_and_an_exporter_to_the_window(installed, start_editor, hillside, tmp_path):
    def steep_objects():
        checker = designer.session.extension(ProblemChecker)
        designer.qtbot.waitUntil(lambda: checker.checked is designer.session.world, timeout=60_000)
        return [(result.subject, result.message) for result in checker.results if result.kind == "steep"]

    designer = start_editor(hillside)
    assert [(plugin.name, plugin.origin) for plugin in plugin_registry().outside] == [
        ("terraces", "pyrelago-terraces 1.0.0")
    ]

    designer.press("Ctrl+T")
    designer.enter(designer.window.tool_panel.forms[designer.editor.toolbox.current].boxes["step_m"], 10)
    designer.drag((60, 120), (90, 120))
    assert [designer.value_at("height", x, 120) for x in (62, 66, 74, 78)] == [40, 40, 50, 50]
    designer.press("Ctrl+Z")
    assert [designer.value_at("height", x, 120) for x in (62, 66, 74, 78)] == [41, 43, 47, 49]

    designer.press("Ctrl+E")
    designer.export(tmp_path / "out", "S")
    designer.wait()
    assert json.loads((tmp_path / "out/island/slopes.json").read_text()) == {"barn-1": 26.6}

    designer.press("F10")
    assert steep_objects() == [("barn-1", "It stands on a slope of 27°.")]
    designer.command("slopes panel")
    assert designer.panel("slopes").count.text() == "Objects on this island: 1"
    designer.click_on(designer.panel("slopes").button)
    designer.wait()
    assert designer.session.document.undo_label == "Level steep objects"
    designer.press("F10")
    assert steep_objects() == []


def test_its_check_and_its_exporter_work_on_the_command_line(site_packages, hillside, tmp_path):
    path = os.pathsep.join(filter(None, [str(site_packages), os.environ.get("PYTHONPATH")]))
    checked = pyrelago("check", hillside, status=1, fresh=True, PYTHONPATH=path)
    assert "It stands on a slope of 27°." in checked.stdout
    pyrelago("export", hillside, tmp_path / "out", "--target", "slopes", fresh=True, PYTHONPATH=path)
    assert json.loads((tmp_path / "out/island/slopes.json").read_text()) == {"barn-1": 26.6}
