"""The real window, on a real display, and plug-ins that a test writes."""

import gc
import math
import os
import sys
import textwrap

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.app.window.application import prepare_qt
from pyrelago.editor.registry.preferences import PluginPreferences, preferences_path, save_preferences
from pyrelago.editor.registry.registry import plugin_registry

_PLUGIN_IMPORTS = "from pyrelago.editor.plugins import *\nfrom pyrelago.world import InputError\n"
_UNSEEN_SCALE = 0.125


@pytest.fixture(scope="session")
def qapp_args():
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        pytest.fail("Window tests need a display. Install Xvfb, as scripts/test does.")
    prepare_qt()
    return ["pyrelago"]


@pytest.fixture
def write_plugin(tmp_path):
    """A function that loads source as a plug-in, for this process and the commands that it starts, and returns it."""
    folder = tmp_path / "plugins"
    folder.mkdir()

    def write(source, name="studio"):
        (folder / f"{name}.py").write_text(_PLUGIN_IMPORTS + textwrap.dedent(source), encoding="utf-8")
        save_preferences(PluginPreferences(folder=folder))
        plugin_registry().rescan()
        return next(plugin for plugin in plugin_registry().outside if plugin.name == name)

    yield write
    preferences_path().unlink(missing_ok=True)
    plugin_registry().rescan()


def _forget_earlier_windows():
    """Free them, and spare the garbage collector what is left of them."""
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.freeze()


@pytest.fixture
def start_editor(qtbot, request, monkeypatch):
    """A function that opens the window on a folder.

    Without a GPU, drawing takes most of a test's time. So the world is drawn with few pixels, except for a picture
    that the test takes. And unless the test is marked `full_drawing`, shaders are compiled only when a frame needs
    them, one frame uploads all that is waiting, `Designer.wait` draws nothing until the workers are done, the viewport
    does not wait for motion to end, thumbnails are small, and the quality is low until the test looks at the picture.
    """
    from pyrelago.editor.app.viewport import viewport
    from pyrelago.editor.features.assets import thumbnails
    from pyrelago.editor.render.renderer import Renderer
    from tests.editor.designer import Designer

    _forget_earlier_windows()
    draw = Renderer.draw

    def draw_small(renderer, scene, onto, quality, *others):
        draw(renderer, scene, onto, quality if Designer.is_looking else quality._replace(scale=_UNSEEN_SCALE), *others)

    monkeypatch.setattr(Renderer, "draw", draw_small)
    draft = request.node.get_closest_marker("full_drawing") is None
    if draft:
        monkeypatch.setattr(Renderer, "warm_up", lambda renderer, scene, onto, tiers: 1.0)
        monkeypatch.setattr(viewport, "UPLOAD_BUDGET_S", math.inf)
        monkeypatch.setattr(thumbnails, "_SIDE_PX", 32)
        monkeypatch.setattr(viewport, "_MOTION_MS", 0)
        monkeypatch.setattr(viewport, "CAMERA_CHECK_INTERVAL_S", 0.02)
    designers = []

    def start(folder):
        designers.append(Designer(qtbot, folder, draft))
        return designers[-1]

    yield start
    for designer in designers:
        designer.leave()
    for name in ("keymap", "layout", "hints_read"):
        user_settings().remove(name)
