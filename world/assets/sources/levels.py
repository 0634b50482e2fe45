"""The levels of detail of imported models: the artist's own where the file has them, and otherwise simplified ones."""

import threading
from functools import lru_cache
from typing import NamedTuple

from pyrelago.world.assets.sources.level_cache import load_levels, store_levels
from pyrelago.world.assets.sources.model import SourceAsset, SourceModel
from pyrelago.world.assets.sources.shapes import NodeLevels, box_round, joined, read_shapes
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.mesh.simplification import simplify
from pyrelago.world.io.mesh.triangles import Mesh


class TriangleBudgets(NamedTuple):
    """The most triangles in each of the levels of detail that are made for a model."""

    middle: int
    """A source with no more than twice as many gets no such level."""
    coarse: int


BUDGETS_BY_USE = {
    "plant": TriangleBudgets(4000, 300),
    "prop": TriangleBudgets(8000, 600),
    "building": TriangleBudgets(20_000, 2000),
}
_MIN_TRIANGLES = 48
PartLevels = dict[str | None, tuple[Mesh, ...]]
"""The levels of detail of each of a building's nodes, by its name; or of a whole plant or prop, under None."""
_lock = threading.Lock()
"""Held while a source is read, so that the parts of one building wait for one reading."""


def read_source_levels(model: SourceModel) -> tuple[Mesh, ...]:
    """Return a model's levels of detail, finest first. A prefab's are in a unit box that stands on the origin."""
    with _lock:
        levels = _recent_levels(model.asset).get(model.node)
    if levels is None:
        path = f"art/{model.asset.source.art_paths[0]}"
        raise InputError(f"{path} no longer has a node called {model.node!r}. Import it again.")
    if model.asset.source.use == "plant":
        return levels
    base, size = box_round(levels[0])
    return tuple(mesh.transformed(1 / size, -base / size) for mesh in levels)


def derive_levels(asset: SourceAsset, shapes: NodeLevels, progress: Progress = no_progress) -> PartLevels:
    """Return the levels of detail of an asset's parts. Those that have to be made are kept in the user's cache."""
    level_count = max(map(len, shapes.values()))
    parts: PartLevels = {None: tuple(joined(shapes, level) for level in range(level_count))}
    if asset.source.use == "building":
        parts = dict(shapes.items())
    if level_count > 1:
        return parts
    sources = [levels[0] for levels in parts.values()]
    simplified = load_levels(asset.checksum, sources)
    if simplified is None:
        budgets = BUDGETS_BY_USE[asset.source.use]
        total = sum(len(mesh.corners) for mesh in sources)
        simplified = [
            _simplified(mesh, total, budgets, progress) for mesh in track_progress(sources, "Simplifying", progress)
        ]
        store_levels(asset.checksum, sources, simplified)
    return {name: (mesh, *coarser) for name, mesh, coarser in zip(parts, sources, simplified, strict=True)}


@lru_cache(maxsize=2)
def _recent_levels(asset: SourceAsset) -> PartLevels:
    return derive_levels(asset, read_shapes(asset))


def _simplified(mesh: Mesh, total: int, budgets: TriangleBudgets, progress: Progress) -> list[Mesh]:
    """Return the coarser levels of one part of a model of `total` triangles, within its share of each budget."""
    share = len(mesh.corners) / total
    levels = []
    if total > 2 * budgets.middle:
        mesh = _simplify_to(mesh, int(share * budgets.middle), progress)
        levels.append(mesh)
    return [*levels, _simplify_to(mesh, min(int(share * budgets.coarse), len(mesh.corners) // 2), progress)]


def _simplify_to(mesh: Mesh, max_triangles: int, progress: Progress) -> Mesh:
    """Simplify a mesh's wood and leaves separately, or a trunk would shrink to a line at the crown's coarseness."""
    max_triangles = max(max_triangles, _MIN_TRIANGLES)
    if len(mesh.corners) <= max_triangles or mesh.leafy.all() or not mesh.leafy.any():
        return simplify(mesh, max_triangles, progress)
    wood_share = min(max(1 - float(mesh.leafy.mean()), 0.3), 0.7)
    wood = simplify(mesh.select(~mesh.leafy), int(max_triangles * wood_share), progress)
    return Mesh.concatenate([wood, simplify(mesh.select(mesh.leafy), max_triangles - len(wood.corners), progress)])
