"""Trunks, navigation meshes and ways round the fire, in one launch of a studio's own game in real Godot."""

from dataclasses import replace

import numpy as np
import pytest

from pyrelago.editor.export.godot.encoding import write_resource
from pyrelago.editor.export.godot.pieces import plants_piece
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.world import Lake, Marker, River, put_marker, put_modifier
from pyrelago.world.core.region import Region
from pyrelago.world.vegetation.plants import UNPACKED_PLANT, Plants, pack_into_chunks
from tests.godot.engine import run_script
from tests.godot.small_game import BODY_RADIUS_M, START_GAME, build_small_game
from tests.support import (
    GRASS,
    ROCK,
    one_part_prefab,
    plants_of,
    scenario_at,
    with_holes,
    with_placements,
    with_plants,
    world_of,
)

ORIGIN = np.array([-3300.0, 1500.0])
Z, X = 2.0 * np.indices((81, 113))
OAK, BUSH, FIRE, SHED, GOAL = (40, 20), (36, 20), (95, 70), (160, 20), (150, 70)
OAK_SCALE = 1.5
PLACES = {
    "meadow": (60, 40),
    "ford": (204, 40),
    "bush": BUSH,
    "sea": (3, 50),
    "lake": (185, 135),
    "steep": (126, 135),
    "hole": (104, 14),
    "shed": SHED,
    "oak": OAK,
}

