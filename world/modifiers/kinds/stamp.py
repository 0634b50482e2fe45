"""`Stamp`: a heightmap that is pressed onto the ground."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self
from weakref import WeakValueDictionary

import numpy as np
from pydantic import Field
from typing_extensions import override

from pyrelago.world.assets.files import ArtFiles, AssetFile
from pyrelago.world.assets.stamps.built_in import BuiltInName
from pyrelago.world.assets.stamps.image import StampFile, StampImage, built_in_image, file_image
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.layer import HEIGHT
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import quantity
from pyrelago.world.io.raster.fitting.spline import SplineSurface
from pyrelago.world.modifiers.core.area import AreaModifier
from pyrelago.world.modifiers.core.effects import Effects, LayerEffect, blend
from pyrelago.world.modifiers.core.modifier import Motion
from pyrelago.world.modifiers.core.operator import GroundBelow, OperatorInputs, TerrainOperator
from pyrelago.world.modifiers.core.recent import hold
from pyrelago.world.modifiers.core.tiles import Tiling

StampBlend = Literal["add", "subtract", "keep_higher", "keep_lower", "replace"]
MAX_STAMP_HEIGHT_M = 10_000.0
_BLENDS: dict[StampBlend, Callable[[Array, Array], Array]] = {
    "add": np.add,
    "subtract": np.subtract,
    "keep_higher": np.maximum,
    "keep_lower": np.minimum,
    "replace": lambda ground, stamp: stamp,
}
_RIM_POINTS = 24


class Stamp(AreaModifier):
    """A heightmap that is added to the ground, cut from it or put in its place. Its top edge faces north, unturned."""

    noun = "stamp"

    kind: Literal["stamp"] = "stamp"
    image: BuiltInName | StampFile = Field("peak", description="A built-in stamp's name, or a file in the art folder")
    blend: StampBlend = Field("add", description="How it is combined with the ground below")
    height_m: float = quantity(
        120.0,
        "Height",
        -MAX_STAMP_HEIGHT_M,
        MAX_STAMP_HEIGHT_M,
        "m",
        help="From its foot to its top. Below 0 it is upside down",
        decimals=1,
    )
    lift_m: float = quantity(
        0.0, "Lift", -MAX_STAMP_HEIGHT_M, MAX_STAMP_HEIGHT_M, "m", help="Raises all of it", decimals=1
    )
    strength: float = quantity(100.0, "Strength", 0, 100, "%", help="How much of it is mixed in", decimals=0)
    on_ground: bool = Field(
        True,
        title="Stands on the ground",
        description="Its foot is at the mean height of the ground round it, or else at sea level. "
        "Adding and subtracting always follow the ground",
    )

    @property
    @override
    def art_paths(self) -> tuple[str, ...]:
        return (self.image.path,) if isinstance(self.image, StampFile) else ()

    @property
    def in_place(self) -> bool:
        """Whether its file was imported from where it lies in the art folder, so that it is never deleted."""
        return isinstance(self.image, StampFile) and self.image.in_place

    @override
    def moved(self, motion: Motion) -> Self:
        """Return it moved, turned and raised. Its height is scaled with its size, so that its slopes stay."""
        wanted_m = [self.height_m * motion.scale, self.lift_m * motion.scale + motion.up_m]
        height_m, lift_m = np.clip(wanted_m, -MAX_STAMP_HEIGHT_M, MAX_STAMP_HEIGHT_M).round(9).tolist()
        return super().moved(motion).replace(height_m=height_m, lift_m=lift_m)

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator:
        return _StampOperator(self, self._file(inputs.assets.art), inputs.tiling)

    def read_image(self, art: ArtFiles) -> StampImage:
        """Return its image, or raise `InputError` if that is missing from the art folder or cannot be read."""
        return _read_image(self, self._file(art))

    def _file(self, art: ArtFiles) -> AssetFile | None:
        return art.get(self.image.path) if isinstance(self.image, StampFile) else None


def _read_image(stamp: Stamp, file: AssetFile | None) -> StampImage:
    if not isinstance(stamp.image, StampFile):
        return built_in_image(stamp.image)
    try:
        return file_image(stamp.image, file)
    except InputError as error:
        raise InputError(f"The stamp {stamp.name!r} has no image: {error}") from error


@dataclass(frozen=True, eq=False)
class _StampOperator(TerrainOperator):
    stamp: Stamp
    file: AssetFile | None
    tiling: Tiling

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        stamp = self.stamp
        spacing_m = self.tiling.grid.spacing_m
        image = _read_image(stamp, self.file)
        surface = image.surface(stamp.depth_m / spacing_m, stamp.width_m / spacing_m)
        stands_on_ground = stamp.on_ground and stamp.blend not in ("add", "subtract")
        foot_m = stamp.lift_m + (self._rim_height_m(below) if stands_on_ground else 0.0)
        unnamed = stamp.model_copy(update={"name": stamp.kind})  # so that a rename leaves the ground alone
        return Effects({HEIGHT: dict.fromkeys(self._tiles(), _Press(unnamed, image, surface, foot_m, spacing_m))}, {})

    def _tiles(self) -> list[TileKey]:
        """Return the tiles that it may reach. Turned, it misses some of those under its bounding box."""
        stamp = self.stamp
        spacing_m = self.tiling.grid.spacing_m
        keys = self.tiling.keys_in(stamp.rect(self.tiling))
        edges_m = np.array([self.tiling.rect(key) for key in keys]).reshape(-1, 2, 2)[..., ::-1] * spacing_m
        reach_m = np.hypot(*(edges_m[:, 1] - edges_m[:, 0]).T)[:, None] / 2
        sides = stamp.corners[[1, 3]] - stamp.corners[0]
        size_m = np.array([stamp.width_m, stamp.depth_m])
        offsets_m = (edges_m.mean(1) - stamp.positions) @ sides.T / size_m
        is_near = (abs(offsets_m) <= size_m / 2 + reach_m).all(1)
        return [key for key, near in zip(keys, is_near.tolist(), strict=True) if near]

    def _rim_height_m(self, below: GroundBelow) -> float:
        """Return the ground's mean height on the ellipse that touches the stamp's four sides."""
        stamp = self.stamp
        angles = np.arange(_RIM_POINTS) * 2 * np.pi / _RIM_POINTS
        sides = stamp.corners[[1, 3]] - stamp.corners[0]
        points_m = np.column_stack([np.cos(angles), np.sin(angles)]) @ sides / 2 + stamp.positions
        columns, rows = np.rint(points_m / below.grid.spacing_m).astype(np.intp).T
        return float(below.height.at(rows, columns).mean(dtype=float))


@dataclass(frozen=True, eq=False)
class _Press(LayerEffect):
    """Samples the image as each tile is wanted, so that a stamp of any size takes no memory of its own."""

    stamp: Stamp
    image: StampImage
    surface: SplineSurface
    foot_m: float
    spacing_m: float

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        heights_m, weights = self._sampled(rect)
        targets = _BLENDS[self.stamp.blend](values, heights_m)
        values[...] = blend(values, weights, targets.clip(-MAX_HEIGHT_M, MAX_HEIGHT_M))

    def _sampled(self, rect: Rect) -> Array:
        """Return a tile's heights and weights. The latest are kept, since each edit below wants them again."""
        sampled = self._recent.get(rect)
        if sampled is None:
            stamp = self.stamp
            across, down = stamp.own_coordinates(rect, self.spacing_m)
            shares = np.maximum(self.surface.at((down + 1) / 2, (across + 1) / 2), self.image.lowest)
            weights = stamp.weights(across, down) * (stamp.strength / 100)
            sampled = self._recent[rect] = hold(np.stack([self.foot_m + stamp.height_m * shares, weights]))
        return sampled

    @cached_property
    def _recent(self) -> WeakValueDictionary[Rect, Array]:
        return WeakValueDictionary()
