"""The validators of what a world holds: that its meshes and files can be read, and that its islands fit the budget."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.streaming.budget import GB, MemoryType
from pyrelago.streaming.footprint import peak_footprint
from pyrelago.world.assets.meshes import read_lods
from pyrelago.world.assets.prototype import MeshFile
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.edits.assets import remove_prefab, remove_species
from pyrelago.world.model.island import Island
from pyrelago.world.model.species import is_built_in
from pyrelago.world.model.world import World

_REMOVAL = "Remove it, with all its copies"


def check_meshes(world: World, progress: Progress) -> Iterator[Result]:
    for one in track_progress(world.prototypes, "Checking meshes", progress):
        if fault := _mesh_fault(one.mesh, standing=True):
            fix = None if is_built_in(one.traits.id) else Fix(_REMOVAL, partial(remove_species, species=one.traits.id))
            yield Result(CheckKind.MESH, one.traits.name, fault, fix=fix)
    for prefab in world.prefabs.entries:
        faults = (_mesh_fault(world.prefabs.models[checksum], standing=False) for checksum in prefab.model_checksums)
        if fault := next(filter(None, faults), ""):
            copies = (
                (island.name, (island.grid.origin[0] + one.east_m, island.grid.origin[1] + one.south_m))
                for island in world.islands
                for one in island.objects.placements
                if one.prefab == prefab.id
            )
            island, place = next(copies, (None, None))
            fix = Fix(_REMOVAL, partial(remove_prefab, prefab=prefab.id))
            yield Result(CheckKind.MESH, prefab.name, fault, island=island, place=place, fix=fix)


def check_files(island: Island, progress: Progress) -> Iterator[Result]:
    """What was never saved has no file to be damaged."""
    saved: list[Region] = [region for region in island.regions() if region.source and region.peek() is None]
    for region in track_progress(saved, f"Checking the files of {island.name}", progress):
        try:
            region.read()
        except InputError as error:
            yield Result(CheckKind.FILE, island.name, str(error), island=island.name)


def check_budget(world: World, island: Island) -> Iterator[Result]:
    for memory, nbytes in peak_footprint(island).items():
        if nbytes > GB * (allowed_gb := world.budgets.gpu_gb if memory is MemoryType.GPU else world.budgets.ram_gb):
            message = f"Its ground and plants take {nbytes / GB:.2f} GB, and the {memory} budget is {allowed_gb:g} GB."
            yield Result(CheckKind.BUDGET, island.name, message, island=island.name, place=island.grid.centre)


def _mesh_fault(mesh: MeshFile, *, standing: bool) -> str:
    try:
        mesh.read()
        _parse(mesh, standing)
    except InputError as error:
        return str(error)
    return ""


@lru_cache(maxsize=8192)
def _parse(mesh: MeshFile, standing: bool) -> None:
    """Its bytes never change, so one that parses need not be parsed again."""
    read_lods(mesh, standing=standing)
