"""Simplifying a mesh: its surfaces by edge collapse, and its loose leaves by keeping fewer and larger ones."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.io.mesh.decimation import decimate
from pyrelago.world.io.mesh.materials import AlphaMode
from pyrelago.world.io.mesh.topology import connected_labels, edges_of, welded_faces
from pyrelago.world.io.mesh.triangles import Mesh

_MAX_CARD_SHARE = 0.05
"""A piece of foliage that has more than this share of all the foliage's area is a surface, and no loose card."""
_CARD_TRIANGLES = 6
"""Cards are not collapsed to fewer triangles than this each."""
_MIN_SURFACE_SHARE = 0.3
_MAX_CARD_RADIUS = 0.3
"""The most that a card is enlarged to, as a share of its crown's longest side."""
_CURVE_BITS = 6


def simplify(mesh: Mesh, max_triangles: int, progress: Progress = no_progress) -> Mesh:
    """Return a mesh of at most `max_triangles`, within the same box, with all its attributes and materials."""
    if len(mesh.corners) <= max_triangles:
        return mesh
    progress("Simplifying", 0)
    is_card = _loose_cards(mesh)
    if not is_card.any():
        return decimate(mesh, max_triangles, partial(progress, "Simplifying", 0))
    share = max(1 - float(is_card.mean()), _MIN_SURFACE_SHARE)
    surfaces = decimate(mesh.select(~is_card), int(share * max_triangles), partial(progress, "Simplifying", 0))
    cards = _thin(mesh.select(is_card), max_triangles - len(surfaces.corners), partial(progress, "Simplifying", 0.5))
    return Mesh.concatenate([surfaces, cards])


def _loose_cards(mesh: Mesh) -> Array:
    """Return which triangles are in small, separate pieces of foliage or of a cut-out texture."""
    is_cut_out = np.array(
        [one.alpha_mode is not AlphaMode.OPAQUE and bool(one.colour_texture) for one in mesh.materials]
    )
    is_card = mesh.leafy | is_cut_out[mesh.triangle_materials]
    if is_card.any():
        foliage = mesh.select(is_card)
        pieces = _pieces(foliage)
        areas = np.bincount(pieces, foliage.areas)
        is_card[is_card.copy()] = areas[pieces] < _MAX_CARD_SHARE * areas.sum()
    return np.asarray(is_card)


def _pieces(mesh: Mesh) -> Array:
    """Return the number, from 0, of the connected piece that each triangle is in."""
    firsts, faces = welded_faces(mesh.corners)
    return np.unique(connected_labels(len(firsts), edges_of(faces))[faces[:, 0]], return_inverse=True)[1]


def _thin(cards: Mesh, max_triangles: int, poll: Callable[[], None]) -> Mesh:
    """Keep cards evenly throughout a crown, and enlarge them until they have the area that all had."""
    if len(cards.corners) <= max_triangles:
        return cards
    area = float(cards.areas.sum())
    low = cards.corners.min((0, 1))
    high = cards.corners.max((0, 1))
    cards = _with_simple_cards(cards, max_triangles, poll)
    pieces = _pieces(cards)
    sizes = np.bincount(pieces)
    centres = np.column_stack([np.bincount(pieces, axis) for axis in cards.corners.mean(1).T]) / sizes[:, None]
    order = np.argsort(_z_order((centres - low) / (high - low).max()), kind="stable")
    count = min(max(max_triangles * len(sizes) // len(pieces), 1), len(sizes))
    chosen = np.random.default_rng(0).permutation(order[((np.arange(count) + 0.5) * len(sizes) / count).astype(int)])
    chosen = chosen[: max(np.searchsorted(np.cumsum(sizes[chosen]), max_triangles, "right"), 1)]
    triangles = np.flatnonzero(np.isin(pieces, chosen))[:max_triangles]
    poll()
    kept = cards.select(triangles)
    return _enlarged(kept, pieces[triangles], centres, (area / max(float(kept.areas.sum()), 1e-30)) ** 0.5, low, high)


def _with_simple_cards(cards: Mesh, max_triangles: int, poll: Callable[[], None]) -> Mesh:
    """Collapse the cards that have many triangles, so that more of them fit the budget."""
    pieces = _pieces(cards)
    sizes = np.bincount(pieces)
    is_detailed = sizes[pieces] > _CARD_TRIANGLES
    budget = max(_CARD_TRIANGLES * int((sizes > _CARD_TRIANGLES).sum()), max_triangles - int((~is_detailed).sum()))
    return Mesh.concatenate([cards.select(~is_detailed), decimate(cards.select(is_detailed), budget, poll)])


def _enlarged(cards: Mesh, pieces: Array, centres: Array, scale: float, low: Array, high: Array) -> Mesh:
    """Scale each card about its centre, and move it back into the crown's box."""
    spokes = cards.corners - centres[pieces, None]
    below = np.zeros_like(centres)
    above = np.zeros_like(centres)
    np.minimum.at(below, pieces, spokes.min(1))
    np.maximum.at(above, pieces, spokes.max(1))
    radii = np.maximum((above - below).max(1, keepdims=True) / 2, 1e-12)
    scales = np.minimum(scale, _MAX_CARD_RADIUS * (high - low).max() / radii).clip(min=1)
    centres = np.maximum(np.minimum(centres, high - above * scales), low - below * scales)
    corners = centres[pieces, None] + spokes * scales[pieces, None]
    return replace(cards, corners=corners.clip(low, high).astype(np.float32))


def _z_order(unit_points: Array) -> Array:
    """Return each point's place along a Morton curve through the unit cube, where neighbours are mostly near."""
    cells = (unit_points * 2**_CURVE_BITS).astype(np.int64).clip(0, 2**_CURVE_BITS - 1)
    return np.asarray(sum(((cells >> bit) & 1) @ (1, 2, 4) << 3 * bit for bit in range(_CURVE_BITS)))
