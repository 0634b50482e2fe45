"""What every target but `godot` has: `level.json`, the meshes, and the maps that a game's own fire needs."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from pyrelago.editor.export.contents import Part
from pyrelago.editor.export.folder import Stage
from pyrelago.fire.flow import Flow, blended
from pyrelago.fire.result import Burn
from pyrelago.fire.weather import wind_at
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Rect
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.meshes import Mesh, nodes_to_glb, read_levels
from pyrelago.world.model import World
from pyrelago.world.piece_meshes import mesh_of, pieces_of
from pyrelago.world.progress import Progress, tracked
from pyrelago.world.rasters.exr import write_exr
from pyrelago.world.scenario import Scenario

LEVEL_VERSION = 1
UNBURNT_S = 1e30
"""Stands for "never": engines' image importers and shaders do not all keep an infinity."""


class Layout(NamedTuple):
    """How an engine wants an island's maps."""

    rect: Rect
    """The island, and what is added to its south and east."""
    green_is_north: bool = False

    def padded(self, values: Array, **how: Any) -> Array:
        """Unless told how, the edge repeats."""
        widths = [(0, side - had) for side, had in zip(self.rect.shape, values.shape, strict=False)]
        return np.pad(values, widths + [(0, 0)] * (values.ndim - 2), **how or {"mode": "edge"})


def write_level(world: World, islands: Iterable[dict[str, Any]], stage: Stage, progress: Progress) -> None:
    level = {
        "format": "pyrelago-level",
        "format_version": LEVEL_VERSION,
        "sea_level_m": SEA_LEVEL_M,
        "unburnt_s": UNBURNT_S,
        "palette": [material.model_dump() for material in world.palette],
        "fire": world.fire.model_dump(),
        "presentation": world.presentation.model_dump(),
        "scenarios": [scenario.model_dump() for scenario in world.scenarios],
        "islands": list(islands),
        "prefabs": [prefab.model_dump(mode="json") for prefab in world.kit.prefabs],
        **_meshes(world, stage, progress),
    }
    stage.write("level.json", json.dumps(level, indent=2, ensure_ascii=False) + "\n")


def island_entry(
    part: Part, layout: Layout, stage: Stage, progress: Progress, arrival: Callable[[Array, str], Any] | None = None
) -> dict[str, Any]:
    """Writes its fire's maps. `arrival` writes one of those times under a stem, in place of a lone EXR."""
    island, grid, flow = part.island, part.island.grid, part.flow(progress)
    entry: dict[str, Any] = {"name": island.name, "origin": grid.origin, "rows": grid.rows, "columns": grid.columns}
    entry |= {"spacing_m": grid.spacing_m, "objects": [one.model_dump() for one in island.objects.placements]}
    entry |= {name: {} for name in ("arrivals", "flows", "object_ignitions", "object_falls")}
    entry["combustion"] = _exr(layout.padded(_combustion(part), constant_values=0), f"{island.id}/combustion", stage)
    usual = (*part.fires, *part.world.scenarios, Scenario(name="calm"))[0]
    entry["flow"] = _flow_map(part, flow, usual, layout, stage, f"{island.id}/flow.png")
    for scenario, stem, burn in part.burns(progress):
        times_s = layout.padded(np.minimum(burn.arrival, np.float32(UNBURNT_S)), constant_values=UNBURNT_S)
        name, stem = scenario.name, stem if arrival else untiled(stem)
        path = f"{island.id}/arrival-{stem}"
        entry["arrivals"][name] = arrival(times_s, path) if arrival else _exr(times_s, path, stage)
        entry["flows"][name] = _flow_map(part, flow, scenario, layout, stage, f"{island.id}/flow-{stem}.png")
        entry["object_ignitions"][name], entry["object_falls"][name] = burn.objects, _falls(burn)
    return entry


def untiled(stem: str) -> str:
    """Unreal takes an x, y, u or v before a digit for a tile's number. No stem has an underscore of its own."""
    return re.sub(r"(?<=[xyuv])(?=\d)", "_", stem)


def write_png(values: Array, name: str, stage: Stage) -> str:
    Image.fromarray(values).save(stage.room_for(name), compress_level=3)
    return name


def _exr(values: Array, stem: str, stage: Stage) -> dict[str, Any]:
    write_exr(stage.room_for(f"{stem}.exr"), np.atleast_3d(values))
    return {"image": f"{stem}.exr", "type": "float32", "channels": np.atleast_3d(values).shape[2]}


def _falls(burn: Burn) -> dict[str, float]:
    parts, fell_s = burn.story.parts, burn.story.fates["fell_s"]
    return {parts.id(at): float(fell_s[at]) for at in np.flatnonzero(np.isfinite(fell_s)).tolist()}


def _combustion(part: Part) -> Array:
    island, fuels = part.island, part.conditions.fuels
    table = np.column_stack([fuels[name] for name in ("spread_m_s", "wind_response", "burn_s")]).astype(np.float32)
    values = table[island.material.read()]
    values[..., 0] *= island.flammability.read() * (island.height.read() > SEA_LEVEL_M)
    return np.asarray(values)


def _flow_map(part: Part, flow: Flow, scenario: Scenario, layout: Layout, stage: Stage, name: str) -> dict[str, Any]:
    """The wind at the start, without gusts. `(code − 128) / 127` is its share of `full_m_s`, so calm is exactly 0."""
    grid, wind = part.island.grid, wind_at(part.world.fire, scenario.replace(gusts=0), 0)
    winds = np.empty((*grid.shape, 2), np.float32)
    for rect in map(grid.region_rect, grid.regions_in(grid.rect)):
        winds[rect.slices] = blended(flow.read(rect), wind, part.island.wind.read(rect))
    full_m_s, codes = max(float(np.ceil(abs(winds).max())), 1.0), np.zeros((*layout.rect.shape, 3), np.uint8)
    winds *= np.array([1, -1 if layout.green_is_north else 1], np.float32) * 127 / full_m_s
    codes[..., :2] = layout.padded(np.rint(winds + 128).astype(np.uint8))
    green = "north" if layout.green_is_north else "south"
    return {"image": write_png(codes, name, stage), "full_m_s": full_m_s, "red": "east", "green": green}


def _meshes(world: World, stage: Stage, progress: Progress) -> dict[str, Any]:
    prototypes, prefabs = [], {}
    for prototype in tracked(world.prototypes, "Writing meshes", progress):
        id, levels = prototype.traits.id, read_levels(prototype)
        names = [f"meshes/plant-{id}{f'_lod{level}' * bool(level)}.glb" for level in range(len(levels))]
        for name, mesh in zip(names, levels, strict=True):
            stage.write(name, nodes_to_glb({id: mesh}))
        prototypes.append({**prototype.traits.model_dump(), "meshes": names})
    for prefab in world.kit.prefabs:
        nodes = {
            part.id: Mesh.joined([mesh_of(piece, world.kit)[0] for piece in pieces_of(part)]) for part in prefab.parts
        }
        prefabs[prefab.id] = f"meshes/prop-{prefab.id}.glb"
        stage.write(prefabs[prefab.id], nodes_to_glb(nodes))
    return {"prototypes": prototypes, "prefab_meshes": prefabs}
