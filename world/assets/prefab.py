"""Prefabs: props and buildings, made of parts that burn, hold each other up and enclose rooms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Field, StringConstraints, model_validator

from pyrelago.world.assets.game_scenes import ScenePath
from pyrelago.world.assets.sources.model import Model, ModelSource, SourceAsset, SourceModel, Tags
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_PART_M, MAX_PREFAB_PARTS
from pyrelago.world.core.record import ID_PATTERN, Checksum, Colour, Name, Record, check_unique, optional, quantity

AssetId = Annotated[str, StringConstraints(pattern=ID_PATTERN)]
_Offset = Annotated[float, Field(ge=-MAX_PART_M, le=MAX_PART_M)]
_Length = Annotated[float, Field(gt=0, le=MAX_PART_M)]


class PrefabBox(Record):
    """An axis-aligned box in a prefab's own frame, in metres. With no turn x is east, y is up and z is south."""

    at: tuple[_Offset, _Offset, _Offset] = Field((0, 0, 0), description="The middle of its underside")
    size: tuple[_Length, _Length, _Length]


class PieceForm(StrEnum):
    """The built-in shape that fills a piece's box."""

    BOX = "box"
    GABLE = "gable"
    """A box that narrows to a ridge along z."""
    BARREL = "barrel"
    CONE = "cone"
    WHEEL = "wheel"
    """A disc on an axle along x."""


class PieceFinish(StrEnum):
    """The pattern that is drawn on a piece's surface."""

    PLAIN = "plain"
    SIDING = "siding"
    BOARDS = "boards"
    SHINGLES = "shingles"
    STRAW = "straw"
    PANES = "panes"
    STAVES = "staves"
    SPOKES = "spokes"


class Piece(PrefabBox):
    """One drawn shape of a part. Pieces are only for looks: the fire does not see them."""

    colour: Colour = "#9a7750"
    form: PieceForm = PieceForm.BOX
    finish: PieceFinish = PieceFinish.PLAIN
    slant: tuple[_Offset, _Offset] = Field((0, 0), description="How far it rises for each metre along x, and along z")
    model: Checksum | None = Field(None, description="An imported mesh that fills its box, in place of its form")
    node: str | None = optional(None, "The node of the prefab's source that the mesh is; with none, all of them")


class Part(PrefabBox):
    """One object of a prefab: an upright box or cylinder that burns as a whole."""

    id: AssetId
    round: bool = Field(False, description="A cylinder, as wide as the lesser of its width and depth")
    flammability: float = quantity(0.5, "Catches", 0, 1, "×", help="Scales its chance of catching; 0 never burns")
    fuel_s: float = quantity(60.0, "Fuel", 1, 3600, "s", help="How long it would burn at full intensity", decimals=0)
    ember_yield: float = quantity(0.0, "Embers", 0, 1, "×", help="Scales how many embers it throws")
    blast_m: float = quantity(0.0, "Blast", 0, 100, "m", help="Above 0, it explodes with this radius", decimals=1)
    solid: bool = Field(False, description="Whether the wind and ground fire have to go round it")
    held_by: tuple[AssetId, ...] = Field((), description="The parts that hold it up; with none, the ground does")
    needs: int = Field(1, ge=1, description="It falls once fewer than this many of them stand")
    pieces: tuple[Piece, ...] = Field((), max_length=64, description="How it looks; with none, as its bare shape")


class Room(PrefabBox):
    """An enclosed space in a prefab, whose walls and roof are the parts of its `shell`.

    A fire inside is short of oxygen until a part of the shell is burnt through, falls or is missing.
    """

    shell: tuple[AssetId, ...] = Field(min_length=1)


