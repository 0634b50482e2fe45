"""What is done in the background, before a merge, during one and after it."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.checks.agreement import check_agreement
from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.checks.results import Result
from pyrelago.editor.features.merge.preview import folder_state
from pyrelago.editor.features.merge.workflow import MergeWorkflow, OpenMerge
from pyrelago.streaming.workers import Job
from pyrelago.world.version_control.git.unsaved import keep_edited_files

_KEEP_AFTER_MS = 300
_POLL_INTERVAL_MS = 1000


class BaseKeeper:
    """Keeps the saved version of each region soon after it is edited, since a pull may then replace its file."""

    def __init__(self, editor: Editor) -> None:
        self._session = editor.session
        self.timer = QTimer(editor.window, singleShot=True, interval=_KEEP_AFTER_MS)
        self.timer.timeout.connect(self._keep)
        self._kept_for: object = None
        self._session.world_changed.connect(self._on_world_changed)
        editor.closing.connect(lambda: self.timer.stop())

    def _on_world_changed(self) -> None:
        document = self._session.own_document
        if not (document.base and document.modified):
            self._kept_for = None
        elif document.world is not self._kept_for:
            self.timer.start()

    def _keep(self) -> None:
        document = self._session.own_document
        world = document.world
        self._kept_for = world
        if base := document.base:
            self._session.workers.start(lambda job: keep_edited_files(base, world, job.progress), lambda _: None)


class PreviewWatcher:
    """Starts a merge again if its folder changes under the preview, as at `git merge --abort`."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._workflow = editor.component(MergeWorkflow)
        self._seen: object = None
        self._is_polling = False
        self.clock = QTimer(editor.window, interval=_POLL_INTERVAL_MS)
        self.clock.timeout.connect(self._poll)
        self.clock.start()
        editor.closing.connect(lambda: self.clock.stop())

    def _poll(self) -> None:
        merge = self._workflow.merge
        if merge and not self._is_polling:
            self._is_polling = True
            self._editor.session.workers.start(
                lambda job: job.send(folder_state(merge.folder)), partial(self._on_state, merge), ended=self._end_poll
            )

    def _end_poll(self) -> None:
        self._is_polling = False

    def _on_state(self, merge: OpenMerge, now: object) -> None:
        """A change is taken up once it has stood for a whole interval, since git writes many files."""
        before = self._seen
        self._seen = now
        is_busy = self._editor.tasks.busy or QApplication.activeModalWidget() is not None
        if merge is self._workflow.merge and now == before != merge.folder_state and not is_busy:
            self._workflow.start_again()


class AgreementNotice:
    """Says what a clean merge has left wrong in a world, from when that is opened until it is edited."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session
        self._job: Job[list[Result]] | None = None
        self._checked: object = None
        self._text = ""
        self._session.opened.connect(self._check)
        self._session.reopened.connect(self._check)
        editor.notices.add_source(45, self._notice)

    def _notice(self) -> str:
        return self._text if self._session.world is self._checked else ""

    def _check(self) -> None:
        world = self._session.world

        def work(job: Job[list[Result]]) -> None:
            job.send([result for result in check_agreement(CheckJob(world, job.progress)) if result.fix])

        def done(problems: list[Result]) -> None:
            if problems:
                which = f"this and {len(problems) - 1:,} more" if len(problems) > 1 else "it"
                self._checked = world
                self._text = f"{problems[0].message} The Problems tab can repair {which}."
                self._editor.notices.refresh()

        self._checked = None
        if self._job:
            self._job.cancel()
        if self._session.document.folder:
            self._job = self._session.workers.start(work, done)
