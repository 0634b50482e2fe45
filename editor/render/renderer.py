"""The renderer, which runs the passes: objects, plants, terrain; sea, sky, water; flames, smoke and glow; overlays."""

from __future__ import annotations

import math
from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import product
from typing import Any

from pyrelago.editor.render.backdrop import BackdropPass
from pyrelago.editor.render.fire.composite import CompositePass
from pyrelago.editor.render.fire.fire_pass import FirePass
from pyrelago.editor.render.frame import WARM_UP_DEFINES, Frame
from pyrelago.editor.render.gl.allocator import TextureAllocator
from pyrelago.editor.render.gl.context import GlDriver, SharedContext
from pyrelago.editor.render.gl.painter import CLEAR_DEPTH, DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import Framebuffer, RenderTarget
from pyrelago.editor.render.island_pass import IslandPass
from pyrelago.editor.render.objects.figure_pass import FigurePass
from pyrelago.editor.render.overlays.guides import GuidePass
from pyrelago.editor.render.overlays.labels import LabelPass
from pyrelago.editor.render.overlays.markers import MarkerPass
from pyrelago.editor.render.overlays.panels import PanelPass
from pyrelago.editor.render.overlays.wind_streaks import WindStreakPass
from pyrelago.editor.render.quality import LOW, RenderQuality, RenderTier
from pyrelago.editor.scene.colour_ramps import ramp_texels
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.editor.scene.scenery.noise_texture import billow_texels, noise_texels
from pyrelago.streaming.budget import MemoryUse
from pyrelago.streaming.heap import release_free_memory
from pyrelago.streaming.textures.stream import UploadBudget

UPLOAD_BUDGET_S = 0.002
"""After this, a frame starts no more uploads of regions that are coming into reach."""

_TIER_DEFINES = {RenderTier.LOW: frozenset(["LOW_TIER"]), RenderTier.FULL: frozenset[str]()}
_WORLD_FORMATS = {RenderTier.LOW: "rgba8", RenderTier.FULL: "rgba16f"}
_WARMING_SIZE = (60, 44)


