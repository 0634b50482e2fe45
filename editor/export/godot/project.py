"""Writing a Godot project: the add-on, the level's data, and a sample game to try it in."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyrelago.editor.export.exporter import ExportJob, LevelLayout
from pyrelago.editor.export.godot import pieces
from pyrelago.editor.export.godot.decoding import read_level_resource
from pyrelago.editor.export.godot.encoding import Vector2i, write_resource
from pyrelago.editor.export.godot.objects import objects_data
from pyrelago.editor.export.godot.pieces import LevelPiece
from pyrelago.editor.export.godot.scripts import write_scripts
from pyrelago.editor.export.godot.sounds import fire_sounds
from pyrelago.editor.export.godot.terrain import REGION_MARGIN, keys_with_margin, outline_data, overview_data
from pyrelago.editor.export.islands import ExportedIsland, layers_in_use
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.editor.scene.scenery.noise_texture import billow_texels, noise_texels
from pyrelago.fire.presentation.sources.objects import effect_records
from pyrelago.fire.presentation.sources.records import EXPLOSION
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import checksum_of
from pyrelago.world.model.island import Island

PROJECT_LAYOUT = LevelLayout(
    index_file="level/level.res",
    meshes_folder="level/models",
    islands_prefix="level/",
    textures_folder="level/textures",
)

_UNBURNT_S = 1e9
_OBJECT_STATE_FIELDS = "caught_s", "vented_s", "spent_s", "out_s", "fell_s", "room"


def write_godot(job: ExportJob) -> None:
    """Write a level as a Godot project."""
    world = job.world
    staging = job.staging
    level_folder = staging.path / "level"
    write_scripts(staging)
    settings = pieces.settings_piece(world)
    stamps = {piece.name: piece.stamp for piece in (settings, pieces.scenarios_piece(world))}
    previous_level = cache(lambda: read_level_resource(staging.read_previous_index()))
    islands = []
    carried_stamps: dict[str, str] = {}
    baked_files: dict[str, dict[int, str]] = {scenario.name: {} for scenario in world.scenarios}
    for number, exported in enumerate(job.islands):
        island = exported.island
        if exported.is_carried:
            previous = previous_level()
            islands.append(next(entry for entry in previous["islands"] if entry["id"] == island.id))
            carried_stamps |= _stamps_to_carry(previous["stamps"], island)
        else:
            islands.append(_write_island(exported, level_folder, stamps, job.progress))
        for scenario, stem in exported.scenario_stems:
            name = f"{exported.folder}/fire_{stem}.res"
            baked_files[scenario.name][number] = name
            if not exported.is_carried:
                conditions = FireConditions.from_world(world, scenario, island)
                write_resource(level_folder / name, _baked_fire_data(exported.burn(scenario, job.progress), conditions))
    looks = {"noise": noise_texels(), "billows": billow_texels(), "sounds": fire_sounds()}
    write_resource(level_folder / "looks.res", looks)
    level = {
        "settings": settings.data(),
        "islands": islands,
        "scenarios": [
            pieces.scenario_data(world, scenario) | {"baked": baked_files[scenario.name]}
            for scenario in world.scenarios
        ],
        "stamps": dict(sorted((carried_stamps | stamps).items())),
    }
    write_resource(level_folder / "level.res", level)  # so that the digest covers this file too
    write_resource(level_folder / "level.res", level | {"digest": _level_digest(staging)})


def _stamps_to_carry(previous: dict[str, str], island: Island) -> dict[str, str]:
    """Return the previous export's stamps of an island's pieces, and of the models and images that it may use."""
    prefixes = f"islands/{island.id}/", "models/", "textures/"
    names = pieces.markers_piece_name(island), pieces.ground_piece_name(island)
    return {name: stamp for name, stamp in previous.items() if name.startswith(prefixes) or name in names}


def _write_island(
    exported: ExportedIsland, level_folder: Path, stamps: dict[str, str], progress: Progress
) -> dict[str, Any]:
    """Write an island's regions, art and objects, add their stamps to `stamps`, and return the island's entry."""

    def stamp_and_merge(*level_pieces: LevelPiece) -> dict[str, Any]:
        stamps.update((piece.name, piece.stamp) for piece in level_pieces)
        return {name: value for piece in level_pieces for name, value in piece.data().items()}

    island = exported.island
    grid = island.grid
    conditions = exported.conditions
    flow = exported.flow_map(progress)
    used_prototypes = set[int]()
    folder = level_folder / exported.folder
    for key in track_progress(grid.regions_in(grid.rect), f"Writing {island.name}", progress):
        rect = grid.region_rect(key)
        land = *pieces.layer_pieces(island, key, layers_in_use(island)), pieces.water_mesh_piece(island, key)
        layers = (piece for piece in land if piece.stamp != pieces.BLANK_STAMP)
        data = stamp_and_merge(*layers, pieces.bend_piece(island, flow, key), pieces.plants_piece(conditions, key))
        used_prototypes.update(np.unique(data["plants"][:, -1]).astype(int).tolist())
        data |= {"top": rect.top, "left": rect.left, "rows": rect.shape[0], "columns": rect.shape[1]}
        write_resource(folder / f"region_{key[0]}_{key[1]}.res", data)
    models = [
        *(pieces.plant_model_piece(exported.world, index) for index in sorted(used_prototypes)),
        *pieces.prop_model_pieces(exported.world, island),
    ]
    for model in track_progress([model for model in models if model.name not in stamps], "Writing meshes", progress):
        for piece in model.with_images(stamps):
            write_resource(level_folder / f"{piece.name}.res", stamp_and_merge(piece))
    ground = pieces.ground_piece(exported.world, island)
    for texture in track_progress(list(ground.images()), "Writing ground textures", progress):
        if texture.name not in stamps:
            write_resource(level_folder / f"{texture.name}.res", stamp_and_merge(texture))
    for name, data in (("overview", overview_data(island, flow)), ("objects", objects_data(conditions, flow))):
        piece = LevelPiece.from_data(f"islands/{island.id}/{name}", data)
        write_resource(folder / f"{name}.res", stamp_and_merge(piece))
    return {
        "id": island.id,
        "name": island.name,
        "folder": exported.folder,
        "outline": outline_data(island),
        "west": float(grid.origin[0]),
        "north": float(grid.origin[1]),
        "spacing_m": float(grid.spacing_m),
        "rows": grid.rows,
        "columns": grid.columns,
        "side": grid.region_side,
        **stamp_and_merge(pieces.markers_piece(island), ground),
    }


def _baked_fire_data(burn: Burn, conditions: FireConditions) -> dict[str, Any]:
    """Return a solved fire as the add-on's data/burn.gd reads it."""
    grid = burn.layer.grid
    events = burn.events
    states = events.burn_states
    keys = keys_with_margin(burn.layer)
    maps = {Vector2i(*key[::-1]): burn.layer.read(grid.region_rect(key).grown(REGION_MARGIN)) for key in keys}
    burnt_or_fallen = np.flatnonzero((states["caught_s"] < np.inf) | np.isfinite(states["fell_s"]))
    effects = effect_records(events, events.parts.ground_heights_m(conditions.island), conditions.settings)
    blasts = effects[effects["kind"] == EXPLOSION][["time_s", "x", "y", "z", "radius_m"]]
    return {
        "maps": {key: np.minimum(values, np.float32(_UNBURNT_S)) for key, values in maps.items()},
        "objects": burnt_or_fallen.astype(np.int32),
        **{name: states[name][burnt_or_fallen].astype(float) for name in _OBJECT_STATE_FIELDS},
        "blasts": np.array(blasts.tolist(), float),
    }


def _level_digest(staging: StagingFolder) -> str:
    """Return a checksum of all the level's data, whether it is written now or carried over."""
    checksums = {name: staging.previous.files[name] for name in staging.carried} | staging.checksums()
    return checksum_of(repr(sorted(item for item in checksums.items() if item[0].endswith(".res"))).encode())
