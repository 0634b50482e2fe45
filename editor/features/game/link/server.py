"""The WebSocket server, on a thread of its own. It only queues what it hears, and is only handed snapshots."""

from __future__ import annotations

import asyncio
import hmac
import logging
import queue
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from typing import NamedTuple, TypeVar

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from pyrelago.editor.features.game.link import protocol
from pyrelago.editor.features.game.link.level_feed import LevelFeed, LevelSnapshot
from pyrelago.editor.features.game.link.protocol import HelloMessage, Message
from pyrelago.world.core.errors import InputError

T = TypeVar("T")
LOOPBACK = "127.0.0.1"
INBOX = 24
_MOST_GAMES = 4
_MOST_CONNECTIONS = 12
_FULL_S = 0.005
_PASS_S = 0.15
_BETWEEN_PASSES_S = 0.02
_QUIET_S = 0.25
_REST_A_SECOND_OF_WORK = 4
"""Reading a message holds the GIL, so a flood is given only a share of the time."""
_QUIET_LOG = logging.Logger("pyrelago.link", logging.CRITICAL + 1)


class GameJoined(NamedTuple):
    """The game that is listened to has come."""

    hello: HelloMessage


class GameLeft(NamedTuple):
    pass


@dataclass
class _Game:
    hello: HelloMessage
    poked: asyncio.Event = field(default_factory=asyncio.Event)
    orders: deque[Mapping[str, object]] = field(default_factory=lambda: deque(maxlen=4))
    welcomed_to: list[str] | None = None
    """The islands that its last welcome named."""


