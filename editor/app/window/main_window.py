"""The main window: an `Editor` with its docks, menus and status bar, into which the plug-ins are installed."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow
from superqt import QElidingLabel
from typing_extensions import override

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.dialogs.world_settings import WorldSettingsDialog
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import finish_typing
from pyrelago.editor.app.widgets.form_dialog import show_message
from pyrelago.editor.app.widgets.tasks import TaskProgress
from pyrelago.editor.app.widgets.theme import apply_theme, icon
from pyrelago.editor.app.window.command_palette import CommandPalette
from pyrelago.editor.app.window.commands.edit import add_escape_handlers, brush_section, edit_sections
from pyrelago.editor.app.window.commands.file import file_sections, world_importer
from pyrelago.editor.app.window.commands.view import view_sections
from pyrelago.editor.app.window.controls_dialog import show_controls
from pyrelago.editor.app.window.crash_handler import CrashHandler
from pyrelago.editor.app.window.disk_watcher import DiskWatcher
from pyrelago.editor.app.window.docks import Docks
from pyrelago.editor.app.window.keymap import Keymap
from pyrelago.editor.app.window.keys_dialog import KeysDialog
from pyrelago.editor.app.window.layout import LayoutMemory
from pyrelago.editor.app.window.plugin_host import PluginHost
from pyrelago.editor.app.window.plugins_dialog import show_plugins_dialog
from pyrelago.editor.app.window.standing_notices import add_standing_notices
from pyrelago.editor.app.window.tool_panel import ToolPanel

_SIZE = QSize(1600, 940)


class MainWindow(QMainWindow):
    """The editor's window. It knows no feature by name: they all arrive through its `PluginHost`."""

    def __init__(self) -> None:
        apply_theme()
        super().__init__()
        self._may_discard_changes = False
        self.editor = Editor(self)
        self.crash_handler = CrashHandler(self.editor)
        self.disk_watcher = DiskWatcher(self.editor)
        self.keymap = Keymap(self.editor.actions)
        self.tool_panel = ToolPanel(self.editor.session, self.editor.toolbox, self.editor.actions)
        self.docks = Docks(self.editor, self.tool_panel)
        self.readout = QElidingLabel(objectName="muted", textFormat=Qt.TextFormat.PlainText, indent=6)
        self._task_progress = TaskProgress(self.editor.tasks.cancel, full_size=False)
        self.ground_progress = TaskProgress(self.editor.session.refiner.stop, full_size=False)
        self.ground_progress.cancel.setToolTip("Stop this, until the ground is next edited")
        self.setCentralWidget(self.editor.viewport_area)
        self._fill_status_bar()
        self._add_commands()
        add_standing_notices(self.editor)

        self.plugin_host = PluginHost(self.editor)
        self.plugin_host.changed.connect(self._arrange)
        self.plugin_host.install_new()
        self.editor.toolbox.choose_first()
        self.docks.reset_sizes()
        self._layout_memory = LayoutMemory(self, self.docks)
        self._connect()

        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere ends an entry in a field
        self.setWindowIcon(icon("mdi6.fire", "accent"))
        self.resize(_SIZE.boundedTo(self.screen().availableSize()))
        if self.size() != _SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.editor.viewport.widget.setFocus()
        self._refresh()

    def start(self, folder: Path | None) -> None:
        """Show the window as it was left, offer any unsaved work, and open this world or else the last one."""

        def open_world() -> None:
            self.editor.files.start(folder)
            self.editor.started.emit(folder is not None)

        self._layout_memory.restore()
        self.show()
        self.crash_handler.offer_recovery(open_world)

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self.editor.is_idle() and any(url.isLocalFile() for url in event.mimeData().urls()))

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        """Open the files once the drop is over, or the file manager would wait for their dialog."""
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.editor.files_dropped.emit()
            QTimer.singleShot(0, self, lambda: self.editor.open_dropped(paths))

    @override
    def closeEvent(self, event: QCloseEvent) -> None:
        editor = self.editor
        session = editor.session
        editor.input.end()
        finish_typing()
        if editor.tasks.busy and not editor.tasks.replacing:
            event.ignore()
            choices: dict[str, Callable[[], object]] = {"&Stop it and quit": self._stop_and_close}
            show_message(self, "Still working", f"{editor.tasks.title} is not finished.", choices)
            return
        if session.own_document.modified and not self._may_discard_changes:
            event.ignore()
            editor.files.after_saving(self._discard_and_close)
            return
        self._layout_memory.save()
        editor.closing.emit()
        self.plugin_host.stop()
        self.crash_handler.stop()
        self.disk_watcher.clock.stop()
        session.playhead.rewind()
        session.workers.close()
        session.autosave.close()
        editor.files.release()
        editor.viewport.close()

    def _fill_status_bar(self) -> None:
        status = self.statusBar()
        status.addWidget(self.readout, 1)
        status.addPermanentWidget(self._task_progress)
        status.addPermanentWidget(self.ground_progress)
        self.ground_progress.hide()
        status.setFixedHeight(26)
        status.setSizeGripEnabled(False)

    def _add_commands(self) -> None:
        editor = self.editor
        preferences = [
            Command("keys", "Change the keys…", lambda: KeysDialog(self, editor.actions, self.keymap).open()),
            Command("plugins", "Plug-ins…", lambda: show_plugins_dialog(self, self.plugin_host.install_new)),
        ]
        helpers = [
            Command(
                "palette", "Command palette…", lambda: CommandPalette(self, editor.actions).open(), ("Ctrl+Shift+P",)
            ),
            Command("controls", "Mouse and keys", partial(show_controls, editor, self.keymap), ("F1",)),
        ]
        for section in (
            *file_sections(editor),
            *edit_sections(editor),
            MenuSection("Edit", preferences, 9000),
            brush_section(editor.toolbox),
            *view_sections(editor),
            MenuSection("View", [Command("view.reset", "Reset the layout", lambda: self._layout_memory.reset())], 9000),
            MenuSection("Help", helpers, 10),
        ):
            editor.actions.add(section)
        editor.view_bar.add_mode(editor.actions["view.design"], "Design")
        editor.view_bar.add_mode(editor.actions["view.game"], "Game")
        editor.importers.append(world_importer(editor))
        add_escape_handlers(editor)

    def _connect(self) -> None:
        editor = self.editor
        session = editor.session
        editor.input.middle_orbits = lambda: self.keymap.middle_orbits
        editor.input.hovered.connect(self.readout.setText)
        editor.tasks.changed.connect(self._refresh)
        editor.tasks.cancelled.connect(editor.notices.post)
        editor.toolbox.chosen.connect(self._show_tool_panel)
        editor.toolbox.chosen.connect(editor.actions.refresh)
        session.world_changed.connect(self._refresh)
        session.world_changed.connect(editor.panels.refresh)
        session.selected_items.warned.connect(editor.notices.post)
        session.refiner.changed.connect(self._show_ground_progress)
        session.failed.connect(self.crash_handler.report)
        session.selection.changed.connect(self._show_selection_panel)
        session.preview.changed.connect(editor.actions.refresh)

    def _arrange(self) -> None:
        """Lay out the menus, the bars and the panels afresh, for the plug-ins that there are now."""
        editor = self.editor
        actions = editor.actions
        actions.build_menus()
        self.keymap.apply()
        self.docks.fill_toolbar()
        editor.panels.arrange()
        groups = defaultdict(list)
        for overlay in editor.session.registered_overlays:
            if overlay.button_group is not None and f"overlay.{overlay.id}" in actions:
                groups[overlay.button_group].append(actions[f"overlay.{overlay.id}"])
        camera_group = [actions["view.top"], actions["view.all"]]
        editor.view_bar.set_groups([*(groups[number] for number in sorted(groups)), camera_group])
        actions.refresh()

    def _stop_and_close(self) -> None:
        self.editor.tasks.cancel()
        self.close()

    def _discard_and_close(self) -> None:
        self._may_discard_changes = True
        self.close()

    def _refresh(self) -> None:
        editor = self.editor
        tasks = editor.tasks
        document = editor.session.document
        name = document.folder.name if document.folder else "Preview" if editor.session.is_previewing else "Untitled"
        self.setWindowTitle(f"{name}{' •' if document.modified else ''} – Pyrelago")
        editor.notices.refresh()
        self.docks.set_enabled(not editor.is_loading)
        for dialog in self.findChildren(WorldSettingsDialog, options=Qt.FindChildOption.FindDirectChildrenOnly):
            dialog.setEnabled(not (editor.is_loading or editor.session.is_previewing))
        if tasks.exclusive:
            editor.input.end()
        editor.actions.refresh()
        if tasks.busy and not tasks.exclusive:
            self._task_progress.show_progress(tasks.title, tasks.stage, tasks.share, can_cancel=True)
        else:
            self._task_progress.hide()

    def _show_ground_progress(self) -> None:
        refiner = self.editor.session.refiner
        if refiner.is_working:
            self.ground_progress.show_progress("Shaping the ground", refiner.stage, refiner.share, can_cancel=True)
        else:
            self.ground_progress.hide()
            self.editor.actions.refresh()

    def _show_tool_panel(self) -> None:
        self.editor.panels.show(self.editor.toolbox.current.panel)

    def _show_selection_panel(self) -> None:
        if selection_editor := self.editor.session.selection_editor:
            self.editor.panels.show(selection_editor.panel)
        elif self.editor.session.selected_items.items:
            self.editor.panels.show("inspect")
