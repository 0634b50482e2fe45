"""What has changed in an island's heights, paint, flammability and wind."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import MATERIAL, Layer
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.version_control.diff.change import ChangeAction, ChangeKind, WorldChange
from pyrelago.world.version_control.diff.patches import ChangedPatch, PatchFinder
from pyrelago.world.version_control.diff.regions import SharedNumbering, suspect_keys
from pyrelago.world.version_control.diff.wording import area_text, figure_text, length_text, list_text

_TILE_M = 4.0
_MATERIAL_NUMBERS = 1024
"""More than two palettes have between them, so that a pair of materials fits in one tag."""

_Measure = Callable[[Array, Array], tuple[Array | float, Array | int]]
"""Returns the amounts and the tags of changed samples, from their old and their new values."""


def height_changes(old: Layer, new: Layer, progress: Progress) -> Iterator[WorldChange]:
    """Yield a change for each patch of ground that has been raised or lowered."""
    for patch in _changed_patches(old, new, _signed_amounts, progress):
        action, words, raised_m, lowered_m = _rise_and_fall(patch, length_text)
        details = {"raised_m": raised_m, "lowered_m": lowered_m}
        yield _change(ChangeKind.GROUND, action, f"Ground {words}", details, patch, new)


def flammability_changes(old: Layer, new: Layer, progress: Progress) -> Iterator[WorldChange]:
    """Yield a change for each patch of ground that burns more or less readily."""
    for patch in _changed_patches(old, new, _signed_amounts, progress):
        action, words, raised, lowered = _rise_and_fall(patch, lambda share: f"{figure_text(100 * share)}%")
        details = {"raised": raised, "lowered": lowered}
        yield _change(ChangeKind.FLAMMABILITY, action, f"Flammability {words}", details, patch, new)


def wind_changes(old: Layer, new: Layer, progress: Progress) -> Iterator[WorldChange]:
    """Yield a change for each patch in which wind has been painted or erased."""

    def measure(before: Array, after: Array) -> tuple[Array, Array]:
        return np.hypot(after[:, 0], after[:, 1]), after[:, 2] < before[:, 2]

    for patch in _changed_patches(old, new, measure, progress):
        if list(patch.tags) == [True]:
            yield _change(ChangeKind.WIND, ChangeAction.ERASED, "Painted wind erased", {}, patch, new)
        else:
            words = f"Wind painted at up to {figure_text(patch.most)} m/s"
            yield _change(ChangeKind.WIND, ChangeAction.PAINTED, words, {"speed_m_s": round(patch.most, 3)}, patch, new)


def paint_changes(old: Layer, new: Layer, materials: SharedNumbering, progress: Progress) -> Iterator[WorldChange]:
    """Yield a change for each patch of ground that is of other materials than it was."""

    def measure(before: Array, after: Array) -> tuple[float, Array]:
        return 0, before * _MATERIAL_NUMBERS + after

    for patch in _changed_patches(old, new, measure, progress, materials):
        covered = Counter[str]()
        painted = Counter[str]()
        pairs = []
        for tag, count in patch.tags.items():
            before, after = map(materials.name, divmod(tag, _MATERIAL_NUMBERS))
            covered[before] += count
            painted[after] += count
            pairs.append({"before": before, "after": after, "area_m2": count * new.grid.spacing_m**2})
        was, now = (list_text([name for name, _ in names.most_common()]) for names in (covered, painted))
        words = f"Paint changed from {was} to {now}"
        yield _change(ChangeKind.PAINT, ChangeAction.PAINTED, words, {"materials": pairs}, patch, new)


def stroke_changes(
    old: Sequence[Layer], new: Sequence[Layer], materials: SharedNumbering, progress: Progress
) -> Iterator[WorldChange]:
    """Yield a change for each patch in which any of a modifier's rasters differs."""
    grid = new[0].grid
    pairs = list(zip(old, new, strict=True))
    numberings = [materials if layer.kind.dtype == MATERIAL.dtype else None for layer in new]
    suspects = (suspect_keys(a.regions, b.regions, own) for (a, b), own in zip(pairs, numberings, strict=True))
    finder = PatchFinder(grid, _TILE_M)
    for key in track_progress(sorted({key for keys in suspects for key in keys}), "Comparing the layers", progress):
        rect = grid.region_rect(key)
        differs = is_painted = np.zeros(rect.shape, np.bool_)
        for (before, after), numbering in zip(pairs, numberings, strict=True):
            first, second = before.view(rect), after.view(rect)
            if numbering:
                first, second = numbering.of_old(first), numbering.of_new(second)
            else:
                is_painted = is_painted | (first != after.kind.default) | (second != after.kind.default)
            differs = differs | (first != second)
        rows, columns = np.nonzero(differs & is_painted)
        finder.add((rect.left + columns) * grid.spacing_m, (rect.top + rows) * grid.spacing_m)
    for patch in finder.patches():
        yield _change(ChangeKind.MODIFIER, ChangeAction.PAINTED, "Painted or erased", {}, patch, new[0])


def _changed_patches(
    old: Layer, new: Layer, measure: _Measure, progress: Progress, numbering: SharedNumbering | None = None
) -> list[ChangedPatch]:
    grid = new.grid
    keys = suspect_keys(old.regions, new.regions, numbering)
    if numbering and numbering.old_ids[0] != numbering.new_ids[0]:
        keys = grid.regions_in(grid.rect)  # a region that neither keeps is of the first material, which differs
    finder = PatchFinder(grid, _TILE_M)
    for key in track_progress(keys, f"Comparing the {new.kind.name}", progress):
        rect = grid.region_rect(key)
        before = old.view(rect)
        after = new.view(rect)
        if numbering:
            before = numbering.of_old(before)
            after = numbering.of_new(after)
        rows, columns = np.nonzero((before != after).reshape(*rect.shape, -1).any(2))
        east_m = (rect.left + columns) * grid.spacing_m
        south_m = (rect.top + rows) * grid.spacing_m
        finder.add(east_m, south_m, *measure(before[rows, columns], after[rows, columns]))
    return finder.patches()


def _signed_amounts(before: Array, after: Array) -> tuple[Array, int]:
    return after - before, 0


def _rise_and_fall(patch: ChangedPatch, amount_text: Callable[[float], str]) -> tuple[ChangeAction, str, float, float]:
    """Return the action and the words for a patch of signed amounts, and the most by which it rose and fell."""
    amounts = {ChangeAction.RAISED: max(0.0, patch.most), ChangeAction.LOWERED: max(0.0, -patch.least)}
    actions = [action for action, amount in amounts.items() if amount]
    words = " and ".join(f"{action} by up to {amount_text(amounts[action])}" for action in actions)
    rise, fall = (round(amount, 4) for amount in amounts.values())
    return actions[0] if len(actions) == 1 else ChangeAction.RESHAPED, words, rise, fall


def _change(
    kind: ChangeKind, action: ChangeAction, words: str, details: Mapping[str, object], patch: ChangedPatch, layer: Layer
) -> WorldChange:
    area_m2 = patch.size * layer.grid.spacing_m**2
    text = f"{words} over {area_text(area_m2)} {patch.where}"
    details = {**details, "area_m2": area_m2, "patches": patch.pieces}
    return WorldChange(kind, action, text, details, place=patch.place, shape=patch.shape)
