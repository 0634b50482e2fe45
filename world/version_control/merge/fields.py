"""Merging the JSON of one thing, field by field."""

import json
from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher
from typing import Any, Final

from pyrelago.world.core.record import unused_name
from pyrelago.world.storage.files.text_file import Fields
from pyrelago.world.storage.format.links import with_linked_names_changed
from pyrelago.world.storage.format.schema import LINKS_KEY, ORDER_KEY
from pyrelago.world.version_control.merge.questions import Sides

ABSENT: Final = object()
"""Stands for a field or a list's entry that one version lacks."""
Choose = Callable[[str, Sides[Any]], str]
"""Is told the name and the three values of a field in conflict, and returns the `Side` whose value to take."""

_JOINT_FIELDS = (
    ("east_m", "south_m"),
    ("x", "z", "to", "on", "offset", "height_m"),
    ("prefab", "missing"),
    ("box", "file_size_m"),
)
"""If one of these is in conflict they are chosen together, or the result would be a place that nobody chose."""
_SHAPE_FIELDS = "points", "corners", "gaps"
"""The last two are indices into the first."""
_GUARD_FIELDS = "guards", "rules"
_SET_FIELD = "spared"
"""A path's plants, which both sides may add to."""
_USERS_KEYS_FIELDS = "properties", "marker_scenes"
"""Dictionaries whose keys are the designer's. Like `game`, they are left out of a file while they are empty."""
_LIST_KEYS = {"wind_keys": "time_s"}
"""The field by which the entries of a list are matched, where that is not `id`."""


def is_same(first: Any, second: Any) -> bool:
    """Return whether two JSON values are the same. Unlike Python, this tells 1 from 1.0 and from true."""
    return bool(first == second) and _canonical(first) == _canonical(second)


def is_contested(values: Sides[Any]) -> bool:
    """Return whether both sides have changed a value, in different ways."""
    base, mine, theirs = values
    return not (is_same(mine, theirs) or is_same(base, mine) or is_same(base, theirs))


def merge_fields(versions: Sides[Fields], choose: Choose, order_matters: bool = False) -> Fields:
    """Return a thing's fields with both sides' changes. Its links never conflict, nor as a rule does its order."""
    base, mine, theirs = versions = with_distinct_links(versions)
    merged = _merge_dict(Sides(*(without_bookkeeping(fields) for fields in versions)), "", choose)
    if links := mine.get(LINKS_KEY, {}) | theirs.get(LINKS_KEY, {}):
        merged[LINKS_KEY] = dict(sorted(links.items()))
    ordered = theirs if mine.get(ORDER_KEY) == base.get(ORDER_KEY) else mine
    if order_matters and is_contested(orders := _field(versions, ORDER_KEY)):
        ordered = versions.of(choose(ORDER_KEY, orders))
    return merged | ({ORDER_KEY: ordered[ORDER_KEY]} if ORDER_KEY in ordered else {})


def with_distinct_links(versions: Sides[Fields]) -> Sides[Fields]:
    """Return a scenario's versions such that a name is linked to one thing in all three.

    Where a name stands for several things, all but the newest get another, which lasts only until the link is followed.
    """
    base, mine, theirs = (fields.get(LINKS_KEY, {}) for fields in versions)
    newest = base | mine | theirs | dict(mine.items() - base.items())
    aliases: dict[tuple[str, str], str] = {}
    for name, path in sorted({*base.items(), *mine.items(), *theirs.items()} - newest.items()):
        aliases[name, path] = unused_name(f"{name[:60]} (other)", [*newest, *aliases.values()])
    if not aliases:
        return versions
    new_names = ({link[0]: aliases[link] for link in own.items() & aliases.keys()} for own in (base, mine, theirs))
    return Sides(*map(with_linked_names_changed, versions, new_names))


def without_bookkeeping(fields: Fields) -> Fields:
    """Return a thing's fields without those that no designer sets."""
    return {name: value for name, value in fields.items() if name not in (ORDER_KEY, LINKS_KEY)}


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, default=repr)


def _merge_value(values: Sides[Any], name: str, choose: Choose) -> Any:
    base, mine, theirs = values
    if not is_contested(values):
        return theirs if is_same(base, mine) else mine
    if name.rpartition(".")[2] in (*_USERS_KEYS_FIELDS, "game"):
        values = Sides(*({} if value is ABSENT else value for value in values))
    if all(isinstance(value, dict) for value in values):
        return _merge_dict(values, name, choose)
    lists = Sides[Any](*([] if value is ABSENT else value for value in values))
    if name == _SET_FIELD:
        kept = [entry for entry in lists.mine if entry in lists.theirs or entry not in lists.base]
        return kept + [entry for entry in lists.theirs if entry not in lists.mine and entry not in lists.base]
    if all(isinstance(value, list) and all(isinstance(entry, dict) for entry in value) for value in lists):
        return _merge_list(lists, name, choose)
    return values.of(choose(name, values))


