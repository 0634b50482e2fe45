"""Keeps the textures of the materials that an island uses on the GPU, and tells the shader where each one is.

Every texture comes first into the coarse array. Those that have more detail then come into the fine one too.
"""

from __future__ import annotations

from collections.abc import Iterator, Set
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.render.gl.allocator import TextureAllocator
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.terrain.texture_arrays import CATEGORY, NO_LAYER, ArraySize, GrowingArray
from pyrelago.streaming.budget import GB, MemoryUse
from pyrelago.streaming.textures.mipmaps import MipChain, mip_chain, texture_allowance, widest_side
from pyrelago.streaming.textures.stream import UploadBudget
from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.assets.ground.images import (
    COARSE_SIDE,
    GroundSource,
    TeamImages,
    ground_source,
    read_coarse,
    read_source,
)
from pyrelago.world.assets.ground.patterns import PATTERN_MEAN, pattern_of
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.io.texels import srgb_to_linear
from pyrelago.world.terrain.palette import Material, Palette

MAX_FINE_SIDE = 4096

_MAX_ARRAY_BYTES = 2 * GB - 1
"""Drivers refuse a larger texture."""
_MIN_SPARE_SLOTS = 3
"""Room in the coarse array for materials that are yet to be painted."""
_REGULAR, _SHIFTED, _TURNED = range(3)
_OWN_COLOUR = 4
"""How a material's copies are laid, and what is added to that if they are not tinted. The shaders have these too."""


class _SourceShape(NamedTuple):
    aspect: float
    full_side: int


