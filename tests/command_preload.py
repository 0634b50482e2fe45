"""What the process from which `tests.commands` forks does once, so that no command has to."""

import gc
import os
from contextlib import suppress
from importlib import import_module

from numba.core.event import Listener, install_listener
from numba.core.registry import cpu_target

gc.set_threshold(100_000)
os.environ["PYOPENGL_PLATFORM"] = "egl"  # as `gl_context` chooses


class NotCachedError(Exception):
    """A kernel has yet to be compiled."""


class RefuseToCompile(Listener):
    def on_start(self, event):
        raise NotCachedError

    def on_end(self, event):
        pass


def preload():
    import typer.main

    from pyrelago.editor.cli import app
    from pyrelago.editor.export.stamps import code_stamp
    from pyrelago.editor.registry.discovery import built_in_plugins
    from pyrelago.editor.render.warm_up import compile_drawing_kernels
    from pyrelago.fire.presentation.drawing.kernel_warm_up import warm_up
    from pyrelago.fire.solver.solve import load_kernels

    for name in (
        "pyrelago.editor.app.session.still",
        "pyrelago.editor.checks",
        "pyrelago.editor.export.common.level_json",
        "pyrelago.editor.render.headless",
        "pyrelago.editor.render.renderer",
        "pyrelago.world.io.mesh.gltf.scene",
        "pyrelago.world.version_control.git.settlement",
        "OpenGL.EGL",
        "rasterio",
        "trimesh",
        "tests.commands",
    ):
        import_module(name)
    for plugin in built_in_plugins("pyrelago.editor.features.*.overlays"):
        plugin.load()
    typer.main.get_command(app)
    code_stamp()
    cpu_target.target_context.refresh()  # numba does this before it loads its first kernel
    gc.freeze()
    waiting = [load_kernels, compile_drawing_kernels, warm_up]

    def load_cached_kernels():
        """Compiling here would repeat another process's work. So what is not cached yet is tried at the next fork."""
        with suppress(NotCachedError), install_listener("numba:compile", RefuseToCompile()):
            while waiting:
                waiting[0]()
                del waiting[0]
                gc.freeze()

    os.register_at_fork(before=load_cached_kernels, after_in_child=waiting.clear)


preload()
