"""What has been done to an island's objects, markers, lines, modifiers, zones and instances, matched by id."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import field_label
from pyrelago.world.modifiers.core.area import AreaModifier
from pyrelago.world.modifiers.core.modifier import Modifier, Position
from pyrelago.world.modifiers.core.spline import SplineModifier
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.version_control.diff.change import ChangeAction, ChangeKind, ChangeShape, WorldChange
from pyrelago.world.version_control.diff.fields import (
    FieldDifference,
    field_differences,
    fields_json,
    fields_text,
)
from pyrelago.world.version_control.diff.wording import count_text, length_text, list_text, place_text

_Drawn = ObjectLine | SplineModifier | Zone
_Item = Placement | Marker | AssemblyInstance | Modifier | _Drawn
ItemPair = tuple[Any, Any]
"""A thing as it was and as it is. It is None in the version that lacks it."""

_NAME_FIELDS = ("name",)
"""A new name is a change of its own."""
_INSTANCE_NAME_FIELDS = "group", "members"
_MOVE_FIELDS = "east_m", "south_m", "points", "turn_deg", "lift_m", "pitch_deg", "roll_deg"
"""For a thing that has moved, these are part of the move."""
_ACTIONS = (
    ChangeAction.ADDED,
    ChangeAction.REMOVED,
    ChangeAction.MOVED,
    ChangeAction.RENAMED,
    ChangeAction.SWITCHED_ON,
    ChangeAction.SWITCHED_OFF,
    ChangeAction.CHANGED,
)
_SAME_SHIFT_M = 1e-3
_CURVE_STEP = 8
"""Of the points of a line's curve, which are a quarter of a metre apart, one in this many is drawn."""
_ITEMS_PER_REPORT = 1000


class _ItemEdit(NamedTuple):
    old: _Item
    new: _Item
    """A thing that has been added or removed is both."""
    fields: list[FieldDifference]


def pairs_by_id(old: Iterable[Any], new: Iterable[Any]) -> list[ItemPair]:
    """Match the things of two lists by their ids, and return the pairs that differ."""
    old_by_id = {item.id: item for item in old}
    new_by_id = {item.id: item for item in new}
    pairs = ((old_by_id.get(id), new_by_id.get(id)) for id in old_by_id | new_by_id)
    return [(before, after) for before, after in pairs if before is not after and before != after]


def object_changes(
    old: IslandObjects,
    new: IslandObjects,
    old_lines: tuple[ObjectLine, ...],
    new_lines: tuple[ObjectLine, ...],
    grid: Grid,
    progress: Progress,
) -> Iterator[WorldChange]:
    """Yield the changes to an island's objects and lines. A line's pieces count as the line."""
    indices = new.changed_since(old)
    if indices is None:
        pairs = pairs_by_id(old.placements, new.placements)
    else:
        pairs = pairs_by_id(map(old.at, indices), map(new.at, indices))
    loose = [(_unless_a_piece(before), _unless_a_piece(after)) for before, after in pairs]
    yield from item_changes(ChangeKind.OBJECT, [pair for pair in loose if any(pair)], grid, progress)
    relaid = {piece.line for pair in pairs for piece in pair if piece and piece.line}
    unedited = set(old_lines)
    only_relaid = [(line, line) for line in new_lines if line.name in relaid and line in unedited]
    yield from item_changes(ChangeKind.LINE, pairs_by_id(old_lines, new_lines) + only_relaid, grid, progress)


def item_changes(
    kind: ChangeKind,
    pairs: list[ItemPair],
    grid: Grid,
    progress: Progress,
    noun: str = "",
    places: Mapping[str, Position] | None = None,
) -> Iterator[WorldChange]:
    """Yield one change for all the things that were added, one for all that were moved, and so on.

    `noun` stands in for the kind's own word. `places` says, by id, where the things are that have no position.
    """
    edits = defaultdict(list)
    for done, (old, new) in enumerate(pairs):
        if done % _ITEMS_PER_REPORT == 0:
            progress(f"Comparing the {kind}s", done / len(pairs))
        for action, fields in _actions(old, new):
            edits[action].append(_ItemEdit(old or new, new or old, fields))
    for action in _ACTIONS:
        if action in edits:
            own = sorted(edits[action], key=lambda edit: _name(edit.new))
            yield _change(kind, noun or kind, action, own, grid, places or {})


def _unless_a_piece(placement: Placement | None) -> Placement | None:
    return None if placement is None or placement.line else placement


