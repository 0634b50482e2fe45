"""The textures of imported models on the GPU, each once however many models use it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from pyrelago.editor.render.gl.allocator import TextureAllocator
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.textures import GpuTexture, Wrapping, max_texture_size
from pyrelago.streaming.budget import MemoryUse
from pyrelago.streaming.models.images import MIN_IMAGE_SIDE, ImageUse, MaterialImages, ModelImage
from pyrelago.streaming.textures.mipmaps import MipChain, halved_to, widest_side
from pyrelago.streaming.textures.stream import TextureBand, TextureStream, UploadBudget
from pyrelago.world.io.mesh.materials import Wrap

_WRAPPINGS: dict[Wrap, Wrapping] = {Wrap.REPEAT: "repeat", Wrap.CLAMP: "clamp_to_edge", Wrap.MIRROR: "mirrored_repeat"}
_CATEGORY = "model textures"
_MAX_UNDER_WAY = 4
_WHITE = 255, 255, 255, 255
_FLAT = 128, 128, 255, 255
_STAND_INS = {
    "u_colour_map": ("srgb8_alpha8", _WHITE, (160, 160, 160, 255)),
    "u_normal_map": ("rgba8", _FLAT, _FLAT),
    "u_metallic_roughness_map": ("rgba8", _WHITE, (255, 255, 0, 255)),
    "u_occlusion_map": ("rgba8", _WHITE, _WHITE),
    "u_emission_map": ("srgb8_alpha8", _WHITE, (0, 0, 0, 255)),
}
"""For each of `MaterialImages`' images: its format, and its texel where a material has none and until it has come."""


class _SizedImage(NamedTuple):
    image: ModelImage
    shape: tuple[int, int]

    def load(self) -> list[MipChain]:
        return [self.image.load(self.shape)]


