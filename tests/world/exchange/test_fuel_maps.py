"""Maps of standard fuel models, imported as materials."""

from dataclasses import replace

import numpy as np
import pytest
from rasterio import Affine

from pyrelago.world import (
    FuelMoisture,
    Ignition,
    InputError,
    Material,
    Scenario,
    heightmap_world,
    import_fuel,
    standard_material,
)
from tests.ramp_files import CORNER, RAMP, ramp_world, write_map
from tests.support import write_raster

NODATA = 32767
STRIPES = np.broadcast_to(np.repeat(np.int16([102, 99, 186]), (30, 4, 31)), RAMP.shape)


def codes_of(world):
    """The island's standard models, with 0 for a simple material."""
    table = np.array([one.standard_fuel.code if one.standard_fuel else 0 for one in world.palette])
    return table[world.island().material.read()]


def fuel_named(world, code):
    (material,) = (one for one in world.palette if one.standard_fuel and one.standard_fuel.code == code)
    return material


def test_each_model_becomes_a_material_and_the_artists_stay(tmp_path):
    before = ramp_world(tmp_path).with_material(Material(name=standard_material(102).name.upper(), spread_m_s=1))
    world = import_fuel(before, write_map(tmp_path / "fuel.tif", STRIPES), moisture=(3, 4, 5, 30, 90))
    assert (codes_of(world) == STRIPES).all()
    assert world.palette[:-3] == before.palette
    dry = FuelMoisture(
        dead_1h_percent=3, dead_10h_percent=4, dead_100h_percent=5, live_herbaceous_percent=30, live_woody_percent=90
    )
    assert fuel_named(world, 186) == standard_material(186, dry)


def test_a_coarse_map_is_placed_by_its_coordinates_and_its_codes_are_not_blended(tmp_path):
    transform = CORNER @ Affine.translation(20, 0) @ Affine.scale(10, 40)
    world = import_fuel(
        ramp_world(tmp_path), write_map(tmp_path / "a.tif", np.float32([[1, 13]] * 2), transform=transform)
    )
    assert (codes_of(world) == np.repeat([0, 1, 13, 0], (20, 10, 10, 25))).all()


@pytest.mark.parametrize(("keep_voids", "under_voids"), [(False, 99), (True, 0)])
def test_voids_are_bare_ground_unless_they_are_kept(tmp_path, keep_voids, under_voids):
    file = write_map(tmp_path / "fuel.tif", np.where(STRIPES == 99, np.int16(NODATA), STRIPES), nodata=NODATA)
    warnings = []
    world = import_fuel(ramp_world(tmp_path), file, keep_voids=keep_voids, warn=warnings.append)
    assert (codes_of(world) == np.where(STRIPES == 99, under_voids, STRIPES)).all()
    assert "132 voids" in warnings[0]


def test_importing_again_reuses_the_materials_and_keeps_their_names_and_colours(tmp_path):
    forty = write_map(tmp_path / "forty.tif", STRIPES)
    thirteen = write_map(tmp_path / "thirteen.tif", np.where(STRIPES == 99, STRIPES, np.int16(9)))
    first = import_fuel(ramp_world(tmp_path), forty)
    grass = fuel_named(first, 102)
    first = first.with_material(grass.replace(name="meadow", colour="#123456"), grass.name)
    damp = import_fuel(first, forty, moisture=(12, 13, 14, 90, 120))
    assert [(one.name, one.colour) for one in damp.palette] == [(one.name, one.colour) for one in first.palette]
    assert 0 < fuel_named(damp, 102).spread_m_s < grass.spread_m_s
    other = import_fuel(damp, thirteen)
    assert other.palette[:-1] == damp.palette
    assert fuel_named(other, 9).standard_fuel.moisture.dead_1h_percent == 12
    again = import_fuel(other, forty)
    assert (again.palette, again.scenarios) == (other.palette, first.scenarios)
    assert (codes_of(again) == STRIPES).all()


def test_a_world_with_no_scenario_is_lit_on_fuel_and_another_keeps_its_own(tmp_path):
    file = write_map(tmp_path / "fuel.tif", STRIPES)
    world = import_fuel(ramp_world(tmp_path), file)
    (ignition,) = world.scenario("fire").ignitions
    assert STRIPES[16, 32] == 99  # the very middle would not do
    assert STRIPES[world.island().grid.cell_at(ignition.x, ignition.z)] != 99

    warnings = []
    own = Scenario(name="mine", ignitions=[Ignition(x=64, z=10)])
    assert import_fuel(ramp_world(tmp_path).with_scenario(own), file, warn=warnings.append).scenarios == (own,)
    assert "'mine' at (64, 10) is now on NB9" in warnings[0]

    warnings.clear()
    assert not import_fuel(ramp_world(tmp_path), file, moisture=(50, 50, 50, 75, 60), warn=warnings.append).scenarios
    assert warnings == ["At this moisture no fire spreads in GR2, TL6."]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (np.int16([[102, 14, 14], [0, 186, 14]]), r"fuel model: 0 \(1 cell\), 14 \(3 cells\)\."),
        (np.arange(200, 1100, dtype=np.int16).reshape(30, 30), "900 different values from 200 to 1099, as elevation"),
        (np.float32([[102, 143.5], [186, 186]]), "has fractions"),
        (np.uint8([[(1, 2, 3), (4, 5, 6)]] * 2), "is a picture in colour"),
        (np.full((2, 2), -9999, np.int16), "every sample is a void"),
    ],
)
def test_what_is_no_fuel_map_is_refused(tmp_path, values, cause):
    with pytest.raises(InputError, match=cause):
        import_fuel(ramp_world(tmp_path), write_raster(tmp_path / "a.tif", values))


@pytest.mark.parametrize(
    ("moisture", "cause"),
    [
        ((6, 8, 10), "cannot be read"),
        ((6, 8, 10, "wet", 60), "cannot be read"),
        ((0.06, 0.08, 0.1, 0.75, 0.6), "1 h moisture is 0.06%"),
        ((6, 8, 10, 75, float("nan")), "woody moisture is nan"),
    ],
)
def test_a_bad_moisture_is_refused(tmp_path, moisture, cause):
    with pytest.raises(InputError, match=f"{cause}.* such as 6,8,10,75,60"):
        import_fuel(ramp_world(tmp_path), write_map(tmp_path / "fuel.tif", STRIPES), moisture=moisture)


def test_a_full_palette_is_told_how_many_to_remove(tmp_path):
    world = replace(ramp_world(tmp_path), palette=tuple(Material(name=f"m{number}") for number in range(255)))
    with pytest.raises(InputError, match=r"limit is 256\. Remove 2 first"):
        import_fuel(world, write_map(tmp_path / "fuel.tif", STRIPES))


@pytest.mark.parametrize(("cell_m", "columns", "spacing_m"), [(30, 500, 2), (30, 613, 8), (5, 3500, 4), (5, 7000, 8)])
def test_a_map_too_wide_for_the_default_spacing_gets_a_wider_one(tmp_path, cell_m, columns, spacing_m):
    heights = np.full((2, columns), 200, np.int16)
    file = write_map(tmp_path / "wide.tif", heights, transform=CORNER @ Affine.scale(cell_m / 2))
    assert heightmap_world(file, material="rock").island().grid.spacing_m == spacing_m
