"""The panel on the left: assets, the outliner, the history and the problems."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import plain_button
from pyrelago.editor.features.assets.browser import AssetBrowser
from pyrelago.editor.features.history.panel import HistoryPanel
from pyrelago.editor.features.outliner.panel import Outliner
from pyrelago.editor.features.problems.panel import ProblemsPanel

WIDTH = 248


class Library(QTabWidget):
    """A tool that lays assets down opens it. It stays open until it is closed, so that the picture does not jump."""

    def __init__(self, session: Session, toolbox: Toolbox, actions: Actions) -> None:
        super().__init__(documentMode=True)
        self.setMinimumWidth(WIDTH)
        self._toolbox = toolbox
        self.assets = AssetBrowser(session, toolbox, actions)
        self.outliner = Outliner(session)
        self.history = HistoryPanel(session)
        self.problems = ProblemsPanel(session, actions)
        for title in ("Assets", "Outliner", "History", "Problems"):
            self.addTab(getattr(self, title.lower()), title)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(True)
        self.setCornerWidget(plain_button("mdi6.chevron-left", "Close this panel", lambda: self.set_open(False)))
        toolbox.chosen.connect(self._follow_tool)

    def set_open(self, opened: bool) -> None:
        if dock := self.parentWidget():
            dock.setVisible(opened)

    def show_panel(self, panel: QWidget) -> None:
        self.set_open(True)
        self.setCurrentWidget(panel)

    def toggle(self, panel: QWidget) -> None:
        self.set_open(not panel.isVisible())
        self.setCurrentWidget(panel)
        if panel is self.outliner and panel.isVisible():
            self.outliner.search.setFocus()
            self.outliner.search.selectAll()

    def _follow_tool(self) -> None:
        if self._toolbox.current.assets:
            self.show_panel(self.assets)
