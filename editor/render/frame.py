"""What every pass of one frame needs to know. Places are in metres from the island's origin, as in the shaders."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyrelago.editor.render.gl.programs import matrix
from pyrelago.editor.render.quality import RenderQuality
from pyrelago.editor.render.terrain.patches import PATCH_QUADS, DetailCircle, Position
from pyrelago.editor.scene.camera import HALF_HEIGHT, STRONG_GRID_LINE, Camera
from pyrelago.editor.scene.colour_ramps import RAMP_ROWS, contour_step_s
from pyrelago.editor.scene.drawables import BrushRing
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.editor.scene.scenery.daylight import daylight
from pyrelago.streaming.ranges import PLANT_RADIUS_M
from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.surface import height_at

_NO_RING = BrushRing(0, 0, -1e9, -1e9)
_LOD_LIFT = 0.7
_NO_HAZE_M = 1e12
_TINT = "tint"
"""The switch of any overlay's tint. A tint uses the arrival overlay's texture, so it takes that overlay's place."""
_OVERLAY_GROUPS = {
    "LAYER_OVERLAYS": (
        "u_layer_overlays",
        (ShaderOverlay.MATERIAL, ShaderOverlay.FLAMMABILITY, ShaderOverlay.ARRIVAL, _TINT),
    ),
    "STREAM_OVERLAYS": (
        "u_stream_overlays",
        (ShaderOverlay.REGIONS, ShaderOverlay.CHUNKS, ShaderOverlay.RING, ShaderOverlay.LOD),
    ),
}
"""A group is compiled in as a whole, so there are few enough shaders to warm them all. Its uniform has the switches."""
WARM_UP_DEFINES = tuple(map(frozenset, ((), ["FIRE"], *([define] for define in _OVERLAY_GROUPS))))


@dataclass(frozen=True)
class Frame:
    """The inputs that all of a frame's passes share: the scene, the view, and the shaders' defines and uniforms."""

    scene: Scene
    quality: RenderQuality
    eye: Position
    lod_height_m: float
    """The height that terrain's level of detail is reckoned from."""
    frustum: Array
    """For each of the view's four sides, its inward unit normal, and how far inside it the eye is."""
    pixel_angle: float
    size: tuple[int, int]
    detail_centre: tuple[float, float]
    brush: tuple[float, float, float]
    defines: frozenset[str]
    uniforms: dict[str, Any]
    warming: bool = False
    """Whether the frame is drawn only to have its shaders compiled, so that no pass may be skipped."""

    @classmethod
    def from_scene(cls, scene: Scene, size: tuple[int, int], quality: RenderQuality, near: DetailCircle) -> Frame:
        """Derive a frame from a scene. `size` is in drawn pixels, and terrain has its full detail within `near`."""
        camera = scene.camera
        grid = scene.island.grid
        ring = scene.ring or _NO_RING
        light = daylight(scene.hour)
        aspect = size[0] / size[1]
        pixel_angle = 2 * HALF_HEIGHT / size[1]
        lift_m = max(camera.eye[1] - height_at(scene.ground, camera.eye[0], camera.eye[2]), 0.0)
        eye = scene.eye
        brush = float(ring.x - grid.origin[0]), float(ring.z - grid.origin[1]), float(ring.radius_m)
        haze_m = _NO_HAZE_M if camera.orthographic else 5000 + 5 * camera.eye[1]
        times_and_distances = scene.clock_s, scene.time_s, _LOD_LIFT * lift_m, haze_m
        near_m = min(max(lift_m / 50, 0.2), 20)
        uniforms = {
            "u_depth_range": (near_m, camera.depth_range_m),
            "u_projection": matrix(*camera.projection(aspect, near_m)),
            "u_moment": matrix((*eye, pixel_angle), near, times_and_distances, (*brush, ring.core_m)),
            "u_rays": matrix(*camera.basis),
            "u_half_view": (HALF_HEIGHT * aspect, HALF_HEIGHT),
            "u_grid": (camera.grid_step_m, STRONG_GRID_LINE, float(ShaderOverlay.GRID in scene.overlays)),
            "u_samples": (grid.columns, grid.rows),
            "u_spacing": float(grid.spacing_m),
            "u_reach": (float(quality.detail * PATCH_QUADS * grid.spacing_m), 2.0 * quality.stride),
            "u_tint": _tint_scale(scene),
            "u_span": scene.span_s,
            "u_contour_step": contour_step_s(scene.span_s),
            "u_climb_m_s": scene.fire_settings.climb_m_s,
            "u_plant_radius": PLANT_RADIUS_M,
            "u_sun": light.toward_light,
            "u_disc": light.toward_disc,
            "u_sunlight": light.direct,
            "u_skylight": light.sky,
            "u_zenith": light.zenith,
            "u_horizon": light.horizon,
            "u_sunglow": light.glow,
        }
        defines = {"FIRE"} if scene.fire and scene.fire.burn.events.seeds.size else set()
        shown = scene.overlays - {_TINT}
        if scene.tint:
            shown = (shown - {ShaderOverlay.ARRIVAL}) | {_TINT}
        for define, (name, overlays) in _OVERLAY_GROUPS.items():
            switches = tuple(float(overlay in shown) for overlay in overlays)
            uniforms[name] = switches
            if any(switches):
                defines.add(define)
        return cls(
            scene=scene,
            quality=quality,
            eye=eye,
            lod_height_m=_LOD_LIFT * lift_m,
            frustum=_frustum_planes(camera, aspect),
            pixel_angle=pixel_angle,
            size=size,
            detail_centre=near[:2],
            brush=brush if ring.shrinks_plants else (0.0, 0.0, 0.0),
            defines=frozenset(defines),
            uniforms=uniforms,
        )


def _tint_scale(scene: Scene) -> tuple[float, float]:
    tint = scene.tint
    return (RAMP_ROWS[tint.ramp], tint.maximum) if tint and tint.ramp else (0.0, 0.0)


def _frustum_planes(camera: Camera, aspect: float) -> Array:
    """Return the view's sides. In perspective they meet at the eye, and in the top view they are upright."""
    half_widths = HALF_HEIGHT * np.array([aspect, aspect, 1, 1])
    normals = np.column_stack([(1, -1, 0, 0), (0, 0, 1, -1), half_widths * (not camera.orthographic)])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return np.column_stack([normals @ camera.axes, camera.top_view_m * half_widths])
