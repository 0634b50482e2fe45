"""Planting one plant at an exact place."""

import numpy as np

from pyrelago.world.edits.brushes.plant_sites import PlantMix, random_plants
from pyrelago.world.model.spared_plants import with_plants_shown
from pyrelago.world.model.world import World
from pyrelago.world.vegetation.plants import check_plant_count, pack_into_chunks


def add_plant(world: World, island_id: str, species: str, east_m: float, south_m: float) -> World:
    """Return the world with one more plant, at its species' height. Its variant and turn differ from the last one's."""
    world, mix = PlantMix.from_weights(world, {species: 1})
    island = world.island_with_id(island_id)
    count = island.base.plants.count
    check_plant_count(count + 1)
    position = np.clip((east_m, south_m), 0, island.grid.extent_m)
    plant = random_plants(position[:1], position[1:], mix, 0, np.random.default_rng(count))
    new = list(pack_into_chunks(plant))
    return world.with_island(with_plants_shown(island.with_plants(island.base.plants.with_added(new)), new))
