"""The fire in a saved game, on its thread, and under the game's signal handlers."""

import socket

import numpy as np
import pytest

from pyrelago.world import Water, WindKey
from tests.godot.engine import decode_floats, export_project, grid_as_json, run_script
from tests.godot.test_multiplayer import free_port
from tests.support import scenario_at, with_island_copy, with_placements, with_plants, world_of

_SHARED = """
    var told = []
    var listen = func(one, list):
        for name in ["object_ignited", "object_collapsed", "object_burnt_out", "exploded"]:
            one.connect(name, func(first, second): list.append([name, str(first), one.time_s]))
    listen.call(level, told)
    var outcome = func():
        return {"arrivals": given.grids.map(arrivals), "objects": level.object_ignitions(), "time_s": level.time_s,
            "playing": level.playing}
    var act = func(frame):
        match frame:
            61: level.ignite(110.0, 20.0)
            62: level.douse(120.0, 30.0, 6.0)
            219: level.set_wind(9.0, 200.0)
            333: level.detonate(30.0, 100.0, 7.0)
            334: level.ignite(90.0, 110.0, 0.0, 0.0, 15.0)
    var play = func(first, last):
        for frame in range(first, last):
            act.call(frame)
            level.advance(0.0625)
    var finish = func(frame):
        told.clear()
        play.call(frame, 480)
        level.advance(150.0)
        return outcome.call().merged({"told": told.map(func(one): return one.slice(0, 2))})
    var disabled = func():
        await frames(2)
        var shapes = level.find_children("*", "CollisionShape3D", true, false)
        var ids = shapes.filter(func(one): return one.disabled).map(func(one): return one.get_meta("object"))
        ids.sort()
        return ids
    var file = func(name): return given.folder.path_join(str(name))
    var player = Node3D.new()
    root.add_child(player)
    player.position = Vector3(60, 11, 60)
    level.add_player(player)
    await frames(2)
    while not level.is_loaded():
        await process_frame
"""
_UNBROKEN = """
    var save = func(name): FileAccess.open(file.call(name), FileAccess.WRITE).store_buffer(level.saves.save_state())
    level.play_scenario("test")
    play.call(0, 334)
    save.call("mid-tick")
    result.unbroken = finish.call(334)
    save.call("late")
    result.fallen = await disabled.call()
    level.play_scenario("test", true)
    level.advance(30.0)
    save.call("baked")
    result.baked = finish.call(480)

    level.play_scenario("test")
    result.saved_with = {}
    for frame in 480:
        act.call(frame)
        var solver = level._fires.island_fires[0].live._solver
        level.advance(0.0625)
        var kinds = {"cells": solver.front.count_due(), "objects": solver._burning_objects.pending}
        for kind in kinds:
            if frame > 300 and kinds[kind] and not result.saved_with.has(kind):
                result.saved_with[kind] = frame + 1
                save.call(kind)

    level.set_process(false)
    level.auto_advance = true
    level.frame_budget_ms = 0.0
    var hold_worker = func():
        var gate = Semaphore.new()
        var live = level._fires.island_fires[0].live
        live._worker.start(gate.wait)
        live._has_job = true
        return gate
    result.in_background = []
    for is_held in [false, true]:
        level._process(0.0)
        level.play_scenario("test")
        for frame in 480:
            var gate = hold_worker.call() if is_held and frame % 8 > 0 else Semaphore.new()
            act.call(frame)
            gate.post()
            if frame == 334:
                save.call("commands")
            while level.time_s < (frame + 1) * 0.0625:
                level._fires.lag_s = 0.0
                level._process(0.0625)
        result.in_background.append(finish.call(480))
    result.saved_with.commands = 335

    level.play_scenario("test")
    var gate = hold_worker.call()
    for frame in 160:
        level._process(0.0625)
    result.behind = [level.time_s, level.lag_s]
    gate.post()
    for frame in 160:
        level._fires.flush()
        level._process(0.0625)
    result.caught_up = [level.time_s, level.lag_s]
    level.reset()
    level.ignite(110.0, 20.0)
    level.ignite(20.0, 100.0, 16.0)
    result.lit_at_once = [level.arrival_at(110.0, 20.0) == 0.0, level.arrival_at(20.0, 100.0) == 0.0]
    while level.arrival_at(20.0, 100.0) != 0.0:
        level._process(0.0)
    level.ignite(100.0, 100.0, 16.0)
    level.advance(0.0)
    result.lit_by_advance = level.arrival_at(100.0, 100.0) == 0.0
"""
_HANDLERS = """
    level.auto_advance = false
    level.play_scenario("test")
    var light_hay = func(_id, _place): level.detonate(80.0, 64.0, 4.0)
    level.object_ignited.connect(light_hay, CONNECT_ONE_SHOT)
    level.exploded.connect(func(_place, _radius_m): level.douse(50.0, 60.0, 30.0), CONNECT_ONE_SHOT)
    told.clear()
    level.advance(30.2)
    var heard = told.filter(func(one): return one[0] == "object_ignited").map(func(one): return one[1])
    result.under_handlers = {"heard": heard, "caught": level.object_ignitions()}
    var load_mid_tick = func(): level.saves.load_state(FileAccess.get_file_as_bytes(file.call("mid-tick")))
    result.after_handlers = []
    for command in [level.reset, load_mid_tick]:
        level.play_scenario("test")
        level.object_ignited.connect(command.unbind(2), CONNECT_ONE_SHOT)
        told.clear()
        level.advance(100.0)
        result.after_handlers.append([level.time_s, told.size()])
    result.loaded_by_handler = finish.call(334)

    level.auto_advance = true
    level.frame_budget_ms = 16.0
    level.play_scenario("test")
    player.position = Vector3(1060, 11, 60)
    result.is_loaded_at_once = level.is_loaded()
    var leave = func(_id, _place):
        level.ignite(20.0, 100.0, 16.0)
        root.remove_child(level)
    level.object_ignited.connect(leave, CONNECT_ONE_SHOT)
    level._process(0.0)
    while level.is_inside_tree():
        level._process(0.0625)
    result.threads_outside_the_tree = level._fires._live_fires().filter(func(live): return live._worker._thread).size()
    for trip in 8:
        root.add_child(level)
        level._process(0.0)
        root.remove_child(level)
    root.add_child(level)
    level.set_process(true)
    while not level.is_loaded():
        await process_frame
    await physics_frame
    await physics_frame
    result.gaps_in_the_ground = 0
    for x in range(1016, 1126, 32):
        for z in range(16, 126, 32):
            var ray = PhysicsRayQueryParameters3D.create(Vector3(x, 50, z), Vector3(x, 0, z))
            result.gaps_in_the_ground += int(root.world_3d.direct_space_state.intersect_ray(ray).is_empty())

    for count in 1000:
        var mesh = MeshInstance3D.new()
        root.add_child(mesh)
        mesh.free()
    await frames(20)
    result.remembered_meshes = level._parts.view.outdoors._game_nodes._unmeasured.size()
"""
_RESTARTED = """
    var read = func(name): return FileAccess.get_file_as_bytes(file.call(name))
    result.loaded = level.saves.load_state(read.call("mid-tick"))
    result.past = told.duplicate()
    result.resumed = finish.call(334)
    result.sliced = {}
    for kind in given.saved_with:
        level.saves.load_state(read.call(kind))
        level.advance(given.saved_with[kind] * 0.0625 - level.time_s)
        result.sliced[kind] = finish.call(int(given.saved_with[kind]))
    level.saves.load_state(read.call("baked"))
    result.lights_a_baked_fire = level.ignite(20.0, 20.0)
    result.baked = finish.call(480)
    level.reset()
    result.standing = await disabled.call()
    told.clear()
    level.saves.load_state(read.call("late"))
    level.advance(0.0)
    result.past += told
    result.fallen = await disabled.call()

    var good = read.call("mid-tick")
    var changed = func(at):
        var bytes = good.duplicate()
        bytes[at] ^= 2
        return bytes
    var repacked = func(change):
        var state = level._fires.save_state()
        change.call(state)
        return level.saves._pack(state)
    var before = level.saves.save_state()
    result.errors = [
        PackedByteArray(), var_to_bytes_with_objects(RefCounted.new()), good.slice(0, 20), good.slice(0, -1),
        changed.call(41), changed.call(good.size() >> 1), changed.call(4),
        repacked.call(func(state): state.digest = "another"),
        repacked.call(func(state): state.islands[0].solver.front.erase("_due")),
        repacked.call(func(state): state.islands[0].solver.tick = RefCounted.new()),
    ].map(func(bytes): return "loaded" if level.saves.load_state(bytes) else level.saves.error)
    result.is_unchanged = level.saves.save_state() == before

    level.free()
    var levels = []
    var join = func(side):
        var branch = Node.new()
        branch.name = side
        root.add_child(branch)
        set_multiplayer(SceneMultiplayer.new(), branch.get_path())
        var peer = ENetMultiplayerPeer.new()
        if levels:
            peer.create_client("127.0.0.1", int(given.port))
        else:
            peer.set_bind_ip("127.0.0.1")
            peer.create_server(int(given.port))
        branch.multiplayer.multiplayer_peer = peer
        levels.append(load("res://level/level.tscn").instantiate())
        levels[-1].auto_advance = false
        branch.add_child(levels[-1])
        listen.call(levels[-1], told)
    var agree = func():
        while levels.any(func(one): return one.time_s != levels[0].time_s):
            await process_frame
    join.call("Host")
    join.call("Client")
    levels[0].advance(500.0)
    await agree.call()
    told.clear()
    levels[0].saves.load_state(read.call("late"))
    join.call("Late")
    await agree.call()
    result.past += told
    result.peers = []
    for one in levels:
        level = one
        result.peers.append(outcome.call())
    result.on_a_client = [level.saves.save_state().size(), level.saves.load_state(good), level.saves.error]
"""


