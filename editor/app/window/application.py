"""Starting Qt, and running the editor in it."""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QOpenGLContext, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from pyrelago.editor.render.gl.context import with_core_profile
from pyrelago.world.core.errors import InputError


def prepare_qt() -> None:
    """Choose the window system and the GL profile, and share GL contexts. Call it before the application is made."""
    if sys.platform == "linux":  # PyOpenGL must use the same window system as Qt, and X is there under Wayland too
        if os.environ.get("DISPLAY"):
            os.environ.setdefault("QT_QPA_PLATFORM", "xcb")
        os.environ.setdefault("PYOPENGL_PLATFORM", "glx" if os.environ.get("QT_QPA_PLATFORM") == "xcb" else "egl")
    QSurfaceFormat.setDefaultFormat(with_core_profile(QSurfaceFormat()))
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


def run(folder: Path | None, advice: str, started: Callable[[], None]) -> None:
    """Open a world, or else the last one, and return when the window is closed. `advice` ends any failure to start."""
    prepare_qt()
    application = _start_qt(advice)
    if not QOpenGLContext().create():
        raise InputError(f"The editor needs a display with OpenGL 3.3, and this one has none. {advice}")
    from pyrelago.editor.app.window.main_window import MainWindow

    window = MainWindow()
    started()
    sys.excepthook = lambda kind, error, trace: window.crash_handler.report(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.start(folder)
    application.exec()


def _start_qt(advice: str) -> QApplication:
    """Qt aborts when it cannot reach the display. Leave first, with what it said."""
    messages: list[str] = []

    def on_message(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        messages.append(" ".join(text.split()))
        if kind == QtMsgType.QtFatalMsg:
            print(f"error: The editor cannot open the display ({messages[0]}). {advice}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(on_message)
    application = QApplication(["pyrelago"])
    qInstallMessageHandler(None)
    return application
