"""The main thread's side of the live link: it hands the server each new world, and applies what games report."""

from __future__ import annotations

import time

from psygnal import Signal

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.game.link import protocol
from pyrelago.editor.features.game.link.fire import FireUpdate
from pyrelago.editor.features.game.link.level_feed import LevelSnapshot
from pyrelago.editor.features.game.link.linked_game import LinkedGame, LinkedPlayer
from pyrelago.editor.features.game.link.protocol import FireMessage, HelloMessage
from pyrelago.editor.features.game.link.server import INBOX, LOOPBACK, GameJoined, GameLeft, LinkServer
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.model.island import Island
from pyrelago.world.scenario.scenario import Wind

_DRAIN_S = 0.004


class LiveLink:
    """Connects a session to a `LinkServer`. Nothing that a game sends can change the document."""

    changed = Signal()
    notice = Signal(str)

    def __init__(self, session: Session, port: int, token: str, timeout_s: float = 10.0, host: str = LOOPBACK) -> None:
        self._session = session
        self._game = session.extension(LinkedGame)
        self._published = LevelSnapshot(session.world, session.island.id)
        try:
            self.server = LinkServer(port, token, self._published, timeout_s, host)
        except OSError as error:
            raise InputError(
                f"The live link cannot listen on {host}: {error.strerror}. Give an address of this machine."
            ) from error
        is_on_loopback = self.server.host in (LOOPBACK, "0.0.0.0")
        host_prefix = "" if is_on_loopback else f"{self.server.host}:"
        self.address = f"{host_prefix}{self.server.port}:{token}"
        self._hello: HelloMessage | None = None
        self._games = 0
        self._time_s = 0.0
        session.world_changed.connect(self._publish)

    @property
    def warning(self) -> str:
        """The warning to show while the game lacks the current island or has too many entities, or ""."""
        if self._hello and not self._is_shared(self._session.island):
            return f"The game lacks {self._session.island.name}, or has it elsewhere. Export again to link it."
        if overflowed := self._game.overflowed:
            return f"The editor shows only the first {' and '.join(overflowed)}."
        return ""

    def close(self) -> None:
        """Stop the server and unlink the game."""
        self._session.world_changed.disconnect(self._publish)
        self.server.close()
        self._game.set_linked(False)

    def restart_scenario(self) -> None:
        """Tell every linked game to start the current scenario again."""
        self.server.send_command({"type": "play", "scenario": self._session.scenario.name})

    def move_player(self, x: float, z: float, bearing_deg: float) -> bool:
        """Ask the linked games to stand their players at a place. Returns False unless one has the current island."""
        if not self._is_shared(self._session.island):
            return False
        self.server.send_command({"type": "stand", "x": x, "z": z, "bearing_deg": bearing_deg})
        return True

    def drain(self) -> None:
        """Apply queued messages for a few milliseconds. Call it once a frame; the rest wait for the next."""
        server = self.server
        game = self._game
        deadline = time.perf_counter() + _DRAIN_S
        state = self._games, game.linked, game.overflowed
        if not server.inbox.empty():
            with self._session.batch_view_changes():
                game.read_clock()
                for _ in range(INBOX):
                    if server.inbox.empty() or game.fire.is_behind or time.perf_counter() > deadline:
                        break
                    self._apply(server.inbox.get_nowait())
        while server.notices:
            self.notice.emit(server.notices.popleft())
        self._games = server.games
        if state != (self._games, game.linked, game.overflowed):
            self.changed.emit()

    def _publish(self) -> None:
        session = self._session
        if session.world is not self._published.world or session.island.id != self._published.island_id:
            self._published = LevelSnapshot(session.world, session.island.id)
            self.server.publish(self._published)

    def _is_shared(self, island: Island) -> bool:
        return self._hello is not None and self._hello.has_island(island)

    def _apply(self, message: GameJoined | GameLeft | protocol.Message) -> None:
        game = self._game
        match message:
            case GameJoined() | GameLeft():
                self._hello = message.hello if isinstance(message, GameJoined) else None
                game.set_linked(self._hello is not None)
                self.notice.emit("A game is linked, and its fire is on show." if self._hello else "The game has gone.")
            case protocol.StateMessage():
                self._time_s = message.time_s
                speed_m_s, bearing_deg = message.wind
                wind = Wind(speed_m_s=min(round(speed_m_s, 1), MAX_WIND_M_S), bearing_deg=round(bearing_deg) % 360)
                game.receive_weather(wind, message.gusts, message.seed)
                game.receive_players([LinkedPlayer(**dict(player)) for player in message.players])
                self._session.playhead.sync(message.time_s, running=message.running)
            case protocol.MoveMessage():
                game.move(message.kind, message.ids, message.places)
            case protocol.NamesMessage():
                game.buffers[message.kind].name(message.labels)
            case protocol.RemoveMessage():
                game.buffers[message.kind].remove(message.ids)
            case protocol.BuildMessage():
                game.build(message.id, message.x, message.z, message.bearing_deg, message.size_m)
            case protocol.DemolishMessage():
                game.demolish(message.id)
            case protocol.ResetMessage():
                game.fire.clear()
            case FireMessage():
                island = self._session.world.find_island(message.island)
                if island and self._is_shared(island):
                    game.fire.receive(_fire_update(message, island), self._time_s)


def _fire_update(message: FireMessage, island: Island) -> FireUpdate:
    return FireUpdate(
        island.id,
        island.grid,
        message.cells,
        message.block,
        message.times_s,
        message.objects,
        message.fates,
        message.blasts[:, [0, 1, 3, 4]],
    )
