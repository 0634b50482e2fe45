"""The document: islands, layers, palette and scenarios. The names here are public; the modules behind them are not."""

from pyrelago.world.assets import edit_prefab, edit_species, remove_material, remove_prefab, remove_species
from pyrelago.world.brushes.overgrowing import fill_plants
from pyrelago.world.brushes.scripting import erase_plants, fill, paint, scatter, sculpt
from pyrelago.world.brushes.stroke import Brush
from pyrelago.world.creating import flat_world, heightmap_world
from pyrelago.world.errors import InputError
from pyrelago.world.exchange import extract_layer
from pyrelago.world.generate.demo import demo_world
from pyrelago.world.generate.single import generated_world
from pyrelago.world.growth import Growth
from pyrelago.world.islands import add_island, move_island, remove_island, rename_island
from pyrelago.world.layer_import import import_layer
from pyrelago.world.mask import Mask
from pyrelago.world.model import World
from pyrelago.world.models.importing import import_model
from pyrelago.world.objects import Placement
from pyrelago.world.palette import Material
from pyrelago.world.pathway import Pathway
from pyrelago.world.paving import lay_path, remove_path
from pyrelago.world.placing import place_objects, remove_objects, settle_object
from pyrelago.world.rules import Hidden, PoolHolds, Reached, StaysCool, Survives, Variation
from pyrelago.world.scenario import Crowd, Guard, Ignition, Scenario, Water, Wind, WindKey
from pyrelago.world.storage.load import open_world
from pyrelago.world.storage.save import save_world
from pyrelago.world.tables.palettes import extract_palette, import_palette
from pyrelago.world.tables.placements import extract_placements, import_placements
from pyrelago.world.zones import Zone
from pyrelago.world.zoning import put_zone, remove_zone

__all__ = [
    "Brush",
    "Crowd",
    "Growth",
    "Guard",
    "Hidden",
    "Ignition",
    "InputError",
    "Mask",
    "Material",
    "Pathway",
    "Placement",
    "PoolHolds",
    "Reached",
    "Scenario",
    "StaysCool",
    "Survives",
    "Variation",
    "Water",
    "Wind",
    "WindKey",
    "World",
    "Zone",
    "add_island",
    "demo_world",
    "edit_prefab",
    "edit_species",
    "erase_plants",
    "extract_layer",
    "extract_palette",
    "extract_placements",
    "fill",
    "fill_plants",
    "flat_world",
    "generated_world",
    "heightmap_world",
    "import_layer",
    "import_model",
    "import_palette",
    "import_placements",
    "lay_path",
    "move_island",
    "open_world",
    "paint",
    "place_objects",
    "put_zone",
    "remove_island",
    "remove_material",
    "remove_objects",
    "remove_path",
    "remove_prefab",
    "remove_species",
    "remove_zone",
    "rename_island",
    "save_world",
    "scatter",
    "sculpt",
    "settle_object",
]
