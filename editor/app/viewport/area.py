"""The middle of the window: the viewport, and all that is laid over it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedLayout, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.viewport.viewport import Viewport
from pyrelago.editor.app.widgets.tasks import TaskProgress, TaskQueue

_PROGRESS_MS = 200


class ViewportArea(QWidget):
    """Stacks the viewport, any covers, and the loading screen."""

    def __init__(self, session: Session, tasks: TaskQueue, viewport: Viewport) -> None:
        super().__init__()
        self._session = session
        self._tasks = tasks
        self._viewport = viewport
        self.loading_screen = TaskProgress(tasks.cancel, full_size=True)
        self._stack = QStackedLayout(self)
        self._stack.setStackingMode(QStackedLayout.StackingMode.StackAll)
        self._stack.addWidget(self.loading_screen)
        self._stack.addWidget(viewport.widget)
        self.loading_screen.raise_()
        self._progress_timer = QTimer(self, singleShot=True, interval=_PROGRESS_MS)
        self._progress_timer.timeout.connect(self._show_progress)
        tasks.changed.connect(self._refresh)
        session.world_changed.connect(self._refresh)
        session.scenery.changed.connect(self._refresh)
        viewport.drawn.connect(lambda: QTimer.singleShot(0, self, self._refresh))  # not from within a paint

    def add_cover(self, widget: QWidget) -> None:
        """Lay a widget over the whole viewport, under the loading screen. It starts hidden."""
        self._stack.addWidget(widget)
        widget.hide()
        widget.raise_()
        self.loading_screen.raise_()

    def _refresh(self) -> None:
        """Show or hide the loading screen at once, but move its bar seldom: without a GPU, repaints slow the load."""
        self._viewport.set_covered(self._tasks.exclusive)
        if not self._tasks.exclusive and self._session.ready and self._viewport.showing:
            self._progress_timer.stop()
            self.loading_screen.hide()
        elif self.loading_screen.isHidden():
            self._show_progress()
        elif not self._progress_timer.isActive():
            self._progress_timer.start()

    def _show_progress(self) -> None:
        tasks = self._tasks
        session = self._session
        viewport = self._viewport
        loading = f"Loading {session.island.name}"
        if tasks.exclusive:
            self.loading_screen.show_progress(tasks.title, tasks.stage, tasks.share, can_cancel=True)
        elif viewport.error:
            self.loading_screen.show_progress(
                "This island cannot be shown", str(viewport.error), None, can_cancel=False
            )
        elif not viewport.compiled:
            self.loading_screen.show_progress(
                loading, "Compiling, which is slow on a first start only", 0, can_cancel=False
            )
        elif not session.ready:
            self.loading_screen.show_progress(loading, *session.scenery.stream.progress, can_cancel=False)
        else:
            self.loading_screen.show_progress(
                loading, "Warming the shaders", viewport.shader_progress, can_cancel=False
            )
