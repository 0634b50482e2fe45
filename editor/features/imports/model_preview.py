"""Previewing a model's import."""

from pathlib import Path
from typing import NamedTuple

from pyrelago.editor.app.previews.thumbnails import thumbnail
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.models import DEFAULTS_BY_USE, model_scale
from pyrelago.world.io.mesh.reader import model_size, read_model
from pyrelago.world.io.mesh.triangles import Mesh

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
    max_triangles = DEFAULTS_BY_USE[use].fine_triangles
    nodes = read_model(file, max_triangles, z_up=z_up, warn=warnings.append, progress=progress)
    mesh = Mesh.concatenate(list(nodes.values()))
    scale = 1.0
    try:
        scale = model_scale(file, nodes, use, height_m)
    except InputError as error:
        warnings.append(str(error))
    width_m, tall_m, depth_m = (side * scale for side in model_size(nodes))
    facts = f"It is {tall_m:,.2f} m tall, and {width_m:,.2f} × {depth_m:,.2f} m on the ground."
    count = len(mesh.corners)
    if count <= max_triangles:
        facts += f"\nIt will have {count:,} triangles."
    else:
        facts += f"\nIts {count:,} triangles will be cut to about {max_triangles:,}."
    if use == "building" and len(nodes) > 1:
        facts += f" Its {len(nodes):,} nodes become parts that burn and fall."
    return ModelPreview(
        thumbnail(mesh, SIDE_PX), facts, [warning.replace(str(file), file.name) for warning in warnings]
    )
