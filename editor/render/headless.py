"""Renders scenes to images with no window."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pyrelago.editor.render.quality import HIGH
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError

MAX_PICTURE_SIDE = 8192


@contextmanager
def gl_context() -> Iterator[None]:
    """Make a GL context current within the block. PyOpenGL must not have been imported yet.

    On Linux the context comes from EGL, which needs no display. Elsewhere it comes from a hidden window.
    """
    linux = sys.platform == "linux"
    if linux:
        os.environ.setdefault("EGL_PLATFORM", "surfaceless")
        os.environ.setdefault("PYOPENGL_PLATFORM", "egl")
    try:
        import vispy
        from vispy import app

        vispy.use(app="egl" if linux else "pyside6", gl="gl+")
        canvas = app.Canvas(size=(16, 16), show=False, dpi=96)
        canvas.set_current()
    except Exception as error:  # each layer, from the loader to the driver, fails in its own way
        raise InputError(
            f"OpenGL did not start ({error}). On Debian or Ubuntu: apt-get install libegl1 libgl1 libgl1-mesa-dri"
        ) from error
    try:
        yield
    finally:
        canvas.close()


def check_picture_size(size: tuple[int, int]) -> None:
    """Raise `InputError` unless a picture of this width and height can be rendered."""
    if not 1 <= min(size) <= max(size) <= MAX_PICTURE_SIDE:
        raise InputError(f"The picture would be {size[0]} × {size[1]}. Each side must be from 1 to {MAX_PICTURE_SIDE}.")


def render_pictures(scenes: Iterable[Scene], size: tuple[int, int]) -> Iterator[Array]:
    """Yield each scene's picture as RGB bytes, top row first. Each is drawn repeatedly until its fluid is warm."""
    check_picture_size(size)
    with gl_context():
        from pyrelago.editor.render.gl.targets import RenderTarget
        from pyrelago.editor.render.renderer import Renderer

        renderer = Renderer()
        quality = HIGH._replace(scale=min(HIGH.scale, MAX_PICTURE_SIDE / max(size)))
        target = RenderTarget(renderer.pool)
        for scene in scenes:
            renderer.upload(scene)
            renderer.draw_settled(scene, target.framebuffer(size), quality)
            yield target.read_rgb()
