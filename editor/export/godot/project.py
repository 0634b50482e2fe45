"""Writing the project: the add-on, the level's data, and a small game to try it in."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyrelago.editor.export.godot import pieces
from pyrelago.editor.export.godot.decoding import read_level_resource
from pyrelago.editor.export.godot.encoding import Vector2i, write_resource
from pyrelago.editor.export.godot.objects import objects_data
from pyrelago.editor.export.godot.pieces import LevelPiece
from pyrelago.editor.export.godot.scripts import write_scripts
from pyrelago.editor.export.godot.sounds import fire_sounds
from pyrelago.editor.export.godot.terrain import MARGIN, outline_data, overview_data
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.editor.scene.scenery.noise_texture import billow_texels, noise_texels
from pyrelago.fire.presentation.sources.flames import effect_records
from pyrelago.fire.presentation.sources.records import EXPLOSION
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import checksum_of
from pyrelago.world.model.world import World

_NEVER_S = 1e9


def write_godot(world: World, parts: Iterable[ExportedIsland], stage: StagingFolder, progress: Progress) -> None:
    level = stage.path / "level"
    write_scripts(stage)
    settings = pieces.settings_piece(world)
    stamps = {piece.name: piece.stamp for piece in (settings, pieces.scenarios_piece(world))}
    islands = []
    carried_stamps: dict[str, str] = {}
    fires: dict[str, dict[int, str]] = {scenario.name: {} for scenario in world.scenarios}
    previous = cache(lambda: read_level_resource((stage.destination / stage.index).read_bytes()))
    for number, part in enumerate(parts):
        if part.is_carried:
            islands.append(next(one for one in previous()["islands"] if one["id"] == part.island.id))
            prefixes = f"islands/{part.island.id}/", "models/"
            carried_stamps |= {name: one for name, one in previous()["stamps"].items() if name.startswith(prefixes)}
        else:
            islands.append(_island(part, level, stamps, progress))
        for scenario, stem in part.fire_stems:
            baked = f"{part.folder}/fire_{stem}.res"
            fires[scenario.name][number] = baked
            if not part.is_carried:
                conditions = FireConditions.from_world(world, scenario, part.island)
                write_resource(level / baked, _baked(part.burn(scenario, progress), conditions))
    write_resource(level / "looks.res", {"noise": noise_texels(), "billows": billow_texels(), "sounds": fire_sounds()})
    scenarios = [pieces.scenario_data(one) | {"baked": fires[one.name]} for one in world.scenarios]
    stamps = dict(sorted((carried_stamps | stamps).items()))
    data = {"settings": settings.data(), "islands": islands, "scenarios": scenarios, "stamps": stamps}
    write_resource(level / "level.res", data)
    write_resource(level / "level.res", data | {"digest": _digest(stage)})


def _island(part: ExportedIsland, level: Path, stamps: dict[str, str], progress: Progress) -> dict[str, Any]:
    def listed(*wanted: LevelPiece) -> dict[str, Any]:
        stamps.update((piece.name, piece.stamp) for piece in wanted)
        return {name: value for piece in wanted for name, value in piece.data().items()}

    island = part.island
    grid = part.island.grid
    flow = part.flow(progress)
    used = set[int]()
    folder = level / part.folder
    for key in track_progress(grid.regions_in(grid.rect), f"Writing {island.name}", progress):
        rect = grid.region_rect(key)
        ground = pieces.layer_pieces(island, key, island.layers)
        data = listed(*ground, pieces.bend_piece(island, flow, key), pieces.plants_piece(part.conditions, key))
        used.update(np.unique(data["plants"][:, -1]).astype(int).tolist())
        data |= {"top": rect.top, "left": rect.left, "rows": rect.shape[0], "columns": rect.shape[1]}
        write_resource(folder / f"region_{key[0]}_{key[1]}.res", data)
    models = [
        *(pieces.plant_model_piece(part.world, number) for number in sorted(used)),
        *pieces.prop_model_pieces(part.world, island),
    ]
    for model in track_progress([one for one in models if one.name not in stamps], "Writing meshes", progress):
        write_resource(level / f"{model.name}.res", listed(model))
    for name, data in (("overview", overview_data(island, flow)), ("objects", objects_data(part.conditions, flow))):
        write_resource(folder / f"{name}.res", listed(LevelPiece.from_data(f"islands/{island.id}/{name}", data)))
    place = {"west": float(grid.origin[0]), "north": float(grid.origin[1]), "spacing_m": float(grid.spacing_m)}
    size = {"rows": grid.rows, "columns": grid.columns, "side": grid.region_side}
    names = {"id": island.id, "name": island.name, "folder": part.folder}
    return {**names, "outline": outline_data(island), **place, **size}


def _baked(burn: Burn, conditions: FireConditions) -> dict[str, Any]:
    """As data/burn.gd hears it."""
    grid = burn.layer.grid
    story = burn.events
    island = conditions.island
    keys = {near for key in burn.layer.regions for near in grid.regions_in(grid.region_rect(key).grown(MARGIN))}
    maps = {Vector2i(*key[::-1]): burn.layer.read(grid.region_rect(key).grown(MARGIN)) for key in sorted(keys)}
    fated = np.flatnonzero((story.burn_states["caught_s"] < np.inf) | np.isfinite(story.burn_states["fell_s"]))
    names = "caught_s", "vented_s", "spent_s", "out_s", "fell_s", "room"
    effects = effect_records(story, story.parts.ground_heights_m(island), conditions.settings)
    blasts = effects[effects["kind"] == EXPLOSION][["time_s", "x", "y", "z", "radius_m"]]
    return {
        "maps": {key: np.minimum(values, np.float32(_NEVER_S)) for key, values in maps.items()},
        "objects": fated.astype(np.int32),
        **{name: story.burn_states[name][fated].astype(float) for name in names},
        "blasts": np.array(blasts.tolist(), float),
    }


def _digest(stage: StagingFolder) -> str:
    """Of all the level's data, whether it is written now or carried over."""
    checksums = {name: stage.previous.files[name] for name in stage.carried} | stage.checksums()
    return checksum_of(repr(sorted(item for item in checksums.items() if item[0].endswith(".res"))).encode())
