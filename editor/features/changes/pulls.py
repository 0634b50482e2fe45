"""Comparing the open world with the one that a pull has put in its folder."""

from collections import defaultdict
from pathlib import Path

from pyrelago.editor.features.changes.comparison import WorldComparison
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.io.git import Repository
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.world_files import is_same_content
from pyrelago.world.storage.folder.scan import scan_folder
from pyrelago.world.storage.format.region_decoding import StoredArray

_LIKELY_REVISIONS = "ORIG_HEAD", "HEAD@{1}", "HEAD", "stash", "HEAD@{2}", "HEAD@{3}"
"""Where git has what the folder held before a pull, a merge, a checkout or a stash, or a few of those at once."""

_LostRegions = dict[tuple[str, str], list[tuple[Region, StoredArray]]]
"""Regions with their sources, by the path and the version of the file that they were in."""


def compare_pull(old: World, new: World, folder: Path, progress: Progress) -> WorldComparison:
    """Compare the world that a folder held with the one that it holds now.

    The old world's replaced files are found again in git. If one that matters is not there, this raises `InputError`.
    """
    if repository := Repository.containing(folder):
        _restore_from_git(_lost_regions(old, repository.folder), repository, progress)
    return WorldComparison.between(old, new, progress)


def _lost_regions(world: World, folder: Path) -> _LostRegions:
    on_disk = scan_folder(folder).files
    lost: _LostRegions = defaultdict(list)
    for island in world.islands:
        for region in island.regions():
            source = region.source
            if isinstance(source, StoredArray) and not is_same_content(source.file, on_disk.get(source.file.path)):
                lost[source.file.path, source.file.version].append((region, source))
    return lost


def _restore_from_git(lost: _LostRegions, repository: Repository, progress: Progress) -> None:
    """Have lost regions read git's copies of their files. Only a copy of the very same version is taken."""
    for revision in track_progress(_LIKELY_REVISIONS, "Reading from git", progress):
        if lost and (commit := repository.commit(revision)):
            tree = repository.tree(commit)
            for path, data in repository.read_blobs({path: tree[path] for path, _ in lost if path in tree}).items():
                file = ArrayFile.from_bytes(path, data)
                for region, source in lost.pop((path, file.version), ()):
                    region.backing.move_to(StoredArray(file, source.name, source.tables))
