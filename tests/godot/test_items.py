"""Scaled and tilted objects, and markers, in real Godot."""

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.world import Marker, import_model, put_marker
from tests.godot.engine import decode_floats, export_project, grid_as_json, run_script
from tests.mesh_files import write_shed
from tests.support import scenario_at, with_placements
from tests.tilted_level import MARKERS, ORIGIN, PROPERTIES, box_corners, placed, position_of, swung, tilted_level

GODOT_TYPES = {bool: "bool", int: "int", float: "float", str: "String"}
TYPED_PROPERTIES = {name: [value, GODOT_TYPES[type(value)]] for name, value in PROPERTIES.items()}
SHED_BOXES = ((0, 3, 0), (7, 0.4, 5)), ((-2.85, 0, 0), (0.3, 3, 4)), ((2.85, 0, 0), (0.3, 3, 4))
BALCONY = Marker("balcony", "spawn", 35, 20, turn_deg=120, lift_m=4.5)
"""It is on top of the largest crates."""

SCRIPT = """
    var listed = func(vector): return [vector.x, vector.y, vector.z]
    var typed = func(properties):
        var found = {}
        for key in properties:
            found[key] = [properties[key], type_string(typeof(properties[key]))]
        return found
    await camera_at(Vector3(given.x, 40, given.z))

    result.drawn = []
    for node in level.scenery.props.get_children().filter(func(one): return one.visibility_range_begin == 0):
        var vertices = node.multimesh.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
        for first in range(0, node.multimesh.buffer.size(), 20):
            var rows = node.multimesh.buffer.slice(first, first + 12)
            var columns = range(4).map(func(at): return Vector3(rows[at], rows[at + 4], rows[at + 8]))
            var pose = node.global_transform * Transform3D(columns[0], columns[1], columns[2], columns[3])
            var points = [vertices, pose * vertices].map(func(one): return Marshalls.raw_to_base64(one.to_byte_array()))
            result.drawn.append([listed.call(pose.origin)] + points)

    var cast = func(ends):
        var from = Vector3(ends[0][0], ends[0][1], ends[0][2])
        var ray = PhysicsRayQueryParameters3D.create(from, Vector3(ends[1][0], ends[1][1], ends[1][2]))
        var hit = root.world_3d.direct_space_state.intersect_ray(ray)
        return listed.call(hit.position) if hit else null
    result.hits = given.rays.map(cast)

    result.markers = level.markers().map(func(node):
        var found = {"class": node.get_class(), "at": listed.call(node.global_position)}
        found.front = listed.call(node.global_basis.z)
        found.meta = ["name", "id", "kind", "size_m", "group", "island"].map(node.get_meta)
        return found.merged({"properties": typed.call(node.get_meta("properties"))}))
    var names = func(nodes): return nodes.map(func(node): return node.get_meta("name"))
    result.of_kind = [["@trigger", ""], ["spawn", "island"], ["none", ""], ["", "nowhere"]].map(
        func(asked): return names.call(level.markers(asked[0], asked[1])))
    result.has_path = level.has_node("Markers/island/start")
    var info = level.object_info("crates-1/top")
    result.info = info.merged({"properties": typed.call(info.properties), "transform": null}, true)
    result.info_point = listed.call(info.transform * Vector3(1, 2, 3))
    result.no_info = [level.object_info("nothing"), level.object_info("crates-1", "nowhere")]
    result.groups = ["=farm", "=farm/yard", "yard"].map(level.objects_in)

    level.play_scenario("test")
    level.advance(1e5)
    result.objects = level.object_ignitions()
    result.arrivals = arrivals(given.grid)
    await frames(2)
    await physics_frame
    result.fallen_hits = given.rays.map(cast)

    level.free()
    root.get_camera_3d().free()
    var game = load("res://game/game.tscn").instantiate()
    root.add_child(game)
    while not game.get_node("Level").is_loaded():
        await process_frame
    for frame in 12:
        await physics_frame
    result.player = [listed.call(game.get_node("Player").position), listed.call(-game.get_node("Player").basis.z)]
"""


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    world = import_model(tilted_level(), "building", write_shed(tmp_path_factory.mktemp("shed") / "shed.glb"))
    shed = {"turn_deg": 50, "pitch_deg": -12, "roll_deg": 25, "scale": 1.3, "stretch": (1, 2, 0.7), "lift_m": 3}
    hay = {"roll_deg": 70, "stretch": (1, 1.5, 2), "lift_m": 3}
    world = with_placements(world, ("shed", 75, 65, shed), ("hay", 50, 70, hay))
    world = put_marker(put_marker(world, BALCONY, replacing="start"), MARKERS[1].replace(id="second"))
    blasts = [{"x": ORIGIN[0] + x, "z": ORIGIN[1] + 20, "radius_m": 9, "dynamite": True} for x in (20, 65)]
    return world.with_scenario(scenario_at(*blasts, wind=(6, 150), dryness=1.5))


