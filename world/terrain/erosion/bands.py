"""`BandRunner`: runs a kernel over bands of a grid's rows, on several threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

_BAND_CELLS = 2**15
"""About how many cells a band has. A grid of one band is not worth waking a thread for."""
_MAX_THREADS = 8


class BandRunner:
    """Shares the rows of a grid among threads. No band may read what another writes, so the order does not matter."""

    def __init__(self, threads: int | None = None) -> None:
        self._threads = threads or min(os.cpu_count() or 1, _MAX_THREADS)
        self._pool = ThreadPoolExecutor(self._threads, "pyrelago-erosion")

    def run(self, kernel: Callable[..., None], shape: tuple[int, ...], *arguments: Any) -> None:
        """Call `kernel(top, bottom, *arguments)` for all the rows of a grid but its first and last."""
        rows, columns = shape
        band_rows = max(_BAND_CELLS // columns, 1)
        tops = range(1, rows - 1, band_rows)
        waiting = iter(tops)

        def work() -> None:
            for top in waiting:
                kernel(top, min(top + band_rows, rows - 1), *arguments)

        others = [self._pool.submit(work) for _ in range(min(self._threads, len(tops)) - 1)]
        work()
        for other in others:
            other.result()

    def close(self) -> None:
        """End the threads."""
        self._pool.shutdown()
