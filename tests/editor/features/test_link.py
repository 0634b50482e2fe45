"""The live link over real sockets on the loopback: what it sends and hears, and games that behave badly."""

import contextlib
import socket
import threading

import numpy as np
import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from pyrelago import world as api
from pyrelago.editor.features.game.link.linked_game import LinkedGame
from pyrelago.editor.features.game.link.server import INBOX
from pyrelago.editor.scene.entities import EntityBuffer, places_at
from tests.editor.games import Editor, Game, move, packed
from tests.support import scenario_at, with_placements, world_of

WORLD = with_placements(world_of((200, 70), 8), ("hay", 100, 100)).with_scenario(scenario_at((300, 300)))
ISLAND = WORLD.island().id
STATE = {"type": "state", "time_s": 12.5, "wind": [4, 90], "players": [{"id": 1, "name": "Ada", "x": 40, "z": 50}]}


def paint(z):
    return lambda world: api.paint(world, "material", "rock", [(100, z)], api.Brush(size_m=40))


@pytest.fixture
def start(workers):
    editors = []
    yield lambda *arguments: editors.append(Editor(workers, *arguments)) or editors[-1]
    for editor in editors:
        editor.link.close()


@pytest.fixture
def editor(start):
    editor = start(WORLD)
    yield editor
    assert [step.label for step in editor.session.document.history.done if step.label != "Edit"] == []


@pytest.fixture
def join():
    games = []

    def join(editor, **hello):
        games.append(Game(editor.link.server.port, editor.session.world, **hello))
        return games[-1]

    yield join
    for game in games:
        game.socket.close_socket()


def closing_of(game):
    with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
        while True:
            game.receive()
    return closed.value.rcvd and (closed.value.rcvd.code, closed.value.rcvd.reason)


def is_well(editor, join):
    """A good game can still link, and the world is the very one that it was."""
    editor.until(lambda: not editor.link.server.games and not editor.session.extension(LinkedGame).linked)
    join(editor).send(STATE)
    editor.until(lambda: editor.session.extension(LinkedGame).viewpoint == (40, 50))
    return editor.session.world is WORLD and not editor.session.document.modified


def test_it_listens_on_the_loopback_alone_and_no_longer_once_it_is_closed(workers):
    def addresses():
        return [one.laddr.ip for one in psutil.Process().net_connections() if one.laddr.port == link.server.port]

    link = Editor(workers, WORLD).link
    assert addresses() == ["127.0.0.1"]
    link.close()
    assert addresses() == []


def test_only_what_an_edit_changes_is_sent_and_a_game_that_comes_back_is_sent_what_it_missed(editor, join):
    game = join(editor)
    assert {"settings", "scenarios", f"islands/{ISLAND}/objects", f"islands/{ISLAND}/height/3/1"} < set(game.sync())
    editor.edit(paint(100))
    names = game.sync()
    assert names[0] == f"islands/{ISLAND}/material/0/0"
    texture, ground = (name for name in names if not name.startswith("islands/"))  # of the material that is new there
    assert (texture.split("/")[0], ground) == ("textures", f"ground/{ISLAND}")
    assert {name.split("/")[2] for name in {*names} - {texture, ground}} == {"material", "overview"}

    game.socket.close_socket()
    assert editor.has_said("The game has gone")
    editor.edit(paint(1580))
    names = (back := join(editor, stamps=game.stamps)).sync()
    assert (names[0], f"islands/{ISLAND}/material/0/0" in names) == (f"islands/{ISLAND}/material/3/0", False)
    (fresh := join(editor)).sync()
    assert fresh.stamps == back.stamps


def test_the_games_player_entities_and_fire_are_shown_until_it_goes(editor, join):
    session = editor.session
    game = join(editor)
    fates = packed([3, 3, 50, 70, 40], "<f8")
    fire = {"type": "fire", "island": ISLAND, "cells": packed([71], "<i4"), "times_s": packed([9], "<f4")}
    house = {"type": "build", "id": "hut", "x": 5, "z": 5, "size_m": [2, 2, 2]}
    game.send(
        {"type": "of a later version"},
        STATE,
        move("sheep", [7, 8], [(1, 2), (3, 4)]),
        house,
        {"type": "demolish", "id": "hay-1"},
    )
    game.send(fire | {"objects": ["hay-1"], "fates": fates})
    editor.until(
        lambda: session.extension(LinkedGame).linked and session.preview.fire and session.preview.fire.burn.objects
    )
    scene = session.scene()
    assert (scene.fire.burn.burned_cells, scene.fire.burn.layer.value(1, 1)) == (1, 9)
    assert (scene.fire.burn.objects, scene.time_s, scene.marker, scene.wind) == (
        {"hay-1": 3},
        12.5,
        (40, 50),
        pytest.approx((4, 0)),
    )
    troops = scene.entities.buffers
    assert (troops["sheep"].count, troops["buildings"].count, "hay-1" in scene.entities.demolished) == (2, 1, True)

    game.send({"type": "remove", "kind": "sheep", "ids": packed([7], "<i4")}, {"type": "demolish", "id": "hut"})
    editor.until(lambda: not troops["buildings"].count)
    assert troops["sheep"].ids[: troops["sheep"].count].tolist() == [8]
    game.send(move("deer", range(501), np.zeros((501, 2))))
    editor.until(lambda: editor.link.warning == "The editor shows only the first 500 deer.")
    game.socket.close()
    editor.until(
        lambda: (
            not session.extension(LinkedGame).linked
            and session.preview.fire
            and session.preview.fire.burn.burned_cells > 1
        )
    )
    assert (session.scene().entities, session.world) == (None, WORLD)


