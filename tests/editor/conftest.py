"""The real window, on a real display."""

import os
import sys

import pytest

from pyrelago.editor.ui.application import prepare_qt


@pytest.fixture(scope="session")
def qapp_args():
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        pytest.fail("Window tests need a display. scripts/test starts Xvfb for them.")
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
