"""Checking the values that an outside plug-in gives against their annotations, before anything depends on them."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY
from functools import cache
from numbers import Real
from types import UnionType
from typing import Any, ClassVar, Union, get_args, get_origin, get_type_hints

from pyrelago.world.core.errors import InputError


def check_fields(value: object, kind: type) -> None:
    """Raise `InputError` unless each attribute that a class annotates has that type in `value`."""
    for name, annotation in _annotations(kind).items():
        check_type(getattr(value, name), annotation, f"{kind.__name__}.{name}")


def check_type(value: object, annotation: Any, what: str) -> None:
    """Raise `InputError` unless a value has a type. The items of a collection have their fields checked too."""
    if not _matches(value, annotation):
        advice = " Give a list, in square brackets." if _matches([value], annotation) else ""
        raise InputError(f"{what} cannot be {value!r:.60}.{advice}")


@cache
def _annotations(kind: type) -> dict[str, Any]:
    return {name: annotation for name, annotation in get_type_hints(kind).items() if annotation is not KW_ONLY}


def _matches(value: object, annotation: Any) -> bool:
    kind = get_origin(annotation) or annotation
    arguments = get_args(annotation)
    if kind in (Union, UnionType, ClassVar):
        return any(_matches(value, argument) for argument in arguments)
    if kind in (tuple, Sequence, Iterable):
        if isinstance(value, str) or not isinstance(value, Collection):
            return False
        for item in value:
            if not _matches(item, arguments[0]):
                return False
            check_fields(item, arguments[0])
        return True
    if kind in (int, float):
        return isinstance(value, Real) and not math.isnan(value)
    return kind is bool or isinstance(value, kind)
