"""How much a picture is worth drawing: the presets, and choosing among them."""

from enum import StrEnum
from typing import NamedTuple


class RenderQuality(NamedTuple):
    scale: float
    """Pixels drawn along each pixel shown."""
    detail: float
    """How many of its own widths away a terrain patch serves. Under 5, levels could crack apart."""
    fine_px: float
    mesh_px: float
    impostor_px: float
    """The drawn sizes from which a plant is its finest mesh, its coarse mesh, and an impostor."""
    meshlet_budget: int | None
    """Where plants are dense, more of them become impostors, to keep to about this many."""
    thinning_m: float
    """Beyond this, far woods are drawn with ever fewer and wider trees."""
    shadow_m: float
    shadow_px: int
    """The width of ground that plants cast shadows on, and of the texture that holds them."""
    fluid_share: float
    """Of the texels along its side that the world allows the fluid."""
    flame_layers: int
    smoke_fill: float
    """About how many times over smoke may cover the picture."""
    stride: int = 1
    """Terrain has a vertex at every so many of a patch's samples."""


class QualityPreset(StrEnum):
    AUTOMATIC = "automatic"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


LOW = RenderQuality(0.5, 5, 110, 46, 3.5, 700, 520, 448, 256, 3 / 16, 5, 3)
MEDIUM = RenderQuality(1, 8, 100, 36, 3, None, 1600, 512, 1024, 1 / 2, 12, 9)
HIGH = RenderQuality(2, 16, 70, 30, 3.5, None, 20_000, 896, 2048, 1, 24, 24)
_PRESETS = {QualityPreset.LOW: LOW, QualityPreset.MEDIUM: MEDIUM, QualityPreset.HIGH: HIGH}
_AT_REST = MEDIUM._replace(fluid_share=LOW.fluid_share)
"""Without a GPU. A fluid of another size would have to warm up again at each stop."""

_SPARSE = LOW._replace(stride=2, smoke_fill=2.2, flame_layers=4)
"""Triangles smaller than a few pixels cost a software renderer as much as large ones."""
_LADDER = (HIGH, MEDIUM, LOW, _SPARSE._replace(scale=0.42), _SPARSE._replace(scale=0.35))
_SLOWEST_S = {True: 1 / 15, False: 1 / 27}
"""The longest that a frame in motion should take, without a GPU and with one."""
_FRAMES_TO_JUDGE = 5
_STEP_COST = (3.5, 2.6, 1.5, 1.25)
"""About how many times as long each rung of the ladder takes as the next."""


class QualityGovernor:
    """It steps down a ladder while frames in motion come too slowly, and back up when there is time to spare."""

    def __init__(self, *, software: bool) -> None:
        self._software = software
        self._top = self._rung = _LADDER.index(LOW if software else HIGH)
        self._frames_s: list[float] = []

    def quality(self, preset: QualityPreset, *, moving: bool, pixel_ratio: float = 1) -> RenderQuality:
        """Without a GPU, whatever the preset, the picture is coarse while things move."""
        if moving and (self._software or preset is QualityPreset.AUTOMATIC):
            chosen = _LADDER[self._rung]
        else:
            chosen = _PRESETS.get(preset, _AT_REST if self._software else HIGH)
        return chosen._replace(scale=max(chosen.scale / pixel_ratio, 1)) if chosen.scale > 1 else chosen

    def record_frame(self, frame_s: float) -> None:
        """A frame in motion took this long."""
        self._frames_s.append(frame_s)
        if len(self._frames_s) == _FRAMES_TO_JUDGE:
            usual_s = sorted(self._frames_s)[_FRAMES_TO_JUDGE // 2]
            slowest_s = _SLOWEST_S[self._software]
            self._frames_s.clear()
            if usual_s > slowest_s:
                self._rung = min(self._rung + 1, len(_LADDER) - 1)
            elif self._rung > self._top and usual_s * _STEP_COST[self._rung - 1] < slowest_s:
                self._rung -= 1
