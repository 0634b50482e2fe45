"""The palette of materials: what the ground looks like, and how it burns."""

import json
from functools import cache
from typing import Any, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from pyrelago import resources
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.art_paths import ArtPath
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import NamedRecord
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.core.record import Checksum, Colour, Record, optional, quantity
from pyrelago.world.terrain.fuels.models import fuel_model
from pyrelago.world.terrain.fuels.rothermel import fuel_behaviour
from pyrelago.world.terrain.fuels.standard_fuel import FuelMoisture, StandardFuel

MODELLED_FIELDS = ("spread_m_s", "wind_response", "burn_s", "flame_height_m")
"""The fields of a material that follow from its `standard_fuel`, if it has one."""


class GroundTexture(Record):
    """The images in the world's art folder that a material is drawn with."""

    colour: ArtPath = Field(description="sRGB. Its alpha, if it has one, is its height")
    normal: ArtPath | None = Field(None, description="A normal map. Its alpha, if it has one, is its roughness")
    tile_m: float = quantity(4.0, "Tile", 0.1, 1000, "m", help="The width of the ground that the images cover")
    green_down: bool = optional(False, "Whether the normal map is a DirectX one, with green down the image")
    regular: bool = optional(False, "Whether copies lie side by side, as paving must, and are not shifted and turned")
    in_place: bool = optional(False, "Whether an image was imported from where it lies, so that they outlast it")
    colour_checksum: Checksum | None = optional(None, "Of the colour image whose mean is the material's colour")

    @property
    def art_paths(self) -> list[str]:
        """The paths of its images."""
        return [self.colour, *filter(None, [self.normal])]


class Material(NamedRecord):
    """One kind of ground, with its colour and the way that it burns."""

    colour: Colour = "#808080"
    spread_m_s: float = quantity(
        0.0, "Spread", 0, 5, "m/s", help="Speed of the fire on level ground in calm air; 0 never burns", decimals=3
    )
    wind_response: float = quantity(
        1.0, "Wind gain", 0, 5, "s/m", help="What each m/s of wind at flame height adds to the head's speed, as a share"
    )
    burn_s: float = quantity(10.0, "Burn time", 1, 3600, "s", help="From catching to burnt out", decimals=0)
    flame_height_m: float = quantity(1.0, "Flames", 0, 50, "m", help="Height of the flames", decimals=1)
    smoke_yield: float = quantity(0.5, "Smoke", 0, 1, "×", help="Scales how many smoke volumes it gives off")
    ember_yield: float = quantity(0.0, "Embers", 0, 1, "×", help="Scales how many embers it throws")
    texture: GroundTexture | None = optional(None, "The team's own images, in place of its colour")
    standard_fuel: StandardFuel | None = optional(
        None, "The standard model that it burns as, which then sets its spread, wind response, burn time and flames"
    )

    @model_validator(mode="before")
    @classmethod
    def _follow_the_standard_fuel(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or fields.get("standard_fuel") is None:
            return fields
        try:
            fuel = StandardFuel.model_validate(fields["standard_fuel"])
        except ValidationError:
            return fields  # the field's own validation reports it, with its path
        return fields | _modelled_values(fuel)

    def replace(self, **changes: Any) -> Self:
        """Return a validated copy with some fields changed. Those that a standard fuel sets take no other value."""
        material = super().replace(**changes)
        for field in MODELLED_FIELDS:
            if material.standard_fuel and changes.get(field) not in (
                None,
                getattr(self, field),
                getattr(material, field),
            ):
                raise InputError(
                    f"{self.name!r} is standard fuel model {material.standard_fuel.code}, which sets its {field}. "
                    "Change its moisture, or make it a simple material."
                )
        return material

    @property
    def rgb(self) -> tuple[int, int, int]:
        """The colour as sRGB red, green and blue, each from 0 to 255."""
        red, green, blue = bytes.fromhex(self.colour[1:])
        return red, green, blue


def _modelled_values(fuel: StandardFuel) -> dict[str, float]:
    """Return the `MODELLED_FIELDS`. Rothermel's wind factor takes the place of a wind response."""
    behaviour = fuel_behaviour(fuel)
    values = behaviour.spread_m_s, 0.0, max(round(behaviour.residence_s, 1), 1.0), round(behaviour.flame_length_m, 2)
    return dict(zip(MODELLED_FIELDS, values, strict=True))


def standard_material(code: int, moisture: FuelMoisture | None = None) -> Material:
    """Return the material that burns as a standard fuel model does, or raise `InputError` for an unknown code."""
    model = fuel_model(code)
    return Material(
        name=model.name,
        colour=model.colour,
        smoke_yield=model.smoke_yield,
        ember_yield=model.ember_yield,
        standard_fuel=StandardFuel(code=model.code, moisture=moisture or FuelMoisture()),
    )


Palette = tuple[Material, ...]
"""A world's materials. The material layer holds indices into the palette."""
POWDER = Material(
    name="powder", colour="#33302e", spread_m_s=2.5, wind_response=0, burn_s=3, flame_height_m=0.6, smoke_yield=0.8
)
"""Gunpowder, which is added to a world's palette when the first powder trail is laid."""


@cache
def default_palette() -> Palette:
    """Return the materials that a new world starts with."""
    return tuple(Material(**fields) for fields in json.loads(resources.read_text("palettes/default.json")))


def material_index(palette: Palette, name: str) -> int:
    """Return the index in a palette of the material with this name, or raise `InputError`."""
    names = [material.name for material in palette]
    if name not in names:
        raise InputError(f"There is no material called {name!r}. The palette has {', '.join(names)}.")
    return names.index(name)


def material_table(palette: Palette, field: str) -> Array:
    """Return one field of every material, as an array that any material index is safe in. Unused entries are 0."""
    table = np.zeros(MAX_MATERIALS)
    table[: len(palette)] = [getattr(material, field) for material in palette]
    return table
