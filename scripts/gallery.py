"""Draws each island of the demo from a view of its own, and saves the nine as one picture."""

import sys

from PIL import Image

from pyrelago.editor.app.session.still import still_scene
from pyrelago.editor.render.headless import gl_context
from pyrelago.editor.render.quality import HIGH
from pyrelago.world import Scenario, demo_world
from pyrelago.world.scenario.scenario import ScenarioView

SIZE = (640, 360)
VIEWS = (  # what is looked at, from the island's origin; distance; bearing; pitch; hour
    ((1250, 120, 1050), 520, 20, 6, 16),
    ((1700, 60, 1500), 420, 290, 3, 17.2),
    ((1750, 200, 1750), 760, 340, 5, 9),
    ((900, 20, 1850), 520, 40, 9, 15.5),
    ((1790, 230, 1790), 2000, 60, 4, 17.4),
    ((1450, 80, 2000), 620, 20, 6, 16.5),
    ((1200, 0, 1400), 900, 345, 10, 11),
    ((2300, 40, 2900), 760, 335, 6, 15),
    ((1100, 0, 1100), 520, 310, 11, 8),
)


def main(path: str) -> None:
    world = demo_world()
    sheet = Image.new("RGB", (3 * SIZE[0], 3 * SIZE[1]))
    with gl_context():
        from pyrelago.editor.render.gl.targets import RenderTarget
        from pyrelago.editor.render.renderer import Renderer

        renderer = Renderer()
        target = RenderTarget(renderer.pool)
        for index, (island, ((x, y, z), distance_m, bearing, pitch, hour)) in enumerate(
            zip(world.islands, VIEWS, strict=True)
        ):
            place = (island.grid.origin[0] + x, y, island.grid.origin[1] + z)
            view = ScenarioView(target=place, distance_m=distance_m, bearing_deg=bearing, pitch_deg=pitch, hour=hour)
            scene = still_scene(world, Scenario(name="view", view=view), 0)
            renderer.upload(scene)
            renderer.draw(scene, target.framebuffer(SIZE), HIGH)
            sheet.paste(Image.fromarray(target.read_rgb()), (index % 3 * SIZE[0], index // 3 * SIZE[1]))
    sheet.save(path, quality=88)


if __name__ == "__main__":
    main(sys.argv[1])