class Renderer:
    """Draws scenes with OpenGL. Make and use it with its GL context current."""

    def __init__(self, shared_context: SharedContext | None = None) -> None:
        """Raise `InputError` if the context is too old. `shared_context` lets a worker allocate large textures."""
        driver = GlDriver.current()
        driver.check_version()
        self.gl_name = driver.renderer
        self.software = driver.is_software
        """Whether OpenGL is drawn on the CPU, with no graphics card."""
        self.allocator = TextureAllocator(driver, shared_context)
        self.texture_budget = UploadBudget(0)
        """What the last upload spent on textures."""
        self.lacks_only_textures = False
        """Whether the last upload had caught up with all but textures, which `upload_textures` can go on with."""
        pool = GpuPool()
        painter = Painter(pool)
        self.pool = pool
        self._painter = painter
        self._backdrop = BackdropPass(pool, painter)
        self._markers = MarkerPass(pool, painter)
        self._streaks = WindStreakPass(pool, painter)
        self._world_target = RenderTarget(pool, depth=True)
        self._composite = CompositePass(pool, painter)
        self.figures = FigurePass(pool, painter)
        self._guides = GuidePass(pool, painter)
        self._panels = PanelPass(pool, painter)
        self.labels = LabelPass(pool, painter)
        self._glow_target = RenderTarget(pool)
        self._last_world_target = self._world_target
        self._streak_target = RenderTarget(pool, depth=self._world_target)
        self._cached_inputs: object = None
        """What the world was last drawn from, while the wind's streaks can move over it without drawing it again."""
        self._constants: dict[str, Any] = {
            "u_noise": pool.texture_from("shapes", noise_texels(), wrapping="repeat"),
            "u_billows": pool.texture_from("shapes", billow_texels(), wrapping="repeat"),
            "u_depth": self._world_target.depth,
            "u_ramps": pool.texture_from("overlays", ramp_texels()),
            "u_frame": (-1, -1, 1, 1),
            "u_glow": self._composite.glow,
            "u_picture": self._world_target.texture,
        }
        self._world_uniforms: dict[str, Any] = {}
        self._island: IslandPass | None = None
        self._warmed_tiers: Set[RenderTier] = set()
        self._cold_frames: list[tuple[RenderTier, frozenset[str]]] = []
        """The tiers and defines of the frames whose shader programs are still to be warmed up."""
        self._wanted_programs: set[object] = set()
        self._caught_up = False
        self.draws = 0
        """How many draw calls the last frame took."""

    @property
    def fire(self) -> FirePass | None:
        """The current island's fire pass, or None before the first upload."""
        return self._island.fire if self._island else None

    @property
    def settled(self) -> bool:
        """Whether the same scene would give the same picture again: the fluid is warm, and no spread is behind."""
        return (self.fire is None or self.fire.settled) and self.labels.settled and self.has_models

    @property
    def has_models(self) -> bool:
        """Whether the levels of detail that the last frame wanted of the imported models have been uploaded."""
        return self._island is None or not self._island.models.geometry.is_busy

    @property
    def textures_queued(self) -> int:
        """How many textures are still on their way."""
        return self._island.ground_textures.queued + self._island.models.textures.queued if self._island else 0

    @property
    def errors(self) -> list[str]:
        """One message for each image of the island that cannot be read."""
        return [*self._island.ground_textures.errors, *self._island.models.textures.errors] if self._island else []

    def upload(self, scene: Scene, budget_s: float = math.inf) -> bool:
        """Bring the GPU's copy of the island toward the scene's. Returns whether it has caught up."""
        if self._island is None or self._island.visit is not scene.surroundings.visit:
            self.release()
            self._island = IslandPass(scene, self._painter, self.allocator)
            self._painter.warm_programs.clear()
            self._warmed_tiers = set()
        self.texture_budget = UploadBudget(budget_s)
        has_the_rest = self._island.update(scene, budget_s, self.texture_budget)
        if self._island.upload_textures(self.texture_budget):
            self._cached_inputs = None
        self.lacks_only_textures = has_the_rest and self.textures_queued > 0
        caught_up = has_the_rest and not self.textures_queued
        if not (caught_up and self._caught_up):
            self._cached_inputs = None
        self._caught_up = caught_up
        return caught_up

    def upload_textures(self, budget_s: float) -> bool:
        """Go on with the textures that the last upload asked for. Returns whether the picture would now differ."""
        self.texture_budget = UploadBudget(budget_s)
        return self._island is not None and self._island.upload_textures(self.texture_budget)

    def warm_up(self, scene: Scene, onto: Framebuffer, tiers: Set[RenderTier]) -> float:
        """After an upload, compile one more of the shaders that flying, burning and the overlays will want.

        A driver finishes a shader only when it is drawn with, and may do so again for textures of another shape. So
        this draws, and starts afresh on each island. Returns the share that is done.
        """
        if tiers == self._warmed_tiers and not self._cold_frames:
            return 1.0
        scene = replace(scene, fire_frame=None)

        def cold_programs(tier: RenderTier, defines: frozenset[str], *, warms_one: bool) -> set[object]:
            frame = replace(self._frame(scene, _WARMING_SIZE, LOW._replace(tier=tier)), defines=defines, warming=True)
            with self._painter.collect_cold_programs(warms_one=warms_one) as programs:
                self._draw_frame(frame, _WARMING_SIZE, onto._replace(size=_WARMING_SIZE), 1)
            return programs

        if tiers != self._warmed_tiers:
            self._warmed_tiers = tiers
            self._cold_frames = list(product(sorted(tiers), WARM_UP_DEFINES))
            self._wanted_programs = set().union(*(cold_programs(*one, warms_one=False) for one in self._cold_frames))
        if len(cold_programs(*self._cold_frames[0], warms_one=True)) <= 1:
            del self._cold_frames[0]
        if not self._cold_frames:
            return 1.0
        return len(self._wanted_programs & self._painter.warm_programs) / (len(self._wanted_programs) + 1)

    def release(self) -> None:
        """Delete all that belongs to the island."""
        if self._island:
            self._island.delete()
            self._island = None
            self._cached_inputs = None
            self._world_uniforms = {}
            self.figures.clear()
            release_free_memory()

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the memory that the renderer and its island hold, by kind."""
        yield from self.pool.memory_uses()
        if self._island:
            yield from self._island.memory_uses()

    def draw(self, scene: Scene, onto: Framebuffer, quality: RenderQuality, pixel_ratio: float = 1) -> None:
        """Draw a scene into a framebuffer, with as much of its island as has been uploaded."""
        size = onto.size
        drawn_size = max(round(size[0] * quality.scale), 1), max(round(size[1] * quality.scale), 1)
        before = self._painter.draws
        self._draw_frame(self._frame(scene, drawn_size, quality), drawn_size, onto, pixel_ratio)
        self.draws = self._painter.draws - before

    def draw_settled(self, scene: Scene, onto: Framebuffer, quality: RenderQuality) -> None:
        """Draw a scene repeatedly until the picture has settled, as once the fluid is warm."""
        self.draw(scene, onto, quality)
        while not self.settled:
            self.draw(scene, onto, quality)

    def _frame(self, scene: Scene, size: tuple[int, int], quality: RenderQuality) -> Frame:
        assert self._island is not None
        frame = Frame.from_scene(scene, size, quality, self._island.near.detail_circle)
        frame.uniforms.update(self._constants)
        return frame

    def _draw_frame(self, frame: Frame, drawn_size: tuple[int, int], onto: Framebuffer, pixel_ratio: float) -> None:
        size = onto.size
        scene = frame.scene
        self._painter.common_defines = _TIER_DEFINES[frame.quality.tier]
        glow_defines = frame.defines & {"FIRE"} if frame.quality.tier is RenderTier.LOW else frozenset()
        frame.uniforms["u_pixel"] = 2 * pixel_ratio / size[0], 2 * pixel_ratio / size[1]
        windy = ShaderOverlay.WIND in scene.overlays and not frame.warming
        inputs = (replace(scene, streak_s=0), frame.quality, drawn_size) if windy and self.settled else None
        if inputs is None or inputs != self._cached_inputs:
            self._draw_world(frame, drawn_size)
            if windy:
                self._streaks.trace(scene)
            self._world_uniforms = frame.uniforms
        self._cached_inputs = inputs
        uniforms = {**self._world_uniforms, **frame.uniforms, "u_picture": self._last_world_target.texture}
        if windy or frame.warming:
            self._painter.set_target(self._streak_target.framebuffer(drawn_size), DrawMode.COPY)
            self._painter.draw_quad("common/copy", uniforms)
            self._painter.set_mode(DrawMode.WORLD_OVERLAY)
            self._streaks.draw(scene, uniforms, warming=frame.warming)
            uniforms["u_picture"] = self._streak_target.texture
        if glow_defines and (drawn_size[0] < size[0] or frame.warming):
            # Adding the glow before the picture is scaled up shades fewer pixels.
            self._painter.set_target(self._glow_target.framebuffer(drawn_size), DrawMode.COPY)
            self._painter.draw_quad("common/present", uniforms, glow_defines)
            uniforms["u_picture"] = self._glow_target.texture
            glow_defines = frozenset()
        self._painter.set_target(onto, DrawMode.COPY)
        self._painter.draw_quad("common/present", uniforms, glow_defines)
        self._painter.set_mode(DrawMode.SCREEN_OVERLAY)
        self._markers.draw(frame, uniforms)
        self._guides.draw_on_top(frame, uniforms)
        self.labels.draw(frame, uniforms, pixel_ratio)
        self._panels.draw(frame, uniforms, size, pixel_ratio)
        self._painter.submit()
        self._painter.common_defines = frozenset()  # what an upload bakes is the same for both tiers

    def _draw_world(self, frame: Frame, size: tuple[int, int]) -> None:
        assert self._island is not None
        self._island.prepare(frame)
        world = self._world_target.framebuffer(size, _WORLD_FORMATS[frame.quality.tier])
        self._painter.set_target(world, DrawMode.OPAQUE, clear=CLEAR_DEPTH)
        self._island.draw(frame)
        self.figures.draw(frame)
        self._backdrop.draw(frame)
        self._island.draw_water(frame)
        self._painter.set_mode(DrawMode.WORLD_OVERLAY)
        self._guides.draw_in_world(frame)
        self._last_world_target = self._composite.draw(frame, self._world_target, self._island.fire.draw(frame))
        self._island.draw_selection(frame, self._last_world_target.framebuffer(size))
