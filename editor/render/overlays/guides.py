"""The pass for lines that follow the ground: the guards' rings, a brush's tip, and the lines of every overlay."""

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.buffers import GpuBuffer
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.quality import RenderTier
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import GUARD_COLOUR
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array

_FAINT_RING = lines.polyline(lines.CIRCLE, lines.rgba(GUARD_COLOUR, 0.55), 0.7)


class GuidePass:
    """Draws lines that are draped over the terrain, in two batches: among the objects, and over the picture."""

    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._in_world = pool.instances("overlays", **lines.LINE_ATTRIBUTES).fill(np.zeros(12))
        self._on_top = pool.instances("overlays", **lines.LINE_ATTRIBUTES).fill(np.zeros(12))
        self._floating = pool.instances("overlays", **lines.LINE_ATTRIBUTES).fill(np.zeros(12))

    def draw_in_world(self, frame: Frame) -> None:
        """Draw the guards' detection rings, which walls and smoke hide."""
        defines = ["IN_WORLD"] if frame.quality.tier is RenderTier.FULL else []
        self._draw(frame, frame.uniforms, self._in_world, list(_detection_rings(frame.scene)), *defines)

    def draw_on_top(self, frame: Frame, uniforms: Uniforms) -> None:
        """Draw the overlays' lines over the finished picture."""
        scene = frame.scene
        rows = [rows for overlay in scene.active_overlays for rows in overlay.lines(scene)]
        self._draw(frame, uniforms, self._on_top, [*rows, *_tip_outline(scene)])
        if floating := [rows for overlay in scene.active_overlays for rows in overlay.floating_lines(scene)]:
            instances = self._floating.fill(np.concatenate(floating))
            self._painter.draw("overlays/line", uniforms, self._painter.quad, instances, strip=True)

    def _draw(self, frame: Frame, uniforms: Uniforms, buffer: GpuBuffer, rows: list[Array], *defines: str) -> None:
        if buffer.fill(np.zeros(12) if frame.warming else np.concatenate([lines.NO_ROWS, *rows])).count:
            self._painter.draw(
                "overlays/line", uniforms, self._painter.quad, buffer, defines=["DRAPED", *defines], strip=True
            )


def _tip_outline(scene: Scene) -> Iterator[Array]:
    if (ring := scene.ring) and ring.tip:
        cos, sin = np.cos(np.radians(ring.tip_turn_deg)), np.sin(np.radians(ring.tip_turn_deg))
        centre = np.subtract((ring.x, ring.z), scene.island.grid.origin)
        ends = centre + ring.radius_m * ring.tip.outline @ np.array([(cos, sin), (-sin, cos)])
        starts, stops = lines.above_ground(ends[:, 0]), lines.above_ground(ends[:, 1])
        yield lines.outlined(lines.segments(starts, stops, lines.rgba("#ffffff"), 0.6, 0.7))


def _detection_rings(scene: Scene) -> Iterator[Array]:
    for index, patrol in scene.guard_patrols:
        ring = patrol.pose(scene.time_s)[:2] + scene.detection_radius_m(index) * lines.CIRCLE
        rows = _FAINT_RING.copy()
        rows[:, 0:3:2] = ring[:-1]
        rows[:, 4:7:2] = ring[1:]
        yield rows