def _actions(old: _Item | None, new: _Item | None) -> Iterator[tuple[ChangeAction, list[FieldDifference]]]:
    if old is None or new is None:
        yield ChangeAction.ADDED if old is None else ChangeAction.REMOVED, []
        return
    if old is new:
        yield ChangeAction.CHANGED, [FieldDifference("pieces", None, None, "its pieces")]
        return
    fields = field_differences(old, new, _INSTANCE_NAME_FIELDS if isinstance(new, AssemblyInstance) else _NAME_FIELDS)
    if isinstance(old, Placement) and isinstance(new, Placement) and old.random_key == new.random_key:
        fields = [field for field in fields if field.path != "luck"]  # a rename sets it, so that the fire stays
    if _name(old) != _name(new):
        yield ChangeAction.RENAMED, [FieldDifference("name", _name(old), _name(new), "")]
    if isinstance(old, Modifier) and isinstance(new, Modifier) and old.enabled != new.enabled:
        yield ChangeAction.SWITCHED_ON if new.enabled else ChangeAction.SWITCHED_OFF, []
        fields = [field for field in fields if field.path != "enabled"]
    if _has_moved(old, new):
        yield ChangeAction.MOVED, [field for field in fields if field.path in _MOVE_FIELDS]
        fields = [field for field in fields if field.path not in _MOVE_FIELDS]
    if fields:
        yield ChangeAction.CHANGED, fields


def _has_moved(old: _Item, new: _Item) -> bool:
    """A line, path or zone has moved if all its points have gone the same way. Otherwise its shape has changed."""
    if isinstance(old, _Drawn) and isinstance(new, _Drawn):
        if old.points == new.points or len(old.points) != len(new.points):
            return False
        return bool(np.ptp(np.subtract(new.points, old.points), axis=0).max() < _SAME_SHIFT_M)
    return _position(old) != _position(new)


def _name(item: _Item) -> str:
    return item.path if isinstance(item, AssemblyInstance) else item.name


def _position(item: _Item) -> Position | None:
    if isinstance(item, _Drawn):
        return item.points[len(item.points) // 2]
    if isinstance(item, Modifier):
        return next(iter(item.positions), None)
    return item.east_m, item.south_m


def _curves(item: _Item) -> list[Array]:
    if isinstance(item, ObjectLine):
        return [np.vstack([run[::_CURVE_STEP], run[-1:]]) for run in item.runs()]
    if isinstance(item, Zone):
        return [item.outline]
    if isinstance(item, AreaModifier):
        return [item.corners[[0, 1, 2, 3, 0]]]
    return [item.centre_line] if isinstance(item, SplineModifier) else []


def _change(
    kind: ChangeKind, noun: str, action: ChangeAction, edits: list[_ItemEdit], grid: Grid, known: Mapping[str, Position]
) -> WorldChange:
    trails = np.array([[_position(item) or known[item.id] for item in (edit.old, edit.new)] for edit in edits], float)
    dots = trails[:, 1]
    places = (dots + grid.origin).round(2).tolist()
    x, z = places[np.hypot(*(dots - dots.mean(0)).T).argmin()]
    items = [
        {"name": _name(edit.new), "place": place, "fields": fields_json(edit.fields)}
        for edit, place in zip(edits, places, strict=True)
    ]
    details: dict[str, object] = {"count": len(edits), "items": items}
    distance_m = float(np.hypot(*(dots - trails[:, 0]).T).max())
    if action is ChangeAction.MOVED:
        details["distance_m"] = round(distance_m, 3)
    outlines = tuple(curve for edit in edits for curve in _curves(edit.new))
    shape = ChangeShape(outlines, dots, trails if action is ChangeAction.MOVED else trails[:0])
    text = _text(noun, action, edits, f"near {place_text((x, z))}", distance_m)
    return WorldChange(kind, action, text, details, place=(x, z), shape=shape)


def _text(noun: str, action: ChangeAction, edits: list[_ItemEdit], near: str, distance_m: float) -> str:
    first = edits[0]
    if len(edits) == 1:
        subject = f"{noun.capitalize()} {_name(first.old if action is ChangeAction.RENAMED else first.new)!r}"
        endings = {
            ChangeAction.MOVED: f"by {length_text(distance_m)} {near}",
            ChangeAction.RENAMED: f"to {_name(first.new)!r} {near}",
            ChangeAction.CHANGED: f"{near}: {fields_text(first.fields)}",
        }
        return f"{subject} {action} {endings.get(action, near)}"
    names = list_text([repr(_name(edit.new)) for edit in edits])
    paths = dict.fromkeys(field.path.partition(".")[0] for edit in edits for field in edit.fields)
    is_alike = all(edit.fields == first.fields for edit in edits)
    fields = fields_text(first.fields) if is_alike else list_text([field_label(path) for path in paths])
    endings = {
        ChangeAction.MOVED: f"by up to {length_text(distance_m)} {near} ({names})",
        ChangeAction.CHANGED: f"{near} ({names}): {fields}",
    }
    return f"{count_text(len(edits), noun)} {action} {endings.get(action, f'{near} ({names})')}"
