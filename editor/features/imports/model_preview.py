"""What a mesh file would make, before it is imported."""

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
    picture: Array
    """RGBA bytes, premultiplied."""
    facts: str
    warnings: list[str]


def preview_model(file: Path, use: str, height_m: float | None, z_up: bool, progress: Progress) -> ModelPreview:
    warnings = list[str]()
    most = DEFAULTS_BY_USE[use].fine_triangles
    shape = read_model(file, most, z_up=z_up, warn=warnings.append, progress=progress)
    mesh = Mesh.concatenate(list(shape.values()))
    scale = 1.0
    try:
        scale = model_scale(file, shape, use, height_m)
    except InputError as error:
        warnings.append(str(error))
    width_m, tall_m, depth_m = (side * scale for side in model_size(shape))
    facts = f"It is {tall_m:,.2f} m tall, and {width_m:,.2f} × {depth_m:,.2f} m on the ground."
    count = len(mesh.corners)
    facts += (
        f"\nIt will have {count:,} triangles."
        if count <= most
        else f"\nIts {count:,} triangles will be cut to about {most:,}."
    )
    facts += f" Its {len(shape):,} nodes become parts that burn and fall." * (use == "building" and len(shape) > 1)
    return ModelPreview(thumbnail(mesh, SIDE_PX), facts, [one.replace(str(file), file.name) for one in warnings])
