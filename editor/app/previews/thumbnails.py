"""The meshes that assets' thumbnails are drawn from: the finest levels of detail that are light enough."""

from collections.abc import Sequence

from pyrelago.world.assets.meshes import read_lods
from pyrelago.world.assets.piece_meshes import build_piece_mesh, pieces_of, read_piece_lods
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.limits import MAX_ISLAND_SIDE, MAX_SPACING_M
from pyrelago.world.edits.objects.reuse.assemblies import instance_placements
from pyrelago.world.io.mesh.simplification import simplify
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.island import Island
from pyrelago.world.model.species import Species, prototypes_of
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.assemblies.frames import AssemblyFrame
from pyrelago.world.objects.poses import bases, origins, pose_rows

MAX_THUMBNAIL_TRIANGLES = 40_000
_MAX_OBJECTS = 100


def species_mesh(world: World, species: Species) -> Mesh:
    """Return the mesh of a species' first variant."""
    return _light_enough([read_lods(prototypes_of(world, species)[0].mesh, species.name)], MAX_THUMBNAIL_TRIANGLES)


def prefab_mesh(prefab: Prefab, kit: PrefabLibrary, max_triangles: int = MAX_THUMBNAIL_TRIANGLES) -> Mesh:
    """Return all of a prefab's pieces as one mesh."""
    pieces = [
        [level.transformed(piece.size, piece.at) for level in _affordable(read_piece_lods(kit.models[piece.model]))]
        if piece.model
        else [build_piece_mesh(piece, kit)[0]]
        for part in prefab.parts
        for piece in pieces_of(part)
    ]
    return _light_enough(pieces, max_triangles)


def assembly_mesh(world: World, assembly: Assembly) -> Mesh:
    """Return an assembly's largest objects as one mesh, on level ground."""
    ground = Island.blank(Grid(MAX_ISLAND_SIDE, MAX_ISLAND_SIDE, MAX_SPACING_M))
    east_m, south_m = ground.grid.centre
    frame = AssemblyFrame(east_m=east_m, south_m=south_m)
    placements = instance_placements(world, assembly, frame, ground)
    largest = sorted(placements, key=lambda one: -world.prefabs[one.prefab].radius_m * one.scale)[:_MAX_OBJECTS]
    if not largest:
        raise InputError(f"{assembly.name!r} has no objects to draw.")
    each = max(MAX_THUMBNAIL_TRIANGLES // len(largest), 2000)
    meshes = {id: prefab_mesh(world.prefabs[id], world.prefabs, each) for id in {one.prefab for one in largest}}
    poses = pose_rows(largest)
    offsets = origins(poses, ground) - (east_m, 0, south_m)
    return Mesh.concatenate(
        [
            meshes[one.prefab].transformed(basis, offset)
            for one, basis, offset in zip(largest, bases(poses), offsets, strict=True)
        ]
    )


def _affordable(levels: Sequence[Mesh]) -> Sequence[Mesh]:
    return [level for level in levels if len(level.corners) <= MAX_THUMBNAIL_TRIANGLES] or levels[-1:]


def _light_enough(parts: Sequence[Sequence[Mesh]], max_triangles: int) -> Mesh:
    """Join some parts at the finest level that is within a budget. An artist's coarsest may have to be simplified."""
    for level in range(max(map(len, parts))):
        meshes = [levels[min(level, len(levels) - 1)] for levels in parts]
        if sum(len(mesh.corners) for mesh in meshes) <= max_triangles:
            break
    return simplify(Mesh.concatenate(meshes), max_triangles)
