"""Protecting work in the window: the autosave's timer, the offer to recover, and the rescue after an error."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.autosave.autosave import INTERVAL_S
from pyrelago.editor.app.session.autosave.crash_report import REPORT_NAME, WORLD_NAME, error_signature, write_report
from pyrelago.editor.app.session.autosave.recovery import find_unsaved_work
from pyrelago.editor.app.widgets.form_dialog import show_message
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.streaming.workers import Job
from pyrelago.world.core.errors import InputError
from pyrelago.world.storage.backup import save_copy

_FIRST_AUTOSAVE_MS = 400


class CrashHandler:
    """Runs the autosave, offers to recover unsaved work, and handles errors that nothing else caught."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session
        self._seen_errors: set[tuple[object, ...]] = set()
        self.clock = QTimer(editor.window, interval=round(1000 * INTERVAL_S))
        self.clock.timeout.connect(self._session.autosave.check)
        self.clock.start()
        self._first_autosave_timer = QTimer(editor.window, singleShot=True, interval=_FIRST_AUTOSAVE_MS)
        self._first_autosave_timer.timeout.connect(self._session.autosave.check)
        self._session.world_changed.connect(self._autosave_soon)

    def stop(self) -> None:
        """Stop the autosave's timers."""
        self.clock.stop()
        self._first_autosave_timer.stop()

    def offer_recovery(self, otherwise: Callable[[], object]) -> None:
        """Offer to recover the newest unsaved work, and call `otherwise` if there is none or it is declined.

        Work that is neither recovered nor discarded stays on the start screen.
        """
        if not (found := find_unsaved_work()):
            otherwise()
            return
        work = found[0]

        def discard() -> None:
            work.discard()
            otherwise()

        choices: dict[str, Callable[[], object]] = {
            "&Recover it": partial(self._editor.files.recover, work),
            "&Discard it": discard,
        }
        show_message(
            self._editor.window,
            "Recover unsaved work",
            f"Pyrelago stopped with changes that were not saved.\n\n{work.title}",
            choices,
            otherwise,
        )

    def report(self, error: BaseException) -> None:
        """Tell the designer of an error. For a bug of Pyrelago's, write a crash report and a copy of the world.

        A bug that strikes again, as one in drawing would with every frame, gets these only once.
        """
        for name in ("last_value", "last_traceback", "last_exc"):
            vars(sys).pop(name, None)  # Python keeps them for a debugger, and with them the world of that moment
        if isinstance(error, InputError):
            self._editor.notices.post(str(error))
        elif plugin := plugin_registry().culprit_of(error):
            plugin_registry().disable(plugin, error)
        elif error_signature(error) not in self._seen_errors:
            self._seen_errors.add(error_signature(error))
            traceback.print_exception(error)
            self._rescue(error)
        else:
            self._editor.notices.post(f"That went wrong again: {error!r:.200}. Your world is still open.")

    def _autosave_soon(self) -> None:
        """The first copy does not wait for the clock, since it also holds the files that a pull could take away."""
        if self._session.document.modified and self._session.autosave.kept is None:
            self._first_autosave_timer.start()

    def _rescue(self, error: BaseException) -> None:
        def work(job: Job[Path]) -> None:
            save_copy(world, folder / WORLD_NAME, job.progress)
            job.send(folder)

        def tell(outcome: str) -> None:
            text = f"Something went wrong: {error!r:.300}\n\nYour world is still open, and you can go on. {outcome}"
            show_message(editor.window, "Unexpected error", text, {"&Show the folder": show}, dismissal="&Go on")

        def show() -> None:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))

        editor = self._editor
        world = self._session.world
        renderer = self._editor.viewport.renderer
        try:
            facts = {"Tool": editor.toolbox.current.label, "OpenGL": renderer and renderer.gl_name}
            folder = write_report(error, self._session.document, facts)
        except InputError as failure:
            editor.notices.post(f"Something went wrong: {error!r:.200}. Your world is still open; save it. {failure}")
            return
        self._session.workers.start(
            work,
            lambda _: tell(f"A copy of it, and {REPORT_NAME}, are in {folder}."),
            failed=lambda failure: tell(f"Save it, for no copy could be made: {failure} The report is in {folder}."),
        )
