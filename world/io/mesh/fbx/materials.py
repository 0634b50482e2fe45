"""`UfbxMaterials`: the Phong and PBR materials of FBX and MTL files as metallic-roughness ones."""

from functools import cache

import numpy as np

from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.mesh.fbx.obj_text import encoding_advice, map_file_name, unescape
from pyrelago.world.io.mesh.materials import GAMMA, AlphaMode, SurfaceMaterial, Texture, Wrap
from pyrelago.world.io.mesh.method_cache import cached_method
from pyrelago.world.io.mesh.model_inputs import ModelInputs
from pyrelago.world.io.mesh.native.ufbx_scene import UfbxMaterial, UfbxTexture
from pyrelago.world.io.mesh.surfaces import (
    MAX_EMISSION,
    MID_GREY,
    ImageChannel,
    MappedMaterial,
    MappedTexture,
    UvMapping,
    factors,
    pack_channels,
    with_textures,
)

_SHININESS_SLOTS = "Ns", "Shininess", "ShininessExponent"


class UfbxMaterials:
    """Maps each material once. As in the tools that write these files, a texture takes the place of its value."""

    def __init__(
        self, sources: dict[int, UfbxMaterial], inputs: ModelInputs, *, is_obj: bool, by_blender: bool
    ) -> None:
        self._sources = sources
        self._inputs = inputs
        self._is_obj = is_obj
        self._by_blender = by_blender
        self._gamma = GAMMA if is_obj and not by_blender else 1.0  # Blender's MTL has linear colours, and others sRGB
        self._has_holes = cache(_has_holes)

    @cached_method
    def material(self, index: int) -> MappedMaterial:
        """Return one of the scene's materials."""
        source = self._sources[index]
        values = source["values"]
        base = self._texture(source, "base_color")
        colour = np.array(MID_GREY)
        if base:
            colour = np.ones(3)
        elif "base_color" in values and "base_color" not in source["textures"]:
            colour = np.array(factors(values["base_color"], 3)) ** self._gamma
        if source["is_pbr"]:  # Phong's factor is 0.8 in most files, and engines ignore it
            colour *= _factor(source, "base_factor", 1)
        colour_texture, is_cut_out = self._with_opacity(source, base)
        alpha = 1.0 if is_cut_out else _factor(source, "opacity", 1) or 1.0  # some exporters mean opaque by 0
        packed, metallic, roughness = self._metallic_roughness(source)
        emission_texture = self._texture(source, "emission_color")
        red, green, blue = colour.tolist()
        material = SurfaceMaterial(
            name=unescape(source["name"]),
            colour=(red, green, blue, alpha),
            metallic=metallic,
            roughness=roughness,
            emission=self._emission(source, emission_texture),
            alpha_mode=AlphaMode.MASK if is_cut_out else AlphaMode.BLEND if alpha < 1 else AlphaMode.OPAQUE,
            double_sided=self._is_obj or is_cut_out or source["double_sided"],
        )
        normals = self._texture(source, "normal_map", "bump")
        return with_textures(
            material,
            self._inputs.warn,
            colour_texture=colour_texture,
            metallic_roughness_texture=packed,
            normal_texture=normals if normals and _is_normal_map(normals.texture.image) else None,
            emission_texture=emission_texture,
            occlusion_texture=self._texture(source, "ambient_occlusion"),
        )

    def _with_opacity(self, source: UfbxMaterial, base: MappedTexture | None) -> tuple[MappedTexture | None, bool]:
        """Return the colour texture with the opacity map in its alpha, and whether that cuts holes."""
        mask = self._texture(source, "opacity", "transparency_color", "transparency_factor")
        if mask is None:
            return base, base is not None and self._has_holes(base.texture.image)
        has_alpha = bool(mask.texture.image.thumbnail[..., 3].min() < 255)
        if base and base.texture.image == mask.texture.image:
            return base, has_alpha
        colours = (ImageChannel(base.texture.image, index) if base else None for index in range(3))
        image = pack_channels("cutout", *colours, ImageChannel(mask.texture.image, 3 if has_alpha else 0))
        return _with_image(base or mask, image), True

    def _metallic_roughness(self, source: UfbxMaterial) -> tuple[MappedTexture | None, float, float]:
        """Return the roughness and metalness maps packed in one, and the factors that go with it."""
        rough = self._texture(source, "roughness", "glossiness")
        metal = self._texture(source, "metalness")
        metallic = 1.0 if metal else _factor(source, "metalness", 0)
        roughness = 1.0 if rough else _factor(source, "roughness", 1 - _factor(source, "glossiness", 0))
        first = rough or metal
        if first is None:
            return None, metallic, roughness
        written = source["textures"].get("roughness")  # Blender puts roughness where shininess belongs
        is_gloss = written is None or (written["slot"] in _SHININESS_SLOTS and not self._by_blender)
        green = ImageChannel(rough.texture.image, 1, *((-1, 1) if is_gloss else (1, 0))) if rough else None
        blue = ImageChannel(metal.texture.image, 2) if metal else None
        return _with_image(first, pack_channels("metallic-roughness", None, green, blue, None)), metallic, roughness

    def _emission(self, source: UfbxMaterial, texture: MappedTexture | None) -> tuple[float, float, float]:
        colour = np.array(factors(source["values"].get("emission_color", (0, 0, 0)), 3, MAX_EMISSION)) ** self._gamma
        if "emission_color" in source["textures"]:
            colour = np.full(3, float(texture is not None))
        red, green, blue = factors(colour * source["values"].get("emission_factor", (1,))[0], 3, MAX_EMISSION)
        return red, green, blue

    def _texture(self, source: UfbxMaterial, *maps: str) -> MappedTexture | None:
        """Return the texture of the first of some maps that has one, or None if it cannot be read."""
        texture = next((source["textures"][name] for name in maps if name in source["textures"]), None)
        image = self._image(texture) if texture else None
        if texture is None or image is None:
            return None
        across, down = (Wrap.CLAMP if clamps else Wrap.REPEAT for clamps in texture["clamps"])
        rows = tuple((u, v) for u, v in texture["uv_matrix"].tolist())
        return MappedTexture(Texture(image, (across, down)), UvMapping(texture["uv_set"], rows))

    def _image(self, texture: UfbxTexture) -> ImageFile | None:
        name = map_file_name(texture["statement"]) or texture["file_name"]
        if content := texture["content"]:
            return self._inputs.image(content, name or "image", lambda: content)
        advice = encoding_advice(name) if self._is_obj else ""
        return self._inputs.image(name, name, lambda: self._inputs.read_file(name), advice) if name else None


def _factor(source: UfbxMaterial, name: str, default: float) -> float:
    return factors(source["values"].get(name, (default,)), 1)[0]


def _with_image(mapped: MappedTexture, image: ImageFile) -> MappedTexture:
    return mapped._replace(texture=mapped.texture._replace(image=image))


def _has_holes(image: ImageFile) -> bool:
    """Alpha may hold gloss and the like, so it is taken for holes only if some of it is solid."""
    if image.thumbnail[..., 3].min() == 255:
        return False
    alpha = image.decode()[..., 3]
    return bool(alpha.max() == 255 and alpha.min() < 128)


def _is_normal_map(image: ImageFile) -> bool:
    """Both formats put normal maps and grey maps of height in the same slots."""
    red, green, blue = image.thumbnail[..., :3].mean((0, 1))
    return bool(blue > 1.15 * max(red, green))
