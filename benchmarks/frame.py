"""One frame of the burning demo at each quality, with no display, beside a frame of open sea."""

import sys
from dataclasses import replace

from PIL import Image

from benchmarks.timing import medians, seconds
from pyrelago.editor.app.session.still import still_scene, with_fire_frames
from pyrelago.editor.render.headless import gl_context
from pyrelago.editor.render.quality import HIGH, LOW, MEDIUM
from pyrelago.world import demo_world

SIZE = (1280, 720)


def main() -> None:
    world = demo_world()
    (scene,) = with_fire_frames(world, [still_scene(world, world.scenario("grassfire"), 900)])
    sea = replace(scene, camera=scene.camera.turned(180, 0).moved((0, 0, 9000)))
    with gl_context():
        from pyrelago.editor.render.gl.calls import gl
        from pyrelago.editor.render.gl.targets import RenderTarget
        from pyrelago.editor.render.renderer import Renderer

        renderer = Renderer()
        target = RenderTarget(renderer.pool)
        renderer.upload(scene)

        def frame(shown, quality):
            return lambda: seconds(lambda: (renderer.draw(shown, target.framebuffer(SIZE), quality), gl.Finish()))

        print(f"A {SIZE[0]} × {SIZE[1]} frame on {renderer.gl_name}:")
        for name, quality in (("low", LOW), ("medium", MEDIUM), ("high", HIGH)):
            empty, full = medians(frame(sea, quality), frame(scene, quality), rounds=15)
            print(f"  {name}: {1000 * full:.1f} ms, {full / empty:.1f}× open sea")
        if len(sys.argv) > 1:
            Image.fromarray(target.read_rgb()).save(sys.argv[1])


if __name__ == "__main__":
    main()
