"""Making a world, or a change to one, behind the loading screen."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.slow_edits import SlowEdit, with_ground
from pyrelago.editor.app.widgets.form_dialog import FormDialog, naming_fields
from pyrelago.editor.app.widgets.notices import Notices
from pyrelago.editor.app.widgets.tasks import TaskQueue
from pyrelago.world.core.progress import Progress
from pyrelago.world.model.world import World

T = TypeVar("T")
WorldBuilder = Callable[..., World]
"""Makes a world on a worker. It takes `warn` and `progress`; and if it makes a change, first the world to change."""
_MOST_WARNINGS = 4


class WorldTasks:
    """Runs work that makes or changes a world, on a worker, while editing waits."""

    def __init__(self, session: Session, tasks: TaskQueue, notices: Notices) -> None:
        self._session = session
        self._tasks = tasks
        self._notices = notices
        session.slow_edits.handed_over.connect(self._run_slow_edit)

    def make(
        self, title: str, build: Callable[..., T], use: Callable[[T], object], dialog: FormDialog | None = None
    ) -> None:
        """Build a world on a worker, and pass it to `use`. If that fails, the dialog that asked for it reopens."""
        warnings: list[str] = []

        def work(progress: Progress) -> T:
            made = build(warn=warnings.append, progress=progress)
            if isinstance(made, World):
                with_ground(made, progress)
            return made

        def done(world: T) -> None:
            if dialog:
                dialog.deleteLater()
            use(world)
            if warnings and not (dialog and dialog.warnings.text()):
                distinct = list(dict.fromkeys(warnings))
                self._notices.post(naming_fields("\n".join(distinct[:_MOST_WARNINGS])))

        if dialog:
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
            dialog.rejected.connect(dialog.deleteLater)
        if self._tasks.busy and not self._tasks.exclusive:
            self._notices.post(f"That will follow when {self._tasks.title.lower()} is done.")
        self._session.playhead.pause()
        self._tasks.run(
            title,
            work,
            done,
            exclusive=True,
            failed=dialog.retry if dialog else None,
            dropped=dialog.deleteLater if dialog else None,
        )

    def edit(
        self,
        label: str,
        build: WorldBuilder,
        dialog: FormDialog | None = None,
        then: Callable[[World], object] | None = None,
    ) -> None:
        """Change the world on a worker, as one undo step. `then` is given the world as it was."""

        def record(world: World) -> None:
            before = self._session.world
            self._session.document.edit(label, world)
            if then:
                then(before)

        self.make(label, partial(self._build_on_current_world, build), record, dialog)

    def _build_on_current_world(self, build: WorldBuilder, **listeners: object) -> World:
        """Read the world only when the task starts, since it may have been queued behind an edit."""
        return build(self._session.world, **listeners)

    def _run_slow_edit(self, edit: SlowEdit) -> None:
        self.make(edit.label, lambda warn, progress: edit.change(self._session.world, progress), edit.record)
