"""The meshes of people, animals and a linked game's buildings: a few boxes each, whose limbs figure.vert swings."""

from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array

Triple = tuple[float, float, float]


class FigureBox(NamedTuple):
    """One box of a figure, in metres."""

    at: Triple
    """The centre of its underside."""
    size: Triple
    paint: Triple = (-1, 0, 0)
    """Its colour. By default it takes the figure's coat colour."""
    limb: tuple[float, float] = (0, 0)
    """For a limb, the height of its pivot, and how far and which way it swings."""
    ridged: bool = False
    """Whether its top narrows to a ridge, as a roof's does."""


class FigureModel(NamedTuple):
    """One kind of figure: its boxes, and the four colours that its coat may have."""

    boxes: tuple[FigureBox, ...]
    coats: tuple[str, str, str, str]

    @property
    def height_m(self) -> float:
        """The height of the top of the highest box."""
        return max(box.at[1] + box.size[1] for box in self.boxes)

    def mesh(self) -> tuple[Array, Array]:
        """Return the vertices and triangles.

        The fragment shader finds the normals, so a box needs only eight corners.
        """
        vertices = [
            np.hstack([at + _CORNERS * size * (1 - _TOP_X * ridged), np.tile((*paint, *limb), (8, 1))])
            for at, size, paint, limb, ridged in self.boxes
        ]
        return np.vstack(vertices), np.vstack([_TRIANGLES + 8 * number for number in range(len(self.boxes))])


_CORNERS = np.array([(x, y, z) for y in (0, 1) for x, z in ((-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5))])
_TOP_X = _CORNERS[:, 1:2] * (1, 0, 0)
_QUADS = np.array([*((i, (i + 1) % 4, 4 + (i + 1) % 4, 4 + i) for i in range(4)), (4, 5, 6, 7), (3, 2, 1, 0)])
_TRIANGLES = _QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
_SKIN = (0.85, 0.64, 0.5)
_CLOTH = (0.3, 0.28, 0.3)
_LEATHER = (0.42, 0.28, 0.17)
_DARK = (0.2, 0.17, 0.15)
_SIDES = 1, -1
_PERSON = (
    *(FigureBox((0.11 * side, 0, 0), (0.17, 0.92, 0.19), _CLOTH, (0.9, side)) for side in _SIDES),
    FigureBox((0, 0.84, 0), (0.5, 0.64, 0.26)),
    FigureBox((0, 1.48, 0), (0.21, 0.25, 0.22), _SKIN),
)
_PLAYER = (
    *_PERSON,
    *(FigureBox((0.11 * side, 0, -0.04), (0.18, 0.2, 0.3), _LEATHER, (0.9, side)) for side in _SIDES),
    *(FigureBox((0.31 * side, 0.88, 0), (0.13, 0.58, 0.15), limb=(1.42, -side)) for side in _SIDES),
    *(FigureBox((0.31 * side, 0.77, 0), (0.1, 0.12, 0.11), _SKIN, (1.42, -side)) for side in _SIDES),
    FigureBox((0, 0.96, 0), (0.52, 0.07, 0.28), _LEATHER),
    FigureBox((0, 1.69, 0), (0.48, 0.03, 0.5), _LEATHER),
    FigureBox((0, 1.71, 0), (0.24, 0.13, 0.26), _LEATHER),
)


def _animal(
    body: Triple, legs_m: float, head: Triple, neck_m: float, limb_paint: Triple = (-1, 0, 0)
) -> tuple[FigureBox, ...]:
    """Return the boxes of a four-legged animal, with one for each pair of legs.

    `neck_m` is how far the head is above the back.
    """
    width_m, depth_m, length_m = body
    back_m = legs_m + depth_m
    neck = FigureBox((0, back_m - 0.2, -0.42 * length_m), (head[0], neck_m + 0.2, 0.2 * length_m))
    return (
        FigureBox((0, legs_m, 0), body),
        *(
            FigureBox(
                (0, 0, 0.36 * side * length_m),
                (0.7 * width_m, legs_m + depth_m / 2, 0.13),
                limb_paint,
                (legs_m, 0.6 * side),
            )
            for side in _SIDES
        ),
        FigureBox((0, back_m + neck_m - 0.8 * head[1], -0.5 * (length_m + head[2]) + 0.1), head, limb_paint),
        *([neck] if neck_m > 0.2 else []),
    )


_CLOTHES = "#b5523b", "#4f7a9c", "#d9c08a", "#6f8f55"
FIGURE_MODELS = {
    "players": FigureModel(_PLAYER, _CLOTHES),
    "people": FigureModel(_PERSON, _CLOTHES),
    "cattle": FigureModel(
        _animal((0.75, 0.8, 1.8), 0.6, (0.34, 0.4, 0.55), 0.05), ("#7a4a2b", "#3b332e", "#d8cdbb", "#a4683a")
    ),
    "horses": FigureModel(
        _animal((0.55, 0.62, 1.6), 0.9, (0.22, 0.28, 0.6), 0.6), ("#6b4226", "#2e2825", "#b98a54", "#cfc9c0")
    ),
    "sheep": FigureModel(
        _animal((0.55, 0.5, 0.95), 0.32, (0.2, 0.24, 0.3), 0.1, _DARK), ("#f0ebe0", "#e3dac8", "#f7f4ec", "#cfc4b0")
    ),
    "deer": FigureModel(
        _animal((0.34, 0.42, 1.1), 0.68, (0.16, 0.2, 0.36), 0.45), ("#a9713c", "#96602f", "#b98249", "#8a5a33")
    ),
    "buildings": FigureModel(
        (FigureBox((0, -0.3, 0), (1, 1, 1)), FigureBox((0, 0.7, 0), (1.08, 0.3, 1.04), (0.36, 0.4, 0.47), ridged=True)),
        ("#c9d3dc", "#b9c7d4", "#d4d9dc", "#aebdca"),
    ),
}
"""The model for each kind of entity. A building's is a unit box, which its instance scales."""
