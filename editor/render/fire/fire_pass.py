"""A frame's fire: the fluid and its light before the world is drawn, and then flames, smoke and embers over it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.app.session.fire.hazard_queries import MAP_SIDE
from pyrelago.editor.features.gpu_spread.gpu_spread import SpreadReadback
from pyrelago.editor.render.fire.fluid_pass import FluidPass
from pyrelago.editor.render.fire.light_map import FireLightMap
from pyrelago.editor.render.fire.splats import FireSplats
from pyrelago.editor.render.fire.spread_pass import SpreadPass
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import CLEAR_COLOUR, DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import RenderTarget
from pyrelago.editor.scene.scene import ShaderOverlay
from pyrelago.fire.presentation.drawing.sprites import SpriteBatch, SpriteView
from pyrelago.streaming.budget import MemoryUse
from pyrelago.world.core.arrays import Array, grid_triangles

_MAX_SPRITES = 16_384
_SPREAD_TEXELS = 1_500_000
"""About how many texels the spread may work through in a frame, at the lowest quality."""


class FirePass:
    def __init__(self, island: str, pool: GpuPool, painter: Painter) -> None:
        self._island = island
        self._painter = painter
        self._splats = FireSplats(pool, painter)
        self.fluid_pass = FluidPass(island, pool, painter, self._splats)
        self._light = FireLightMap(pool, painter, self._splats)
        self._flames = RenderTarget(pool, "fire", "rgba16f")
        self._sprites = SpriteBatch(_MAX_SPRITES)
        self._rows = pool.instances("fire", a_place=4, a_size=4, a_state=4, a_air=4)
        self._rows.fill(np.zeros((_MAX_SPRITES // 2, 16)))
        corners, triangles = _ember_mesh(self.fluid_pass.fluid.embers.latest.texture.gloo.shape[1::-1])
        self._embers = pool.vertices("fire", a_ember=4).fill(corners), pool.indices("fire").fill(triangles)
        self._hazards = pool.texture("overlays", (MAP_SIDE, MAP_SIDE), "rg32f")
        self._mapped = object()
        self._spread: SpreadPass | None = None
        self.read_parts: list[SpreadReadback] = []
        """What has been read back of the GPU's spread, for the caller to take away."""
        self.sprite_count = 0
        """How many the last frame drew."""

    @property
    def settled(self) -> bool:
        return self.fluid_pass.warm and (self._spread is None or self._spread.settled)

    def prepare(self, frame: Frame) -> None:
        """It adds to the frame's uniforms, and leaves another target bound."""
        scene = frame.scene
        warming = _warms_up_fire(frame)
        frame.uniforms.update(self._light.unlit_uniforms(), **self.fluid_pass.uniforms)
        if frame.warming and not warming:
            return
        self._advance_spread(frame)
        if lit := warming or (scene.fire_frame is not None and scene.shows_flames):
            self._splats.prepare(frame)
        self.fluid_pass.advance(frame)
        frame.uniforms.update(self.fluid_pass.uniforms)
        if lit:
            frame.uniforms.update(self._light.draw(frame, fluid=self.fluid_pass.awake))

    def draw(self, frame: Frame, onto: RenderTarget) -> bool:
        """Over `u_picture`, into another target. Returns whether there was anything to draw."""
        scene = frame.scene
        painter = self._painter
        warming = _warms_up_fire(frame)
        self.sprite_count = 0
        rows = self._sprite_rows(frame)
        fluid = self.fluid_pass.awake or warming
        hazards = self._hazards_window(frame)
        if not (len(rows) or fluid or hazards) or (frame.warming and not warming):
            return False
        shrink = max(frame.quality.scale, 1)
        size = max(round(frame.size[0] / shrink), 1), max(round(frame.size[1] / shrink), 1)
        uniforms = {
            **frame.uniforms,
            "u_look": (1 / size[0], 1 / size[1], float(ShaderOverlay.TIERS in scene.overlays), float(scene.smoke)),
            "u_clearing": (0.0, 0.8)
            if scene.game_view
            else (1.2, 4.5),  # a designer must be able to see out of a plume
            "u_layers": float(frame.quality.flame_layers),
            "u_flames": self._flames.texture,
            "u_hazards": self._hazards,
            "u_window": hazards or (0, 0, 1),
        }
        painter.set_target(self._flames.framebuffer(size), DrawMode.COPY, clear=0 if fluid else CLEAR_COLOUR)
        if fluid:
            painter.draw_quad("carpet", uniforms)
        painter.set_mode(DrawMode.PREMULTIPLIED)
        if len(rows):
            self.sprite_count = len(rows)
            painter.draw("sprite", uniforms, painter.quad, self._rows.fill(rows), strip=True)
        if fluid:
            painter.draw("ember", uniforms, self._embers[0], indices=self._embers[1])
        painter.set_target(onto.framebuffer(frame.size), DrawMode.COPY)
        for defines in ([], ["HAZARDS"]) if warming else (["HAZARDS"] * bool(hazards),):
            painter.draw_quad("compose", uniforms, defines)
        return True

    def memory_uses(self) -> Iterator[MemoryUse]:
        yield from self.fluid_pass.fluid.pool.memory_uses()
        yield from self._spread.pool.memory_uses() if self._spread else ()

    def delete(self) -> None:
        self.fluid_pass.fluid.pool.delete()
        self._stop_spreading()

    def _sprite_rows(self, frame: Frame) -> Array:
        scene = frame.scene
        show = frame.scene.fire_frame
        if frame.warming or not (show and scene.shows_flames):
            return np.zeros((int(frame.warming), 16))
        half_width, half_height = frame.uniforms["u_half_view"]
        fill = frame.quality.smoke_fill * 4 * half_width * half_height
        view = SpriteView(frame.eye, frame.frustum, float(scene.time_s), not scene.game_view, scene.viewpoint, fill)
        return self._sprites.build(
            show.sources.settings, show.sources.air, view, show.fires, show.far_fires, show.smoke, show.effects
        )

    def _hazards_window(self, frame: Frame) -> tuple[float, float, float] | None:
        show = frame.scene.fire_frame
        patch = (
            show.hazards.hazard_map if show and show.hazards and ShaderOverlay.SMOKE in frame.scene.overlays else None
        )
        if patch and patch is not self._mapped:
            self._mapped = patch
            self._hazards.write(patch.values.astype(np.float32))
        return patch and patch.square

    def _advance_spread(self, frame: Frame) -> None:
        scene = frame.scene
        maps = scene.gpu_burn_map.maps if scene.gpu_burn_map and not frame.warming else None
        if self._spread and self._spread.maps is not maps:
            self._stop_spreading()
        if maps:
            self._spread = self._spread or SpreadPass(
                GpuPool(self._island), self._painter, maps, scene.presentation.scan_parts
            )
            texels = _SPREAD_TEXELS * (16 * frame.quality.fluid_share / 3) ** 2
            passes = min(int(texels / maps.solved_s.size), 64)
            self.read_parts += filter(None, [self._spread.advance(scene.time_s + scene.playback_speed, passes)])

    def _stop_spreading(self) -> None:
        if self._spread:
            self._spread.pool.delete()
            self._spread = None


def _warms_up_fire(frame: Frame) -> bool:
    return frame.warming and "FIRE" in frame.defines


def _ember_mesh(size: tuple[int, int]) -> tuple[Array, Array]:
    """A quad for each texel of the embers' state. As one mesh, they cost a software renderer far less."""
    texels = (np.indices(size).reshape(2, -1).T + 0.5) / size
    corners = np.hstack([np.tile([(-1, -1), (1, -1), (-1, 1), (1, 1)], (len(texels), 1)), texels.repeat(4, 0)])
    return corners, 4 * np.arange(len(texels))[:, None] + grid_triangles(2, 2).ravel()