class Prefab(Record):
    """A kind of prop or building, of which placements are copies."""

    id: AssetId
    name: Name
    parts: tuple[Part, ...] = Field(min_length=1, max_length=MAX_PREFAB_PARTS)
    rooms: tuple[Room, ...] = ()
    source: ModelSource | None = optional(None, "The files that its pieces' meshes come from")
    tags: Tags = optional((), "Words to find it by")
    scene: ScenePath | None = optional(None, "The game's scene that it stands for")

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        """Check the parts' ids and supports. A part is held only by earlier ones, so nothing can hold itself up."""
        earlier: set[str] = set()
        for part in self.parts:
            if part.id in earlier:
                raise ValueError(f"two parts are called {part.id!r}")
            if unknown := set(part.held_by) - earlier:
                is_later = any(other.id == min(unknown) for other in self.parts)
                reason = "is not listed before it" if is_later else "is not one of the parts"
                raise ValueError(f"{part.id!r} is held by {min(unknown)!r}, which {reason}")
            if part.held_by and part.needs > len(set(part.held_by)):
                raise ValueError(f"{part.id!r} needs {part.needs} supports, and is held by fewer")
            earlier.add(part.id)
        if unknown := {id for room in self.rooms for id in room.shell} - earlier:
            raise ValueError(f"a room's shell has {min(unknown)!r}, which is not one of the parts")
        return self

    @cached_property
    def model_checksums(self) -> list[str]:
        """The checksums of the imported meshes that the prefab's pieces use."""
        return [piece.model for part in self.parts for piece in part.pieces if piece.model]

    @property
    def part_boxes(self) -> list[object]:
        """Each part's id and box. While these stay the same, the prefab's copies need no refitting."""
        return [(part.id, part.at, part.size, part.round) for part in self.parts]

    def with_moved_source(self, asset: SourceAsset) -> Self:
        """Return the prefab as it is once its source's files lie in another kit."""
        parts = [
            part.replace(pieces=[one.replace(model=one.model and asset.node_checksum(one.node)) for one in part.pieces])
            for part in self.parts
        ]
        return self.replace(parts=parts, source=asset.source)

    def source_models(self, asset: SourceAsset) -> dict[str, Model]:
        """Return the meshes of its pieces, by checksum, as they come from its source."""
        pieces = (piece for part in self.parts for piece in part.pieces)
        return {piece.model: SourceModel(asset, piece.node, piece.model) for piece in pieces if piece.model}

    @cached_property
    def bounds(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """The lowest and the highest x, y and z of the box round all the parts, in the prefab's own frame."""
        at = np.array([part.at for part in self.parts])
        size = np.array([part.size for part in self.parts])
        return tuple((at - size * (0.5, 0, 0.5)).min(0).tolist()), tuple((at + size * (0.5, 1, 0.5)).max(0).tolist())

    @cached_property
    def largest_part_size(self) -> tuple[float, ...]:
        """The greatest width, height and depth that any part has."""
        return tuple(map(max, zip(*(part.size for part in self.parts), strict=True)))

    @cached_property
    def radius_m(self) -> float:
        """The radius of the sphere round the prefab's origin that holds all its parts."""
        return float(np.linalg.norm(np.abs(self.bounds).max(0)))

    def unsupported_without(self, missing: Iterable[str]) -> set[str]:
        """Return the ids of the parts that cannot stand if these parts are taken away."""
        removed = set(missing)
        fallen = set(removed)
        for part in self.parts:
            if part.held_by and len(set(part.held_by) - fallen) < part.needs:
                fallen.add(part.id)
        return fallen - removed


@dataclass(frozen=True, eq=False)
class PrefabLibrary:
    """An immutable set of prefabs, with the imported meshes that they use.

    A library compares by identity, which makes it a cheap cache key.
    """

    entries: tuple[Prefab, ...] = ()
    models: Mapping[str, Model] = field(default_factory=dict)
    """The imported meshes that the prefabs' pieces use, by checksum."""

    def __post_init__(self) -> None:
        if len(self.by_id) < len(self.entries):
            check_unique("prefab ids", (prefab.id for prefab in self.entries))

    @cached_property
    def by_id(self) -> dict[str, Prefab]:
        """The prefabs, keyed by id."""
        return {prefab.id: prefab for prefab in self.entries}

    def __getitem__(self, id: str) -> Prefab:
        if id not in self.by_id:
            raise InputError(f"There is no prefab called {id!r}. There is {', '.join(self.by_id) or 'none'}.")
        return self.by_id[id]

    def asset_of(self, prefab: Prefab) -> SourceAsset | None:
        """Return a prefab's source with its files, or None if it has none."""
        model = next((self.models[checksum] for checksum in prefab.model_checksums), None)
        return model.asset if isinstance(model, SourceModel) else None

    def with_missing(self, prefabs: Iterable[Prefab]) -> PrefabLibrary:
        """Return the library with those of these prefabs whose ids it lacks, or the same object if it has them all."""
        new = {prefab.id: prefab for prefab in prefabs if prefab.id not in self.by_id}
        return PrefabLibrary((*self.entries, *new.values()), self.models) if new else self

    def with_prefab(self, prefab: Prefab, models: Mapping[str, Model] | None = None) -> PrefabLibrary:
        """Return the library with a prefab and any new meshes of its, in place of any that has the same id."""
        entries = tuple({**self.by_id, prefab.id: prefab}.values())
        known = {**self.models, **(models or {})}
        if (old := self.by_id.get(prefab.id)) and old.model_checksums != prefab.model_checksums:
            known = _models_in_use(entries, known)
        return PrefabLibrary(entries, known)

    def without_prefab(self, id: str) -> PrefabLibrary:
        """Return the library without a prefab, and without the meshes that only that prefab used."""
        entries = tuple(prefab for prefab in self.entries if prefab.id != id)
        return PrefabLibrary(entries, _models_in_use(entries, self.models))


def _models_in_use(prefabs: Iterable[Prefab], models: Mapping[str, Model]) -> dict[str, Model]:
    return {checksum: models[checksum] for prefab in prefabs for checksum in prefab.model_checksums}