class ModelTextures:
    """Streams the models' images to the GPU, at sizes that together fit an allowance.

    A few at a time are allocated, and then decoded and uploaded.
    """

    def __init__(self, pool: GpuPool, allocator: TextureAllocator) -> None:
        self._pool = pool
        self._allocator = allocator
        self._stream: TextureStream[_SizedImage] = TextureStream(_SizedImage.load, pool.island)
        self._waiting: deque[_SizedImage] = deque()
        self._allocating: dict[_SizedImage, Future[GpuTexture]] = {}
        self._streamed: list[_SizedImage] = []
        """All that the stream has been asked for, whether it has come, has failed, or is in `_arriving`."""
        self._arriving: dict[_SizedImage, GpuTexture] = {}
        self._shown: dict[ModelImage, GpuTexture] = {}
        """An image's old size is shown until its new one is complete."""
        self._stand_ins: dict[tuple[str, tuple[int, ...]], GpuTexture] = {}
        self.holes_version = 0
        """It rises whenever a texture with holes has changed."""

    @property
    def queued(self) -> int:
        """How many textures are still on their way."""
        return len(self._waiting) + len(self._allocating) + len(self._arriving)

    @property
    def errors(self) -> list[str]:
        """One message for each image that could not be decoded."""
        return list(map(str, self._stream.errors.values()))

    def request(self, images: Iterable[ModelImage], allowed_bytes: int) -> None:
        """Keep only these images. If they would not fit, the largest lose their finest levels."""
        shapes = {image: image.shape for image in images}
        side = min(max(widest_side(list(shapes.values()), allowed_bytes), MIN_IMAGE_SIDE), max_texture_size())
        in_order = sorted(shapes, key=lambda image: image not in self._shown)  # what must shrink makes room first
        wanted = dict.fromkeys(_SizedImage(image, halved_to(shapes[image], side)) for image in in_order)
        for sized in self._allocating.keys() - wanted.keys():
            self._allocator.abandon(self._allocating.pop(sized))
        before = {*self._arriving.values(), *self._shown.values()}
        self._arriving = {sized: texture for sized, texture in self._arriving.items() if sized in wanted}
        self._shown = {image: texture for image, texture in self._shown.items() if image in shapes}
        for texture in before.difference(self._arriving.values(), self._shown.values()):
            self._pool.free(texture)
        self._streamed = [sized for sized in self._streamed if sized in wanted]
        self._stream.request(self._streamed)
        begun = {*self._streamed, *self._allocating}
        self._waiting = deque(sized for sized in wanted if sized not in begun)

    def upload(self, budget: UploadBudget) -> bool:
        """Bring textures to the GPU as far as the budget goes, and return whether the picture has changed."""
        changed = False
        while self.queued:
            self._allocate(budget)
            self._stream.upload(self._write, budget)
            changed |= self._show_arrivals()
            if not budget.is_unlimited:
                break
        return changed

    def uniforms(self, images: MaterialImages) -> dict[str, GpuTexture]:
        """Return the textures to draw a material with, or what stands in for them."""
        return {
            name: (image and self._shown.get(image)) or self._stand_in(format, awaited if image else absent)
            for (name, (format, absent, awaited)), image in zip(_STAND_INS.items(), images[:-1], strict=True)
        }

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the RAM of what has been decoded and not yet uploaded. The pool counts the rest."""
        return self._stream.memory_uses()

    def close(self) -> None:
        """Cancel the loads, and free the images."""
        self.request((), 0)

    def _allocate(self, budget: UploadBudget) -> None:
        while self._waiting and len(self._allocating) + len(self._arriving) < _MAX_UNDER_WAY and not budget.is_spent:
            sized = self._waiting.popleft()
            image, shape = sized
            across, down = (_WRAPPINGS[wrap] for wrap in image.texture.wrap)
            # Averaging along a footprint would undo the cover that a cut-out's mipmaps keep.
            is_anisotropic = not image.texture.nearest and image.use is not ImageUse.CUT_OUT
            with budget.spending():
                self._allocating[sized] = self._allocator.allocate_texture(
                    shape,
                    "rgba8" if image.use is ImageUse.DATA else "srgb8_alpha8",
                    at_once=budget.is_unlimited,
                    interpolation="nearest" if image.texture.nearest else "trilinear",
                    wrapping=(across, down),
                    levels=image.level_count(shape),
                    anisotropy=self._allocator.anisotropy if is_anisotropic else 1,
                )
        if ready := [sized for sized, future in self._allocating.items() if future.done() or budget.is_unlimited]:
            self._arriving |= {
                sized: self._pool.own(_CATEGORY, self._allocating.pop(sized).result()) for sized in ready
            }
            self._streamed += ready
            self._stream.request(self._streamed)

    def _write(self, sized: _SizedImage, band: TextureBand) -> None:
        self._arriving[sized].write(band.texels, band.top, level=band.level)

    def _show_arrivals(self) -> bool:
        """Show the levels that have come, and return whether there were any."""
        changed = False
        for sized, texture in list(self._arriving.items()):
            level = self._stream.finest_level.get(sized)
            shown = self._shown.get(sized.image)
            if sized in self._stream.errors:
                self._pool.free(self._arriving.pop(sized))
            elif level == 0 or (level and (shown is None or (shown is texture and level < texture.base_level))):
                texture.set_base_level(level)
                if shown and shown is not texture:
                    self._pool.free(shown)
                if level == 0:
                    del self._arriving[sized]
                self._shown[sized.image] = texture
                self.holes_version += sized.image.has_holes
                changed = True
        return changed

    def _stand_in(self, format: str, texel: tuple[int, ...]) -> GpuTexture:
        """Return a texture of one colour. It is sampled as most images are, or Mesa would compile more shaders."""
        if (format, texel) not in self._stand_ins:
            texture = self._pool.texture(
                "shapes", (2, 2), format, interpolation="trilinear", wrapping="repeat", levels=2
            )
            for level in range(2):
                texture.write(np.full((*texture.level_shape(level), 4), texel, np.uint8), level=level)
            self._stand_ins[format, texel] = texture
        return self._stand_ins[format, texel]
