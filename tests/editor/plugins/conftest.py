"""Plug-ins that a test writes, loaded from a folder that the preferences name."""

import textwrap

import numpy as np
import pytest

from pyrelago.editor.registry.preferences import PluginPreferences, preferences_path, save_preferences
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world import save_world
from tests.support import scenario_at, with_placements, world_of


@pytest.fixture
def write_plugin(tmp_path):
    folder = tmp_path / "plugins"
    folder.mkdir()

    def write(name, source):
        (folder / f"{name}.py").write_text(f"from pyrelago.editor.plugins import *\n{textwrap.dedent(source)}")
        save_preferences(PluginPreferences(folder=folder))
        plugin_registry().rescan()
        return folder

    yield write
    preferences_path().unlink(missing_ok=True)
    plugin_registry().rescan()


@pytest.fixture
def hillside(tmp_path):
    """A world that rises to the east at 27°, with a barn on it and a fire."""
    world = with_placements(world_of((100, 100), height=10.0 + np.arange(100)), ("barn", 150, 40))
    save_world(world.with_scenario(scenario_at((20, 150))), tmp_path / "hillside")
    return tmp_path / "hillside"
