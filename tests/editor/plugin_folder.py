"""Putting a plug-in into a folder that the preferences name, for this process and the commands that it starts."""

import textwrap
from contextlib import contextmanager

import pytest

from pyrelago.editor.registry.preferences import PluginPreferences, save_preferences
from pyrelago.editor.registry.registry import plugin_registry

_IMPORTS = """
from pyrelago.editor.checks import Check, Fix, Result
from pyrelago.editor.export import Exporter
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world import InputError
"""


@contextmanager
def folder_plugin(tmp_path, source):
    """Load some source as the plug-in `studio`, which is yielded, and drop it afterwards."""
    folder = tmp_path / "plugins"
    folder.mkdir()
    (folder / "studio.py").write_text(_IMPORTS + textwrap.dedent(source), encoding="utf-8")
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
            save_preferences(PluginPreferences(folder=folder))
            plugin_registry().rescan()
            yield next(plugin for plugin in plugin_registry().outside if plugin.name == "studio")
    finally:
        plugin_registry().rescan()
