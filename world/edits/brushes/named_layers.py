"""Sculpt, paint and hole layers as the targets of brushes."""

from __future__ import annotations

from functools import partial

import numpy as np
from typing_extensions import override

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import put_named
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, Layer, LayerKind
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.edits.brushes.paints import SolidPaint
from pyrelago.world.edits.brushes.stroke import Brush, BrushTarget, Dab, LayerStroke, PaintFunction
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.core.ground import HOLES
from pyrelago.world.modifiers.kinds import layers
from pyrelago.world.modifiers.kinds.layers import HoleLayer, PaintLayer, SculptLayer, clump_thresholds

NamedLayer = SculptLayer | PaintLayer | HoleLayer
LAYER_TYPES: dict[LayerKind, type[NamedLayer]] = {
    HEIGHT: SculptLayer,
    MATERIAL: PaintLayer,
    FLAMMABILITY: PaintLayer,
    HOLES: HoleLayer,
}
"""The type of named layer that can take each kind of paint."""
_LEAST_COVER = 1e-3
"""Less cover than this is none, so that what is erased again and again comes to an end."""


def erase_layer(before: Layer, dab: Dab) -> Array:
    """Stand for erasing, which a named layer's target does itself. The base has nothing under it to bring back."""
    raise InputError("The base cannot be erased. Paint over it, or erase on a layer.")


def layers_for(island: Island, kind: LayerKind) -> list[NamedLayer]:
    """Return an island's named layers that can take a kind of paint, from the bottom up."""
    layer_type = LAYER_TYPES.get(kind)
    return [one for one in island.stack.modifiers if isinstance(one, layer_type)] if layer_type else []


def new_layer(island: Island, kind: LayerKind, id: str = "") -> NamedLayer:
    """Return an empty layer for a kind of paint, with a name such as `paint-2` that the island does not have."""
    layer_type = LAYER_TYPES[kind]
    return layer_type(name=island.stack.unused_name(layer_type.model_fields["kind"].default), id=id)


def layer_named(island: Island, kind: LayerKind, name: str) -> NamedLayer:
    """Return the layer of this name, or raise `InputError` if there is none that can take a kind of paint."""
    if kind not in LAYER_TYPES:
        raise InputError(f"The {kind.name} is painted on the base only. Leave the layer out.")
    modifier = island.stack.named(name)
    if not isinstance(modifier, LAYER_TYPES[kind]):
        raise InputError(f"{name!r} is a {modifier.noun}. Only a {LAYER_TYPES[kind].noun} takes {kind.name}.")
    return modifier


def brush_target(island: Island, kind: LayerKind, layer: NamedLayer | None) -> BrushTarget:
    """Return the target for a kind of paint on a named layer, or with None on the base."""
    if layer is None:
        return BrushTarget(island.base.layer(kind))
    if not layer.enabled:
        raise InputError(f"The {layer.noun} {layer.name!r} is switched off. Switch it on to paint on it.")
    if isinstance(layer, HoleLayer):
        return _HoleTarget(island, layer)
    if not layer.strength:
        raise InputError(f"The {layer.noun} {layer.name!r} has a strength of 0. Give it some to paint on it.")
    if isinstance(layer, SculptLayer):
        return _SculptTarget(island, layer, kind, layers.SCULPTED)
    if kind is MATERIAL:
        return _MaterialTarget(island, layer, kind, layers.PAINTED_MATERIAL, layers.MATERIAL_COVER)
    return _FlammabilityTarget(island, layer, kind, layers.PAINTED_FLAMMABILITY, layers.FLAMMABILITY_COVER)


def hole_stroke(island: Island, layer: NamedLayer, brush: Brush, mask: IslandMask, *, fill_in: bool) -> LayerStroke:
    """Start a stroke that cuts holes in a layer, or fills them in. A layer that the island lacks is put on top.

    Ground is there or not, so the brush's strength and falloff do not count, and an image cuts where it is light.
    """
    hard = brush.replace(strength=100, falloff=0, tip=brush.tip.replace(pressure_strengthens=False))
    return LayerStroke(brush_target(island, HOLES, layer), hard, partial(_set_holes, not fill_in), mask)


def _set_holes(is_hole: bool, before: Layer, dab: Dab) -> Array:
    return np.where(dab.coverage >= 0.5, is_hole, before.read(dab.rect))


