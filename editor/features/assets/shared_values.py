"""What some species and prefabs have in common, for a form that edits them all."""

from collections.abc import Iterable, Sequence

from pyrelago.world.assets.burn_presets import BURN_PRESETS, BurnPreset
from pyrelago.world.assets.prefab import Part, Prefab
from pyrelago.world.model.species import Species, combustibility_of
from pyrelago.world.model.world import World


def shared_tags(tag_lists: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """Return the tags that are in each of one or more lists, in any letter case."""
    first, *others = tag_lists
    return tuple(tag for tag in first if all(tag.casefold() in map(str.casefold, other) for other in others))


def burn_values(world: World, assets: Sequence[Species | Prefab]) -> dict[str, list[float]]:
    """Return every value of each of a part's fire properties. Species have only a flammability."""
    parts = [part for asset in assets if isinstance(asset, Prefab) for part in asset.parts]
    values = {name: [getattr(part, name) for part in parts] for name in Part.quantities()}
    values["flammability"] += (combustibility_of(world, asset) for asset in assets if isinstance(asset, Species))
    return values


def shared_preset(world: World, assets: Sequence[Species | Prefab]) -> BurnPreset | None:
    """Return the preset that would change none of some assets, if there is one."""

    def fits(preset: BurnPreset, asset: Species | Prefab) -> bool:
        if isinstance(asset, Species):
            return combustibility_of(world, asset) == preset.flammability
        return all(
            getattr(part, name) == value for part in asset.parts for name, value in preset.part_fields(part).items()
        )

    return next((preset for preset in BURN_PRESETS if all(fits(preset, asset) for asset in assets)), None)
