"""The base of the world's small, checked, immutable values."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import chain, count
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.region import CHECKSUM_DIGITS

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
Colour = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$", description="sRGB, as #rrggbb")]
Checksum = Annotated[str, StringConstraints(pattern=f"^[0-9a-f]{{{CHECKSUM_DIGITS}}}$")]
ID_PATTERN = "^[a-z0-9][a-z0-9-]{0,39}$"
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)


class Quantity(NamedTuple):
    title: str
    low: float
    high: float
    unit: str
    help: str
    decimals: int
    open_ended: bool = False
    """Whether its limits stand for no limit."""

    @property
    def is_bearing(self) -> bool:
        return (self.unit, self.high) == ("°", 360)


def quantity(default: float, title: str, low: float, high: float, unit: str, *, help: str, decimals: int = 2) -> Any:
    """Declare a number once, for validation, the JSON Schema and the widget that edits it."""
    extra: dict[str, Any] = {"unit": unit, "decimals": decimals}
    return Field(default, title=title, ge=low, le=high, description=help, json_schema_extra=extra)


def integer_quantity(default: int, title: str, low: int, high: int, unit: str = "", *, help: str) -> Any:
    return quantity(default, title, low, high, unit, help=help, decimals=0)


def describe_validation_error(error: ValidationError) -> str:
    """The first fault, as "field.path: what is wrong"."""
    fault = error.errors()[0]
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")
    what = fault["msg"].removeprefix("Value error, ")
    found = f" (it is {fault['input']!r:.60})" if isinstance(fault["input"], str | int | float) else ""
    if fault["type"] == "tuple_type":
        found += "; give a list, in square brackets"
    elif fault.get("ctx", {}).get("pattern") == ID_PATTERN:
        found += "; use small letters, digits and hyphens"
    return f"{where}: {what}{found}" if where else what


def check_unique(what: str, names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"Two {what} are called {name!r}. Give each its own name.")


def unused_name(wanted: str, taken: Iterable[str], key: Callable[[str], str] = str) -> str:
    """`wanted`, with a number after it if that is needed to make it new. Names are compared by their `key`."""
    names = set(map(key, taken))
    candidates = [wanted, *(f"{wanted[:72]}-{number}" for number in range(2, len(names) + 2))]
    return next(name for name in candidates if key(name) not in names)


def resolve_id(what: str, name: str, names: Mapping[str, str]) -> str | None:
    """The id that is meant by an id or a name in any letter case, given each id's name. Two matches are an error."""
    if name in names or name.casefold() in names:
        return name if name in names else name.casefold()
    ids = [id for id, own in names.items() if own == name]
    ids = ids or [id for id, own in names.items() if own.casefold() == name.casefold()]
    if len(ids) > 1:
        raise InputError(f"Several {what} are called {name!r}. Give one of their ids: {', '.join(ids)}.")
    return ids[0] if ids else None


def is_reserved_name(name: str) -> bool:
    """Whether Windows takes a file or folder of this name for a device, as it does `CON` and `aux.glb`."""
    return bool(_WINDOWS_DEVICE.fullmatch(name))


def unused_id(name: str, is_taken: Callable[[str], bool]) -> str:
    """A free id that is as like the name as an id can be."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = re.sub("[^a-z0-9]+", "-", plain)[:30].strip("-") or "unnamed"
    return next(id for id in chain([stem], (f"{stem}-v{number}" for number in count(2))) if not is_taken(id))


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True)

    @classmethod
    def create(cls, **fields: Any) -> Self:
        """Build from a designer's values, raising `InputError` for a bad one."""
        try:
            return cls(**fields)
        except ValidationError as error:
            raise InputError(f"{cls.__name__} {describe_validation_error(error)}.") from error

    @classmethod
    def quantities(cls) -> dict[str, Quantity]:
        """The fields that were declared with `quantity`."""
        return {
            name: Quantity(
                p["title"],
                p["minimum"],
                p["maximum"],
                p["unit"],
                p["description"],
                p["decimals"],
                p.get("default") in (p["minimum"], p["maximum"]) and p["minimum"] == -p["maximum"],
            )
            for name, p in _schema_properties(cls).items()
            if "unit" in p
        }

    def replace(self, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        return self.create(**{**dict(self), **changes})

    def with_edited_field(self, name: str, value: float) -> Self:
        """With one field as a person has typed it. A record may change others to suit."""
        return self.replace(**{name: value})


@cache
def _schema_properties(record: type[Record]) -> dict[str, Any]:
    return dict(record.model_json_schema()["properties"])
