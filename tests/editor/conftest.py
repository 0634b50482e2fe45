"""The real window, on a real display."""

import os
import sys

import pytest

from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.app.window.application import prepare_qt


@pytest.fixture(scope="session")
def qapp_args():
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        pytest.fail("Window tests need a display. Install Xvfb, as scripts/test does.")
    prepare_qt()
    return ["pyrelago"]


@pytest.fixture
def start_editor(qtbot):
    from tests.editor.designer import Designer

    designers = []

    def start(folder):
        designers.append(Designer(qtbot, folder))
        return designers[-1]

    yield start
    for designer in designers:
        designer.leave()
    for name in ("keymap", "layout", "hints_read"):
        user_settings().remove(name)
