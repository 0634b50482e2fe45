"""A forest fire that chases the player down a trail to the beach, and spares the village in 95 runs of 100.

Give it an elevation file. It was laid out on the SRTM tile N44W072.hgt, the White Mountains of New Hampshire.
"""

import sys

from pyrelago import world as pw
from pyrelago.editor.checks import check_world
from pyrelago.editor.export import export_level

TRAIL = [(290, 520), (230, 535), (170, 510), (110, 525), (50, 520)]
SHORE = [(35, 380), (35, 820)]
VILLAGE = [(85, 760), (135, 760)]

world = pw.heightmap_world(sys.argv[1], width_m=1200, range_m=(1, 90))
world = pw.paint(world, "material", "pine-forest", [(130, 510), (380, 510)], pw.Brush(size_m=280, falloff=30))
world = pw.sculpt(world, "flatten", SHORE, pw.Brush(size_m=170, falloff=75), metres=0.8)
world = pw.sculpt(world, "flatten", [(0, 380), (0, 820)], pw.Brush(size_m=70, falloff=70), metres=-2)
world = pw.paint(world, "material", "sand", SHORE, pw.Brush(size_m=60, falloff=20))
world = pw.lay_path(world, pw.Pathway(name="trail", points=TRAIL, width_m=3))

# Embers cross any break. So the village also lies to the side of the wind, and stands on bare earth.
world = pw.sculpt(world, "flatten", VILLAGE, pw.Brush(size_m=150, falloff=60), metres=3)
world = pw.paint(world, "material", "green-grass", VILLAGE, pw.Brush(size_m=110, falloff=0))
world = pw.paint(world, "material", "dirt", VILLAGE, pw.Brush(size_m=64))
ring = [(30, 702), (130, 700), (190, 732), (190, 788), (130, 820), (30, 818)]
world = pw.lay_path(world, pw.Pathway(name="firebreak", points=ring, width_m=24, level=0))
houses = [(85 + 12 * step, z, turn) for step in range(5) for z, turn in ((750, 0), (770, 180))]
world = pw.place_objects(
    world,
    [
        pw.Placement(name=f"house-{number}", prefab="house", east_m=x, south_m=z, turn_deg=turn)
        for number, (x, z, turn) in enumerate(houses, 1)
    ],
)
world = pw.fill_plants(world, seed=4)

world = pw.put_zone(world, pw.Zone(name="village", points=[(75, 740), (145, 740), (145, 780), (75, 780)]))
for name, (x, z) in {"camp": TRAIL[0], "bend": TRAIL[2], "forest's edge": (75, 522)}.items():
    world = pw.put_zone(world, pw.Zone(name=name, points=[(x, z - 12), (x, z + 12)], route=True, width_m=10))
world = pw.put_zone(world, pw.Zone(name="beach", points=[(40, 500), (40, 540)], route=True))

chase = pw.Scenario(
    name="chase",
    ignitions=[pw.Ignition(x=320, z=470, to=(320, 570), reach_m=380)],
    wind=pw.Wind(speed_m_s=14, bearing_deg=275),
    dryness=1.5,
    gusts=0.3,
    variation=pw.Variation(runs=100, speed_range_m_s=2, bearing_range_deg=12),
    rules=[
        pw.Reached(place="camp", from_s=5, to_s=40),
        pw.Reached(place="bend", from_s=40, to_s=150),
        pw.Reached(place="forest's edge", from_s=70, to_s=240),
        pw.StaysCool(place="beach", for_s=300),
        pw.Survives(place="village"),
    ],
)
world = world.with_scenario(chase)

for result in check_world(world):
    print("ok  " if result.passed else "FAIL", f"{result.subject}. {result.message}")
pw.save_world(world, "chase")
export_level(world, "chase-game")
