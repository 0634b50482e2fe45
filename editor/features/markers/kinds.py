"""The kinds of marker that come with the editor, and the colour of any kind."""

import zlib
from functools import lru_cache
from typing import NamedTuple

from pyrelago.world.model.world import World


class MarkerKind(NamedTuple):
    """A kind of marker that every world is offered."""

    label: str
    icon: str
    tip: str
    colour: str
    size_m: float = 0.0


BUILT_IN_KINDS = {
    "spawn": MarkerKind("Spawn", "mdi6.account-arrow-down-outline", "Where someone enters the level", "#4fe07c"),
    "trigger": MarkerKind("Trigger", "mdi6.circle-double", "A circle that sets something off", "#c77dff", 10.0),
    "patrol": MarkerKind("Patrol", "mdi6.shoe-print", "A point on someone's round", "#ffd23f"),
}
_OTHER_COLOURS = "#ff7ab8", "#3fe0d0", "#7d9bff", "#c6f04a", "#ffb38a", "#e8e8f0", "#ff5d6c", "#a8dcff"


@lru_cache(maxsize=256)
def kind_colour(kind: str) -> str:
    """Return a kind's colour. That of a team's own kind follows from its name, so everyone sees the same."""
    if kind in BUILT_IN_KINDS:
        return BUILT_IN_KINDS[kind].colour
    return _OTHER_COLOURS[zlib.crc32(kind.encode(errors="replace")) % len(_OTHER_COLOURS)]


def own_kinds(world: World) -> list[str]:
    """Return the kinds that a world's markers have, other than the built-in ones, in the order of their first use."""
    used = dict.fromkeys(marker.kind for island in world.islands for marker in island.markers)
    return [kind for kind in used if kind not in BUILT_IN_KINDS]
