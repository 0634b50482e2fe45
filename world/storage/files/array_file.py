"""`ArrayFile`: the file of one region of a layer, of a modifier's raster, or of an island's plants."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field, StringConstraints, ValidationError

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import HEIGHT
from pyrelago.world.core.limits import MAX_MATERIALS, MAX_PROTOTYPES
from pyrelago.world.core.record import Checksum, Record, describe_validation_error
from pyrelago.world.core.region import checksum_of, to_npy
from pyrelago.world.modifiers.core.ground import PLANTS_GROUP
from pyrelago.world.storage.files.compression import compress_array, decompress_array
from pyrelago.world.storage.files.frames import join_frames, split_frames
from pyrelago.world.storage.files.layout import PATHS_GROUP, holds_materials, layer_kind_of, region_key_of
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.storage.files.stored_file import OtherVersionError, StoredFile, parse_file
from pyrelago.world.vegetation.plants import PACKED_PLANT

LAYER_ARRAY = "values"
"""The name of the one array in a layer's file."""
COVERED_ARRAYS = "ground", "plants"
"""The names of the arrays in a path's file of format 9."""
CHUNKS_PER_REGION = 4
"""Along a side."""
_LegendId = Annotated[str, StringConstraints(pattern="^([a-z0-9][a-z0-9-]{0,39}|#[0-9]{1,5})$")]
_Side = Annotated[int, Field(ge=1, le=1024)]
_Count = Annotated[int, Field(ge=1, lt=10**8)]


class ArrayHeader(Record):
    """What an array file says of itself."""

    path: str = Field(description="Its own. No two files are alike, so git never takes one for another that has moved")
    shape: tuple[_Side, _Side] | None = Field(None, description="The rows and columns of a layer's region")
    materials: tuple[_LegendId, ...] = Field((), max_length=MAX_MATERIALS)
    prototypes: tuple[_LegendId, ...] = Field((), max_length=MAX_PROTOTYPES)
    arrays: dict[str, tuple[Checksum, _Count]] = Field({}, description="The checksum and the length of each, by name")
    edges: tuple[str, ...] = Field((), description="Checksums of a height region's north, east, south and west edges")
    facing: tuple[str, ...] = Field((), description="Those of the edges that faced them when the file was written")

    def array_type(self, name: str) -> tuple[np.dtype, tuple[int, ...]]:
        """Return the data type and the shape of one of the arrays."""
        if self.shape and (kind := layer_kind_of(self.path)):
            return kind.dtype, (*self.shape, *kind.channels)
        return PACKED_PLANT, (self.arrays[name][1],)


class ArraySummary(NamedTuple):
    """All that opening a world needs from an array file, as plain values that are quick to keep and to compare."""

    version: str
    """A checksum of the file's content, or "" if the file cannot be read."""
    materials: str = ""
    prototypes: str = ""
    """The ids in its legend, with spaces between them."""
    length: int = 0
    """That of all its arrays together."""
    header: str = ""

    @classmethod
    def of(cls, header: ArrayHeader) -> ArraySummary:
        """Create the summary of the file that has a header."""
        version = checksum_of(repr((header.shape, header.materials, header.prototypes, header.arrays)).encode())
        length = sum(length for _, length in header.arrays.values())
        text = header.model_dump_json(exclude_defaults=True)
        return cls(version, " ".join(header.materials), " ".join(header.prototypes), length, text)


UNREADABLE = ArraySummary("")


def parse_header(text: str, path: str) -> ArrayHeader:
    """Return the header of the file at a path, or raise `ValueError` if it is not one that belongs there."""
    try:
        header = ArrayHeader.model_validate_json(text)
    except ValidationError as error:
        raise ValueError(f"its header is wrong ({describe_validation_error(error)})") from error
    group, name = path.split("/")[-2:]
    if header.path.split("/")[-2:] != [group, name]:
        raise ValueError(f"it is a copy of {header.path!r:.200}")
    if group == PLANTS_GROUP:
        top, left = (CHUNKS_PER_REGION * index for index in region_key_of(path))
        names = {f"{top + row}_{left + column}" for row, column in np.ndindex(CHUNKS_PER_REGION, CHUNKS_PER_REGION)}
    else:
        names = set(COVERED_ARRAYS) if group == PATHS_GROUP else {LAYER_ARRAY}
    kind = layer_kind_of(path)
    lacks_legend = holds_materials(kind) and not header.materials
    if header.arrays.keys() - names or bool(header.shape) != bool(kind) or lacks_legend:
        raise ValueError("it does not hold the arrays that belong there")
    return header


