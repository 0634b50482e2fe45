"""Writing the project: the add-on, the level's data, and a small game to try it in."""

import hashlib
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np

from pyrelago import resources
from pyrelago.editor.export.contents import Part, parts_to_export
from pyrelago.editor.export.folder import Stage
from pyrelago.editor.export.godot.land import MARGIN, outline_data, overview_data, region_data
from pyrelago.editor.export.godot.models import Models
from pyrelago.editor.export.godot.objects import objects_data
from pyrelago.editor.export.godot.resource import Vector2i, Vectors, write_resource
from pyrelago.editor.export.godot.sounds import fire_sounds
from pyrelago.editor.session.noise_texture import billow_texels, noise_texels
from pyrelago.fire.conditions import Conditions
from pyrelago.fire.result import Burn
from pyrelago.fire.show.records import EXPLOSION
from pyrelago.fire.show.sources import effects_of
from pyrelago.fire.weather import keys_of
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, tracked
from pyrelago.world.scenario import Scenario

_NEVER_S = 1e9
_OURS = "addons/", "level/"
"""The rest is a start that the designer may change, so it is written only into a folder that has none of it."""


def write_godot(world: World, island: str | None, stage: Stage, progress: Progress) -> None:
    level = stage.path / "level"
    for name, file in _files(resources.folder("godot")):
        stage.write(name, file.read_bytes(), once=not name.startswith(_OURS))
    models, islands = Models(world, level / "models"), []
    fires: dict[str, dict[int, Any]] = {scenario.name: {} for scenario in world.scenarios}
    for number, part in enumerate(parts_to_export(world, island)):
        islands.append(_island(part, level, models, progress))
        for scenario, stem, burn in part.burns(progress):
            conditions, baked = Conditions.of(world, scenario, part.island), f"{part.island.id}/fire_{stem}.res"
            write_resource(level / baked, _baked(burn, conditions))
            fires[scenario.name][number] = {"baked": baked, "ignitions": [vars(one) for one in conditions.ignitions]}
    write_resource(level / "looks.res", {"noise": noise_texels(), "billows": billow_texels(), "sounds": fire_sounds()})
    scenarios = [_scenario(one) | {"fires": fires[one.name]} for one in world.scenarios]
    data = {"settings": _settings(world), "islands": islands, "scenarios": scenarios}
    write_resource(level / "level.res", data)
    write_resource(level / "level.res", data | {"digest": _digest(level)})


def _files(folder: Traversable, within: str = "") -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        yield from _files(entry, f"{within}{entry.name}/") if entry.is_dir() else [(within + entry.name, entry)]


def _island(part: Part, level: Path, models: Models, progress: Progress) -> dict[str, Any]:
    island, grid, flow, used = part.island, part.island.grid, part.flow(progress), set[int]()
    folder = level / island.id
    for row, column in tracked(grid.regions_in(grid.rect), f"Writing {island.name}", progress):
        data = region_data(part.conditions, flow, (row, column))
        used.update(np.unique(data["plants"][:, -1]).astype(int).tolist())
        write_resource(folder / f"region_{row}_{column}.res", data)
    for number in tracked(sorted(used), "Writing meshes", progress):
        models.of_plant(number)
    write_resource(folder / "overview.res", overview_data(island, flow))
    write_resource(folder / "objects.res", objects_data(part.conditions, flow, models))
    place = {"west": float(grid.origin[0]), "north": float(grid.origin[1]), "spacing_m": float(grid.spacing_m)}
    size = {"rows": grid.rows, "columns": grid.columns, "side": grid.region_side}
    return {"name": island.name, "folder": island.id, "outline": outline_data(island), **place, **size}


def _baked(burn: Burn, conditions: Conditions) -> dict[str, Any]:
    """As data/burn.gd hears it."""
    grid, story, island = burn.layer.grid, burn.story, conditions.island
    keys = {near for key in burn.layer.regions for near in grid.regions_in(grid.region_rect(key).grown(MARGIN))}
    maps = {Vector2i(*key[::-1]): burn.layer.read(grid.region_rect(key).grown(MARGIN)) for key in sorted(keys)}
    fated = np.flatnonzero((story.fates["caught_s"] < np.inf) | np.isfinite(story.fates["fell_s"]))
    names = "caught_s", "vented_s", "spent_s", "out_s", "fell_s", "room"
    effects = effects_of(story, story.parts.ground_m(island), conditions.settings, island)
    blasts = effects[effects["kind"] == EXPLOSION][["time_s", "x", "y", "z", "radius_m"]]
    return {
        "maps": {key: np.minimum(values, np.float32(_NEVER_S)) for key, values in maps.items()},
        "objects": fated.astype(np.int32),
        **{name: story.fates[name][fated].astype(float) for name in names},
        "blasts": np.array(blasts.tolist(), float),
    }


def _scenario(scenario: Scenario) -> dict[str, Any]:
    weather = {"seed": scenario.seed, "dryness": scenario.dryness, "gusts": scenario.gusts}
    listed = {name: [vars(one) for one in getattr(scenario, name)] for name in ("ignitions", "water", "guards")}
    view = vars(scenario.view) if scenario.view else None
    return {"name": scenario.name, "wind_keys": keys_of(scenario).tolist(), "view": view, **weather, **listed}


def _settings(world: World) -> dict[str, Any]:
    fuels = "spread_m_s", "wind_response", "burn_s", "flame_height_m", "smoke_yield", "ember_yield"
    return {
        **vars(world.fire),
        **vars(world.presentation),
        **{name: np.array([getattr(material, name) for material in world.palette], float) for name in fuels},
        "colour": Vectors(np.array([(*material.rgb, 255) for material in world.palette]) / 255, are_colours=True),
        "plant_height_m": np.array(world.prototype_heights_m, float),
        "combustibility": np.array([one.traits.combustibility for one in world.prototypes], float),
    }


def _digest(level: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(level.rglob("*.res"), key=Path.as_posix):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
