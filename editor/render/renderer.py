"""One frame: objects, plants and terrain, then sea, sky and the other islands, then the fire's glow and the markers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from vispy import gloo

from pyrelago.editor.render.backdrop import Backdrop
from pyrelago.editor.render.frame import USUAL_DEFINES, Frame
from pyrelago.editor.render.gpu import Pool
from pyrelago.editor.render.island_pass import IslandPass
from pyrelago.editor.render.legends import Legend, legends_for, paint_legends
from pyrelago.editor.render.markers import Markers
from pyrelago.editor.render.noise_texture import noise_texels
from pyrelago.editor.render.painter import DEPTH, Mode, Painter
from pyrelago.editor.render.quality import LOW, Quality
from pyrelago.editor.render.ramps import ramp_rows
from pyrelago.editor.render.streaks import WindStreaks
from pyrelago.editor.render.target import Surface, Target
from pyrelago.editor.session.scene import Overlay, Scene
from pyrelago.streaming.budget import Use
from pyrelago.streaming.memory import give_back

UPLOAD_BUDGET_S = 0.002
"""After this, a frame starts no more uploads of regions that are coming into reach."""

_GLOW_ROWS = 150
_LEGEND_MARGIN = 12
_WARMING_SIZE = (60, 44)


class Renderer:
    """Make and use it with its GL context current."""

    def __init__(self) -> None:
        self.pool = pool = Pool()
        self._painter = painter = Painter(pool)
        self._backdrop, self._markers = Backdrop(pool, painter), Markers(pool, painter)
        self._streaks = WindStreaks(pool, painter)
        self._picture, self._glows = Target(pool, depth=True), (Target(pool), Target(pool))
        self._streaked = Target(pool, depth=self._picture)
        self._pictured: object = None
        """What the picture shows, while the streaks can be moved over it without drawing it again."""
        self._constants: dict[str, Any] = {
            "u_noise": pool.picture("shapes", noise_texels(), wrapping="repeat"),
            "u_ramps": pool.picture("overlays", ramp_rows()),
            "u_frame": (-1, -1, 1, 1),
            "u_glow": self._glows[1].texture,
            "u_picture": self._picture.texture,
        }
        self._legends: tuple[tuple[Legend, ...], float] = ((), 1.0)
        self._legend_texture = pool.texture("overlays", (1, 1))
        self._island: IslandPass | None = None
        self._warmed, self._cold, self._caught_up = 0, -1, False
        self.gl_name: str = gloo.gl.glGetParameter(gloo.gl.GL_RENDERER)
        self.draws = 0
        """How many the last frame took."""

    @property
    def software(self) -> bool:
        return any(name in self.gl_name.lower() for name in ("llvmpipe", "softpipe", "swiftshader", "software"))

    def upload(self, scene: Scene, budget_s: float = math.inf) -> bool:
        """Bring the GPU's copy of the island toward the scene's. Returns whether it has caught up."""
        if self._island is None or self._island.visit is not scene.surroundings.visit:
            self.release()
            self._island = IslandPass(scene, self._painter)
            self._painter.warm.clear()
            self._warmed, self._cold = 0, -1
        caught_up = self._island.update(scene, budget_s)
        if not (caught_up and self._caught_up):
            self._pictured = None
        self._caught_up = caught_up
        return caught_up

    def warm_up(self, scene: Scene, onto: Surface) -> float:
        """After an upload, compile one more of the shaders that flying, burning and the overlays will want.

        A driver finishes a shader only when it is drawn with, and may do so again for textures of another shape. So
        this draws, and starts afresh on each island. Returns the share that is done.
        """
        if self._cold != 0:
            with self._painter.warming_one() as cold:
                for defines in USUAL_DEFINES:
                    frame = replace(self._frame(scene, _WARMING_SIZE, LOW), defines=defines, warming=True)
                    self._draw_frame(frame, _WARMING_SIZE, onto._replace(size=_WARMING_SIZE), 1)
            self._cold, self._warmed = max(len(cold) - 1, 0), self._warmed + 1
        return self._warmed / (self._warmed + self._cold)

    def release(self) -> None:
        """Delete all that belongs to the island."""
        if self._island:
            self._island.delete()
            self._island = self._pictured = None
            give_back()

    def uses(self) -> Iterator[Use]:
        yield from self.pool.uses()
        yield from self._island.uses() if self._island else ()

    def draw(self, scene: Scene, onto: Surface, quality: Quality, pixel_ratio: float = 1) -> None:
        """Draw what has been uploaded."""
        size = onto.size
        drawn = max(round(size[0] * quality.scale), 1), max(round(size[1] * quality.scale), 1)
        before = self._painter.draws
        self._draw_frame(self._frame(scene, drawn, quality), drawn, onto, pixel_ratio)
        self.draws = self._painter.draws - before

    def _frame(self, scene: Scene, size: tuple[int, int], quality: Quality) -> Frame:
        assert self._island is not None
        frame = Frame.of(scene, size, quality, self._island.near.circle)
        frame.uniforms.update(self._constants)
        return frame

    def _draw_frame(self, frame: Frame, drawn: tuple[int, int], onto: Surface, pixel_ratio: float) -> None:
        size, scene, glowing = onto.size, frame.scene, frame.defines & {"FIRE"}
        windy = Overlay.WIND in scene.overlays and not frame.warming
        pictured = (replace(scene, streak_s=0), frame.quality, drawn) if windy else None
        if not windy or pictured != self._pictured:
            self._draw_world(frame, drawn)
            if glowing:
                self._spread_glow(frame, (max(round(_GLOW_ROWS * size[0] / size[1]), 1), _GLOW_ROWS))
            if windy:
                self._streaks.trace(scene)
        self._pictured = pictured
        uniforms = {**frame.uniforms, "u_pixel": (2 * pixel_ratio / size[0], 2 * pixel_ratio / size[1])}
        if windy or frame.warming:
            self._painter.onto(self._streaked.sized(drawn), Mode.COPY)
            self._painter.cover("stamp", uniforms)
            self._painter.use(Mode.MARKER)
            self._streaks.draw(scene, uniforms, warming=frame.warming)
            uniforms["u_picture"] = self._streaked.texture
        self._painter.onto(onto, Mode.COPY)
        self._painter.cover("present", uniforms, glowing)
        if scene.scenario.spots or scene.overlays or frame.warming:
            self._painter.use(Mode.SCREEN_OVER)
            self._markers.draw(frame, uniforms)
            self._draw_legends(scene, size, pixel_ratio)
        self._painter.send()

    def _draw_world(self, frame: Frame, size: tuple[int, int]) -> None:
        assert self._island is not None
        self._island.prepare(frame)
        frame.uniforms.update(self._island.uniforms)
        self._painter.onto(self._picture.sized(size), Mode.SOLID, clear=DEPTH)
        self._island.draw(frame)
        self._backdrop.draw(frame)

    def _spread_glow(self, frame: Frame, size: tuple[int, int]) -> None:
        source = self._picture
        for target, step in zip(self._glows, ((1 / size[0], 0), (0, 1 / size[1])), strict=True):
            self._painter.onto(target.sized(size), Mode.COPY)
            self._painter.cover("blur", {**frame.uniforms, "u_picture": source.texture, "u_step": step})
            source = target

    def _draw_legends(self, scene: Scene, size: tuple[int, int], pixel_ratio: float) -> None:
        legends = legends_for(scene) if scene.overlays else ()
        if not legends:
            return
        if (legends, pixel_ratio) != self._legends:
            self._legends = legends, pixel_ratio
            self._legend_texture.replace(paint_legends(legends, pixel_ratio)[::-1])
        corner = np.full(2, round(_LEGEND_MARGIN * pixel_ratio))
        frame = np.array([corner, corner + self._legend_texture.gloo.shape[1::-1]]) / size * 2 - 1
        self._painter.cover("stamp", {"u_frame": tuple(frame.ravel().tolist()), "u_picture": self._legend_texture})
