"""What a worker finds out for a merge's preview: the merged world, its places, and the state of its folder."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pyrelago.editor.app.session.slow_edits import with_ground
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.git import Repository
from pyrelago.world.storage.files.layout import ISLANDS_FOLDER, TEXT_SUFFIX, thing_path
from pyrelago.world.storage.files.world_files import FileContent
from pyrelago.world.storage.folder.scan import folder_signature
from pyrelago.world.storage.format.descriptions import Place, place_of
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.version_control.merge.merging import MergeOutcome


class MergePreview(NamedTuple):
    """A merge's outcome, with where that has put the things that are in conflict."""

    outcome: MergeOutcome
    places: dict[str, Place]
    """By the question's key. A question's own place is where one side has the thing, whatever the answers are."""

    @classmethod
    def of(cls, outcome: MergeOutcome, folder: Path, progress: Progress) -> MergePreview:
        """Find the places in an outcome, and work out its ground. `folder` is for the messages."""
        with_ground(outcome.world, progress)
        paths = {}
        files: dict[str, FileContent] = {}
        for question in outcome.questions:
            path = question.key.partition("#")[0]
            if question.place and path.endswith(TEXT_SUFFIX) and path in outcome.files:
                paths[question.key] = path
                files |= {own: outcome.files[own] for own in (path, thing_path(ISLANDS_FOLDER, question.island_id))}
        things = WorldThings(files, folder)
        return cls(outcome, {key: place for key, path in paths.items() if (place := place_of(path, things))})


def folder_state(folder: Path) -> object:
    """Return a value that changes when a world's files do, or git's conflicts in them, but not at a `git status`."""
    conflicts = None
    with suppress(InputError):  # working the merge out names the cause
        repository = Repository.containing(folder)
        conflicts = repository and repository.unmerged_paths()
    return folder_signature(folder), conflicts
