"""Finding the originals that an artist has saved over, and bringing them into a world. This is a worker's part."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pyrelago.editor.features.imports.originals.records import FileStatus, Original
from pyrelago.world.assets.files import AssetFile
from pyrelago.world.core.errors import InputError, ignore_warning
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.edits.sources import replace_art
from pyrelago.world.exchange.model_files import KitReader
from pyrelago.world.io.images import IMAGE_SUFFIXES, ImageFile
from pyrelago.world.io.mesh.referenced_files import read_limited
from pyrelago.world.model.art import art_in_use, source_assets
from pyrelago.world.model.world import World


class NewVersion(NamedTuple):
    """An original as it is now."""

    path: Path
    file: AssetFile
    status: FileStatus | None


NewVersions = dict[str, NewVersion]
"""By their copies' paths within the art folder."""


class ArtUpdate(NamedTuple):
    """A world with the new versions that could be used, and why the others could not."""

    world: World
    brought: NewVersions
    problems: list[str]
    warnings: list[str]


def changed_statuses(world: World, originals: Mapping[str, Original]) -> dict[str, FileStatus]:
    """Return how the originals of a world's art are now, for those that have changed. One that is gone has not."""
    statuses = ((name, _status(Path(originals[name].path))) for name in art_in_use(world).keys() & originals.keys())
    return {name: status for name, status in statuses if status and status != originals[name].status}


def read_versions(
    originals: Mapping[str, Original], statuses: Mapping[str, FileStatus], progress: Progress
) -> tuple[NewVersions, list[str]]:
    """Return some originals, and why any cannot be read. There are none if one has been written to meanwhile."""
    versions = {}
    problems = []
    for name in track_progress(statuses, "Reading", progress):
        path = Path(originals[name].path)
        try:
            versions[name] = NewVersion(path, AssetFile.from_bytes(read_limited(path)), statuses[name])
        except ValueError as error:
            problems.append(f"{path} has changed, but {error}.")
    is_steady = all(_status(version.path) == version.status for version in versions.values())
    return (versions, problems) if is_steady else ({}, [])


def changed_by_others(world: World, originals: Mapping[str, Original], names: Collection[str]) -> set[str]:
    """Return those of some files whose copies in the world did not come from their originals here.

    A model's file, buffers and materials only work together, so one speaks for all.
    """
    art = art_in_use(world)

    def is_foreign(name: str) -> bool:
        return name in originals and name in art and art[name].checksum not in originals[name].checksums

    foreign = set(filter(is_foreign, names))
    for _, asset in source_assets(world):
        own = [name for name in asset.source.art_paths if not _is_image(name)]
        if any(map(is_foreign, own)):
            foreign.update(name for name in own if name in names)
    return foreign


def bring_in(world: World, versions: NewVersions, originals: Mapping[str, Original], progress: Progress) -> ArtUpdate:
    """Put new versions in a world, a model or an image at a time. One that is broken changes nothing."""
    models = {
        name: asset.source.art_paths[0]
        for _, asset in source_assets(world)
        for name in asset.source.art_paths
        if not _is_image(name)
    }
    groups: dict[str, NewVersions] = defaultdict(dict)
    for name, version in sorted(versions.items()):
        groups[models.get(name, name)][name] = version
    update = ArtUpdate(world, {}, [], [])
    for name, group in track_progress(groups.items(), "Rebuilding the models", progress):
        try:
            if _is_image(name):
                _check_image(group[name])
            elif name in originals:
                group = _new_references(update.world, name, Path(originals[name].path), progress) | group
            files = {own: version.file for own, version in group.items()}
            update = update._replace(world=replace_art(update.world, files, update.warnings.append, progress))
            update.brought.update(group)
        except InputError as error:
            changed = " and ".join(version.path.name for version in groups[name].values())
            update.problems.append(f"The new {changed} was not brought in. {error}")
    return update


def _new_references(world: World, name: str, original: Path, progress: Progress) -> NewVersions:
    """Return the files that a model's original names now, and that the world lacks, from the folder that was given."""
    kit, *within = PurePosixPath(name).parts
    if len(within) > len(original.parents) or not original.is_file():
        return {}
    reader = KitReader(original.parents[len(within) - 1])
    references = reader.read(original, ignore_warning, progress).references
    new = (path for path in references if f"{kit}/{path}" not in world.art)
    return {f"{kit}/{path}": NewVersion(reader.originals[path], reader.files[path], None) for path in new}


def _check_image(version: NewVersion) -> None:
    try:
        ImageFile(version.path.name, version.file.read()).decode()
    except ValueError as error:
        raise InputError(f"{version.path} cannot be used: {error}. Save it again.") from error


def _is_image(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES)


def _status(path: Path) -> FileStatus | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
