"""Writing a Godot project: the add-on, the level's data, and a sample game to try it in."""

from functools import cache, partial
from typing import Any

from pyrelago.editor.export.common.sounds import fire_sounds
from pyrelago.editor.export.exporter import ExportJob, LevelLayout
from pyrelago.editor.export.godot import pieces
from pyrelago.editor.export.godot.decoding import read_level_resource
from pyrelago.editor.export.godot.encoding import resource_bytes, write_resource
from pyrelago.editor.export.godot.island import export_island
from pyrelago.editor.export.godot.scripts import write_scripts
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.editor.export.steps import StepFacts
from pyrelago.editor.scene.scenery.noise_texture import billow_texels, noise_texels
from pyrelago.world.core.region import checksum_of
from pyrelago.world.edits.game_scenes import missing_scenes
from pyrelago.world.edits.scene_properties import unfit_properties
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World


def project_layout(world: World) -> LevelLayout:
    """Return where a world's level lies in a Godot project."""
    folder = world.game.level_folder
    return LevelLayout(
        index_file=f"{folder}/level.res",
        meshes_folder=f"{folder}/models",
        islands_prefix=f"{folder}/",
        textures_folder=f"{folder}/textures",
        common_folder="addons/pyrelago",
    )


def write_godot(job: ExportJob) -> None:
    """Write a level as a Godot project."""
    world = job.world
    staging = job.staging
    folder = world.game.level_folder
    write_scripts(staging, folder)
    for _, message in missing_scenes(world, staging.destination):
        staging.warn(message)
    for unfit in unfit_properties(world):
        staging.warn(unfit.message)
    settings = pieces.settings_piece(world)
    stamps = {piece.name: piece.stamp for piece in (settings, pieces.scenarios_piece(world))}
    previous_level = cache(partial(_previous_level, staging))
    islands = []
    carried_stamps: dict[str, str] = {}
    baked_files: dict[str, dict[int, str]] = {scenario.name: {} for scenario in world.scenarios}
    for number, exported in enumerate(job.islands):
        island = exported.island
        if exported.is_carried:
            previous = previous_level()
            islands.append(next(entry for entry in previous["islands"] if entry["id"] == island.id))
            carried_stamps |= _stamps_to_carry(previous["stamps"], island)
            job.steps.carry(f"{folder}/{exported.folder}")
        else:
            indexed = export_island(job, exported, previous_level)
            islands.append(indexed.entry)
            stamps |= indexed.stamps
        for scenario, stem in exported.scenario_stems:
            baked_files[scenario.name][number] = f"{exported.folder}/fire_{stem}.res"
    job.steps.run(f"{folder}/looks", (), partial(_write_looks, staging, folder))
    level = {
        "settings": settings.data(),
        "islands": islands,
        "scenarios": [
            pieces.scenario_data(world, scenario) | {"baked": baked_files[scenario.name]}
            for scenario in world.scenarios
        ],
        "stamps": dict(sorted((carried_stamps | stamps).items())),
    }
    write_resource(staging.path / staging.index_file, level)  # so that the digest covers this file too
    write_resource(staging.path / staging.index_file, level | {"digest": _level_digest(staging)})


def _stamps_to_carry(previous: dict[str, str], island: Island) -> dict[str, str]:
    """Return the previous export's stamps of an island's pieces, and of the models and images that it may use."""
    prefixes = f"islands/{island.id}/", "models/", "textures/"
    names = pieces.markers_piece_name(island), pieces.ground_piece_name(island)
    return {name: stamp for name, stamp in previous.items() if name.startswith(prefixes) or name in names}


def _previous_level(staging: StagingFolder) -> dict[str, Any]:
    """Return the previous export's islands and stamps, or none if its index has been edited or deleted."""
    if staging.is_previous_index_intact():
        return read_level_resource(staging.read_previous_index())
    return {"islands": [], "stamps": {}}


def _write_looks(staging: StagingFolder, folder: str) -> StepFacts:
    looks = {"noise": noise_texels(), "billows": billow_texels(), "sounds": fire_sounds()}
    staging.write(f"{folder}/looks.res", resource_bytes(looks))
    return {}


def _level_digest(staging: StagingFolder) -> str:
    """Return a checksum of all the level's data, whether it is written now, skipped or carried over."""
    checksums = {name: staging.previous.files[name] for name in staging.carried} | staging.reused | staging.checksums()
    return checksum_of(repr(sorted(item for item in checksums.items() if item[0].endswith(".res"))).encode())
