"""The kit's timber buildings. Posts hold up the walls, the upper floor and the roof. Fronts face south."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pyrelago.world.assets.kit.pieces import DARK, GLASS, PALE, PLANK, STONE, STRAW, TIMBER, Triple, box_fields, piece
from pyrelago.world.assets.prefab import Part, Piece, PieceFinish, PieceForm, Prefab, Room

_FLOOR_M = 0.3
_WALL_M = 0.16
_POST_M = 0.34
_EAVES_M = 0.4
_PORCH_M = 2.4
_CORNERS = {"front-left": (-1, 1), "front-right": (1, 1), "back-left": (-1, -1), "back-right": (1, -1)}
_SIDES = {"front": (0, 1), "back": (0, -1), "left": (-1, 0), "right": (1, 0)}
_POSTS = tuple(f"post-{corner}" for corner in _CORNERS)
_FRAMING: dict[str, Any] = {"flammability": 0.15, "fuel_s": 60}
_CLADDING = {"flammability": 0.35, "fuel_s": 90, "ember_yield": 0.2}
_ROOFING = {"flammability": 0.35, "fuel_s": 130, "ember_yield": 1}
_FLOORING = {"flammability": 0.2, "fuel_s": 120}


@dataclass(frozen=True)
class _BuildingPlan:
    """The measurements in metres and the colours from which a gabled timber building is put together."""

    width: float
    depth: float
    storey_height: float
    roof_rise: float
    wall_colour: str
    roof_colour: str
    storeys: int = 1
    door_size: tuple[float, float] = (1.2, 2.2)
    has_windows: bool = True

    @property
    def wall_top(self) -> float:
        return _FLOOR_M + self.storeys * self.storey_height

    def prefab(self, name: str, *extras: Part) -> Prefab:
        """Assemble the frame, walls, roof and any extra parts into a prefab with one room."""
        walls = [*self._walls()]
        roofs = [*self._roofs()]
        inside = box_fields((0, 0, 0), (self.width - 2 * _POST_M, self.wall_top, self.depth - 2 * _POST_M))
        room = Room.create(**inside, shell=[part.id for part in (*walls, *roofs)])
        return Prefab(id=name.lower(), name=name, parts=(*self._frame(), *walls, *roofs, *extras), rooms=(room,))

    def porch(self) -> Iterator[Part]:
        """Yield the deck, posts and roof of a porch along the front."""
        middle = self.depth / 2 + _PORCH_M / 2
        edge = self.depth / 2 + _PORCH_M - 0.2
        height = 2.5
        yield _deck("porch", (0, 0, middle), (self.width, _FLOOR_M - 0.05, _PORCH_M))
        posts = {"porch-post-left": 0.2 - self.width / 2, "porch-post-right": self.width / 2 - 0.2}
        for id, x in posts.items():
            yield _part(id, (x, _FLOOR_M, edge), (0.2, height, 0.2), PALE, flammability=0.35, fuel_s=35)
        at = (0, _FLOOR_M + height, middle)
        size = (self.width + 0.3, 0.5, _PORCH_M + 0.2)
        slab = piece(
            (0, at[1] + 0.2, middle), (size[0], 0.1, size[2]), self.roof_colour, PieceFinish.BOARDS, slant=(0, -0.2)
        )
        beam = piece((0, at[1] - 0.16, edge), (self.width, 0.2, 0.16), PALE)
        yield Part.create(
            id="porch-roof", **box_fields(at, size), **_ROOFING, held_by=[*posts], needs=2, pieces=[slab, beam]
        )

    def false_front(self, sign_colour: str) -> Part:
        """Return the tall board with a sign that hides the front gable."""
        z = self.depth / 2 + _EAVES_M + 0.05
        height = self.roof_rise + 0.25
        at = (0, self.wall_top - 0.1, z)
        size = (self.width + 2 * _EAVES_M, height, _WALL_M)
        pieces = [
            piece(at, size, self.wall_colour, PieceFinish.SIDING),
            piece((0, at[1] + height, z), (0.45 * self.width, 0.6, _WALL_M), self.wall_colour, PieceFinish.SIDING),
            piece((0, at[1] + height + 0.6, z), (0.45 * self.width + 0.3, 0.14, 0.4), PALE),
            piece((0, at[1] + height - 0.1, z), (size[0] + 0.2, 0.14, 0.4), PALE),
            piece((0, at[1] + 0.3 * height, z + 0.08), (0.62 * self.width, 0.46 * height, 0.1), PALE),
            piece(
                (0, at[1] + 0.3 * height + 0.1, z + 0.11),
                (0.62 * self.width - 0.2, 0.46 * height - 0.2, 0.1),
                sign_colour,
            ),
        ]
        return Part.create(id="sign", **box_fields(at, size), **_CLADDING, held_by=_POSTS[:2], needs=2, pieces=pieces)

    def _frame(self) -> Iterator[Part]:
        yield _deck("floor", (0, 0, 0), (self.width - _WALL_M, _FLOOR_M, self.depth - _WALL_M))
        for id, (x, z) in zip(_POSTS, _CORNERS.values(), strict=True):
            at: Triple = x * (self.width - _WALL_M) / 2, 0, z * (self.depth - _WALL_M) / 2
            yield _part(id, at, (_POST_M, self.wall_top, _POST_M), TIMBER, **_FRAMING)
        for level in range(1, self.storeys):
            at = (0, level * self.storey_height, 0)
            size = (self.width - 2 * _WALL_M, _FLOOR_M, self.depth - 2 * _WALL_M)
            yield _part("upper-floor", at, size, PLANK, PieceFinish.BOARDS, **_FLOORING, held_by=_POSTS, needs=3)

    def _walls(self) -> Iterator[Part]:
        for level in range(self.storeys):
            for side, (x, z) in _SIDES.items():
                at = (
                    x * (self.width - _WALL_M) / 2,
                    _FLOOR_M + level * self.storey_height,
                    z * (self.depth - _WALL_M) / 2,
                )
                size = (
                    (_WALL_M, self.storey_height, self.depth - _POST_M)
                    if x
                    else (self.width - _POST_M, self.storey_height, _WALL_M)
                )
                pieces = [piece(at, size, self.wall_colour, PieceFinish.SIDING), *self._openings(at, side, level)]
                if z and level == self.storeys - 1:
                    gable = (self.width, self.roof_rise, _WALL_M)
                    pieces.append(
                        piece((0, self.wall_top, at[2]), gable, self.wall_colour, PieceFinish.SIDING, PieceForm.GABLE)
                    )
                id = f"upper-wall-{side}" if level else f"wall-{side}"
                posts = [post for post in _POSTS if side in post]
                yield Part.create(id=id, **box_fields(at, size), **_CLADDING, solid=True, held_by=posts, pieces=pieces)

    def _openings(self, wall_at: Triple, side: str, level: int) -> Iterator[Piece]:
        """Yield the door and windows of one wall, each with its frame."""
        x, z = _SIDES[side]

        def framed_opening(
            along: float, sill: float, width: float, height: float, colour: str, finish: PieceFinish
        ) -> Iterator[Piece]:
            for border, relief, piece_colour, piece_finish in (
                (0.24, 0.06, PALE, PieceFinish.PLAIN),
                (0, 0.1, colour, finish),
            ):
                at = (
                    wall_at[0] + along * abs(z) + x * relief,
                    wall_at[1] + sill - border / 2,
                    wall_at[2] + along * abs(x) + z * relief,
                )
                size = (0.12, height + border, width + border) if x else (width + border, height + border, 0.12)
                yield piece(at, size, piece_colour, piece_finish)

        if side == "front" and not level:
            yield from framed_opening(0, 0.12, *self.door_size, DARK, PieceFinish.BOARDS)
        if self.has_windows:
            length = self.depth if x else self.width
            shares = (-0.3, 0, 0.3) if side == "front" and level else (-0.29, 0.29)
            for share in shares:
                yield from framed_opening(share * length, 0.95, 1.0, 1.25, GLASS, PieceFinish.PANES)

    def _roofs(self) -> Iterator[Part]:
        pitch = 2 * self.roof_rise / self.width
        width = self.width / 2 + _EAVES_M
        depth = self.depth + 2 * _EAVES_M
        for side, direction in (("left", -1), ("right", 1)):
            x = direction * width / 2
            middle = self.wall_top + self.roof_rise - pitch * width / 2
            slab = piece(
                (x, middle, 0),
                (width, 0.16, depth),
                self.roof_colour,
                PieceFinish.SHINGLES,
                slant=(-direction * pitch, 0),
            )
            shape = box_fields((x, self.wall_top, 0), (width, self.roof_rise, depth))
            yield Part.create(id=f"roof-{side}", **shape, **_ROOFING, held_by=_POSTS, needs=3, pieces=[slab])


def _part(
    id: str, at: Triple, size: Triple, colour: str, finish: PieceFinish = PieceFinish.PLAIN, **fields: object
) -> Part:
    return Part.create(id=id, **box_fields(at, size), pieces=[piece(at, size, colour, finish)], **fields)


def _deck(id: str, at: Triple, size: Triple) -> Part:
    """Return a plank floor on a stone footing, which goes well down so that it meets sloping ground."""
    footing = piece((at[0], -2, at[2]), (size[0] - 0.1, 2.05, size[2] - 0.1), STONE)
    return Part.create(
        id=id, **box_fields(at, size), **_FLOORING, pieces=[piece(at, size, PLANK, PieceFinish.BOARDS), footing]
    )


def saloon() -> Prefab:
    """Return the saloon: two storeys, with a porch and a false front."""
    plan = _BuildingPlan(
        width=11,
        depth=12,
        storey_height=3.3,
        roof_rise=2.0,
        wall_colour="#a8483a",
        roof_colour="#5d5048",
        storeys=2,
        door_size=(1.8, 2.3),
    )
    return plan.prefab("Saloon", *plan.porch(), plan.false_front("#2f4a3f"))


def store() -> Prefab:
    """Return the store: one storey, with a porch and a false front."""
    plan = _BuildingPlan(
        width=8, depth=10, storey_height=3.6, roof_rise=1.7, wall_colour="#6f8f86", roof_colour="#6b5a4a"
    )
    return plan.prefab("Store", *plan.porch(), plan.false_front("#7a3328"))


def barn() -> Prefab:
    """Return the barn, which has a wide door, no windows, and straw inside."""
    plan = _BuildingPlan(
        width=11,
        depth=15,
        storey_height=5.0,
        roof_rise=3.8,
        wall_colour="#963a2e",
        roof_colour="#595552",
        door_size=(4.2, 3.8),
        has_windows=False,
    )
    straw = _part("straw", (-2, _FLOOR_M, -3), (5, 1.8, 6), STRAW, PieceFinish.STRAW, flammability=1, ember_yield=1)
    return plan.prefab("Barn", straw)


def house() -> Prefab:
    """Return the house: one storey, with a porch and a stone chimney."""
    plan = _BuildingPlan(
        width=7, depth=8, storey_height=3.0, roof_rise=2.5, wall_colour="#c9b48a", roof_colour="#7c4a38"
    )
    chimney = _part("chimney", (1.4, 0, -4.4), (1.0, 6.2, 0.8), STONE, PieceFinish.SHINGLES, flammability=0)
    return plan.prefab("House", *plan.porch(), chimney)
