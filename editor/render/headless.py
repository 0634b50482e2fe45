"""Renders scenes to images with no window."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from pyrelago.editor.render.gl.context import GlDriver, egl_context, hidden_window_context
from pyrelago.editor.render.quality import HIGH
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning

MAX_PICTURE_SIDE = 8192


@contextmanager
def gl_context() -> Iterator[None]:
    """Make an OpenGL 3.3 core context current within the block. PyOpenGL must not have been imported yet.

    On Linux the context comes from EGL, which needs no display. Elsewhere it comes from a hidden window.
    """
    linux = sys.platform == "linux"
    if linux:
        os.environ.setdefault("EGL_PLATFORM", "surfaceless")
        os.environ.setdefault("PYOPENGL_PLATFORM", "egl")
    with ExitStack() as stack:
        try:
            stack.enter_context(egl_context() if linux else hidden_window_context())
        except Exception as error:  # each layer, from the loader to the driver, fails in its own way
            cause = " ".join(str(error).split())
            raise InputError(
                f"OpenGL did not start ({cause}). On Debian or Ubuntu: apt-get install libegl1 libgl1 libgl1-mesa-dri"
            ) from error
        GlDriver.current().check_version()
        yield


def check_picture_size(size: tuple[int, int]) -> None:
    """Raise `InputError` unless a picture of this width and height can be rendered."""
    if not 1 <= min(size) <= max(size) <= MAX_PICTURE_SIDE:
        raise InputError(f"The picture would be {size[0]} × {size[1]}. Each side must be from 1 to {MAX_PICTURE_SIDE}.")


def render_pictures(scenes: Iterable[Scene], size: tuple[int, int], warn: Warn = ignore_warning) -> Iterator[Array]:
    """Yield each scene's picture as RGB bytes, top row first. Each is drawn repeatedly until its fluid is warm."""
    check_picture_size(size)
    with gl_context():
        from pyrelago.editor.render.gl.targets import RenderTarget
        from pyrelago.editor.render.renderer import Renderer

        renderer = Renderer()
        quality = HIGH._replace(scale=min(HIGH.scale, MAX_PICTURE_SIDE / max(size)))
        target = RenderTarget(renderer.pool)
        warned = set[str]()
        for scene in scenes:
            renderer.upload(scene)
            for message in renderer.errors:
                if message not in warned:
                    warned.add(message)
                    warn(message)
            renderer.draw_settled(scene, target.framebuffer(size), quality)
            yield target.read_rgb()