def _two_islands():
    """Each has a street, and trees that throw embers. One ignition and some water come after the saves."""
    street = [("house", 50 + 9 * lot, 60) for lot in range(2)] + [("powder-keg", 50, 66), ("hay", 80, 64)]
    world = with_plants(world_of((64, 64)), 250)
    world = with_placements(world, *street, ground_embers_ha=30, tree_embers=0.4)
    world = with_island_copy(world, "other", (1000.0, 0.0))
    scenario = scenario_at(
        {"x": 46, "z": 60, "radius_m": 6},
        (1020, 20),
        (10, 10, 60),
        wind=(6, 90),
        wind_keys=[WindKey(time_s=40, speed_m_s=10, bearing_deg=130)],
        gusts=0.3,
        water=[Water(x=100, z=80, radius_m=9, time_s=26)],
        seed=5,
    )
    return world.with_scenario(scenario)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """What one Godot found while it saved, and what another found after it had quit."""
    folder = tmp_path_factory.mktemp("saves")
    world = _two_islands()
    project = export_project(world, folder / "game")
    given = {"folder": str(folder), "grids": [grid_as_json(island.grid) for island in world.islands]}
    first = run_script(project, _SHARED + _UNBROKEN + _HANDLERS, **given)
    port = free_port(socket.SOCK_DGRAM)
    return first, run_script(project, _SHARED + _RESTARTED, saved_with=first["saved_with"], port=port, **given)


