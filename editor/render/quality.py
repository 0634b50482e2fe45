"""The render quality presets, and the governor that chooses among them to hold the frame rate."""

from enum import StrEnum
from typing import NamedTuple


class RenderTier(StrEnum):
    """Which set of shaders and passes draws the picture."""

    LOW = "low"
    """For software rendering: 8-bit pictures, no highlights, and shadows on the ground only. Shaders get `LOW_TIER`."""
    FULL = "full"


class RenderQuality(NamedTuple):
    """The settings that trade a picture's detail against the time that it takes to draw."""

    scale: float
    """The render scale: how many pixels are drawn along each pixel that is shown."""
    detail: float
    """The distance to which a terrain patch is used, in its own widths. Under 5, levels could crack apart."""
    fine_px: float
    """The size in drawn pixels from which a plant is its finest mesh."""
    mesh_px: float
    """The size from which a plant is its coarse mesh."""
    impostor_px: float
    """The size from which a plant is drawn at all, as an impostor."""
    meshlet_budget: int | None
    """Where plants are dense, more of them become impostors, so that about this many meshlets are drawn."""
    model_triangles: int
    """The most triangles of imported props and buildings that a frame draws, and likewise of imported plants."""
    thinning_m: float
    """Beyond this distance, woods are drawn with ever fewer and wider trees."""
    shadow_m: float
    """The width of the ground that the shadow map covers."""
    shadow_px: int
    """The width of the shadow map's texture, or of each cascade's."""
    fluid_share: float
    """The fluid's resolution, as a share of the texels along a side that the world's settings allow."""
    flame_layers: int
    """How many layers the fluid's flames are ray-marched through."""
    smoke_fill: float
    """The smoke's overdraw: about how many times over it may cover the picture."""
    stride: int = 1
    """How many of a terrain patch's samples lie between one vertex and the next."""
    tier: RenderTier = RenderTier.FULL
    simple_ground: bool = False
    """Whether the ground takes one coarse sample of one texture, with no blending and no normal map."""


class QualityPreset(StrEnum):
    """The quality that the user has asked for."""

    AUTOMATIC = "automatic"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


LOW = RenderQuality(
    scale=0.5,
    detail=5,
    fine_px=110,
    mesh_px=46,
    impostor_px=3.5,
    meshlet_budget=700,
    model_triangles=40_000,
    thinning_m=520,
    shadow_m=448,
    shadow_px=256,
    fluid_share=3 / 16,
    flame_layers=5,
    smoke_fill=3,
    tier=RenderTier.LOW,
    simple_ground=True,
)
MEDIUM = RenderQuality(
    scale=1,
    detail=8,
    fine_px=100,
    mesh_px=36,
    impostor_px=3,
    meshlet_budget=None,
    model_triangles=1_000_000,
    thinning_m=1600,
    shadow_m=512,
    shadow_px=1024,
    fluid_share=1 / 2,
    flame_layers=12,
    smoke_fill=9,
)
HIGH = RenderQuality(
    scale=2,
    detail=16,
    fine_px=70,
    mesh_px=30,
    impostor_px=3.5,
    meshlet_budget=None,
    model_triangles=2_000_000,
    thinning_m=20_000,
    shadow_m=896,
    shadow_px=2048,
    fluid_share=1,
    flame_layers=24,
    smoke_fill=24,
)
_PRESETS = {QualityPreset.LOW: LOW, QualityPreset.MEDIUM: MEDIUM, QualityPreset.HIGH: HIGH}
_SOFTWARE_AT_REST = MEDIUM._replace(model_triangles=300_000, fluid_share=LOW.fluid_share, tier=RenderTier.LOW)
"""For a still picture without a GPU. A fluid of another size than `LOW`'s would have to warm up again at each stop."""
_SPARSE = LOW._replace(stride=2, model_triangles=20_000, smoke_fill=2.2, flame_layers=4)
"""Fewer triangles than `LOW`: those smaller than a few pixels cost a software renderer as much as large ones."""

_LEVELS = (HIGH, MEDIUM, LOW, _SPARSE._replace(scale=0.42), _SPARSE._replace(scale=0.35))
"""What the governor chooses from, best first."""
_COST_RATIOS = (3.5, 2.6, 1.5, 1.25)
"""About how many times as long a frame takes at each of those levels as at the next."""
_MAX_SOFTWARE_FRAME_S = 1 / 15
_MAX_GPU_FRAME_S = 1 / 27
_FRAMES_TO_JUDGE = 5


class QualityGovernor:
    """Lowers the quality while frames in motion are too slow, and raises it again when there is time to spare."""

    def __init__(self, *, software: bool) -> None:
        self._software = software
        self._max_frame_s = _MAX_SOFTWARE_FRAME_S if software else _MAX_GPU_FRAME_S
        self._best_level = _LEVELS.index(LOW if software else HIGH)
        self._level = self._best_level
        self._frames_s: list[float] = []

    def quality(self, preset: QualityPreset, *, moving: bool, pixel_ratio: float = 1) -> RenderQuality:
        """Return the quality for the next frame. Without a GPU it is coarse while things move, whatever the preset."""
        if moving and (self._software or preset is QualityPreset.AUTOMATIC):
            chosen = _LEVELS[self._level]
            if not self._software and chosen.tier is RenderTier.LOW:  # or the shadows would come and go
                chosen = chosen._replace(tier=RenderTier.FULL, shadow_px=MEDIUM.shadow_px, simple_ground=False)
        else:
            chosen = _PRESETS.get(preset, _SOFTWARE_AT_REST if self._software else HIGH)
        return chosen._replace(scale=max(chosen.scale / pixel_ratio, 1)) if chosen.scale > 1 else chosen

    def tiers(self, preset: QualityPreset) -> frozenset[RenderTier]:
        """Return the tiers that a preset draws with, in motion and at rest."""
        return frozenset(self.quality(preset, moving=moving).tier for moving in (True, False))

    def record_frame(self, frame_s: float) -> None:
        """Note how long a frame in motion took, and after every few frames decide whether to change the quality."""
        self._frames_s.append(frame_s)
        if len(self._frames_s) == _FRAMES_TO_JUDGE:
            median_s = sorted(self._frames_s)[_FRAMES_TO_JUDGE // 2]
            self._frames_s.clear()
            if median_s > self._max_frame_s:
                self._level = min(self._level + 1, len(_LEVELS) - 1)
            elif self._level > self._best_level and median_s * _COST_RATIOS[self._level - 1] < self._max_frame_s:
                self._level -= 1
