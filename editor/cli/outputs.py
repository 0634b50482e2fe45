"""Naming and writing the files of a command that writes one for each island."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyrelago.world.core.layer import Layer
    from pyrelago.world.model.island import Island


def file_per_island(file: Path, islands: Sequence[Island]) -> list[Path]:
    """Return a path for each island: the given one for the first, and for the others with the id after its stem."""
    return [file, *(file.with_stem(f"{file.stem}-{island.id}") for island in islands[1:])]


def wrote_message(files: Sequence[Path], islands: Sequence[Island]) -> str:
    """Return a message that says which files were written, naming the islands if there are several."""
    if len(islands) == 1:
        return f"Wrote {files[0]}"
    return "Wrote " + " and ".join(f"{file} for {island.name}" for file, island in zip(files, islands, strict=True))


def write_layers(layers: Mapping[Path, tuple[Layer, Island]]) -> None:
    """Write several maps, all or none. Each has its island's coordinates, where the format holds them."""
    from pyrelago.world.io.atomic_writes import write_all_atomically
    from pyrelago.world.io.raster.writer import encode_layer

    def encoded(file: Path) -> bytes:
        layer, island = layers[file]
        return encode_layer(layer, file, island.georeference)[0]

    write_all_atomically((file, partial(encoded, file)) for file in layers)
