"""The kit's colours, and shorthand for writing its pieces."""

from collections.abc import Sequence

from pyrelago.world.assets.prefab import Piece, PieceFinish, PieceForm

TIMBER = "#6f5238"
PLANK = "#a8845a"
PALE = "#e6dcc3"
DARK = "#3b2c22"
STONE = "#8d8478"
IRON = "#45423f"
STRAW = "#dcbb5c"
GLASS = "#35495a"

Triple = tuple[float, float, float]


def round_to_mm(numbers: Sequence[float]) -> tuple[float, ...]:
    """Round lengths in metres to the millimetre, so that a saved world is easy to read."""
    return tuple(round(number, 3) + 0.0 for number in numbers)  # adding 0.0 turns −0.0 into 0.0


def box_fields(at: Triple, size: Triple) -> dict[str, tuple[float, ...]]:
    """Return the `at` and `size` fields of a part, room or piece, rounded to the millimetre."""
    return {"at": round_to_mm(at), "size": round_to_mm(size)}


def piece(
    at: Triple,
    size: Triple,
    colour: str,
    finish: PieceFinish = PieceFinish.PLAIN,
    form: PieceForm = PieceForm.BOX,
    slant: tuple[float, float] = (0, 0),
) -> Piece:
    """Create a piece whose measurements are rounded to the millimetre."""
    return Piece.create(**box_fields(at, size), colour=colour, finish=finish, form=form, slant=round_to_mm(slant))
