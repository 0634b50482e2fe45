"""What lies round the viewport: the toolbar and the docks."""

from itertools import groupby

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMenu, QStackedWidget, QToolBar, QToolButton, QWidget

from pyrelago.editor.app.contributions import Area
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.standard_commands import tool_command_id
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.app.widgets.factories import column, mouse_only, named
from pyrelago.editor.app.widgets.panels import PanelStack, PanelTabs

_DockArea = Qt.DockWidgetArea
_RIGHT_WIDTH = 300
_LEFT_WIDTH = 248
_DRAWER_HEIGHT = 170


class Docks:
    """The window's toolbar and its four docks, each of which is a slot for panels."""

    def __init__(self, editor: Editor, tool_panel: QWidget) -> None:
        self._editor = editor
        window = editor.window
        panels = editor.panels
        self._toolbar = named(QToolBar(movable=False, iconSize=QSize(20, 20)), "tools")
        window.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self._toolbar)
        self.group_buttons: dict[str, QToolButton] = {}
        editor.toolbox.chosen.connect(self._show_chosen_tool)
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        window.setCorner(Qt.Corner.BottomRightCorner, _DockArea.RightDockWidgetArea)
        window.setCorner(Qt.Corner.BottomLeftCorner, _DockArea.LeftDockWidgetArea)

        self.right_tabs = panels.add_slot(Area.RIGHT, PanelTabs(panels))
        side = QWidget(minimumWidth=_RIGHT_WIDTH)
        side_layout = column(tool_panel, self.right_tabs)
        side_layout.setStretchFactor(self.right_tabs, 1)
        side.setLayout(side_layout)
        self.left_tabs = panels.add_slot(Area.LEFT, PanelTabs(panels, "mdi6.chevron-left"))
        self.left_tabs.setMinimumWidth(_LEFT_WIDTH)
        drawer_tabs = panels.add_slot(Area.DRAWER, PanelTabs(panels, "mdi6.chevron-down"))
        drawer_tabs.tabBar().setExpanding(False)
        drawer_tabs.setMinimumHeight(_DRAWER_HEIGHT)

        self._sides = QStackedWidget()
        self._sides.addWidget(side)
        self._sides.addWidget(panels.add_slot(Area.PREVIEW, PanelStack(panels)))
        self._right = self._add_dock(self._sides, _DockArea.RightDockWidgetArea)
        self._left = self._add_dock(self.left_tabs, _DockArea.LeftDockWidgetArea)
        self._drawer = named(self._add_dock(drawer_tabs, _DockArea.BottomDockWidgetArea), "drawer")
        self._bottom = self._add_dock(panels.add_slot(Area.BOTTOM, PanelStack(panels)), _DockArea.BottomDockWidgetArea)
        window.splitDockWidget(self._drawer, self._bottom, Qt.Orientation.Vertical)
        self._left.hide()
        self._drawer.hide()
        self._drawer.visibilityChanged.connect(self._on_drawer)

    def set_enabled(self, enabled: bool) -> None:
        """Let the docks be used, or grey them out. During a preview, only its own panel can be used."""
        is_previewing = self._editor.session.is_previewing
        self._sides.setCurrentIndex(int(is_previewing))
        self._right.setEnabled(enabled)
        for dock in (self._left, self._drawer, self._bottom):
            dock.setEnabled(enabled and not is_previewing)

    def reset_sizes(self) -> None:
        """Give the docks their default sizes."""
        window = self._editor.window
        window.resizeDocks([self._right, self._left], [_RIGHT_WIDTH, _LEFT_WIDTH], Qt.Orientation.Horizontal)
        window.resizeDocks([self._bottom], [self._bottom.sizeHint().height()], Qt.Orientation.Vertical)

    def fill_toolbar(self) -> None:
        """Put a button on the toolbar for each tool, and for each left tab that has an icon."""
        actions = self._editor.actions
        for old in self._toolbar.actions():
            if old.parent() is self._toolbar:  # a separator, or a group's button
                old.deleteLater()
        self._toolbar.clear()
        self.group_buttons.clear()
        for _, group in groupby(self._editor.toolbox.tools, lambda tool: tool.order // 10):
            for tool in (tool for tool in group if tool_command_id(tool) in actions):
                if not tool.group:
                    self._toolbar.addAction(actions[tool_command_id(tool)])
                elif tool.group not in self.group_buttons:
                    self._add_group_button(tool)
            self._toolbar.addSeparator()
        tab_ids = (f"view.{panel.id}" for panel in self._editor.panels.in_area(Area.LEFT) if panel.icon)
        self._toolbar.addActions([actions[id] for id in tab_ids if id in actions])
        self._show_chosen_tool()

    def _add_group_button(self, first: Tool) -> None:
        """Add a button that chooses the last used of a group of tools, and lists them all while it is held."""
        actions = self._editor.actions
        group_button = self.group_buttons[first.group] = mouse_only(QToolButton())
        group_button.setIconSize(self._toolbar.iconSize())
        group_button.setDefaultAction(actions[tool_command_id(first)])
        menu = QMenu(group_button)
        menu.addActions(
            [actions[id] for id in map(tool_command_id, self._editor.toolbox.group_of(first)) if id in actions]
        )
        group_button.setMenu(menu)
        self._toolbar.addWidget(group_button)

    def _show_chosen_tool(self) -> None:
        tool = self._editor.toolbox.current
        if tool.group in self.group_buttons and tool_command_id(tool) in self._editor.actions:
            self.group_buttons[tool.group].setDefaultAction(self._editor.actions[tool_command_id(tool)])

    def _on_drawer(self, is_visible: bool) -> None:
        """Give a closed drawer's room to the viewport. Qt would give it to the bottom dock, which shares its area."""
        window = self._editor.window
        if not is_visible and self._drawer.isHidden():
            heights = [self._bottom.height()]
            QTimer.singleShot(0, window, lambda: window.resizeDocks([self._bottom], heights, Qt.Orientation.Vertical))

    def _add_dock(self, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = named(QDockWidget(features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures), str(area))
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(widget)
        self._editor.window.addDockWidget(area, dock)
        return dock
