"""Joining and shortening arrays of `SOURCE` records."""

import math

import numpy as np

from pyrelago.fire.presentation.sources.records import SOURCE
from pyrelago.world.core.arrays import Array


def concatenate_sources(source_lists: list[Array]) -> Array:
    """Join arrays of sources end to end. They are joined as bytes, which numpy does far faster than as records."""
    return np.concatenate([sources.view(np.uint8) for sources in source_lists]).view(SOURCE)


def merge_sources(source_lists: list[Array]) -> Array:
    """Join arrays of sources into one that is sorted by id."""
    joined = concatenate_sources(source_lists)
    return joined.take(joined["id"].argsort())


def cap_sources(sources: Array, max_count: int) -> Array:
    """Keep at most this many sources: those with the lowest scores, in their present order."""
    if len(sources) <= max_count:
        return sources
    return sources.take(np.sort(np.argpartition(sources["score"], max_count)[:max_count]))


def thin_sources(sources: Array, max_count: int) -> Array:
    """Keep at most this many sources, and widen those that are kept to cover the ground of the others."""
    kept = cap_sources(sources, max_count)
    if kept is not sources:
        kept["shape"]["radius"] *= math.sqrt(len(sources) / max_count)
    return kept
