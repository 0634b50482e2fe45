"""An island's imported models on the GPU."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.allocator import TextureAllocator
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.models.geometry import GeometryBuffer, geometry_allowance
from pyrelago.editor.render.models.textures import ModelTextures
from pyrelago.editor.render.quality import RenderTier
from pyrelago.editor.scene.scene import Scene
from pyrelago.streaming.budget import MemoryUse
from pyrelago.streaming.models.packing import PackedModel, unloaded_piece
from pyrelago.streaming.textures.mipmaps import texture_allowance
from pyrelago.streaming.textures.stream import UploadBudget


class ModelStore:
    """The triangles and textures of the props, buildings and plants that an island has loaded from sources."""

    def __init__(self, island: str, allocator: TextureAllocator) -> None:
        self.pool = GpuPool(island)
        self.geometry = GeometryBuffer(self.pool)
        self.textures = ModelTextures(self.pool, allocator)
        self.no_meshlets = self.pool.instances("shapes", min_rows=0, a_meshlet=4).fill(np.zeros(4))
        self.unloaded = unloaded_piece()
        self.pieces: dict[str, PackedModel] = {}
        """The prefabs' loaded models, by checksum. It is replaced when they change."""
        self.budget = UploadBudget(math.inf)
        """What is left of this frame's time for uploads."""
        self._sources: tuple[object, object] = None, None
        self._models: list[PackedModel] = []
        self._gpu_gb = 0.0
        self._needs_maps = False

    @property
    def shadow_key(self) -> object:
        """A value that changes whenever what the models' shadows are drawn with does."""
        return self.geometry.version, self.textures.holes_version

    def update(self, scene: Scene, budget: UploadBudget) -> bool:
        """Take up the models that a scene has loaded, and request their textures.

        It goes on uploading triangles within a budget, and returns whether those have all come.
        """
        self.budget = budget
        gpu_gb = scene.surroundings.gpu_gb
        if self._follow_models(scene) or gpu_gb != self._gpu_gb:
            self._gpu_gb = gpu_gb
            self.geometry.set_allowance(geometry_allowance(gpu_gb))
            self._request_textures()
        self.geometry.upload(budget, between_frames=True)
        return not self.geometry.is_busy

    def prepare(self, frame: Frame) -> None:
        """Begin a frame. The maps that only the full tier reads are not loaded before its first."""
        self.geometry.begin_frame(self.budget)
        if frame.quality.tier is RenderTier.FULL and not self._needs_maps:
            self._needs_maps = True
            self._request_textures()
            self.textures.upload(self.budget)

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the memory of the triangles, the textures and the draw lists."""
        yield from self.pool.memory_uses()
        yield from self.textures.memory_uses()

    def delete(self) -> None:
        """Cancel the loads, and free all the GL objects."""
        self.textures.close()
        self.pool.delete()

    def _follow_models(self, scene: Scene) -> bool:
        pieces = scene.surroundings.models
        plants = scene.surroundings.resident.models
        if pieces is self._sources[0] and plants is self._sources[1]:
            return False
        self._sources = pieces, plants
        packed = {model.checksum: piece for model, piece in pieces.items() if isinstance(piece, PackedModel)}
        if packed != self.pieces:
            self.pieces = packed
        models = [*packed.values(), *(plant.imported.model for plant in plants.values() if plant.imported)]
        if models == self._models:
            return False
        self._models = models
        self.geometry.keep_only({level for model in models for level in (*model.levels, model.stand_in)})
        return True

    def _request_textures(self) -> None:
        materials = dict.fromkeys(images for model in self._models for images in model.images())
        images = [image for images in materials for image in (images.colour, images.emission) if image]
        maps = [image for images in materials for image in images.maps] if self._needs_maps else []
        self.textures.request([*images, *maps], texture_allowance(self._gpu_gb))
