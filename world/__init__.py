"""The world: its islands, assets and scenarios, and the functions that create, edit, save and import them.

The names here are public; the modules behind them are not.
"""

from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.assets import edit_prefab, edit_species, remove_material, remove_prefab, remove_species
from pyrelago.world.edits.baking import bake_modifier
from pyrelago.world.edits.brushes.script_api import cut_holes, erase_plants, fill, paint, scatter, sculpt
from pyrelago.world.edits.brushes.stroke import Brush
from pyrelago.world.edits.brushes.tips import BrushTip
from pyrelago.world.edits.game_scenes import (
    link_godot_project,
    set_level_folder,
    set_marker_scene,
    set_prefab_scene,
    set_species_scene,
)
from pyrelago.world.edits.islands import add_island, move_island, remove_island, rename_island
from pyrelago.world.edits.modifiers import put_modifier, remove_modifier, reorder_modifier
from pyrelago.world.edits.objects.grouping import group_objects, rename_group, ungroup
from pyrelago.world.edits.objects.instances import unlink_instance
from pyrelago.world.edits.objects.lines import break_line, put_line, remove_line
from pyrelago.world.edits.objects.markers import put_marker, remove_marker
from pyrelago.world.edits.objects.placing import place_objects, remove_objects, rename_object
from pyrelago.world.edits.objects.replacing import replace_prefab
from pyrelago.world.edits.objects.reuse.assemblies import (
    place_assembly,
    remove_assembly,
    rename_assembly,
    save_assembly,
)
from pyrelago.world.edits.objects.settling import settle_lines, settle_object
from pyrelago.world.edits.objects.transform import move_objects
from pyrelago.world.edits.paths import lay_path, remove_path
from pyrelago.world.edits.zones import put_zone, remove_zone
from pyrelago.world.exchange.layers import extract_layer, import_layer
from pyrelago.world.exchange.models import import_model, import_models
from pyrelago.world.exchange.new_worlds import flat_world, heightmap_world
from pyrelago.world.exchange.opening import open_world
from pyrelago.world.exchange.palettes import extract_palette, import_palette
from pyrelago.world.exchange.placements import extract_placements, import_placements
from pyrelago.world.exchange.rasters.fuel_maps import import_fuel
from pyrelago.world.exchange.rasters.stamps import add_stamp
from pyrelago.world.exchange.textures import edit_texture, import_texture, remove_texture
from pyrelago.world.generate.demo.world import demo_world
from pyrelago.world.generate.plant_fill import fill_plants
from pyrelago.world.generate.single_island import generated_world
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.erosion import Erosion
from pyrelago.world.modifiers.kinds.lake import Lake
from pyrelago.world.modifiers.kinds.layers import HoleLayer, PaintLayer, SculptLayer
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.modifiers.kinds.river import River
from pyrelago.world.modifiers.kinds.stamp import Stamp
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.rules import Hidden, PoolHolds, Reached, StaysCool, Survives, Variation
from pyrelago.world.scenario.scenario import Crowd, Guard, Ignition, Scenario, Water, Wind, WindKey
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.storage.save import save_world
from pyrelago.world.terrain.fuels.standard_fuel import FuelMoisture, StandardFuel
from pyrelago.world.terrain.mask import Mask
from pyrelago.world.terrain.palette import Material, standard_material
from pyrelago.world.vegetation.growth import Growth

__all__ = [
    "Brush",
    "BrushTip",
    "Crowd",
    "Erosion",
    "FuelMoisture",
    "Growth",
    "Guard",
    "Hidden",
    "HoleLayer",
    "Ignition",
    "InputError",
    "Lake",
    "Marker",
    "Mask",
    "Material",
    "ObjectLine",
    "Pad",
    "PaintLayer",
    "Pathway",
    "Placement",
    "PoolHolds",
    "Reached",
    "River",
    "Scenario",
    "SculptLayer",
    "Stamp",
    "StandardFuel",
    "StaysCool",
    "Survives",
    "Variation",
    "Water",
    "Wind",
    "WindKey",
    "World",
    "Zone",
    "add_island",
    "add_stamp",
    "bake_modifier",
    "break_line",
    "cut_holes",
    "demo_world",
    "edit_prefab",
    "edit_species",
    "edit_texture",
    "erase_plants",
    "extract_layer",
    "extract_palette",
    "extract_placements",
    "fill",
    "fill_plants",
    "flat_world",
    "generated_world",
    "group_objects",
    "heightmap_world",
    "import_fuel",
    "import_layer",
    "import_model",
    "import_models",
    "import_palette",
    "import_placements",
    "import_texture",
    "lay_path",
    "link_godot_project",
    "move_island",
    "move_objects",
    "open_world",
    "paint",
    "place_assembly",
    "place_objects",
    "put_line",
    "put_marker",
    "put_modifier",
    "put_zone",
    "remove_assembly",
    "remove_island",
    "remove_line",
    "remove_marker",
    "remove_material",
    "remove_modifier",
    "remove_objects",
    "remove_path",
    "remove_prefab",
    "remove_species",
    "remove_texture",
    "remove_zone",
    "rename_assembly",
    "rename_group",
    "rename_island",
    "rename_object",
    "reorder_modifier",
    "replace_prefab",
    "save_assembly",
    "save_world",
    "scatter",
    "sculpt",
    "set_level_folder",
    "set_marker_scene",
    "set_prefab_scene",
    "set_species_scene",
    "settle_lines",
    "settle_object",
    "standard_material",
    "ungroup",
    "unlink_instance",
]
