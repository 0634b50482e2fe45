"""The `plain` target: `level.json`, and every map both as raw numbers and as an image. docs/export.md defines it."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from pyrelago.editor.export.folder import staged
from pyrelago.fire.burning import burn, islands_alight
from pyrelago.world.errors import InputError
from pyrelago.world.island import SEA_LEVEL_M, Island
from pyrelago.world.layer import MATERIAL, Layer
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent, tracked
from pyrelago.world.rasters.writing import write_layer
from pyrelago.world.record import unused_name
from pyrelago.world.scenario import Scenario

LEVEL_VERSION = 1
UNBURNT_S = 1e30
"""Stands for "never": engines' image importers and shaders do not all keep an infinity."""


def export_plain(world: World, folder: Path, island: str | None = None, progress: Progress = silent) -> None:
    islands = world.islands if island is None else (world.island(island),)
    alight = {scenario.name: _ids_alight(world, scenario) for scenario in world.scenarios}
    with staged(folder) as stage:
        entries = []
        for one in islands:
            fires = [scenario for scenario in world.scenarios if one.id in alight[scenario.name]]
            entries.append(_island(world, one, fires, stage, progress))
        level = {
            "format": "pyrelago-level",
            "format_version": LEVEL_VERSION,
            "sea_level_m": SEA_LEVEL_M,
            "unburnt_s": UNBURNT_S,
            "palette": [material.model_dump() for material in world.palette],
            "fire": world.fire.model_dump(),
            "presentation": world.presentation.model_dump(),
            "scenarios": [scenario.model_dump() for scenario in world.scenarios],
            "islands": entries,
            "prefabs": [prefab.model_dump(mode="json") for prefab in world.kit.prefabs],
        }
        (stage / "level.json").write_bytes(json.dumps(level, indent=2, ensure_ascii=False).encode() + b"\n")


def _ids_alight(world: World, scenario: Scenario) -> set[str]:
    try:
        return {island.id for island in islands_alight(world, scenario)}
    except InputError as error:
        raise InputError(f"Scenario {scenario.name!r} cannot be exported. {error}") from error


def _island(world: World, island: Island, fires: list[Scenario], stage: Path, progress: Progress) -> dict[str, Any]:
    (stage / island.id).mkdir()
    layers = {
        name: _map(island.layers[name], stage, f"{island.id}/{name}")
        for name in tracked(island.layers, "Writing layers", progress)
    }
    arrivals, caught, falls, stems = {}, {}, {}, set[str]()
    for scenario in fires:
        result = burn(world, scenario, island=island.name, progress=progress)
        layer, caught[scenario.name] = result.layer, result.objects
        parts, fell_s = result.story.parts, result.story.fates["fell_s"]
        falls[scenario.name] = {parts.id(at): float(fell_s[at]) for at in np.flatnonzero(np.isfinite(fell_s)).tolist()}
        stem = unused_name("arrival-" + (re.sub("[^a-z0-9]+", "-", scenario.name.lower()).strip("-") or "fire"), stems)
        stems.add(stem)
        arrivals[scenario.name] = _map(layer.write(np.minimum(layer.read(), UNBURNT_S)), stage, f"{island.id}/{stem}")
    grid = island.grid
    return {
        "name": island.name,
        "origin": grid.origin,
        "rows": grid.rows,
        "columns": grid.columns,
        "spacing_m": grid.spacing_m,
        "layers": layers,
        "arrivals": arrivals,
        "objects": [placement.model_dump() for placement in island.objects.placements],
        "object_ignitions": caught,
        "object_falls": falls,
    }


def _map(layer: Layer, stage: Path, stem: str) -> dict[str, Any]:
    values, image = layer.read(), stem + (".png" if layer.kind is MATERIAL else ".exr")
    (stage / f"{stem}.bin").write_bytes(values.data)
    write_layer(layer, stage / image)
    return {"raw": f"{stem}.bin", "type": values.dtype.name, "channels": np.atleast_3d(values).shape[2], "image": image}
