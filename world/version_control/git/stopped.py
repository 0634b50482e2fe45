"""Finding the three commits of a merge, a rebase or the like that git has stopped with conflicts."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pyrelago.world.core.errors import InputError
from pyrelago.world.io.git import IndexEntry, Repository
from pyrelago.world.version_control.git.revisions import Blobs


class StoppedOperation(NamedTuple):
    """What git was merging when it stopped."""

    bases: Sequence[str]
    """The commits that both sides come from. There are several after two branches have each merged the other."""
    checked_out: Blobs
    incoming: Blobs
    next_step: str
    """The git command that goes on once the conflicts are settled."""
    incoming_is_mine: bool = False
    """In a rebase, or on taking back a stash, the designer's own work is what comes in."""
    base_blobs: Blobs | None = None
    """The base, if it is no commit."""


def stopped_operation(repository: Repository, index: Sequence[IndexEntry]) -> StoppedOperation:
    """Return what has left the conflicts in an index.

    Where git has kept no note of the commits, the index's own three versions of each file are used.
    """
    head = repository.tree("HEAD")
    if other := repository.commit("MERGE_HEAD"):
        return StoppedOperation(merge_bases(repository, "HEAD", other), head, repository.tree(other), "git commit")
    incoming_blobs = {entry.blob for entry in index if entry.stage == 3}
    for bases, commit, next_step, is_mine in _candidates(repository):
        incoming = repository.tree(commit)
        old = repository.tree(bases[0]) if bases else {}
        changed = {path for path, _ in old.items() ^ incoming.items()}
        if incoming_blobs <= set(incoming.values()) and changed & {entry.path for entry in index if entry.stage}:
            return StoppedOperation(bases, head, incoming, next_step, is_mine)
    base, checked_out, incoming = (
        {one.path: one.blob for one in index if one.stage in (0, stage)} for stage in (1, 2, 3)
    )
    return StoppedOperation((), checked_out, incoming, "git commit", base_blobs=base)


def dropped_paths(repository: Repository) -> set[str]:
    """Return the files that both sides of a stopped merge changed, and that git has dropped without marking them.

    It does so if it takes one for a file that was renamed to what both sides added.
    """
    other = repository.commit("MERGE_HEAD") if repository.may_have_conflicts() else None
    bases = merge_bases(repository, "HEAD", other) if other else []
    if not (other and bases):
        return set()
    base, mine, theirs = (repository.tree(commit) for commit in (bases[0], "HEAD", other))
    absent = base.keys() - {entry.path for entry in repository.index_entries()} - repository.resolved_paths()
    return {path for path in absent if len({base[path], mine.get(path), theirs.get(path)}) == 3}


def merge_bases(repository: Repository, *commits: str) -> list[str]:
    """Return the latest commits that some commits all come from."""
    try:
        return repository.run("merge-base", "--all", *commits).decode().split()
    except InputError:
        return []


def _candidates(repository: Repository) -> Iterator[tuple[list[str], str, str, bool]]:
    """Yield the bases, the incoming commit, the next step and whose that commit is, for each operation with a note."""

    def parent(commit: str) -> list[str]:
        return list(filter(None, [repository.commit(f"{commit}^")]))

    is_rebasing = any(repository.git_path(name).exists() for name in ("rebase-merge", "rebase-apply"))
    if is_rebasing and (commit := repository.commit("REBASE_HEAD")):
        yield parent(commit), commit, "git rebase --continue", True
    if commit := repository.commit("CHERRY_PICK_HEAD"):
        yield parent(commit), commit, "git cherry-pick --continue", False
    if (commit := repository.commit("REVERT_HEAD")) and parent(commit):
        yield [commit], parent(commit)[0], "git revert --continue", False
    with suppress(OSError):
        if squashed := re.search(
            rb"^commit ([0-9a-f]{40,})", repository.git_path("SQUASH_MSG").read_bytes(), re.MULTILINE
        ):
            yield merge_bases(repository, "HEAD", squashed[1].decode()), squashed[1].decode(), "git commit", False
    if commit := repository.commit("refs/stash"):
        yield parent(commit), commit, "git stash drop", True
