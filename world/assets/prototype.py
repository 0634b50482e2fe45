"""`Prototype`: one kind of plant or rock, with the glTF file that gives its shape."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from pydantic import Field

from pyrelago.world.core.backing import Backing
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


@dataclass(frozen=True, eq=False)
class MeshFile:
    """The immutable bytes of a binary glTF file. Once they have a `source`, they are not kept in memory."""

    checksum: str
    backing: Backing[bytes, MeshSource]

    @classmethod
    def from_bytes(cls, data: bytes) -> MeshFile:
        """Create a mesh file that keeps these bytes in memory."""
        return cls(checksum_of(data), Backing(held=data))

    @classmethod
    def from_source(cls, checksum: str, source: MeshSource) -> MeshFile:
        """Create a mesh file whose bytes are fetched from `source` when they are read."""
        return cls(checksum, Backing(source=source))

    @property
    def source(self) -> MeshSource | None:
        """The store that the bytes are fetched from, or None while they are held in memory."""
        return self.backing.source

    def copy(self) -> MeshFile:
        """Return an in-memory copy, which can be saved elsewhere without affecting this one."""
        return MeshFile.from_bytes(self.read())

    def read(self) -> bytes:
        """Return the bytes, fetching them from the source if they are not in memory."""
        held = self.backing.held  # read once, since another thread may move the bytes to a file
        if held is not None:
            return held
        assert self.source is not None
        return self.source.fetch_mesh(self.checksum)


@dataclass(frozen=True)
class Prototype:
    """One kind of plant or rock, of which an island's plants are instances."""

    traits: PrototypeTraits
    mesh: MeshFile