def surface_rays(world):
    """Return short rays onto the corners of a top face of each object, each with the point that it should meet."""
    tops = {"crates": ((-0.1, 1.8, 0), (0.75, 0, 0.75)), "fence": ((0, 1.3, 0), (3.9, 0, 0.15))}
    tops |= {"shed": ((0, 3.4, 0), (6.9, 0, 4.9)), "hay": ((0, 2.5, 0), (1.8, 0, 1.8))}
    for placement in world.island().objects.placements:
        points = np.unique(box_corners(*tops[placement.prefab]), axis=0)
        yield from zip(*(placed(placement, points + np.array([0, up, 0])) for up in (0.3, -0.2, 0)), strict=True)


@pytest.fixture(scope="module")
def found(world, tmp_path_factory):
    rays = [(start.tolist(), end.tolist()) for start, end, _ in surface_rays(world)]
    given = {"x": ORIGIN[0] + 50, "z": ORIGIN[1] + 45, "rays": rays, "grid": grid_as_json(world.island().grid)}
    return run_script(export_project(world, tmp_path_factory.mktemp("items")), SCRIPT, **given)


def test_every_vertex_is_drawn_within_a_centimetre_and_every_axis_within_a_tenth_of_a_degree(world, found):
    placements = world.island().objects.placements
    assert len({tuple(origin) for origin, *_ in found["drawn"]}) == len(placements)
    for placement in placements:
        surfaces = [one[1:] for one in found["drawn"] if np.linalg.norm(one[0] - position_of(placement)) < 0.01]
        own, drawn = np.hstack([[decode_floats(buffer, -1, 3) for buffer in pair] for pair in surfaces], dtype=float)
        assert np.linalg.norm(drawn - placed(placement, own), axis=1).max() < 0.01
        axes = np.linalg.lstsq(own - own.mean(0), drawn - drawn.mean(0))[0]
        expected = placed(placement, np.eye(3)) - position_of(placement)
        angles = np.arctan2(np.linalg.norm(np.cross(axes, expected), axis=1), (axes * expected).sum(1))
        assert np.degrees(angles).max() < 0.1
        if placement.prefab == "shed":
            corners = placed(placement, np.vstack([box_corners(*box) for box in SHED_BOXES]))
            assert np.linalg.norm(corners[:, None] - drawn, axis=2).min(1).max() < 0.01


def test_objects_collide_where_they_are_drawn(world, found):
    for hit, (_, _, expected) in zip(found["hits"], surface_rays(world), strict=True):
        assert hit == pytest.approx(expected, abs=0.01)


def test_they_burn_and_fall_as_in_the_editor(world, found):
    result = burn(world, world.scenarios[0])
    assert {"crates-1/top", "crates-4/top"} < result.objects.keys()
    assert list(found["objects"].items()) == list(result.objects.items())
    assert np.array_equal(decode_floats(found["arrivals"], *result.arrival.shape), result.arrival)
    assert found["fallen_hits"][:4] == [None] * 4


def test_markers_are_nodes_with_their_properties(world, found):
    for node, marker in zip(found["markers"], world.island().markers, strict=True):
        east, south = swung(0, 1, marker.turn_deg)
        assert node["class"] == "Marker3D"
        assert node["at"] == pytest.approx(position_of(marker), abs=0.01)
        assert node["front"] == pytest.approx((east, 0, south), abs=1e-3)
        assert node["meta"] == [marker.name, marker.id, marker.kind, marker.size_m, marker.group or "", "island"]
    assert [node["properties"] for node in found["markers"]] == [TYPED_PROPERTIES, {}, {}, {}]
    assert found["of_kind"] == [["=gate: a.b", "=gate. a:b"], ["balcony", "start"], [], []]
    assert found["has_path"]


def test_a_game_reads_an_objects_group_and_properties(world, found):
    named = {"name": "crates-1", "id": "first", "prefab": "crates", "group": "=farm/yard", "line": ""}
    assert found["info"] == named | {"properties": TYPED_PROPERTIES, "transform": None, "island": "island"}
    assert found["info_point"] == pytest.approx(placed(world.island().objects.at(0), [(1, 2, 3)])[0], abs=0.01)
    assert found["no_info"] == [{}, {}]
    assert found["groups"] == [["crates-1", "crates-2"], ["crates-1"], []]


def test_the_small_game_starts_at_the_first_spawn_marker_and_stands_on_what_is_under_it(found):
    east, south = swung(0, 1, BALCONY.turn_deg)
    assert found["player"][0] == pytest.approx(position_of(BALCONY), abs=0.05)
    assert found["player"][1] == pytest.approx((east, 0, south), abs=1e-3)
