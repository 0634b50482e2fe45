"""What `compare_worlds` says of each kind of edit."""

import json
from dataclasses import fields, replace

import numpy as np
import pytest

from pyrelago.world import (
    Growth,
    Ignition,
    Marker,
    Material,
    ObjectLine,
    Pathway,
    Scenario,
    Survives,
    Wind,
    World,
    Zone,
    edit_prefab,
    edit_species,
    group_objects,
    lay_path,
    move_island,
    move_objects,
    open_world,
    place_objects,
    put_line,
    put_marker,
    put_zone,
    remove_material,
    remove_objects,
    rename_assembly,
    rename_object,
    save_assembly,
    save_world,
    set_marker_scene,
)
from pyrelago.world.core.arrays import polygon_contains
from pyrelago.world.core.layer import LAYER_KINDS
from pyrelago.world.core.progress import no_progress
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.model.renumbering import with_materials_renumbered, with_plants_renumbered
from pyrelago.world.terrain.crop import HeightmapCrop
from pyrelago.world.terrain.georeference import Georeference
from pyrelago.world.vegetation.plants import Plants
from pyrelago.world.version_control.diff.compare import compare_worlds
from pyrelago.world.version_control.diff.patches import MAX_PATCHES
from tests.support import FOREST, ROCK, plants_of, rough_world, with_island_copy, with_placements, with_plants, world_of


def texts(old, new):
    changes = compare_worlds(old, new)
    json.dumps([change.details for change in changes])
    return [change.text for change in changes]


def with_block(world, layer, value, top, left, rows, columns):
    island = world.islands[0]
    block = np.broadcast_to(value, (rows, columns, *LAYER_KINDS[layer].channels))
    return world.with_island(island.with_layer(island.base.layers[layer].write(block, top, left)))


def with_fields(world, **changes):
    return world.with_island(replace(world.islands[0], **changes))


@pytest.fixture(scope="module")
def farm():
    world = with_plants(world_of((150, 150)), 300, within=(200, 200, 280, 280))
    world = with_placements(world, ("barn", 40, 40), ("barn", 80, 40), ("barn", 120, 40))
    world = save_assembly(group_objects(world, ["barn-3"], "yard"), "yard", "Yard")
    world = put_line(world, ObjectLine(name="pen", prefab="fence", points=[(20, 100), (60, 100)]))
    world = put_marker(world, Marker("start", "spawn", 10, 10))
    world = put_zone(world, Zone(name="field", points=[(10, 10), (30, 10), (30, 30)]))
    world = lay_path(world, Pathway(name="lane", points=[(10, 150), (100, 150)]))
    world = world.with_scenario(Scenario(name="raid", ignitions=[Ignition(on="barn-1")]))
    world = replace(world, growth=(Growth(species="oak", material="dirt"),), home="island")
    return with_island_copy(world, "far", (1000, 0))


def test_a_patch_across_four_regions_is_one_change_and_a_separate_patch_is_another():
    old = world_of((400, 400), origin=(1000, -500))
    new = with_block(with_block(old, "height", 14, 206, 231, 100, 50), "height", 9.75, 20, 20, 5, 5)
    new = with_block(with_block(new, "height", 11, 20, 300, 10, 10), "height", 8, 30, 310, 10, 10)
    hill, *_ = compare_worlds(old, new)
    assert texts(old, new) == [
        "Ground raised by up to 4 m over 2 ha near 1511, 11",
        "Ground raised by up to 1 m and lowered by up to 2 m over 800 m² near 1619, -441",
        "Ground lowered by up to 0.25 m over 100 m² near 1044, -456",
    ]
    assert hill.details == {"raised_m": 4, "lowered_m": 0, "area_m2": 20_000, "patches": 1}
    (outline,) = hill.shape.outlines
    inside = polygon_contains(outline, np.array([466, 556, 455, 511]), np.array([511, 511, 511, 617]))
    assert inside.tolist() == [True, True, False, False]


def test_a_ring_is_placed_on_itself_and_a_long_list_of_patches_is_capped_without_losing_any_area():
    old = world_of((200, 200))
    ring = with_block(with_block(old, "material", ROCK, 50, 50, 100, 100), "material", 0, 54, 54, 92, 92)
    (change,) = compare_worlds(old, ring)
    assert ring.island().material.value(*ring.island().grid.cell_at(*change.place)) == ROCK
    assert len(change.shape.outlines) == 2

    flammability = np.ones((200, 200))
    flammability[::10, ::10] = 0.5
    changes = compare_worlds(old, world_of((200, 200), flammability=flammability))
    assert len(changes) == MAX_PATCHES == 12
    assert sum(change.details["area_m2"] for change in changes) == 400 * 4
    assert changes[-1].text.startswith("Flammability lowered by up to 50% over 0.16 ha in 389 smaller patches")


