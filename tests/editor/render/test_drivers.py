"""Which tier a driver gets, and what a machine without OpenGL 3.3 is told."""

import os

import pytest

from pyrelago.editor.render.gl.context import GlDriver
from pyrelago.editor.render.quality import QualityGovernor, QualityPreset, RenderTier
from pyrelago.world import InputError, open_world, save_world
from tests.commands import pyrelago
from tests.support import world_of

EDIT_AND_SAVE = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from pyrelago.editor.app.window.application import run
from pyrelago.editor.app.window.main_window import MainWindow
from pyrelago.world import Scenario
from pathlib import Path

def step():
    (window,) = (one for one in QApplication.topLevelWidgets() if isinstance(one, MainWindow))
    editor = window.editor
    session = editor.session
    screen = editor.viewport_area.loading_screen
    if editor.tasks.exclusive or not (session.ready and session.workers.idle and "OpenGL" in screen.stage.text()):
        pass
    elif not session.world.scenarios or session.world.scenarios[-1].name != "kept":
        print(screen.isVisible(), screen.stage.text())
        session.document.edit("Add", session.world.with_scenario(Scenario(name="kept")))
        editor.files.save()
    elif not session.document.modified:
        window.close()
        return
    QTimer.singleShot(50, step)

run(Path(sys.argv[1]), "", lambda: QTimer.singleShot(50, step))
"""


@pytest.mark.parametrize(
    ("renderer", "tier"),
    [
        ("llvmpipe (LLVM 15.0.6, 256 bits)", RenderTier.LOW),
        ("softpipe", RenderTier.LOW),
        ("Google SwiftShader", RenderTier.LOW),
        ("D3D12 (Microsoft Basic Render Driver)", RenderTier.LOW),
        ("GDI Generic", RenderTier.LOW),
        ("Apple Software Renderer", RenderTier.LOW),
        ("Apple M2", RenderTier.FULL),
        ("NVIDIA GeForce RTX 3060/PCIe/SSE2", RenderTier.FULL),
        ("AMD Radeon RX 6600 (navi23, LLVM 15.0.6, DRM 3.49)", RenderTier.FULL),
    ],
)
def test_the_renderers_name_chooses_one_tier_for_motion_and_rest_however_slow_it_is(renderer, tier):
    governor = QualityGovernor(software=GlDriver(renderer, "3.3").is_software)
    for _ in range(30):
        assert governor.tiers(QualityPreset.AUTOMATIC) == {tier}
        governor.record_frame(1)
    assert governor.quality(QualityPreset.HIGH, moving=False).tier is RenderTier.FULL
    assert governor.tiers(QualityPreset.LOW) == {RenderTier.LOW}


@pytest.mark.parametrize("version", ["1.1.0", "3.2 Mesa 20.0", "OpenGL ES 3.2 Mesa 22.3.6", "none"])
def test_a_version_before_3_3_is_named(version):
    GlDriver("Card", "3.3.0 NVIDIA 340.108").check_version()
    GlDriver("Card", "4.1 Metal - 83.1").check_version()
    with pytest.raises(InputError, match=f"OpenGL 3.3.*{version}.*Card.*Update"):
        GlDriver("Card", version).check_version()


def test_with_opengl_2_1_render_says_why_not_and_the_window_still_saves(tmp_path, qapp_args):
    save_world(world_of((20, 20)), folder := tmp_path / "world")
    old = {"MESA_GL_VERSION_OVERRIDE": "2.1", "LIBGL_ALWAYS_SOFTWARE": "1"}
    refusal = pyrelago("render", folder, tmp_path / "out.png", status=2, **old).stderr
    shown = pyrelago(folder, code=EDIT_AND_SAVE, fresh=True, DISPLAY=os.environ["DISPLAY"], **old).stdout
    for message in (refusal, shown):
        assert all(words in message for words in ("needs OpenGL 3.3", "version 2.1", "llvmpipe", "graphics driver"))
    assert shown.startswith("True")
    assert open_world(folder).scenarios[-1].name == "kept"
    assert not (tmp_path / "out.png").exists()


def test_a_hidden_window_has_a_core_context_to_draw_with(qapp_args):
    code = (
        "from pyrelago.editor.render.gl.context import GlDriver, hidden_window_context\n"
        "with hidden_window_context():\n"
        "    from pyrelago.editor.render.renderer import Renderer\n"
        "    Renderer()\n"
        "    print(GlDriver.current().version)"
    )
    done = pyrelago(code=code, fresh=True, DISPLAY=os.environ["DISPLAY"], PYOPENGL_PLATFORM="glx")
    assert "Core Profile" in done.stdout
