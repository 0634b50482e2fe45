"""Running an export behind a progress bar, and telling the designer which edited files it kept."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from pyrelago.editor.app.widgets.form_dialog import show_message
from pyrelago.editor.app.widgets.notices import Notices
from pyrelago.editor.app.widgets.tasks import TaskQueue
from pyrelago.editor.export.plan import ForeignFileError
from pyrelago.editor.export.record import NEW_VERSION_SUFFIX
from pyrelago.editor.export.result import ExportResult
from pyrelago.world.core.progress import Progress

_MOST_LISTED = 8
_MOST_IN_A_NOTICE = 3


class ExportTask:
    """Runs exports, and remembers which kept files the designer has been told of."""

    def __init__(self, window: QWidget, tasks: TaskQueue, notices: Notices) -> None:
        self._window = window
        self._tasks = tasks
        self._notices = notices
        self._reported: set[Path] = set()

    def run(
        self, work: Callable[[Progress], ExportResult], then: Callable[[], str] | None, overwrite: Callable[[], None]
    ) -> None:
        """Export on a worker, and tell how it went. `then` follows it, and returns words in place of the summary."""

        def attempt(progress: Progress) -> ExportResult | ForeignFileError:
            try:
                return work(progress)
            except ForeignFileError as error:
                return error

        def done(result: ExportResult | ForeignFileError) -> None:
            choices: dict[str, Callable[[], object]] = {"Overwrite, with a backup": overwrite}
            if isinstance(result, ForeignFileError):
                show_message(self._window, "Export", str(result), choices, dismissal="Cancel")
                return
            words = [then() if then else result.summary(), *result.notes]
            if result.kept:
                words.append(f"Kept {', '.join(_shortened(result.kept, _MOST_IN_A_NOTICE))}.")
            if then and result.backup:
                words.append(f"The files that were overwritten are in {result.backup}.")
            self._notices.post(" ".join(words))
            if self._needs_dialog(result):
                show_message(self._window, "Export", _kept_files_message(result), choices, dismissal="Keep mine")

        self._tasks.run("Exporting", attempt, done, exclusive=False)

    def _needs_dialog(self, result: ExportResult) -> bool:
        """A kept file gets a dialog the first time, and again whenever there is a newer version of it."""
        unreported = {result.folder / name for name in result.kept} - self._reported
        self._reported |= unreported
        return bool(unreported) or any(name + NEW_VERSION_SUFFIX in result.written for name in result.outdated)


def _shortened(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], f"and {len(lines) - most:,} more"] if len(lines) > most else list(lines)


def _kept_files_message(result: ExportResult) -> str:
    names = sorted(result.kept, key=lambda name: name not in result.outdated)
    listed = "\n".join(_shortened([result.kept_message(name) for name in names], _MOST_LISTED))
    remedy = "To get the export's own version of one, delete it and export again."
    return f"The level is exported to {result.folder}.\n\n{listed}\n\n{remedy}"
