"""A town of 500 buildings and props that burns down, yet stays within the particle pool from any of its streets."""

import random

from pyrelago import world as pw
from pyrelago.editor.checks import check_world
from pyrelago.editor.export import export_level

WEST_M = 100
NORTH_M = 200
LOT_M = 20
BLOCK_M = 64
STREETS = 5
LOTS = 25
EAST_M = WEST_M + (LOTS - 1) * LOT_M
SOUTH_M = NORTH_M + (STREETS - 1) * BLOCK_M

# A fast front lights a whole street at once. So the grass is damp, the wind is light, and the lots are wide.
world = pw.fill(pw.flat_world(680, material="green-grass"), "flammability", 0.5, (0, 0))
streets = [
    pw.Pathway(name=f"street {number}", points=[(WEST_M - 30, z), (EAST_M + 30, z)], width_m=10)
    for number, z in enumerate(range(NORTH_M, SOUTH_M + 1, BLOCK_M), 1)
]
streets += [
    pw.Pathway(name=f"{side} lane", points=[(x, NORTH_M), (x, SOUTH_M)])
    for side, x in (("west", WEST_M - 16), ("east", EAST_M + 16))
]
for street in streets:
    world = pw.lay_path(world, street)

choose = random.Random(1).choice
lots = []
for z in range(NORTH_M, SOUTH_M + 1, BLOCK_M):
    for x in range(WEST_M, EAST_M + 1, LOT_M):
        for side, turn in ((-1, 0), (1, 180)):
            lots.append((choose(["house", "house", "house", "store"]), x, z + 14 * side, turn))
            lots.append((choose(["hay", "crates", "wagon", "fence"]), x + 4, z + 23 * side, 90))
world = pw.place_objects(
    world,
    [
        pw.Placement(name=f"{prefab}-{number}", prefab=prefab, east_m=x, south_m=z, turn_deg=turn)
        for number, (prefab, x, z, turn) in enumerate(lots, 1)
    ],
)
world = pw.fill_plants(world)

blaze = pw.Scenario(
    name="blaze",
    ignitions=[pw.Ignition(x=WEST_M - 8, z=NORTH_M - 20, to=(WEST_M - 8, SOUTH_M + 20))],
    wind=pw.Wind(speed_m_s=2, bearing_deg=90),
    variation=pw.Variation(runs=20),
    rules=[pw.PoolHolds(place=street.name, share_percent=100) for street in streets],
)
world = world.with_scenario(blaze)

for result in check_world(world):
    print("ok  " if result.passed else "FAIL", f"{result.subject}. {result.message}")
pw.save_world(world, "town")
export_level(world, "town-game")
