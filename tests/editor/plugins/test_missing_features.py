"""The editor starts and works with any one built-in feature's folder gone.

The import contracts hold that nothing imports a feature, so taking a folder off the package's path is deleting it.
To save time, each start lacks several. For any two features, there is a start that lacks the one and has the other.
"""

import random
from itertools import combinations
from pathlib import Path

import pytest

from pyrelago.editor import features
from pyrelago.editor.app.contributions import Area
from pyrelago.editor.app.standard_commands import tool_command_id
from pyrelago.editor.registry.registry import plugin_registry

FOLDERS = sorted(init.parent for init in Path(features.__file__).parent.glob("*/__init__.py"))
STARTS = range(8)
MISSING_FROM = dict(zip(FOLDERS, random.Random(0).sample(list(combinations(STARTS, 3)), len(FOLDERS)), strict=True))


@pytest.fixture(params=STARTS)
def missing(request, tmp_path):
    folders = {folder for folder in FOLDERS if request.param in MISSING_FROM[folder]}
    (tmp_path / "features").mkdir()
    for folder in set(FOLDERS) - folders:
        (tmp_path / "features" / folder.name).symlink_to(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(features, "__path__", [str(tmp_path / "features")])
        plugin_registry.cache_clear()
        yield {folder.name for folder in folders}
    plugin_registry.cache_clear()


def test_every_other_feature_works_without_it(missing, start_editor, hillside):
    designer = start_editor(hillside)
    editor = designer.editor
    installed = {plugin.package.rpartition(".")[2] for plugin in plugin_registry().plugins_for("pyrelago_setup")}
    assert installed == {folder.name for folder in FOLDERS} - missing
    for tool in editor.toolbox.tools:
        editor.actions[tool_command_id(tool)].trigger()
        designer.click(150, 40)
        designer.press("Esc")
    for area in (Area.LEFT, Area.RIGHT, Area.DRAWER):
        for panel in editor.panels.in_area(area):
            editor.panels.show(panel.id)
            assert editor.panels.widget(panel.id).isVisible()
    designer.wait()
    assert designer.session.document.modified
    designer.press("Ctrl+S")
    designer.wait()
    assert (designer.session.document.modified, plugin_registry().errors) == (False, [])
    assert designer.session.preview.fire is not None
