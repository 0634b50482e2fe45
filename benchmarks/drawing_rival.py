"""Draws the demo's burning town and its jungle with no display, in this checkout or in the baseline release.

As a program it takes a world's folder. Each line of its input is a method of `Rival` and its arguments, in JSON.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace

from pyrelago.editor.render import quality
from pyrelago.editor.render.headless import gl_context
from pyrelago.world import Scenario, World, open_world

IS_BASELINE = not hasattr(quality, "RenderTier")
if IS_BASELINE:
    from pyrelago.editor.session.still import staged as with_fire_frames
    from pyrelago.editor.session.still import still_scene
else:
    from pyrelago.editor.app.session.still import still_scene, with_fire_frames

TOWN_S = 110
FRAME_S = 1 / 15


def first_scene(world: World, place: str):
    town = world.scenario("town")
    if place == "town":
        return still_scene(world, town, TOWN_S)
    if place == "street":
        return still_scene(world, town.replace(view=town.view.replace(distance_m=20, pitch_deg=5)), TOWN_S)
    west, north = world.island("Verdant Deep").grid.origin
    view = town.view.replace(target=(west + 1130, 90, north + 2410), distance_m=300, bearing_deg=50, pitch_deg=12)
    return still_scene(world, Scenario(name="jungle", view=view), 0, island_name="Verdant Deep")


def moving_scenes(world: World, place: str, frames: int) -> list:
    """The fire plays while the camera moves east at 15 m/s."""
    first = first_scene(world, place)
    scenes = (
        replace(first, time_s=first.time_s + n * FRAME_S, clock_s=n * FRAME_S, camera=first.camera.moved((n, 0, 0)))
        for n in range(frames)
    )
    return list(with_fire_frames(world, scenes))


def clock_and_cpu_s(work: Callable[[], object]) -> tuple[float, float]:
    """The time until GL has finished, by the clock and as the CPU time of all the process's threads."""
    from OpenGL import GL

    GL.glFinish()
    clock_s = time.perf_counter()
    cpu_s = time.process_time()
    work()
    GL.glFinish()
    return time.perf_counter() - clock_s, time.process_time() - cpu_s


class Rival:
    def __init__(self, world: World, size: tuple[int, int] = (1280, 720)) -> None:
        self._world = world
        self._size = size
        self._scenes = []
        self.renderer = None

    def go_to(self, place: str, frames: int) -> None:
        """Make ready this many frames of a place."""
        self._scenes = moving_scenes(self._world, place, frames)
        if self.renderer is None:
            self.start()
        self.renderer.upload(self._scenes[0])

    def warm_up(self) -> tuple[float, float, bool]:
        """Warm up one more shader, as the window does with no GPU. Return the times, and whether all are warm."""
        tiers = () if IS_BASELINE else ({quality.RenderTier.LOW},)
        shares = []
        times_s = clock_and_cpu_s(lambda: shares.append(self.renderer.warm_up(self._scenes[0], self._screen, *tiers)))
        return *times_s, shares == [1]

    def play(self, moving: bool, frames: int) -> tuple[float, float, int]:
        """Time frames at the automatic quality of a software renderer, in motion or at rest."""
        governor = (quality.Governor if IS_BASELINE else quality.QualityGovernor)(software=True)
        automatic = (quality.Preset if IS_BASELINE else quality.QualityPreset).AUTOMATIC
        return self.play_at(governor.quality(automatic, moving=moving), frames)

    def play_at(self, chosen, frames: int) -> tuple[float, float, int]:
        """Draw the next frames, and return their mean clock and CPU seconds and their most draws.

        Then the fluid is warmed up and the textures are loaded if they need it, so leave out the first turn at a place.
        """
        scenes, self._scenes = self._scenes[:frames], self._scenes[frames:]
        clocks_s, cpus_s, draws = zip(*(self._frame(scene, chosen) for scene in scenes), strict=True)
        while not (self.renderer.upload(scenes[-1]) and self.renderer.settled):
            self.renderer.draw(scenes[-1], self._screen, chosen)
        return sum(clocks_s) / frames, sum(cpus_s) / frames, max(draws)

    def _frame(self, scene, chosen) -> tuple[float, float, int]:
        return *clock_and_cpu_s(lambda: self.renderer.draw(scene, self._screen, chosen)), self.renderer.draws

    def start(self) -> None:
        """Make a new renderer, which has no shaders yet."""
        from pyrelago.editor.render.renderer import Renderer

        if self.renderer:
            self.renderer.release()
        self.renderer = Renderer()
        if IS_BASELINE:
            from pyrelago.editor.render.target import Target

            self._screen = Target(self.renderer.pool).sized(self._size)
        else:
            from pyrelago.editor.render.gl.targets import RenderTarget

            self._screen = RenderTarget(self.renderer.pool).framebuffer(self._size)
        self.renderer.upload(self._scenes[0])


if __name__ == "__main__":
    with gl_context():
        rival = Rival(open_world(sys.argv[1]))
        for line in sys.stdin:
            method, *arguments = json.loads(line)
            print(json.dumps(getattr(rival, method)(*arguments)), flush=True)
