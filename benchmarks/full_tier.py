"""The burning town on the full tier at 1920 × 1080 and full scale, with no display. It is meant for a GPU."""

import statistics

from benchmarks.drawing_rival import Rival
from pyrelago.editor.render.gl.context import GlDriver
from pyrelago.editor.render.headless import gl_context
from pyrelago.editor.render.quality import HIGH
from pyrelago.world import demo_world

SIZE = (1920, 1080)


def main() -> None:
    world = demo_world()
    quality = HIGH._replace(scale=1)
    with gl_context():
        rival = Rival(world, SIZE)
        print(f"{SIZE[0]} × {SIZE[1]} at high quality and render scale 1, on {GlDriver.current().renderer}:")
        frames = 3 if GlDriver.current().is_software else 150
        for place, title in (("town", "The burning town"), ("street", "In its street")):
            rival.go_to(place, frames + 1)
            rival.play_at(quality, 1)
            clocks_s, cpus_s, draws = zip(*(rival.play_at(quality, 1) for _ in range(frames)), strict=True)
            clock_ms, cpu_ms = (1000 * statistics.median(times_s) for times_s in (clocks_s, cpus_s))
            print(
                f"  {title}: {clock_ms:.1f} ms a frame, and {1000 * max(clocks_s):.1f} at worst; "
                f"{cpu_ms:.1f} ms of CPU time; {max(draws)} draws"
            )


if __name__ == "__main__":
    main()
