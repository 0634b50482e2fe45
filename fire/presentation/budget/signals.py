"""Throttling the signals by which a fire announces its intensity, and easing between them."""

import math

from pyrelago.fire.presentation.sources.flames import source_intensity
from pyrelago.fire.solver.core.records import Struct
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel

GAME_FRAME_S = 1 / 60
"""The length of a game's frame, as assumed when signals are counted."""
_ROUNDING_S = 1e-9


@inlined
def signal_is_due(settings: Struct, since_s: float, change: float) -> bool:
    """Return whether enough time has passed, and the intensity has changed enough, for a new signal."""
    return bool(since_s + _ROUNDING_S >= settings["signal_s"] and abs(change) > settings["signal_change"])


@inlined
def eased_intensity(settings: Struct, fire: Struct, time_s: float) -> float:
    """Return the intensity that a listener shows.

    A listener moves to each announced value over one signal interval, so it never jumps.
    """
    since_s = time_s - fire["announced_s"]
    share = 1.0 if since_s >= settings["signal_s"] else since_s / settings["signal_s"]
    return float(fire["eased_from"] + (fire["announced"] - fire["eased_from"]) * share)


@kernel
def count_signals(settings: Array, sources: Array, bin_s: float, counts: Array) -> None:
    """Play each source frame by frame, and add its signals to the bins of time that they fall in."""
    end_s = bin_s * len(counts)
    for index in range(len(sources)):
        source = sources[index]
        frame = math.floor(source["caught_s"] / GAME_FRAME_S) + 1
        announced = math.inf
        announced_s = -math.inf
        while frame * GAME_FRAME_S < end_s:
            time_s = frame * GAME_FRAME_S
            intensity = source_intensity(source, time_s)
            is_out = time_s >= source["out_s"]
            if is_out or signal_is_due(settings[0], time_s - announced_s, intensity - announced):
                counts[min(int(time_s / bin_s), len(counts) - 1)] += 1
                announced = intensity
                announced_s = time_s
            if is_out:
                break
            frame += 1
