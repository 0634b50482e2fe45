"""What the streaming and the drawing cost at one moment. The streaming panel and `profile` both read this."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import psutil

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.render.renderer import Renderer
from pyrelago.streaming.budget import MemoryType, MemoryUse, total_bytes
from pyrelago.streaming.ranges import TileState

_PROCESS = psutil.Process()


class ResourceStatistics(NamedTuple):
    """A snapshot of draw calls, resident data, cache hits and memory use."""

    draws: int
    regions: int
    chunks: int
    plants: int
    """`regions`, `chunks` and `plants` count what is resident."""
    queued: int
    hits: int
    misses: int
    uses: tuple[MemoryUse, ...]

    @classmethod
    def read(cls, session: Session, renderer: Renderer) -> ResourceStatistics:
        """Take a snapshot of a session and its renderer."""
        scenery = session.scenery
        uses = [*session.memory_uses(), *renderer.memory_uses()]
        counted = total_bytes(uses, MemoryType.RAM) + (total_bytes(uses, MemoryType.GPU) if renderer.software else 0)
        uses.append(MemoryUse(MemoryType.RAM, None, "Python, Qt and drivers", max(process_bytes() - counted, 0)))
        resident = scenery.stream.resident()
        states = resident.region_states.values() if resident else ()
        chunks = resident.plants.values() if resident else ()
        return cls(
            renderer.draws,
            sum(state in (TileState.RESIDENT, TileState.LINGERING) for state in states),
            len(chunks),
            sum(map(len, chunks)),
            scenery.queued + renderer.textures_queued,
            scenery.cache_stats.hits,
            scenery.cache_stats.misses,
            tuple(use for use in uses if use.nbytes),
        )


def process_bytes() -> int:
    """The memory that the operating system counts as this process's."""
    return int(_PROCESS.memory_info().rss)


def percentiles(values: list[float], unit: float) -> dict[str, float]:
    """Return the median, 99th percentile and maximum of some values, each multiplied by `unit`."""
    return {
        name: round(unit * float(np.quantile(values, q)), 3) for name, q in (("p50", 0.5), ("p99", 0.99), ("max", 1))
    }
