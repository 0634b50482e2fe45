"""What the process from which `tests.commands` forks does once, so that no command has to."""

import gc
import os
from importlib import import_module

from numba.core.registry import cpu_target

gc.set_threshold(100_000)
os.environ["PYOPENGL_PLATFORM"] = "egl"  # as `gl_context` chooses
for name in (
    "pyrelago.editor.cli",
    "pyrelago.editor.app.session.still",
    "pyrelago.editor.checks",
    "pyrelago.editor.render.renderer",
    "pyrelago.world.io.mesh.gltf.scene",
    "rasterio",
    "trimesh",
    "tests.commands",
):
    import_module(name)
cpu_target.target_context.refresh()  # numba does this before it loads its first kernel
gc.freeze()