SCRIPT = """
    player.get_node("Eyes").free()
    var map = root.world_3d.navigation_map
    var at = func(x, z):
        var place = Vector3(given.origin[0] + x, 0, given.origin[1] + z)
        return place + level.height_at(place.x, place.z) * Vector3.UP
    var flat = func(place): return [place.x - given.origin[0], place.z - given.origin[1]]
    var settle = func():
        await frames(2)
        while not (level.is_loaded() and level.navigation.is_baked()):
            OS.delay_msec(1)
            await process_frame
        for frame in 20:
            OS.delay_msec(5)
            await physics_frame
    var to_mesh = func(place):
        return NavigationServer3D.map_get_closest_point_to_segment(map, place + Vector3.UP, place + Vector3.DOWN)
    var on_mesh = func(place):
        var found = to_mesh.call(place)
        return Vector2(found.x - place.x, found.z - place.z).length() < 0.01 and absf(found.y - place.y) <= 1.0
    var survey = func():
        var found = {}
        for title in given.places:
            found[title] = on_mesh.call(at.callv(given.places[title]))
        return found
    var length_of = func(points):
        var length = 0.0
        for index in range(1, points.size()):
            length += Vector2(points[index].x - points[index - 1].x, points[index].z - points[index - 1].z).length()
        return length
    var ask = func(from, to, speed):
        var way = level.navigation.safe_path(from, to, speed)
        while way.status == "pending":
            OS.delay_msec(1)
            await process_frame
        return {"status": way.status, "points": Array(way.points).map(flat), "length": length_of.call(way.points)}
    var walk_east = func():
        player.position = at.call(32, 20)
        player.walk = Vector3(6, 0, 0)
        var met = {}
        for tick in 150:
            await physics_frame
            for index in player.get_slide_collision_count():
                if player.get_slide_collision(index).get_collider().has_meta("species"):
                    met = {"species": player.get_slide_collision(index).get_collider().get_meta("species")}
            if met:
                break
        await frames(5)
        player.walk = Vector3.ZERO
        return met.merged({"place": flat.call(player.position)})

    var start = enemy.position
    var goal = level.markers("goal")[0].global_position
    var settings = level.navigation_mesh
    level.navigation_mesh = null
    result.off = await ask.call(start, goal, 5.0)
    result.regions_when_off = NavigationServer3D.map_get_regions(map).size()
    level.navigation_mesh = settings
    level.navigation.add_agent(level.markers("goal")[0])
    await settle.call()
    result.survey = survey.call()
    result.stopped = await walk_east.call()

    var wall = StaticBody3D.new()
    wall.add_child(CollisionShape3D.new())
    wall.get_child(0).shape = BoxShape3D.new()
    wall.get_child(0).shape.size = Vector3(20, 6, 0.5)
    wall.rotation_degrees.y = 90
    wall.position = at.call(60, 40)
    var deck = CSGBox3D.new()
    deck.use_collision = true
    deck.size = Vector3(16, 0.4, 4)
    deck.position = at.call(104, 14)
    game.add_child(wall)
    level.add_child(deck)
    await settle.call()
    result.built = survey.call()
    result.round_wall = await ask.call(at.call(55, 40), at.call(65, 40), 5.0)
    wall.position = at.call(204, 40)
    deck.free()
    await settle.call()
    result.moved = survey.call()
    wall.free()
    await settle.call()

    result.seams = []
    for seam in [32, 64, 96, 128]:
        for along in range(3, 158, 2):
            for turned in [false, true]:
                var line = [-0.03, 0.03].map(
                    func(off): return at.call(along + 0.1, seam + off) if turned else at.call(seam + off, along + 0.1))
                if line.all(on_mesh):
                    line = line.map(to_mesh)
                    var path = NavigationServer3D.map_get_path(map, line[0], line[1], true)
                    var is_there = path and path[-1].distance_to(line[1]) < 0.01
                    result.seams.append([length_of.call(path) if is_there else 999] + flat.call(line[1]))
    var chunks = level.navigation._chunks.chunks
    result.vertices = chunks.values().map(
        func(chunk): return Array(chunk._vertices).map(func(point): return [point.x, point.y, point.z]))
    var west = chunks[Vector3i(1, 1, 0)]
    var folded: Array[PackedInt32Array] = [[0, 1, 2], [3, 2, 0], [2, 1, 0], [0, 2, 4], [2, 4, 0], [5, 0, 2]]
    result.unfolded = west.without_folds(folded).map(func(triangle): return Array(triangle))
    var east = chunks[Vector3i(2, 1, 0)]
    var extra = at.call(64, 47.1) + 0.25 * Vector3.UP
    east._seams[0].append(extra)
    var joined = west.stitched([null, east, null, null], settings)
    east._seams[0].erase(extra)
    var has_extra = func(index): return joined.vertices.find(extra) in joined.get_polygon(index)
    result.triangles_at_extra = range(joined.get_polygon_count()).filter(has_extra).size()
    result.forest = await ask.call(at.call(20, 100), at.call(84, 156), 5.0)
    result.across_ford = await ask.call(goal, at.call(220, 40), 5.0)
    result.refused = []
    for request in [[goal, at.call(185, 135), 5.0], [start, start + Vector3(201, 0, 0), 5.0], [start, goal, NAN]]:
        result.refused.append((await ask.callv(request)).status)

    var region = level._fires.islands[0].region_at(0, 0)
    var land = inst_to_dict(region).duplicate(true)
    for baked in [true, false]:
        level.play_scenario("test", baked)
        level.advance(40.0)
        var run = {}
        run.downwind = (await ask.call(at.call(95, 5), at.call(95, 38), 1.0)).status
        run.downwind_fast = (await ask.call(at.call(95, 5), at.call(95, 28), 20.0)).status
        var edge = 95
        while level.arrival_at(given.origin[0] + edge, given.origin[1] + 66) < INF:
            edge += 1
        run.escape = await ask.call(at.call(edge + 2, 66), goal, 5.0)
        result["baked" if baked else "live"] = run
    result.land = {"has_bend": not land.bend.is_empty(), "is_same": inst_to_dict(region) == land}
    level.play_scenario("test", true)
    level.advance(5000.0)
    result.burnt_out = await ask.call(start, goal, 5.0)

    level.reset()
    result.past_shed = await ask.call(at.call(145, 25), at.call(175, 25), 5.0)
    level.ignite(given.origin[0] + 160, given.origin[1] + 20)
    level.advance(5.0)
    result.past_burning_shed = await ask.call(at.call(145, 25), at.call(175, 25), 5.0)
    level.advance(200.0)
    await settle.call()
    result.collapsed = survey.call()
    level.reset()
    level.link.edits.apply_piece(given.piece, "edited", load("res://felled.res").get_meta("data"))
    await settle.call()
    result.felled = survey.call()
    result.not_stopped = await walk_east.call()
    level.navigation.safe_path(start, goal, 5.0)
    await frames(1)
    game.free()
"""


