"""Putting things on the grid: solids' outlines, and trees."""

from pyrelago.fire.kernels.geometry import bounds, gap_to_place
from pyrelago.fire.kernels.state import TREE_STEP_M
from pyrelago.world.arrays import Array
from pyrelago.world.jit import kernel


@kernel
def mark_solids(shapes: Array, west_m: float, north_m: float, step_m: float, open_air: Array) -> None:
    """Clear the points of a lattice that lie in any shape."""
    for shape in shapes:
        west, north, east, south = bounds(shape, step_m)
        for row in range(
            max(int((north - north_m) / step_m), 0), min(int((south - north_m) / step_m) + 1, len(open_air))
        ):
            left, right = int((west - west_m) / step_m), int((east - west_m) / step_m) + 1
            for column in range(max(left, 0), min(right, open_air.shape[1])):
                if gap_to_place(shape, west_m + column * step_m, north_m + row * step_m) == 0.0:
                    open_air[row, column] = 0


@kernel
def mark_trees(
    plants: Array, traits: Array, least_m: float, spacing_m: float, top: int, left: int, trees: Array
) -> None:
    """Give each cell of a block the tallest of the `PLACED` plants nearest to it that has a crown.

    `traits` has each prototype's height and combustibility.
    """
    for plant in plants:
        row, column = int(plant["z"] / spacing_m + 0.5) - top, int(plant["x"] / spacing_m + 0.5) - left
        if 0 <= row < trees.shape[0] and 0 <= column < trees.shape[1] and plant["prototype"] < len(traits):
            height_m, share = traits[plant["prototype"], 0] * plant["scale"], traits[plant["prototype"], 1]
            height, tree = min(int(height_m / TREE_STEP_M + 0.5), 255), trees[row, column]
            if height_m >= least_m and share > 0.0 and height > tree["height"]:
                tree["height"], tree["combustibility"] = height, max(int(255 * share + 0.5), 1)
