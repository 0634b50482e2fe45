"""The `Editor`: all that a feature or a plug-in may use of the window."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from psygnal import Signal
from PySide6.QtWidgets import QMainWindow

from pyrelago.editor.app.contributions import Importer
from pyrelago.editor.app.dialogs.world_tasks import WorldTasks
from pyrelago.editor.app.files.commands import FileCommands
from pyrelago.editor.app.files.export_task import ExportTask
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.viewport.area import ViewportArea
from pyrelago.editor.app.viewport.input import ViewportInput
from pyrelago.editor.app.viewport.view_bar import ViewBar
from pyrelago.editor.app.viewport.viewport import Viewport
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.form_dialog import show_message
from pyrelago.editor.app.widgets.notices import Notices
from pyrelago.editor.app.widgets.panels import PanelManager
from pyrelago.editor.app.widgets.tasks import MainThreadWorkers, TaskQueue
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.new_worlds import flat_world
from pyrelago.world.model.document import Document
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World

C = TypeVar("C")


class Editor:
    """The services that the window offers to features and plug-ins. It knows none of them by name."""

    started = Signal(bool)
    """The window is up and its first world is loading. The argument says whether that was named on the command line."""
    files_dropped = Signal()
    closing = Signal()
    """The window is closing, so timers and servers must stop."""

    def __init__(self, window: QMainWindow) -> None:
        """It starts on a small flat island, which is what stays if opening a world fails or is cancelled."""
        self.window = window
        """The parent for dialogs."""
        workers = MainThreadWorkers(window).workers
        self.session = Session(workers, Document(flat_world(512), disposable=True))
        self.toolbox = Toolbox(self.session)
        self.actions = Actions(window.menuBar(), lambda: self.is_loading, lambda: self.session.is_previewing)
        self.panels = PanelManager(window)
        self.importers: list[Importer] = []
        self.tasks = TaskQueue(workers, self._on_task_failure, window)
        self.viewport = Viewport(self.session)
        self.input = ViewportInput(self.session, self.toolbox, self.viewport)
        self.viewport_area = ViewportArea(self.session, self.tasks, self.viewport)
        self.view_bar = ViewBar(self.viewport.widget)
        self.notices = Notices(self.viewport_area)
        self.world_tasks = WorldTasks(self.session, self.tasks, self.notices)
        self.files = FileCommands(window, self.session, self.tasks, self.notices, self.world_tasks)
        self.export_task = ExportTask(window, self.tasks, self.notices)
        self.mouse_help: dict[str, str] = {}
        """Lines for the list of controls: what can be done, and how."""
        self._components: dict[object, object] = {}
        self._escape_handlers: list[tuple[int, Callable[[], object], Callable[[], object]]] = []

    @property
    def world(self) -> World:
        """The open world, as it is now."""
        return self.session.world

    @property
    def island(self) -> Island:
        """The island that is shown."""
        return self.session.island

    @property
    def is_loading(self) -> bool:
        """Whether the loading screen is up, so that nothing can be edited."""
        return self.tasks.exclusive or not self.session.ready

    def is_idle(self) -> bool:
        """Return whether no task is running, so that another can start at once."""
        return not self.tasks.busy

    def edit(self, label: str, change: Callable[[World, Progress], World]) -> None:
        """Change the world as one undo step. `change` runs on a worker, behind a progress bar that can cancel it."""

        def build(world: World, warn: Warn, progress: Progress) -> World:
            changed: object = None
            with plugin_registry().blaming_owner(change):
                changed = change(world, progress)
                if not isinstance(changed, World):
                    raise TypeError(f"The edit “{label}” returned {changed!r:.60}, which is not a World.")
            return changed if isinstance(changed, World) else world

        self.world_tasks.edit(label, build)

    def notify(self, text: str) -> None:
        """Show a short message over the viewport."""
        self.notices.post(text)

    def component(self, kind: Callable[[Editor], C]) -> C:
        """Return the editor's one instance of a feature's class, which is made by passing it the editor."""
        if kind not in self._components:
            self._components[kind] = kind(self)
        return cast(C, self._components[kind])

    def on_escape(self, order: int, applies: Callable[[], object], act: Callable[[], object]) -> None:
        """Give Esc something to cancel. Of the handlers that apply, only the one with the lowest order acts."""
        registry = plugin_registry()
        self._escape_handlers.append((order, registry.guard(applies, False), act))
        self._escape_handlers.sort(key=lambda handler: handler[0])

    def escape(self) -> None:
        """Cancel the one thing that Esc most likely means."""
        for _, applies, act in self._escape_handlers:
            if applies():
                act()
                return

    def open_dropped(self, paths: list[Path]) -> None:
        """Hand dropped files to the first importer that accepts any of them."""
        importers = sorted(self.importers, key=lambda importer: importer.order)
        for importer in importers:
            with plugin_registry().blaming_owner(importer.open):
                if accepted := importer.accepted(paths):
                    importer.open(accepted)
                    return
        known = ", ".join(dict.fromkeys(suffix for importer in importers for suffix in importer.suffixes))
        advice = f"Drop a world's folder, or a file that ends with {known}." if known else "Drop a world's folder."
        raise InputError(f"{paths[0].name} cannot be imported. {advice}")

    def _on_task_failure(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        show_message(self.window, f"{self.tasks.title} failed", str(error))
