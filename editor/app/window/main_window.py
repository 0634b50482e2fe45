"""The main window: it makes the parts, and joins them to each other."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget
from superqt import QElidingLabel

from pyrelago.editor.app.dialogs.world_settings import WorldSettingsDialog
from pyrelago.editor.app.dialogs.world_tasks import WorldTasks
from pyrelago.editor.app.files.commands import FileCommands
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.navigation import TopView
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.viewport.area import ViewportArea
from pyrelago.editor.app.viewport.input import ViewportInput
from pyrelago.editor.app.viewport.view_bar import ViewBar
from pyrelago.editor.app.viewport.viewport import Viewport
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import finish_typing
from pyrelago.editor.app.widgets.form_dialog import show_message
from pyrelago.editor.app.widgets.notices import Notices
from pyrelago.editor.app.widgets.tasks import MainThreadWorkers, TaskProgress, TaskQueue
from pyrelago.editor.app.widgets.theme import apply_theme, icon
from pyrelago.editor.app.window.closable_tabs import Library
from pyrelago.editor.app.window.commands import menus
from pyrelago.editor.app.window.crash_handler import CrashHandler
from pyrelago.editor.app.window.disk_watcher import DiskWatcher
from pyrelago.editor.app.window.docks import Edges
from pyrelago.editor.app.window.keymap import Keymap
from pyrelago.editor.app.window.layout import ViewMemory
from pyrelago.editor.app.window.tool_panel import ToolPanel
from pyrelago.editor.features.cost.panel import CostPanel
from pyrelago.editor.features.export.commands import ExportCommands
from pyrelago.editor.features.game.link_control import LinkControl
from pyrelago.editor.features.imports.commands import ImportCommands
from pyrelago.editor.features.islands.commands import IslandCommands
from pyrelago.editor.features.minimap.minimap import MinimapCard
from pyrelago.editor.features.objects.form import Inspector
from pyrelago.editor.features.paint.palette_panel import PalettePanel
from pyrelago.editor.features.risk.panel import RiskPanel
from pyrelago.editor.features.scenario.panel import ScenarioPanel
from pyrelago.editor.features.streaming.monitor import StreamingMonitor
from pyrelago.editor.features.streaming.panel import StreamingPanel
from pyrelago.editor.features.streaming.plots import StreamingPlots
from pyrelago.editor.features.timeline.timeline import Timeline
from pyrelago.editor.features.welcome.hints import Hints
from pyrelago.editor.features.welcome.start_screen import StartScreen
from pyrelago.world.core.errors import InputError
from pyrelago.world.exchange.new_worlds import flat_world
from pyrelago.world.model.document import Document

_SIZE = QSize(1600, 940)


class MainWindow(QMainWindow):
    """It starts on a small flat island, which is what stays if opening a world fails or is cancelled."""

    def __init__(self) -> None:
        apply_theme()
        super().__init__()
        self._leaving = False
        workers = MainThreadWorkers(self).workers
        self.session = Session(workers, Document(flat_world(512), disposable=True))
        self.toolbox = Toolbox(self.session)
        self.tasks = TaskQueue(workers, self._failed, self)
        self.viewport = Viewport(self.session)
        self.input = ViewportInput(self.session, self.toolbox, self.viewport)
        self.centre = ViewportArea(self.session, self.tasks, self.viewport)
        self._strip = TaskProgress(self.tasks, curtain=False)
        self.setCentralWidget(self.centre)
        self.notices = Notices(self.centre)
        self.monitor = StreamingMonitor(self.session, self.viewport)
        self.maker = WorldTasks(self.session, self.tasks, self.notices)
        self.top_view = TopView(self.session)
        self.files = FileCommands(self, self.session, self.tasks, self.notices, self.maker)
        self.imports = ImportCommands(self)
        self.islands = IslandCommands(self)
        self.safety = CrashHandler(self)
        self.disk_watch = DiskWatcher(self)
        self.linking = LinkControl(self)
        self.exports = ExportCommands(self, self.session, self.tasks, self.notices, self.linking)
        self.actions_ = Actions(self, menus(self), lambda: self.loading)
        self.keymap = Keymap(self.actions_)
        self.input.middle_orbits = lambda: self.keymap.middle_orbits
        self.tool_panel = ToolPanel(self.session, self.toolbox, self.actions_)
        self.library = Library(self.session, self.toolbox, self.actions_)
        self.scenario_panel = ScenarioPanel(self.session, self.toolbox, self.actions_)
        self.palette_panel = PalettePanel(self.session, self.actions_)
        self.inspector = Inspector(self.session, self.actions_)
        self.risk_panel = RiskPanel(self.session, self.actions_)
        self.streaming_panel = StreamingPanel(self.session, self.monitor, self.actions_)
        self.timeline = Timeline(self.session, self.actions_)
        self.plots = StreamingPlots(self.monitor)
        self.corner_ = MinimapCard(self.viewport.widget, self.session, self.actions_)
        self.cost_panel = CostPanel(self.session, self.viewport, self.actions_)
        self.view_bar = ViewBar(self.viewport.widget, self.actions_)
        self.readout = QElidingLabel(objectName="muted", textFormat=Qt.TextFormat.PlainText, indent=6)
        self.input.hovered.connect(self.readout.setText)
        self.edges = Edges(self, self._strip)
        self.memory = ViewMemory(self)
        self.hints = Hints(self.viewport.widget, self.actions_)
        self.start_screen = StartScreen(self)
        self.islands.serve(self.centre.world_map)
        self.setAcceptDrops(True)

        self.session.world_changed.connect(self._refresh)
        self.session.failed.connect(self.safety.report)
        self.session.autosave.changed.connect(self.stand_notice)
        self.toolbox.said.connect(self.notices.post)
        self.viewport.presented.connect(self.timeline.costs.paced.request)
        self.monitor.updated.connect(self.stand_notice)
        self.centre.world_map.toggled.connect(self.actions_.refresh)
        self.tasks.changed.connect(self._refresh)
        self.tasks.cancelled.connect(self.notices.post)
        self.toolbox.chosen.connect(self._show_tab)
        self.toolbox.chosen.connect(self.actions_.refresh)
        self.session.selection.changed.connect(self._show_picked)
        self.session.preview.changed.connect(self.actions_.refresh)
        self.session.view_changed.connect(self._show_top_view)
        self.session.walk.burned.connect(lambda: self.notices.post("You burned, and are back where you set out."))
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

    def greet(self, folder: Path | None) -> None:
        """Show the window as it was left, and open this world, or else the last one behind the start screen."""

        def start() -> None:
            self.files.start(folder)
            if folder is None:
                self.start_screen.open()
            else:
                self.hints.resume()

        self.memory.restore_layout()
        self.show()
        self.safety.offer_recovery(start)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(not self.tasks.busy and any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        """The dialog opens after the drop is over, or the file manager would wait for it."""
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.start_screen.dismiss()
            QTimer.singleShot(0, self, lambda: self.imports.take(paths))

    def show_panel(self, panel: QWidget) -> None:
        self.edges.show_panel(panel)

    def toggle_panel(self, panel: QWidget) -> None:
        self.show_panel(self.scenario_panel if panel.isVisible() else panel)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.input.end()
        finish_typing()
        if self.tasks.busy and not self.tasks.replacing:
            event.ignore()
            choices: dict[str, Callable[[], object]] = {"&Stop it and quit": self._stop_and_close}
            show_message(self, "Still working", f"{self.tasks.title} is not finished.", choices)
            return
        if self.session.document.modified and not self._leaving:
            event.ignore()
            self.files.after_saving(self._leave)
            return
        self.memory.keep_layout()
        self.linking.stop()
        self.safety.stop()
        self.disk_watch.clock.stop()
        self.session.walk.stop()
        self.session.playhead.rewind()
        self.session.workers.close()
        self.session.autosave.close()
        self.files.release()
        self.viewport.close()

    def _stop_and_close(self) -> None:
        self.tasks.cancel()
        self.close()

    def _leave(self) -> None:
        self._leaving = True
        self.close()

    def _refresh(self) -> None:
        document = self.session.document
        name = document.folder.name if document.folder else "Untitled"
        self.setWindowTitle(f"{name}{' •' if document.modified else ''} – Pyrelago")
        self.stand_notice()
        for part in (
            *self.edges.docks,
            *self.findChildren(WorldSettingsDialog, options=Qt.FindChildOption.FindDirectChildrenOnly),
        ):
            part.setEnabled(not self.loading)
        self.timeline.setEnabled(not self.session.game.linked)
        if self.tasks.exclusive:
            self.input.end()
        self.actions_.refresh()
        self._show_progress()

    def stand_notice(self) -> None:
        session = self.session
        faults = session.scenery.errors
        more = f" F3 lists all {len(faults):,} unreadable files." if len(faults) > 1 else ""
        frozen = "The streaming is frozen. F4 lets it follow the camera again." if session.frozen_at else ""
        notices = (
            session.autosave.error,
            self.disk_watch.error,
            self.linking.link.warning if self.linking.link else "",
            f"{session.replay.description} Esc goes back; the Risk tab can keep it."
            if session.replay.run and not session.game.linked
            else "",
            *session.ignition_problems(),
            faults[0] + more if faults else "",
            session.autosave.gap,
            self.monitor.warning(),
            frozen,
        )
        self.notices.stand(next(filter(None, notices), ""))

    def _show_progress(self) -> None:
        tasks = self.tasks
        if tasks.busy and not tasks.exclusive:
            self._strip.show_progress(tasks.title, tasks.stage, tasks.share, can_cancel=True)
        else:
            self._strip.hide()

    def _show_top_view(self) -> None:
        self.actions_["view.top"].setChecked(self.top_view.is_on())

    def _show_tab(self) -> None:
        if panel := self.toolbox.current.panel:
            self.show_panel(self.edges.panels[panel])

    def _show_picked(self) -> None:
        if (
            self.session.edits.spots.selected
            or self.session.edits.wind.selected
            or self.session.edits.guards.selected
            or self.session.edits.crowds.selected
        ):
            self.show_panel(self.scenario_panel)
        elif (
            self.session.edits.paths.selected
            or self.session.edits.zones.selected
            or self.session.edits.objects.selected
        ):
            self.show_panel(self.inspector)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        show_message(self, f"{self.tasks.title} failed", str(error))
