"""`IslandItem`: what objects, markers and lines have in common."""

from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import Field, field_validator, model_validator

from pyrelago.world.core.ids import id_for_name
from pyrelago.world.core.record import ID_PATTERN, Name, Record
from pyrelago.world.objects.groups import GroupField
from pyrelago.world.objects.properties import PropertiesField


class IslandItem(Record):
    """Something on an island that has a name and a stable id, and can have a group and properties."""

    name: Name = Field(description="With no slash: a part's id is an object's name, a slash, and the part's own")
    id: str = Field(
        "", pattern=ID_PATTERN, description="Stays the same through renames. By default it follows from the first name"
    )
    group: GroupField = None
    properties: PropertiesField = {}  # noqa: RUF012  pydantic replaces it with an immutable value

    @model_validator(mode="before")
    @classmethod
    def _with_an_id(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and not fields.get("id"):
            return {**fields, "id": id_for_name(str(fields.get("name")))}
        return fields

    @field_validator("name")
    @classmethod
    def _without_a_slash(cls, name: str) -> str:
        if "/" in name:
            raise ValueError("it cannot have a slash, which separates a building's name from its part's")
        return name


Item = TypeVar("Item", bound=IslandItem)


def with_unique_ids(items: Iterable[Item]) -> tuple[Item, ...]:
    """Return the items with a new id for each that has an earlier one's, as a copy made with `replace` does."""
    taken: set[str] = set()
    unique = []
    for item in items:
        while item.id in taken:
            item = item.replace(id=id_for_name(f"{item.name}/{item.id}"))
        taken.add(item.id)
        unique.append(item)
    return tuple(unique)
