"""Texture arrays that hold the ground's images at one size, and are replaced when those no longer fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from pyrelago.editor.render.gl.allocator import TextureAllocator
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.textures import GpuTexture
from pyrelago.streaming.textures.mipmaps import MipChain, chain_bytes
from pyrelago.streaming.textures.stream import TextureBand, TextureStream, UploadBudget
from pyrelago.world.assets.ground.images import GroundSource

LoadSource = Callable[[int, GroundSource], Sequence[MipChain]]
"""Returns the chains of a source's two images, at a side. It runs on a worker."""

CATEGORY = "ground textures"
NO_LAYER = -1


class ArraySize(NamedTuple):
    """The side of an array's images, and how many pairs of them it has room for."""

    side: int
    slots: int

    @property
    def nbytes(self) -> int:
        """The memory of such an array."""
        return 2 * self.slots * chain_bytes(self.side, self.side)


class SlotArray:
    """One array. A source's slot is two layers: its colour image, and then its normal map."""

    def __init__(self, pool: GpuPool, allocator: TextureAllocator, load: LoadSource, size: ArraySize) -> None:
        self._pool = pool
        self._allocator = allocator
        self.size = size
        self.stream = TextureStream(partial(load, size.side), pool.island)
        self.texture: GpuTexture | None = None
        self._allocation: Future[GpuTexture] | None = None
        self._slots: dict[GroundSource, int] = {}

    def hold(self, sources: Sequence[GroundSource]) -> None:
        """Keep these sources, and give the slots of any others to those that are new."""
        kept = {source: self._slots[source] for source in sources if source in self._slots}
        free = (slot for slot in range(self.size.slots) if slot not in kept.values())
        self._slots = kept | {source: next(free) for source in sources if source not in kept}
        self.stream.request(sources)

    def layer_of(self, source: GroundSource) -> int:
        """Return the layer of a source's colour image, or `NO_LAYER` unless all of it has been uploaded."""
        return 2 * self._slots[source] if self.stream.finest_level.get(source) == 0 else NO_LAYER

    def upload(self, budget: UploadBudget) -> bool:
        """Allocate and fill the array as far as the budget goes. Return whether a source has come or has failed."""
        if self.texture is None:
            if self._allocation is None and not budget.is_spent:
                with budget.spending():
                    layers = 2 * self.size.slots
                    self._allocation = self._allocator.allocate(self.size.side, layers, at_once=budget.is_unlimited)
            if not (self._allocation and (self._allocation.done() or budget.is_unlimited)):
                return False
            self.texture = self._pool.own(CATEGORY, self._allocation.result())
        before = self.stream.queued
        self.stream.upload(self._write, budget)
        return self.stream.queued != before

    def delete(self) -> None:
        """Cancel the loads, and free the array."""
        self.stream.close()
        if self.texture:
            self._pool.free(self.texture)
        elif self._allocation:
            self._allocator.abandon(self._allocation)

    def _write(self, source: GroundSource, band: TextureBand) -> None:
        assert self.texture is not None
        self.texture.write(band.texels, band.top, level=band.level, layer=2 * self._slots[source] + band.image)


class GrowingArray:
    """The array that is drawn with, and any of another size that takes its place once it has been filled."""

    def __init__(self, pool: GpuPool, allocator: TextureAllocator, load: LoadSource) -> None:
        self._new_array = partial(SlotArray, pool, allocator, load)
        self.shown: SlotArray | None = None
        self._incoming: SlotArray | None = None

    def __iter__(self) -> Iterator[SlotArray]:
        return filter(None, (self.shown, self._incoming))

    @property
    def queued(self) -> int:
        """How many sources are still on their way."""
        return sum(array.stream.queued for array in self)

    def hold(self, sources: Sequence[GroundSource], size: ArraySize, allowed_bytes: int) -> None:
        """Keep these sources, in an array of this size unless the present one will do."""
        if not sources:
            self.delete()
            return
        newest = self._incoming or self.shown
        has_room = newest and len(sources) <= newest.size.slots <= 2 * size.slots
        if not (newest and has_room and newest.size.side == size.side and newest.size.nbytes <= allowed_bytes):
            if self._incoming:
                self._incoming.delete()
            self._incoming = newest = self._new_array(size)
        if self.shown and self._incoming:
            self.shown.hold([source for source in sources if self.shown.layer_of(source) != NO_LAYER])
            if not self.shown.stream.finest_level or sum(array.size.nbytes for array in self) > allowed_bytes:
                self._show_incoming()
        elif self._incoming:
            self._show_incoming()
        newest.hold(sources)

    def layer_of(self, source: GroundSource) -> int:
        """Return the layer of a source's colour image in the array that is shown, or `NO_LAYER`."""
        return self.shown.layer_of(source) if self.shown else NO_LAYER

    def upload(self, budget: UploadBudget) -> bool:
        """Fill the newest array as far as the budget goes. Return whether what is shown has changed."""
        if self._incoming is None:
            return bool(self.shown and self.shown.upload(budget))
        self._incoming.upload(budget)
        if self._incoming.stream.queued:
            return False
        with budget.spending():
            self._show_incoming()
        return True

    def delete(self) -> None:
        """Free the arrays. It may be used again."""
        for array in self:
            array.delete()
        self.shown = self._incoming = None

    def _show_incoming(self) -> None:
        if self.shown:
            self.shown.delete()
        self.shown = self._incoming
        self._incoming = None
