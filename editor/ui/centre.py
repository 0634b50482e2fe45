"""The middle of the window: the viewport, and all that is laid over it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedLayout, QWidget

from pyrelago.editor.session.session import Session
from pyrelago.editor.ui.tasks import TaskProgress, Tasks
from pyrelago.editor.ui.viewport import Viewport
from pyrelago.editor.ui.world_map import WorldMap


class Centre(QWidget):
    """The curtain is the loading screen."""

    def __init__(self, session: Session, tasks: Tasks, viewport: Viewport) -> None:
        super().__init__()
        self._session, self._tasks, self._viewport = session, tasks, viewport
        self.curtain, self.world_map = TaskProgress(tasks, curtain=True), WorldMap(session)
        stack = QStackedLayout(self)
        stack.setStackingMode(QStackedLayout.StackingMode.StackAll)
        for widget in (self.curtain, self.world_map, viewport.widget):
            stack.addWidget(widget)
        self.world_map.hide()
        self.world_map.raise_()
        self.curtain.raise_()
        tasks.changed.connect(self._refresh)
        session.world_changed.connect(self._refresh)
        session.scenery.changed.connect(self._refresh)
        viewport.drawn.connect(lambda: QTimer.singleShot(0, self, self._refresh))  # not from within a paint

    def _refresh(self) -> None:
        tasks, session, viewport = self._tasks, self._session, self._viewport
        loading = f"Loading {session.island.name}"
        if tasks.exclusive:
            self.curtain.show_progress(tasks.title, tasks.stage, tasks.share, can_cancel=True)
        elif viewport.fault:
            self.curtain.show_progress("This island cannot be shown", str(viewport.fault), None, can_cancel=False)
        elif not session.ready:
            self.curtain.show_progress(loading, *session.scenery.stream.progress, can_cancel=False)
        elif not viewport.showing:
            self.curtain.show_progress(loading, "Warming the shaders", viewport.warmth, can_cancel=False)
        else:
            self.curtain.hide()
