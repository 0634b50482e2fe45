"""A host and three clients, each a Godot of its own, on the loopback."""

import socket
from pathlib import Path

from tests.godot.engine import GodotScript

_SHARED = """
    var peer = ENetMultiplayerPeer.new()
    var wait_for = func(name):
        while not FileAccess.file_exists(given.folder.path_join(name)):
            await process_frame
    var say = func(name): FileAccess.open(given.folder.path_join(name), FileAccess.WRITE)
    var report = func():
        var island_fire = level._fires.island_fires[0]
        var burn = island_fire.burn
        result.fates = [burn.caught_s, burn.vented_s, burn.spent_s, burn.out_s, burn.fell_s, burn.blasts].map(
            func(values): return values.to_byte_array().hex_encode())
        result.objects = level.object_ignitions()
        result.arrivals = arrivals(given.grid)
        result.spreads = island_fire.live != null
        result.time_s = level.time_s
        result.playing = level.playing
"""
_HOST = """
    peer.set_bind_ip("127.0.0.1")
    peer.create_server(int(given.port))
    root.multiplayer.multiplayer_peer = peer
    say.call("hosting")
    await wait_for.call("asked")
    await wait_for.call("back")
    while level.net.places.size() < 2 or not level._fires.island_fires:
        await process_frame
    await create_timer(0.6).timeout
    level.advance(0.1)
    result.granted = given.asks.map(func(at): return is_finite(level.arrival_at(at[0], at[1])))
    level.play_scenario(given.scenario)
    var traffic = peer.host.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)
    while level.time_s < given.until:
        if level.time_s >= given.until / 2 and not result.has("bytes_a_second"):
            result.bytes_a_second = peer.host.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA) / 2.0 / level.time_s
            say.call("halfway")
            while level.net.places.size() < 3:
                await process_frame
            var eyes = Vector3(given.x, given.y, given.z)
            result.smoke = level.smoke_at(eyes, eyes + Vector3(30, 5, -12))
        level.advance(0.25)
        level.net._process(0.25)
        await process_frame
    report.call()
    level.net._process(0.25)
    say.call("over")
    for client in 3:
        await wait_for.call("reported %d" % client)
    say.call("done")
"""
_CLIENT = """
    var player = Node3D.new()
    root.add_child(player)
    player.position = Vector3(given.x, given.y, given.z)
    level.add_player(player)
    await wait_for.call("halfway" if given.number == 2 else "hosting")
    peer.create_client("127.0.0.1", int(given.port))
    root.multiplayer.multiplayer_peer = peer
    result.blasts = 0
    level.exploded.connect(func(place, radius): result.blasts += 1)
    if given.number == 1:
        await create_timer(0.8).timeout
        peer.close()
        await frames(2)
        peer.create_client("127.0.0.1", int(given.port))
        root.multiplayer.multiplayer_peer = peer
        await create_timer(1.0).timeout
        say.call("back")
        await wait_for.call("halfway")
        level.free()
        level = load("res://level/level.tscn").instantiate()
        level.auto_advance = false
        root.add_child(level)
        level.add_player(player)
    if given.number == 0:
        await create_timer(1.5).timeout
        for at in given.asks:
            level.ignite(at[0], at[1], at[2])
        result.own = [level.play_scenario(given.scenario), level._fires.island_fires.is_empty()]
        say.call("asked")
    await wait_for.call("over")
    await create_timer(1.0).timeout
    report.call()
    say.call("reported %d" % given.number)
    await wait_for.call("done")
"""


def run_host_and_clients(project, folder: Path, **given):
    """The host's result, then the clients'. The last joins halfway. Before the scenario, the first asks for fires
    and the second drops out and comes back. Halfway, that one loads the level again.
    """
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        given |= {"port": probe.getsockname()[1], "folder": str(folder)}
    scripts = [GodotScript(project, _SHARED + _HOST, **given)]
    scripts += [GodotScript(project, _SHARED + _CLIENT, number=number, **given) for number in range(3)]
    try:
        return [script.result() for script in scripts]
    finally:
        for script in scripts:
            script.stop()
