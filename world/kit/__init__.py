"""The frontier-town kit. A world takes its own copy of a prefab when one is first placed."""

from functools import cache

from pyrelago.world.kit import buildings, props
from pyrelago.world.prefab import Kit


@cache
def frontier_kit() -> Kit:
    built = buildings.saloon(), buildings.store(), buildings.barn(), buildings.house(), props.water_tower()
    return Kit((*built, props.fence(), props.hay(), props.wagon(), props.crates(), props.powder_keg()))
