"""`Prototype`: one kind of plant or rock, with the glTF file that gives its shape."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from pydantic import Field

from pyrelago.world.core.record import ID_PATTERN, Name, Record, quantity
from pyrelago.world.core.region import checksum_of


class PrototypeTraits(Record):
    """A prototype's id, name, height and combustibility: all but its mesh."""

    id: str = Field(pattern=ID_PATTERN, description="Names the mesh's file")
    name: Name
    height_m: float = quantity(1.0, "Height", 0.01, 200, "m", help="The mesh is scaled to this height")
    combustibility: float = quantity(0.0, "Burns", 0, 1, "×", help="How readily it burns; 0 never does")


class MeshSource(Protocol):
    """A store from which a mesh file's bytes can be fetched again, such as a file."""

    def fetch_mesh(self, checksum: str) -> bytes:
        """Read the bytes of the mesh file that has this checksum."""


class MeshFile:
    """The immutable bytes of a binary glTF file. Once they have a `source`, they are not kept in memory."""

    def __init__(self, checksum: str, source: MeshSource | None = None) -> None:
        self.checksum = checksum
        self.source = source
        self._held: bytes | None = None

    @classmethod
    def from_bytes(cls, data: bytes) -> MeshFile:
        """Create a mesh file that keeps these bytes in memory."""
        file = cls(checksum_of(data))
        file._held = data
        return file

    def copy(self) -> MeshFile:
        """Return an in-memory copy, which can be saved elsewhere without affecting this one."""
        return MeshFile.from_bytes(self.read())

    def read(self) -> bytes:
        """Return the bytes, fetching them from the source if they are not in memory."""
        held = self._held  # read once, since a save on another thread may clear it
        if held is not None:
            return held
        assert self.source is not None
        return self.source.fetch_mesh(self.checksum)

    def mark_stored(self, source: MeshSource) -> None:
        """Note that the bytes can be fetched from `source`, and stop keeping them in memory."""
        self.source = source
        self._held = None


@dataclass(frozen=True)
class Prototype:
    """One kind of plant or rock, of which an island's plants are instances."""

    traits: PrototypeTraits
    mesh: MeshFile