def planted(world, *extra):
    """Return the world with more plants, each as x, z, prototype, turn and scale."""
    plants = np.concatenate([plants_of(world), np.array(list(extra), UNPACKED_PLANT)])
    chunks = {key: Region.from_array(records) for key, records in pack_into_chunks(plants)}
    return world.with_island(world.island().with_plants(Plants(chunks)))


@pytest.fixture(scope="module")
def treeless():
    """The world without its lone oak. A wood of 850 trees to the hectare stands on rough ground, over four seams."""
    rough = 1.2 * np.sin(X / 4) * np.cos(Z / 5) * np.clip((Z - 95) / 10, 0, 1) * (X < 90)
    cone = np.maximum(20 - 1.7 * np.hypot(X - 120, Z - 135), 0)
    height = np.minimum(5 + 0.5 * np.sin(X / 17) + rough + cone, np.where(X < 40, 0.4 * (X - 8), 99))
    material = np.where((X > 50) & (X < 140) & (Z < 120), GRASS, ROCK)
    world = world_of(X.shape, 2.0, tuple(ORIGIN), height=height, material=material)
    world = with_plants(world, 300, species=("oak", "spruce"), within=(18, 102, 82, 157))
    world = replace(world, prototypes=(*world.prototypes, *with_plants(world, 1, species=("bush",)).prototypes))
    world = put_modifier(world, River(name="ford", points=[(204, 0), (204, 90)], width_m=8, depth_m=0.4))
    world = put_modifier(world, Lake(name="lake", points=[(165, 115), (205, 115), (205, 155), (165, 155)], depth_m=3))
    shed = one_part_prefab("shed", (6, 3, 6), flammability=1, fuel_s=30, ember_yield=0)
    windbreak = one_part_prefab("windbreak", (4, 4, 4), flammability=0, solid=True)
    world = with_holes(world, np.s_[5:10, 50:55])
    world = with_placements(world, ("shed", *SHED), ("windbreak", 150, 105), prefabs=[shed, windbreak])
    for kind, place in {"spawn": (32, 20), "enemy": (40, 70), "goal": GOAL}.items():
        world = put_marker(world, Marker(kind, kind, *place))
    return planted(world, (*BUSH, 2, 0, 1)).with_scenario(scenario_at(tuple(ORIGIN + FIRE), wind=(2, 0)))


@pytest.fixture(scope="module")
def found(treeless, tmp_path_factory):
    project = build_small_game(planted(treeless, (*OAK, 0, 0, OAK_SCALE)), tmp_path_factory.mktemp("game"))
    felled = plants_piece(ExportedIsland(treeless, treeless.island(), ()).conditions, (0, 0))
    write_resource(project / "felled.res", felled.data())
    given = {"origin": ORIGIN.tolist(), "places": PLACES, "piece": felled.name}
    return run_script(project, START_GAME + SCRIPT, bare=True, flags=("--fixed-fps", "60"), **given)


