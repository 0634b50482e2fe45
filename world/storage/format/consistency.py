"""The checks that a world of any format must pass when it is opened."""

from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import check_assemblies, needed_assemblies
from pyrelago.world.objects.lines import check_lines
from pyrelago.world.objects.markers import check_markers
from pyrelago.world.scenario.zones import check_zones


def check_world_contents(world: World) -> None:
    """Raise `InputError` for anything that is off its island, past a limit, or at odds with what it refers to."""
    check_assemblies(world.assemblies, world.prefabs)
    for island in world.islands:
        extent_m = island.grid.extent_m
        needed_assemblies(world.assemblies, (instance.assembly for instance in island.instances.values()))
        island.objects.check(world.prefabs, extent_m)
        island.stack.check(world.palette, extent_m)
        check_zones(island.zones, extent_m)
        check_markers(island.markers, extent_m)
        check_lines(island.lines, world.prefabs, extent_m)