class _HoleTarget(BrushTarget):
    is_base = False

    def __init__(self, island: Island, layer: HoleLayer) -> None:
        self._is_new = layer.name not in island.stack.by_name
        self._modifiers = put_named(island.stack.modifiers, layer) if self._is_new else island.stack.modifiers
        self._layer = self._modifiers[-1] if self._is_new else layer
        super().__init__(island.stack.raster(self._layer, layers.CUT, island.grid))

    @override
    def apply_to(self, island: Island, rasters: tuple[Layer, ...]) -> Island:
        stack = island.stack.with_modifiers(self._modifiers)
        if self._is_new:
            stack.check_list()
        return island.with_stack(stack.with_raster(self._layer, rasters[0]))


class _StrengthTarget(BrushTarget):
    """A layer with a strength. Paint functions see the ground as that layer leaves it, with nothing above it."""

    is_base = False

    def __init__(self, island: Island, layer: SculptLayer | PaintLayer, kind: LayerKind, *rasters: LayerKind) -> None:
        ids = [modifier.id for modifier in island.stack.modifiers]
        index = ids.index(layer.id)
        result = island.result
        super().__init__((result.ground() if index == len(ids) - 1 else result.ground_through(layer)).layer(kind))
        self.rasters = tuple(island.stack.raster(layer, raster, island.grid) for raster in rasters)
        self._below = (result.ground_through(island.stack.modifiers[index - 1]) if index else island.base).layer(kind)
        self._layer = layer
        self._share = layer.strength / 100

    @property
    @override
    def layers_read(self) -> tuple[Layer, ...]:
        return *super().layers_read, self._below

    @override
    def apply_to(self, island: Island, rasters: tuple[Layer, ...]) -> Island:
        stack = island.stack
        for raster in rasters:
            stack = stack.with_raster(self._layer, raster)
        return island.with_stack(stack)

    def _change_needed(self, painted: Array, dab: Dab) -> tuple[Array, Array]:
        """Return the values under the layer, and the change at full strength that gives the painted ones."""
        below = self._below.read(dab.rect).astype(np.float64)
        return below, (painted.astype(np.float32) - below) / self._share


class _SculptTarget(_StrengthTarget):
    @override
    def paint(self, paint: PaintFunction, dab: Dab) -> tuple[Array, ...] | None:
        old = self.rasters[0].read(dab.rect)
        if paint is erase_layer:
            return (old * (1 - dab.coverage),)
        painted = paint(self.ground, dab)
        if painted is None:
            return None
        return (np.where(painted != self.ground.read(dab.rect), self._change_needed(painted, dab)[1], old),)


class _MaterialTarget(_StrengthTarget):
    """At full strength, a stroke shows in the same clumps as it would on the base."""

    @override
    def paint(self, paint: PaintFunction, dab: Dab) -> tuple[Array, ...] | None:
        material, cover = (raster.read(dab.rect) for raster in self.rasters)
        if paint is erase_layer:
            cover *= 1 - dab.coverage
            shows = cover > clump_thresholds(dab.rect)
            return material * shows, cover * shows
        if isinstance(paint, SolidPaint):
            shows = dab.coverage > clump_thresholds(dab.rect)
            return np.where(shows, paint.value, material), np.maximum(cover, dab.coverage * shows)
        painted = paint(self.ground, dab)
        if painted is None:
            return None
        changed = painted != self.ground.read(dab.rect)
        return np.where(changed, painted, material), np.where(changed, 1, cover)


class _FlammabilityTarget(_StrengthTarget):
    @override
    def paint(self, paint: PaintFunction, dab: Dab) -> tuple[Array, ...] | None:
        value, cover = (raster.read(dab.rect) for raster in self.rasters)
        kept = cover * (1 - dab.coverage)
        if paint is erase_layer:
            return value * (kept > _LEAST_COVER), kept * (kept > _LEAST_COVER)
        if isinstance(paint, SolidPaint):  # Porter and Duff's "over"
            cover = np.minimum(kept + dab.coverage, 1)
            kept_share = np.divide(kept, cover, out=np.zeros_like(kept), where=cover > 0)
            return (paint.value + (value - paint.value) * kept_share).clip(0, 1), cover
        painted = paint(self.ground, dab)
        if painted is None:
            return None
        changed = painted != self.ground.read(dab.rect)
        below, change = self._change_needed(painted, dab)
        return np.where(changed, (below + change).clip(0, 1), value), np.where(changed, 1, cover)