def test_the_player_walks_through_a_bush_and_is_stopped_by_a_trunk_until_the_link_fells_it(found, treeless):
    """The trunk is a pentagon, whose area is that of a circle of 0.87 of its radius."""
    girth_m = 0.87 * 0.031 * treeless.prototypes[0].traits.height_m * OAK_SCALE
    assert found["stopped"]["species"] == "oak"
    assert np.hypot(*np.subtract(found["stopped"]["place"], OAK)) == pytest.approx(girth_m + BODY_RADIUS_M, abs=0.05)
    assert found["stopped"]["place"][0] < OAK[0]
    assert found["not_stopped"]["place"][0] > OAK[0] + 3


def test_nothing_is_baked_until_the_game_asks(found):
    assert (found["off"]["status"], found["regions_when_off"]) == ("off", 0)


def test_the_mesh_has_only_walkable_ground_and_follows_the_games_colliders_collapses_and_edits(found):
    def walkable(survey):
        return {name for name, is_on_mesh in found[survey].items() if is_on_mesh}

    assert walkable("survey") == {"meadow", "ford", "bush"}
    assert walkable("built") == {"ford", "bush", "hole"}, "a wall stands in the meadow, and a deck covers the hole"
    assert walkable("moved") == {"meadow", "bush"}
    assert walkable("collapsed") == walkable("survey") | {"shed"}
    assert walkable("felled") == walkable("survey") | {"oak"}


def test_a_way_leads_round_a_wall_of_the_games(found):
    assert found["round_wall"]["status"] == "safe"
    assert 2 * np.hypot(5, 10) < found["round_wall"]["length"] < 30


def test_chunks_join_wherever_both_sides_of_a_seam_are_walkable(found):
    assert len(found["seams"]) > 400
    assert not [seam for seam in found["seams"] if seam[0] > 0.6]


def test_no_two_vertices_of_a_mesh_share_a_cell_of_godots_map(found):
    """Godot would merge them, and warn of the edges that then coincide."""
    cells = [np.floor(np.divide(vertices, 0.25)) for vertices in found["vertices"] if vertices]
    assert sum(map(len, cells)) > 1000
    assert [len(np.unique(one, axis=0)) for one in cells] == list(map(len, cells))


def test_a_fold_cancels_and_no_edge_keeps_more_than_two_triangles(found):
    assert found["unfolded"] == [[3, 2, 0], [2, 4, 0]]


def test_an_edge_on_a_seam_is_split_at_a_vertex_that_only_the_neighbour_has(found):
    assert found["triangles_at_extra"] == 2


def test_a_way_leads_between_trunks_and_over_a_ford_and_says_when_there_is_none(found, treeless):
    assert (found["forest"]["status"], found["across_ford"]["status"]) == ("safe", "safe")
    assert found["across_ford"]["length"] < 1.1 * np.hypot(70, 30)
    points = np.array(found["forest"]["points"])
    walked = np.linspace(points[:-1], points[1:], 50).reshape(-1, 1, 2)
    plants = plants_of(treeless)
    assert np.hypot(walked[..., 0] - plants["x"], walked[..., 1] - plants["z"]).min() > 0.3 + BODY_RADIUS_M
    assert found["refused"] == ["no_way", "too_far", "invalid"]


@pytest.mark.parametrize("fire", ["baked", "live"])
def test_ground_that_will_burn_is_closed_to_the_slow_and_one_in_the_heat_is_led_out(found, fire):
    run = found[fire]
    assert (run["downwind"], run["downwind_fast"]) == ("no_way", "safe")
    assert run["escape"]["status"] == "escape"
    assert np.all(np.diff(np.array(run["escape"]["points"])[:, 0]) >= 0)


def test_burnt_out_ground_is_safe_and_a_burning_object_is_not(found):
    assert found["burnt_out"]["length"] == pytest.approx(110, abs=1)
    assert found["past_shed"]["length"] == pytest.approx(30, abs=1)
    assert max(z for _, z in found["past_burning_shed"]["points"]) > SHED[1] + 3 + 3


def test_a_search_leaves_the_land_that_the_live_fire_reads_as_it_was(found):
    assert found["land"] == {"has_bend": True, "is_same": True}
