"""Writing the glTF files of plants and prefabs, with every level of detail."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pyrelago.editor.export.exporter import ExportJob
from pyrelago.world.assets.meshes import nodes_to_glb, read_lods, read_prototype_lods
from pyrelago.world.assets.piece_meshes import build_piece_mesh, pieces_of, read_piece_lods
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.assets.sources.model import Model, SourceModel
from pyrelago.world.core.progress import track_progress
from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.mesh.glb_writer import portable_image
from pyrelago.world.io.mesh.triangles import Mesh

MESHES_FOLDER = "meshes"
_MAX_REPEATED_BYTES = 16 * 2**20
"""An image is a file of its own once its copies in the models that share it would add more than this."""
_LEVELS_A_MODEL = 2
"""The fewest files that a model has."""


def images_of(models: Iterable[Model]) -> list[ImageFile]:
    """Return the images that some models are drawn with, at any level of detail."""
    sourced = (model for model in models if isinstance(model, SourceModel))
    meshes = (mesh for model in sourced for mesh in read_lods(model))
    materials = (mesh.materials[index] for mesh in meshes for index in np.unique(mesh.triangle_materials))
    return list(dict.fromkeys(texture.image for material in materials for texture in material.textures))


def prefab_models(prefab: Prefab, library: PrefabLibrary) -> list[Model]:
    """Return the imported models of a prefab's pieces."""
    return [library.models[checksum] for checksum in prefab.model_checksums]


def prefab_level_count(prefab: Prefab, library: PrefabLibrary) -> int:
    """Return how many levels of detail a prefab has. A piece that has fewer repeats its coarsest."""
    return max((len(read_piece_lods(model)) for model in prefab_models(prefab, library)), default=1)


class MeshFiles:
    """Writes an export's `meshes`. Each file holds its own images, but for a large one that several models share."""

    def __init__(self, job: ExportJob) -> None:
        self._job = job
        library = job.world.prefabs
        users = [[prototype.mesh] for prototype in job.world.prototypes]
        users += [prefab_models(prefab, library) for prefab in library.entries]
        added_bytes = Counter[str]()
        for models in track_progress(users, "Reading models", job.progress):
            for image in map(portable_image, images_of(models)):
                is_repeat = image.checksum in added_bytes
                added_bytes[image.checksum] += is_repeat * _LEVELS_A_MODEL * len(image.data)
        self._shared = {checksum for checksum, size in added_bytes.items() if size > _MAX_REPEATED_BYTES}
        self._stored: set[str] = set()

    def write(self, stem: str, nodes: Mapping[str, Mesh]) -> str:
        """Write named meshes as one file, and return its name."""
        name = f"{MESHES_FOLDER}/{stem}.glb"
        self._job.staging.write(name, nodes_to_glb(nodes, store_image=self._store_if_shared))
        return name

    def write_all(self) -> dict[str, Any]:
        """Write a file for each level of detail of each prototype and prefab, and return their keys of `level.json`."""
        world = self._job.world
        prototypes = []
        for prototype in track_progress(world.prototypes, "Writing plants' meshes", self._job.progress):
            id = prototype.traits.id
            names = self._write_levels(f"plant-{id}", ({id: mesh} for mesh in read_prototype_lods(prototype)))
            prototypes.append({**prototype.traits.model_dump(), "meshes": names})
        prefabs = {}
        for prefab in track_progress(world.prefabs.entries, "Writing objects' meshes", self._job.progress):
            levels = range(prefab_level_count(prefab, world.prefabs))
            nodes = (_part_meshes(prefab, world.prefabs, level) for level in levels)
            prefabs[prefab.id] = self._write_levels(f"prop-{prefab.id}", nodes)
        finest = {id: names[0] for id, names in prefabs.items()}
        return {"prototypes": prototypes, "prefab_meshes": finest, "prefab_lods": prefabs}

    def _write_levels(self, stem: str, levels: Iterable[Mapping[str, Mesh]]) -> list[str]:
        return [self.write(f"{stem}_lod{level}" if level else stem, nodes) for level, nodes in enumerate(levels)]

    def _store_if_shared(self, image: ImageFile) -> str | None:
        if image.checksum not in self._shared:
            return None
        name = f"images/{image.checksum}.{'png' if image.format == 'PNG' else 'jpg'}"
        if name not in self._stored:
            self._stored.add(name)
            self._job.staging.write(f"{MESHES_FOLDER}/{name}", image.data)
        return name


def _part_meshes(prefab: Prefab, library: PrefabLibrary, level: int) -> dict[str, Mesh]:
    return {
        part.id: Mesh.concatenate([build_piece_mesh(piece, library, level)[0] for piece in pieces_of(part)])
        for part in prefab.parts
    }
