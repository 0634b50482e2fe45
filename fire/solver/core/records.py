"""The record types and constants that the kernels work on. Positions are in metres from the island's origin."""

from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import OBJECT_ROW, OBJECT_SHAPE
from pyrelago.world.scenario.settings import FireSettings

Struct = Any
"""One record of a structured array, as a kernel sees it."""

DONE, NEEDS_GROUND, NEEDS_CAPACITY = range(3)
"""A kernel's status. Once Python has filled in the ground or enlarged the arrays, the kernel resumes where it was."""

CONTACT_M = 1e-4
"""Lengths that differ by less than this are equal. Otherwise rounding would decide whether two parts that abut touch,
and a building would burn differently once it was moved or turned."""

# The scenario

PARAMS = np.dtype(
    [(name, "f8") for name in (*FireSettings.model_fields, "dryness", "pace", "gusts", "spacing_m")]
    + [(name, "i8") for name in ("seed", "rows", "columns")]
)
"""The numbers that stay fixed through a solve: the fire settings, the scenario's (with its random seed), the grid's."""
WIND_KEY = np.dtype([("time_s", "f8"), ("speed_m_s", "f8"), ("bearing_deg", "f8")])
"""A keyframe of the scenario's wind."""
WATER = np.dtype([("shape", OBJECT_SHAPE), ("time_s", "f8")])
"""An area that is wet from a given time on."""

# The ground

CELL = np.dtype(
    [
        ("time", "f4"),  # when the fire arrives, as far as is known
        ("path", "f4"),  # how far the fire has come, in cells, taken as the radius of the front
        ("corner", "i4"),  # the cell at which the fire last bent round something fireproof, or NO_CORNER
        ("seed", "i4"),  # the index of the `SEED` that the fire has spread from
        ("cost", "f4"),  # seconds per cell, or UNFILLED, NO_ELLIPSE or FIREPROOF
        ("drift_x", "f4"),  # seconds per cell that the wind saves going east
        ("drift_z", "f4"),  # the same going south
        ("due", "i4"),  # the tick for which the cell is queued, or NOT_QUEUED
    ]
)
"""What the front needs of every ground cell."""
# These three are below any real cost, so that one minimum over a cell's neighbours finds them.
UNFILLED = 0.0
"""The cost in freshly zeroed memory: ground that has not been read from the island yet."""
NO_ELLIPSE = 2.0**-70
"""The cost of fuel whose wind can change, until the fire comes beside it."""
FIREPROOF = 2.0**-60
"""The cost of ground that cannot burn."""
NOT_QUEUED = -1
NO_CORNER = 0
BLOCK_SIZE = 256
"""Ground is filled in, and changes are tracked, in square blocks this many cells wide."""

WIND_TRANSFORM = np.dtype(
    [(name, "f4") for name in ("east", "south", "east_east", "east_south", "south_east", "south_south")]
)
"""An affine map from the scenario's wind to the local wind: a painted offset and a 2 × 2 matrix."""
CELL_DETAIL = np.dtype(
    [
        ("wind", WIND_TRANSFORM),
        ("calm_m_s", "f4"),  # the spread rate with no wind, slope or pace
        ("slope_x", "f4"),  # the wind that the slope acts as; for a standard fuel, the gradient
        ("slope_z", "f4"),
        ("material", "i2"),
        ("near_building", "i2"),  # whether a building bends the cell's wind, so that it has a `BUILDING_WIND`
        ("ellipse_tick", "i4"),  # one more than the tick in which the ellipse was set; 0 until then
        ("lit_tick", "i4"),  # one more than the tick of the cell's first visit; 0 until then
    ]
)
"""Extra data, kept only for cells that emit (see `CELL_TREE`) and cells whose wind can change."""
BUILDING_WIND = np.dtype([("building", "i4"), ("open_wind", WIND_TRANSFORM)])
"""For a cell beside a building: that placement's index, and the cell's wind once the building has fallen."""
CELL_TREE = np.dtype(
    [
        ("height", "u1"),  # of the cell's tallest tree, in steps of TREE_STEP_M; 0 for no tree
        ("combustibility", "u1"),  # in 255ths
        ("ember", "?"),  # whether the cell's ground will throw an ember
        ("emits", "?"),  # whether the cell may light objects or crowns, or throw embers, besides spreading
    ]
)
"""A cell's tree, and whether the cell passes fire on through the air."""
TREE_STEP_M = 0.25

