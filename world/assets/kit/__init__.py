"""The built-in kit of frontier-town prefabs. A world takes its own copy of a prefab when one is first placed."""

from functools import cache

from pyrelago.world.assets.kit import buildings, props
from pyrelago.world.assets.prefab import PrefabLibrary


@cache
def frontier_kit() -> PrefabLibrary:
    """Return the library of built-in buildings and props."""
    large = buildings.saloon(), buildings.store(), buildings.barn(), buildings.house(), props.water_tower()
    small = props.fence(), props.hay(), props.wagon(), props.crates(), props.powder_keg()
    for_lines = props.stone_wall(), props.hedge(), props.lamp_post(), props.powder_trail()
    return PrefabLibrary((*large, *small, *for_lines))
