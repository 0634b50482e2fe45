"""Reading the version of a world that a commit has."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.exchange.opening import with_art_taken_up
from pyrelago.world.io.git import Repository
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import (
    FIRST_FOLDER_VERSION,
    FORMAT_VERSION,
    PATHS_GROUP,
    WORLD_FILE,
    is_art_path,
    is_legacy_path,
    parse_path,
    world_folder,
)
from pyrelago.world.storage.files.world_files import (
    FileContent,
    WorldFiles,
    content_bytes,
    content_from_bytes,
    is_same_content,
)
from pyrelago.world.storage.folder.scan import FolderScan, scan_folder
from pyrelago.world.storage.format.art import named_art
from pyrelago.world.storage.format.encoding import encode_world
from pyrelago.world.storage.load import check_upgraded_whole, decode_folder, format_version, has_old_paths, read_world
from pyrelago.world.version_control.merge.repairs import owned_paths

Blobs = Mapping[str, str]
"""The id of each file's blob, by its path within the world's folder."""


class RevisionReader:
    """Reads versions of one world from git. A file that the world's folder has too is not read from git again."""

    def __init__(self, repository: Repository, progress: Progress = no_progress) -> None:
        self.repository = repository
        self._progress = progress
        is_there = repository.folder.is_dir()
        self.scan = scan_folder(repository.folder) if is_there else FolderScan({}, [], [])
        """What the folder holds now."""
        self.index = repository.index_entries() if is_there else []
        self.modified = repository.modified_paths() if is_there else set()
        clean = (entry for entry in self.index if not entry.stage and entry.path not in self.modified)
        self._contents: dict[tuple[str, str], FileContent] = {
            (entry.path, entry.blob): self.scan.files[entry.path] for entry in clean if entry.path in self.scan.files
        }

    def read(self, blobs: Blobs, like: WorldFiles | None = None) -> dict[str, FileContent]:
        """Return the files of the world that has these blobs, in the newest format, or none if they are no world.

        An older format is upgraded so that it differs from the files `like` it no more than it must.
        """
        if WORLD_FILE not in blobs:
            return {}
        if not self.is_newest(blobs):
            art = self.contents({path: blob for path, blob in blobs.items() if is_art_path(path)})
            return self._upgraded(blobs, like or {}) | art
        return self.contents({path: blob for path, blob in blobs.items() if parse_path(path)})

    def is_newest(self, blobs: Blobs) -> bool:
        """Return whether some blobs are a world in the newest format."""
        if WORLD_FILE not in blobs or self._version(blobs) != FORMAT_VERSION:
            return False
        return not has_old_paths(filter(parse_path, (path for path in blobs if f"/{PATHS_GROUP}/" in path)))

    def recall(self, path: str) -> WorldFiles:
        """Return the files that a thing had when it was last in a commit, or none if it never was."""
        commits = []
        if self.repository.commit("HEAD"):
            commits = (
                self.repository.run("rev-list", "--full-history", "--max-count=20", "HEAD", "--", path).decode().split()
            )
        for commit in commits:
            for version in filter(None, map(self.repository.commit, (commit, f"{commit}^1", f"{commit}^2"))):
                if path in (blobs := self.repository.tree(version)):
                    files = self.contents({own: blobs[own] for own in owned_paths(path, blobs) if parse_path(own)})
                    art = filter(is_art_path, named_art(files) & blobs.keys())
                    return files | self.contents({own: blobs[own] for own in art})
        return {}

    def contents(self, blobs: Blobs) -> dict[str, FileContent]:
        """Return what some blobs hold, by path."""
        self._progress("Reading from git", 0)
        unread = {path: blob for path, blob in blobs.items() if (path, blob) not in self._contents}
        for path, data in self.repository.read_blobs(unread).items():
            self._contents[path, unread[path]] = content_from_bytes(path, data)
        return {path: self._contents[path, blob] for path, blob in blobs.items()}

    def _version(self, blobs: Blobs) -> float:
        return format_version(self.contents({WORLD_FILE: blobs[WORLD_FILE]}), self.repository.folder)

    def _upgraded(self, blobs: Blobs, like: WorldFiles) -> dict[str, FileContent]:
        folder = self.repository.folder
        with TemporaryDirectory() as name:
            if self._version(blobs) >= FIRST_FOLDER_VERSION:
                old = self.contents({path: blob for path, blob in blobs.items() if parse_path(path)})
                world = decode_folder(old, folder)
                like = {**like, **old}
            else:
                own = {path: blob for path, blob in blobs.items() if path == WORLD_FILE or is_legacy_path(path)}
                world = read_world(self.repository.check_out(own, Path(name)))
            check_upgraded_whole(world)
            files = encode_world(world, like, self._progress)
            return {
                path: like[path]
                if is_same_content(like.get(path), content)
                else content_from_bytes(path, content_bytes(content))
                for path, content in track_progress(files.items(), "Upgrading an older version", self._progress)
            }


def repository_of(folder: Path) -> Repository:
    """Return the repository that a world's folder is in, or raise `InputError`."""
    repository = Repository.containing(world_folder(folder))
    if repository is None:
        raise InputError(f"{folder} is not in a git repository. Run `git init` there, and commit the world.")
    return repository


def head_commit(folder: Path) -> str | None:
    """Return the id of the commit that is checked out where a world is, or None if there is none."""
    repository = Repository.containing(world_folder(folder))
    return repository.commit("HEAD") if repository else None


def open_revision(folder: Path, revision: str, progress: Progress = no_progress) -> World:
    """Open the world that a folder held at a git revision, in any format, or raise `InputError`."""
    repository = repository_of(folder)
    commit = repository.commit(revision)
    if commit is None:
        raise InputError(f"Git knows no revision called {revision!r} in {repository.top}.")
    files = RevisionReader(repository, progress).read(repository.tree(commit))
    if not files:
        raise InputError(f"{folder} held no world at {revision}. Commit the world, or name a later revision.")
    return with_art_taken_up(decode_folder(files, repository.folder))
