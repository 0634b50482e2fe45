"""Small pictures of the materials' textures, which are read on a worker."""

from collections.abc import Collection
from functools import partial

import numpy as np
from PySide6.QtGui import QIcon, QImage, QPixmap

from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.streaming.cache import CacheStats, StreamingCache
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.assets.ground.images import GroundSource, SourceTexels, coloured_pattern, ground_source, read_coarse
from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.palette import Material

_SIDE_PX = 128
_PATTERN_SWATCH_PX = 32
"""A swatch shows only a corner of a pattern, whose whole would look flat at that size."""


class TextureSwatches:
    """The pictures of some materials. Until one has been read, or if it cannot be, its colour stands in."""

    def __init__(self, workers: WorkerPool) -> None:
        self._cache: StreamingCache[GroundSource, SourceTexels] = StreamingCache(
            workers, partial(read_coarse, side=_SIDE_PX), CacheStats()
        )
        self._art: ArtFiles = {}
        self._icons: dict[tuple[GroundSource, str], QIcon] = {}
        self.changed = self._cache.changed

    def request(self, materials: Collection[Material], art: ArtFiles) -> None:
        """Keep the pictures of these materials, and read those that are missing in this order."""
        self._art = art
        self._cache.request(ground_source(material, art) for material in materials)
        self._icons = {key: self._icons[key] for key in map(self._icon_key, materials) if key in self._icons}

    def swatch(self, material: Material) -> QIcon:
        """Return a material's icon for a list."""
        key = self._icon_key(material)
        if key not in self._icons and (colour := self._colour_texels(material)) is not None:
            self._icons[key] = _icon(colour if material.texture else colour[:_PATTERN_SWATCH_PX, :_PATTERN_SWATCH_PX])
        return self._icons.get(key) or swatch(material.colour)

    def colour_preview(self, material: Material) -> QIcon:
        """Return the whole of a material's colour image, or of its pattern."""
        colour = self._colour_texels(material)
        return swatch(material.colour) if colour is None else _icon(colour)

    def normal_preview(self, material: Material) -> QIcon | None:
        """Return a material's own normal map, if it has one that has been read."""
        texels = self._cache.resident.get(ground_source(material, self._art))
        return _icon(texels.normal) if texels and material.texture and material.texture.normal else None

    def error(self, material: Material) -> str:
        """Return why a material's images cannot be read, or ""."""
        return str(self._cache.errors.get(ground_source(material, self._art), ""))

    def _icon_key(self, material: Material) -> tuple[GroundSource, str]:
        return ground_source(material, self._art), material.colour

    def _colour_texels(self, material: Material) -> Array | None:
        if texels := self._cache.resident.get(ground_source(material, self._art)):
            return texels.colour if material.texture else coloured_pattern(texels.colour, material)
        return None


def _icon(texels: Array) -> QIcon:
    rgb = np.ascontiguousarray(texels[..., :3])
    pixmap = QPixmap.fromImage(QImage(rgb.data, len(rgb), len(rgb), rgb.strides[0], QImage.Format.Format_RGB888))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
