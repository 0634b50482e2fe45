"""Opening an island and reading all its ground: with 200 modifiers, and with the same ground as a plain base."""

import statistics
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.modifiers import crowded_island
from benchmarks.timing import seconds
from pyrelago.world import World, open_world, save_world
from pyrelago.world.core.layer import LAYER_KINDS
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.core.ground import Ground
from pyrelago.world.objects.island_objects import IslandObjects

ROUNDS = 7


def flattened(world: World) -> World:
    island = world.island()
    base = Ground(island.grid, {name: island.layers[name] for name in LAYER_KINDS}, island.plants)
    objects = IslandObjects(one.replace(clears=False) for one in island.objects.placements)
    return replace(world, islands=(Island(island.id, island.name, base, objects=objects),))


def read_all(folder: Path) -> None:
    island = open_world(folder).island()
    for regions in (island.plants.chunks, *(layer.regions for layer in island.layers.values())):
        for region in regions.values():
            region.read()


def main() -> None:
    world = crowded_island()
    with tempfile.TemporaryDirectory() as temporary:
        folders = Path(temporary, "modified"), Path(temporary, "plain")
        save_world(world, folders[0])
        save_world(flattened(world), folders[1])
        rounds = [[seconds(partial(read_all, folder)) for folder in folders] for _ in range(ROUNDS)]
    modified_s, plain_s = map(statistics.median, zip(*rounds, strict=True))
    print(f"With 200 modifiers {modified_s:.2f} s, and as a plain base {plain_s:.2f} s: {modified_s / plain_s:.2f}×")


if __name__ == "__main__":
    main()
