"""Stable ids, by which a thing stays the same thing through renames and merges."""

import hashlib
import re
import secrets
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from pydantic import Field, model_validator

from pyrelago.world.core.record import ID_PATTERN, Name, Record

_ID_BYTES = 8


def id_for_name(name: str) -> str:
    """Return the id of an item that was made with none. It follows from the name, so a script's output repeats."""
    return hashlib.blake2b(name.strip().encode(errors="replace"), digest_size=_ID_BYTES).hexdigest()


def readable_id(name: str) -> str:
    """Return an id that follows from a name and still shows it. A name that is a valid id is its own."""
    name = name.strip()
    if re.fullmatch(ID_PATTERN, name):
        return name
    words = re.findall("[a-z0-9]+", name.lower()[:30])
    return "-".join([*words, id_for_name(name)[:8]])


def random_id() -> str:
    """Return an id that nobody else will make."""
    return secrets.token_hex(_ID_BYTES)


class NamedRecord(Record):
    """A record with a name, and an id that says which file of a saved world holds it.

    The id is no part of what the record means, so comparisons and `model_dump` leave it out.
    """

    name: Name
    id: str = Field(
        "",
        pattern=ID_PATTERN,
        exclude=True,
        repr=False,
        description="Stays the same through renames. By default it follows from the first name",
    )

    @model_validator(mode="before")
    @classmethod
    def _with_an_id(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and not fields.get("id"):
            return {**fields, "id": readable_id(str(fields.get("name")))}
        return fields

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())

    def _meaning(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field) for field in type(self).model_fields if field != "id")


AnyNamed = TypeVar("AnyNamed", bound=NamedRecord)


def put_named(records: Sequence[AnyNamed], new: AnyNamed, replacing: str | None = None) -> tuple[AnyNamed, ...]:
    """Return the records with one added, or in place of the one with its name or the one named by `replacing`.

    A record that takes another's place takes its id too.
    """
    old = next((record for record in records if record.name == (replacing or new.name)), None)
    if old is None:
        return with_distinct_ids((*records, new))
    new = new if new.id == old.id else new.model_copy(update={"id": old.id})
    return tuple(new if record is old else record for record in records)


def with_distinct_ids(records: Iterable[AnyNamed]) -> tuple[AnyNamed, ...]:
    """Return the records with a new id for each that has an earlier one's, as a copy made with `replace` does."""
    distinct: dict[str, AnyNamed] = {}
    for record in records:
        id = readable_id(record.name) if record.id in distinct else record.id
        while id in distinct:
            id = readable_id(f"{record.name}/{id}")
        distinct[id] = record if id == record.id else record.model_copy(update={"id": id})
    return tuple(distinct.values())
