"""Repeatable random numbers. A roll is an integer hash, so neither order, threads nor language can change it."""

import math

from pyrelago.world.core.jit import inlined

_MASK = 0xFFFFFFFF
EMBER_ROLL, TREE_EMBER_ROLL, LOFT_ROLL, STRAY_ROLL, LANDING_ROLL, GUST_ROLL, VEER_ROLL, FRAY_ROLL, DOSE_ROLL = range(
    _MASK, _MASK - 9, -1
)
"""What a roll is for. Each is passed as the `target` of a roll that has no real target."""


@inlined
def _mix_bits(bits: int) -> int:
    """Hash 32 bits. Both factors are under 2³¹, so nothing overflows a signed 64-bit integer."""
    bits = (bits ^ (bits >> 16)) * 0x21F0AAAD & _MASK
    bits = (bits ^ (bits >> 15)) * 0x735A2D97 & _MASK
    return bits ^ (bits >> 15)


@inlined
def roll(seed: int, source: int, target: int, tick: int) -> float:
    """Return a random number from 0 up to 1 that depends only on the four integers given."""
    bits = _mix_bits((_mix_bits(seed + 0x9E3779B9 & _MASK) + source) & _MASK)
    return _mix_bits((_mix_bits((bits + target) & _MASK) + tick) & _MASK) / 2.0**32


@inlined
def smooth_roll(seed: int, source: int, target: int, position: float) -> float:
    """Return 1D value noise from 0 to 1: a roll at each whole `position`, with a smoothstep between them."""
    knot = math.floor(position)
    fraction = position - knot
    low = roll(seed, source, target, knot)
    return low + (roll(seed, source, target, knot + 1) - low) * fraction * fraction * (3.0 - 2.0 * fraction)