def _fire(outcome):
    return outcome["arrivals"], list(outcome["objects"].items()), outcome["time_s"], outcome["playing"]


def test_a_fire_that_is_saved_and_loaded_after_a_restart_ends_as_an_unbroken_one_to_the_bit(runs):
    first, second = runs
    assert all(np.isfinite(decode_floats(one)).sum() > 200 for one in first["unbroken"]["arrivals"])
    assert len(first["unbroken"]["objects"]) > 20
    assert second["loaded"]
    assert second["resumed"] == first["unbroken"]
    assert _fire(second["resumed"]) == _fire(first["unbroken"])


def test_it_may_be_saved_at_any_point_in_a_ticks_work(runs):
    first, second = runs
    assert set(second["sliced"]) == {"cells", "objects", "commands"}
    assert all(_fire(one) == _fire(first["unbroken"]) for one in second["sliced"].values())


def test_a_baked_fire_comes_back_baked(runs):
    first, second = runs
    assert first["baked"]["told"]
    assert second["baked"] == first["baked"]
    assert not second["lights_a_baked_fire"]


def test_the_past_has_no_signals_and_what_fell_stays_fallen(runs):
    first, second = runs
    assert second["past"] == second["standing"] == []
    assert second["fallen"] == first["fallen"] != []


def test_bad_bytes_are_refused_with_the_reason_and_change_nothing(runs):
    _, second = runs
    reasons = ["not a saved fire"] * 2 + ["damaged"] * 4 + ["another version", "another export"] + ["damaged"] * 2
    assert [reason for reason, error in zip(reasons, second["errors"], strict=True) if reason not in error] == []
    assert second["is_unchanged"]


def test_a_host_that_loads_brings_a_client_and_a_late_joiner_to_its_state(runs):
    first, second = runs
    assert [_fire(peer) == _fire(first["unbroken"]) for peer in second["peers"]] == [True] * 3
    assert second["on_a_client"] == [0, False, "Only the host can load a fire."]


def test_a_fire_on_its_worker_ends_the_same_whether_or_not_that_is_busy_when_the_player_acts(runs):
    first, _ = runs
    assert [_fire(one) == _fire(first["unbroken"]) for one in first["in_background"]] == [True, True]


def test_a_small_ignition_takes_effect_at_once_and_a_wide_one_is_left_to_the_worker(runs):
    first, _ = runs
    assert first["lit_at_once"] == [True, False]
    assert first["lit_by_advance"]


def test_a_fire_that_falls_behind_says_how_far_and_makes_it_up(runs):
    first, _ = runs
    time_s, lag_s = first["behind"]
    assert (time_s, lag_s) == (0.4375, 9.5625)
    assert first["caught_up"] == [20, 0]


def test_a_handler_that_starts_a_fire_holds_up_no_signal(runs):
    first, _ = runs
    heard, caught = (first["under_handlers"][name] for name in ("heard", "caught"))
    assert any(id.startswith("hay") for id in caught)
    assert sorted(heard) == sorted(caught)


def test_a_handler_may_reset_or_load_and_the_old_fire_then_says_no_more(runs):
    first, _ = runs
    assert first["after_handlers"] == [[0, 1], [334 * 0.0625, 1]]
    assert first["loaded_by_handler"] == first["unbroken"]


def test_a_handler_may_take_the_level_out_of_the_tree_and_it_comes_back_whole(runs):
    """A change of scene does that at once."""
    first, _ = runs
    assert (first["threads_outside_the_tree"], first["gaps_in_the_ground"]) == (0, 0)


def test_it_is_not_loaded_round_a_player_who_has_only_just_arrived(runs):
    first, _ = runs
    assert not first["is_loaded_at_once"]


def test_a_server_with_no_camera_does_not_remember_every_mesh_that_its_game_has_had(runs):
    first, _ = runs
    assert first["remembered_meshes"] <= 64
