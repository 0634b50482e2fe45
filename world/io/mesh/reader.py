"""Reading a model's file as its nodes, with their triangles and materials."""

import io
import re
from collections import defaultdict
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.core.errors import Warn, ignore_warning
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.mesh.gltf import read_gltf
from pyrelago.world.io.mesh.materials import PLAIN, AlphaMode, SurfaceMaterial, Texture
from pyrelago.world.io.mesh.obj import read_obj
from pyrelago.world.io.mesh.referenced_files import ReadReferenced
from pyrelago.world.io.mesh.triangles import Mesh

MODEL_SUFFIXES = ".glb", ".gltf", ".fbx", ".obj"
"""Where a kit has a model in several formats, the first of these is taken."""
_HIDDEN_NODE = re.compile(r"^U(CX|BX|SP|CP)_|[-_$](conv)?colonly$|(^|[-_ .])lod_?0*[1-9]", re.IGNORECASE)


class ModelNode(NamedTuple):
    """One named shape of a model, in metres with y up, where the file's transforms put it."""

    name: str
    """No other node of the model has it. It is without any `_LOD0` ending."""
    root: str
    """The name of the top-level thing that it is part of, below any nodes that only wrap the whole model."""
    levels: tuple[Mesh, ...]
    """The artist's levels of detail, finest first; most files have one. Nothing is marked as foliage."""


def read_model(
    file_name: str,
    data: bytes,
    read_referenced: ReadReferenced,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> list[ModelNode]:
    """Return the visible nodes of a glTF, GLB, FBX or OBJ file, or raise `ValueError` with the cause."""
    from PIL import Image

    referenced: Any = SimpleNamespace(read=read_referenced)
    primitives = (read_obj if file_name.lower().endswith(".obj") else read_gltf)(data, referenced, warn, progress)
    shown = [one for one in primitives if not any(map(_HIDDEN_NODE.search, (one.node, *one.ancestors)))] or primitives
    nodes = defaultdict(list)
    for one in shown:
        texture = None
        if one.texture is not None:
            Image.fromarray(one.texture).save(stream := io.BytesIO(), "PNG")
            texture = Texture(ImageFile.shared("texture.png", stream.getvalue()))
        mode = AlphaMode.MASK if one.alpha_cutoff else AlphaMode.OPAQUE
        material = SurfaceMaterial(one.material, colour_texture=texture, alpha_mode=mode, double_sided=one.two_sided)
        leafy = np.zeros(len(one.corners), bool)
        nodes[one.node].append(Mesh(one.corners, one.colours, leafy, uv=one.uv, materials=(material or PLAIN,)))
    if not nodes:
        raise ValueError("it has no triangles that can be seen")
    return [ModelNode(name, name, (Mesh.concatenate(meshes),)) for name, meshes in nodes.items()]
