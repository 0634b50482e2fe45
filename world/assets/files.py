"""`AssetFile`: the bytes of one of a world's meshes or images, which are read only when they are wanted."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from pyrelago.world.core.backing import Backing
from pyrelago.world.core.region import checksum_of


class AssetStore(Protocol):
    """A store from which an asset file's bytes can be fetched again, such as a file."""

    def fetch_asset(self, checksum: str) -> bytes:
        """Read the bytes of the file that has this checksum."""


@dataclass(frozen=True, eq=False)
class AssetFile:
    """The immutable bytes of a mesh or an image. Once they have a `source`, they are not kept in memory."""

    checksum: str
    backing: Backing[bytes, AssetStore]

    @classmethod
    def from_bytes(cls, data: bytes) -> AssetFile:
        """Create a file that keeps these bytes in memory."""
        return cls(checksum_of(data), Backing(held=data))

    @classmethod
    def from_source(cls, checksum: str, source: AssetStore) -> AssetFile:
        """Create a file whose bytes are fetched from `source` when they are read."""
        return cls(checksum, Backing(source=source))

    @property
    def source(self) -> AssetStore | None:
        """The store that the bytes are fetched from, or None while they are held in memory."""
        return self.backing.source

    def copy(self) -> AssetFile:
        """Return an in-memory copy, which can be saved elsewhere without affecting this one."""
        return AssetFile.from_bytes(self.read())

    def read(self) -> bytes:
        """Return the bytes, fetching them from the source if they are not in memory."""
        held = self.backing.held  # read once, since another thread may move the bytes to a file
        if held is not None:
            return held
        assert self.source is not None
        return self.source.fetch_asset(self.checksum)


ArtFiles = Mapping[str, AssetFile]
"""Files by their paths within a world's art folder, or within one of its kits."""
