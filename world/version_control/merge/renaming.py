"""The repairs for things that have one name between them. Ignitions and rules follow by their links."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

from pyrelago.world.objects.groups import enclosing_groups, is_in_group
from pyrelago.world.objects.placements import random_key_of
from pyrelago.world.storage.files.layout import path_parts, thing_path
from pyrelago.world.storage.files.text_file import Fields
from pyrelago.world.storage.format.agreement import Disagreement
from pyrelago.world.storage.format.descriptions import describe_place, place_of
from pyrelago.world.storage.format.things import Thing, WorldThings
from pyrelago.world.version_control.merge.questions import Option
from pyrelago.world.version_control.merge.repairs import EditableFiles, Repair, edit_fields

_MAX_STEM_CHARACTERS = 64


class Renamer:
    """Offers new names for the things of a world, and never the same one twice."""

    def __init__(self, things: WorldThings) -> None:
        self._things = things
        self._taken = {getattr(thing.record, "name", "") for thing in things.by_path.values()}
        self._taken |= {
            group
            for thing in things.by_path.values()
            for group in enclosing_groups(getattr(thing.record, "group", None))
        }
        self._next_numbers: dict[str, int] = {}

    def repairs(self, disagreement: Disagreement) -> Iterator[Repair]:
        """Yield a repair for each of the things that share a name, in which that one keeps it."""
        sharing = [self._things.by_path[path] for path in disagreement.paths]
        new_names = [self._unused_name(_name_of(thing)) for thing in sharing[1:]]
        for keeper in sharing:
            others = [thing for thing in sharing if thing is not keeper]
            if len(others) == 1:
                label = f"Rename the one{self._where(others[0], keeper)} to {new_names[0]!r}"
            else:
                label = f"Rename all but the one{self._where(keeper, others[0])}"
            yield Repair(Option(f"keep-{keeper.id}", label), partial(self._rename_all, others, new_names))

    def _where(self, thing: Thing, other: Thing) -> str:
        place, other_place = (describe_place(place_of(one.path, self._things)) for one in (thing, other))
        return place if place != other_place else f" in {thing.path}"

    def _unused_name(self, name: str) -> str:
        stem = re.sub(r"-[0-9]+$", "", name)
        stem = stem[: max(stem.rfind("/"), 0) + _MAX_STEM_CHARACTERS] if len(stem) > _MAX_STEM_CHARACTERS else stem
        numbers = count(self._next_numbers.get(stem, 2))
        number = next(number for number in numbers if f"{stem}-{number}" not in self._taken)
        self._next_numbers[stem] = number + 1
        return f"{stem}-{number}"

    def _rename_all(self, things: Sequence[Thing], new_names: Sequence[str], files: EditableFiles) -> None:
        for thing, name in zip(things, new_names, strict=True):
            kind = path_parts(thing.path).kind
            if kind == "instances":
                self._regroup(thing, thing.record.path, name, files)
            else:
                edit_fields(files, thing.path, partial(_renamed, name, kind))
            for piece in self._things.of("objects", thing.island) if kind == "lines" else ():
                if piece.record.line == thing.id:
                    piece_name = name + piece.record.name.removeprefix(thing.record.name)
                    edit_fields(files, piece.path, partial(_renamed, piece_name, "objects"))

    def _regroup(self, thing: Thing, old: str, new: str, files: EditableFiles) -> None:
        """Move an instance, with its members and theirs, from one group to another."""
        if is_in_group(thing.record.group, old):
            edit_fields(
                files, thing.path, lambda fields: fields | {"group": new + thing.record.group.removeprefix(old)}
            )
        keys = [key.partition("/") for key in getattr(thing.record, "members", {}).values()]
        members = [self._things.by_path.get(thing_path(f"{kind}s", id, thing.island)) for kind, _, id in keys]
        if path_parts(thing.path).kind == "lines":
            members += (piece for piece in self._things.of("objects", thing.island) if piece.record.line == thing.id)
        for member in members:
            if member and is_in_group(member.record.group, old) and not _holds(member, thing):
                self._regroup(member, old, new, files)


def _name_of(thing: Thing) -> str:
    return str(thing.record.path if path_parts(thing.path).kind == "instances" else thing.record.name)


def _renamed(name: str, kind: str, fields: Fields) -> Fields:
    """Return a thing's fields with a new name. An object keeps the rolls that followed from its old one."""
    luck = {"luck": random_key_of(fields["name"])} if kind == "objects" and fields.get("luck") is None else {}
    return fields | {"name": name} | luck


def _holds(member: Thing, instance: Thing) -> bool:
    """Return whether a member is an instance no deeper than its own, as only a file that was edited by hand can say."""
    return hasattr(member.record, "members") and is_in_group(instance.record.group, member.record.group)
