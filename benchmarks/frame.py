"""One frame of the burning demo at each quality, with no display, beside a frame of open sea."""

import sys
from dataclasses import replace

from PIL import Image

from benchmarks.timing import medians, seconds
from pyrelago.editor.render.headless import gl_context
from pyrelago.editor.session.still import still_scene
from pyrelago.world import demo_world

SIZE = (1280, 720)


def main() -> None:
    world = demo_world()
    scene = still_scene(world, world.scenario("grassfire"), 900)
    sea = replace(scene, camera=scene.camera.turned(180, 0).moved((0, 0, 2000)))
    with gl_context():
        from vispy import gloo

        from pyrelago.editor.render.relief import Relief
        from pyrelago.editor.render.renderer import DRAFT, FINE, PLAIN, Renderer
        from pyrelago.editor.render.target import Target

        renderer, target = Renderer(), Target()
        renderer.upload(scene, Relief.of(scene.island.height))

        def frame(shown, quality):
            return lambda: seconds(lambda: (renderer.draw(shown, SIZE, quality, into=target), gloo.finish()))

        print(f"A {SIZE[0]} × {SIZE[1]} frame on {renderer.gl_name}:")
        for name, quality in (("draft", DRAFT), ("plain", PLAIN), ("fine", FINE)):
            empty, full = medians(frame(sea, quality), frame(scene, quality), rounds=15)
            print(f"  {name}: {1000 * full:.1f} ms, {full / empty:.1f}× open sea")
        if len(sys.argv) > 1:
            Image.fromarray(target.read()).save(sys.argv[1])


if __name__ == "__main__":
    main()
