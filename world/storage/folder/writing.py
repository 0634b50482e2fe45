"""Making a folder hold another version of a world, by writing only the files that differ."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import TEXT_SUFFIX, is_art_path, is_legacy_path
from pyrelago.world.storage.files.lazy_regions import LazyRegions
from pyrelago.world.storage.files.stored_file import StoredFile
from pyrelago.world.storage.files.world_files import FileContent, WorldFiles, content_bytes, is_same_content
from pyrelago.world.storage.folder.git_files import STAGING_FOLDER, outdated_git_files
from pyrelago.world.storage.folder.journal import change_files
from pyrelago.world.storage.folder.scan import FolderScan

FileReader = Callable[[str, FileContent], bytes | Path | None]
"""Returns a file's bytes, or another file to link to, or None to leave the folder's own as it is."""


def read_bytes(path: str, content: FileContent) -> bytes:
    """Return a file's bytes, or raise `InputError`. This is the default `FileReader`."""
    return content_bytes(content)


def changed_paths(old: WorldFiles, new: WorldFiles) -> list[str]:
    """Return the paths of the files that one version of a world has and another lacks or has otherwise."""
    return sorted(path for path in old.keys() | new.keys() if not is_same_content(old.get(path), new.get(path)))


def write_files(
    folder: Path,
    old: FolderScan,
    new: WorldFiles,
    progress: Progress = no_progress,
    read: FileReader = read_bytes,
    extra: Mapping[str, bytes] | None = None,
) -> list[str]:
    """Change a locked folder, which holds `old`, to hold the `new` files, all or nothing. Raises `OSError`.

    `extra` files are written with them. The result is the paths of the world's files that were written or removed.
    """
    changed = changed_paths(old.files, new)
    removed = [*(path for path in changed if path not in new), *old.legacy_paths]
    others = {**dict(outdated_git_files(folder)), **(extra or {})}

    def contents() -> Iterator[tuple[str, bytes | Path]]:
        yield from others.items()
        for path in track_progress([path for path in changed if path in new], "Saving", progress):
            if (content := read(path, new[path])) is not None:
                yield path, content

    if changed or removed or others or (folder / STAGING_FOLDER).exists():
        change_files(folder, contents(), removed, partial(_release, folder, old, [*changed, *old.legacy_paths]))
    return [*changed, *old.legacy_paths]


def _release(folder: Path, old: FolderScan, paths: Iterable[str]) -> None:
    """Have the worlds that still need some files, which are about to go, keep their bytes in memory."""
    binary = [path for path in paths if not path.endswith(TEXT_SUFFIX)]
    LazyRegions.open_all_in({path.rpartition("/")[0] for path in binary})
    for path in binary:
        content = old.files.get(path)
        if isinstance(content, AssetFile) and is_art_path(path):
            StoredFile.release(folder, path, content.checksum)
        elif content is not None or is_legacy_path(path):
            StoredFile.release(folder, path, content.version if isinstance(content, ArrayFile) else "")
