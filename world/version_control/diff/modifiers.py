"""What has been done to an island's modifiers: to their fields, to their order, and to what is painted on them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.progress import Progress
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.core.modifier import Modifier, Position
from pyrelago.world.modifiers.kinds.layers import SCULPTED
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.storage.format.ordering import order_numbers
from pyrelago.world.version_control.diff import ground
from pyrelago.world.version_control.diff.change import ChangeAction, ChangeKind, ChangeShape, WorldChange
from pyrelago.world.version_control.diff.items import ItemPair, item_changes, pairs_by_id
from pyrelago.world.version_control.diff.regions import SharedNumbering
from pyrelago.world.version_control.diff.wording import count_text, list_text


def modifier_changes(old: Island, new: Island, renamed: Mapping[str, str], progress: Progress) -> Iterator[WorldChange]:
    """Yield the changes to the modifiers' fields, kind by kind, and to their order. `renamed` has materials' new names.

    A pad that has come or gone with its object is no change of its own.
    """
    before = [one.with_materials(lambda name: renamed.get(name, name)) for one in old.stack.modifiers]
    by_kind: dict[type[Modifier], list[ItemPair]] = defaultdict(list)
    places = {}
    for was, now in pairs_by_id(before, new.stack.modifiers):
        pairs: list[ItemPair] = [(was, now)]
        if was and now and was.kind != now.kind:
            pairs = [(was, None), (None, now)]
        for pair in pairs:
            modifier = pair[1] or pair[0]
            if not isinstance(modifier, Pad) or all(pair) or _is_on_both(modifier, old, new):
                by_kind[type(modifier)].append(pair)
                places[modifier.id] = _position(modifier, new if pair[1] else old)
    for kind in sorted(by_kind, key=lambda kind: kind.noun):
        change_kind = ChangeKind.PATH if kind is Pathway else ChangeKind.MODIFIER
        for change in item_changes(change_kind, by_kind[kind], new.grid, progress, kind.noun, places):
            yield replace(change, details={**change.details, "modifier": kind.model_fields["kind"].default})
    yield from _order_changes(old, new)


def raster_changes(
    name: str,
    kind: type[Modifier],
    old: tuple[Layer, ...],
    new: tuple[Layer, ...],
    grid: Grid,
    materials: SharedNumbering,
    progress: Progress,
) -> Iterator[WorldChange]:
    """Yield a change for each patch in which the rasters of the modifier with a name differ."""
    old, new = (tuple(replace(raster, grid=grid) for raster in rasters) for rasters in (old, new))
    found: Iterable[WorldChange]
    if kind.raster_kinds == (SCULPTED,):
        found = ground.height_changes(old[0], new[0], progress)
    else:
        found = ground.stroke_changes(old, new, materials, progress)
    for change in found:
        text = f"{kind.noun.capitalize()} {name!r}: {change.text[0].lower()}{change.text[1:]}"
        details = {**change.details, "name": name, "modifier": kind.model_fields["kind"].default}
        yield replace(change, kind=ChangeKind.MODIFIER, text=text, details=details)


def _is_on_both(pad: Pad, old: Island, new: Island) -> bool:
    return bool(pad.placement(old.objects) and pad.placement(new.objects))


def _position(modifier: Modifier, island: Island) -> Position:
    """Return where a modifier is. A layer is at the middle of the regions that are painted, or of its island."""
    if positions := modifier.positions:
        return positions[len(positions) // 2]
    if isinstance(modifier, Pad) and (placement := modifier.placement(island.objects)):
        return placement.east_m, placement.south_m
    keys = {key for raster in island.stack.rasters.get(modifier.id, {}).values() for key in raster.regions}
    rects = np.array([island.grid.region_rect(key) for key in keys] or [island.grid.rect])
    south_m, east_m = ((rects[:, :2] + rects[:, 2:] - 1).mean(0) * island.grid.spacing_m / 2).tolist()
    return east_m, south_m


def _order_changes(old: Island, new: Island) -> Iterator[WorldChange]:
    """Yield one change for the fewest modifiers whose moves in the list account for its new order."""
    old_indices = {one.id: index for index, one in enumerate(old.stack.modifiers)}
    kept = [one for one in new.stack.modifiers if one.id in old_indices]
    numbers = order_numbers([one.id for one in kept], old_indices)
    moved = [index for index, one in enumerate(kept) if numbers[index] != old_indices[one.id]]
    if not moved:
        return
    dots = np.array([_position(kept[index], new) for index in moved])
    places = (dots + new.grid.origin).round(2).tolist()
    items = [
        {"name": kept[index].name, "place": place, "above": kept[index - 1].name if index else None}
        for index, place in zip(moved, places, strict=True)
    ]
    first = kept[moved[0]]
    if len(moved) == 1:
        where = f"above {items[0]['above']!r}" if moved[0] else f"below {kept[1].name!r}"
        text = f"{first.noun.capitalize()} {first.name!r} reordered: now {where}"
    else:
        names = list_text([repr(item["name"]) for item in items])
        text = f"{count_text(len(moved), 'modifier')} reordered ({names})"
    x, z = places[0]
    details = {"count": len(moved), "items": items}
    yield WorldChange(
        ChangeKind.MODIFIER, ChangeAction.REORDERED, text, details, place=(x, z), shape=ChangeShape(dots=dots)
    )