class ArrayFile:
    """Some named arrays, with the legend of the ids that they use. Its bytes are read, or made, only when wanted.

    A layer's file has no array if the region has the default, or one material, throughout.
    """

    def __init__(self, path: str, summary: ArraySummary, origin: Path | Callable[[], bytes]) -> None:
        """`origin` is the world's folder that has the file, or else a function that returns the file's bytes."""
        self.path = path
        self.summary = summary
        self.origin = origin

    @classmethod
    def from_bytes(cls, path: str, data: bytes) -> ArrayFile:
        """Create a file that keeps these bytes in memory."""
        try:
            summary = ArraySummary.of(parse_header(split_frames(data)[0], path))
        except ValueError:
            summary = UNREADABLE
        return cls(path, summary, lambda: data)

    @classmethod
    def from_arrays(cls, path: str, read: Callable[[], Mapping[str, Array]], legend: IdLegend) -> ArrayFile:
        """Create the file of some arrays, whose indices are into `legend`.

        `read` is called again for the file's bytes, so that a whole world need not be in memory at once.
        """
        arrays = read()
        own_legend, tables = legend.narrowed(arrays.values())
        layer = arrays.get(LAYER_ARRAY)
        kind = layer_kind_of(path)
        if holds_materials(kind):
            is_uniform = len(own_legend.materials) == 1
        else:
            is_uniform = kind is not None and bool(np.all(layer == kind.default))
        names = [] if is_uniform else sorted(name for name, values in arrays.items() if len(values))
        header = ArrayHeader(
            path=path,
            shape=None if layer is None else (layer.shape[0], layer.shape[1]),
            materials=own_legend.materials,
            prototypes=own_legend.prototypes,
            arrays={name: (checksum_of(to_npy(tables.applied_to(arrays[name]))), len(arrays[name])) for name in names},
            edges=_edge_checksums(layer) if layer is not None and kind is HEIGHT else (),
        )
        summary = ArraySummary.of(header)

        def encode() -> bytes:
            arrays = read() if names else {}
            return join_frames(summary.header, (compress_array(tables.applied_to(arrays[name])) for name in names))

        return cls(path, summary, encode)

    @classmethod
    def blank(cls, path: str, shape: tuple[int, int], legend: IdLegend) -> ArrayFile:
        """Create the file of a region that has its layer's default throughout."""
        kind = layer_kind_of(path)
        assert kind
        header = ArrayHeader(
            path=path,
            shape=shape,
            materials=legend.materials[:1] if holds_materials(kind) else (),
            edges=_edge_checksums(np.broadcast_to(kind.blank(()), shape)) if kind is HEIGHT else (),
        )
        summary = ArraySummary.of(header)
        return cls(path, summary, partial(join_frames, summary.header, ()))

    @property
    def version(self) -> str:
        """A checksum of the file's content, or "" if the file cannot be read."""
        return self.summary.version

    @cached_property
    def header(self) -> ArrayHeader:
        """The file's header. If the file cannot be read, this raises the `InputError` that says why."""
        if not self.version:
            self.read()
        return ArrayHeader.model_validate_json(self.summary.header)

    @cached_property
    def legend(self) -> IdLegend:
        """The ids that the indices in the arrays stand for."""
        return IdLegend(self.summary.materials.split(), self.summary.prototypes.split())

    @cached_property
    def stored(self) -> StoredFile | None:
        """The file on the disk, if it came from there. From the first use of this on, no save can take it away."""
        return StoredFile.at(self.origin, self.path, self.version) if isinstance(self.origin, Path) else None

    def with_facing(self, facing: tuple[str, ...]) -> ArrayFile:
        """Return the file of a height region, with a record of the edges that face its own."""
        summary = ArraySummary.of(self.header.replace(facing=facing))
        return ArrayFile(self.path, summary, lambda: join_frames(summary.header, self._read()[1]))

    def read(self) -> bytes:
        """Return the file's bytes, or raise `InputError` if it is missing, damaged or another version by now."""
        return self._read()[0]

    def read_array(self, name: str) -> Array:
        """Return one of the arrays, whose indices are into the file's own legend."""
        dtype, shape = self.header.array_type(name)
        if name not in self.header.arrays and (kind := layer_kind_of(self.path)):
            return np.full(shape, kind.default, dtype)
        return self._decompress(name, dtype, shape)

    def read_records(self, name: str, dtype: np.dtype) -> Array:
        """Return one of the arrays, whose type the file does not know."""
        return self._decompress(name, dtype, (self.header.arrays[name][1],))

    def read_arrays(self, legend: IdLegend) -> dict[str, Array]:
        """Return all the arrays, with their indices changed to those of a legend that has all the file's ids."""
        tables = self.legend.tables_to(legend)
        names = [LAYER_ARRAY] if self.header.shape else self.header.arrays
        return {name: tables.applied_to(self.read_array(name)) for name in names}

    def _decompress(self, name: str, dtype: np.dtype, shape: tuple[int, ...]) -> Array:
        frame = self._read()[1][list(self.header.arrays).index(name)]
        decompress = partial(decompress_array, dtype=dtype, shape=shape, checksum=self.header.arrays[name][0])
        return parse_file(self.stored or self.path, frame, decompress)

    def _read(self) -> tuple[bytes, list[bytes]]:
        if self.version and not self.summary.length:  # its header is all of it, and no region keeps a save from it
            return join_frames(self.summary.header, ()), []
        if self.stored:
            return self.stored.read(self._verified)
        assert callable(self.origin)
        return parse_file(self.path, self.origin(), self._verified)

    def _verified(self, data: bytes) -> tuple[bytes, list[bytes]]:
        text, frames = split_frames(data)
        if text != self.summary.header and ArraySummary.of(parse_header(text, self.path)).version != self.version:
            raise OtherVersionError
        if len(frames) != len(self.header.arrays):
            raise ValueError("it does not hold the arrays that belong there")
        return data, frames


def _edge_checksums(heights: Array) -> tuple[str, ...]:
    edges = heights[0], heights[:, -1], heights[-1], heights[:, 0]
    return tuple(checksum_of(edge.tobytes())[:8] for edge in edges)