# The queue

QUEUE_ENTRY = np.dtype([("cell", "i4"), ("due", "i4"), ("next", "i4")])
"""A link in a bucket's list. An entry is stale if its cell has since been given another `due`."""
END_OF_LIST = -1
QUEUE_BUCKETS = 4096
"""The ticks in one lap of the calendar queue. Each tick of the present lap has a list of its own."""
LATER_BUCKETS = 256
"""The lists for entries of later laps, which follow those. A lap uses the one at its number modulo this."""
UNDO_ENTRY = np.dtype([("cell", "i4"), ("time", "f4"), ("path", "f4"), ("corner", "i4"), ("seed", "i4")])
"""What a cell held before it was given a time earlier than the latest checkpoint."""
MAX_ADDED_PER_VISIT = 48
"""The most queue entries, or undo entries, that one visit to a cell adds."""

# Seeds

MATCH, DYNAMITE, BLAST, DEBRIS, TOUCH, CROWN, EMBER = range(7)
"""The kinds of seed: a plain ignition, a dynamite ignition, an object's explosion, a burning part that lands, a
strongly burning object that touches the ground, a tree's crown, and a landing ember."""
BY_IGNITION, BY_CELL, BY_OBJECT, BY_SEED = range(4)
"""The values of a record's `by`, which says what its `source` is the index of."""
SEED = np.dtype(
    [
        ("shape", OBJECT_SHAPE),
        ("time_s", "f8"),  # when the seed lights what it reaches
        ("thrown_s", "f8"),  # when the seed left its source
        ("floor_m", "f8"),  # the height above the sea of the ground that the shape stands on
        ("lowest_m", "f8"),  # ground between these two heights is level with the seed; the rest is further off
        ("highest_m", "f8"),
        ("ground_m", "f4"),  # how far round its shape the seed lights the ground; below 0, not at all
        ("objects_m", "f4"),  # the same for objects
        ("reach_m", "f4"),  # for an ignition, how far its fire may spread
        ("kind", "i4"),
        ("by", "i4"),
        ("source", "i4"),
        ("root", "i4"),  # the seed of the ignition that this one descends from
        ("tick", "i4"),  # the tick in which the seed was made
        ("target", "i8"),  # the object that an ignition is on, which it lights wherever that is; or NO_INDEX
    ]
)
"""A new starting point for fire. All fire is seeded, except the ground's own spread and flames that light an object."""

# Objects

BODY = np.dtype(
    [
        *((name, OBJECT_ROW[name]) for name in OBJECT_ROW.names or ()),
        ("ground_m", "f8"),  # the height of the ground under the object
        ("room", "i4"),  # the room that holds the object's middle, or NO_INDEX
        ("shelter", "i4"),  # the same, but NO_INDEX if the object is part of that room's shell
        ("structural", "?"),  # whether the object's fall counts toward its building's collapse
    ],
    align=True,
)
"""What stays fixed about an object through a solve."""
BURN_STATE = np.dtype(
    [
        # When the object catches, runs out of fuel, goes out and falls. Each is infinity until it is known.
        *((name, "f8") for name in ("caught_s", "spent_s", "out_s", "fell_s")),
        ("vented_s", "f8"),  # when its fire got air; minus infinity if it never lacked air
        ("used_s", "f8"),  # the fuel burnt so far
        ("dose", "f8"),  # how much it has had from burning ground, up to `dose_tick`
        ("dose_to_come", "f8"),  # how much more the cells that have caught will give
        ("dose_per_tick", "f8"),
        ("dose_tick", "i4"),
        ("by", "i4"),  # `by`, `source` and `root` give the cause, as in a `SEED`
        ("source", "i4"),
        ("root", "i4"),
        ("room", "i4"),  # the room that starves its fire of air, or NO_INDEX
        ("supports", "i4"),  # how many of its supports still stand
        ("felled_by", "i4"),  # the support whose loss brought it down, or NO_INDEX
        ("falling", "?"),  # whether it has fallen but has yet to release what it holds up
        ("lit_ground", "?"),  # whether it has lit the ground that it touches
        ("neighbours_lit", "?"),  # whether all its neighbours have caught
    ],
    align=True,
)
"""What changes about an object as it burns."""
INDEX_PAIR = np.dtype([("first", "i4"), ("second", "i4"), ("gap_m", "f8")])
"""Two objects and the gap between them, or a tile and an object in it."""
ROOM_STATE = np.dtype([("shape", OBJECT_SHAPE), ("opened_s", "f8"), ("placement", "i8")])
"""A building's room, and when it was opened to the air."""
WALL_MARGIN_M = 0.1
"""To ground fire a wall is this much thicker on each side, which closes the joints between walls."""
TILING = np.dtype([("west", "f8"), ("north", "f8"), ("side_m", "f8"), ("rows", "i8"), ("columns", "i8")])
"""The grid of square tiles that is the objects' spatial index."""

