"""Small pictures of meshes. They are drawn without GL, so that a worker can make them."""

import numpy as np

from pyrelago.world.assets.piece_meshes import build_piece_mesh, pieces_of
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.limits import MAX_ISLAND_SIDE, MAX_SPACING_M
from pyrelago.world.edits.objects.reuse.assemblies import instance_placements
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.assemblies.frames import AssemblyFrame
from pyrelago.world.objects.poses import bases, origins, pose_rows

_TURN = np.radians(32)
_TILT = np.radians(18)
_RIGHT = np.array([np.cos(_TURN), 0, -np.sin(_TURN)])
_TOWARD = np.array([np.sin(_TURN) * np.cos(_TILT), np.sin(_TILT), np.cos(_TURN) * np.cos(_TILT)])
_VIEW = np.array([_RIGHT, np.cross(_RIGHT, _TOWARD), _TOWARD])
"""Right, down, and toward the eye."""
_SUN = np.array([-0.25, 0.75, 0.61])
_SAMPLES = 3
_MAX_OBJECTS = 100


def thumbnail(mesh: Mesh, side: int) -> Array:
    """Return a square picture of a mesh as RGBA bytes, with the colour premultiplied."""
    seen = mesh.corners @ _VIEW.T
    wide = side * _SAMPLES
    low, high = seen.min((0, 1)), seen.max((0, 1))
    pixels = (seen - (low + high) / 2) * (0.94 * wide / max((high - low)[:2].max(), 1e-6)) + wide / 2
    light = 0.5 + 0.8 * (mesh.normals @ _SUN).clip(0)
    colours = (mesh.surface_colours().mean(1) * light[:, None]).clip(0, 1) ** (1 / 2.2)
    owners = _nearest_triangles(np.ascontiguousarray(pixels, np.float64), wide)
    texels = np.vstack([np.column_stack([colours, np.ones(len(colours))]), np.zeros(4)])[owners]
    return np.asarray(255 * texels.reshape(side, _SAMPLES, side, _SAMPLES, 4).mean((1, 3)), np.uint8)


def assembly_mesh(world: World, assembly: Assembly) -> Mesh:
    """Return an assembly's largest objects as one mesh, on level ground."""
    ground = Island.blank(Grid(MAX_ISLAND_SIDE, MAX_ISLAND_SIDE, MAX_SPACING_M))
    east_m, south_m = ground.grid.centre
    frame = AssemblyFrame(east_m=east_m, south_m=south_m)
    placements = instance_placements(world, assembly, frame, ground)
    largest = sorted(placements, key=lambda one: -world.prefabs[one.prefab].radius_m * one.scale)[:_MAX_OBJECTS]
    if not largest:
        raise InputError(f"{assembly.name!r} has no objects to draw.")
    meshes = {id: whole_mesh(world.prefabs[id], world.prefabs) for id in {one.prefab for one in largest}}
    poses = pose_rows(largest)
    offsets = origins(poses, ground) - (east_m, 0, south_m)
    return Mesh.concatenate(
        [
            meshes[one.prefab].transformed(basis, offset)
            for one, basis, offset in zip(largest, bases(poses), offsets, strict=True)
        ]
    )


def whole_mesh(prefab: Prefab, kit: PrefabLibrary) -> Mesh:
    """Return all of a prefab's pieces as one mesh."""
    return Mesh.concatenate([build_piece_mesh(piece, kit)[0] for part in prefab.parts for piece in pieces_of(part)])


@kernel
def _nearest_triangles(corners: Array, side: int) -> Array:
    """For each pixel, the nearest triangle that faces the eye there, or −1."""
    owners = np.full((side, side), -1)
    depths = np.full((side, side), -np.inf)
    for index in range(len(corners)):
        ax = corners[index, 0, 0]
        ay = corners[index, 0, 1]
        az = corners[index, 0, 2]
        bx = corners[index, 1, 0] - ax
        by = corners[index, 1, 1] - ay
        bz = corners[index, 1, 2] - az
        cx = corners[index, 2, 0] - ax
        cy = corners[index, 2, 1] - ay
        cz = corners[index, 2, 2] - az
        area = bx * cy - by * cx
        if not area < 0:  # it faces away
            continue
        for y in range(max(int(ay + min(0.0, by, cy)), 0), min(int(ay + max(0.0, by, cy)) + 1, side)):
            for x in range(max(int(ax + min(0.0, bx, cx)), 0), min(int(ax + max(0.0, bx, cx)) + 1, side)):
                u = ((x - ax) * cy - (y - ay) * cx) / area
                v = ((y - ay) * bx - (x - ax) * by) / area
                if min(u, v, 1 - u - v) >= 0 and az + u * bz + v * cz > depths[y, x]:
                    owners[y, x] = index
                    depths[y, x] = az + u * bz + v * cz
    return owners
