"""The frontier-town kit. A world takes its own copy of a prefab when one is first placed."""

from functools import cache

from pyrelago.world.assets.kit import buildings, props
from pyrelago.world.assets.prefab import PrefabLibrary


@cache
def frontier_kit() -> PrefabLibrary:
    built = buildings.saloon(), buildings.store(), buildings.barn(), buildings.house(), props.water_tower()
    return PrefabLibrary((*built, props.fence(), props.hay(), props.wagon(), props.crates(), props.powder_keg()))
