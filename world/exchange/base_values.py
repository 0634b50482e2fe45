"""Telling a layer that was extracted with its modifiers on it from one that is meant for the base."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import Warn
from pyrelago.world.core.layer import HEIGHT
from pyrelago.world.model.island import Island

_SAME_VALUE_TOLERANCE = 0.05


def base_values_for(island: Island, name: str, values: Array, warn: Warn) -> Array:
    """Return the values that the base takes when a whole layer is imported.

    They are the imported ones, unless those show the modifiers at most of the samples that these change. The file is
    then an edited copy of the result, and the base takes only the edits, so that no modifier is applied twice.
    """
    base = island.base.layers[name]
    result = island.evaluated().layers[name]
    if not result.changed_since(base):
        return values
    shown = result.read().astype(np.float32)
    own = base.read()
    is_kept = values == own  # as the samples are that the file does not cover
    is_modified = (abs(shown - own) > 2 * _SAME_VALUE_TOLERANCE) & ~is_kept
    is_as_shown = abs(shown - values) <= _SAME_VALUE_TOLERANCE
    is_copy = bool(2 * np.count_nonzero(is_as_shown & is_modified) > np.count_nonzero(is_modified))
    if base.kind is HEIGHT and not is_copy:  # reworked all over, as by erosion, it is still far nearer to the result
        is_copy = bool(2 * np.linalg.norm((values - shown)[~is_kept]) < np.linalg.norm((values - own)[~is_kept]))
    if not is_copy:
        return values
    if base.kind is HEIGHT:
        warn("The file shows the island's modifiers already, so the base takes only what differs from them.")
    edited = own + (values - shown) if base.kind is HEIGHT else values
    return np.where(shown == own, values, np.where(is_as_shown | is_kept, own, edited))