def test_one_host_at_a_time_is_listened_to(editor, join):
    client = join(editor, host=False)
    client.send(STATE | {"time_s": 99})
    client.sync()
    (first := join(editor)).send(STATE)
    editor.until(lambda: editor.session.extension(LinkedGame).players)
    (second := join(editor)).send(STATE | {"time_s": 99})
    second.sync()
    editor.frame()
    assert (editor.session.playhead.time_s, editor.link.server.games) == (12.5, 3)
    first.socket.close()
    editor.until(lambda: second.send(STATE | {"time_s": 99}) or editor.session.playhead.time_s == 99)
    assert second.receive()["type"] == "welcome"


def test_an_entity_glides_to_its_new_place_in_arrays_that_are_made_once():
    troop = EntityBuffer(4)
    rows = troop.rows
    troop.move(np.array([5, 9]), np.array([(0.0, 0), (1, 1)]), 0)
    troop.move(np.array([9]), np.array([(2.0, 1)]), 0.25)
    assert [places_at(rows[:2], now_s).tolist() for now_s in (0.25, 9)] == [[[0, 0], [1, 1]], [[0, 0], [2, 1]]]
    assert places_at(rows[1:2], 0.4)[0] == pytest.approx((1.5, 1))
    assert troop.rows is rows


@pytest.mark.parametrize(("hello", "words"), [({"token": "guess"}, "token is wrong"), ({"version": 2}, "version 2")])
def test_a_wrong_token_or_version_is_refused_before_anything_is_sent(editor, join, hello, words):
    game = join(editor, **hello)
    with pytest.raises(ConnectionClosed) as closed:
        game.receive()
    assert (closed.value.rcvd.code, words in closed.value.rcvd.reason) == (4001, True)
    assert editor.has_said(words)
    assert is_well(editor, join)


def test_a_browser_is_refused(editor, join):
    with pytest.raises(InvalidStatus, match="403"):
        join(editor, socket_options={"origin": "http://localhost"})
    assert is_well(editor, join)


def test_a_malformed_or_oversized_message_ends_that_game_alone(editor, join):
    bad = [
        "{",
        b"\xff\x00",
        "[" * 100_000,
        {"kind": "people"},
        STATE | {"time_s": float("nan")},
        move("dragons", [1], [(0, 0)]),
        move("people", [1, 2], [(0, 0)]),
        move("people", [1], [(np.inf, 0)]),
        move("people", [1], [(0, 0)]) | {"ids": "#"},
        {"type": "fire", "island": ISLAND, "cells": packed([1], "<i4"), "times_s": packed([-1], "<f4")},
    ]
    for message in bad:
        game = join(editor)
        game.send(message) if isinstance(message, dict) else game.socket.send(message)
        assert closing_of(game)[0] == 4002, message
        assert editor.has_said("malformed")
    game = join(editor)
    with contextlib.suppress(ConnectionClosed):
        game.send(STATE | {"padding": "x" * 4 * 2**20})
    assert editor.has_said("limit of 4 MB")
    assert is_well(editor, join)


def test_a_flood_waits_its_turn_and_none_of_it_is_lost(editor, join):
    game = join(editor)
    server = editor.link.server
    count = 3000
    flood = threading.Thread(target=game.send, args=[move("people", [at % 2000], [(at, 0)]) for at in range(count)])
    flood.start()
    editor.until(lambda: editor.session.extension(LinkedGame).linked)
    people = editor.session.extension(LinkedGame).buffers["people"]
    taken = []

    def is_over():
        taken.append(people.version)
        return people.rows[:, 2].max() == count - 1

    editor.until(is_over)
    flood.join()
    assert (people.count, server.inbox.maxsize) == (2000, INBOX)
    assert np.diff(taken).max() <= 2 * INBOX  # a newcomer counts twice
    assert editor.session.world is WORLD


def test_a_game_that_stalls_is_dropped_and_holds_up_no_other(start, join):
    noise = np.random.default_rng(0).random((1500, 1500))
    editor = start(world_of(noise.shape, height=10 + noise, flammability=noise), 1.5)
    with socket.create_connection(("127.0.0.1", editor.link.server.port), timeout=30) as silent:
        join(editor, socket_options={"max_queue": 1})
        editor.until(lambda: editor.session.extension(LinkedGame).linked)
        assert len(join(editor, host=False).sync()) > 100
        assert editor.has_said("The game has gone")
        assert silent.recv(1) == b""
    assert editor.link.server.games == 1
