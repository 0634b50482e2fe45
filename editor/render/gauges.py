"""What the streaming and the drawing cost at one moment. The streaming panel and `profile` both read this."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import psutil

from pyrelago.editor.render.renderer import Renderer
from pyrelago.editor.session.session import Session
from pyrelago.streaming.budget import Memory, Use, total
from pyrelago.streaming.reach import State

_PROCESS = psutil.Process()


class Gauges(NamedTuple):
    draws: int
    regions: int
    chunks: int
    plants: int
    """These three count what is resident."""
    queued: int
    hits: int
    misses: int
    uses: tuple[Use, ...]

    @classmethod
    def read(cls, session: Session, renderer: Renderer) -> Gauges:
        scenery, uses = session.scenery, [*session.uses(), *renderer.uses()]
        counted = total(uses, Memory.RAM) + (total(uses, Memory.GPU) if renderer.software else 0)
        uses.append(Use(Memory.RAM, None, "Python, Qt and drivers", max(process_bytes() - counted, 0)))
        resident = scenery.stream.resident()
        states = resident.regions.values() if resident else ()
        chunks = resident.plants.values() if resident else ()
        return cls(
            renderer.draws,
            sum(state in (State.RESIDENT, State.LINGERING) for state in states),
            len(chunks),
            sum(map(len, chunks)),
            scenery.queued,
            scenery.tally.hits,
            scenery.tally.misses,
            tuple(use for use in uses if use.nbytes),
        )


def process_bytes() -> int:
    """The memory that the operating system counts as this process's."""
    return int(_PROCESS.memory_info().rss)


def spread_of(values: list[float], unit: float) -> dict[str, float]:
    return {
        name: round(unit * float(np.quantile(values, q)), 3) for name, q in (("p50", 0.5), ("p99", 0.99), ("max", 1))
    }