class LinkServer:
    """Every game is sent the edits. Of those that say they are hosts, one at a time is listened to."""

    def __init__(
        self, port: int, token: str, latest: LevelSnapshot, patience_s: float = 10.0, host: str = LOOPBACK
    ) -> None:
        """If the port is taken, it takes a free one. A game that is silent or stuck for `patience_s` is dropped."""
        try:
            listener = socket.create_server((host, port))
        except OSError:
            listener = socket.create_server((host, 0))
        self.host: str = listener.getsockname()[0]
        self.port: int = listener.getsockname()[1]
        self.inbox: queue.Queue[GameJoined | GameLeft | Message] = queue.Queue(INBOX)
        self.remarks: deque[str] = deque(maxlen=4)
        self._token = token
        self._latest = latest
        self._patience_s = patience_s
        self._games: dict[ServerConnection, _Game] = {}
        self._connections: set[ServerConnection] = set()
        self._loop = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        self._hearing = asyncio.Lock()
        self._reading = asyncio.Lock()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="pyrelago-link", daemon=True)
        self._thread.start()

    @property
    def games(self) -> int:
        return len(self._games)

    def publish(self, latest: LevelSnapshot) -> None:
        self._latest = latest
        self._loop.call_soon_threadsafe(self._poke, None)

    def order(self, message: Mapping[str, object]) -> None:
        """It goes to every game, after the edits so far."""
        self._loop.call_soon_threadsafe(self._poke, message)

    def close(self) -> None:
        """The port is free when this returns. A piece that is being made is left to finish by itself."""
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def _run(self, listener: socket.socket) -> None:
        self._loop.run_until_complete(self._serve(listener))
        self._loop.close()

    async def _serve(self, listener: socket.socket) -> None:
        waits = dict.fromkeys(("open_timeout", "ping_timeout"), self._patience_s)
        server = await serve(
            self._attend,
            sock=listener,
            origins=[None],
            process_request=self._admit,
            compression=None,
            max_size=protocol.MOST_BYTES,
            max_queue=2,
            ping_interval=self._patience_s / 2,
            close_timeout=1,
            server_header=None,
            logger=_QUIET_LOG,
            **waits,  # type: ignore[arg-type]
        )
        await self._stopping.wait()
        server.server.close()
        for connection in self._connections:
            connection.transport.abort()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _poke(self, order: Mapping[str, object] | None) -> None:
        for game in self._games.values():
            game.orders.extend([order] if order else [])
            game.poked.set()

    def _admit(self, connection: ServerConnection, request: Request) -> Response | None:
        if len(self._connections) >= _MOST_CONNECTIONS:
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "Too many connections.\n")
        return None

    async def _attend(self, connection: ServerConnection) -> None:
        self._connections.add(connection)
        code = protocol.REFUSED
        try:
            async with asyncio.timeout(self._patience_s):
                text = await connection.recv()
            hello = await self._read(lambda: protocol.read_hello(text, self._is_token))
            code = protocol.FULL if len(self._games) >= _MOST_GAMES else protocol.MALFORMED
            if code == protocol.FULL:
                raise InputError(f"At most {_MOST_GAMES} games can be linked.")
            await self._play(connection, hello)
        except InputError as error:
            self.remarks.append(f"A game was {'dropped' if code == protocol.MALFORMED else 'refused'}. {error}")
            await connection.close(code, str(error).encode()[:120].decode(errors="ignore"))
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
                self.remarks.append(
                    f"A game was dropped. A message passed the limit of {protocol.MOST_BYTES >> 20} MB."
                )
        except TimeoutError:
            pass
        finally:
            self._connections.discard(connection)
            connection.transport.abort()

    def _is_token(self, text: str) -> bool:
        return hmac.compare_digest(text.encode(errors="replace"), self._token.encode())

    async def _play(self, connection: ServerConnection, hello: HelloMessage) -> None:
        game = self._games[connection] = _Game(hello)
        tasks = [asyncio.create_task(work(connection, game)) for work in (self._hear, self._feed)]
        try:
            for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                task.result()
        finally:
            del self._games[connection]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _hear(self, connection: ServerConnection, game: _Game) -> None:
        """While the inbox is full nothing is read, and so the game must wait."""
        while not game.hello.host or self._hearing.locked():
            await connection.recv()
            await asyncio.sleep(_FULL_S)
            if game.hello.host and not self._hearing.locked():
                game.welcomed_to = None  # so that it tells again all that was passed over
                game.poked.set()
        async with self._hearing:
            try:
                await self._queue(GameJoined(game.hello))
                while True:
                    text = await connection.recv()
                    if message := await self._read(partial(protocol.read_message, text)):
                        await self._queue(message)
            finally:
                await self._queue(GameLeft())

    async def _read(self, read: Callable[[], T]) -> T:
        async with self._reading:
            started = time.thread_time()
            try:
                return read()
            finally:
                await asyncio.sleep(_REST_A_SECOND_OF_WORK * (time.thread_time() - started))

    async def _queue(self, item: GameJoined | GameLeft | Message) -> None:
        while self.inbox.full() and not self._stopping.is_set():
            await asyncio.sleep(_FULL_S)
        with suppress(queue.Full):
            self.inbox.put_nowait(item)

    async def _feed(self, connection: ServerConnection, game: _Game) -> None:
        feed = LevelFeed(game.hello, self.remarks.append)
        while True:
            game.poked.clear()
            latest = self._latest
            if (ids := sorted(island.id for island in feed.islands(latest))) != game.welcomed_to:
                game.welcomed_to = ids
                await self._send(connection, iter([{"type": "welcome", "version": protocol.VERSION, "islands": ids}]))
            if await self._send(connection, feed.urgent(latest), game.poked):
                with suppress(TimeoutError):
                    async with asyncio.timeout(0 if game.orders else _QUIET_S):
                        await game.poked.wait()
                if not game.poked.is_set() and await self._send(connection, feed.patient(latest), game.poked):
                    orders = [game.orders.popleft() for _ in range(len(game.orders))]
                    await self._send(connection, iter([*orders, {"type": "synced"}]))
                    await game.poked.wait()
            await asyncio.sleep(_BETWEEN_PASSES_S)

    async def _send(
        self, connection: ServerConnection, messages: Iterator[Mapping[str, object]], poked: asyncio.Event | None = None
    ) -> bool:
        """Returns whether all were sent. After a while, it gives way to a newer world."""

        def next_frames() -> list[bytes]:
            return [*protocol.frames_of(message)] if (message := next(messages, None)) else []

        started = time.monotonic()
        while frames := await asyncio.to_thread(next_frames):
            for frame in frames:
                async with asyncio.timeout(self._patience_s):  # `wait_for` can swallow a cancel, in Python 3.11
                    await connection.send(frame)
            if poked and poked.is_set() and time.monotonic() - started > _PASS_S:
                return False
        return True
