"""What every target but `godot` has: `level.json`, the meshes, and the maps that a game's own fire needs."""

import io
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.fire.solver.result import Burn
from pyrelago.fire.solver.wind.flow_map import FlowMap, blend_painted_wind
from pyrelago.fire.solver.wind.weather import scenario_wind_at
from pyrelago.world.assets.meshes import nodes_to_glb, read_prototype_lods
from pyrelago.world.assets.piece_meshes import build_piece_mesh, pieces_of
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import checksum_of
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.io.raster.formats.exr import write_exr
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.terrain.surface import SEA_LEVEL_M

LEVEL_VERSION = 1
UNBURNT_S = 1e30
"""Stands for "never": engines' image importers and shaders do not all keep an infinity."""
HALF_UNBURNT_S = 65504.0
"""The largest half float: "never" for engines whose importers choose that format unless they are told not to."""
_LATEST_HALF = 65000.0
"""A time up to this is still below that once it is rounded to a half float."""
IslandJson = dict[str, Any]
"""An island, as `level.json` has it."""


class MapLayout(NamedTuple):
    """How an engine wants an island's maps."""

    rect: Rect
    """The island, and what is added to its south and east."""
    green_is_north: bool = False
    unburnt_s: float = UNBURNT_S

    def padded(self, values: Array, **how: Any) -> Array:
        """Unless told how, the edge repeats."""
        widths = [(0, side - had) for side, had in zip(self.rect.shape, values.shape, strict=False)]
        return np.pad(values, widths + [(0, 0)] * (values.ndim - 2), **how or {"mode": "edge"})


def island_entries(
    parts: Iterable[ExportedIsland],
    write: Callable[[ExportedIsland, StagingFolder, Progress], IslandJson],
    stage: StagingFolder,
    progress: Progress,
) -> list[IslandJson]:
    """Write each island's files, but for one that is carried over, whose entry is the previous export's."""

    @cache
    def previous() -> dict[str, IslandJson]:
        return {one["id"]: one for one in json.loads((stage.destination / stage.index).read_bytes())["islands"]}

    return [previous()[part.island.id] if part.is_carried else write(part, stage, progress) for part in parts]


def write_level(
    world: World,
    islands: list[IslandJson],
    stage: StagingFolder,
    progress: Progress,
    unburnt_s: float = UNBURNT_S,
    **more: object,
) -> None:
    level = {
        "format": "pyrelago-level",
        "format_version": LEVEL_VERSION,
        "sea_level_m": SEA_LEVEL_M,
        "unburnt_s": unburnt_s,
        "palette": [material.model_dump() for material in world.palette],
        "fire": world.fire.model_dump(),
        "presentation": world.presentation.model_dump(),
        "scenarios": [scenario.model_dump() for scenario in world.scenarios],
        "islands": islands,
        "prefabs": [prefab.model_dump(mode="json") for prefab in world.prefabs.entries],
        **_meshes(world, stage, progress),
        **more,
    }
    stage.write(stage.index, json.dumps(level, indent=2, ensure_ascii=False) + "\n")


def island_entry(
    part: ExportedIsland,
    layout: MapLayout,
    stage: StagingFolder,
    progress: Progress,
    arrival: Callable[[Array, str], IslandJson] | None = None,
) -> IslandJson:
    """Write its fire's maps. `arrival` writes one of those times under a stem, in place of a lone EXR."""
    island = part.island
    grid = island.grid
    flow = part.flow(progress)
    entry: IslandJson = {"id": island.id, "name": island.name, "origin": grid.origin}
    entry |= {"rows": grid.rows, "columns": grid.columns, "spacing_m": grid.spacing_m}
    entry["objects"] = [one.model_dump() for one in island.objects.placements]
    entry |= {name: {} for name in ("arrivals", "flows", "object_ignitions", "object_falls")}
    entry["combustion"] = _exr(layout.padded(_combustion(part), constant_values=0), f"{part.folder}/combustion", stage)
    usual = (*part.fires, *part.world.scenarios, Scenario(name="calm"))[0]
    entry["flow"] = _flow_map(part, flow, usual, layout, stage, f"{part.folder}/flow.png")
    for scenario, stem in part.fire_stems:
        name = scenario.name
        stem = stem if arrival else untiled(stem)
        burn = part.burn(scenario, progress)
        unit_s = _time_unit_s(burn.arrival) if layout.unburnt_s == HALF_UNBURNT_S else 1
        if unit_s > 1:
            stage.notes.append(
                f"{name} burns for over 18 hours on {island.name}, so its map is in units of {unit_s} s."
            )
        times = np.minimum(burn.arrival / np.float32(unit_s), np.float32(layout.unburnt_s))
        times = layout.padded(times, constant_values=layout.unburnt_s)
        path = f"{part.folder}/arrival-{stem}"
        entry["arrivals"][name] = (arrival(times, path) if arrival else _exr(times, path, stage)) | {"unit_s": unit_s}
        entry["flows"][name] = _flow_map(part, flow, scenario, layout, stage, f"{part.folder}/flow-{stem}.png")
        entry["object_ignitions"][name] = burn.objects
        entry["object_falls"][name] = _falls(burn)
    return entry


