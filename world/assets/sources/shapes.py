"""Reading a source, and making its nodes what its options ask for: upright, scaled, and standing on the origin."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from pyrelago.world.assets.sources.foliage import FOOT_SHARE, PlantSurface, guess_surfaces
from pyrelago.world.assets.sources.model import ModelOptions, SourceAsset
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.limits import MAX_PART_M, MAX_PREFAB_PARTS
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.io.mesh.reader import ModelNode, read_model
from pyrelago.world.io.mesh.referenced_files import ReadReferenced
from pyrelago.world.io.mesh.triangles import Mesh

NodeLevels = dict[str, tuple[Mesh, ...]]
"""The levels of detail of each of a model's nodes, finest first, by the node's name."""
MIN_PART_M = 0.05
_Z_UP_TO_Y_UP = (1, 0, 0), (0, 0, 1), (0, -1, 0)
_LUMINANCE = 0.2126, 0.7152, 0.0722
_BLACKENED_SHARE = 0.3
"""Vertex colours that leave less than this of a textured plant's brightness are taken for something else."""


def read_nodes(
    label: object, data: bytes, read_referenced: ReadReferenced, warn: Warn, progress: Progress
) -> list[ModelNode]:
    """Return the nodes in the bytes of a model's file, or raise `InputError`. `label` is the file's path."""
    try:
        return read_model(PurePosixPath(str(label)).name, data, read_referenced, warn, progress)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{label} cannot be used: {error}. Export it again.") from error


def read_shapes(asset: SourceAsset, progress: Progress = no_progress) -> NodeLevels:
    """Read one of a world's sources, and return its nodes as its options ask for."""
    label = f"art/{asset.source.art_paths[0]}"
    nodes = read_nodes(label, asset.read_file(), asset.read_referenced, ignore_warning, progress)
    return shape_nodes(label, nodes, asset.source)


def shape_nodes(
    label: object, nodes: Sequence[ModelNode], options: ModelOptions, warn: Warn = ignore_warning
) -> NodeLevels:
    """Return a file's nodes as some options ask for, with the pivot at their base, or raise `InputError`."""
    shapes = {node.name: node.levels for node in nodes if options.root in (None, node.root)}
    if not shapes:
        raise InputError(f"{label} no longer has anything called {options.root!r}. Put that back, or import it again.")
    if options.use == "building" and len(shapes) > MAX_PREFAB_PARTS:
        raise InputError(f"{label} has {len(shapes):,} parts, and the limit is {MAX_PREFAB_PARTS:,}. Join some.")
    if options.from_scene and (options.z_up or options.root):
        raise InputError(f"{label} shows a scene as it stands in Godot. Turn or split it there, and import it again.")
    if options.z_up:
        shapes = _mapped(shapes, lambda mesh: mesh.transformed(_Z_UP_TO_Y_UP))
    scale = _scale(label, size_of(shapes), options)
    pivot = np.zeros(3) if options.from_scene else _pivot(shapes, on_trunk=options.use == "plant")
    shapes = _mapped(shapes, lambda mesh: mesh.transformed(scale, -scale * pivot))
    if options.vertex_colours is None and options.use == "plant" and _is_blackened(joined(shapes)):
        warn(f"The vertex colours of {label} would blacken it, so they were left out. --vertex-colours keeps them.")
        shapes = _mapped(shapes, _without_vertex_colours)
    elif options.vertex_colours is False:
        shapes = _mapped(shapes, _without_vertex_colours)
    return _with_foliage(shapes, options) if options.use == "plant" else shapes


def joined(shapes: NodeLevels, level: int = 0) -> Mesh:
    """Return all the nodes as one mesh, at a level of detail. A node with fewer levels gives its coarsest."""
    return Mesh.concatenate(list(_at_level(shapes, level).values()))


def size_of(shapes: NodeLevels) -> Array:
    """Return the width, height and depth of the box round some nodes."""
    return np.asarray(np.ptp(_points(shapes), axis=0), float)


