"""The fields in which two versions of a record differ, in words and for JSON."""

from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from pyrelago.world.core.record import Record, field_label
from pyrelago.world.version_control.diff.wording import list_text

_MAX_VALUE_CHARACTERS = 40
_MAX_FIELDS_LISTED = 4
_CHECKSUM_FIELDS = "model", "colour_checksum"
"""A piece's and a ground texture's, whose values would mean nothing to a reader."""


class FieldDifference(NamedTuple):
    """One field that differs. A field inside another has a dotted path, such as `wind.speed_m_s`."""

    path: str
    before: Any
    after: Any
    text: str


def field_differences(old: Record, new: Record, ignored: Container[str] = ()) -> list[FieldDifference]:
    """Return the fields in which two records of one class differ, apart from their ids and the `ignored` ones."""
    differences: list[FieldDifference] = []
    for name in type(new).model_fields:
        before = getattr(old, name)
        after = getattr(new, name)
        if before != after and name != "id" and name not in ignored:
            differences += value_differences(name, field_label(name), before, after, _units(type(new)).get(name, ""))
    return differences


def value_differences(path: str, label: str, before: Any, after: Any, unit: str = "") -> Iterator[FieldDifference]:
    """Yield how two unequal values differ, going into records, dictionaries and lists of records."""
    if isinstance(before, Record) and type(before) is type(after) and (inner := field_differences(before, after)):
        yield from (one._replace(path=f"{path}.{one.path}", text=f"{label} {one.text}") for one in inner)
    elif isinstance(before, dict):
        for key in sorted({*before, *after}):
            values = before.get(key), after.get(key)
            if repr(values[0]) != repr(values[1]):  # to a game 1, 1.0 and True differ
                yield from value_differences(f"{path}.{key}", repr(key), *values)
    elif isinstance(before, tuple) and isinstance((before or after)[0], Record):
        yield from _list_differences(path, label, before, after)
    elif isinstance(before, tuple | Record) or isinstance(after, tuple | Record) or path in _CHECKSUM_FIELDS:
        yield FieldDifference(path, before, after, label)
    else:
        texts = _value_text(before), _value_text(after)
        text = f"{label} from {texts[0]} to {texts[1]}{unit}" if texts[0] != texts[1] else label
        yield FieldDifference(path, before, after, text)


def fields_text(differences: Sequence[FieldDifference]) -> str:
    """Return the first few differences as one phrase."""
    return list_text([difference.text for difference in differences], _MAX_FIELDS_LISTED)


def fields_json(differences: Sequence[FieldDifference]) -> dict[str, Any]:
    """Return each differing field's value before and after, by its path."""
    return {one.path: to_jsonable_python({"before": one.before, "after": one.after}) for one in differences}


def _list_differences(
    path: str, label: str, before: tuple[Record, ...], after: tuple[Record, ...]
) -> Iterator[FieldDifference]:
    """The entries have no ids to go by, so they are matched by position only where the list is as long as it was."""
    if len(before) == len(after):
        for index, (old, new) in enumerate(zip(before, after, strict=True)):
            if old != new:
                entry = getattr(new, "name", None) or getattr(new, "id", None) or index + 1
                yield from value_differences(f"{path}.{index}", f"{label.removesuffix('s')} {entry!r}", old, new)
        return
    counts = {"added": len(set(after) - set(before)), "removed": len(set(before) - set(after))}
    summary = ", ".join(f"{count:,} {action}" for action, count in counts.items() if count)
    yield FieldDifference(path, before, after, f"{label} ({summary or f'now {len(after):,}'})")


def _value_text(value: object) -> str:
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str):
        return repr(value[:_MAX_VALUE_CHARACTERS] + "…" * (len(value) > _MAX_VALUE_CHARACTERS))
    return f"{value:g}" if isinstance(value, float) else str(value)


@cache
def _units(record: type[Record]) -> dict[str, str]:
    """Return what follows each quantity's number. A plain factor has nothing."""
    units = {name: quantity.unit for name, quantity in record.quantities().items() if quantity.unit not in ("", "×")}
    return {name: unit if unit in ("°", "%") else f" {unit}" for name, unit in units.items()}