def untiled(stem: str) -> str:
    """Unreal takes an x, y, u or v before a number, even a negative one, for a tile's. No stem has an underscore."""
    return re.sub(r"([xyuv]-?)(?=\d)", r"\1_", stem)


def write_png(values: Array, name: str, stage: StagingFolder) -> str:
    """It is encoded in memory, so that a failed write is Python's own error."""
    encoded = io.BytesIO()
    Image.fromarray(values).save(encoded, "png", compress_level=3)
    stage.write(name, encoded.getvalue())
    return name


def write_mesh(nodes: Mapping[str, Mesh], name: str, stage: StagingFolder) -> None:
    """The first release wrote a mesh without normals, and kept no checksum. That file is no edit, and may go."""
    stage.write(name, nodes_to_glb(nodes, normals=True))
    if name in stage.previous.files and stage.previous.files[name] is None:
        stage.previous.files[name] = checksum_of(nodes_to_glb(nodes, normals=False))


def _time_unit_s(arrival_s: Array) -> int:
    """The least power of two by which the latest time, divided, stays clear of "never" in a half float."""
    latest_s = float(arrival_s.max(where=np.isfinite(arrival_s), initial=_LATEST_HALF))
    return 1 << math.ceil(math.log2(latest_s / _LATEST_HALF))


def _exr(values: Array, stem: str, stage: StagingFolder) -> dict[str, Any]:
    write_exr(stage.path_for(f"{stem}.exr"), np.atleast_3d(values))
    return {"image": f"{stem}.exr", "type": "float32", "channels": np.atleast_3d(values).shape[2]}


def _falls(burn: Burn) -> dict[str, float]:
    parts = burn.events.parts
    fell_s = burn.events.burn_states["fell_s"]
    return {parts.id(at): float(fell_s[at]) for at in np.flatnonzero(np.isfinite(fell_s)).tolist()}


def _combustion(part: ExportedIsland) -> Array:
    island = part.island
    fuels = part.conditions.fuels
    table = np.column_stack([fuels[name] for name in ("spread_m_s", "wind_response", "burn_s")]).astype(np.float32)
    values = table[island.material.read()]
    values[..., 0] *= island.flammability.read() * (island.height.read() > SEA_LEVEL_M)
    return np.asarray(values)


def _flow_map(
    part: ExportedIsland, flow: FlowMap, scenario: Scenario, layout: MapLayout, stage: StagingFolder, name: str
) -> dict[str, Any]:
    """The wind at the start, without gusts. `(code − 128) / 127` is its share of `full_m_s`, so calm is exactly 0."""
    grid = part.island.grid
    wind = scenario_wind_at(part.world.fire, scenario.replace(gusts=0), 0)
    winds = np.empty((*grid.shape, 2), np.float32)
    for rect in map(grid.region_rect, grid.regions_in(grid.rect)):
        winds[rect.slices] = blend_painted_wind(flow.read(rect), wind, part.island.wind.read(rect))
    full_m_s = max(float(np.ceil(abs(winds).max())), 1.0)
    codes = np.zeros((*layout.rect.shape, 3), np.uint8)
    winds *= np.array([1, -1 if layout.green_is_north else 1], np.float32) * 127 / full_m_s
    codes[..., :2] = layout.padded(np.rint(winds + 128).astype(np.uint8))
    green = "north" if layout.green_is_north else "south"
    return {"image": write_png(codes, name, stage), "full_m_s": full_m_s, "red": "east", "green": green}


def _meshes(world: World, stage: StagingFolder, progress: Progress) -> dict[str, Any]:
    prototypes = []
    prefabs = {}
    for prototype in track_progress(world.prototypes, "Writing meshes", progress):
        id = prototype.traits.id
        levels = read_prototype_lods(prototype)
        names = [f"meshes/plant-{id}{f'_lod{level}' * bool(level)}.glb" for level in range(len(levels))]
        for name, mesh in zip(names, levels, strict=True):
            write_mesh({id: mesh}, name, stage)
        prototypes.append({**prototype.traits.model_dump(), "meshes": names})
    for prefab in world.prefabs.entries:
        nodes = {
            part.id: Mesh.concatenate([build_piece_mesh(piece, world.prefabs)[0] for piece in pieces_of(part)])
            for part in prefab.parts
        }
        prefabs[prefab.id] = f"meshes/prop-{prefab.id}.glb"
        write_mesh(nodes, prefabs[prefab.id], stage)
    return {"prototypes": prototypes, "prefab_meshes": prefabs}
