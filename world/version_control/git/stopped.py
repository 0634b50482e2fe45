"""Finding the three versions in a merge, a rebase or the like that git has stopped with conflicts."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pyrelago.world.core.errors import InputError
from pyrelago.world.io.git import IndexEntry, Repository
from pyrelago.world.version_control.git.revisions import Blobs
from pyrelago.world.version_control.merge.questions import Sides


class StoppedOperation(NamedTuple):
    """What git was merging when it stopped."""

    bases: Sequence[str]
    """The commits that both sides come from. There are several after two branches have each merged the other."""
    blobs: Sides[Blobs]
    """The first base, the side that was checked out, and the side that came in."""
    next_step: str
    """The git command that goes on once the conflicts are settled."""
    incoming_is_mine: bool
    """In a rebase, or where uncommitted work is brought back, the designer's own work is what comes in."""


class _Candidate(NamedTuple):
    """An operation that may be the one that has stopped."""

    bases: Sequence[str]
    incoming: str
    next_step: str
    incoming_is_mine: bool = False


def stopped_operation(repository: Repository, index: Sequence[IndexEntry]) -> StoppedOperation:
    """Return what has left the conflicts in an index, or raise `InputError` if its versions cannot be told.

    Where git has kept no note of the commits, the index's own three versions of each file are used.
    """
    stages = Sides[Blobs](*({one.path: one.blob for one in index if one.stage == stage} for stage in (1, 2, 3)))
    merge = _merge_in_progress(repository)
    for candidate in [merge] if merge else _candidates(repository):
        base = repository.tree(candidate.bases[0]) if candidate.bases else {}
        incoming = repository.tree(candidate.incoming)
        if merge or _explains(stages, base if len(candidate.bases) == 1 else None, incoming):
            blobs = Sides(base, _checked_out(repository, stages, base, incoming), incoming)
            return StoppedOperation(candidate.bases, blobs, candidate.next_step, candidate.incoming_is_mine)
    if moved := (stages.mine.keys() ^ stages.theirs.keys()) - stages.base.keys():
        raise _moved_error(min(moved))
    merged = {one.path: one.blob for one in index if not one.stage}
    blobs = Sides[Blobs](*({**merged, **stage} for stage in stages))
    return StoppedOperation((), blobs, "git commit", _is_checkout(repository, stages))


def dropped_paths(repository: Repository) -> set[str]:
    """Return the files that both sides of a stopped merge changed, and that git has dropped without marking them.

    It does so if it takes one for a file that was renamed to what both sides added.
    """
    merge = _merge_in_progress(repository)
    if not (merge and merge.bases):
        return set()
    base, mine, theirs = (repository.tree(commit) for commit in (merge.bases[0], "HEAD", merge.incoming))
    absent = base.keys() - {entry.path for entry in repository.index_entries()} - repository.resolved_paths()
    return {path for path in absent if len({base[path], mine.get(path), theirs.get(path)}) == 3}


def merge_bases(repository: Repository, *commits: str) -> list[str]:
    """Return the latest commits that the first of some commits has in common with a merge of the others."""
    return _output_lines(repository, "merge-base", "--all", *commits)


def _merge_in_progress(repository: Repository) -> _Candidate | None:
    """Return the `git merge` that has stopped, if one has. Of several branches, only the last can conflict."""
    heads = repository.read_note("MERGE_HEAD").split()
    if not heads:
        return None
    return _Candidate(merge_bases(repository, heads[-1], "HEAD", *heads[:-1]), heads[-1], "git commit")


def _candidates(repository: Repository) -> Iterator[_Candidate]:
    """Yield each other operation of which git has a note. A merge commit is yielded against each of its parents."""

    def parents(commit: str) -> list[str]:
        return _output_lines(repository, "rev-parse", f"{commit}^@")

    is_rebasing = any(repository.git_path(name).exists() for name in ("rebase-merge", "rebase-apply"))
    if is_rebasing and (commit := repository.commit("REBASE_HEAD")):
        yield _Candidate(parents(commit)[:1], commit, "git rebase --continue", incoming_is_mine=True)
    if commit := repository.commit("CHERRY_PICK_HEAD"):
        for bases in [[parent] for parent in parents(commit)] or [[]]:
            yield _Candidate(bases, commit, "git cherry-pick --continue")
    if commit := repository.commit("REVERT_HEAD"):
        for parent in parents(commit):
            yield _Candidate([commit], parent, "git revert --continue")
    if squashed := re.search("^commit ([0-9a-f]{40,})", repository.read_note("SQUASH_MSG"), re.MULTILINE):
        yield _Candidate(merge_bases(repository, "HEAD", squashed[1]), squashed[1], "git commit")
    for number, commit in enumerate(_output_lines(repository, "rev-list", "--walk-reflogs", "refs/stash", "--")):
        next_step = f"git stash drop {number}" if number else "git stash drop"
        yield _Candidate(parents(commit)[:1], commit, next_step, incoming_is_mine=True)


def _explains(stages: Sides[Blobs], base: Blobs | None, incoming: Blobs) -> bool:
    """Return whether the index's conflicts come from these versions, under whatever paths git has put them."""
    removed = stages.base.keys() - stages.theirs.keys()
    has_base = base is None or set(stages.base.values()) <= set(base.values())
    return has_base and set(stages.theirs.values()) <= set(incoming.values()) and removed.isdisjoint(incoming)


def _checked_out(repository: Repository, stages: Sides[Blobs], base: Blobs, incoming: Blobs) -> Blobs:
    """Return the side that was checked out: the last commit, with what had been staged in the files that conflict."""
    blobs = repository.tree("HEAD")
    for path in {*stages.base, *stages.theirs}:
        is_at_own_path = (path in stages.base) == (path in base) and stages.theirs.get(path) == incoming.get(path)
        if is_at_own_path and path in stages.mine:
            blobs[path] = stages.mine[path]
        elif is_at_own_path:
            blobs.pop(path, None)
    known = set(blobs.values())
    if unplaced := [path for path, blob in stages.mine.items() if blob not in known]:
        raise _moved_error(unplaced[0])
    return blobs


def _is_checkout(repository: Repository, stages: Sides[Blobs]) -> bool:
    """Return whether the conflicts are those of `git checkout --merge`, which brings uncommitted work along."""
    last_moves = _output_lines(repository, "log", "--walk-reflogs", "--max-count=1", "--format=%gs", "HEAD", "--")
    previous = repository.commit("HEAD@{1}")
    if not (previous and "".join(last_moves).startswith("checkout:")) or repository.is_mid_operation():
        return False
    return set(stages.base.values()) <= set(repository.tree(previous).values())


def _moved_error(path: str) -> InputError:
    return InputError(
        f"Git has moved another file to {path}, and no commit says which. Nothing has been changed. Settle that file "
        "with git and run this again, or start over with both sides committed."
    )


def _output_lines(repository: Repository, *arguments: str) -> list[str]:
    """Return the lines that a git command prints, or none if it fails."""
    with suppress(InputError):
        return repository.run(*arguments).decode(errors="replace").splitlines()
    return []
