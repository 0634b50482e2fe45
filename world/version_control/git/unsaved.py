"""`UnsavedMerge`: merging work that is not saved with a folder that something else has changed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.io.git import Repository
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.world_files import (
    FileContent,
    WorldFiles,
    compute_stamp,
    content_bytes,
    is_same_content,
    stored_file_of,
)
from pyrelago.world.storage.format.encoding import encode_world, world_legend
from pyrelago.world.storage.format.region_decoding import StoredArray
from pyrelago.world.storage.format.region_encoding import encode_resident
from pyrelago.world.storage.load import scan_world
from pyrelago.world.version_control.git.revisions import Blobs, RevisionReader
from pyrelago.world.version_control.merge.merging import MergeOutcome, merge_versions
from pyrelago.world.version_control.merge.questions import Answers, Sides

_RECENT_REVISIONS = "ORIG_HEAD", *(f"HEAD@{{{steps}}}" for steps in range(20)), "refs/stash"
_REMEDY = "Nothing has been changed. Save your work to another folder to keep it."


class UnsavedEdits(NamedTuple):
    """A world that has been edited, and the version of its folder that it started from."""

    world: World
    base: World | None
    """None if only the stamp is known, as for recovered work."""
    stamp: str | None


class UnsavedMerge:
    """Unsaved edits as "mine", and the world that their folder holds now as "theirs". It writes nothing."""

    def __init__(self, edits: UnsavedEdits, theirs: World, folder: Path, progress: Progress = no_progress) -> None:
        self.theirs = theirs
        self._folder = folder.resolve()
        self._progress = progress
        their_files = encode_world(theirs, scan_world(folder).files)
        base = encode_world(edits.base, their_files) if edits.base else self._committed_version(edits.stamp)
        lost = self._restore_replaced(edits.base, base, their_files) if edits.base else {}
        mine = encode_world(edits.world, base)
        for path in sorted(lost):
            if path in mine and not is_same_content(mine[path], base[path]):
                raise InputError(
                    f"Both sides have changed {path}, and the version that they started from is neither in memory nor "
                    f"in git, so they cannot be merged. {_REMEDY}"
                )
        self._versions = Sides[WorldFiles](base, mine, their_files)

    def outcome(self, answers: Answers, progress: Progress = no_progress) -> MergeOutcome:
        """Return the world that some answers would give, as an edit of theirs, with every question."""
        outcome = merge_versions(self._versions, self._folder, answers, lambda path: {}, progress)
        return outcome._replace(world=replace(outcome.world, provenance=self.theirs.provenance))

    def _committed_version(self, stamp: str | None) -> WorldFiles:
        for reader, blobs in self._recent_commits():
            if compute_stamp(files := reader.read(blobs)) == stamp:
                return files
        raise InputError(
            f"This work was recovered, and the version of {self._folder} that it started from is not among git's "
            f"recent commits, so it cannot be merged. {_REMEDY}"
        )

    def _restore_replaced(self, world: World, files: WorldFiles, theirs: WorldFiles) -> dict[str, FileContent]:
        """Make a world's files readable again where the folder has others by now, and return those that stay lost."""
        replaced = {path: own for path, own in files.items() if not is_same_content(own, theirs.get(path))}
        lost = {path: own for path, own in replaced.items() if not _restore(own, own)}
        legend = world_legend(world)
        for path, own in list(lost.items()):
            if isinstance(own, ArrayFile) and _restore(own, encode_resident(world.islands, own, legend)):
                del lost[path]
        commits = self._recent_commits()
        while lost and (commit := next(commits, None)):
            reader, blobs = commit
            found = reader.contents({path: blobs[path] for path in lost.keys() & blobs.keys()})
            lost = {path: own for path, own in lost.items() if not _restore(own, found.get(path))}
        return lost

    def _recent_commits(self) -> Iterator[tuple[RevisionReader, Blobs]]:
        if repository := Repository.containing(self._folder):
            reader = RevisionReader(repository, self._progress)
            seen = set()
            for revision in _RECENT_REVISIONS:
                if (commit := repository.commit(revision)) and commit not in seen:
                    seen.add(commit)
                    yield reader, repository.tree(commit)


def keep_edited_files(base: World, edited: World, progress: Progress = no_progress) -> None:
    """Hold in memory the saved files of the regions that have been edited, which a merge needs as its base."""
    for region in base.regions_not_in(edited):
        source = region.source
        if isinstance(source, StoredArray) and source.stored and not source.stored.is_in_memory:
            progress("Keeping the saved version", 0)
            _restore(source.file, source.file)


def _restore(file: FileContent, copy: FileContent | None) -> bool:
    """Have a file be read from a copy if that is of the same version and can be read, and return whether it is."""
    if copy is not None and is_same_content(file, copy):
        with suppress(InputError):
            if stored := stored_file_of(file):
                stored.keep_copy(content_bytes(copy))
            return True
    return False