def test_paint_and_plants_are_compared_by_id_whatever_their_indices():
    old = with_plants(rough_world(1))
    island = with_materials_renumbered(old.island(), list(range(len(old.palette)))[::-1], no_progress)
    island = with_plants_renumbered(island, [2, 1, 0], no_progress)
    assert texts(old, replace(old, islands=(island,), palette=old.palette[::-1], prototypes=old.prototypes[::-1])) == []

    oaks, _, rocks = np.bincount(plants_of(old)["prototype"]).tolist()
    swapped = compare_worlds(old, replace(old, prototypes=old.prototypes[::-1]))
    for action, expected in (("added", (rocks, oaks)), ("removed", (oaks, rocks))):
        found = [change.details["species"] for change in swapped if change.action == action]
        assert tuple(sum(species.get(name, 0) for species in found) for name in ("Oak", "Granite")) == expected

    blank = with_block(world_of((300, 50)), "material", FOREST, 0, 0, 10, 10)
    assert texts(blank, remove_material(blank, "dry-grass", "rock")) == [
        "Paint changed from dry-grass to rock over 6 ha near 49, 301",
        "Material 'dry-grass' removed",
    ]


def test_only_regions_that_differ_are_read_and_a_cache_spares_even_those(tmp_path, monkeypatch):
    world = with_plants(rough_world(2))
    save_world(world, tmp_path / "old")
    save_world(with_block(world, "height", 99, 0, 0, 3, 3), tmp_path / "new")
    old, new = (open_world(tmp_path / name) for name in ("old", "new"))
    read = set()
    real_read = Region.read
    monkeypatch.setattr(Region, "read", lambda region: read.add(region) or real_read(region))
    cache = {}
    assert len(compare_worlds(old, new, cache=cache)) == 1
    assert read == {version.island().height.regions[0, 0] for version in (old, new)}
    read.clear()
    assert len(compare_worlds(old, put_marker(new, Marker("start", "spawn", 1, 1)), cache=cache)) == 2
    assert not read


def test_objects_are_matched_by_id_and_told_together(farm):
    row = with_placements(world_of((200, 200)), *(("barn", 20 + 30 * index, 50) for index in range(12)))
    moved = move_objects(row, list(row.island().objects.by_name), east_m=3, south_m=4)
    assert texts(row, moved) == [
        "12 objects moved by up to 5 m near 173, 54 ('barn-1', 'barn-10', 'barn-11' and 9 more)"
    ]

    barn = farm.island().objects.by_name["barn-2"]
    assert texts(farm, rename_object(farm, "barn-2", "mill")) == ["Object 'barn-2' renamed to 'mill' near 80, 40"]
    assert texts(farm, place_objects(farm, [barn.replace(turn_deg=90, properties={"loot": 3})])) == [
        "Object 'barn-2' changed near 80, 40: 'loot' from none to 3 and turn from 0 to 90°"
    ]
    assert texts(farm, move_objects(farm, ["barn-1"], south_m=8)) == ["Object 'barn-1' moved by 8 m near 40, 48"]
    assert texts(farm, move_objects(farm, ["pen"], south_m=8)) == ["Line 'pen' moved by 8 m near 60, 108"]
    longer = put_line(farm, farm.island().line("pen").with_point_moved(1, (90, 100)))
    assert texts(farm, longer) == ["Line 'pen' changed near 90, 100: points"]
    objects = farm.island().objects
    gappy = with_fields(farm, objects=objects.without(objects.names_by_line["pen"][:1]))
    assert texts(farm, gappy) == ["Line 'pen' changed near 60, 100: its pieces"]


def test_a_rename_is_one_change_and_a_saved_world_has_none(farm, tmp_path):
    dirt = next(material for material in farm.palette if material.name == "dirt")
    assert texts(farm, farm.with_material(dirt.replace(name="mud"), "dirt")) == ["Material 'dirt' renamed to 'mud'"]
    renamed = farm.with_scenario(farm.scenario("raid").replace(name="siege"), "raid")
    assert texts(farm, renamed) == ["Scenario 'raid' renamed to 'siege'"]
    save_world(farm, tmp_path / "farm")
    assert texts(farm, open_world(tmp_path / "farm")) == []


def windy(world):
    raid = world.scenario("raid")
    return world.with_scenario(raid.replace(wind=Wind(speed_m_s=8), rules=[Survives(place="field")]))


def resized(world):
    small = world_of((100, 150)).island()
    return with_fields(world, base=replace(small.base, plants=world.island().base.plants))


def with_first(world, field, **changes):
    first, *others = getattr(world.islands[0], field)
    return with_fields(world, **{field: (first.replace(**changes), *others)})


