"""Keeping the list of changes up to date on a worker, as the world is edited, committed and pulled."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.changes.comparison import CommittedWorld, WorldComparison
from pyrelago.editor.features.changes.overlays import CHANGES_OVERLAY, ChangesView, DrawnChanges
from pyrelago.editor.features.changes.pulls import compare_pull
from pyrelago.editor.scene.scene import Scene
from pyrelago.streaming.workers import Job
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World
from pyrelago.world.version_control.diff.change import WorldChange
from pyrelago.world.version_control.git.revisions import head_commit

_DEBOUNCE_S = 0.3
_NOT_SAVED = "This world has no folder yet. Save it in a git repository, and commit it."
_PREVIEWING = "Changes are listed again once you finish the merge, or leave it."
_NOTHING_DRAWN = DrawnChanges({})

_Reply = tuple[str | None, CommittedWorld | None, WorldComparison | str]
"""The last commit, its world, and the comparison with that or why there can be none."""


class ChangeTracker(Extension):
    """Compares the open world with its last commit while the overlay or the list is shown, and after each pull."""

    changed = Signal()
    pulled = Signal(list)
    """The world has been changed outside, and these are the changes."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._folder = session.document.folder
        self._job: Job[_Reply] | None = None
        self._pull_job: Job[WorldComparison] | None = None
        self._is_polling = False
        self._is_listed = False
        self._clear()
        session.view_options.changed.connect(self._update)
        session.opened.connect(self._on_opened)
        session.reopened.connect(self._on_reopened)

    def _clear(self) -> None:
        for job in (self._job, self._pull_job):
            if job:
                job.cancel()
        self._job = None
        self._folder = self._session.document.folder
        self._requested: World | None = None
        self._commit: str | None = None
        self._committed: CommittedWorld | None = None
        self._since_commit: WorldComparison | None = None
        self.problem = ""
        """Why the world cannot be compared with its last commit, if it cannot."""
        self.last_pull: WorldComparison | None = None
        self.shows_pull = False
        self.chosen: WorldChange | None = None

    @property
    def comparison(self) -> WorldComparison | None:
        """The comparison that is shown: the last pull's, or the one with the last commit."""
        return self.last_pull if self.shows_pull else self._since_commit

    @property
    def working(self) -> bool:
        """Whether the comparison that is shown is being brought up to date."""
        return self._job is not None and not self.shows_pull

    def set_listed(self, is_listed: bool) -> None:
        """Say whether the list is to be seen."""
        self._is_listed = is_listed
        self._update()

    def show_pull(self, shown: bool) -> None:
        """Show what the last pull changed, or else what has changed since the last commit."""
        self.shows_pull = shown and self.last_pull is not None
        self._update()
        self._announce()

    def choose(self, change: WorldChange | None) -> None:
        """Highlight one of the changes, or with None none."""
        self.chosen = change
        self._session.view_changed.emit()

    def poll_commit(self) -> None:
        """Ask git on a worker whether the last commit is another one now, and if it is, compare again."""
        folder = self._folder

        def on_commit(commit: str | None) -> None:
            if folder == self._folder and not self._job and commit != self._commit:
                self._requested = None
                self._update()

        def end() -> None:
            self._is_polling = False

        if folder and self._is_wanted and not (self._job or self._is_polling):
            self._is_polling = True
            self._session.workers.start(
                lambda job: job.send(head_commit(folder)), on_commit, failed=_ignore_input_error, ended=end
            )

    def on_world_changed(self) -> None:
        """Compare again after an edit. That also puts a pull's changes away, unless their list is open."""
        if self._session.document.folder != self._folder:
            self._clear()
            self.changed.emit()
        elif self.shows_pull and self._session.document.modified and not self._is_listed:
            self.show_pull(False)
        self._update()

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the changes, while the overlay is on."""
        if CHANGES_OVERLAY not in scene.overlays or self._session.is_previewing:
            return scene
        drawn = self.comparison.drawn if self.comparison else _NOTHING_DRAWN
        return scene.with_data(ChangesView(self._legend_title(scene.island.id), drawn, self.chosen))

    @property
    def _is_wanted(self) -> bool:
        return not self.shows_pull and (self._is_listed or self._session.view_options.shows(CHANGES_OVERLAY))

    def _legend_title(self, island_id: str) -> str:
        if self.comparison is None:
            return "No commit to compare with" if self.problem else "Comparing with the last commit…"
        if self.comparison.drawn.on_island(island_id):
            return "Changed by the last pull" if self.shows_pull else "Changes since the last commit"
        return "No changes on this island"

    def _update(self) -> None:
        world = self._session.world if self._is_wanted else None
        if world is self._requested:
            return
        if self._job:
            self._job.cancel()
            self._job = None
        pause_s = _DEBOUNCE_S if self._requested else 0.0
        self._requested = world
        if world is None:
            return
        if self._folder is None:
            self._on_reply((None, None, _PREVIEWING if self._session.is_previewing else _NOT_SAVED))
        else:
            work = partial(_compare_with_commit, self._folder, self._committed, world, pause_s)
            self._job = self._session.workers.start(work, self._on_reply, failed=self._on_failure)
            self.changed.emit()

    def _on_reply(self, reply: _Reply) -> None:
        self._job = None
        self._commit, self._committed, result = reply
        self._since_commit = None if isinstance(result, str) else result
        self.problem = result if isinstance(result, str) else ""
        self._announce()

    def _on_failure(self, error: Exception) -> None:
        self._job = None
        raise error

    def _announce(self) -> None:
        self.changed.emit()
        self._session.view_changed.emit()

    def _on_opened(self) -> None:
        self._clear()
        self._update()
        self._announce()

    def _on_reopened(self, replaced: Document) -> None:
        old = replaced.base
        new = self._session.document.base
        folder = self._folder
        self._committed = None  # it reads the files that it shares with the folder, which may have been replaced
        self._requested = None
        self._update()
        if self._pull_job:
            self._pull_job.cancel()
        if old and new and folder and replaced.stamp != self._session.document.stamp:
            self.last_pull = None
            self.show_pull(False)
            self._pull_job = self._session.workers.start(
                lambda job: job.send(compare_pull(old, new, folder, job.progress)),
                self._on_pull,
                failed=_ignore_input_error,
            )

    def _on_pull(self, comparison: WorldComparison) -> None:
        if comparison.drawn.changes:
            self.last_pull = comparison
            self.show_pull(True)
            self.pulled.emit(comparison.drawn.changes)


def _compare_with_commit(
    folder: Path, committed: CommittedWorld | None, world: World, pause_s: float, job: Job[_Reply]
) -> None:
    job.sleep(pause_s)
    commit = None
    try:
        commit = head_commit(folder)
        if committed is None or committed.commit != commit:
            committed = CommittedWorld.open(folder, commit, job.progress)
        job.send((commit, committed, WorldComparison.between(committed.world, world, job.progress, committed.cache)))
    except InputError as error:
        job.send((commit, None, str(error)))


def _ignore_input_error(error: Exception) -> None:
    """Nobody has asked for this work, so where git or a file fails it, the window goes on without it."""
    if not isinstance(error, InputError):
        raise error
