"""The link's messages, as docs/live-link.md sets them out. A game's are JSON, and the editor's are Godot's Variants."""

from __future__ import annotations

import base64
import struct
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
import zstandard
from pydantic import ConfigDict, Field, PlainValidator, StringConstraints, TypeAdapter, ValidationError, model_validator

from pyrelago.editor.export.godot.encoding import variant_bytes
from pyrelago.editor.features.game.link.linked_game import MAX_PLAYERS
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS, MAX_ISLANDS, MAX_PART_M
from pyrelago.world.core.record import Coordinate, Record, describe_validation_error
from pyrelago.world.model.island import Island

T = TypeVar("T")
VERSION = 1
MAX_MESSAGE_BYTES = 4 * 2**20
REFUSED = 4001
MALFORMED = 4002
FULL = 4003
"""The codes that the editor closes a connection with."""
_FRAME_BYTES = 2**20
_MAX_ENTITIES = 10_000


def _decode_array(dtype: str, width: int, limit: float, text: object) -> Array:
    if not isinstance(text, str):
        raise ValueError("it must be text, in base64")
    values = np.frombuffer(base64.b64decode(text, validate=True), dtype)
    if not (abs(values) <= limit).all():
        raise ValueError("it holds a value that is not a number, or is out of range")
    return values.reshape(-1, width) if width else values


_Ids = Annotated[Array, PlainValidator(partial(_decode_array, "<i4", 0, np.inf))]
_Positions = Annotated[Array, PlainValidator(partial(_decode_array, "<f4", 2, 1e7))]
_Times = Annotated[Array, PlainValidator(partial(_decode_array, "<f4", 0, np.inf))]
_ObjectTimes = Annotated[Array, PlainValidator(partial(_decode_array, "<f8", 5, np.inf))]
_Blasts = Annotated[Array, PlainValidator(partial(_decode_array, "<f8", 5, 1e7))]
_EMPTY_ARRAY: Any = ""
_Kind = Literal["people", "cattle", "horses", "sheep", "deer"]
_Text = Annotated[str, StringConstraints(max_length=200)]
_Id = Annotated[int, Field(ge=-(2**31), lt=2**31)]
_Angle = Annotated[float, Field(ge=-1e6, le=1e6)]
_Length = Annotated[float, Field(gt=0, le=MAX_PART_M)]


class _Message(Record):
    model_config = ConfigDict(extra="ignore")  # so that a field can be added within a version


class GameIsland(_Message):
    """The position and size of an island as the game has it."""

    west: Coordinate
    north: Coordinate
    rows: int
    columns: int
    spacing_m: float

    def is_on(self, grid: Grid) -> bool:
        """Return whether the island has the same position and size as a grid."""
        return (self.rows, self.columns, self.spacing_m) == (*grid.shape, grid.spacing_m) and bool(
            np.allclose((self.west, self.north), grid.origin, rtol=0, atol=1e-3)
        )


class Greeting(_Message):
    """The fields that every version's hello message has."""

    type: Literal["hello"]
    version: int
    token: _Text


class HelloMessage(Greeting):
    """A game's first message: whether it is a host, its islands, and the stamps of the pieces that it has."""

    host: bool = True
    islands: dict[_Text, GameIsland] = Field({}, max_length=MAX_ISLANDS)
    stamps: dict[_Text, _Text] = Field({})

    def has_island(self, island: Island) -> bool:
        """Return whether the game has an island, at the same position and size."""
        in_game = self.islands.get(island.id)
        return in_game is not None and in_game.is_on(island.grid)


class PlayerState(_Message):
    """A player's name, position and bearing."""

    id: _Id
    name: _Text = ""
    x: Coordinate
    z: Coordinate
    bearing_deg: _Angle = 0


class StateMessage(_Message):
    """The game's clock, weather and players."""

    type: Literal["state"]
    time_s: float = Field(ge=0, le=1e7)
    running: bool = True
    wind: tuple[Annotated[float, Field(ge=0)], _Angle] = (0, 0)
    gusts: float = Field(0, ge=0, le=1)
    seed: int = Field(0, ge=0, lt=2**32)
    players: tuple[PlayerState, ...] = Field((), max_length=MAX_PLAYERS)


