"""The town, a forested island and ever more objects, each beside a baseline. Every time includes all the set-up."""

from dataclasses import replace

import numpy as np

from benchmarks.islands import lit
from benchmarks.timing import medians, seconds
from pyrelago.fire import burn
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.fire.solver.solve import load_kernels
from pyrelago.world import Ignition, Scenario, World, demo_world, flat_world
from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.core.region import Region
from pyrelago.world.generate.scatter import BLOCK_M, scatter_block
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.scenario import WindKey
from pyrelago.world.vegetation.built_in_species import BUILT_IN_SPECIES, build_variants
from pyrelago.world.vegetation.plants import Plants, pack_into_chunks


def cold_s(world: World, scenario: Scenario) -> float:
    """Objects that are new to it leave the solver nothing that an earlier run has laid out."""
    island = lit_islands(world, scenario)[0]
    fresh = replace(
        world.with_island(replace(island, objects=IslandObjects(island.objects.placements))),
        prefabs=replace(world.prefabs),
    )
    return seconds(lambda: burn(fresh, scenario))


def the_town() -> None:
    world = demo_world()
    scenario = world.scenario("town")
    meadow = flat_world(1024)
    in_memory = [region.read() for region in lit_islands(world, scenario)[0].regions()]
    story = burn(world, scenario).events
    town, baseline = medians(
        lambda: cold_s(world, scenario), lambda: seconds(lambda: burn(meadow, lit(512, 512))), rounds=15
    )
    counts = f"{len(story.parts)} objects, {story.peak[1]} alight at once"
    print(f"The town, {counts}: {1000 * town:.0f} ms, {town / baseline:.1f}× a square km of grass")
    del in_memory


def a_forested_island() -> None:
    world = flat_world(4096, material="pine-forest")
    island = world.island().with_values(
        height=100 + 45 * noise_over_rect(world.island().grid.rect, 300, seed=1, octaves=5)
    )
    growth = {"pine-forest": {"spruce": 130, "pine": 80, "fern": 200}}
    blocks = (
        scatter_block(island, block, growth, world.palette, 0) for block in np.ndindex((round(4096 / BLOCK_M),) * 2)
    )
    plants = Plants({key: Region.from_array(records) for block in blocks for key, records in pack_into_chunks(block)})
    floor = replace(world.with_island(island), fire=world.fire.replace(ground_embers_ha=0))
    wood = replace(
        world.with_island(island.with_plants(plants)),
        prototypes=tuple(one for name in BUILT_IN_SPECIES for one in build_variants(name, 0)),
    )
    steady = lit(2048, 2048, 8, 70)
    keys = [
        WindKey(time_s=900 * step, speed_m_s=6 + 6 * (step % 2), bearing_deg=70 * step % 360) for step in range(1, 20)
    ]
    changing = steady.replace(wind_keys=keys, gusts=0.3)
    result = burn(wood, changing)
    whole, baseline = medians(
        lambda: seconds(lambda: burn(wood, changing)), lambda: seconds(lambda: burn(floor, steady)), rounds=5
    )
    counts = f"{result.burned_cells:,} cells, {plants.count:,} plants, {len(result.events.ember_flights):,} embers"
    print(f"A forested island, {counts}: {whole:.2f} s, {whole / baseline:.1f}× its bare floor in a steady wind")


def streets(count: int) -> tuple[World, Scenario]:
    """Streets of 20 houses on bare dirt, each lit at its windward end."""
    world = flat_world(4096, material="dirt")
    places = [(200 + street % 10 * 220, 200 + street // 10 * 30) for street in range(count)]
    lots = [(x + 9 * lot, z) for x, z in places for lot in range(20)]
    houses = (
        Placement(name=f"house-{number}", prefab="house", east_m=x, south_m=z) for number, (x, z) in enumerate(lots)
    )
    scenario = lit(0, 0, 8, 100).replace(ignitions=[Ignition(x=x - 3.5, z=z, radius_m=2) for x, z in places])
    return world.with_objects(world.island(), IslandObjects(tuple(houses)), frontier_kit().entries), scenario


def ever_more_objects() -> None:
    towns = [streets(count) for count in (3, 30, 300)]
    burnt = [len(burn(*town).objects) for town in towns]
    times_s = medians(*(lambda town=town: cold_s(*town) for town in towns))
    for count, time_s, before_s in zip(burnt, times_s, [None, *times_s], strict=False):
        print(
            f"{count:,} objects burnt: {1000 * time_s:.0f} ms"
            + (f", {time_s / before_s:.1f}× a tenth as many" if before_s else "")
        )


if __name__ == "__main__":
    load_kernels()
    the_town()
    a_forested_island()
    ever_more_objects()
