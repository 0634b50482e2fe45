"""A GL context for a worker thread, which shares its objects with the viewport's."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext

from pyrelago.editor.render.gl.context import SharedContext


def shared_qt_context(parent: QObject) -> SharedContext | None:
    """Return what makes such a context while `parent` lives, or None if Qt cannot. Call it on the main thread."""
    if not (QOpenGLContext.supportsThreadedOpenGL() and QOpenGLContext.globalShareContext()):
        return None
    surface = QOffscreenSurface(None, parent)
    surface.create()

    @contextmanager
    def shared() -> Iterator[None]:
        context = QOpenGLContext()
        context.setShareContext(QOpenGLContext.globalShareContext())
        if not (context.create() and context.makeCurrent(surface)):
            raise RuntimeError("Qt could not give a worker an OpenGL context")
        try:
            yield
        finally:
            context.doneCurrent()

    return shared
