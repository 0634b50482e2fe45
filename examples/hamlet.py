"""The tutorial's level, from a script. Run tutorial_files.py first, in the same folder."""

from pyrelago.editor.export import export_level
from pyrelago.fire import burn
from pyrelago.world import (
    Brush,
    Ignition,
    Mask,
    Pathway,
    Placement,
    Scenario,
    Wind,
    fill_plants,
    heightmap_world,
    import_model,
    lay_path,
    paint,
    place_objects,
    save_world,
    scatter,
    sculpt,
    settle_object,
)

SITE = [(640, 800), (760, 800)]

world = heightmap_world("hills.png", range_m=(-45, 52))
world = sculpt(world, "flatten", SITE, Brush(size_m=140, falloff=60), metres=9)
world = paint(world, "material", "dry-grass", SITE, Brush(size_m=140), mask=Mask(most_slope_deg=20))
world = lay_path(world, Pathway(name="high street", points=[(540, 860), (640, 812), (760, 812), (860, 760)]))

houses = [Placement(name=f"house-{n}", prefab="house", east_m=680 + 9 * n, south_m=800) for n in range(4)]
world = place_objects(world, [*houses, Placement(name="barn", prefab="barn", east_m=725, south_m=796)])
world = settle_object(world, "barn")

world = fill_plants(import_model(world, "plant", "cypress.obj"))
world = scatter(world, {"cypress": 3, "bush": 1}, [(640, 828), (760, 828)], Brush(size_m=20), per_hectare=200)

breeze = Wind(speed_m_s=5, bearing_deg=90)
world = world.with_scenario(Scenario(name="grassfire", ignitions=[Ignition(x=640, z=790)], wind=breeze))
world = world.with_scenario(Scenario(name="arson", ignitions=[Ignition(x=725, z=796, radius_m=6)], wind=breeze))
world = world.with_settings(light_budget=32)

for scenario in world.scenarios:
    fire = burn(world, scenario, until_s=300)
    alight = sorted({id.split("/")[0] for id in fire.objects})
    print(f"{scenario.name}: after five minutes, {fire.burned_area_m2 / 10_000:.1f} ha and {', '.join(alight)}")

save_world(world, "hamlet")
export_level(world, "hamlet-game", "godot")
