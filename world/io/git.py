"""Asking git about the files under one folder, by running its own commands."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pyrelago.world.core.errors import InputError

_OPERATION_NOTES = "MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG", "rebase-merge", "rebase-apply"
"""Git keeps one of these in its own folder from the start of a merge, rebase, cherry-pick or revert to its end."""
_REPOSITORY_VARIABLES = "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"
"""Git sets these for its hooks, as paths that hold only in the folder where the hook started."""


class IndexEntry(NamedTuple):
    """One version of a file in git's index."""

    path: str
    blob: str
    stage: int
    """0 for a merged file. In a conflict, 1 is the base, 2 the checked-out side and 3 the other."""


class Repository:
    """The git repository that a folder is in. All paths are relative to that folder, and lie under it."""

    def __init__(self, folder: Path, top: Path) -> None:
        self.folder = folder
        self.top = top

    @classmethod
    def containing(cls, folder: Path) -> Repository | None:
        """Return the repository that a folder is in, or None if it is in none. Git is not run."""
        folder = Path(os.path.realpath(folder))
        top = next((parent for parent in (folder, *folder.parents) if os.path.lexists(parent / ".git")), None)
        return cls(folder, top) if top else None

    def run(self, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> bytes:
        """Run git in the folder, and return what it prints. If it fails, its message is raised as an `InputError`.

        `index` is a file to use in place of the repository's own index.
        """
        program = shutil.which("git")
        if program is None:
            raise InputError("This needs git, and there is none on the PATH. Install it.")
        environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
        environment |= {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0"}
        environment |= {"GIT_INDEX_FILE": str(index)} if index else {}
        done = subprocess.run(
            [program, "-c", "core.fsmonitor=false", "-C", str(self.folder), *arguments],
            input=stdin,
            capture_output=True,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
        if done.returncode:
            cause = " ".join(done.stderr.decode(errors="replace").split()) or f"its exit status was {done.returncode}"
            raise InputError(f"`git {arguments[0]}` failed in {self.folder}: {cause:.600}")
        return done.stdout

    def git_path(self, name: str) -> Path:
        """Return the path of a file in git's own folder."""
        return self.folder / os.fsdecode(self.run("rev-parse", "--git-path", name).rstrip(b"\r\n"))

    def read_note(self, name: str) -> str:
        """Return the text of a file such as `MERGE_HEAD` in git's own folder, or "". Git is not run."""
        with suppress(OSError):
            return (self._own_folder() / name).read_text("utf-8", errors="replace")
        return ""

    def is_mid_operation(self) -> bool:
        """Return whether a merge, rebase, cherry-pick or revert has been begun and not ended. Git is not run."""
        own_folder = self._own_folder()
        return any(os.path.lexists(own_folder / name) for name in _OPERATION_NOTES)

    def commit(self, revision: str) -> str | None:
        """Return the id of the commit that a revision names, or None if it names none."""
        try:
            return (
                self._at_top.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
                .decode()
                .strip()
            )
        except InputError:
            return None

    def index_entries(self, *, only_unmerged: bool = False) -> list[IndexEntry]:
        """Return what git's index has."""
        lines = self._lines("ls-files", "-z", "--unmerged" if only_unmerged else "--stage")
        split = ((*line.partition("\t")[0].split(), line.partition("\t")[2]) for line in lines)
        return [IndexEntry(path, blob, int(stage)) for _, blob, stage, path in split]

    def unmerged_paths(self) -> list[str]:
        """Return the files that git has left with conflicts.

        If git is missing or refuses the repository there are none. In the middle of a merge, that raises instead.
        """
        try:
            return sorted({entry.path for entry in self.index_entries(only_unmerged=True)})
        except InputError as error:
            if self.is_mid_operation() and self.folder.is_dir():
                raise InputError(
                    f"{self.top} is in the middle of a merge, and only git can tell whether {self.folder} has both "
                    f"sides' work. {error}"
                ) from error
            return []

    def resolved_paths(self) -> set[str]:
        """Return the files whose conflicts somebody has marked as settled, since git stopped."""
        return {line.partition("\t")[2] for line in self._lines("ls-files", "-z", "--resolve-undo")}

    def modified_paths(self) -> set[str]:
        """Return the files that differ from the index's, are missing, or are new and not ignored."""
        return set(self._lines("ls-files", "-z", "--modified", "--others", "--exclude-standard"))

    def removed_paths(self, folder: str) -> list[str]:
        """Return the files that commits have removed from a folder, latest first."""
        options = "-z", "--full-history", "--format=", "--name-only", "--relative", "--no-renames", "--diff-filter=D"
        return list(filter(None, self._lines("log", *options, "--", folder)))

    def tree(self, commit: str) -> dict[str, str]:
        """Return the id of each file's blob in a commit, by path."""
        prefix = "".join(f"{part}/" for part in self.folder.relative_to(self.top).parts)
        lines = self._at_top._lines("ls-tree", "-z", "-r", commit, *filter(None, [prefix]))
        split = (line.partition("\t") for line in lines)
        return {path.removeprefix(prefix): entry.split()[2] for entry, _, path in split if entry.startswith("100")}

    def check_out(self, blobs: Mapping[str, str], target: Path) -> Path:
        """Write blobs as a checkout would, Git LFS included, and return the folder under `target` that has them."""
        prefix = self.folder.relative_to(self.top)
        index = target / "index"
        entries = "".join(f"100644 {blob}\t{(prefix / path).as_posix()}\0" for path, blob in blobs.items())
        self._at_top.run("update-index", "-z", "--index-info", stdin=os.fsencode(entries), index=index)
        self._at_top.run("checkout-index", "--all", f"--prefix={target.as_posix()}/files/", index=index)
        return target / "files" / prefix

    def read_blobs(self, blobs: Mapping[str, str]) -> dict[str, bytes]:
        """Return the bytes that a checkout would give each of some blobs, by path."""
        if not blobs:
            return {}
        with TemporaryDirectory() as name:
            folder = self.check_out(blobs, Path(name))
            return {path: (folder / path).read_bytes() for path in blobs}

    def stage(self, paths: Iterable[str]) -> None:
        """Have the index take these files as they are in the folder, which also marks their conflicts as settled."""
        listed = os.fsencode("".join(f"{path}\0" for path in paths))
        self.run("update-index", "-z", "--add", "--remove", "--stdin", stdin=listed)

    @property
    def _at_top(self) -> Repository:
        """The same repository from its top folder, which is there even if this one has been moved or removed."""
        return Repository(self.top, self.top)

    def _own_folder(self) -> Path:
        """Return git's own folder, which for a linked worktree or a submodule is named in the file `.git`."""
        with suppress(OSError):
            return self.top / os.fsdecode((self.top / ".git").read_bytes().removeprefix(b"gitdir:").strip())
        return self.top / ".git"

    def _lines(self, *arguments: str) -> list[str]:
        return os.fsdecode(self.run(*arguments)).split("\0")[:-1]
