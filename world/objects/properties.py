"""`Properties`: the designer's own named values on an object, a marker or a line."""

import math
import re
from typing import Annotated, Any, NoReturn

import numpy as np
from pydantic import AfterValidator, Field

from pyrelago.world.core.limits import MAX_PROPERTIES, MAX_PROPERTY_CHARACTERS
from pyrelago.world.core.record import Name

PropertyValue = bool | int | float | str
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MAX_EXACT_INTEGER = 2**53
"""Many readers of JSON hold every number as a 64-bit float, which has no larger whole number exactly."""


class Properties(dict[str, PropertyValue]):
    """A dictionary that cannot change, so that records can share and hash it. To it `1`, `1.0` and `True` differ."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, dict) and super().__eq__(other)):
            return False
        return all(type(value) is type(other[name]) for name, value in self.items())

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[object, ...]:
        return Properties, (dict(self),)

    def _refuse_change(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("Properties cannot be changed. Use replace(properties={**old, name: value}).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse_change


_NO_PROPERTIES = Properties()


def has_surrogate(text: str) -> bool:
    """Return whether some text has half of a surrogate pair, which UTF-8 cannot encode."""
    return bool(_SURROGATE.search(text))


def _checked(values: dict[str, Any]) -> Properties:
    if not values:
        return _NO_PROPERTIES
    plain = {name: value.item() if isinstance(value, np.generic) else value for name, value in sorted(values.items())}
    for name, value in plain.items():
        if type(value) not in (bool, int, float, str):
            raise ValueError(f"{name!r} must be text, a number, true or false, and is {value!r:.40}")
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"{name!r} must be a finite number, and is {value}")
        if isinstance(value, int) and abs(value) > _MAX_EXACT_INTEGER:
            raise ValueError(f"{name!r} is too large a whole number for a game to read exactly; give it as text")
        if isinstance(value, str) and len(value) > MAX_PROPERTY_CHARACTERS:
            raise ValueError(f"{name!r} is longer than the limit of {MAX_PROPERTY_CHARACTERS:,} characters")
        if isinstance(value, str) and has_surrogate(value):
            raise ValueError(f"{name!r} has half of a surrogate pair, which is no character and cannot be saved")
    return Properties(plain)


PropertiesField = Annotated[
    dict[Name, Any],
    Field(max_length=MAX_PROPERTIES, description="The designer's own values: text, numbers, true or false"),
    AfterValidator(_checked),
]
