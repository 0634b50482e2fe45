"""Reading a model's file as its nodes, with their triangles and materials."""

import numpy as np

from pyrelago.world.core.errors import Warn, ignore_warning
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.io.mesh.model_inputs import ModelInputs
from pyrelago.world.io.mesh.referenced_files import ReadReferenced
from pyrelago.world.io.mesh.scene_tree import ModelNode, SceneNode, model_nodes

__all__ = ["MODEL_SUFFIXES", "ModelNode", "read_model"]
MODEL_SUFFIXES = ".glb", ".gltf", ".fbx", ".obj"
"""Where a kit has a model in several formats, the first of these is taken."""


def read_model(
    file_name: str,
    data: bytes,
    read_referenced: ReadReferenced,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> list[ModelNode]:
    """Return the visible nodes of a glTF, GLB, FBX or OBJ file, or raise `ValueError` with the cause.

    No file is opened: `read_referenced` is asked, once, for each that the model names.
    """
    inputs = ModelInputs(read_referenced, warn, progress)
    inputs.progress()
    with np.errstate(all="ignore"):  # what is not a number is refused or replaced afterwards
        return model_nodes(_read_scene(file_name.lower(), data, inputs), inputs)


def _read_scene(file_name: str, data: bytes, inputs: ModelInputs) -> list[SceneNode]:
    """Each format's libraries are imported only when a file of it is read, which most runs never do."""
    if file_name.endswith((".fbx", ".obj")):
        from pyrelago.world.io.mesh.fbx.scene import read_fbx, read_obj

        return (read_fbx if file_name.endswith(".fbx") else read_obj)(data, inputs)
    from pyrelago.world.io.mesh.gltf.scene import read_gltf

    return read_gltf(data, inputs)
