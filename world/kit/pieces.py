"""The kit's colours, and short ways to write its pieces."""

from collections.abc import Sequence

from pyrelago.world.prefab import Finish, Form, Piece

TIMBER, PLANK, PALE, DARK = "#6f5238", "#a8845a", "#e6dcc3", "#3b2c22"
STONE, IRON, STRAW, GLASS = "#8d8478", "#45423f", "#dcbb5c", "#35495a"

Triple = tuple[float, float, float]


def rounded(numbers: Sequence[float]) -> tuple[float, ...]:
    """To the millimetre, so that a saved world is easy to read."""
    return tuple(round(number, 3) + 0.0 for number in numbers)


def box(at: Triple, size: Triple) -> dict[str, tuple[float, ...]]:
    return {"at": rounded(at), "size": rounded(size)}


def piece(
    at: Triple,
    size: Triple,
    colour: str,
    finish: Finish = Finish.PLAIN,
    form: Form = Form.BOX,
    slant: tuple[float, float] = (0, 0),
) -> Piece:
    return Piece.checked(**box(at, size), colour=colour, finish=finish, form=form, slant=rounded(slant))
