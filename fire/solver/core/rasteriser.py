"""Kernels that rasterise solids' outlines and trees onto a grid."""

from pyrelago.fire.solver.core.geometry import bounds, gap_to_point
from pyrelago.fire.solver.core.records import TREE_STEP_M
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel


@kernel
def mark_solids(shapes: Array, west_m: float, north_m: float, step_m: float, open_air: Array) -> None:
    """Set `open_air` to 0 at each point of a lattice that lies inside any of the shapes."""
    for shape in shapes:
        west, north, east, south = bounds(shape, step_m)
        top = int((north - north_m) / step_m)
        bottom = int((south - north_m) / step_m) + 1
        left = int((west - west_m) / step_m)
        right = int((east - west_m) / step_m) + 1
        for row in range(max(top, 0), min(bottom, len(open_air))):
            for column in range(max(left, 0), min(right, open_air.shape[1])):
                if gap_to_point(shape, west_m + column * step_m, north_m + row * step_m) == 0.0:
                    open_air[row, column] = 0


@kernel
def mark_nearest(
    shapes: Array, reaches_m: Array, origin: tuple[float, float], step_m: float, gaps_m: Array, nearest: Array
) -> None:
    """Write to `nearest`, for each point of a lattice, the index of the nearest shape that reaches it.

    `gaps_m` must start as infinity, and ends as the distance to that shape.
    """
    for index in range(len(shapes)):
        shape = shapes[index]
        down = (shape["z"] - origin[1]) / step_m
        across = (shape["x"] - origin[0]) / step_m
        reach = reaches_m[index] / step_m
        for row in range(max(int(down - reach), 0), min(int(down + reach) + 1, nearest.shape[0])):
            for column in range(max(int(across - reach), 0), min(int(across + reach) + 1, nearest.shape[1])):
                gap_m = gap_to_point(shape, origin[0] + column * step_m, origin[1] + row * step_m)
                if gap_m < gaps_m[row, column]:
                    gaps_m[row, column] = gap_m
                    nearest[row, column] = index


@kernel
def mark_trees(
    plants: Array, traits: Array, min_height_m: float, spacing_m: float, top: int, left: int, trees: Array
) -> None:
    """Write to `trees`, for each cell of a block, the tallest flammable tree whose nearest sample is that cell.

    `plants` holds `UNPACKED_PLANT` records, and `traits` each prototype's height and combustibility. Of two
    that are as tall, the more flammable counts, so the order of the prototypes makes no difference.
    """
    for plant in plants:
        row = int(plant["z"] / spacing_m + 0.5) - top
        column = int(plant["x"] / spacing_m + 0.5) - left
        if 0 <= row < trees.shape[0] and 0 <= column < trees.shape[1] and plant["prototype"] < len(traits):
            height_m = traits[plant["prototype"], 0] * plant["scale"]
            combustibility = traits[plant["prototype"], 1]
            height = min(int(height_m / TREE_STEP_M + 0.5), 255)
            burns = max(int(255 * combustibility + 0.5), 1)
            tree = trees[row, column]
            is_taller = height > tree["height"] or (height == tree["height"] and burns > tree["combustibility"])
            if height_m >= min_height_m and combustibility > 0.0 and is_taller:
                tree["height"] = height
                tree["combustibility"] = burns
