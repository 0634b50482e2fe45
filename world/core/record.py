"""`Record`, the base class of small, validated, immutable values, and helpers for their names and ids."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cache
from itertools import chain, count
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_SIDE, MAX_SPACING_M
from pyrelago.world.core.region import CHECKSUM_DIGITS

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
IslandOffset = Annotated[float, Field(ge=0, le=MAX_ISLAND_SIDE * MAX_SPACING_M)]
"""Metres east or south of an island's origin."""
Colour = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$", description="sRGB, as #rrggbb")]
Checksum = Annotated[str, StringConstraints(pattern=f"^[0-9a-f]{{{CHECKSUM_DIGITS}}}$")]
ID_PATTERN = "^[a-z0-9][a-z0-9-]{0,39}$"
_UNITS = {"m_s": " m/s", "m2": " m²", "m": " m", "s": " s", "deg": "°", "percent": "%", "gb": " GB", "ha": " ha"}
_UNIT_SUFFIX = re.compile(f"_({'|'.join(_UNITS)})$")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)


class Quantity(NamedTuple):
    """The label, range, unit and help text of a numeric field, from which its widget is built."""

    title: str
    low: float
    high: float
    unit: str
    help: str
    decimals: int
    open_ended: bool = False
    """Whether `low` and `high` mean "no limit"."""

    @property
    def is_bearing(self) -> bool:
        """Whether the field is a compass direction, which wraps round at 360°."""
        return (self.unit, self.high) == ("°", 360)


def quantity(default: float, title: str, low: float, high: float, unit: str, *, help: str, decimals: int = 2) -> Any:
    """Declare a numeric field once, for validation, the JSON Schema and the widget that edits it."""
    extra: dict[str, Any] = {"unit": unit, "decimals": decimals}
    return Field(default, title=title, ge=low, le=high, description=help, json_schema_extra=extra)


def integer_quantity(default: int, title: str, low: int, high: int, unit: str = "", *, help: str) -> Any:
    """Declare a whole-number field, as `quantity` declares a fractional one."""
    return quantity(default, title, low, high, unit, help=help, decimals=0)


def optional(default: Any, description: str, **constraints: Any) -> Any:
    """Declare a field that is left out of files while it has its default."""
    return Field(default, description=description, exclude_if=lambda value: value == default, **constraints)


def describe_validation_error(error: ValidationError) -> str:
    """Describe the first problem in a pydantic error, as "field.path: what is wrong"."""
    first = error.errors()[0]
    field_path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
    message = first["msg"].removeprefix("Value error, ")
    detail = f" (it is {first['input']!r:.60})" if isinstance(first["input"], str | int | float) else ""
    if first["type"] == "tuple_type":
        detail += "; give a list, in square brackets"
    elif first.get("ctx", {}).get("pattern") == ID_PATTERN:
        detail += "; use small letters, digits and hyphens"
    return f"{field_path}: {message}{detail}" if field_path else message


def field_label(name: str) -> str:
    """Return a field's name as words, without its unit."""
    return _UNIT_SUFFIX.sub("", name).replace("_", " ")


def field_unit(name: str) -> str:
    """Return what follows a number in a field of this name, such as " m" or "°", or "" if the name has no unit."""
    return _UNITS[suffix[1]] if (suffix := _UNIT_SUFFIX.search(name)) else ""


def check_unique(what: str, names: Iterable[str]) -> None:
    """Raise `InputError` if a name occurs twice. `what` is the plural noun for the message."""
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"Two {what} are called {name!r}. Give each its own name.")


def unused_name(wanted: str, taken: Iterable[str], key: Callable[[str], str] = str) -> str:
    """Return `wanted`, with a number after it if the name is taken. Names are compared by their `key`."""
    names = set(map(key, taken))
    candidates = [wanted, *(f"{wanted[:72]}-{number}" for number in range(2, len(names) + 2))]
    return next(name for name in candidates if key(name) not in names)


def natural_order(name: str) -> list[str | int]:
    """Return a sort key that ignores letter case, and puts `house-2` before `house-10`."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name.casefold()))]


def resolve_id(what: str, name: str, names_by_id: Mapping[str, str]) -> str | None:
    """Return the id that a user means by an id or a name in any letter case, or None if nothing matches.

    A name that matches several ids raises `InputError`.
    """
    for id in (name, name.casefold()):
        if id in names_by_id:
            return id
    ids = [id for id, candidate in names_by_id.items() if candidate == name]
    ids = ids or [id for id, candidate in names_by_id.items() if candidate.casefold() == name.casefold()]
    if len(ids) > 1:
        raise InputError(f"Several {what} are called {name!r}. Give one of their ids: {', '.join(ids)}.")
    return ids[0] if ids else None


def is_reserved_name(name: str) -> bool:
    """Return whether Windows takes a file or folder of this name for a device, as it does `CON` and `aux.glb`."""
    return bool(_WINDOWS_DEVICE.fullmatch(name))


def numbered_name(stem: str, taken: Container[str]) -> str:
    """Return the first of `stem-1`, `stem-2` and so on that is not taken."""
    names = (f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def unused_id(name: str, is_taken: Callable[[str], bool]) -> str:
    """Return an id that is not taken, and is as close to a name as an id can be."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = re.sub("[^a-z0-9]+", "-", plain)[:30].strip("-") or "unnamed"
    return next(id for id in chain([stem], (f"{stem}-v{number}" for number in count(2))) if not is_taken(id))


class Record(BaseModel):
    """An immutable pydantic model that refuses unknown fields and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True)
    ascending_fields: ClassVar[tuple[tuple[str, ...], ...]] = ()
    """Groups of fields whose values must not decrease along the group, such as the two ends of a range."""

    @classmethod
    def create(cls, **fields: Any) -> Self:
        """Build a record from a designer's values, raising `InputError` for a bad one."""
        try:
            return cls(**fields)
        except ValidationError as error:
            raise InputError(f"{cls.__name__} {describe_validation_error(error)}.") from error

    @classmethod
    def quantities(cls) -> dict[str, Quantity]:
        """Return the fields that were declared with `quantity`, by name."""
        return {name: _read_quantity(schema) for name, schema in _schema_properties(cls).items() if "unit" in schema}

    def replace(self, **changes: Any) -> Self:
        """Return a validated copy with some fields changed."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}  # `dict` would add cached properties
        return self.create(**fields | changes)

    def with_edited_field(self, name: str, value: float) -> Self:
        """Return a copy with one field as a user typed it. Fields that must stay in order with it move along."""
        changes = {name: value}
        for fields in self.ascending_fields:
            if name in fields:
                index = fields.index(name)
                changes |= {lower: min(getattr(self, lower), value) for lower in fields[:index]}
                changes |= {higher: max(getattr(self, higher), value) for higher in fields[index + 1 :]}
        return self.replace(**changes)


@cache
def _schema_properties(record: type[Record]) -> dict[str, Any]:
    return dict(record.model_json_schema()["properties"])


def _read_quantity(schema: dict[str, Any]) -> Quantity:
    low, high = schema["minimum"], schema["maximum"]
    open_ended = low == -high and schema.get("default") in (low, high)
    return Quantity(schema["title"], low, high, schema["unit"], schema["description"], schema["decimals"], open_ended)
