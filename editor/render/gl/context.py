"""Makes OpenGL 3.3 core contexts, and says what a context offers.

PyOpenGL chooses its window system when it is first imported, so this module imports it only within functions.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, NamedTuple

from pyrelago.world.core.errors import InputError

SharedContext = Callable[[], AbstractContextManager[None]]
"""Makes a context current on another thread, within a block. It shares its objects with the one that draws."""

REQUIRED_VERSION = (3, 3)

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "basic render driver", "gdi generic", "software")


class GlDriver(NamedTuple):
    """The names that a GL driver gives its renderer and its version."""

    renderer: str
    version: str

    @classmethod
    def current(cls) -> GlDriver:
        """Return the driver of the current context."""
        from OpenGL import GL

        names = (GL.glGetString(name) or b"none" for name in (GL.GL_RENDERER, GL.GL_VERSION))
        return cls(*(name.decode(errors="replace") for name in names))

    @property
    def is_software(self) -> bool:
        """Whether it draws on the CPU, with no graphics card."""
        return any(name in self.renderer.lower() for name in _SOFTWARE_RENDERERS)

    def check_version(self) -> None:
        """Raise `InputError` unless it offers desktop OpenGL 3.3."""
        numbers = re.match(r"(\d+)\.(\d+)", self.version)
        if not numbers or (int(numbers[1]), int(numbers[2])) < REQUIRED_VERSION:
            raise InputError(
                f"Drawing needs OpenGL 3.3, and this machine has version {self.version}, from {self.renderer}. "
                "Update the graphics driver. In a virtual machine or a remote desktop, turn on 3D acceleration. "
                "On Linux, LIBGL_ALWAYS_SOFTWARE=1 draws with Mesa and needs no graphics card."
            )


def with_core_profile(surface_format: Any) -> Any:
    """Make a `QSurfaceFormat` ask for OpenGL 3.3 core, and return it. Qt makes such a context forward-compatible."""
    surface_format.setVersion(*REQUIRED_VERSION)
    surface_format.setProfile(type(surface_format).OpenGLContextProfile.CoreProfile)
    return surface_format


def core_canvas(**options: Any) -> Any:
    """Return a hidden vispy canvas on Qt. Its context will be 3.3 core, or else the best that the driver has."""
    from vispy import app

    canvas = app.Canvas(app="pyside6", dpi=96, config={"depth_size": 0}, **options)
    canvas.native.setFormat(with_core_profile(canvas.native.format()))
    return canvas


def begin_canvas_frame(canvas: Any) -> None:
    """Let vispy set up a canvas that has just been made current.

    It enables point sprites, which a core profile always has and refuses to enable. That error is discarded.
    """
    from OpenGL import GL

    canvas.context.flush_commands()
    GL.glGetError()


@contextmanager
def hidden_window_context() -> Iterator[None]:
    """Make the context of a window that is never shown current within the block."""
    canvas = core_canvas(size=(16, 16))
    try:
        surface_format = canvas.native.format()
        surface_format.setDefaultFormat(surface_format)  # macOS cannot share between profiles
        canvas.native.grabFramebuffer()  # which is when Qt gives a hidden widget its context
        canvas.set_current()
        begin_canvas_frame(canvas)
        yield
    finally:
        canvas.close()


@contextmanager
def egl_context() -> Iterator[None]:
    """Make an EGL context current within the block: 3.3 core, or else whatever the driver has.

    vispy's EGL canvas cannot ask for a profile.
    """
    from OpenGL import EGL
    from OpenGL.error import Error

    def attributes(*values: int) -> Any:
        return (EGL.EGLint * (len(values) + 1))(*values, EGL.EGL_NONE)

    display = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY)
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    configs = (EGL.EGLConfig * 1)()
    wanted = attributes(EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT)
    EGL.eglChooseConfig(display, wanted, configs, 1, (EGL.EGLint * 1)())
    core = attributes(
        *(EGL.EGL_CONTEXT_MAJOR_VERSION, REQUIRED_VERSION[0], EGL.EGL_CONTEXT_MINOR_VERSION, REQUIRED_VERSION[1]),
        *(EGL.EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT),
        *(EGL.EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, EGL.EGL_TRUE),
    )
    context = None
    with suppress(Error):
        context = EGL.eglCreateContext(display, configs[0], EGL.EGL_NO_CONTEXT, core)
    context = context or EGL.eglCreateContext(display, configs[0], EGL.EGL_NO_CONTEXT, attributes())
    surface = EGL.eglCreatePbufferSurface(display, configs[0], attributes(EGL.EGL_WIDTH, 16, EGL.EGL_HEIGHT, 16))
    EGL.eglMakeCurrent(display, surface, surface, context)
    try:
        yield
    finally:
        EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, EGL.EGL_NO_CONTEXT)
        EGL.eglDestroySurface(display, surface)
        EGL.eglDestroyContext(display, context)


def shared_egl_context() -> SharedContext | None:
    """Return what lets a worker share the current context, or None unless that is EGL's. Only Mesa need allow it."""
    if os.environ.get("PYOPENGL_PLATFORM") != "egl":
        return None
    from OpenGL import EGL

    display = EGL.eglGetCurrentDisplay()
    drawing = EGL.eglGetCurrentContext()

    @contextmanager
    def shared() -> Iterator[None]:
        EGL.eglBindAPI(EGL.EGL_OPENGL_API)
        context = EGL.eglCreateContext(display, EGL.EGLConfig(), drawing, None)
        EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context)
        try:
            yield
        finally:
            EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, EGL.EGL_NO_CONTEXT)
            EGL.eglDestroyContext(display, context)

    return shared if drawing else None
