"""Checking that a world's meshes, textures and files can be read, and that its islands fit the memory budget."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.streaming.budget import GB, MemoryType
from pyrelago.streaming.footprint import peak_footprint
from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.assets.ground.images import ArtImage, TeamImages
from pyrelago.world.assets.meshes import read_lods
from pyrelago.world.assets.sources.model import Model, files_of
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.edits.assets import remove_prefab, remove_species
from pyrelago.world.edits.game_scenes import linked_project, missing_scenes
from pyrelago.world.edits.modifiers import remove_modifier
from pyrelago.world.edits.scene_properties import unfit_properties
from pyrelago.world.exchange.scene_files import changed_scenes
from pyrelago.world.exchange.textures import edit_texture, remove_texture
from pyrelago.world.model.art import source_assets
from pyrelago.world.model.island import Island
from pyrelago.world.model.species import is_built_in
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.stamp import Stamp
from pyrelago.world.version_control.git.lost_art import recall_art, with_art_restored

_REMOVE_LABEL = "Remove it, with all its copies"


def check_meshes(job: CheckJob) -> Iterator[Result]:
    """Yield a problem for each species and prefab that has a mesh which cannot be read, or lacks a texture."""
    world = job.world
    for prototype in track_progress(world.prototypes, "Checking meshes", job.progress):
        if error := _mesh_error(prototype.mesh, standing=True):
            species = prototype.traits.id
            fix = None if is_built_in(species) else Fix(_REMOVE_LABEL, partial(remove_species, species=species))
            yield Result(CheckKind.MESH, prototype.traits.name, error, fix=fix)
    for prefab in world.prefabs.entries:
        errors = (_mesh_error(world.prefabs.models[checksum], standing=False) for checksum in prefab.model_checksums)
        if error := next(filter(None, errors), ""):
            island, place = next(_copies_of(prefab.id, world), (None, None))
            fix = Fix(_REMOVE_LABEL, partial(remove_prefab, prefab=prefab.id))
            yield Result(CheckKind.MESH, prefab.name, error, island=island, place=place, fix=fix)
    yield from check_references(job)


def check_references(job: CheckJob) -> Iterator[Result]:
    """Yield a problem for each file that a model names and lacks. Git is asked once for each, however many name it."""
    for _, asset in source_assets(job.world):
        source = asset.source
        for name in source.missing:
            message = f"It names {name}, which is missing. Put that in the world's art/{source.kit}, beside it."
            problem = Result(CheckKind.MESH, source.file, message)
            find = partial(_with_restoring_fix, problem, job.world, f"{source.kit}/{name}")
            (found,) = job.cached((CheckKind.MESH, source.kit, name), job.world.provenance, find)
            yield replace(problem, fix=found.fix)


def _with_restoring_fix(problem: Result, world: World, path: str) -> list[Result]:
    """Return a problem about a missing file in the art folder, with a fix that brings it back if git has had it."""
    kit, _, name = path.rpartition("/")
    files = {} if path in world.art else recall_art(world, kit, name)
    fix = Fix("Bring it back from git", partial(with_art_restored, files=files))
    return [replace(problem, fix=fix) if files else problem]


def check_textures(job: CheckJob) -> Iterator[Result]:
    """Yield a problem for each image of a material that is missing or damaged. A sound one is decoded only once."""
    for material in track_progress(job.world.palette, "Checking textures", job.progress):
        if material.texture:
            colour, normal, _ = TeamImages.in_art(material.texture, job.world.art)
            without_texture = Fix("Take the texture off", partial(remove_texture, material=material.name))
            without_normal = Fix("Take the normal map off", partial(edit_texture, material=material.name, normal=None))
            for image, fix in (colour, without_texture), (normal, without_normal):
                try:
                    if image:
                        job.cached((CheckKind.TEXTURE, image.path), image.checksum, partial(_decode, image))
                except InputError as error:
                    problem = Result(CheckKind.TEXTURE, material.name, str(error), fix=fix)
                    yield from _with_restoring_fix(problem, job.world, image.path if image else "")


def check_scenes(job: CheckJob) -> Iterator[Result]:
    """Yield a problem for each property that its scene cannot take, and each scene that is missing or has changed."""
    for island, item, message in unfit_properties(job.world):
        place = island.grid.origin[0] + item.east_m, island.grid.origin[1] + item.south_m
        yield Result(CheckKind.SCENE, item.name, message, island=island.name, place=place)
    try:
        project = linked_project(job.world)
    except InputError as error:
        yield Result(CheckKind.SCENE, "The Godot project", str(error))
        return
    for scene, message in missing_scenes(job.world, project) if project else ():
        yield Result(CheckKind.SCENE, scene, message)
    for asset, _ in changed_scenes(job.world, job.progress):
        if asset.source.scene_checksum:
            message = f"{asset.scene} has changed since it was imported. Reload it in its form, or import it again."
            yield Result(CheckKind.SCENE, asset.name, message)


def check_stamps(job: CheckJob) -> Iterator[Result]:
    """Yield a problem for each stamp whose image is missing or damaged. A sound one is decoded only once."""
    art = job.world.art
    for island in job.world.islands:
        for stamp in (
            one for one in island.stack.modifiers if isinstance(one, Stamp) and one.art_paths and one.enabled
        ):
            (path,) = stamp.art_paths
            try:
                job.cached((CheckKind.FILE, path, repr(stamp.image)), art.get(path), partial(_read_stamp, stamp, art))
            except InputError as error:
                job.reported_errors.add(str(error))
                fix = Fix("Remove the stamp", partial(remove_modifier, name=stamp.name, island=island.name))
                place = island.grid.origin[0] + stamp.east_m, island.grid.origin[1] + stamp.south_m
                problem = Result(CheckKind.FILE, stamp.name, str(error), island=island.name, place=place, fix=fix)
                yield from _with_restoring_fix(problem, job.world, path)


def _read_stamp(stamp: Stamp, art: ArtFiles) -> list[Result]:
    stamp.read_image(art)
    return []


def check_files(job: CheckJob, island: Island) -> list[Result]:
    """Return a problem for each of an island's saved files that is damaged.

    The files are read once for each cache, unless one is damaged and so may have been restored since.
    """
    key = CheckKind.FILE, island.id
    problems = job.cached(key, None, partial(_damaged_files, island, job.progress))
    if problems:
        del job.cache[key]
        job.reported_errors.update(problem.message for problem in problems)
    return problems


def check_budget(job: CheckJob, island: Island) -> Iterator[Result]:
    """Yield a problem for each kind of memory in which an island's terrain and plants exceed the budget."""
    budgets = job.world.budgets
    for memory, nbytes in peak_footprint(island).items():
        allowed_gb = budgets.gpu_gb if memory is MemoryType.GPU else budgets.ram_gb
        if nbytes > GB * allowed_gb:
            message = f"Its ground and plants take {nbytes / GB:.2f} GB, and the {memory} budget is {allowed_gb:g} GB."
            yield Result(CheckKind.BUDGET, island.name, message, island=island.name, place=island.grid.centre)


