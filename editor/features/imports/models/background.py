"""Finding and surveying the import dialog's models on a worker, those in view first."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from psygnal import Signal

from pyrelago.editor.features.imports.models.entry import KitEntry
from pyrelago.editor.features.imports.models.plan import KitPlan
from pyrelago.editor.features.imports.models.survey import CloseUp, ModelFacts, ModelSurveyor, SurveyKey
from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.model_files import ModelFile, find_model_files


class KitSurvey:
    """Keeps a plan's facts up to date. One model is read at a time, since a large one takes a gigabyte."""

    changed = Signal()
    searched = Signal(str)
    """Some files and folders have been looked through. The argument says why none was listed, if none was."""

    def __init__(self, workers: WorkerPool, plan: KitPlan, in_view: Callable[[], Sequence[KitEntry]]) -> None:
        self._workers = workers
        self._plan = plan
        self._in_view = in_view
        self._surveyor = ModelSurveyor()
        self._job: Job[Any] | None = None
        self._searches: list[list[Path]] = []
        self._is_running = False
        self._current: KitEntry | None = None
        self._close_up: tuple[KitEntry, SurveyKey, CloseUp | None] | None = None
        plan.changed.connect(self._start_next)
        plan.listed.connect(self._start_next)

    @property
    def working(self) -> bool:
        """Whether anything is still to be found or read."""
        return self._job is not None

    @property
    def is_searching(self) -> bool:
        """Whether more models may be about to be listed."""
        return bool(self._searches)

    @property
    def close_up(self) -> CloseUp | None:
        """The current model's latest close-up, if it has one yet."""
        return self._close_up[2] if self._close_up and self._close_up[0] is self._current else None

    def search(self, paths: list[Path]) -> None:
        """List the models among some files and in some folders."""
        self._searches.append(paths)
        self._start_next()

    def set_current(self, entry: KitEntry | None) -> None:
        """Say which model is shown close up."""
        self._current = entry
        self._start_next()

    def set_running(self, is_running: bool) -> None:
        """Start the work, or stop it and let go of the last model that was read."""
        self._is_running = is_running
        if self._job and not is_running:
            self._job.cancel()
            self._surveyor = ModelSurveyor()
        self._start_next()

    def _start_next(self) -> None:
        if self._job or not self._is_running:
            return
        folder = self._plan.texture_folder
        current = self._current
        if self._searches:
            self._start(partial(find_model_files, self._searches[0]), self._on_found, self._on_none_found)
        elif current and current.surveyed != current.survey_key(folder):
            self._survey(current)
        elif current and current.facts and (current, key := self._close_up_key(current)) != (self._close_up or ())[:2]:
            show = partial(self._on_close_up, current, key)
            self._start(partial(self._surveyor.close_up, current.origin, key), show, lambda message: show(None))
        else:
            entries = chain(self._in_view(), self._plan.entries)
            if stale := next((entry for entry in entries if entry.surveyed != entry.survey_key(folder)), None):
                self._survey(stale)

    def _close_up_key(self, entry: KitEntry) -> SurveyKey:
        key = entry.survey_key(self._plan.texture_folder)
        return key._replace(leaves=entry.options.leaves, wood=entry.options.wood)

    def _survey(self, entry: KitEntry) -> None:
        key = entry.survey_key(self._plan.texture_folder)

        def take(facts: ModelFacts) -> None:
            entry.take_facts(key, facts)

        def fail(message: str) -> None:
            entry.facts = None
            entry.error = message
            entry.surveyed = entry.survey_key(key.texture_folder) if key.texture_folder else key

        self._start(partial(self._surveyor.facts, entry.origin, key), take, fail)

    def _start(self, work: Callable[[Progress], Any], done: Callable[[Any], None], fail: Callable[[str], None]) -> None:
        def on_failure(error: Exception) -> None:
            fail(str(error))
            if not isinstance(error, InputError):
                raise error

        self._job = self._workers.start(
            lambda job: job.send(work(job.progress)), done, failed=on_failure, ended=self._on_ended
        )

    def _on_found(self, files: list[ModelFile]) -> None:
        del self._searches[0]
        self._plan.add_files(files)
        self.searched.emit("")

    def _on_none_found(self, message: str) -> None:
        del self._searches[0]
        self.searched.emit(message)

    def _on_close_up(self, entry: KitEntry, key: SurveyKey, close_up: CloseUp | None) -> None:
        self._close_up = entry, key, close_up

    def _on_ended(self) -> None:
        self._job = None
        if self._is_running:
            self._start_next()
            self.changed.emit()
