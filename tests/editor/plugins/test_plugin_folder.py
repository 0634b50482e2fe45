"""The folder of plug-ins that the designer names, and the worlds from which code is never run."""

import re
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from pyrelago.editor.registry.preferences import PluginPreferences, load_preferences, preferences_path, save_preferences
from pyrelago.editor.registry.registry import plugin_registry
from tests.support import ROOT


def leave_mark(folder, mark):
    folder.mkdir(exist_ok=True)
    (folder / "marker.py").write_text(f"open({str(mark)!r}, 'w').close()")


def test_the_manuals_plugins_work_from_a_folder_named_in_the_dialog(start_editor, hillside, write_plugin, tmp_path):
    manual = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
    for number, source in enumerate(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)):
        (tmp_path / f"plugins/manual{number}.py").write_text(source, encoding="utf-8")
    designer = start_editor(hillside)
    designer.command("plug-ins")
    designer.fill_in(tmp_path / "plugins")
    assert (len(plugin_registry().outside), plugin_registry().errors) == (4, [])

    designer.command("count the objects")
    assert designer.editor.notices.label.text() == "1 on island"
    plain = designer.picture()
    designer.command("object rings")
    assert (designer.picture() != plain).any()
    (tmp_path / "more.barns").write_text("20 20\n60 20\n")
    designer.drop(tmp_path / "more.barns")
    designer.qtbot.waitUntil(lambda: len(designer.session.island.objects.placements) == 3, timeout=30_000)
    designer.wait()
    designer.press("Ctrl+T")
    designer.drag((60, 120), (90, 120))
    assert designer.value_at("flammability", 70, 120) == 0.5

    designer.command("plug-ins")
    listed = designer.dialog.findChild(QListWidget)
    for line in range(listed.count()):
        listed.item(line).setCheckState(Qt.CheckState.Unchecked)
    designer.answer("Apply")
    designer.qtbot.waitUntil(lambda: "count" not in designer.editor.actions)
    assert designer.editor.toolbox.current.label == "Ignite"
    assert len(load_preferences().switched_off) == 4


def test_opening_a_world_runs_no_code_in_it(start_editor, hillside, tmp_path):
    leave_mark(hillside / "plugins", tmp_path / "ran")
    designer = start_editor(hillside)
    designer.command("plug-ins")
    designer.fill_in(hillside / "plugins")
    assert "code in a world's folder is never run" in designer.dialog.feedback.text()
    assert not (tmp_path / "ran").exists()


def test_running_the_module_in_a_worlds_folder_imports_nothing_from_it(hillside):
    (hillside / "typer.py").write_text("raise SystemExit(7)")
    subprocess.run(
        [sys.executable, "-m", "pyrelago.editor", "--version"], cwd=hillside, check=True, capture_output=True
    )


def test_a_mended_package_is_read_afresh_and_can_move_to_another_folder(start_editor, hillside, write_plugin, tmp_path):
    def apply(folder):
        designer.command("plug-ins")
        designer.fill_in(folder)
        designer.wait()

    package = tmp_path / "plugins/kit"
    package.mkdir()
    (package / "words.py").write_text("TEXT = None")
    (package / "__init__.py").write_text("""
from pyrelago.editor.plugins import *
from . import words

@hookimpl
def pyrelago_commands(editor):
    yield MenuSection("Tools", [Command("kit", words.TEXT, print)])
""")
    designer = start_editor(hillside)
    apply(package.parent)
    assert "Command.text cannot be None" in plugin_registry().errors[0]
    (package / "words.py").write_text("TEXT = 'Mended'")
    for folder in (package.parent, shutil.copytree(package.parent, tmp_path / "moved")):
        apply(folder)
        assert (plugin_registry().errors, designer.editor.actions.title("kit")) == ([], "Mended")


def test_two_plugins_in_one_package_are_blamed_apart_and_outlast_bad_preferences(write_plugin, tmp_path, monkeypatch):
    files = {
        "pair-1.dist-info/METADATA": "Name: pair\nVersion: 1",
        "pair-1.dist-info/entry_points.txt": "[pyrelago]\none = pair.one\ntwo = pair.two",
        "pair/__init__.py": "def shared(): pass",
        "pair/one.py": "def own(): pass",
        "pair/two.py": "def own(): pass",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    registry = plugin_registry()
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        save_preferences(PluginPreferences())
        preferences_path().write_text("{")
        registry.rescan()
    assert "is not valid" in registry.preferences_error
    one, two = registry.outside
    pair = sys.modules["pair"]
    assert registry.owner_of(pair.two.own) is two
    registry.disable(one, ValueError())
    assert [registry.owner_of(code) for code in (pair.one.own, pair.shared)] == [one, two]


@pytest.mark.parametrize("linked", ["", "folder", "file"])
def test_preferences_that_lead_into_a_world_run_nothing(write_plugin, hillside, tmp_path, linked):
    leave_mark(hillside / "plugins", tmp_path / "ran")
    folder = hillside / "plugins"
    if linked == "folder":
        folder = tmp_path / "link"
        folder.symlink_to(hillside / "plugins")
    elif linked == "file":
        folder = tmp_path / "plugins"
        (folder / "marker.py").symlink_to(hillside / "plugins/marker.py")
    save_preferences(PluginPreferences(folder=folder))
    plugin_registry().rescan()
    assert "code in a world's folder is never run" in plugin_registry().errors[0]
    assert not (tmp_path / "ran").exists()
