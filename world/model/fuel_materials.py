"""Putting standard fuel models in a world's palette."""

from collections.abc import Collection

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.core.record import unused_name
from pyrelago.world.model.world import World
from pyrelago.world.terrain.fuels.standard_fuel import FuelMoisture
from pyrelago.world.terrain.palette import Material, Palette, standard_material


def fuel_indices(palette: Palette) -> dict[int, int]:
    """Return, by each standard model's code, the index of the palette's first material that burns as it."""
    materials = reversed(list(enumerate(palette)))
    return {material.standard_fuel.code: index for index, material in materials if material.standard_fuel}


def new_fuel_material(palette: Palette, code: int, moisture: FuelMoisture | None) -> Material:
    """Return a standard model's material, under a name that the palette does not have."""
    material = standard_material(code, moisture)
    return material.replace(name=unused_name(material.name, (other.name for other in palette), str.casefold))


def with_fuel_materials(world: World, codes: Collection[int], moisture: FuelMoisture | None) -> World:
    """Return the world with a material for each of these models.

    One that it has already keeps its name and look, and takes the moisture if one is given.
    """
    indices = fuel_indices(world.palette)
    if (excess := len(world.palette) + len(set(codes) - indices.keys()) - MAX_MATERIALS) > 0:
        raise InputError(
            f"The palette has {len(world.palette)} materials, and has no room for the new fuel models: the limit is "
            f"{MAX_MATERIALS}. Remove {excess} first."
        )
    usual = moisture or palette_moisture(world.palette)
    for code in sorted(codes):
        material = new_fuel_material(world.palette, code, usual)
        if code not in indices:
            world = world.with_material(material)
        elif moisture:
            world = world.with_material(world.palette[indices[code]].replace(standard_fuel=material.standard_fuel))
    return world


def palette_moisture(palette: Palette) -> FuelMoisture:
    """Return the moisture that most of a palette's standard fuels have, or the default if it has none."""
    moistures = [material.standard_fuel.moisture for material in palette if material.standard_fuel]
    return max(moistures, key=moistures.count, default=FuelMoisture())
