"""An island's rivers and lakes for an engine: the mesh of their surface, and their lines and levels."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pyrelago.editor.export.common.meshes import MESHES_FOLDER
from pyrelago.editor.export.common.tables import rounded_columns
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.world.assets.meshes import nodes_to_glb
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.io.mesh.materials import AlphaMode, SurfaceMaterial
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.kinds.lake import Lake
from pyrelago.world.modifiers.kinds.river import River
from pyrelago.world.terrain.surface import interpolate_heights
from pyrelago.world.terrain.water_mesh import WaterMesh, water_mesh

_BLOCK_CELLS = 8
"""The side of the squares of open water that become two triangles."""
_EVEN_DEPTH_SHARE = 0.8
_DEEP_M = 8.0
"""A square is open water if it is level, and its least depth is that share of its greatest, or is this."""
_MATERIAL = SurfaceMaterial("water", (0.02, 0.24, 0.3, 0.85), roughness=0.1, alpha_mode=AlphaMode.BLEND)


def may_have_water(island: Island, key: TileKey) -> bool:
    """Return whether any corner of a region's cells is in a region that has water."""
    return any((key[0] + down, key[1] + across) in island.water.regions for down in (0, 1) for across in (0, 1))


def water_keys(island: Island) -> list[TileKey]:
    """Return the keys of the regions that may have some of the water's surface."""
    return [key for key in island.grid.regions_in(island.grid.rect) if may_have_water(island, key)]


def region_water_mesh(island: Island, key: TileKey) -> WaterMesh:
    """Return the water's surface in one region, with few triangles on the open water of a lake."""
    rect = island.grid.region_rect(key)
    mesh = water_mesh(island.water, island.height, rect, island.holes)
    if not len(mesh.triangles) or min(rect.shape) < _BLOCK_CELLS:
        return mesh
    return _with_open_water_merged(mesh, rect, island.grid.spacing_m)


def without_unused_vertices(mesh: WaterMesh) -> WaterMesh:
    """Return a mesh with only the vertices that its triangles have."""
    used, triangles = np.unique(mesh.triangles, return_inverse=True)
    return WaterMesh(mesh.positions[used], mesh.depths_m[used], mesh.flows_m_s[used], triangles.reshape(-1, 3))


def write_water(job: ExportJob, exported: ExportedIsland) -> dict[str, Any]:
    """Write the surface of an island's water, if it has any, and return the island's keys of `level.json`."""
    island = exported.island
    name = None
    if nodes := dict(_region_nodes(island, job.progress)):
        name = f"{MESHES_FOLDER}/water-{exported.folder}.glb"
        job.staging.write(name, nodes_to_glb(nodes))
    operators = island.result.inputs.operators()
    applied = [modifier for modifier in island.stack.modifiers if modifier.id in operators]
    return {
        "water_mesh": name,
        "rivers": [_describe_river(island, one) for one in applied if isinstance(one, River)],
        "lakes": [_describe_lake(island, one) for one in applied if isinstance(one, Lake)],
    }


def _with_open_water_merged(mesh: WaterMesh, rect: Rect, spacing_m: float) -> WaterMesh:
    side = _BLOCK_CELLS
    samples = np.rint(mesh.positions[:, ::-2] / spacing_m).astype(np.intp) - (rect.top, rect.left)
    numbers = np.zeros(np.add(rect.shape, 1), np.intp)
    numbers[tuple(samples.T)] = np.arange(len(samples))
    squares = sliding_window_view(numbers, (side + 1, side + 1))[::side, ::side]
    square_of = tuple((samples[mesh.triangles].min(1) // side).T)
    counts = np.zeros(np.add(squares.shape[:2], 1), np.intp)
    np.add.at(counts, square_of, 1)

    depths_m = mesh.depths_m[squares]
    is_even = depths_m.min((2, 3)) > np.clip(_EVEN_DEPTH_SHARE * depths_m.max((2, 3)), 0, _DEEP_M)
    is_level = np.ptp(mesh.positions[squares, 1], axis=(2, 3)) == 0
    is_open = (counts[:-1, :-1] == 2 * side**2) & is_even & is_level
    merged = squares[is_open][:, (0, side, 0, 0, side, side), (0, 0, side, side, 0, side)].reshape(-1, 3)
    kept = mesh.triangles[~np.pad(is_open, (0, 1))[square_of]]
    return without_unused_vertices(mesh._replace(triangles=np.vstack([kept, merged])))


def _region_nodes(island: Island, progress: Progress) -> Iterator[tuple[str, Mesh]]:
    """Yield a name and a mesh for each region that has water. Its texture coordinates are the flow."""
    for key in track_progress(water_keys(island), "Writing rivers and lakes", progress):
        positions, _, flows_m_s, triangles = region_water_mesh(island, key)
        if len(triangles):
            corners = positions[triangles]
            up = np.broadcast_to(np.array([0, 1, 0], np.float32), corners.shape)
            is_leafy = np.zeros(len(corners), bool)
            mesh = Mesh(corners, np.ones_like(corners), is_leafy, up, flows_m_s[triangles], materials=(_MATERIAL,))
            yield f"water_{key[0]}_{key[1]}", mesh


def _describe_river(island: Island, river: River) -> dict[str, Any]:
    line = _on_surface(island, river.centre_line)
    downstream = line if line[0, 1] >= line[-1, 1] else line[::-1]
    return river.model_dump(include={"name", "id", "width_m", "depth_m"}) | {"line": rounded_columns(downstream)[0]}


def _describe_lake(island: Island, lake: Lake) -> dict[str, Any]:
    level_m = round(float(np.median(_on_surface(island, lake.centre_line)[:, 1])), 4)
    outline = rounded_columns(lake.centre_line)[0]
    return lake.model_dump(include={"name", "id", "depth_m"}) | {"level_m": level_m, "outline": outline}


def _on_surface(island: Island, line: Array) -> Array:
    """Return x, y and z on the water, given rows of east and south."""
    columns, rows = (line / island.grid.spacing_m).T
    return np.column_stack([line[:, 0], interpolate_heights(island.water, rows, columns), line[:, 1]])
