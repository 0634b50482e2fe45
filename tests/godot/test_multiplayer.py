"""Host-authoritative multiplayer."""

import socket
import time

import numpy as np
import psutil
import pytest

from tests.godot.engine import GodotScript, decode_floats, export_project, grid_as_json, run_script
from tests.godot.multiplayer import run_host_and_clients
from tests.support import scenario_at, with_placements, with_plants, world_of


def test_a_host_and_three_clients_one_of_them_late_agree_and_only_the_host_spreads_or_grants(tmp_path):
    street = [("house", 100 + 9 * lot, 100) for lot in range(5)] + [("powder-keg", 100, 106), ("powder-keg", 130, 94)]
    world = with_placements(with_plants(world_of((130, 130)), 200), *street).with_scenario(
        scenario_at((95, 100), wind=(5, 90))
    )
    near = (100, 130, 0)
    too_far = (240, 240, 0)
    too_wide = (70, 110, 25)
    too_soon = (120, 130, 0)
    given = {"scenario": "test", "until": 120, "x": 100, "y": 12, "z": 110, "asks": [near, too_far, too_wide, too_soon]}
    host, *clients = run_host_and_clients(
        export_project(world, tmp_path / "game"), tmp_path, grid=grid_as_json(world.island().grid), **given
    )
    assert host["granted"] == [True, False, False, False]
    assert clients[0]["own"] == [False, True]
    assert len(host["objects"]) > 50
    assert np.isfinite(decode_floats(host["arrivals"])).sum() > 1000
    assert host["smoke"] > 0.1  # it has no camera, so this is for its clients' players
    for client in clients:
        assert [client[key] == host[key] for key in ("fates", "objects", "arrivals", "time_s", "playing")] == [True] * 5
    assert [one["spreads"] for one in (host, *clients)] == [True, False, False, False]
    assert [client["blasts"] for client in clients] == [2, 2, 0]
    assert 0 < host["bytes_a_second"] < 5000


OVER_WEBSOCKET = """
    var sides = {}
    for side in ["Host", "Client"]:
        sides[side] = Node.new()
        sides[side].name = side
        root.add_child(sides[side])
        set_multiplayer(SceneMultiplayer.new(), sides[side].get_path())
    var load_level = func(side):
        var one = load("res://level/level.tscn").instantiate()
        one.auto_advance = false
        sides[side].add_child(one)
        return one
    var caught_up = func(one, other):
        var deadline = Time.get_ticks_msec() + 20000
        while one.time_s != other.time_s and Time.get_ticks_msec() < deadline:
            await process_frame
        level = one
        return arrivals(given.grid)
    var host = load_level.call("Host")
    host.play_scenario("test")
    host.advance(3000.0)
    result.host = await caught_up.call(host, host)
    result.bytes = var_to_bytes(host.net._snapshot()).compress(FileAccess.COMPRESSION_ZSTD).size()
    var peers = [WebSocketMultiplayerPeer.new(), WebSocketMultiplayerPeer.new()]
    peers[0].create_server(int(given.port), "127.0.0.1")
    peers[1].create_client("ws://127.0.0.1:%d" % given.port)
    sides.Host.multiplayer.multiplayer_peer = peers[0]
    sides.Client.multiplayer.multiplayer_peer = peers[1]

    var client = load_level.call("Client")
    var player = Node3D.new()
    root.add_child(player)
    client.add_player(player)
    result.late = await caught_up.call(client, host)

    result.players = host.net.places.size()
    client.free()
    await create_timer(0.6).timeout
    result.players_in_the_lobby = host.net.places.size()
    client = load_level.call("Client")
    while client.net._inbox.received == 0:
        await process_frame
    var deaf = client.net._relay.nets.duplicate()
    client.net._relay.nets.clear()
    await frames(5)
    result.before_the_retry_s = client.time_s
    client.net._relay.nets.merge(deaf)
    result.after_a_loss = await caught_up.call(client, host)

    host.free()
    await create_timer(0.4).timeout
    host = load_level.call("Host")
    result.after_the_hosts_reload = await caught_up.call(client, host)
"""


def free_port(kind):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_over_websocket_a_late_joiner_gets_a_large_fire_whole_and_either_side_may_unload_the_level(tmp_path):
    """Pieces are lost on the second join. Any error in Godot's log fails the test."""
    world = world_of((215, 215), flammability=np.random.default_rng(0).uniform(0.5, 1, (215, 215)))
    world = world.with_scenario(scenario_at((200, 200)))
    given = {"grid": grid_as_json(world.island().grid), "port": free_port(socket.SOCK_STREAM)}
    found = run_script(export_project(world, tmp_path), OVER_WEBSOCKET, bare=True, **given)
    assert np.isfinite(decode_floats(found["host"])).sum() * 4 > 18e4
    assert found["bytes"] > 2 * 65535
    assert found["late"] == found["after_a_loss"] == found["host"]
    assert (found["players"], found["players_in_the_lobby"], found["before_the_retry_s"]) == (1, 0, 0)
    assert np.isinf(decode_floats(found["after_the_hosts_reload"])).all()


HOSTING = """
    root.add_child(load("res://game/game.tscn").instantiate())
    print("started")
    await create_timer(60.0).timeout
"""


@pytest.mark.parametrize(("told", "bound"), [("", "127.0.0.1"), ("127.0.0.2:", "127.0.0.2")])
def test_the_small_game_hosts_on_the_loopback_unless_it_is_told_an_address(tmp_path, told, bound):
    port = free_port(socket.SOCK_DGRAM)
    game = GodotScript(
        export_project(world_of((9, 9)), tmp_path), HOSTING, bare=True, arguments=[f"--host={told}{port}"]
    )
    try:
        while "started" not in game.log and "ERROR" not in game.log:
            time.sleep(0.02)
        sockets = psutil.Process(game.pid).net_connections("udp")
        assert [(one.laddr.ip.removeprefix("::ffff:"), one.laddr.port) for one in sockets] == [(bound, port)]
    finally:
        game.stop()
