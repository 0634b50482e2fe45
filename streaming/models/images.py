"""The images of a model's materials as the GPU holds them, and the rule for what is a hole."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from pyrelago.streaming.models.cut_outs import MIN_CUT_OUT_SIDE, blended_chain, cut_out_chain, level_sizes
from pyrelago.streaming.textures.mipmaps import MipChain, mip_chain
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.mesh.materials import AlphaMode, SurfaceMaterial, Texture
from pyrelago.world.io.texels import resize_texels

MIN_IMAGE_SIDE = 2 * MIN_CUT_OUT_SIDE
"""No budget halves an image to less than this."""

_FAINT_ALPHA = 25
_MAX_SOFT_SHARE = 0.5
"""A blended texture that is partly see-through over no more than this share of what shows is taken for a cut-out."""


class ImageUse(Enum):
    """What an image's texels mean, which decides how its mipmaps are made."""

    COLOUR = auto()
    CUT_OUT = auto()
    BLENDED = auto()
    DATA = auto()


class ModelImage(NamedTuple):
    """One texture on the GPU. Materials that use the same image in the same way have equal ones, and so share it."""

    texture: Texture
    use: ImageUse
    cutoff: float = 0.0
    """The alpha below which a cut-out has a hole."""

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of its file."""
        width, height = self.texture.image.size
        return height, width

    @property
    def has_holes(self) -> bool:
        """Whether its alpha is drawn."""
        return self.use in (ImageUse.CUT_OUT, ImageUse.BLENDED)

    def level_count(self, shape: tuple[int, int]) -> int:
        """Return how many levels `load` gives."""
        return len(level_sizes(shape, MIN_CUT_OUT_SIDE if self.use is ImageUse.CUT_OUT else 1))

    def load(self, shape: tuple[int, int]) -> MipChain:
        """Decode it, and return its mipmap levels from the one with these rows and columns down."""
        image = self.texture.image
        try:
            texels = image.decode()
        except ValueError as error:
            raise InputError(f"The texture {image.name} cannot be drawn: {error}. Replace it.") from error
        if not self.has_holes:
            srgb = self.use is ImageUse.COLOUR
            return mip_chain(resize_texels(texels, shape[::-1], srgb=srgb), srgb=srgb)
        chain = cut_out_chain(texels, self.cutoff) if self.use is ImageUse.CUT_OUT else blended_chain(texels)
        return chain[-self.level_count(shape) :]


class MaterialImages(NamedTuple):
    """All of a material that needs a draw call of its own: its textures, and whether its back faces are drawn."""

    colour: ModelImage | None = None
    normal: ModelImage | None = None
    metallic_roughness: ModelImage | None = None
    occlusion: ModelImage | None = None
    emission: ModelImage | None = None
    double_sided: bool = False

    @classmethod
    def of(cls, material: SurfaceMaterial) -> MaterialImages:
        """Return the images of a material that `with_settled_alpha` has returned."""

        def image(texture: Texture | None, use: ImageUse = ImageUse.DATA, cutoff: float = 0.0) -> ModelImage | None:
            return texture and ModelImage(texture, use, cutoff)

        is_cut_out = material.alpha_mode is AlphaMode.MASK
        colour_use = ImageUse.BLENDED if material.alpha_mode is AlphaMode.BLEND else ImageUse.COLOUR
        return cls(
            image(
                material.colour_texture, *((ImageUse.CUT_OUT, material.alpha_cutoff) if is_cut_out else (colour_use,))
            ),
            image(material.normal_texture),
            image(material.metallic_roughness_texture),
            image(material.occlusion_texture),
            image(material.emission_texture, ImageUse.COLOUR),
            material.double_sided,
        )

    @property
    def maps(self) -> list[ModelImage]:
        """Its images other than the base colour's."""
        return [image for image in (self.normal, self.metallic_roughness, self.occlusion, self.emission) if image]

    def without_maps(self) -> MaterialImages:
        """Return what the low tier draws it with."""
        return MaterialImages(self.colour, emission=self.emission, double_sided=self.double_sided)

    def holes_only(self) -> MaterialImages:
        """Return what its shadow and its outline are drawn with."""
        return MaterialImages(self.colour if self.colour and self.colour.has_holes else None, double_sided=True)


def with_settled_alpha(material: SurfaceMaterial, *, is_foliage: bool) -> SurfaceMaterial:
    """Return a material as it is drawn: opaque, cut out by its texture's alpha alone, or blended by dithering.

    Blended foliage, and a blended texture that is mostly either solid or clear, become cut-outs.
    """
    red, green, blue, alpha = material.colour
    texture = material.colour_texture
    cutoff = material.alpha_cutoff
    mode = material.alpha_mode
    if mode is AlphaMode.BLEND and texture and alpha > 0.95 and (is_foliage or _is_mostly_solid_or_clear(texture)):
        mode = AlphaMode.MASK
        cutoff = 0.5
    if mode is AlphaMode.BLEND:
        return material
    if mode is AlphaMode.MASK and alpha < cutoff:
        return material._replace(colour=(red, green, blue, 0.0), alpha_mode=AlphaMode.BLEND)
    if mode is AlphaMode.MASK and texture and cutoff > 0:
        return material._replace(colour=(red, green, blue, 1.0), alpha_mode=mode, alpha_cutoff=cutoff / alpha)
    return material._replace(colour=(red, green, blue, 1.0), alpha_mode=AlphaMode.OPAQUE)


def _is_mostly_solid_or_clear(texture: Texture) -> bool:
    alpha = texture.image.samples[..., 3]
    shows = alpha > _FAINT_ALPHA
    return bool((shows & (alpha < 255 - _FAINT_ALPHA)).sum() <= _MAX_SOFT_SHARE * shows.sum() > 0)