EDITS = {
    "World.islands": (lambda world: replace(world, islands=world.islands[:1]), "Island 'far' removed"),
    "World.palette": (lambda world: world.with_material(Material(name="moss")), "Material 'moss' added"),
    "World.scenarios": (windy, "Scenario 'raid' changed: wind speed from 0 to 8 m/s and rules (1 added)"),
    "World.fire": (lambda world: world.with_settings(fuse_s=5), "Fire settings changed: fuse from 2 to 5 s"),
    "World.prototypes": (lambda world: edit_species(world, "oak", height_m=3), "Species 'Oak' changed: height from"),
    "World.game": (lambda world: set_marker_scene(world, "spawn", "res://spawn.tscn"), "Game settings changed"),
    "World.budgets": (lambda world: world.with_settings(gpu_gb=4), "Memory budgets changed: gpu from 8 to 4 GB"),
    "World.home": (lambda world: replace(world, home="far"), "Home island changed: from 'island' to 'far'"),
    "World.prefabs": (lambda world: edit_prefab(world, "barn", fuel_s=7), "Prefab 'Barn' changed: part"),
    "World.presentation": (lambda world: world.with_settings(systems=64), "Presentation settings changed: systems"),
    "World.growth": (lambda world: replace(world, growth=()), "Growth rules changed: rules (1 removed)"),
    "World.assemblies": (lambda world: rename_assembly(world, "Yard", "Lot"), "Assembly 'Yard' renamed to 'Lot'"),
    "Island.id": (lambda world: with_island_copy(world, "new", (0, 1000)), "Island 'new' added"),
    "Island.name": (lambda world: with_fields(world, name="Cay"), "Island 'island' renamed to 'Cay'"),
    "Island.base origin": (
        lambda world: move_island(world, "far", (1300, 400)),
        "Island 'far' moved by 500 m, to 1300",
    ),
    "Island.base size": (resized, "Island 'island' resized from 300 × 300 m, 150 × 150 samples at 2 m to 300 × 200 m"),
    "Island.base height": (
        lambda world: with_block(world, "height", 10.001, 0, 0, 1, 1),
        "Ground raised by up to 1 mm",
    ),
    "Island.base material": (
        lambda world: with_block(world, "material", ROCK, 0, 0, 10, 10),
        "Paint changed from dry-grass to rock over 400 m² near 9, 9",
    ),
    "Island.base flammability": (
        lambda world: with_block(world, "flammability", 0, 0, 0, 50, 50),
        "Flammability lowered by up to 100% over 1 ha near 49, 49",
    ),
    "Island.base wind": (
        lambda world: with_block(world, "wind", (3, 4, 1), 0, 0, 50, 50),
        "Wind painted at up to 5 m/s over 1 ha near 49, 49",
    ),
    "Island.base plants": (lambda world: world.with_island(world.island().with_plants(Plants())), "300 plants removed"),
    "Island.objects": (lambda world: remove_objects(world, ["barn-2"]), "Object 'barn-2' removed near 80, 40"),
    "Island.stack": (
        lambda world: world.with_island(lay_path(world, world.island().paths.pathways[0].replace(width_m=9)).island()),
        "Path 'lane' changed near 100, 150: width from 6 to 9 m",
    ),
    "Island.zones": (
        lambda world: with_first(world, "zones", name="lawn"),
        "Zone 'field' renamed to 'lawn' near 30, 10",
    ),
    "Island.georeference": (
        lambda world: with_fields(world, georeference=Georeference(transform=(1, 0, 0, 0, 1, 0))),
        "Island 'island' changed: georeference",
    ),
    "Island.crop": (
        lambda world: with_fields(world, crop=HeightmapCrop(shore_m=40)),
        "Island 'island' changed: crop",
    ),
    "Island.markers": (
        lambda world: with_first(world, "markers", east_m=13),
        "Marker 'start' moved by 3 m near 13, 10",
    ),
    "Island.lines": (
        lambda world: with_first(world, "lines", flipped=True),
        "Line 'pen' changed near 60, 100: flipped from off to on",
    ),
    "Island.instances": (lambda world: with_fields(world, instances={}), "Instance 'yard' removed near 120, 40"),
}


def test_every_field_of_a_world_and_of_an_island_has_an_edit_below():
    wanted = {f"{kind.__name__}.{field.name}" for kind in (World, Island) for field in fields(kind) if field.compare}
    assert {name.split()[0] for name in EDITS} == wanted - {"World.art", "Island.result"}  # test_sources.py has art
    assert {f"Island.base {name}" for name in LAYER_KINDS} <= EDITS.keys()


@pytest.mark.parametrize("field", EDITS)
def test_an_edit_to_a_field_is_one_change(farm, field):
    edit, expected = EDITS[field]
    (text,) = texts(farm, edit(farm))
    assert text.startswith(expected)
    assert len(texts(edit(farm), farm)) == 1
