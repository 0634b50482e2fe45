"""The textures of the ground's materials, as the add-on's scenery/ground.gd reads them."""

from typing import Any

from pyrelago.world.assets.ground.images import GroundSource, read_source, source_checksum
from pyrelago.world.assets.ground.patterns import pattern_of
from pyrelago.world.terrain.palette import Material

_REGULAR, _SHIFTED, _TURNED = range(3)
"""How the copies of a texture are laid, as ground_textures.gdshaderinc numbers it."""


def material_data(index: int, material: Material, source: GroundSource) -> dict[str, Any]:
    """Return which texture a material has, and how that is laid."""
    laying = material.texture or pattern_of(material)
    turns = material.texture or pattern_of(material).turns
    return {
        "index": index,
        "texture": source_checksum(source),
        "is_own": material.texture is not None,
        "tile_m": float(laying.tile_m),
        "tiling": _REGULAR if laying.regular else _TURNED if turns else _SHIFTED,
    }


def texture_data(source: GroundSource) -> dict[str, Any]:
    """Return a texture's two images as RGBA8 texels. A pattern is grey, for the shader to tint."""
    colour, normal, aspect, side = read_source(source)
    return {"layers": [colour, normal], "aspect": float(aspect), "side": side}
