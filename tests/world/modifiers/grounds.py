"""Comparing an island's ground by value."""

from dataclasses import replace


def ground_of(island):
    """Return an island's heights, paint, water, holes, masks and plants, in a form that compares exactly."""
    layers = {name: layer.read().tobytes() for name, layer in (island.layers | island.erosion_masks).items()}
    return layers | {key: chunk.read().tobytes() for key, chunk in island.plants.chunks.items()}


def afresh(island):
    """Return the island with no memory of any earlier result."""
    return replace(island, result=None)
