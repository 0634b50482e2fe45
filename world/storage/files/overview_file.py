"""The file of an overview, which is a cache: one that cannot be used is simply made again."""

from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.region import StoredOverview
from pyrelago.world.storage.files.compression import compress_array, decompress_overview
from pyrelago.world.storage.files.frames import join_frames, read_header, split_frames
from pyrelago.world.storage.files.stored_file import StoredFile

_HEADER = TypeAdapter(tuple[str, tuple[float, ...], list[tuple[TileKey, str]]])
"""A digest of all that the overview was made from, its settings, and each region's version."""


def encode_overview(overview: StoredOverview, digest: str) -> bytes:
    """Return the bytes of an overview's file."""
    header = _HEADER.dump_json((digest, tuple(map(float, overview.settings)), sorted(overview.versions.items())))
    return join_frames(header.decode(), [compress_array(overview.values)])


def read_overview(folder: Path, path: str, dtype: np.dtype, max_shape: tuple[int, ...]) -> StoredOverview | None:
    """Return the overview in one of a world's files, or None if it is missing or damaged."""

    def parse(data: bytes) -> StoredOverview | None:
        header, (frame,) = split_frames(data)
        _, settings, versions = _HEADER.validate_json(header)
        values = decompress_overview(frame, dtype, max_shape)
        return None if values is None else StoredOverview(values, dict(versions), settings)

    try:
        return StoredFile(folder, path).read(parse)
    except InputError:
        return None


def has_digest(file: Path, digest: str) -> bool:
    """Return whether an overview's file is there, and was made from what has this digest."""
    try:
        with file.open("rb") as stream:
            return read_header(stream).startswith(f'["{digest}"')
    except (OSError, ValueError):
        return False
