"""Telling a plant's foliage, which burns away, from its wood, which stays."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.materials import AlphaMode
from pyrelago.world.io.mesh.triangles import Mesh

_FOLIAGE_NAME = re.compile("leaf|leaves|foliage|needle|grass|canopy|crown|frond|blossom|flower", re.IGNORECASE)
_WOOD_NAME = re.compile("trunk|bark|stump|rock|stone", re.IGNORECASE)
FOOT_SHARE = 0.05
"""The share of a plant's height that is taken for the foot of its trunk."""
_CROWN_WIDTHS = 1.8
"""A crown is at least this many times as wide as the foot of its trunk."""
_UNLIKE_COLOUR = 0.18
"""Two sRGB colours that are further apart than this are of different things."""
_MIN_SHARE = 0.02


class PlantSurface(NamedTuple):
    """A part of a plant that is all foliage or all wood: one material of one node, or its crown or its trunk."""

    name: str
    node: str
    triangles: Array
    """A mask over the node's triangles."""
    is_leafy: bool


def guess_surfaces(nodes: Mapping[str, Mesh]) -> list[PlantSurface]:
    """Return a standing plant's surfaces, each guessed from its names, holes and colour, or else from its shape."""
    guesses = {name: _looks_leafy(name, mesh) for name, mesh in nodes.items()}
    if not any(guess.any() for guess in guesses.values()):
        guesses = _crowns(nodes)
    return [surface for name, mesh in nodes.items() for surface in _surfaces(name, mesh, guesses[name])]


def _surfaces(node: str, mesh: Mesh, guess: Array) -> Iterator[PlantSurface]:
    indices = mesh.triangle_materials
    areas = mesh.areas
    labels = [material.name or f"material {index + 1}" for index, material in enumerate(mesh.materials)]
    used = np.unique(indices).tolist()
    for label in dict.fromkeys(labels[index] for index in used):
        own = np.array([other == label for other in labels])[indices]
        name = f"{node}/{label}" if len(used) > 1 else node
        share = areas[own & guess].sum() / max(areas[own].sum(), 1e-12)
        if _MIN_SHARE < share < 1 - _MIN_SHARE:
            yield PlantSurface(f"{name} (crown)", node, own & guess, True)
            yield PlantSurface(f"{name} (trunk)", node, own & ~guess, False)
        else:
            yield PlantSurface(name, node, own, bool(share > 0.5))


def _looks_leafy(node: str, mesh: Mesh) -> Array:
    red, green, blue = mesh.surface_colours().mean(1).T
    leafy = (green > 1.1 * red) & (green > 1.05 * blue)
    for index, material in enumerate(mesh.materials):
        names = material.name, node
        named = next((name for name in names if _FOLIAGE_NAME.search(name) or _WOOD_NAME.search(name)), None)
        if named or (material.colour_texture and material.alpha_mode is not AlphaMode.OPAQUE):
            leafy[mesh.triangle_materials == index] = named is None or bool(_FOLIAGE_NAME.search(named))
    return np.asarray(leafy)


def _crowns(nodes: Mapping[str, Mesh]) -> dict[str, Array]:
    """Return, for each node, the triangles that are unlike the trunk's foot, if together they spread over it."""
    whole = Mesh.concatenate(list(nodes.values()))
    counts = [len(mesh.corners) for mesh in nodes.values()]
    heights = whole.corners[..., 1]
    foot_m = heights.min() + FOOT_SHARE * np.ptp(heights)
    at_foot = heights.min(1) <= foot_m
    colours = np.sqrt(whole.surface_colours().mean(1))
    bark = np.average(colours[at_foot], 0, whole.areas[at_foot] + 1e-12)
    crown = (np.linalg.norm(colours - bark, axis=1) > _UNLIKE_COLOUR) & ~at_foot
    if not crown.any():
        surfaces = np.repeat(np.arange(len(counts)), counts) * len(whole.materials) + whole.triangle_materials
        crown = ~np.isin(surfaces, surfaces[at_foot])
    if crown.any() and _width(whole.corners[crown]) < _CROWN_WIDTHS * _width(whole.corners[heights <= foot_m]):
        crown[:] = False
    return dict(zip(nodes, np.split(crown, np.cumsum(counts)[:-1]), strict=True))


def _width(points: Array) -> float:
    return float(np.ptp(points.reshape(-1, 3)[:, ::2], axis=0).max())
