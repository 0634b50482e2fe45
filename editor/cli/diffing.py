"""The command that tells what has changed between two versions of a world."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from pyrelago.editor.cli.terminal import JsonOption, RunsOption, ThreadsOption, progress_bar, warn

if TYPE_CHECKING:
    from pyrelago.world import World
    from pyrelago.world.core.progress import Progress

_REVISION_AND_PATH = re.compile(r"((?:[^:{]|\{[^}]*\})+):(.*)")
"""A colon within braces, as in `main@{9:30}`, is part of the revision."""


class _WorldVersion(NamedTuple):
    """A world's folder, as it is or as it was at a git revision. A bare revision names no folder."""

    folder: Path | None
    revision: str | None = None


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A world's folder, a git revision, or REVISION:FOLDER.")],
    new: Annotated[
        str | None, typer.Argument(metavar="[NEW]", help="Likewise. By default, the folder as it is now.")
    ] = None,
    world: Annotated[Path | None, typer.Option(metavar="FOLDER", help="The world that a bare revision means.")] = None,
    picture: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Also draw the changes on maps.")] = None,
    no_fires: Annotated[bool, typer.Option("--no-fires", help="Leave out the effect on scenarios and rules.")] = False,
    runs: RunsOption = None,
    threads: ThreadsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell what has changed in a world, and what that does to its fires."""
    from pyrelago.editor.diff import reports
    from pyrelago.editor.diff.fire_effects import scenario_effects
    from pyrelago.world import InputError
    from pyrelago.world.version_control.diff.compare import compare_worlds

    if picture and picture.suffix.lower() != ".png":
        raise InputError(f"Cannot write the picture to {picture}. End the name with .png.")
    versions = _parse_version(old), _WorldVersion(None) if new is None else _parse_version(new)
    with progress_bar() as progress:
        before, after = (_open_version(version, versions, world, progress) for version in versions)
        changes = compare_worlds(before, after, progress)
        if picture:
            from pyrelago.editor.diff.picture import MAX_MAPS, diff_picture
            from pyrelago.world.io.atomic_writes import write_all_atomically

            write_all_atomically([(picture, lambda: diff_picture(before, after, changes, progress))])
            if (count := len({change.island_id for change in changes} - {None})) > MAX_MAPS:
                warn(f"{count} islands have changed, and the picture has the first {MAX_MAPS}.")
        effects = None
        if not no_fires:
            effects = list(scenario_effects(before, after, changes, runs=runs, threads=threads, progress=progress))
    print(reports.as_json(changes, effects) if as_json else reports.as_text(changes, effects))
    if picture and not as_json:
        print(f"Wrote {picture}")


def _parse_version(text: str) -> _WorldVersion:
    """A world's folder comes before a revision of the same name."""
    from pyrelago.world.storage.files.layout import world_folder

    if _is_world(world_folder(Path(text))) or Path(text).is_absolute():
        return _WorldVersion(world_folder(Path(text)))
    if match := _REVISION_AND_PATH.fullmatch(text):
        return _WorldVersion(_folder_in_repository(match[2]), match[1])
    return _WorldVersion(None, text)


def _folder_in_repository(path: str) -> Path:
    """As in git, a path starts at the top of the repository, unless it starts with `./` or `../`."""
    from pyrelago.world.io.git import Repository

    repository = Repository.containing(Path.cwd())
    is_from_here = path.partition("/")[0] in (".", "..")
    return Path(path) if repository is None or is_from_here else repository.top / path


def _open_version(
    version: _WorldVersion, both: tuple[_WorldVersion, ...], chosen: Path | None, progress: Progress
) -> World:
    from pyrelago.world import InputError, open_world
    from pyrelago.world.version_control.git.revisions import open_revision

    # Two folders are compared with each other, so a folder alone does not stand in for the one that is left out.
    others = (other.folder for other in both if other.revision or version.revision)
    try:
        folder = version.folder or chosen or next(filter(None, others), None) or _find_world()
        return open_world(folder) if version.revision is None else open_revision(folder, version.revision, progress)
    except InputError as error:
        if version.revision is None or version.folder:
            raise
        raise InputError(f"{version.revision} is no world's folder, so it is taken for a revision. {error}") from error


def _is_world(folder: Path) -> bool:
    from pyrelago.world.storage.files.layout import WORLD_FILE

    return os.path.isfile(folder / WORLD_FILE)  # noqa: PTH113  a revision may be too long for a file's name


def _find_world() -> Path:
    """Return the world that the current folder is in, or else the only one in its repository."""
    from pyrelago.world import InputError
    from pyrelago.world.io.git import Repository
    from pyrelago.world.storage.files.layout import WORLD_FILE

    here = Path.cwd()
    if folder := next(filter(_is_world, (here, *here.parents)), None):
        return folder
    folders = []
    if repository := Repository.containing(here):
        paths = (entry.path for entry in Repository(repository.top, repository.top).index_entries())
        folders = sorted({Path(path).parent for path in paths if path.rpartition("/")[2] == WORLD_FILE})
        if len(folders) == 1:
            return repository.top / folders[0]
    found = (
        f"The repository has the worlds {', '.join(map(str, folders)):.200}" if folders else "There is no world here"
    )
    raise InputError(f"{found}. Name the world's folder with --world.")