def _merge_dict(versions: Sides[Fields], name: str, choose: Choose) -> Fields:
    prefix = f"{name}." if name else ""
    merged: Fields = {}
    for group in () if name.endswith(_USERS_KEYS_FIELDS) else _groups_in_conflict(versions):
        values = Sides(*({key: fields[key] for key in group if key in fields} for fields in versions))
        present = [key for key in group if any(key in fields for fields in values)]
        chosen = values.of(choose(prefix + " and ".join(present), values))
        merged |= {key: chosen.get(key, ABSENT) for key in group}
    keys = dict.fromkeys((*versions.mine, *versions.theirs, *versions.base))
    merged |= {key: _merge_value(_field(versions, key), prefix + key, choose) for key in keys if key not in merged}
    return {key: merged[key] for key in keys if merged[key] is not ABSENT}


def _field(versions: Sides[Any], key: Hashable) -> Sides[Any]:
    return Sides(*(fields.get(key, ABSENT) for fields in versions))


def _groups_in_conflict(versions: Sides[Fields]) -> Iterator[tuple[str, ...]]:
    """Yield the groups of fields that must all come from one side."""
    yield from (group for group in _JOINT_FIELDS if any(is_contested(_field(versions, key)) for key in group))
    shapes = Sides(*([fields.get(key) for key in _SHAPE_FIELDS] for fields in versions))
    if is_contested(shapes) and len({len(fields.get("points", ())) for fields in versions}) > 1:
        yield _SHAPE_FIELDS
    base, mine, theirs = versions
    if _renumbers_guards(base, mine, theirs) or _renumbers_guards(base, theirs, mine):
        yield _GUARD_FIELDS


def _renumbers_guards(base: Fields, one: Fields, other: Fields) -> bool:
    """Return whether one side moves guards in their list, by whose place in it the other side's new rules name them."""
    counts = [len(fields.get("guards", ())) for fields in (base, one, other)]
    moves = counts[1] < counts[0] or counts[0] not in counts[1:]
    old, new = ([rule["place"] for rule in fields.get("rules", ()) if "place" in rule] for fields in (base, other))
    has_new_rule = any(place.startswith("Guard ") and new.count(place) > old.count(place) for place in new)
    return moves and has_new_rule and not is_same(one.get("guards"), other.get("guards"))


def _merge_list(lists: Sides[list[Fields]], name: str, choose: Choose) -> list[Fields]:
    """Merge lists entry by entry. What both sides add is kept, mine first."""
    key_field = _LIST_KEYS.get(name, "id")
    if all(len({entry.get(key_field) for entry in entries} - {None}) == len(entries) for entries in lists):
        base, mine, theirs = keyed = Sides(*({entry[key_field]: entry for entry in entries} for entries in lists))
        if name in _LIST_KEYS:
            keyed = Sides(
                base, _by_old_keys(mine, base, theirs, key_field), _by_old_keys(theirs, base, mine, key_field)
            )
    else:
        keyed = Sides(*(dict(_matched(lists.base, entries)) for entries in lists))
    order = list(keyed.mine)
    at = 0
    for key in (*keyed.theirs, *keyed.base):
        if key in order:
            at = order.index(key) + 1
        else:
            while at < len(order) and order[at] not in keyed.base:
                at += 1
            order.insert(at, key)
            at += 1
    labels = (f"{name}[{key + 1 if isinstance(key, int) else key}]" for key in order)
    merged = (_merge_value(_field(keyed, key), label, choose) for key, label in zip(order, labels, strict=True))
    return [entry for entry in merged if entry is not ABSENT]


def _by_old_keys(
    side: dict[Any, Fields], base: dict[Any, Fields], other: dict[Any, Fields], key_field: str
) -> dict[Any, Fields]:
    """Return a side's entries with each that has changed in nothing but its key under the key that it had."""
    gone = [key for key in base if key not in side]
    entries = {}
    for key, entry in side.items():
        origins = [] if key in base or key in other else [old for old in gone if entry | {key_field: old} == base[old]]
        entries[next((old for old in origins if old not in entries), key)] = entry
    return entries


def _matched(base: list[Fields], entries: list[Fields]) -> Iterator[tuple[Hashable, Fields]]:
    """Yield each entry of a list with the index of the base's entry that it comes from, or with a key of its own."""
    texts = [_canonical(entry) for entry in entries]
    matcher = SequenceMatcher(None, [_canonical(entry) for entry in base], texts, autojunk=False)
    for change, old_start, old_end, start, end in matcher.get_opcodes():
        if change == "equal":
            yield from enumerate(entries[start:end], old_start)
            continue
        origins = _origins(
            dict(enumerate(base[old_start:old_end], old_start)), dict(enumerate(entries[start:end], start))
        )
        for index in range(start, end):
            yield origins.get(index, (texts[index], texts[:index].count(texts[index]))), entries[index]


def _origins(old: dict[int, Fields], new: dict[int, Fields]) -> dict[int, int]:
    """Return the index of the old entry that each new one is an edit of, taking the most alike pairs first."""
    pairs = [
        (
            -sum(old_entry.get(key, ABSENT) == value for key, value in entry.items()),
            abs(index - old_index),
            index,
            old_index,
        )
        for index, entry in new.items()
        for old_index, old_entry in old.items()
        if entry.get("kind") == old_entry.get("kind") or "place" not in entry
    ]
    origins: dict[int, int] = {}
    for _, _, index, old_index in sorted(pairs):
        if index not in origins and old_index not in origins.values():
            origins[index] = old_index
    return origins
