"""`GltfMaterials`: a glTF document's materials, textures and samplers as ours."""

import math
from typing import Any
from urllib.parse import unquote

import numpy as np
import pygltflib

from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.mesh.gltf.buffers import GltfBuffers
from pyrelago.world.io.mesh.gltf.document import extension
from pyrelago.world.io.mesh.materials import GL_NEAREST, GL_WRAPS, AlphaMode, SurfaceMaterial, Texture, Wrap
from pyrelago.world.io.mesh.method_cache import cached_method
from pyrelago.world.io.mesh.model_inputs import ModelInputs
from pyrelago.world.io.mesh.surfaces import (
    MAX_EMISSION,
    ImageChannel,
    MappedMaterial,
    MappedTexture,
    UvMapping,
    factors,
    pack_channels,
    with_textures,
    without_texture,
)

_WRAPS = {number: wrap for wrap, number in GL_WRAPS.items()}
_SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
_DIELECTRIC_SPECULAR = 0.04
_EXTENSIONS = {"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp"}


class GltfMaterials:
    """Maps each material once, and reads only the images that those use."""

    def __init__(self, document: pygltflib.GLTF2, buffers: GltfBuffers, inputs: ModelInputs) -> None:
        self._document = document
        self._buffers = buffers
        self._inputs = inputs

    @cached_method
    def material(self, index: int) -> MappedMaterial:
        """Return one of the document's materials."""
        source = self._document.materials[index]
        is_glossy = _SPECULAR_GLOSSINESS in (source.extensions or {})
        glossy = extension(source, _SPECULAR_GLOSSINESS)
        pbr = _as_metallic(glossy) if is_glossy else source.pbrMetallicRoughness or pygltflib.PbrMetallicRoughness()
        strength = float(extension(source, "KHR_materials_emissive_strength").get("emissiveStrength", 1))
        red, green, blue, alpha = factors([*pbr.baseColorFactor, 1], 4)
        metallic, roughness = factors((pbr.metallicFactor, pbr.roughnessFactor), 2)
        glow = factors((strength * value for value in source.emissiveFactor), 3, MAX_EMISSION)
        mode = AlphaMode(source.alphaMode) if source.alphaMode in list(AlphaMode) else AlphaMode.OPAQUE
        material = SurfaceMaterial(
            name=source.name or "",
            colour=(red, green, blue, alpha),
            metallic=metallic,
            roughness=roughness,
            normal_scale=source.normalTexture.scale if source.normalTexture else 1.0,
            emission=(glow[0], glow[1], glow[2]),
            alpha_mode=mode,
            alpha_cutoff=0.5 if source.alphaCutoff is None else max(source.alphaCutoff, 0.0),
            double_sided=source.doubleSided,
        )
        wanted = {
            "colour_texture": pbr.baseColorTexture,
            "metallic_roughness_texture": pbr.metallicRoughnessTexture,
            "normal_texture": source.normalTexture,
            "emission_texture": source.emissiveTexture,
            "occlusion_texture": source.occlusionTexture,
        }
        textures = {field: self._texture(info) for field, info in wanted.items() if info}
        for field in (field for field, texture in textures.items() if texture is None):
            material = without_texture(material, field)
        if is_glossy and (gloss := textures.get("metallic_roughness_texture")):
            channel = ImageChannel(gloss.texture.image, 3, roughness - 1, 1)
            image = pack_channels("roughness", None, channel, None, None)
            textures["metallic_roughness_texture"] = gloss._replace(texture=gloss.texture._replace(image=image))
            material = material._replace(roughness=1.0)
        return with_textures(material, self._inputs.warn, **textures)

    def _texture(self, info: Any) -> MappedTexture | None:
        texture = self._document.textures[info.index]
        others = (other.get("source") for other in (texture.extensions or {}).values())  # WebP, and the like
        index = next((index for index in (texture.source, *others) if index is not None), None)
        image = None if index is None else self._image(index)
        if image is None:
            return None
        sampler = pygltflib.Sampler() if texture.sampler is None else self._document.samplers[texture.sampler]
        wrap = _WRAPS.get(sampler.wrapS, Wrap.REPEAT), _WRAPS.get(sampler.wrapT, Wrap.REPEAT)
        return MappedTexture(Texture(image, wrap, sampler.magFilter == GL_NEAREST), _uv_mapping(info))

    def _image(self, index: int) -> ImageFile | None:
        image = self._document.images[index]

        def read() -> bytes:
            if image.uri is not None:
                return self._buffers.fetch(image.uri)
            view = self._buffers.view(image.bufferView)
            self._inputs.reserve(len(view))
            return bytes(view)

        if image.uri is not None and not image.uri.startswith("data:"):
            return self._inputs.image(index, unquote(image.uri), read)
        name = image.name or f"image-{index}"
        suffix = _EXTENSIONS.get(image.mimeType, "")
        return self._inputs.image(index, name.removesuffix(suffix) + suffix, read)


def _uv_mapping(info: Any) -> UvMapping:
    transform = extension(info, "KHR_texture_transform")
    cos = math.cos(transform.get("rotation", 0))
    sin = math.sin(transform.get("rotation", 0))
    scale_u, scale_v = map(float, transform.get("scale", (1, 1)))
    offset_u, offset_v = map(float, transform.get("offset", (0, 0)))
    rows = (scale_u * cos, -scale_u * sin), (scale_v * sin, scale_v * cos), (offset_u, offset_v)
    return UvMapping(transform.get("texCoord", info.texCoord or 0), rows)


def _as_metallic(glossy: dict[str, Any]) -> pygltflib.PbrMetallicRoughness:
    """Return a specular-glossiness material as a metallic-roughness one, whose map still has gloss in its alpha.

    Only a material with no textures can be told to be metal, by the conversion in the extension's specification.
    """
    colour = np.array(factors([*glossy.get("diffuseFactor", (1, 1, 1)), 1], 4))
    specular = np.array(factors(glossy.get("specularFactor", (1, 1, 1)), 3))
    diffuse_map, gloss_map = (
        pygltflib.TextureInfo(info.get("extensions"), None, info["index"], info.get("texCoord")) if info else None
        for info in (glossy.get("diffuseTexture"), glossy.get("specularGlossinessTexture"))
    )
    metallic = 0.0
    if not diffuse_map and not gloss_map and specular.max() > _DIELECTRIC_SPECULAR:
        a = _DIELECTRIC_SPECULAR
        b = colour[:3].max() * (1 - specular.max()) / (1 - a) + specular.max() - 2 * a
        metallic = min((math.sqrt(b * b - 4 * a * (a - specular.max())) - b) / (2 * a), 1.0)
        colour[:3] += metallic**2 * (specular - colour[:3])
    return pygltflib.PbrMetallicRoughness(
        baseColorFactor=colour.tolist(),
        metallicFactor=metallic,
        roughnessFactor=1 - float(glossy.get("glossinessFactor", 1)),
        baseColorTexture=diffuse_map,
        metallicRoughnessTexture=gloss_map,
    )
