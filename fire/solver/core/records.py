"""The records that the kernels work on. Places are in metres from the island's origin."""

from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import OBJECT_ROW, OBJECT_SHAPE
from pyrelago.world.scenario.settings import FireSettings

Struct = Any
"""One record of an array, as a kernel sees it."""

DONE, NEEDS_GROUND, NEEDS_CAPACITY = range(3)
"""Why a kernel came back. After either need is met, it goes on from where it was."""

PARAMS = np.dtype(
    [(name, "f8") for name in (*FireSettings.model_fields, "dryness", "gusts", "spacing_m")]
    + [(name, "i8") for name in ("seed", "rows", "columns")]
)
WIND_KEY = np.dtype([("time_s", "f8"), ("speed_m_s", "f8"), ("bearing_deg", "f8")])
FUEL = np.dtype([(name, "f8") for name in ("spread_m_s", "wind_response", "burn_s", "flame_height_m", "ember_yield")])
WATER = np.dtype([("shape", OBJECT_SHAPE), ("time_s", "f8")])

CELL = np.dtype(
    [
        ("time", "f4"),  # when the fire arrives, as far as is known
        ("path", "f4"),  # how far it has come, in cells, taken as the radius of the front
        ("corner", "i4"),  # the cell at which it last bent round something fireproof, or NO_CORNER
        ("seed", "i4"),  # the seed that it has spread from
        ("cost", "f4"),  # UNKNOWN, UNSHAPED, FIREPROOF, or seconds a cell
        ("drift_x", "f4"),
        ("drift_z", "f4"),
        ("due", "i4"),  # the tick for which the cell waits, or IDLE
    ]
)
UNFILLED = 0.0
"""The cost in freshly zeroed memory: ground that has not been looked at."""
NO_ELLIPSE = 2.0**-70
"""Under a changing wind, the cost of fuel that the fire has not yet come beside."""
FIREPROOF = 2.0**-60
"""All three are below any real cost, so that one minimum over a cell's neighbours finds them."""
NOT_QUEUED = -1
NO_CORNER = 0
BLOCK_SIZE = 256
"""Ground is looked at, and changes are noted, in square blocks this many cells wide."""

WIND_TRANSFORM = np.dtype(
    [(name, "f4") for name in ("east", "south", "east_east", "east_south", "south_east", "south_south")]
)
"""The wind at a place: a painted part, and a matrix that the scenario's wind goes through."""
CELL_DETAIL = np.dtype(
    [
        ("air", WIND_TRANSFORM),
        ("calm_m_s", "f4"),
        ("slope_x", "f4"),  # the wind that the slope acts as
        ("slope_z", "f4"),
        ("material", "i2"),
        ("bent", "i2"),  # whether a building bends its wind, so that it has a `BUILDING_WIND`
        ("shaped", "i4"),  # the tick after the one in which its ellipse was set; 0 until then
        ("caught", "i4"),  # likewise for its first visit
    ]
)
"""What is kept of a cell that `throws`, and of every cell whose wind may change."""
BUILDING_WIND = np.dtype([("building", "i4"), ("open_air", WIND_TRANSFORM)])
"""Of a cell beside a building: that placement, and the wind there once it has fallen."""
CELL_TREE = np.dtype(
    [
        ("height", "u1"),  # of its tallest tree, in steps of TREE_STEP_M
        ("combustibility", "u1"),  # in 255ths
        ("ember", "?"),  # its ground will throw one
        ("throws", "?"),  # it may do more than spread
    ]
)
TREE_STEP_M = 0.25

QUEUE_ENTRY = np.dtype([("cell", "i4"), ("due", "i4"), ("next", "i4")])
"""A link of a tick's list. It is stale if its cell has since been given another `due`."""
END_OF_LIST = -1
QUEUE_BUCKETS = 4096
"""Ticks share this many lists, by their number modulo `QUEUE_BUCKETS`, as in a calendar queue."""
UNDO_ENTRY = np.dtype([("cell", "i4"), ("time", "f4"), ("path", "f4"), ("corner", "i4"), ("seed", "i4")])
"""What a cell held before it was given a time earlier than the latest checkpoint."""
MAX_ADDED_PER_VISIT = 48
"""The most entries or revisions that one visit adds."""

MATCH, DYNAMITE, BLAST, DEBRIS, TOUCH, CROWN, EMBER = range(7)
"""The kinds of seed: an ignition of either sort, a keg, a burning part that lands, a strong object, and so on."""
BY_IGNITION, BY_CELL, BY_OBJECT, BY_SEED = range(4)
"""What a `source` is the index of."""
SEED = np.dtype(
    [
        ("shape", OBJECT_SHAPE),
        ("time_s", "f8"),
        ("thrown_s", "f8"),  # when it left its source
        ("floor_m", "f8"),  # the height above the sea of the ground that its shape stands on
        ("lowest_m", "f8"),  # ground between these two heights is level with it; the rest is further off
        ("highest_m", "f8"),
        ("ground_m", "f4"),  # how far round its shape it lights the ground; below 0, not at all
        ("objects_m", "f4"),  # likewise for objects
        ("reach_m", "f4"),  # of an ignition
        ("kind", "i4"),
        ("by", "i4"),
        ("source", "i4"),
        ("root", "i4"),  # the seed of the ignition that it comes down from
        ("tick", "i4"),  # in which it was made
    ]
)
"""Fire that is put somewhere, by any means but the ground's own spread and an object's tries."""

