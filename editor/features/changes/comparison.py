"""Two versions of the open world with what differs between them, and how a worker comes by the older one."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pyrelago.editor.features.changes.overlays import DrawnChanges
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.git import Repository
from pyrelago.world.model.world import World
from pyrelago.world.version_control.diff.compare import DiffCache, compare_worlds
from pyrelago.world.version_control.git.revisions import open_revision


class WorldComparison(NamedTuple):
    """An older and a newer version of a world, and the changes from the one to the other."""

    old: World
    new: World
    drawn: DrawnChanges

    @classmethod
    def between(cls, old: World, new: World, progress: Progress, cache: DiffCache | None = None) -> WorldComparison:
        """Compare two worlds. This reads files, so it is for a worker."""
        return cls(old, new, DrawnChanges.from_changes(compare_worlds(old, new, progress, cache)))


@dataclass(frozen=True, eq=False)
class CommittedWorld:
    """A folder's world as a commit has it, with what is known from comparing it."""

    commit: str
    world: World
    cache: DiffCache = field(default_factory=dict)

    @classmethod
    def open(cls, folder: Path, commit: str | None, progress: Progress) -> CommittedWorld:
        """Open the world at the folder's last commit, or raise `InputError` to say why there is none."""
        if commit:
            return cls(commit, open_revision(folder, commit, progress))
        if repository := Repository.containing(folder):
            repository.run("rev-parse")  # this raises the cause if git is missing, or refuses the repository
            raise InputError("The repository has no commit yet. Commit the world, and changes since then show here.")
        raise InputError(
            "This world is not in a git repository, so it has no last commit. Run git init, and commit it."
        )
