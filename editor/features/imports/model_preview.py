"""Previewing a model's import."""

from pathlib import Path
from typing import NamedTuple

from pyrelago.editor.app.previews.thumbnails import thumbnail
from pyrelago.world.assets.sources.model import ModelOptions
from pyrelago.world.assets.sources.shapes import joined, shape_nodes, size_of
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.model_files import KitReader

SIDE_PX = 240


class ModelPreview(NamedTuple):
    """A model's thumbnail, a description of its size, and any warnings."""

    picture: Array
    """RGBA bytes, premultiplied."""
    facts: str
    warnings: list[str]


def preview_model(file: Path, use: str, height_m: float | None, z_up: bool, progress: Progress) -> ModelPreview:
    """Read a mesh file, and return its preview."""
    warnings = list[str]()
    nodes = KitReader(file.parent).read(file, warnings.append, progress).nodes
    shapes = shape_nodes(file, nodes, ModelOptions.create(use=use, height_m=height_m, z_up=z_up), warnings.append)
    mesh = joined(shapes)
    width_m, tall_m, depth_m = size_of(shapes)
    facts = f"It is {tall_m:,.2f} m tall, and {width_m:,.2f} × {depth_m:,.2f} m on the ground."
    facts += f"\nIt has {len(mesh.corners):,} triangles."
    if use == "building" and len(nodes) > 1:
        facts += f" Its {len(nodes):,} nodes become parts that burn and fall."
    return ModelPreview(
        thumbnail(mesh, SIDE_PX), facts, [warning.replace(str(file), file.name) for warning in warnings]
    )