class GroundTextures:
    """The ground's two texture arrays, and the table of materials that ground_textures.glsl reads."""

    def __init__(self, pool: GpuPool, allocator: TextureAllocator) -> None:
        self._software = allocator.software
        self._coarse = GrowingArray(pool, allocator, self._load)
        self._fine = GrowingArray(pool, allocator, self._load)
        self._placeholder = pool.own(CATEGORY, allocator.allocate(2, 2, at_once=True).result())
        self._table = pool.texture(CATEGORY, (2, MAX_MATERIALS), "rgba32f", interpolation="nearest")
        self._shapes: dict[GroundSource, _SourceShape] = {}
        """What workers have found out about each source."""
        self._inputs: tuple[Palette, ArtFiles, Set[int], float] | None = None
        self._used: dict[int, tuple[Material, GroundSource]] = {}
        self._team_sources = 0
        self._allowed_bytes = 0
        self._is_fine_planned = True
        self.uniforms: dict[str, Any] = {
            "u_materials": self._table,
            "u_sharpening": 0.5 if allocator.software else 0.0,
        }

    @property
    def queued(self) -> int:
        """How many textures are still on their way, to either array."""
        return self._coarse.queued + self._fine.queued

    @property
    def errors(self) -> list[str]:
        """One message for each image in use that cannot be read."""
        arrays = *self._coarse, *self._fine
        return list(dict.fromkeys(str(error) for array in arrays for error in array.stream.errors.values()))

    @property
    def has_team_textures(self) -> bool:
        """Whether any material of the palette has images of its own."""
        return self._team_sources > 0

    @property
    def defines(self) -> set[str]:
        """The shader's defines for blending. A software renderer is spared the fine array while nothing can need it."""
        return {"FINE_GROUND"} if self.has_team_textures or not self._software else set()

    def request(self, palette: Palette, art: ArtFiles, used: Set[int], gpu_gb: float) -> None:
        """Keep the textures of the materials with these indices, within their share of a video-memory budget."""
        if (palette, art, used, gpu_gb) == self._inputs:
            return
        self._inputs = palette, art, used, gpu_gb
        sources = [ground_source(material, art) for material in palette]
        self._used = {index: (palette[index], sources[index]) for index in sorted(used) if index < len(palette)}
        self._team_sources = len({source for source in sources if isinstance(source, TeamImages)})
        self._allowed_bytes = texture_allowance(gpu_gb)
        wanted = self._wanted_sources()
        size = _array_size(len(wanted), max(len(wanted) // 2, _MIN_SPARE_SLOTS), COARSE_SIDE, self._allowed_bytes)
        if size.nbytes + sum(array.size.nbytes for array in self._fine) > self._allowed_bytes:
            self._fine.delete()
        self._coarse.hold(wanted, size, self._allowed_bytes - sum(array.size.nbytes for array in self._fine))
        self._is_fine_planned = False
        self._plan_fine()
        self._write_table()

    def upload(self, budget: UploadBudget) -> bool:
        """Bring textures to the GPU as far as the budget goes, and return whether the picture has changed."""
        if not self.queued:
            return False
        changed = self._coarse.upload(budget)
        with budget.spending():
            self._plan_fine()
        if self._fine.upload(budget) or changed:
            with budget.spending():
                self._write_table()
            return True
        return False

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the RAM of the textures that are on their way. The pool counts the arrays."""
        for array in *self._coarse, *self._fine:
            yield from array.stream.memory_uses()

    def delete(self) -> None:
        """Cancel the loads, and free the arrays."""
        self._coarse.delete()
        self._fine.delete()

    def _wanted_sources(self) -> list[GroundSource]:
        """Return the sources in use, with the generated ones first since they are quick."""
        sources = dict.fromkeys(source for _, source in self._used.values())
        return sorted(sources, key=lambda source: isinstance(source, TeamImages))

    def _plan_fine(self) -> None:
        """Once the coarse array is complete, and so each source's size is known, choose what the fine one holds."""
        if self._is_fine_planned or self._coarse.queued:
            return
        self._is_fine_planned = True
        loaded = [source for source in self._wanted_sources() if self._coarse.layer_of(source) != NO_LAYER]
        sides = {source: side for source in loaded if (side := self._shapes[source].full_side) > COARSE_SIDE}
        side = min(1 << (max(sides.values(), default=1) - 1).bit_length(), MAX_FINE_SIDE)
        unpainted = self._team_sources - sum(isinstance(source, TeamImages) for source in loaded)
        allowed_bytes = self._allowed_bytes - sum(array.size.nbytes for array in self._coarse)
        size = _array_size(len(sides), min(unpainted, len(sides) // 2 + 1), side, allowed_bytes)
        self._fine.hold(list(sides) if size.side > COARSE_SIDE else [], size, allowed_bytes)

    def _load(self, side: int, source: GroundSource) -> list[MipChain]:
        colour, normal, aspect, full_side = (read_source if side > COARSE_SIDE else read_coarse)(source, side)
        self._shapes[source] = _SourceShape(aspect, full_side)
        return [mip_chain(colour, srgb=True), mip_chain(normal, srgb=False)]

    def _write_table(self) -> None:
        table = np.zeros((2, MAX_MATERIALS, 4), np.float32)
        table[0] = NO_LAYER, 1, 1, 0
        for index, (material, source) in self._used.items():
            tile_m, tiling = _tiling_of(material)
            layer = self._coarse.layer_of(source)
            aspect = 1 if layer == NO_LAYER else self._shapes[source].aspect
            is_own = material.texture is not None and layer != NO_LAYER
            colour = srgb_to_linear(np.array(material.rgb))
            table[0, index] = layer, tile_m, 1 / aspect, tiling + _OWN_COLOUR * is_own
            table[1, index] = *(np.ones(3) if is_own else colour / PATTERN_MEAN), self._fine.layer_of(source)
        self._table.write(table)
        for name, array in ("u_coarse_ground", self._coarse), ("u_fine_ground", self._fine):
            self.uniforms[name] = (array.shown and array.shown.texture) or self._placeholder


def _tiling_of(material: Material) -> tuple[float, int]:
    if texture := material.texture:
        return texture.tile_m, _REGULAR if texture.regular else _TURNED
    pattern = pattern_of(material)
    if pattern.regular:
        return pattern.tile_m, _REGULAR
    return pattern.tile_m, _TURNED if pattern.turns else _SHIFTED


def _array_size(count: int, spare: int, side: int, allowed_bytes: int) -> ArraySize:
    """Return a size for some sources that fits. It gives up spare slots first, and then its finest levels."""
    allowed_bytes = min(allowed_bytes, _MAX_ARRAY_BYTES)
    side = max(widest_side([(side, side)] * 2 * count, allowed_bytes), 2)
    return ArraySize(side, min(count + spare, max(allowed_bytes // ArraySize(side, 1).nbytes, count), MAX_MATERIALS))
