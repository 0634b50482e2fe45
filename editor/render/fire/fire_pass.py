"""Draws a frame's fire: the fluid and its light before the world, and then flames, smoke and embers over it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.render.fire.fluid import EMBER_TEXTURE_SIZE
from pyrelago.editor.render.fire.fluid_pass import FluidPass
from pyrelago.editor.render.fire.light_map import FireLightMap
from pyrelago.editor.render.fire.splats import FireSplats
from pyrelago.editor.render.fire.spread_pass import SpreadPass
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import CLEAR_COLOUR, DrawMode, Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import RenderTarget
from pyrelago.editor.scene.fire_frame import HAZARD_MAP_SIDE
from pyrelago.editor.scene.gpu_burn_map import SpreadReadback
from pyrelago.editor.scene.scene import ShaderOverlay
from pyrelago.fire.presentation.drawing.sprites import SpriteBatch, SpriteView
from pyrelago.streaming.budget import MemoryUse
from pyrelago.world.core.arrays import Array, grid_triangles

_MAX_SPRITES = 16_384
_OCTAGON = np.array([(sign * x, y) for x, y in ((0.415, -1), (1, -0.415), (1, 0.415), (0.415, 1)) for sign in (-1, 1)])
"""A triangle strip round the unit circle. A billow of smoke fills a sixth fewer pixels on it than on a square."""
_SPREAD_TEXELS = 1_500_000
"""About how many texels the GPU's spread may work through in a frame, at the lowest quality."""
_MAX_SPREAD_PASSES = 64
_GAME_CLEARING = (0.0, 0.8)
_DESIGN_CLEARING = (1.2, 4.5)
"""Smoke fades away between these many of its radii from the eye. A designer must be able to see out of a plume."""


class Flames(NamedTuple):
    """What compositing needs of a frame's flames: its uniforms, and whether the smoke overlay has a map to show."""

    uniforms: Uniforms
    has_hazards: bool


