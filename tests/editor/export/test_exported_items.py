"""Objects' transforms and markers in the exports, rebuilt by each engine's own formulas."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from pyrelago.editor.export import export_level
from pyrelago.world import put_marker
from tests.support import files_in, with_island_copy
from tests.tilted_level import MARKERS, ORIGIN, PROPERTIES, box_corners, placed, position_of, swung, tilted_level

WORLD = tilted_level()
PLACEMENTS = WORLD.island().objects.placements
CORNERS = box_corners()


def exported_island(folder, target):
    export_level(WORLD, folder, target)
    return json.loads((folder / "level.json").read_text(encoding="utf-8"))["islands"][0]


def read_tables(folder, target):
    names = exported_island(folder, target)[target]
    for kind in ("objects", "markers"):
        with (folder / names[kind]).open(encoding="utf-8", newline="") as stream:
            yield list(csv.DictReader(stream))


def numbers(row, *names):
    return np.array([float(row[name]) for name in names])


def with_types(properties):
    return {name: (value, type(value)) for name, value in properties.items()}


def facing(marker):
    east, south = swung(0, 1, marker.turn_deg)
    return east, 0, south


def check_corners(found, placement):
    """A slanted object's floor is exact, and its uprights keep their length."""
    expected = placed(placement, CORNERS)
    is_exact = (CORNERS[:, 1] == 0) | (placement.slant == (0, 0))
    assert found[is_exact] == pytest.approx(expected[is_exact], abs=0.002)
    assert np.linalg.norm(found[2] - found[0]) == pytest.approx(np.linalg.norm(expected[2] - expected[0]), abs=0.002)
    assert (found[2] - found[0]) @ (expected[2] - expected[0]) > 0


def test_level_json_has_every_field_and_a_ready_matrix(tmp_path):
    island = exported_island(tmp_path, "plain")
    origin = ORIGIN[0], 0, ORIGIN[1]
    for found, placement in zip(island["objects"], PLACEMENTS, strict=True):
        corners = CORNERS @ np.transpose(found.pop("basis")) + found.pop("position") + origin
        assert corners == pytest.approx(placed(placement, CORNERS), abs=1e-4)
        assert found == placement.model_dump(mode="json")
    for found, marker in zip(island["markers"], MARKERS, strict=True):
        assert np.add(found.pop("position"), origin) == pytest.approx(position_of(marker), abs=1e-4)
        assert np.array(found.pop("basis"))[:, 2] == pytest.approx(facing(marker), abs=1e-6)
        assert found == marker.model_dump(mode="json")
    for kind in ("objects", "markers"):
        assert with_types(island[kind][0]["properties"]) == with_types(PROPERTIES)


def test_unity_rotates_about_z_then_x_then_y_a_mesh_that_is_mirrored_in_x(tmp_path):
    objects, markers = read_tables(tmp_path, "unity")
    for row, placement in zip(objects, PLACEMENTS, strict=True):
        x, y, z = (CORNERS * (-1, 1, 1) * numbers(row, "scaleX", "scaleY", "scaleZ")).T
        x, y = swung(x, y, float(row["roll"]))
        y, z = swung(y, z, float(row["pitch"]))
        z, x = swung(z, x, float(row["yaw"]))
        check_corners((np.column_stack([x, y, z]) + numbers(row, *"xyz")) * (1, 1, -1), placement)
    for row, marker in zip(markers, MARKERS, strict=True):
        north, east = swung(1, 0, float(row["yaw"]))
        assert numbers(row, *"xyz") * (1, 1, -1) == pytest.approx(position_of(marker), abs=0.001)
        assert (east, 0, -north) == pytest.approx(facing(marker), abs=1e-4)
    assert [objects[0][name] for name in ("id", "group")] == ["first", "'=farm/yard"]
    assert [markers[0][name] for name in ("name", "kind", "size", "id")] == ["'=gate: a.b", "'@trigger", "7.5", "gate"]
    for row in objects[0], markers[0]:
        assert with_types(json.loads(row["properties"])) == with_types(PROPERTIES)


def test_unreal_rolls_right_then_pitches_up_then_yaws_right_a_mesh_with_y_and_z_swapped(tmp_path):
    objects, markers = read_tables(tmp_path, "unreal")
    for row, placement in zip(objects, PLACEMENTS, strict=True):
        x, y, z = (100 * CORNERS[:, [0, 2, 1]] * numbers(row, "ScaleX", "ScaleY", "ScaleZ")).T
        z, y = swung(z, y, float(row["Roll"]))
        x, z = swung(x, z, float(row["Pitch"]))
        x, y = swung(x, y, float(row["Yaw"]))
        check_corners((np.column_stack([x, z, y]) + numbers(row, *"XZY")) / 100, placement)
    for row, marker in zip(markers, MARKERS, strict=True):
        east, south = swung(1, 0, float(row["Yaw"]))
        assert numbers(row, *"XZY") / 100 == pytest.approx(position_of(marker), abs=0.001)
        assert (east, 0, south) == pytest.approx(facing(marker), abs=1e-4)
    assert [objects[0][name] for name in ("Scale", "Id", "Group")] == ["1.7", "first", "'=farm/yard"]
    assert [markers[0][name] for name in ("Label", "Kind", "Size")] == ["'=gate: a.b", "'@trigger", "750.0"]
    for row in objects[0], markers[0]:
        assert with_types(json.loads(row["Properties"])) == with_types(PROPERTIES)


@pytest.mark.parametrize("target", ["godot", "unity"])
def test_an_island_that_is_carried_over_keeps_its_objects_and_markers_byte_for_byte(tmp_path, target):
    world = with_island_copy(WORLD, "island-2", (3000.0, 0.0))
    changed = put_marker(world, MARKERS[1], island="island-2")
    unexported = changed.with_island(replace(WORLD.island(), markers=()))
    export_level(world, tmp_path / "a", target)
    assert export_level(unexported, tmp_path / "a", target, island="island-2").notes == ()
    export_level(changed, tmp_path / "b", target)
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b")