# The whole solve

SOLVER_STATE = np.dtype(
    [
        ("width", "i8"),  # of the cell array, which has a fireproof border one cell wide
        ("tick", "i8"),  # the clock
        ("ticks_per_s", "f8"),
        ("phase", "i8"),  # how far the tick has got
        ("queued", "i8"),  # the number of entries in the queue, stale ones included
        ("free_head", "i8"),  # the first of the unused queue entries
        ("free_count", "i8"),
        ("undo_count", "i8"),
        ("checkpoint_s", "f8"),  # the time of the latest checkpoint
        ("earliest_s", "f8"),  # the earliest time written since this field was reset
        ("visits", "i8"),
        ("has_barriers", "i8"),  # whether there is water, or an ignition with a limited reach
        ("has_emitters", "i8"),  # whether any filled cell may emit
        ("wind_varies", "i8"),
        ("unfilled_cell", "i8"),  # with NEEDS_GROUND, the cell that is in or beside unfilled ground
        ("seeds_needed", "i8"),  # with NEEDS_CAPACITY, how long the seed array must be
        ("seed_count", "i8"),
        ("seeds_placed", "i8"),  # how many seeds have lit what they reach
        ("seed_cells_done", "i8"),  # how many cells the next seed has dealt with
        ("newly_lit", "i8"),  # how many emitting cells have had their first visit in this tick
        ("newly_lit_done", "i8"),  # how many of those have emitted
        ("active_count", "i8"),  # how many objects are burning, or due to catch
        ("wind_east", "f8"),  # the scenario's wind in this tick
        ("wind_south", "f8"),
        ("params", PARAMS),
        ("heads", "i4", QUEUE_BUCKETS + LATER_BUCKETS),  # each bucket's first queue entry
        ("tails", "i4", QUEUE_BUCKETS + LATER_BUCKETS),  # and its last
    ]
)
"""The solver's clock, counters and queue buckets: all that a kernel needs in order to resume."""


class FrontState(NamedTuple):
    """The arrays that a kernel needs in order to give a cell a new arrival time and queue it."""

    state: Struct
    """The `SOLVER_STATE`."""
    cells: Array
    entries: Array
    undo_log: Array
    seeds: Array
    water: Array


class GroundState(NamedTuple):
    """The ground's arrays other than the cells themselves. The first four are indexed as the cells are."""

    details: Array
    trees: Array
    heights: Array
    building_winds: Array
    falls_left: Array
    """The same array as `ObjectState.falls_left`."""
    fuels: Array
    touched_blocks: Array
    """For each block, whether an arrival time in it may have changed."""
    newly_lit: Array
    """The indices of the emitting cells that have caught in this tick."""


class ObjectState(NamedTuple):
    """An island's objects as the kernels' arrays: their shapes, how far each has burnt, and what is near each.

    A list of lists is one array, with a second, named `..._starts`, that says where each list starts.
    """

    bodies: Array
    wind_transforms: Array
    burn_states: Array
    rooms: Array
    active: Array
    """For each object, whether it is burning or due to catch."""
    falls_left: Array
    """For each placement, how many more of its structural parts must fall before it has collapsed."""
    tiling: Array
    tile_starts: Array
    in_tiles: Array
    """For each tile, the objects that a cell in it can light."""
    wall_starts: Array
    walls: Array
    """For each tile, the parts that may stop ground fire in it."""
    neighbour_starts: Array
    neighbours: Array
    """For each object, the flammable objects within its range."""
    gaps_m: Array
    """The horizontal gap to each of those neighbours."""
    held_starts: Array
    held: Array
    """For each object, the objects that it holds up."""
    shell_starts: Array
    shells: Array
    """For each object, the rooms whose shell it is part of."""
