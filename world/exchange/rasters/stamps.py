"""Adding a stamp to an island, with its heightmap copied into the world's art folder."""

from __future__ import annotations

import io
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.stamps.built_in import BUILT_IN_STAMPS, BuiltInName
from pyrelago.world.assets.stamps.image import StampFile, StampImage, built_in_image, file_image
from pyrelago.world.core.art_paths import portable_name
from pyrelago.world.core.errors import InputError, Warn, explain_os_errors, ignore_warning
from pyrelago.world.core.limits import MAX_MESH_BYTES
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.modifiers import put_modifier
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.model.art import add_kit
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.stamp import MAX_STAMP_HEIGHT_M, Stamp
from pyrelago.world.storage.files.layout import lies_in_art

STAMPS_KIT = "stamps"


class StampSource(NamedTuple):
    """A stamp's heightmap that has been read, and is ready to go into any world."""

    name: str
    """What stamps of it are called."""
    image: StampImage
    reference: BuiltInName | StampFile
    """What a stamp's `image` is, but that a file's path is only its name until it is in a world."""
    file: AssetFile | None = None
    origin: Path | None = None
    """Where the file was read from, if that is outside the world."""

    def put_in(self, world: World) -> tuple[World, BuiltInName | StampFile]:
        """Return the world with the file in its art folder, if there is one, and what a stamp's `image` is there."""
        if not (self.file and isinstance(self.reference, StampFile)):
            return world, self.reference
        name = self.reference.path
        with_file, kit = add_kit(world, STAMPS_KIT, {name: self.file}, copy=True)
        path = f"{kit}/{name}"
        in_place = bool(self.origin and lies_in_art(self.origin, path))
        return world if with_file.art == world.art else with_file, self.reference.replace(path=path, in_place=in_place)

    def sizes(self, width_m: float) -> dict[str, float]:
        """Return the width, depth and height of a stamp that has the image's own proportions."""
        limits = Stamp.quantities()["depth_m"]
        depth_m = min(max(width_m * self.image.depth_per_width, limits.low), limits.high)
        height_m = min(width_m * self.image.height_per_width, MAX_STAMP_HEIGHT_M)
        return {"width_m": width_m, "depth_m": round(depth_m, 1), "height_m": round(height_m, 1)}


def add_stamp(
    world: World,
    image: Path | str,
    east_m: float,
    south_m: float,
    *,
    name: str | None = None,
    width_m: float = 400.0,
    island: str | None = None,
    raw: str | None = None,
    channel: str | int | None = None,
    encoding: str | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
    **fields: Any,
) -> World:
    """Return the world with a stamp of a heightmap file, or of a built-in stamp, on top of an island's modifiers.

    `fields` are any others of `Stamp`. By default its depth and its height follow from its width and the image.
    """
    stack = world.island(island).stack
    source = read_stamp_source(image, raw=raw, channel=channel, encoding=encoding, warn=warn, progress=progress)
    world, reference = source.put_in(world)
    place = {"name": name or stack.unused_name(source.name), "east_m": east_m, "south_m": south_m}
    Stamp.create(**place, width_m=width_m)  # refuses a bad width before the other sizes are worked out from it
    stamp = Stamp.create(**place, image=reference, **source.sizes(width_m) | fields)
    return put_modifier(world, stamp, island=island, progress=progress)


def read_stamp_source(
    image: Path | str,
    *,
    raw: str | None = None,
    channel: str | int | None = None,
    encoding: str | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> StampSource:
    """Read a built-in stamp by its name, or a heightmap file, or raise `InputError`.

    A file is kept untouched if it can be read alone. Tiles, and formats with a header beside them, become one array.
    """
    for built_in in BUILT_IN_STAMPS:
        if image == built_in:
            return StampSource(built_in, built_in_image(built_in), built_in)
    path = Path(image).absolute()
    with explain_os_errors("read", path):
        if not (path.exists() or path.suffix):
            raise InputError(f"The stamp {image} is not a file, nor one of {', '.join(BUILT_IN_STAMPS)}.")
    channel = None if channel is None else str(channel)
    progress("Reading the stamp", 0.0)
    with open_raster(path, raw, None, progress) as raster:
        for note in raster.notes:
            warn(note)
        decoded = StampImage.from_raster(raster, channel, encoding, warn)
        is_one_file = raster.info.path == path and path.is_file()
    progress("Reading the stamp", 0.5)
    name = path.stem.strip()[:60] or "stamp"
    if is_one_file and path.suffix.lower() in READ_SUFFIXES and path.stat().st_size <= MAX_MESH_BYTES:
        with explain_os_errors("read", path):
            file = AssetFile.from_bytes(path.read_bytes())
        reference = StampFile.create(path=portable_name(path.name), raw=raw, channel=channel, encoding=encoding)
        with suppress(InputError):  # it needs another file
            if np.array_equal((alone := file_image(reference, file)).heights, decoded.heights):
                return StampSource(name, alone, reference, file, path)
    stream = io.BytesIO()
    np.save(stream, decoded.heights)
    return StampSource(
        name, decoded, StampFile(path=portable_name(f"{name}.npy")), AssetFile.from_bytes(stream.getvalue())
    )
