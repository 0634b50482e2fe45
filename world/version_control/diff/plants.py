"""The plants that have been added to an island, and those that have been removed."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.vegetation.plants import PACKED_PLANT, Plants, unpack_chunk
from pyrelago.world.version_control.diff.change import ChangeAction, ChangeKind, WorldChange
from pyrelago.world.version_control.diff.patches import PatchFinder
from pyrelago.world.version_control.diff.regions import SharedNumbering, suspect_keys
from pyrelago.world.version_control.diff.wording import count_text, list_text

_TILE_M = 16.0
"""Wider than the gaps in a thin wood, so that it is one patch."""


def plant_changes(
    old: Plants, new: Plants, grid: Grid, prototypes: SharedNumbering, progress: Progress
) -> Iterator[WorldChange]:
    """Yield a change for each patch of added plants, and for each of removed ones. A changed plant is in both."""
    finders = {action: PatchFinder(grid, _TILE_M) for action in (ChangeAction.ADDED, ChangeAction.REMOVED)}
    for key in track_progress(suspect_keys(old.chunks, new.chunks, prototypes), "Comparing the plants", progress):
        before = _sorted_codes(old.chunks.get(key), prototypes.of_old)
        after = _sorted_codes(new.chunks.get(key), prototypes.of_new)
        if not np.array_equal(before, after):
            for finder, codes in zip(finders.values(), (_surplus(after, before), _surplus(before, after)), strict=True):
                plants = unpack_chunk(key, codes.view(PACKED_PLANT))
                finder.add(plants["x"], plants["z"], tags=plants["prototype"])
    for action, finder in finders.items():
        for patch in finder.patches():
            species = Counter[str]()
            for number, count in patch.tags.items():
                species[prototypes.name(number)] += count
            mix = [f"{count:,} {name}" if len(species) > 1 else name for name, count in species.most_common()]
            text = f"{count_text(patch.size, 'plant')} {action} ({list_text(mix)}) {patch.where}"
            details = {"count": patch.size, "species": dict(species.most_common()), "patches": patch.pieces}
            yield WorldChange(ChangeKind.PLANT, action, text, details, place=patch.place, shape=patch.shape)


def _sorted_codes(chunk: Region | None, numbers_of: Callable[[Array], Array]) -> Array:
    """Return each of a chunk's plants as one integer, which is the same for the same plant in either world."""
    records = chunk.read().copy() if chunk else np.empty(0, PACKED_PLANT)
    records["prototype"] = numbers_of(records["prototype"])
    return np.sort(records.view("<u8"))


def _surplus(codes: Array, others: Array) -> Array:
    """Return those of some sorted codes that the others lack. Two plants may be alike, so repeats are counted."""
    repeat = np.arange(len(codes)) - codes.searchsorted(codes)
    return np.asarray(codes[repeat >= others.searchsorted(codes, "right") - others.searchsorted(codes)])
