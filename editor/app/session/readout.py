"""The status bar's text about the place or object under the mouse."""

import math

import numpy as np

from pyrelago.editor.scene.formatting import clock_text
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import changed_parts
from pyrelago.world.scenario.scenario import Wind
from pyrelago.world.terrain.surface import SEA_LEVEL_M, height_at


def object_readout(scene: Scene, index: int) -> str:
    """Return a line about an object: its fuel, and what the fire does to it."""
    placement = int(scene.part_layout.objects["placement"][index])
    parts, indices = changed_parts(scene.island.objects, scene.prefabs, [placement])
    row = parts.objects[index - indices[0]]
    outcomes = scene.outcomes
    facts = [scene.part_layout.id(index), f"flammability {row['flammability']:.2f}", f"fuel {row['fuel_s']:,.0f} s"]
    if text := _overlay_readout(scene, index):
        facts.append(text)
    elif scene.fire and outcomes is not None:
        events = scene.fire.burn.events
        caught_s = events.caught_s[index]
        fell_s = outcomes["fell_s"][index]
        facts.append(f"catches at {clock_text(caught_s)}" if caught_s < math.inf else "not reached")
        if math.isfinite(fell_s):
            facts.append(f"falls at {clock_text(fell_s)}")
        if intensity := events.intensities_at(scene.time_s, slice(index, index + 1))[0]:
            starved = ", short of air" if outcomes["vented_s"][index] > scene.time_s else ""
            facts.append(f"intensity {intensity:.2f}{starved}")
    return "  ·  ".join(facts)


def ground_readout(scene: Scene, point: Array) -> str:
    """Return a line about a point on the ground: its position, layers, wind and arrival time."""
    island = scene.ground
    x, _, z = point
    facts = [f"x {x:,.0f} m  z {z:,.0f} m"]
    cell = island.grid.cell_at(x, z)
    if island.is_hole(x, z):
        return f"{facts[0]}  ·  hole"
    if depth_m := island.water_depth_m(x, z):
        return f"{facts[0]}  ·  water {depth_m:,.1f} m deep  ·  level {height_at(island.surface, x, z):,.1f} m"
    if cell is None or (height_m := float(island.height.value(*cell))) <= SEA_LEVEL_M:
        return f"{facts[0]}  ·  sea"
    if text := _overlay_readout(scene, cell):
        return f"{facts[0]}  ·  {text}"
    index = int(island.material.value(*cell))
    wind = Wind.from_vector(*scene.winds_at(*np.array(cell)[:, None])[0].tolist())
    arrival_s = float(scene.fire.burn.layer.value(*cell)) if scene.fire else math.inf
    facts += [
        f"height {height_m:,.1f} m",
        scene.palette[index].name if index < len(scene.palette) else f"material {index}",
        f"flammability {float(island.flammability.value(*cell)):.2f}",
        f"wind {wind.speed_m_s:.1f} m/s toward {wind.bearing_deg:.0f}°",
        f"catches at {clock_text(arrival_s)}" if arrival_s < math.inf else "not reached",
    ]
    return "  ·  ".join(facts)


def _overlay_readout(scene: Scene, subject: int | tuple[int, int]) -> str:
    texts = (overlay.readout(scene, subject) for overlay in scene.active_overlays if overlay.readout)
    return next(filter(None, texts), "")
