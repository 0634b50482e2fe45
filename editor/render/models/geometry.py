"""The one buffer that holds the triangles of every imported model's levels of detail that are in use."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass

from pyrelago.editor.render.gl.buffers import BufferTexture, GpuBuffer
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.streaming.budget import GB
from pyrelago.streaming.models.packing import SLOT_BYTES, PackedLevel
from pyrelago.streaming.textures.stream import UploadBudget

_BUDGET_SHARE = 0.15
_MAX_SLOTS = 2**23
"""A slot's number must be exact as a float."""
_MIN_SLOTS = 2**14
_BAND_SLOTS = 2048


def geometry_allowance(gpu_gb: float) -> int:
    """Return how many slots, each a triangle or a material, the models may take of a video-memory budget."""
    return min(int(_BUDGET_SHARE * gpu_gb * GB) // SLOT_BYTES, _MAX_SLOTS)


@dataclass
class _Upload:
    level: PackedLevel
    first: int
    written: int = 0


class GeometryBuffer:
    """Levels of detail, which are uploaded in bands once a frame asks for them, smallest first.

    When the buffer may grow no more, the levels that the last frame did not use make room. One that still has none is
    refused, for as long as the same levels are in use.
    """

    def __init__(self, pool: GpuPool) -> None:
        self._pool = pool
        self._buffer = self._new_buffer(0)
        self.texture = pool.own("meshes", BufferTexture(self._buffer, integers=True))
        self.first_slots: dict[PackedLevel, int] = {}
        """Where each level that is wholly uploaded begins."""
        self.version = 0
        """It rises whenever `first_slots` changes."""
        self._max_slots = _MAX_SLOTS
        self._queue: set[PackedLevel] = set()
        self._upload: _Upload | None = None
        self._used: set[PackedLevel] = set()
        self._refused: set[PackedLevel] = set()
        self._used_when_refused: set[PackedLevel] = set()

    @property
    def is_busy(self) -> bool:
        """Whether a level that was asked for is still on its way."""
        return bool(self._queue or self._upload)

    def begin_frame(self, budget: UploadBudget) -> None:
        """Go on with what the last frame asked for, and start a new note of which levels are in use."""
        if self._used != self._used_when_refused:
            self._refused = set()
        self.upload(budget, between_frames=True)
        self._used = set()

    def use(self, levels: Iterable[PackedLevel]) -> None:
        """Note that this frame draws these levels."""
        self._used.update(levels)

    def request(self, levels: Iterable[PackedLevel]) -> None:
        """Queue those of these levels that are not uploaded, being so, or refused."""
        uploading = self._upload and self._upload.level
        self._queue |= {level for level in levels if level not in self.first_slots and level is not uploading}
        self._queue -= self._refused

    def keep_only(self, levels: Container[PackedLevel]) -> None:
        """Forget every other level. With none left, the buffer's memory is freed."""
        self._queue = {level for level in self._queue if level in levels}
        self.first_slots = {level: first for level, first in self.first_slots.items() if level in levels}
        if self._upload and self._upload.level not in levels:
            self._upload = None
        self._refused = set()
        self._used_when_refused = set()
        if not (self.first_slots or self._upload):
            self._resize(0)
        self.version += 1

    def set_allowance(self, max_slots: int) -> None:
        """Set how large the buffer may be. If it is larger already, it starts afresh."""
        if max_slots != self._max_slots:
            self._max_slots = max_slots
            self._refused = set()
            self.version += 1
            if self._capacity > max_slots:
                self.keep_only(())

    def upload(self, budget: UploadBudget, *, between_frames: bool = False) -> None:
        """Upload queued levels until the budget is spent. Only between frames is it known what may be evicted."""
        waiting = sorted(self._queue, key=lambda level: -len(level.slots))
        while (self._upload or waiting) and not budget.is_spent:
            with budget.spending():
                if self._upload:
                    self._write_band(self._upload)
                else:
                    self._begin_upload(waiting.pop(), may_evict=between_frames)

    @property
    def _capacity(self) -> int:
        return self._buffer.nbytes // SLOT_BYTES

    def _write_band(self, upload: _Upload) -> None:
        band = upload.level.slots[upload.written : upload.written + _BAND_SLOTS]
        self._buffer.write_bytes(band, (upload.first + upload.written) * SLOT_BYTES)
        upload.written += len(band)
        if upload.written == len(upload.level.slots):
            self.first_slots[upload.level] = upload.first
            self.version += 1
            self._upload = None
            self._used.add(upload.level)

    def _begin_upload(self, level: PackedLevel, *, may_evict: bool) -> None:
        """Find a free run of slots for a level, growing the buffer or evicting others if need be."""
        count = len(level.slots)
        first = _first_gap(self.first_slots, count)
        if first + count > self._max_slots:
            if not may_evict:
                return
            first = _first_gap({other: at for other, at in self.first_slots.items() if other in self._used}, count)
        self._queue.remove(level)
        end = first + count
        if end > self._max_slots:
            self._refused.add(level)
            self._used_when_refused = set(self._used)
            return
        for other in [other for other, at in self.first_slots.items() if first - len(other.slots) < at < end]:
            del self.first_slots[other]
            self.version += 1
        if end > self._capacity:
            self._resize(min(max(end, 2 * self._capacity, _MIN_SLOTS), self._max_slots))
        self._upload = _Upload(level, first)

    def _resize(self, slots: int) -> None:
        if slots != self._capacity:
            old = self._buffer
            self._buffer = self._new_buffer(slots)
            self._buffer.copy_from(old)
            self.texture.attach(self._buffer)
            self._pool.free(old)

    def _new_buffer(self, slots: int) -> GpuBuffer:
        buffer = self._pool.vertices("meshes")
        buffer.allocate(slots * SLOT_BYTES)
        return buffer


def _first_gap(first_slots: dict[PackedLevel, int], count: int) -> int:
    """Return where the first run of `count` slots begins that no level takes."""
    end = 0
    for first, length in sorted((first, len(level.slots)) for level, first in first_slots.items()):
        if first - end >= count:
            break
        end = max(end, first + length)
    return end
