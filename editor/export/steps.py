"""Skipping the steps of an export whose inputs and files are as the previous export left them."""

from collections.abc import Callable
from functools import cache

from pyrelago.editor.export.record import StepRecord, file_checksum
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.editor.export.stamps import code_stamp, stamp_of

StepFacts = dict[str, str]
"""What later work needs to know of a step, and so what the record keeps for when it is skipped."""


class ExportSteps:
    """Runs the steps of one export, or skips them. Whatever is written outside a step is always written.

    A step is skipped only if its stamp is the same, and each file that it and the steps within it wrote is still in
    the user's folder with the checksum that it had. So running it would have changed nothing.
    """

    def __init__(self, staging: StagingFolder, target: str) -> None:
        self._staging = staging
        self._version = target, code_stamp()
        self._done: dict[str, StepRecord] = {}
        self._running: list[dict[str, str]] = []
        """For each step that is running, from the outermost, the stamps of the steps within it so far."""
        self._checksum_on_disk = cache(self._read_checksum)

    def run(
        self,
        name: str,
        inputs: object,
        write: Callable[[], StepFacts],
        confirm: Callable[[StepFacts], StepFacts | None] = dict,
    ) -> StepFacts:
        """Call `write`, unless it has been called for these inputs already, and return what it returned.

        Before a step is skipped, `confirm` is given its facts, and returns them up to date or else None to run it.
        """
        stamp = stamp_of(self._version, inputs)
        if name not in self._done and not self._skip(name, stamp, confirm):
            self._write(name, stamp, write)
        if self._running:
            self._running[-1][name] = self._done[name].stamp
        return self._done[name].facts

    def carry(self, name: str) -> None:
        """Keep the record of a step whose files stay as they are, whatever its inputs are now."""
        self._staging.steps |= (self._previous_with_inner(name) or {}) | self._done

    def _skip(self, name: str, stamp: str, confirm: Callable[[StepFacts], StepFacts | None]) -> bool:
        staging = self._staging
        steps = self._previous_with_inner(name)
        if not steps or steps[name].stamp != stamp:
            return False
        files = [pair for step in steps.values() for pair in step.files.items()]
        if any(self._checksum_on_disk(file) != checksum for file, checksum in files):
            return False
        facts = confirm(steps[name].facts)
        if facts is None:
            return False
        steps[name] = steps[name].model_copy(update={"facts": facts})
        staging.reused.update(files)
        staging.notes += steps[name].notes
        self._finish(steps)
        return True

    def _write(self, name: str, stamp: str, write: Callable[[], StepFacts]) -> None:
        staging = self._staging
        first_file = len(staging.opened)
        first_note = len(staging.notes)
        is_outermost = not self._running
        before = set(staging.names()) if is_outermost else set()
        self._running.append({})
        facts = write()
        inner = self._running.pop()
        names = set(staging.opened[first_file:])
        del staging.opened[first_file:]
        if is_outermost:  # it also owns the files that were written without `path_for`
            names |= set(staging.names()) - before - {file for step in self._done.values() for file in step.files}
        files = {file: file_checksum(staging.path / file) for file in sorted(names) if (staging.path / file).is_file()}
        step = StepRecord(stamp=stamp, files=files, inner=inner, facts=facts, notes=staging.notes[first_note:])
        self._finish({name: step})

    def _finish(self, steps: dict[str, StepRecord]) -> None:
        self._done |= steps
        self._staging.steps |= steps

    def _previous_with_inner(self, name: str) -> dict[str, StepRecord] | None:
        """Return the previous export's records of a step and of all within it, or None if any is lost."""
        previous = self._staging.previous.steps
        if name not in previous:
            return None
        found = {name: previous[name]}
        pending = [name]
        while pending:
            for inner, stamp in found[pending.pop()].inner.items():
                if inner not in previous or previous[inner].stamp != stamp:
                    return None
                if inner not in found:
                    found[inner] = previous[inner]
                    pending.append(inner)
        return found

    def _read_checksum(self, name: str) -> str | None:
        path = self._staging.destination / name
        return file_checksum(path) if path.is_file() else None
