"""What is done in the background, before a merge and after one."""

from PySide6.QtCore import QTimer

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.checks.agreement import check_agreement
from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.checks.results import Result
from pyrelago.streaming.workers import Job
from pyrelago.world.version_control.git.unsaved import keep_edited_files

_KEEP_AFTER_MS = 300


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