def box_round(mesh: Mesh) -> tuple[Array, Array]:
    """Return the middle of the underside of a part's box, and its size, in whole millimetres."""
    low = mesh.corners.min((0, 1)).astype(float)
    high = mesh.corners.max((0, 1)).astype(float)
    base = (low + high) / 2 - (0, (high - low)[1] / 2, 0)
    return base.round(3) + 0.0, (high - low).clip(MIN_PART_M, MAX_PART_M).round(3)


def plant_surfaces(shapes: NodeLevels, options: ModelOptions, level: int = 0) -> list[PlantSurface]:
    """Return a plant's surfaces, each of which is foliage or wood as the options say, or else as it looks."""
    chosen = dict.fromkeys(options.leaves, True) | dict.fromkeys(options.wood, False)
    surfaces = guess_surfaces(_at_level(shapes, level))
    return [one._replace(is_leafy=chosen.get(one.name, one.is_leafy)) for one in surfaces]


def _with_foliage(shapes: NodeLevels, options: ModelOptions) -> NodeLevels:
    marked = {
        name: [replace(mesh, leafy=np.zeros(len(mesh.corners), bool)) for mesh in levels]
        for name, levels in shapes.items()
    }
    for level in range(max(map(len, shapes.values()))):
        for surface in plant_surfaces(shapes, options, level):
            if level < len(marked[surface.node]):
                marked[surface.node][level].leafy[surface.triangles] = surface.is_leafy
    return {name: tuple(levels) for name, levels in marked.items()}


def _scale(label: object, size: Array, options: ModelOptions) -> float:
    """Return the factor that the options give a model. A size past the limits is refused."""
    needs_height = options.use == "plant" or options.height_m is not None
    if needs_height and size[1] <= 1e-6 * size.max():
        raise InputError(f"{label} is flat, and has no height. If it lies on its side, give --z-up.")
    scale = options.scale if options.height_m is None else options.height_m / size[1]
    if (size[1] if needs_height else size.max()) * scale < 0.01 or size.max() * scale > MAX_PART_M * (1 + 1e-6):
        metres = " × ".join(f"{side:,.3g}" for side in size * scale)
        limits = f"from 0.01 to {MAX_PART_M:g} m"
        raise InputError(f"{label} would be {metres} m, and must be {limits}. Give its --height, or a --scale.")
    return float(scale)


def _pivot(shapes: NodeLevels, *, on_trunk: bool) -> Array:
    """Return the point at a model's lowest height that is under the middle of its box, or of its trunk."""
    points = _points(shapes)
    bottom = points[:, 1].min()
    base = points[points[:, 1] <= bottom + FOOT_SHARE * np.ptp(points[:, 1])] if on_trunk else points
    pivot = (base.min(0).astype(float) + base.max(0)) / 2
    pivot[1] = bottom
    return np.asarray(pivot)


def _is_blackened(mesh: Mesh) -> bool:
    """Return whether any textured surface's vertex colours hold something else, such as weights for the wind."""
    for material, own in mesh.by_material():
        if material.colour_texture:
            tinted, bare = (
                one.surface_colours().mean(1) @ _LUMINANCE @ own.areas for one in (own, _without_vertex_colours(own))
            )
            if tinted < _BLACKENED_SHARE * bare:
                return True
    return False


def _without_vertex_colours(mesh: Mesh) -> Mesh:
    return replace(mesh, colours=np.ones(mesh.corners.shape, np.float32))


def _at_level(shapes: NodeLevels, level: int) -> dict[str, Mesh]:
    return {name: levels[min(level, len(levels) - 1)] for name, levels in shapes.items()}


def _points(shapes: NodeLevels) -> Array:
    return np.concatenate([levels[0].corners.reshape(-1, 3) for levels in shapes.values()])


def _mapped(shapes: NodeLevels, change: Callable[[Mesh], Mesh]) -> NodeLevels:
    return {name: tuple(map(change, levels)) for name, levels in shapes.items()}