def _copies_of(prefab_id: str, world: World) -> Iterator[tuple[str, tuple[float, float]]]:
    """Yield the island's name and the world position of each placement of a prefab."""
    for island in world.islands:
        west, north = island.grid.origin
        for placement in island.objects.placements:
            if placement.prefab == prefab_id:
                yield island.name, (west + placement.east_m, north + placement.south_m)


def _damaged_files(island: Island, progress: Progress) -> Iterator[Result]:
    on_disk = [region for region in island.regions() if region.source and region.peek() is None]
    for region in track_progress(on_disk, f"Checking the files of {island.name}", progress):
        try:
            region.read()
        except InputError as error:
            yield Result(CheckKind.FILE, island.name, str(error), island=island.name)


def _decode(image: ArtImage) -> list[Result]:
    """Return no problems, or raise `InputError`, which is not cached since the file may be restored."""
    image.decode()
    return []


def _mesh_error(mesh: Model, *, standing: bool) -> str:
    """Return why a mesh cannot be read, or "" if it can."""
    try:
        for file in files_of(mesh):
            file.read()
        _parse_once(mesh, standing)
    except InputError as error:
        return str(error)
    return ""


@lru_cache(maxsize=8192)
def _parse_once(mesh: Model, standing: bool) -> None:
    """Parse a mesh, unless it has parsed before: its bytes never change."""
    read_lods(mesh, standing=standing)
