"""What there is to say about one place on the island, for the status bar."""

import math

from pyrelago.editor.session.playhead import clock_text
from pyrelago.editor.session.scene import Scene
from pyrelago.world.arrays import Array
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.scenario import Wind


def readout(scene: Scene, point: Array) -> str:
    island, (x, _, z) = scene.ground, point
    facts = [f"x {x:,.0f} m  z {z:,.0f} m"]
    cell = island.grid.cell_at(x, z)
    if cell is None or (height_m := float(island.height.value(*cell))) <= SEA_LEVEL_M:
        return f"{facts[0]}  ·  sea"
    index = int(island.material.value(*cell))
    wind = Wind.from_vector(*scene.scenario.wind.under(island.wind.value(*cell)))
    arrival_s = float(scene.fire.burn.layer.value(*cell)) if scene.fire else math.inf
    facts += [
        f"height {height_m:,.1f} m",
        scene.palette[index].name if index < len(scene.palette) else f"material {index}",
        f"flammability {float(island.flammability.value(*cell)):.2f}",
        f"wind {wind.speed_m_s:.1f} m/s toward {wind.bearing_deg:.0f}°",
        f"catches at {clock_text(arrival_s)}" if arrival_s < math.inf else "not reached",
    ]
    return "  ·  ".join(facts)
