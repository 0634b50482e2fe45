"""A prototype: one kind of plant or rock, with the glTF file that gives its shape."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from pydantic import Field

from pyrelago.world.core.record import ID_PATTERN, Name, Record, quantity
from pyrelago.world.core.region import checksum_of


class PrototypeTraits(Record):
    """What a prototype is, apart from its shape."""

    id: str = Field(pattern=ID_PATTERN, description="Names the mesh's file")
    name: Name
    height_m: float = quantity(1.0, "Height", 0.01, 200, "m", help="The mesh is scaled to this height")
    combustibility: float = quantity(0.0, "Burns", 0, 1, "×", help="How readily it burns; 0 never does")


class MeshSource(Protocol):
    """Somewhere that a mesh file's bytes can be fetched from."""

    def fetch_mesh(self, checksum: str) -> bytes: ...


class MeshFile:
    """The bytes of a binary glTF file, which never change. Once they have a `source`, they are not kept in memory."""

    def __init__(self, checksum: str, source: MeshSource | None = None) -> None:
        self.checksum = checksum
        self.source = source
        self._held: bytes | None = None

    @classmethod
    def from_bytes(cls, data: bytes) -> MeshFile:
        file = cls(checksum_of(data))
        file._held = data
        return file

    def copy(self) -> MeshFile:
        return MeshFile.from_bytes(self.read())

    def read(self) -> bytes:
        if (held := self._held) is not None:
            return held
        assert self.source is not None
        return self.source.fetch_mesh(self.checksum)

    def mark_stored(self, source: MeshSource) -> None:
        self.source = source
        self._held = None


@dataclass(frozen=True)
class Prototype:
    traits: PrototypeTraits
    mesh: MeshFile
