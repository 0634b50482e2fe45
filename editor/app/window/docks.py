"""What lies round the viewport: the toolbar, the three docks and the status bar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDockWidget, QScrollArea, QStackedWidget, QTabWidget, QToolBar, QWidget

from pyrelago.editor.app.widgets.factories import column, mouse_only, named
from pyrelago.editor.app.window import closable_tabs

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow

_Area = Qt.DockWidgetArea
_PANEL_WIDTH = 300


class Edges:
    def __init__(self, window: MainWindow, progress: QWidget) -> None:
        self._window = window
        self.panels: dict[str, QWidget] = {
            "Scenario": window.scenario_panel,
            "Inspect": window.inspector,
            "Palette": window.palette_panel,
            "Risk": window.risk_panel,
            "Cost": window.cost_panel,
            "Streaming": window.streaming_panel,
        }
        self._tabs = QTabWidget(documentMode=True)
        self._below = QStackedWidget()
        self._below.addWidget(window.timeline)
        self._below.addWidget(window.plots)
        window.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self._toolbar())
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        window.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.docks = [
            self._dock(self._side(), _Area.RightDockWidgetArea),
            self._dock(window.library, _Area.LeftDockWidgetArea),
            self._dock(self._below, _Area.BottomDockWidgetArea),
        ]
        window.library.set_open(False)
        self.size_docks()
        self._tabs.currentChanged.connect(self._match_below)
        status = window.statusBar()
        status.addWidget(window.readout, 1)
        status.addPermanentWidget(progress)
        status.addPermanentWidget(window.linking.status)
        status.setFixedHeight(26)
        status.setSizeGripEnabled(False)

    def show_panel(self, panel: QWidget) -> None:
        self._tabs.setCurrentIndex(list(self.panels.values()).index(panel))

    def size_docks(self) -> None:
        self._window.resizeDocks(self.docks[:2], [_PANEL_WIDTH, closable_tabs.WIDTH], Qt.Orientation.Horizontal)
        self._window.resizeDocks(self.docks[2:], [self.docks[2].sizeHint().height()], Qt.Orientation.Vertical)

    def _toolbar(self) -> QToolBar:
        bar = named(QToolBar(movable=False, iconSize=QSize(20, 20)), "tools")
        actions = self._window.actions_
        for group in self._window.toolbox.groups:
            bar.addActions([actions[f"tool.{tool.label.lower()}"] for tool in group])
            bar.addSeparator()
        bar.addActions([actions[f"view.{name}"] for name in ("assets", "outliner", "history", "problems")])
        return bar

    def _side(self) -> QWidget:
        for title, panel in self.panels.items():
            scroller = mouse_only(QScrollArea(widgetResizable=True))
            scroller.setWidget(panel)
            self._tabs.addTab(scroller, title)
        self._tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._tabs.tabBar().setDrawBase(False)
        self._tabs.tabBar().setExpanding(True)
        side = QWidget(minimumWidth=_PANEL_WIDTH)
        side.setLayout(layout := column(self._window.tool_panel, self._tabs))
        layout.setStretchFactor(self._tabs, 1)
        return side

    def _dock(self, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = named(QDockWidget(features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures), str(area))
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(widget)
        self._window.addDockWidget(area, dock)
        return dock

    def _match_below(self, index: int) -> None:
        panel = list(self.panels.values())[index]
        self._below.setCurrentIndex(panel is self._window.streaming_panel)
        self._window.timeline.show_costs(panel is self._window.cost_panel)
