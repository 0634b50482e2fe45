"""`Settlement`: all that stands between a world's folder and opening it, after a merge."""

from functools import cache
from pathlib import Path

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.io.git import Repository
from pyrelago.world.storage.cache import update_cache
from pyrelago.world.storage.files.layout import (
    FIRST_FOLDER_VERSION,
    FORMAT_VERSION,
    UPGRADE_FILE,
    WORLD_FILE,
    is_art_path,
    world_folder,
)
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.folder.git_files import GIT_FILES
from pyrelago.world.storage.folder.locks import lock_for_save
from pyrelago.world.storage.folder.scan import scan_folder
from pyrelago.world.storage.folder.writing import write_files
from pyrelago.world.storage.format.encoding import encode_world
from pyrelago.world.storage.load import format_version, is_world_path, read_world, scan_world
from pyrelago.world.storage.save import ChangedOnDiskError, upgrade_note
from pyrelago.world.version_control.git.revisions import RevisionReader
from pyrelago.world.version_control.git.stopped import dropped_paths, stopped_operation
from pyrelago.world.version_control.git.versions import marked_versions, stopped_versions
from pyrelago.world.version_control.merge.merging import MergeOutcome, merge_versions
from pyrelago.world.version_control.merge.questions import Answers, Sides
from pyrelago.world.version_control.merge.single_file import merge_single_file


class Settlement:
    """What a merge has left in a world's folder: git's conflicts, conflict markers, and files that disagree.

    Making one and asking for its `outcome` change nothing. Each may take long, and may run on any one thread at a time.
    """

    def __init__(self, folder: Path | str, progress: Progress = no_progress) -> None:
        given = world_folder(folder)
        self.folder = given.resolve()
        self._repository = Repository.containing(self.folder) if given.is_dir() else None
        self.unmerged_paths = self._unmerged_paths()
        """The world's files that git has left with conflicts."""
        self.next_step = ""
        """The git command that goes on with the merge once it is settled, or "" if git has not stopped."""
        self._recall = cache(self._recall_from_git)
        if self._repository and self.unmerged_paths:
            reader = RevisionReader(self._repository, progress)
            operation = stopped_operation(self._repository, reader.index)
            self._scan = reader.scan
            self._versions = stopped_versions(reader, operation, progress)
            self._is_swapped = operation.incoming_is_mine
            self._upgrades = not all(map(reader.is_newest, operation.blobs[1:]))
            self.next_step = operation.next_step
            if not (WORLD_FILE in self._versions.mine and WORLD_FILE in self._versions.theirs):
                raise InputError(f"One side has removed or moved the whole world in {given}. Settle that with git.")
        else:
            self._scan = scan_world(given)
            self._versions = marked_versions(self._scan.files)
            self._is_swapped = False
            version = format_version(self._versions.mine, given)
            self._upgrades = version != FORMAT_VERSION
            if version < FIRST_FOLDER_VERSION:
                self._versions = self._as_upgraded()

    def outcome(self, answers: Answers, progress: Progress = no_progress) -> MergeOutcome:
        """Return the world that some answers would give, with every question. An open one takes its first option."""
        return merge_versions(self._versions, self.folder, answers, self._recall, progress)

    def finish(self, outcome: MergeOutcome, progress: Progress = no_progress) -> None:
        """Write an outcome to the folder, all or nothing, and tell git that its conflicts are settled."""
        if not (self.unmerged_paths or outcome.questions or self._versions.mine != self._versions.theirs):
            return
        is_upgrade = self._upgrades or UPGRADE_FILE in self.unmerged_paths
        extra = upgrade_note(outcome.files) if is_upgrade else {}
        in_git = {path for files in self._versions for path in files}
        own_art = {path: file for path, file in self._scan.files.items() if is_art_path(path) and path not in in_git}
        edited = self._repository.modified_paths() if self._repository and self.unmerged_paths else set()
        written = self._write({**own_art, **outcome.files}, extra, progress)
        if self._repository and self.unmerged_paths:
            tracked = {entry.path for entry in self._repository.index_entries()}
            new = (*extra, *(name for name in GIT_FILES if name not in tracked & edited))
            self._repository.stage(sorted({*self.unmerged_paths, *written, *new}))
        with explain_os_errors("write to", self.folder):
            update_cache(self._scan.files, self.folder, progress, outcome.world)

    def keep_progress(self, progress: Progress = no_progress) -> None:
        """Write both sides' changes into git's conflicted files, with the checked-out side's where they conflict.

        The conflicts stay open. But if somebody commits all the same, only what was in conflict is lost.
        """
        if self._upgrades:
            return
        base, mine, theirs = self._versions
        versions = (base, theirs, mine) if self._is_swapped else (base, mine, theirs)
        merges = {
            path: merge_single_file(path, Sides(*(files.get(path) for files in versions)))
            for path in self.unmerged_paths
            if path in self._scan.files
        }
        if merged := {path: merge.content for path, merge in merges.items() if merge}:
            self._write(self._scan.files | merged, {}, progress)

    def _write(self, files: WorldFiles, extra: dict[str, bytes], progress: Progress) -> list[str]:
        with explain_os_errors("write to", self.folder), lock_for_save(self.folder):
            if scan_folder(self.folder).stamp != self._scan.stamp or self._unmerged_paths() != self.unmerged_paths:
                raise ChangedOnDiskError(f"{self.folder} has been changed since this merge was worked out. Try again.")
            written = write_files(self.folder, self._scan, files, progress, extra=extra)
            self._scan = scan_folder(self.folder)
            return written

    def _unmerged_paths(self) -> list[str]:
        if self._repository is None:
            return []
        return sorted(filter(is_world_path, {*self._repository.unmerged_paths(), *dropped_paths(self._repository)}))

    def _recall_from_git(self, path: str) -> WorldFiles:
        try:
            return RevisionReader(self._repository).recall(path) if self._repository else {}
        except InputError:
            return {}

    def _as_upgraded(self) -> Sides[WorldFiles]:
        """Return the versions of a world in an older format, for which git has not stopped."""
        if self._versions.mine != self._versions.theirs:
            raise InputError(
                f"{self.folder / WORLD_FILE} has conflict markers, and an older format whose other files git has since "
                "removed. Undo that merge, run it again, and run `pyrelago merge` before you commit."
            )
        files = encode_world(read_world(self.folder), {})
        return Sides(files, files, files)
