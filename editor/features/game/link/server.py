"""The live link's WebSocket server, on its own thread. It only queues what it receives, and only reads snapshots."""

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
_MAX_GAMES = 4
_MAX_CONNECTIONS = 12
_POLL_S = 0.005
_MIN_PASS_S = 0.15
_BETWEEN_PASSES_S = 0.02
_QUIET_S = 0.25
_REST_PER_WORK_S = 4
"""Reading a message holds the GIL, so a flood is given only a share of the time."""
_QUIET_LOG = logging.Logger("pyrelago.link", logging.CRITICAL + 1)


class GameJoined(NamedTuple):
    """An inbox item: the host game, whose messages are read, has connected."""

    hello: HelloMessage


class GameLeft(NamedTuple):
    """An inbox item: the host game has disconnected."""


@dataclass
class _Game:
    hello: HelloMessage
    wake_event: asyncio.Event = field(default_factory=asyncio.Event)
    commands: deque[Mapping[str, object]] = field(default_factory=lambda: deque(maxlen=4))
    welcomed_islands: list[str] | None = None
    """The islands that its last welcome named."""


class LinkServer:
    """Sends the level's edits to every linked game, and reads the messages of one host game at a time."""

    def __init__(
        self, port: int, token: str, latest: LevelSnapshot, timeout_s: float = 10.0, host: str = LOOPBACK
    ) -> None:
        """Listen on a port, or on a free one if it is taken. A game that stalls for `timeout_s` is dropped."""
        try:
            listener = socket.create_server((host, port))
        except OSError:
            listener = socket.create_server((host, 0))
        self.host: str = listener.getsockname()[0]
        self.port: int = listener.getsockname()[1]
        self.inbox: queue.Queue[GameJoined | GameLeft | Message] = queue.Queue(INBOX)
        self.notices: deque[str] = deque(maxlen=4)
        self._token = token
        self._latest = latest
        self._timeout_s = timeout_s
        self._games: dict[ServerConnection, _Game] = {}
        self._connections: set[ServerConnection] = set()
        self._loop = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        self._host_lock = asyncio.Lock()
        self._parse_lock = asyncio.Lock()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="pyrelago-link", daemon=True)
        self._thread.start()

    @property
    def games(self) -> int:
        """How many games are linked."""
        return len(self._games)

    def publish(self, latest: LevelSnapshot) -> None:
        """Hand over a new world, to be sent to the games."""
        self._latest = latest
        self._loop.call_soon_threadsafe(self._wake_games, None)

    def send_command(self, message: Mapping[str, object]) -> None:
        """Queue a command for every game, to follow the edits so far."""
        self._loop.call_soon_threadsafe(self._wake_games, message)

    def close(self) -> None:
        """Stop the server and free its port. A piece that is being built is left to finish by itself."""
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def _run(self, listener: socket.socket) -> None:
        self._loop.run_until_complete(self._serve(listener))
        self._loop.close()

    async def _serve(self, listener: socket.socket) -> None:
        server = await serve(
            self._handle_connection,
            sock=listener,
            origins=[None],
            process_request=self._admit,
            compression=None,
            max_size=protocol.MAX_MESSAGE_BYTES,
            max_queue=2,
            ping_interval=self._timeout_s / 2,
            close_timeout=1,
            server_header=None,
            logger=_QUIET_LOG,
            open_timeout=self._timeout_s,
            ping_timeout=self._timeout_s,
        )
        await self._stopping.wait()
        server.server.close()
        for connection in self._connections:
            connection.transport.abort()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _wake_games(self, command: Mapping[str, object] | None) -> None:
        for game in self._games.values():
            if command:
                game.commands.append(command)
            game.wake_event.set()

    def _admit(self, connection: ServerConnection, request: Request) -> Response | None:
        if len(self._connections) >= _MAX_CONNECTIONS:
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "Too many connections.\n")
        return None

    async def _handle_connection(self, connection: ServerConnection) -> None:
        self._connections.add(connection)
        code = protocol.REFUSED
        try:
            async with asyncio.timeout(self._timeout_s):
                text = await connection.recv()
            hello = await self._parse(lambda: protocol.read_hello(text, self._is_token))
            if len(self._games) >= _MAX_GAMES:
                code = protocol.FULL
                raise InputError(f"At most {_MAX_GAMES} games can be linked.")
            code = protocol.MALFORMED
            await self._run_game(connection, hello)
        except InputError as error:
            self.notices.append(f"A game was {'dropped' if code == protocol.MALFORMED else 'refused'}. {error}")
            await connection.close(code, str(error).encode()[:120].decode(errors="ignore"))
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
                self.notices.append(
                    f"A game was dropped. A message passed the limit of {protocol.MAX_MESSAGE_BYTES >> 20} MB."
                )
        except TimeoutError:
            pass
        finally:
            self._connections.discard(connection)
            connection.transport.abort()

    def _is_token(self, text: str) -> bool:
        return hmac.compare_digest(text.encode(errors="replace"), self._token.encode())

    async def _run_game(self, connection: ServerConnection, hello: HelloMessage) -> None:
        game = _Game(hello)
        self._games[connection] = game
        tasks = [asyncio.create_task(work(connection, game)) for work in (self._receive, self._send_level)]
        try:
            finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in finished:
                task.result()
        finally:
            del self._games[connection]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _receive(self, connection: ServerConnection, game: _Game) -> None:
        """Queue a game's messages once it is the host. While the inbox is full nothing is read, so it waits."""
        while not game.hello.host or self._host_lock.locked():
            await connection.recv()
            await asyncio.sleep(_POLL_S)
            if game.hello.host and not self._host_lock.locked():
                game.welcomed_islands = None  # a new welcome makes it resend what was ignored
                game.wake_event.set()
        async with self._host_lock:
            try:
                await self._queue(GameJoined(game.hello))
                while True:
                    text = await connection.recv()
                    if message := await self._parse(partial(protocol.read_message, text)):
                        await self._queue(message)
            finally:
                await self._queue(GameLeft())

    async def _parse(self, parse: Callable[[], T]) -> T:
        async with self._parse_lock:
            started = time.thread_time()
            try:
                return parse()
            finally:
                await asyncio.sleep(_REST_PER_WORK_S * (time.thread_time() - started))

    async def _queue(self, item: GameJoined | GameLeft | Message) -> None:
        while self.inbox.full() and not self._stopping.is_set():
            await asyncio.sleep(_POLL_S)
        with suppress(queue.Full):
            self.inbox.put_nowait(item)

    async def _send_level(self, connection: ServerConnection, game: _Game) -> None:
        feed = LevelFeed(game.hello, self.notices.append)
        while True:
            game.wake_event.clear()
            latest = self._latest
            ids = sorted(island.id for island in feed.islands(latest))
            if ids != game.welcomed_islands:
                game.welcomed_islands = ids
                await self._send(connection, iter([{"type": "welcome", "version": protocol.VERSION, "islands": ids}]))
            if await self._send(connection, feed.quick_messages(latest), game.wake_event):
                with suppress(TimeoutError):
                    async with asyncio.timeout(0 if game.commands else _QUIET_S):
                        await game.wake_event.wait()
                is_quiet = not game.wake_event.is_set()
                if is_quiet and await self._send(connection, feed.slow_messages(latest), game.wake_event):
                    commands = [game.commands.popleft() for _ in range(len(game.commands))]
                    await self._send(connection, iter([*commands, {"type": "synced"}]))
                    await game.wake_event.wait()
            await asyncio.sleep(_BETWEEN_PASSES_S)

    async def _send(
        self,
        connection: ServerConnection,
        messages: Iterator[Mapping[str, object]],
        wake_event: asyncio.Event | None = None,
    ) -> bool:
        """Send messages, and return whether all were sent. After a while, a newer world interrupts it."""

        def next_frames() -> list[bytes]:
            return [*protocol.frames_of(message)] if (message := next(messages, None)) else []

        started = time.monotonic()
        while frames := await asyncio.to_thread(next_frames):
            for frame in frames:
                async with asyncio.timeout(self._timeout_s):  # `wait_for` can swallow a cancel, in Python 3.11
                    await connection.send(frame)
            if wake_event and wake_event.is_set() and time.monotonic() - started > _MIN_PASS_S:
                return False
        return True
