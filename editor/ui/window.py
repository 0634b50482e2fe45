"""The main window: it makes the parts and lays them out."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QScrollArea, QStackedWidget, QTabWidget, QToolBar, QWidget
from superqt import QElidingLabel

from pyrelago.editor.session.session import Session
from pyrelago.editor.tools.toolbox import Toolbox
from pyrelago.editor.ui.actions import Actions
from pyrelago.editor.ui.centre import Centre
from pyrelago.editor.ui.commands import menus
from pyrelago.editor.ui.cost_panel import CostPanel
from pyrelago.editor.ui.dialogs import message
from pyrelago.editor.ui.exports import ExportCommands
from pyrelago.editor.ui.files import FileCommands
from pyrelago.editor.ui.inspector import Inspector
from pyrelago.editor.ui.minimap import Corner
from pyrelago.editor.ui.monitor import Monitor
from pyrelago.editor.ui.notices import Notices
from pyrelago.editor.ui.palette_panel import PalettePanel
from pyrelago.editor.ui.rules_dialog import RulesDialog, Sheet
from pyrelago.editor.ui.scenario_panel import ScenarioPanel
from pyrelago.editor.ui.streaming_panel import StreamingPanel
from pyrelago.editor.ui.streaming_plots import StreamingPlots
from pyrelago.editor.ui.tasks import MainThreadWorkers, TaskProgress, Tasks
from pyrelago.editor.ui.theme import apply_theme, icon
from pyrelago.editor.ui.timeline import Timeline
from pyrelago.editor.ui.tool_panel import ToolPanel
from pyrelago.editor.ui.view_bar import ViewBar
from pyrelago.editor.ui.viewport import Viewport
from pyrelago.editor.ui.viewport_input import ViewportInput
from pyrelago.editor.ui.widgets import column, finish_typing, mouse_only
from pyrelago.world.creating import flat_world
from pyrelago.world.document import Document
from pyrelago.world.errors import InputError

_Area = Qt.DockWidgetArea
_SIZE = QSize(1600, 940)
_PANEL_WIDTH = 300


class MainWindow(QMainWindow):
    """It starts on a small flat island, which is what stays if opening a world fails or is cancelled."""

    def __init__(self) -> None:
        apply_theme()
        super().__init__()
        self._leaving = False
        workers = MainThreadWorkers(self).workers
        self.session = Session(workers, Document(flat_world(512), disposable=True))
        self.toolbox = Toolbox(self.session)
        self.tasks = Tasks(workers, self._failed, self)
        self.viewport = Viewport(self.session)
        self.input = ViewportInput(self.session, self.toolbox, self.viewport)
        self.centre = Centre(self.session, self.tasks, self.viewport)
        self._strip = TaskProgress(self.tasks, curtain=False)
        self.setCentralWidget(self.centre)
        self.notices, self.monitor = Notices(self.centre), Monitor(self.session, self.viewport)
        self.files = FileCommands(self, self.session, self.tasks, self.notices)
        self.exports = ExportCommands(self, self.session, self.tasks, self.notices)
        self.actions_ = Actions(self, menus(self), lambda: self.loading)
        self.tool_panel = ToolPanel(self.toolbox)
        self.scenario_panel = ScenarioPanel(self.session, self.actions_)
        self.palette_panel = PalettePanel(self.session, self.actions_)
        self.inspector = Inspector(self.session, self.actions_)
        self.streaming_panel = StreamingPanel(self.session, self.monitor, self.actions_)
        self.timeline, self.plots = Timeline(self.session, self.actions_), StreamingPlots(self.monitor)
        self.corner_ = Corner(self.viewport.widget, self.session, self.actions_)
        self.cost_panel = CostPanel(self.session, self.viewport, self.actions_)
        self.view_bar = ViewBar(self.viewport.widget, self.actions_)
        self._panels = {
            "Scenario": self.scenario_panel,
            "Inspect": self.inspector,
            "Palette": self.palette_panel,
            "Cost": self.cost_panel,
            "Streaming": self.streaming_panel,
        }
        self._tabs = QTabWidget(documentMode=True)
        self._docks = self._lay_out_edges()

        self.session.world_changed.connect(self._refresh)
        self.session.failed.connect(self.notices.report)
        self.viewport.presented.connect(self.timeline.costs.paced.ask)
        self.monitor.read.connect(self._stand_notice)
        self.centre.world_map.toggled.connect(self.actions_.refresh)
        self.tasks.changed.connect(self._refresh)
        self.tasks.cancelled.connect(self.notices.say)
        self.toolbox.chosen.connect(self._show_tab)
        self.session.selection.changed.connect(self._show_picked)
        self.session.preview.changed.connect(self.actions_.refresh)
        self.session.walk.burned.connect(lambda: self.notices.say("You burned, and are back where you set out."))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere ends an entry in a field
        self.setWindowIcon(icon("mdi6.fire", "accent"))
        room = self.screen().availableSize()
        self.resize(_SIZE.boundedTo(room))
        if self.size() != _SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.viewport.widget.setFocus()
        self._refresh()

    @property
    def loading(self) -> bool:
        return self.tasks.exclusive or not self.session.ready

    def show_panel(self, panel: QWidget) -> None:
        self._tabs.setCurrentIndex(list(self._panels.values()).index(panel))

    def toggle_streaming(self) -> None:
        self.show_panel(self.scenario_panel if self.streaming_panel.isVisible() else self.streaming_panel)

    def show_view(self, *, game: bool) -> None:
        if self.session.walk.walker:
            self.input.toggle_walk()
        self.session.viewing.set_game(game)

    def keep_view(self) -> None:
        self.session.save_view()
        self.notices.say("The scenario will open on this view.")

    def toggle_costs(self) -> None:
        self.show_panel(self.scenario_panel if self.cost_panel.isVisible() else self.cost_panel)

    def show_rules(self, sheet: Sheet) -> None:
        history = self.actions_["undo"], self.actions_["redo"]
        dialog = self.findChild(RulesDialog, sheet.field) or RulesDialog(self, self.session, history, sheet)
        dialog.show()
        dialog.raise_()

    def add_wind_key(self) -> None:
        if self.session.playhead.time_s:
            self.session.wind.add(self.session.playhead.time_s)
        else:
            self.notices.say("The wind at the start is on the dial. Move the playhead to where it should have changed.")

    def toggle_pin(self) -> None:
        if self.session.comparison.pinned:
            self.session.unpin()
        else:
            self.session.pin()
            self.notices.say("Pinned. Its curves stay on the plot, dashed, and 9 shows what an edit changes.")

    def step(self, verb: str, label: str, step: Callable[[], None]) -> None:
        """Undo or redo, and say so if what changes is on another island, out of sight."""
        before = self.session.world
        step()
        changed = (one for one in self.session.world.islands if one is not before.island_with_id(one.id))
        if names := [one.name for one in changed if one.id != self.session.island.id]:
            self.notices.say(f"{verb} {label.lower()} on {', '.join(names[:3])}{' and others' * (len(names) > 3)}.")
        elif [s.spots for s in before.scenarios] != [s.spots for s in self.session.world.scenarios]:
            self.notices.say(f"{verb} {label.lower()}.")

    def cancel(self) -> None:
        if self.input.dragging:
            self.input.cancel()
        elif self.centre.world_map.isVisible():
            self.centre.world_map.set_open(False)
        elif self.session.walk.walker:
            self.input.toggle_walk()
        else:
            self.tasks.cancel()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.input.end()
        finish_typing()
        if self.tasks.busy and not self.tasks.exclusive:
            event.ignore()
            choices: dict[str, Callable[[], object]] = {"&Stop it and quit": self._stop_and_close}
            message(self, "Still working", f"{self.tasks.title} is not finished.", choices)
            return
        if self.session.document.modified and not self._leaving:
            event.ignore()
            self.files.after_saving(self._leave)
            return
        self.session.walk.stop()
        self.session.playhead.rewind()
        self.session.workers.close()
        self.viewport.close()

    def _stop_and_close(self) -> None:
        self.tasks.cancel()
        self.close()

    def _leave(self) -> None:
        self._leaving = True
        self.close()

    def _lay_out_edges(self) -> list[QDockWidget]:
        bar = QToolBar(movable=False, iconSize=QSize(22, 22))
        overlays = self.actions_.starting("overlay.")
        tools = self.actions_.starting("tool.")
        for group in (tools[:4], tools[4:], [*overlays[:4], overlays[8]], overlays[4:8]):
            bar.addActions(group)
            bar.addSeparator()
        bar.addAction(self.actions_["view.all"])
        self.addToolBar(Qt.ToolBarArea.LeftToolBarArea, bar)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

        for title, panel in self._panels.items():
            scroller = mouse_only(QScrollArea(widgetResizable=True))
            scroller.setWidget(panel)
            self._tabs.addTab(scroller, title)
        self._tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._tabs.tabBar().setDrawBase(False)
        self._tabs.tabBar().setExpanding(True)
        side = QWidget(minimumWidth=_PANEL_WIDTH)
        side.setLayout(layout := column(self.tool_panel, self._tabs))
        layout.setStretchFactor(self._tabs, 1)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        below = QStackedWidget()
        below.addWidget(self.timeline)
        below.addWidget(self.plots)
        self._tabs.currentChanged.connect(
            lambda index: below.setCurrentIndex(list(self._panels.values())[index] is self.streaming_panel)
        )
        self._tabs.currentChanged.connect(
            lambda index: self.timeline.show_costs(list(self._panels.values())[index] is self.cost_panel)
        )
        docks = [self._dock(side, _Area.RightDockWidgetArea), self._dock(below, _Area.BottomDockWidgetArea)]
        self.resizeDocks(docks[:1], [_PANEL_WIDTH], Qt.Orientation.Horizontal)

        self.readout = QElidingLabel(objectName="muted", textFormat=Qt.TextFormat.PlainText, indent=6)
        self.input.said.connect(self.readout.setText)
        self.statusBar().addWidget(self.readout, 1)
        self.statusBar().addPermanentWidget(self._strip)
        self.statusBar().setFixedHeight(26)
        self.statusBar().setSizeGripEnabled(False)
        return docks

    def _dock(self, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(widget)
        self.addDockWidget(area, dock)
        return dock

    def _refresh(self) -> None:
        document = self.session.document
        name = document.folder.name if document.folder else "Untitled"
        self.setWindowTitle(f"{name}{' •' if document.modified else ''} – Pyrelago")
        self._stand_notice()
        for dock in self._docks:
            dock.setEnabled(not self.loading)
        if self.tasks.exclusive:
            self.input.end()
        self.actions_.refresh()
        self._show_progress()

    def _stand_notice(self) -> None:
        session = self.session
        faults = session.scenery.stream.faults
        more = f" F3 lists all {len(faults):,} unreadable files." if len(faults) > 1 else ""
        frozen = "The streaming is frozen. F4 lets it follow the camera again." if session.frozen_at else ""
        notices = (*session.ignition_problems(), faults[0] + more if faults else "", self.monitor.warning(), frozen)
        self.notices.stand(next(filter(None, notices), ""))

    def _show_progress(self) -> None:
        tasks = self.tasks
        if tasks.busy and not tasks.exclusive:
            self._strip.show_progress(tasks.title, tasks.stage, tasks.share, can_cancel=True)
        else:
            self._strip.hide()

    def _show_tab(self) -> None:
        self.show_panel(self._panels[self.toolbox.current.panel])

    def _show_picked(self) -> None:
        if self.session.spots.spot or self.session.wind.key or self.session.guards.guard:
            self.show_panel(self.scenario_panel)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        message(self, f"{self.tasks.title} failed", str(error))