class FirePass:
    """Runs an island's fire simulations on the GPU, and draws its flames and smoke into a picture of their own."""

    def __init__(self, island: str, pool: GpuPool, painter: Painter) -> None:
        self._island = island
        self._painter = painter
        self._splats = FireSplats(pool, painter)
        self.fluid_pass = FluidPass(island, pool, painter, self._splats)
        self._light_map = FireLightMap(pool, painter, self._splats)
        self._flames = RenderTarget(pool, "fire", "rgba16f")
        self._octagon = pool.vertices("fire", a_corner=2).fill(_OCTAGON)
        self._sprites = SpriteBatch(_MAX_SPRITES)
        self._sprite_instances = pool.instances("fire", a_place=4, a_size=4, a_state=4, a_air=4)
        self._sprite_instances.fill(np.zeros((_MAX_SPRITES // 2, 16)))  # which allocates room for twice as many
        corners, triangles = _ember_mesh(EMBER_TEXTURE_SIZE)
        self._ember_vertices = pool.vertices("fire", a_ember=4).fill(corners)
        self._ember_triangles = pool.indices("fire").fill(triangles)
        self._hazard_texture = pool.texture("overlays", (HAZARD_MAP_SIDE, HAZARD_MAP_SIDE), "rg32f")
        self._uploaded_hazards = object()
        self._spread: SpreadPass | None = None
        self.read_parts: list[SpreadReadback] = []
        """The parts of the GPU's spread that have been read back, for the caller to remove."""
        self.sprite_count = 0
        """How many sprites the last frame drew."""

    @property
    def settled(self) -> bool:
        """Whether the fluid is warm, and the GPU's spread, if it is on, has been read back up to the playhead."""
        return self.fluid_pass.warm and (self._spread is None or self._spread.settled)

    def prepare(self, frame: Frame) -> None:
        """Step the simulations, draw the light map, and add their uniforms to the frame's. It changes the target."""
        scene = frame.scene
        warming = _warms_up_fire(frame)
        frame.uniforms.update(self._light_map.unlit_uniforms(), **self.fluid_pass.uniforms)
        if frame.warming and not warming:
            return
        self._advance_spread(frame)
        lit = warming or (scene.fire_frame is not None and scene.shows_flames)
        if lit:
            self._splats.prepare(frame)
        self.fluid_pass.advance(frame)
        frame.uniforms.update(self.fluid_pass.uniforms)
        if lit:
            frame.uniforms.update(self._light_map.draw(frame, fluid=self.fluid_pass.awake))

    def draw(self, frame: Frame) -> Flames | None:
        """Draw the flames and smoke, which the world's depth hides. With none to show, do nothing and return None."""
        scene = frame.scene
        painter = self._painter
        warming = _warms_up_fire(frame)
        self.sprite_count = 0
        sprites = self._sprite_rows(frame)
        has_fluid = self.fluid_pass.awake or warming
        hazard_square = self._upload_hazards(frame)
        if not (len(sprites) or has_fluid or hazard_square) or (frame.warming and not warming):
            return None
        supersampling = max(frame.quality.scale, 1)
        width, height = (max(round(side / supersampling), 1) for side in frame.size)
        uniforms = {
            **frame.uniforms,
            "u_flame_params": (1 / width, 1 / height, float(ShaderOverlay.TIERS in scene.overlays), float(scene.smoke)),
            "u_smoke_fade": _GAME_CLEARING if scene.game_view else _DESIGN_CLEARING,
            "u_flame_layers": float(frame.quality.flame_layers),
            "u_flames": self._flames.texture,
            "u_hazards": self._hazard_texture,
            "u_window": hazard_square or (0, 0, 1),
        }
        flames = self._flames.framebuffer((width, height))
        painter.set_target(flames, DrawMode.COPY, clear=CLEAR_COLOUR)
        if has_fluid:
            top = 1.0 if warming else self.fluid_pass.top_in_picture(frame)
            painter.draw_quad("fire/fluid_flames", {**uniforms, "u_frame": (-1, -1, 1, top)})
        painter.set_mode(DrawMode.PREMULTIPLIED)
        if len(sprites):
            self.sprite_count = len(sprites)
            painter.draw("fire/sprite", uniforms, self._octagon, self._sprite_instances.fill(sprites), strip=True)
        if has_fluid:
            painter.draw("fire/ember", uniforms, self._ember_vertices, indices=self._ember_triangles)
        return Flames(uniforms, has_hazards=hazard_square is not None)

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the GPU memory of the fluid and of the spread, which have pools of their own."""
        yield from self.fluid_pass.fluid.pool.memory_uses()
        if self._spread:
            yield from self._spread.pool.memory_uses()

    def delete(self) -> None:
        """Delete the GL objects that are not in the island's pool."""
        self.fluid_pass.fluid.pool.delete()
        self._stop_spreading()

    def _sprite_rows(self, frame: Frame) -> Array:
        scene = frame.scene
        fire = scene.fire_frame
        if frame.warming:
            return np.zeros((1, 16))
        if not (fire and scene.shows_flames):
            return np.zeros((0, 16))
        half_width, half_height = frame.uniforms["u_half_view"]
        fill = frame.quality.smoke_fill * 4 * half_width * half_height
        view = SpriteView(
            eye=frame.eye,
            planes=frame.frustum,
            time_s=float(scene.time_s),
            show_simulated=not scene.game_view,
            viewpoint=scene.viewpoint,
            smoke_fill=fill,
            top_view_m=scene.camera.top_view_m,
        )
        return self._sprites.build(
            fire.sources.settings, fire.sources.air, view, fire.fires, fire.far_fires, fire.smoke, fire.effects
        )

    def _upload_hazards(self, frame: Frame) -> tuple[float, float, float] | None:
        """Upload the map of smoke and heat if its overlay is on, and return the square of ground that it covers."""
        fire = frame.scene.fire_frame
        if not (fire and fire.hazards and ShaderOverlay.SMOKE in frame.scene.overlays):
            return None
        patch = fire.hazards.hazard_map
        if patch and patch is not self._uploaded_hazards:
            self._uploaded_hazards = patch
            self._hazard_texture.write(patch.values.astype(np.float32))
        return patch and patch.square

    def _advance_spread(self, frame: Frame) -> None:
        scene = frame.scene
        maps = scene.gpu_burn_map.maps if scene.gpu_burn_map and not frame.warming else None
        if self._spread and self._spread.maps is not maps:
            self._stop_spreading()
        if not maps:
            return
        if self._spread is None:
            self._spread = SpreadPass(GpuPool(self._island), self._painter, maps, scene.presentation.scan_parts)
        texels = _SPREAD_TEXELS * (16 * frame.quality.fluid_share / 3) ** 2
        passes = min(int(texels / maps.solved_s.size), _MAX_SPREAD_PASSES)
        if part := self._spread.advance(scene.time_s + scene.playback_speed, passes):
            self.read_parts.append(part)

    def _stop_spreading(self) -> None:
        if self._spread:
            self._spread.pool.delete()
            self._spread = None


def _warms_up_fire(frame: Frame) -> bool:
    return frame.warming and "FIRE" in frame.defines


def _ember_mesh(size: tuple[int, int]) -> tuple[Array, Array]:
    """Return a quad for each texel of the embers' state. As one mesh, they cost a software renderer far less."""
    texels = (np.indices(size).reshape(2, -1).T + 0.5) / size
    corners = np.hstack([np.tile([(-1, -1), (1, -1), (-1, 1), (1, 1)], (len(texels), 1)), texels.repeat(4, 0)])
    return corners, 4 * np.arange(len(texels))[:, None] + grid_triangles(2, 2).ravel()