class MoveMessage(_Message):
    """New positions for entities of one kind."""

    type: Literal["move"]
    kind: _Kind
    ids: _Ids
    places: _Positions

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if not len(self.ids) == len(self.places) <= _MAX_ENTITIES:
            raise ValueError(f"there must be a place for each id, and at most {_MAX_ENTITIES:,}")
        return self


class NamesMessage(_Message):
    """Labels for entities of one kind, by id."""

    type: Literal["label"]
    kind: _Kind
    labels: dict[_Id, _Text] = Field(max_length=_MAX_ENTITIES)


class RemoveMessage(_Message):
    """The ids of entities of one kind that have gone."""

    type: Literal["remove"]
    kind: _Kind
    ids: _Ids

    @model_validator(mode="after")
    def _check_count(self) -> Self:
        if len(self.ids) > _MAX_ENTITIES:
            raise ValueError(f"there may be at most {_MAX_ENTITIES:,} ids")
        return self


class BuildMessage(_Message):
    """A building that the game has added or moved."""

    type: Literal["build"]
    id: _Text
    x: Coordinate
    z: Coordinate
    bearing_deg: _Angle = 0
    size_m: tuple[_Length, _Length, _Length]


class DemolishMessage(_Message):
    """A building or a level's object that the game has removed."""

    type: Literal["demolish"]
    id: _Text


class ResetMessage(_Message):
    """Says that the game's fire has been cleared."""

    type: Literal["reset"]


class FireMessage(_Message):
    """New arrival times, object times and blasts on one island.

    `times_s` are those of the `cells`, or else of a `block`: its top, left and width.
    """

    type: Literal["fire"]
    island: _Text
    cells: _Ids = _EMPTY_ARRAY
    block: tuple[_Id, _Id, Annotated[int, Field(ge=1, lt=2**15)]] | None = None
    times_s: _Times = _EMPTY_ARRAY
    objects: tuple[_Text, ...] = Field((), max_length=MAX_ISLAND_OBJECTS)
    fates: _ObjectTimes = _EMPTY_ARRAY
    blasts: _Blasts = _EMPTY_ARRAY

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if len(self.objects) != len(self.fates) or not (self.block or len(self.cells) == len(self.times_s)):
            raise ValueError("there must be a time for each cell, and five for each object")
        if (self.times_s < 0).any() or (self.fates[:, [0, 2, 3]] < 0).any() or (self.blasts[:, [0, 4]] < 0).any():
            raise ValueError("a time or a radius is below 0")
        return self


Message = (
    StateMessage
    | MoveMessage
    | NamesMessage
    | RemoveMessage
    | BuildMessage
    | DemolishMessage
    | ResetMessage
    | FireMessage
)
_MESSAGES: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def read_hello(text: str | bytes, is_token: Callable[[str], bool]) -> HelloMessage:
    """Parse a game's hello, or raise `InputError`. Its token and version are checked before anything else."""
    greeting = _read(Greeting.model_validate_json, text)
    if not is_token(greeting.token):
        raise InputError("Its token is wrong. Copy the link's address again.")
    if greeting.version != VERSION:
        raise InputError(f"It speaks version {greeting.version} of the link, and the editor {VERSION}. Export again.")
    return _read(HelloMessage.model_validate_json, text)


def read_message(text: str | bytes) -> Message | None:
    """Parse a game's message. Return None for an unknown type, so that a version may gain types."""
    return _read(_known_message, text)


def _known_message(text: str | bytes) -> Message | None:
    try:
        return _MESSAGES.validate_json(text)
    except ValidationError as error:
        if error.errors()[0]["type"] == "union_tag_invalid":
            return None
        raise


def frames_of(message: Mapping[str, object]) -> Iterator[bytes]:
    """Yield a message as compressed frames. Each starts with the uncompressed size and the count of frames to come."""
    encoded = variant_bytes(message)
    compressed = zstandard.compress(encoded, 1)
    starts = range(0, len(compressed), _FRAME_BYTES)
    for number, start in enumerate(starts, 1):
        yield struct.pack("<2I", len(encoded), len(starts) - number) + compressed[start : start + _FRAME_BYTES]


def _read(parse: Callable[[str | bytes], T], text: str | bytes) -> T:
    try:
        return parse(text)
    except ValidationError as error:
        raise InputError(f"A message is malformed: {describe_validation_error(error)[:200]}.") from error