BODY = np.dtype(
    [
        *((name, OBJECT_ROW[name]) for name in OBJECT_ROW.names or ()),
        ("ground_m", "f8"),
        ("room", "i4"),  # the one that its middle is in, or NONE
        ("shelter", "i4"),  # the same, unless it is part of that room's shell
        ("structural", "?"),  # its fall counts toward its building's
    ],
    align=True,
)
BURN_STATE = np.dtype(
    [
        *((name, "f8") for name in ("caught_s", "spent_s", "out_s", "fell_s")),  # infinity until it is known
        ("vented_s", "f8"),  # when it got air: minus infinity if it never lacked it
        ("used_s", "f8"),  # of its fuel
        ("by", "i4"),
        ("source", "i4"),
        ("root", "i4"),
        ("room", "i4"),  # the one that starves it, or NONE
        ("supports", "i4"),  # how many still stand
        ("felled_by", "i4"),  # the support whose loss brought it down, or NONE
        ("falling", "?"),  # it has yet to let go of what it holds
        ("touched", "?"),  # it has lit the ground
        ("alone", "?"),  # all its neighbours have caught
    ],
    align=True,
)
INDEX_PAIR = np.dtype([("first", "i4"), ("second", "i4"), ("gap_m", "f8")])
ROOM_STATE = np.dtype([("shape", OBJECT_SHAPE), ("opened_s", "f8"), ("placement", "i8")])
WALL_MARGIN_M = 0.1
"""To ground fire a wall is this much thicker on each side, which closes its joints."""
TILING = np.dtype([("west", "f8"), ("north", "f8"), ("side_m", "f8"), ("rows", "i8"), ("columns", "i8")])

SOLVER_STATE = np.dtype(
    [
        ("width", "i8"),  # of the cell array, which has a fireproof border one cell wide
        ("tick", "i8"),  # the clock
        ("ticks_a_second", "f8"),
        ("phase", "i8"),  # how far the tick has got
        ("waiting", "i8"),  # entries in the queue, stale ones too
        ("free", "i8"),  # head of the list of spare entries
        ("spare", "i8"),  # its length
        ("revised", "i8"),  # revisions recorded
        ("checkpoint_s", "f8"),
        ("earliest_s", "f8"),  # the earliest time written since this was reset
        ("visits", "i8"),
        ("guarded", "i8"),  # whether there is water or a reach
        ("throwers", "i8"),  # whether any known cell throws
        ("changing", "i8"),  # whether the wind is
        ("stuck_at", "i8"),  # the cell in or beside unknown ground, for NEEDS_GROUND
        ("seeds_wanted", "i8"),  # for NEEDS_ROOM
        ("seeds", "i8"),
        ("sown", "i8"),  # how many of them have been put in place
        ("sown_cells", "i8"),  # how far the next one has got
        ("caught", "i8"),  # cells that have had their first visit in this tick, and have yet to throw
        ("thrown", "i8"),
        ("active", "i8"),  # how many objects are
        ("wind_east", "f8"),
        ("wind_south", "f8"),
        ("rules", PARAMS),
        ("heads", "i4", QUEUE_BUCKETS),
        ("tails", "i4", QUEUE_BUCKETS),
    ]
)


class FrontState(NamedTuple):
    """All that offering a time to a cell needs."""

    state: Struct
    cells: Array
    entries: Array
    undo_log: Array
    seeds: Array
    water: Array


class GroundState(NamedTuple):
    """The rest of the ground. The first four are indexed as the cells are."""

    details: Array
    trees: Array
    heights: Array
    building_winds: Array
    falls_left: Array
    """The town's own."""
    fuels: Array
    touched_blocks: Array
    newly_lit: Array


class ObjectState(NamedTuple):
    """An island's objects. A list of lists is one array, with a second that says where each list starts."""

    bodies: Array
    wind_transforms: Array
    burn_states: Array
    rooms: Array
    active: Array
    """Whether each is burning, or due to catch."""
    falls_left: Array
    """For each placement, how many more of its structural parts must fall before it has fallen."""
    tiling: Array
    tile_starts: Array
    in_tiles: Array
    wall_starts: Array
    walls: Array
    """For each tile, the parts that may stop ground fire in it."""
    neighbour_starts: Array
    neighbours: Array
    gaps_m: Array
    """To each neighbour, over the map."""
    held_starts: Array
    held: Array
    shell_starts: Array
    shells: Array
