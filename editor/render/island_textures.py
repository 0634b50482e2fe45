"""An island's layers on the GPU, brought up to date one region at a time."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from vispy import gloo

from pyrelago.editor.session.scene import Scene
from pyrelago.fire.result import ARRIVAL
from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.grid import Grid, Key, Rect
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.layer import Layer
from pyrelago.world.limits import MAX_MATERIALS
from pyrelago.world.palette import Palette

_LONGEST_BURN_S = 3600.0
_SHORE_SPAN_M = 4.0
"""Both are the scale of an 8-bit channel, and layers.glsl has them too."""
_FORMATS = {1: "red", 2: "rg", 4: "rgba"}
_UNKNOWN_MATERIAL = (255, 0, 255, 0)


class _Mirror:
    """One texture, and the regions in which it lags behind the layers that it is made from."""

    def __init__(self, grid: Grid, channels: int, internal_format: str) -> None:
        self.texture = gloo.Texture2D(
            shape=(*grid.shape, channels),
            format=_FORMATS[channels],
            internalformat=internal_format,
            interpolation="linear",
        )
        self.stale: set[Key] = set(grid.regions_in(grid.rect))
        self._grid = grid
        self._layers: tuple[Layer, ...] = ()
        self._extra: object = None

    def follow(self, layers: tuple[Layer, ...], extra: object = None) -> None:
        if extra != self._extra:
            self.stale = set(self._grid.regions_in(self._grid.rect))
        for new, old in zip(layers, self._layers, strict=False):
            self.stale |= new.changed_since(old)
        self._layers, self._extra = layers, extra

    def catch_up(self, texels: Callable[[Rect], Array], deadline: float) -> None:
        while self.stale:
            rect = self._grid.region_rect(self.stale.pop())
            self.texture.set_data(texels(rect), offset=(rect.top, rect.left))
            if time.monotonic() > deadline:
                return


class IslandTextures:
    """Made for one grid and one height layer. layers.glsl reads these."""

    def __init__(self, height: Layer) -> None:
        grid = height.grid
        if max(grid.shape) > (limit := gloo.gl.glGetParameter(gloo.gl.GL_MAX_TEXTURE_SIZE)):
            raise InputError(f"This graphics card draws up to {limit:,} samples a side. Use a wider spacing.")
        self.height = height
        self._mirrors = {
            "u_height": _Mirror(grid, 1, "r32f"),
            "u_surface": _Mirror(grid, 4, "rgba8"),
            "u_ground": _Mirror(grid, 4, "rgba8"),
            "u_arrival": _Mirror(grid, 2, "rg32f"),
        }
        self._no_fire = Layer(ARRIVAL, grid)
        self.filled = False
        """Whether every texel has been written at least once."""

    @property
    def uniforms(self) -> dict[str, Any]:
        return {name: mirror.texture for name, mirror in self._mirrors.items()}

    def update(self, scene: Scene, budget_s: float = math.inf) -> bool:
        """Upload what has changed, for about this long at most. Returns whether all is up to date."""
        island, deadline = scene.island, time.monotonic() + budget_s
        arrival = scene.fire.burn.layer if scene.fire else self._no_fire
        looks = _looks(scene.palette)
        sources: dict[str, tuple[Callable[..., Array], tuple[Layer, ...], bytes | None]] = {
            "u_ground": (partial(_ground, looks), (island.material,), looks.tobytes()),
            "u_arrival": (_arrival, (arrival,), None),
            "u_surface": (_surface, (self.height, island.flammability), None),
            "u_height": (Layer.read, (self.height,), None),
        }
        for name, (texels, layers, extra) in sources.items():
            self._mirrors[name].follow(layers, extra)
            self._mirrors[name].catch_up(partial(texels, *layers), deadline)
        current = not any(mirror.stale for mirror in self._mirrors.values())
        self.filled |= current
        return current

    def delete(self) -> None:
        for mirror in self._mirrors.values():
            mirror.texture.delete()


@lru_cache(maxsize=1)
def _looks(palette: Palette) -> Array:
    """For each material index, its colour and the logarithm of its burn time, packed as RGBA8."""
    table = np.full((MAX_MATERIALS, 4), _UNKNOWN_MATERIAL, np.uint8)
    table[: len(palette)] = [(*m.rgb, round(255 * math.log(m.burn_s, _LONGEST_BURN_S))) for m in palette]
    return table.view(np.uint32).ravel()


def _ground(looks: Array, material: Layer, rect: Rect) -> Array:
    return looks.take(material.read(rect)).view(np.uint8).reshape(*rect.shape, 4)


def _surface(height: Layer, flammability: Layer, rect: Rect) -> Array:
    """The normal's x and z, flammability, and the height near sea level."""
    around = height.read(rect.grown(1))
    run_m = np.float32(2 * height.grid.spacing_m)
    east, south = around[1:-1, :-2] - around[1:-1, 2:], around[:-2, 1:-1] - around[2:, 1:-1]
    scale = 127 / np.sqrt(east * east + south * south + run_m * run_m)
    above_sea = around[1:-1, 1:-1] - SEA_LEVEL_M
    texels = np.empty((*rect.shape, 4), np.uint8)
    texels[..., 0], texels[..., 1] = east * scale + 128, south * scale + 128
    texels[..., 2] = flammability.read(rect) * 255 + 0.5
    texels[..., 3] = np.ceil(above_sea * (255 / _SHORE_SPAN_M)).clip(-127, 128) + 127
    return texels


def _arrival(arrival: Layer, rect: Rect) -> Array:
    """(time, 1) where fire comes and (0, 0) where it does not, so that filtering never blends in an infinity."""
    texels = np.zeros((*rect.shape, 2), np.float32)
    for times in arrival.load(rect).values():
        texels[..., 1] = reached = np.isfinite(times)
        np.copyto(texels[..., 0], times, where=reached)
    return texels
