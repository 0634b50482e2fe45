"""What a stroke can lay on each layer."""

from collections.abc import Callable

import numpy as np

from pyrelago.world.arrays import Array, blurred
from pyrelago.world.brushes.stroke import Dab
from pyrelago.world.layer import Layer
from pyrelago.world.noise import patches

_CLUMP = 4.0
"""In samples: the width of the clumps in which a material thins out."""


def lay_material(index: int, before: Layer, dab: Dab) -> Array:
    return _clumped(before.read(dab.rect), np.uint8(index), dab)


def smooth_material(before: Layer, dab: Dab) -> Array:
    """Each sample takes the commonest material around it."""
    present = np.unique(before.read(dab.rect))
    shares = smoothed(before, dab, lambda materials: materials[..., None] == present)
    return _clumped(before.read(dab.rect), present[shares.argmax(-1)], dab)


def lay_flammability(value: float, before: Layer, dab: Dab) -> Array:
    return mixed(before.read(dab.rect), np.float32(value), dab.coverage).clip(0, 1)


def smooth_flammability(before: Layer, dab: Dab) -> Array:
    return mixed(before.read(dab.rect), smoothed(before, dab, np.asarray), dab.coverage).clip(0, 1)


def comb_wind(speed_m_s: float, before: Layer, dab: Dab) -> Array | None:
    if dab.heading is None:
        return None
    return _blended_wind(before, dab, np.array([*np.multiply(dab.heading, speed_m_s), 1.0], np.float32))


def erase_wind(before: Layer, dab: Dab) -> Array:
    return _blended_wind(before, dab, np.zeros(3, np.float32))


def smooth_wind(before: Layer, dab: Dab) -> Array:
    return _blended_wind(before, dab, smoothed(before, dab, _weighted))


def mixed(old: Array, new: Array | np.float32, share: Array) -> Array:
    return np.asarray(old * (1 - share) + new * share)


def _clumped(old: Array, new: Array | np.uint8, dab: Dab) -> Array:
    """Indices cannot be blended, so coverage is the share of the ground that changes."""
    threshold = 0.5 + 0.499 * np.tanh(2.6 * patches(dab.rect, _CLUMP, seed=1, octaves=1))
    return np.where(dab.coverage > threshold, new, old)


def smoothed(layer: Layer, dab: Dab, prepare: Callable[[Array], Array]) -> Array:
    reach = max(round(dab.radius / 4), 1)
    return blurred(prepare(layer.read(dab.rect.grown(reach))), reach)[reach:-reach, reach:-reach]


def _weighted(wind: Array) -> Array:
    """As with premultiplied alpha, wind blends rightly only when its vector is scaled by its weight."""
    return np.concatenate([wind[..., :2] * wind[..., 2:], wind[..., 2:]], axis=-1)


def _blended_wind(before: Layer, dab: Dab, weighted: Array) -> Array:
    wind = mixed(_weighted(before.read(dab.rect)), weighted, dab.coverage[..., None])
    weight = wind[..., 2:].clip(0, 1)
    vector = np.divide(wind[..., :2], weight, out=np.zeros_like(wind[..., :2]), where=weight > 1e-6)
    return np.concatenate([vector, weight], axis=-1)
