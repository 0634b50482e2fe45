"""A stand-in for a game, written from docs/live-link.md alone, and an editor with no window for it to link to."""

import json
import struct
import time
from base64 import b64encode

import numpy as np
import zstandard
from websockets.sync.client import connect

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.game.link.live_link import LiveLink
from pyrelago.world.model.document import Document

TOKEN = "open sesame"


class Editor:
    def __init__(self, workers, world, timeout_s=10, **where):
        self.session = Session(workers, Document(world, disposable=True))
        self.said = []
        workers.finish()
        self.link = LiveLink(self.session, 0, TOKEN, timeout_s, **where)
        self.link.notice.connect(self.said.append)

    def frame(self):
        self.link.drain()
        self.session.workers.deliver()

    def until(self, done, timeout_s=60):
        deadline = time.monotonic() + timeout_s
        while not done():
            assert time.monotonic() < deadline, self.said
            self.frame()
            time.sleep(0.003)

    def has_said(self, words):
        self.until(lambda: any(words in one for one in self.said))
        self.said.clear()
        return True

    def edit(self, change):
        self.session.document.edit("Edit", change(self.session.world))


def packed(values, dtype):
    return b64encode(np.asarray(values, dtype).tobytes()).decode()


def move(kind, ids, places):
    return {"type": "move", "kind": kind, "ids": packed(ids, "<i4"), "places": packed(places, "<f4")}


class Game:
    """`stamps` has the pieces that it has taken."""

    def __init__(self, port, world, socket_options=(), **hello):
        self.socket = connect(
            f"ws://127.0.0.1:{port}", proxy=None, max_size=None, close_timeout=0.2, **dict(socket_options)
        ).__enter__()
        self.stamps = dict(hello.get("stamps", ()))
        islands = {
            one.id: {"west": west, "north": north, "rows": rows, "columns": columns, "spacing_m": one.grid.spacing_m}
            for one in world.islands
            for (west, north), (rows, columns) in [(one.grid.origin, one.grid.shape)]
        }
        self.send({"type": "hello", "version": 1, "token": TOKEN, "islands": islands, **hello})

    def send(self, *messages):
        for message in messages:
            self.socket.send(json.dumps(message))

    def receive(self):
        parts = []
        to_come = 1
        while to_come:
            frame = self.socket.recv(timeout=60)
            size, to_come = struct.unpack_from("<2I", frame)
            parts.append(frame[8:])
        return _texts_in(zstandard.decompress(b"".join(parts), size))

    def sync(self):
        """The names of the pieces that come before the next `synced`."""
        names = []
        while (message := self.receive())["type"] != "synced":
            if message["type"] == "piece":
                self.stamps[message["name"]] = message["stamp"]
                names.append(message["name"])
        return names


def _texts_in(variant):
    """A Godot Dictionary's fields, as far as the first that is not a String."""
    at = 8
    texts = []
    while at < len(variant) and struct.unpack_from("<I", variant, at) == (4,):
        (length,) = struct.unpack_from("<I", variant, at + 4)
        texts.append(variant[at + 8 : at + 8 + length].decode())
        at += 8 + length + -length % 4
    return dict(zip(texts[::2], texts[1::2], strict=False))
