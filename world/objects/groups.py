"""Groups, which are paths such as `town/high street`. A group exists for as long as something is in it."""

from collections.abc import Container, Iterable
from itertools import accumulate, chain, count
from typing import Annotated

from pydantic import AfterValidator, Field

from pyrelago.world.core.limits import MAX_GROUP_DEPTH
from pyrelago.world.objects.properties import has_surrogate

SEPARATOR = "/"
_MAX_NAME_CHARACTERS = 80
_MAX_STEM_CHARACTERS = 72
"""This leaves room for a number."""


def clean_group_path(path: str | None) -> str | None:
    """Return a group's path without spare spaces and slashes, or None if it is empty."""
    names = [name.strip() for name in (path or "").split(SEPARATOR) if name.strip()]
    if len(names) > MAX_GROUP_DEPTH:
        raise ValueError(f"groups go up to {MAX_GROUP_DEPTH} deep")
    if any(len(name) > _MAX_NAME_CHARACTERS for name in names):
        raise ValueError(f"a group's name has up to {_MAX_NAME_CHARACTERS} characters")
    if has_surrogate(path or ""):
        raise ValueError("a group's name has half of a surrogate pair, which is no character and cannot be saved")
    return SEPARATOR.join(names) or None


GroupField = Annotated[
    str | None,
    Field(description="The group that it is in; one inside another is written `outer/inner`"),
    AfterValidator(clean_group_path),
]


def join_groups(*paths: str | None) -> str | None:
    """Return the path that goes through all of these, each of which may be empty."""
    return SEPARATOR.join(filter(None, paths)) or None


def group_name(path: str) -> str:
    """Return a group's own name: the last in its path."""
    return path.rpartition(SEPARATOR)[2]


def parent_group(path: str) -> str | None:
    """Return the group that a group is in, or None if it is at the top."""
    return path.rpartition(SEPARATOR)[0] or None


def unused_group_path(wanted: str, taken: Container[str]) -> str:
    """Return `wanted`, or if that is taken, a path in the same group with a number after its last name."""
    stem = join_groups(parent_group(wanted), group_name(wanted)[:_MAX_STEM_CHARACTERS])
    return next(path for path in chain([wanted], (f"{stem}-{number}" for number in count(2))) if path not in taken)


def enclosing_groups(path: str | None) -> list[str]:
    """Return a group and all that it is inside, from the outermost."""
    return list(accumulate(path.split(SEPARATOR), lambda outer, name: f"{outer}{SEPARATOR}{name}")) if path else []


def is_in_group(path: str | None, group: str) -> bool:
    """Return whether a path is a group, or is inside it at any depth."""
    return f"{path or ''}{SEPARATOR}".startswith(f"{group}{SEPARATOR}")


def common_group(paths: Iterable[str | None]) -> str | None:
    """Return the innermost group that all of these paths are in, or None if there is none."""
    levels = zip(*map(enclosing_groups, set(paths)), strict=False)
    shared = [level[0] for level in levels if len(set(level)) == 1]
    return shared[-1] if shared else None


def outermost_groups(paths: Iterable[str]) -> tuple[str, ...]:
    """Return those of some groups that are in none of the others."""
    given = dict.fromkeys(paths)
    return tuple(path for path in given if given.keys().isdisjoint(enclosing_groups(parent_group(path))))
