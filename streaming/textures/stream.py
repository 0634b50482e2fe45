"""Decoding textures on worker threads, and handing them to the GPU a band at a time."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.streaming.textures.mipmaps import MipChain
from pyrelago.streaming.workers import lower_priority
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError

K = TypeVar("K", bound=Hashable)

MAX_TEXTURE_UPLOAD_S = 0.0015
"""After this long, a frame starts no more bands of any texture."""

_BAND_BYTES = 256 * 2**10
_MAX_IN_RAM = 3
"""How many of a stream's textures may be decoded, or on their way to that, and not yet uploaded."""
_decoders = ThreadPoolExecutor(2, "pyrelago-textures", lower_priority)
"""Not a `WorkerPool`: a stream is polled by the frames that it serves, and closing one must not wait for a decode."""


class TextureBand(NamedTuple):
    """Some whole rows of one level of one of a texture's images."""

    image: int
    """Its place among the chains that `load` returned."""
    level: int
    top: int
    texels: Array
    shape: tuple[int, int]
    """The rows and columns of that image's level 0."""


class UploadBudget:
    """One frame's time for textures, which all its streams share. With `math.inf`, they wait for their workers."""

    def __init__(self, budget_s: float) -> None:
        self.is_unlimited = budget_s == math.inf
        self._allowed_s = budget_s if self.is_unlimited else min(budget_s, MAX_TEXTURE_UPLOAD_S)
        self.spent_s = 0.0
        self.cpu_s = 0.0
        """The part of `spent_s` in which this thread ran."""

    @property
    def is_spent(self) -> bool:
        """Whether no more should be begun in this frame."""
        return self.spent_s >= self._allowed_s

    @contextmanager
    def spending(self) -> Iterator[None]:
        """Count the time that the block takes, as for allocating a texture. A stream counts its own bands."""
        started = time.perf_counter()
        cpu_started = time.thread_time()
        try:
            yield
        finally:
            self.cpu_s += time.thread_time() - cpu_started
            self.spent_s += time.perf_counter() - started


class TextureStream(Generic[K]):
    """Brings the requested textures to the GPU, coarsest levels first, and keeps no copy of what has gone there.

    A key identifies content and a size that never change. Its owner makes, fills and deletes the GL objects.
    """

    def __init__(self, load: Callable[[K], Sequence[MipChain]], island: str | None = None) -> None:
        """`load` runs on a worker. It returns a chain for each of a texture's images, or raises `InputError`."""
        self._load = load
        self._island = island
        self._waiting: deque[K] = deque()
        self._decoding: dict[K, Future[deque[TextureBand] | InputError]] = {}
        self._bands: dict[K, deque[TextureBand]] = {}
        self.finest_level: dict[K, int] = {}
        """For each texture, the level down from which all has been uploaded. At 0 it is complete."""
        self.errors: dict[K, InputError] = {}
        """The requested textures that failed to load."""

    @property
    def queued(self) -> int:
        """How many textures are still on their way."""
        return len(self._waiting) + len(self._decoding) + len(self._bands)

    def request(self, keys: Iterable[K]) -> None:
        """Load these textures in this order, but for those that have come. Any other is cancelled and forgotten."""
        wanted = dict.fromkeys(keys)
        for key in self._decoding.keys() - wanted.keys():
            self._decoding.pop(key).cancel()
        for known in (self._bands, self.finest_level, self.errors):
            for key in known.keys() - wanted.keys():
                del known[key]
        begun = {*self._decoding, *self._bands, *self.finest_level, *self.errors}
        self._waiting = deque(key for key in wanted if key not in begun)
        self._poll()

    def upload(self, write: Callable[[K, TextureBand], None], budget: UploadBudget) -> bool:
        """Pass bands to `write` until the budget is spent, and return whether any texture got further or failed."""
        before = dict(self.finest_level), len(self.errors)
        self._poll()
        while not budget.is_spent and (self._bands or (budget.is_unlimited and self._decoding)):
            if self._bands:
                with budget.spending():
                    self._write_band(write)
            else:
                wait(self._decoding.values(), return_when=FIRST_COMPLETED)
            self._poll()
        return before != (self.finest_level, len(self.errors))

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the RAM of what has been decoded and not yet uploaded."""
        nbytes = sum(band.texels.nbytes for bands in self._bands.values() for band in bands)
        yield MemoryUse(MemoryType.RAM, self._island, "textures", nbytes)

    def close(self) -> None:
        """Cancel the loads, and forget every texture."""
        self.request(())

    def _poll(self) -> None:
        for key in [key for key, future in self._decoding.items() if future.done()]:
            result = self._decoding.pop(key).result()
            if isinstance(result, InputError):
                self.errors[key] = result
            else:
                self._bands[key] = result
        while self._waiting and len(self._decoding) + len(self._bands) < _MAX_IN_RAM:
            key = self._waiting.popleft()
            self._decoding[key] = _decoders.submit(self._decode, key)

    def _write_band(self, write: Callable[[K, TextureBand], None]) -> None:
        key = max(self._bands, key=lambda key: self._bands[key][0].level)
        bands = self._bands[key]
        band = bands.popleft()
        write(key, band)
        if not bands or bands[0].level != band.level:
            self.finest_level[key] = band.level
        if not bands:
            del self._bands[key]

    def _decode(self, key: K) -> deque[TextureBand] | InputError:
        try:
            chains = self._load(key)
        except MemoryError:
            return InputError("There is not enough memory to load a texture. Close something.")
        except InputError as error:
            return InputError(str(error))  # without the traceback, which holds on to arrays
        bands = (band for image, chain in enumerate(chains) for band in _bands_of(image, chain))
        return deque(sorted(bands, key=lambda band: -band.level))


def _bands_of(image: int, chain: MipChain) -> Iterator[TextureBand]:
    shape = chain[0].shape[0], chain[0].shape[1]
    for level, texels in enumerate(chain):
        rows = max(_BAND_BYTES // texels[0].nbytes, 1)
        for top in range(0, len(texels), rows):
            yield TextureBand(image, level, top, texels[top : top + rows], shape)
