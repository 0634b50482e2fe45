"""`WorldFiles`: all the files of one version of a world, wherever they are kept."""

import hashlib
from collections.abc import Mapping

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import ARRAY_SUFFIX, is_art_path, is_asset_path
from pyrelago.world.storage.files.stored_file import StoredFile
from pyrelago.world.storage.files.text_file import is_same_text

FileContent = bytes | ArrayFile | AssetFile
"""What one of a world's files holds. A text file is its bytes."""
WorldFiles = Mapping[str, FileContent]
"""By path within the world's folder."""


def content_from_bytes(path: str, data: bytes) -> FileContent:
    """Return what a file with these bytes holds."""
    if path.endswith(ARRAY_SUFFIX):
        return ArrayFile.from_bytes(path, data)
    return AssetFile.from_bytes(data) if is_asset_path(path) else data


def content_bytes(content: FileContent) -> bytes:
    """Return a file's bytes, or raise `InputError` if they cannot be read."""
    return content if isinstance(content, bytes) else content.read()


def stored_file_of(content: FileContent | None) -> StoredFile | None:
    """Return the file on the disk from which arrays, a mesh or an image are read, if there is one."""
    if isinstance(content, ArrayFile):
        return content.stored
    return content.source if isinstance(content, AssetFile) and isinstance(content.source, StoredFile) else None


def is_same_content(first: FileContent | None, second: FileContent | None) -> bool:
    """Return whether two versions of a file mean the same, without reading either. None stands for no file."""
    if isinstance(first, bytes) and isinstance(second, bytes):
        return is_same_text(first, second)
    if isinstance(first, ArrayFile) and isinstance(second, ArrayFile):
        return first.version == second.version and (bool(first.version) or first.origin == second.origin)
    if isinstance(first, AssetFile) and isinstance(second, AssetFile):
        return first.checksum == second.checksum
    return first is second


def compute_stamp(files: WorldFiles) -> str:
    """Return a digest that differs whenever a saved world does. The text files name the meshes by their checksums."""
    versions = [path + file.summary.version for path, file in files.items() if isinstance(file, ArrayFile)]
    art = ((path, file) for path, file in files.items() if isinstance(file, AssetFile) and is_art_path(path))
    versions += (path + file.checksum for path, file in art)
    texts = [path.encode() + text for path, text in files.items() if isinstance(text, bytes)]
    return hashlib.sha256(b"\0".join([" ".join(sorted(versions)).encode(), *sorted(texts)])).hexdigest()


def art_files(files: WorldFiles) -> dict[str, AssetFile]:
    """Return the files in a world's art folder, by their paths within that."""
    assets = ((path, file) for path, file in files.items() if isinstance(file, AssetFile))
    return {path.partition("/")[2]: file for path, file in assets if is_art_path(path)}
