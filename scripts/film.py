"""Films the demo's town from its street at dusk, with `pyrelago render`."""

import subprocess
import sys
import tempfile

from pyrelago.world import demo_world, save_world
from pyrelago.world.scenario.scenario import ScenarioView

OPTIONS = "--scenario town --time 74 --seconds 2.4 --fps 15 --size 800x400 --hour 18.3 --no-marks"


def main(path: str) -> None:
    world = demo_world()
    town = world.scenario("town")
    x, y, z = town.view.target
    street = ScenarioView(target=(x - 16, y - 2.1, z), distance_m=7, bearing_deg=78, pitch_deg=-9)
    with tempfile.TemporaryDirectory() as folder:
        save_world(world.with_scenario(town.replace(view=street)), folder)
        subprocess.run(
            [sys.executable, "-P", "-m", "pyrelago.editor", "render", folder, path, *OPTIONS.split()], check=True
        )


if __name__ == "__main__":
    main(sys.argv[1])
