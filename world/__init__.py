"""The document: islands, layers, palette and scenarios. The names here are public; the modules behind them are not."""

from pyrelago.world.creating import flat_world, heightmap_world
from pyrelago.world.errors import InputError
from pyrelago.world.exchange import extract_layer, import_layer
from pyrelago.world.generate.demo import demo_world
from pyrelago.world.model import World
from pyrelago.world.objects import Placement
from pyrelago.world.placing import place_objects
from pyrelago.world.scenario import Guard, Ignition, Scenario, Water, Wind, WindKey
from pyrelago.world.storage.load import open_world
from pyrelago.world.storage.save import save_world

__all__ = [
    "Guard",
    "Ignition",
    "InputError",
    "Placement",
    "Scenario",
    "Water",
    "Wind",
    "WindKey",
    "World",
    "demo_world",
    "extract_layer",
    "flat_world",
    "heightmap_world",
    "import_layer",
    "open_world",
    "place_objects",
    "save_world",
]
