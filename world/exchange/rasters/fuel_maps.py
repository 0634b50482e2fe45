"""Importing a map of standard fuel models as an island's materials."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.exchange.base_values import base_values_for
from pyrelago.world.exchange.rasters.aligning import align_raster, fit_materials
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING
from pyrelago.world.io.raster.fitting.alignment import Alignment
from pyrelago.world.io.raster.layers.fuel_codes import decode_fuel_codes
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.io.raster.tiles.mosaic import TileOptions
from pyrelago.world.model.fuel_materials import fuel_indices, with_fuel_materials
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Ignition, Scenario, Wind
from pyrelago.world.terrain.fuels.models import fuel_models
from pyrelago.world.terrain.fuels.standard_fuel import FuelMoisture
from pyrelago.world.terrain.palette import Palette, material_table
from pyrelago.world.terrain.surface import SEA_LEVEL_M, water_cover

_FIRST_SCENARIO = Scenario(name="fire", wind=Wind(speed_m_s=5, bearing_deg=90))
_CLEAR_SIDES = (64, 32, 16, 8, 4, 2, 1)
"""The sides, in samples, of the squares of unbroken fuel that are looked for in turn, for the first ignition."""


class FuelMap(NamedTuple):
    """The part of a fuel map that lies on an island."""

    codes: Array
    """Each pixel's model, or `KEEP_EXISTING`."""
    alignment: Alignment
    cells: dict[int, int]
    """How many pixels each model has, by its code."""

    @classmethod
    def read(
        cls, raster: Raster, island: Island, channel: str | int | None, stretch: bool, keep_voids: bool, warn: Warn
    ) -> "FuelMap":
        """Place a raster on an island, and read and check its codes there."""
        for note in raster.notes:
            warn(note)
        raster, alignment = align_raster(raster, island, stretch, 0, warn)
        codes = decode_fuel_codes(raster, channel, keep_voids, warn)
        used, counts = np.unique(codes[codes != KEEP_EXISTING], return_counts=True)
        return cls(codes, alignment, dict(zip(used.tolist(), counts.tolist(), strict=True)))

    def material_indices(self, palette: Palette) -> Array:
        """Return each pixel's index into a palette that has all the map's models, or `KEEP_EXISTING`."""
        table = np.full(max(fuel_models()) + 2, KEEP_EXISTING, np.int16)  # `KEEP_EXISTING` indexes the last
        for code, index in fuel_indices(palette).items():
            table[code] = index
        return table[self.codes]


def import_fuel(
    world: World,
    file: Path | str,
    *,
    island: str | None = None,
    moisture: FuelMoisture | Sequence[float] | None = None,
    keep_voids: bool = False,
    raw: str | None = None,
    channel: str | int | None = None,
    stretch: bool = False,
    y_from: str | None = None,
    overlap: int | None = None,
    one_tile: bool = False,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with a map of Anderson 13 or Scott and Burgan 40 codes as an island's materials.

    The palette gains a material for each model that it lacks, and a world with no scenario gains one that is lit on the
    fuel. `moisture` may be five percentages. The options are those of `pyrelago import WORLD fuel`.
    """
    if moisture is not None and not isinstance(moisture, FuelMoisture):
        moisture = moisture_from_percentages(moisture)
    target = world.island(island).evaluated(progress)
    with open_raster(Path(file), raw, TileOptions(y_from, overlap, one_tile), progress) as raster:
        progress("Reading", 0.0)
        fuel_map = FuelMap.read(raster, target, channel, stretch, keep_voids, warn)
    edited = with_fuel_materials(world, fuel_map.cells, moisture)
    warn_of_damp_fuels(edited.palette, fuel_map, warn)
    progress("Resampling", 0.0)
    values = fit_materials(fuel_map.material_indices(edited.palette), fuel_map.alignment, target, edited.palette)
    progress("Resampling", 0.5)
    edited = edited.with_island(target.with_values(material=base_values_for(target, "material", values, warn)))
    fuelled = edited.island_with_id(target.id).evaluated(progress)
    _warn_of_stranded_ignitions(edited, fuelled, warn)
    if not edited.scenarios and (ignition := _central_ignition(fuelled, edited.palette)):
        return edited.with_scenario(_FIRST_SCENARIO.replace(ignitions=[ignition]))
    return edited


def moisture_from_percentages(percentages: Sequence[float | str]) -> FuelMoisture:
    """Return the moisture of five numbers or their texts, in the order of `--moisture`, or raise `InputError`."""
    quantities = FuelMoisture.quantities()
    usage = "Give five percentages, for 1 h, 10 h, 100 h, live herbaceous and live woody fuel, such as 6,8,10,75,60."
    try:
        values = dict(zip(quantities, map(float, percentages), strict=True))
    except (TypeError, ValueError) as error:
        raise InputError(f"The moisture cannot be read. {usage}") from error
    for name, quantity in quantities.items():
        if not quantity.low <= values[name] <= quantity.high:
            raise InputError(
                f"The {quantity.title.lower()} moisture is {values[name]:g}%, and must be from {quantity.low:g} to "
                f"{quantity.high:g}%. {usage}"
            )
    return FuelMoisture(**values)


def warn_of_damp_fuels(palette: Palette, fuel_map: FuelMap, warn: Warn) -> None:
    """Warn of the map's models that have fuel, and are too damp in this palette to carry fire."""
    indices = fuel_indices(palette)
    models = (fuel_models()[code] for code in fuel_map.cells if not palette[indices[code]].spread_m_s)
    if labels := [model.label for model in models if model.is_burnable]:
        warn(f"At this moisture no fire spreads in {', '.join(labels)}.")


def _warn_of_stranded_ignitions(world: World, island: Island, warn: Warn) -> None:
    """Warn of each scenario's first point ignition that now lies on a standard fuel that does not burn."""
    for scenario in world.scenarios:
        for ignition in scenario.ignitions:
            cell = island.grid.cell_at(ignition.x, ignition.z)
            if cell is None or ignition.kind != "point" or ignition.on:
                continue
            index = int(island.material.value(*cell))
            if index < len(world.palette) and (ground := world.palette[index]).standard_fuel and not ground.spread_m_s:
                warn(
                    f"The ignition of {scenario.name!r} at ({ignition.x:.0f}, {ignition.z:.0f}) is now on "
                    f"{ground.name}, which does not burn. Move it."
                )
                break


def _central_ignition(island: Island, palette: Palette) -> Ignition | None:
    """Return an ignition in the wide stretch of fuel that is nearest to the island's middle, or None if none burns."""
    height = island.height.read()
    burns = (material_table(palette, "spread_m_s") > 0)[island.material.read()] & (height > SEA_LEVEL_M)
    burns &= (island.flammability.read() > 0) & (water_cover(island.water.read(), height, island.holes.read()) == 0)
    for side in _CLEAR_SIDES:
        rows, columns = (length // side for length in burns.shape)
        is_clear = burns[: rows * side, : columns * side].reshape(rows, side, columns, side).all((1, 3))
        if is_clear.any():
            middles = np.argwhere(is_clear) * side + side // 2
            nearest = np.linalg.norm(middles - np.divide(burns.shape, 2), axis=1).argmin()
            x, z = island.grid.position(*middles[nearest].tolist())
            return Ignition(x=x, z=z)
    return None
