"""An island that is made of modifiers alone: stamps, erosion, a lake, a river and a road, over a level sea floor."""

import pyrelago.world as pw
from pyrelago.fire import burn

EVERYWHERE = [(0, 350), (1400, 350), (1400, 1050), (0, 1050)]
WIDE = pw.Brush(size_m=1000, falloff=0)
SHORE = [(700, 735), (750, 700), (815, 690), (850, 750), (800, 775), (765, 815), (715, 790)]
COURSE = [(765, 780), (790, 880), (720, 970), (760, 1080), (700, 1350)]
ROUTE = [(420, 880), (600, 900), (760, 930), (900, 900), (1020, 800)]

world = pw.sculpt(pw.flat_world(1400), "flatten", EVERYWHERE, WIDE, metres=-45)
world = pw.add_stamp(world, "mesa", 700, 700, name="plain", width_m=1550, height_m=62, fade=50)
world = pw.add_stamp(world, "peak", 600, 500, name="mountain", width_m=760, height_m=190)
world = pw.add_stamp(world, "ridge", 930, 580, name="spur", width_m=520, height_m=70, turn_deg=70)
world = pw.put_modifier(world, pw.Erosion(name="weather", east_m=700, south_m=560, width_m=1200, depth_m=1100))

world = pw.paint(world, "material", "pine-forest", EVERYWHERE, WIDE, mask=pw.Mask(lowest_m=24, highest_m=85))
world = pw.paint(world, "material", "rock", EVERYWHERE, WIDE, mask=pw.Mask(least_slope_deg=36))
world = pw.paint(world, "material", "sand", EVERYWHERE, WIDE, mask=pw.Mask(highest_m=1.5))
world = pw.fill_plants(world)

world = pw.put_modifier(world, pw.Lake(name="tarn", points=SHORE))
world = pw.put_modifier(world, pw.River(name="beck", points=COURSE, width_m=10))
world = pw.lay_path(world, pw.Pathway(name="road", points=ROUTE))

breeze = pw.Wind(speed_m_s=4, bearing_deg=90)
scenario = pw.Scenario(name="west bank", ignitions=[pw.Ignition(x=650, z=1010)], wind=breeze)
world = world.with_scenario(scenario)
print(f"After five minutes {burn(world, scenario, until_s=300).burned_area_m2 / 10_000:.1f} ha have burnt.")
pw.save_world(world, "valley")
