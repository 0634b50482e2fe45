"""The steps of settling a merge: working it out, previewing each answer, and finishing."""

from __future__ import annotations

import threading
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.slow_edits import with_ground
from pyrelago.editor.app.widgets.form_dialog import show_message
from pyrelago.editor.features.merge.preview import MergePreview, folder_state
from pyrelago.editor.features.merge.questions import MergeQuestions
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.opening import open_world
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.text_file import MergeNeededError
from pyrelago.world.storage.save import ChangedOnDiskError
from pyrelago.world.version_control.git.settlement import Settlement
from pyrelago.world.version_control.git.unsaved import UnsavedEdits, UnsavedMerge
from pyrelago.world.version_control.merge.questions import Answers, Question

_UPDATING = "Updating the preview"


class OpenMerge(NamedTuple):
    """A merge that is being settled."""

    folder: Path
    source: Settlement | UnsavedMerge
    with_unsaved: bool
    """Whether the unsaved work is part of it, or is to be merged after it."""
    folder_state: object
    """As it was when the merge was worked out."""


class MergeWorkflow:
    """The window's `Merger`. It shows a merge as a preview, and changes nothing until that is finished."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session
        self.list = editor.session.extension(MergeQuestions)
        self.merge: OpenMerge | None = None
        self._shown_answers: Answers = {}
        self._lock = threading.Lock()
        """A merge works on one thread at a time, and a cancelled task may still be running."""
        self._session.world_changed.connect(self._forget_if_left)

    def start(self, folder: Path, *, with_unsaved: bool) -> None:
        """Settle whatever a merge has left in a folder, add any unsaved work if that is asked for, and open it."""
        own = self._session.own_document

        def is_known(world: World) -> bool:
            return folder == own.folder and world.provenance.stamp(folder) == own.stamp

        def work(progress: Progress) -> World | tuple[OpenMerge, MergePreview]:
            source: Settlement | UnsavedMerge
            state = folder_state(folder)
            try:
                theirs = with_ground(open_world(folder), progress)
            except MergeNeededError:
                source = Settlement(folder, progress)
            else:
                if not (with_unsaved and own.modified) or is_known(theirs):
                    return theirs
                source = UnsavedMerge(UnsavedEdits(own.world, own.base, own.stamp), theirs, folder, progress)
            return OpenMerge(folder, source, with_unsaved, state), MergePreview.of(
                source.outcome({}, progress), folder, progress
            )

        def done(result: World | tuple[OpenMerge, MergePreview]) -> None:
            if isinstance(result, World):
                if not is_known(result) or (own.modified and not with_unsaved):
                    self._editor.files.show_opened(result, folder, again=folder == own.folder)
                elif not self._session.is_previewing:
                    self._editor.notify("There is nothing to merge: nothing else has changed the folder.")
                self._session.end_preview()
                return
            merge, preview = result
            if isinstance(merge.source, UnsavedMerge) and not preview.outcome.questions:
                self._adopt(merge.source.theirs, preview.outcome.world, folder)
            else:
                self.merge = merge
                self.list.current_key = ""
                self._show(preview, {})
                self.list.go_to_next_open()

        self._session.playhead.pause()
        self._editor.tasks.run(
            "Merging", work, done, exclusive=True, failed=self._give_up, dropped=self._session.end_preview
        )

    def start_again(self) -> None:
        """Work the merge out afresh, since something else has changed its folder. That may have settled it."""
        merge = self.merge
        assert merge
        dropped = " Your answers are dropped." if self.list.answers else ""
        self._editor.notify(f"The folder was changed during the merge. This is how it is now.{dropped}")
        self.start(merge.folder, with_unsaved=merge.with_unsaved)

    def choose(self, question: Question, option_key: str) -> None:
        """Answer a question, and show the result."""
        if question.key != self.list.current_key:
            self.list.go_to(question)
        self._update({**self.list.answers, question.key: option_key})

    def choose_side(self, side: str) -> None:
        """Take one side of every open conflict, or if none is open, of every conflict."""
        conflicts = [one for one in self.list.open if one.is_conflict]
        conflicts = conflicts or [one for one in self.list.questions if one.is_conflict]
        self._update({**self.list.answers, **{one.key: side for one in conflicts}})

    def repair_all(self) -> None:
        """Make the first repair of every open disagreement. That is what the preview shows already."""
        repairs = {one.key: one.options[0].key for one in self.list.open if not one.is_conflict}
        self._update({**self.list.answers, **repairs})

    def finish(self) -> None:
        """Write the merge, or take it as unsaved work, unless the last answers have raised more questions."""
        merge = self.merge
        answers = self.list.answers
        assert merge

        def work(progress: Progress) -> MergePreview:
            with self._lock:
                outcome = merge.source.outcome(answers, progress)
                preview = MergePreview.of(outcome, merge.folder, progress)
                if isinstance(merge.source, Settlement) and not outcome.open_questions(answers):
                    merge.source.finish(outcome, progress)
                return preview

        def done(preview: MergePreview) -> None:
            if preview.outcome.open_questions(answers):
                self._show(preview, answers)
                self.list.go_to_next_open()
            elif isinstance(merge.source, UnsavedMerge):
                self._adopt(merge.source.theirs, preview.outcome.world, merge.folder)
            else:
                self.start(merge.folder, with_unsaved=merge.with_unsaved)
                step = merge.source.next_step
                advice = f"Git knows that it is settled. Go on with:\n\n{step}" if step else "Commit it next."
                show_message(self._editor.window, "Merged", f"The merge is written to {merge.folder}. {advice}")

        self._stop_updating()
        self.list.set_answers(answers)
        self._editor.tasks.run("Finishing the merge", work, done, exclusive=True, failed=partial(self._fail, merge))

    def leave(self) -> None:
        """Go back to what was open, and change nothing."""
        merge = self.merge
        self._session.end_preview()
        if merge and merge.folder != self._session.document.folder:
            self._editor.notify(f"{merge.folder} still needs merging. Open it again to go on.")

    def _update(self, answers: Answers) -> None:
        merge = self.merge
        assert merge

        def work(progress: Progress) -> MergePreview:
            with self._lock:
                return MergePreview.of(merge.source.outcome(answers, progress), merge.folder, progress)

        def done(preview: MergePreview) -> None:
            if self.merge is merge:
                self._show(preview, answers)

        self._stop_updating()
        self.list.set_answers(answers)
        failed = partial(self._fail, merge)
        self._editor.tasks.run(_UPDATING, work, done, exclusive=False, failed=failed, dropped=self._take_back_answers)

    def _take_back_answers(self) -> None:
        """Have the list say what the viewport shows, since the preview of later answers has been cancelled."""
        self.list.set_answers(self._shown_answers)

    def _stop_updating(self) -> None:
        if self._editor.tasks.title == _UPDATING:
            self._editor.tasks.cancel(quietly=True)

    def _show(self, preview: MergePreview, answers: Answers) -> None:
        self._shown_answers = answers
        self._session.show_preview(preview.outcome.world)
        self.list.set(preview.outcome.questions, preview.places, answers)

    def _adopt(self, theirs: World, merged: World, folder: Path) -> None:
        document = Document(theirs, folder, stamp=theirs.provenance.stamp(folder))
        document.edit("Merge my changes", merged)
        self._session.reopen(document)
        self._editor.notify("Your changes are merged with the folder's. They are not saved yet.")

    def _fail(self, merge: OpenMerge, error: Exception) -> None:
        if isinstance(error, ChangedOnDiskError):
            self._editor.notify(f"Nothing was written, since {merge.folder} has changed again. This is how it is now.")
            self.start(merge.folder, with_unsaved=merge.with_unsaved)
        else:
            self._report(error)

    def _give_up(self, error: Exception) -> None:
        self._session.end_preview()
        self._report(error)

    def _report(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        show_message(self._editor.window, "Not merged", str(error))

    def _forget_if_left(self) -> None:
        if self.merge and not self._session.is_previewing:
            self.merge = None
            self._stop_updating()
            self.list.set([], {}, {})
