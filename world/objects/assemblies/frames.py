"""The frame in which an assembly's instance stands, and the taking of a member from one frame to another."""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from pyrelago.world.core.record import ID_PATTERN, Coordinate, Record
from pyrelago.world.objects.groups import GroupField, join_groups
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import angles_of, pose_rows, rotation_matrices, without_noise

AssemblyId = Annotated[str, Field(pattern=ID_PATTERN)]
_IDENTITY_FIELDS = "name", "id", "luck", "members"
"""Each copy of a member has these for itself."""
_FITTING_FIELDS = "lift_m", "pitch_deg", "roll_deg"
"""These fit a member to the ground that its instance stands on."""


class AssemblyFrame(Record):
    """A position, a turn, a scale and a group, from which an assembly's members are measured."""

    group: GroupField = None
    east_m: Coordinate = 0.0
    south_m: Coordinate = 0.0
    lift_m: Coordinate = 0.0
    turn_deg: float = 0.0
    scale: float = Field(1.0, ge=1e-6, le=1e6)

    def position_in(self, target: "AssemblyFrame", east_m: float, south_m: float) -> tuple[float, float]:
        """Return the position that is to another frame as a position is to this one."""
        turn = math.radians(target.turn_deg - self.turn_deg)
        ratio = target.scale / self.scale
        across_m = ratio * (east_m - self.east_m)
        down_m = ratio * (south_m - self.south_m)
        return (
            without_noise(target.east_m + across_m * math.cos(turn) - down_m * math.sin(turn)),
            without_noise(target.south_m + across_m * math.sin(turn) + down_m * math.cos(turn)),
        )


OWN_FRAME = AssemblyFrame()
"""The frame in which an assembly keeps its members."""


class AssemblyInstance(AssemblyFrame):
    """The link between a group and an assembly. What is in the group is ordinary objects, markers and lines."""

    id: AssemblyId
    assembly: AssemblyId
    members: dict[str, str] = Field({}, description="For the id of each of the assembly's members, its copy's KIND/ID")

    @property
    def path(self) -> str:
        """The path of the instance's group."""
        return self.group or ""


Member = Placement | Marker | ObjectLine | AssemblyInstance
"""What an assembly can hold. What is in an inner instance is a member of that one alone."""
MEMBER_KINDS: dict[str, type[Member]] = {
    "object": Placement,
    "marker": Marker,
    "line": ObjectLine,
    "instance": AssemblyInstance,
}


def member_kind(member: Member) -> str:
    """Return a member's key in `MEMBER_KINDS`."""
    return next(kind for kind, record in MEMBER_KINDS.items() if isinstance(member, record))


def member_key(member: Member) -> str:
    """Return a member's kind and id, which nothing else on its island has."""
    return f"{member_kind(member)}/{member.id}"


def reframed(member: Member, source: AssemblyFrame, target: AssemblyFrame) -> dict[str, Any]:
    """Return the fields of a thing that is to the frame `target` as a member is to `source`."""
    fields = dict(member)
    ratio = target.scale / source.scale
    fields["group"] = join_groups(target.group, (member.group or "").removeprefix(source.group or "").strip("/"))
    for size in fields.keys() & {"scale", "size_m", "spacing_m"}:
        fields[size] = without_noise(fields[size] * ratio)
    if isinstance(member, ObjectLine):
        fields["points"] = tuple(source.position_in(target, *point) for point in member.points)
    else:
        fields["east_m"], fields["south_m"] = source.position_in(target, member.east_m, member.south_m)
        fields["lift_m"] = without_noise(target.lift_m + ratio * (member.lift_m - source.lift_m))
        fields["turn_deg"] = without_noise((member.turn_deg + target.turn_deg - source.turn_deg) % 360) % 360
    return fields


def shared_changes(was: dict[str, Any], now: dict[str, Any]) -> set[str]:
    """Return the names of a member's fields that have changed, and that its copies share."""
    return {name for name in now if name not in _IDENTITY_FIELDS and now[name] != was[name]}


def following_fields(old: Member, current: Member, was: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a copy once it has followed an edit to another, which `was` and is `now` so in its frame.

    Lifts, angles and scales change by as much as the other's did, so a copy that was dropped or tilted with its whole
    instance stays so. `old` and `current` differ if the same step edited this copy too: the other's edit then takes
    the place of that, apart from a new name or a fitting to the ground.
    """
    fields = dict(old)
    changed = shared_changes(was, now)
    fields |= {name: now[name] for name in changed}
    for name in changed & {"lift_m", "turn_deg"}:
        fields[name] = without_noise(getattr(old, name) + now[name] - was[name])
    if "scale" in changed:
        fields["scale"] = without_noise(dict(old)["scale"] * now["scale"] / was["scale"])
    if isinstance(old, Placement) and "stretch" in changed:
        fields["stretch"] = (np.multiply(old.stretch, now["stretch"]) / was["stretch"]).round(9).tolist()
    if isinstance(old, Placement) and changed & {"pitch_deg", "roll_deg"}:
        poses = pose_rows([old, Placement.model_construct(**was), Placement.model_construct(**now)])
        own, before, after = rotation_matrices(poses)
        fields |= angles_of(own @ before.T @ after)
    edited = {name: value for name, value in current if value != getattr(old, name)}
    return fields | {name: edited[name] for name in edited.keys() & {*_IDENTITY_FIELDS, *_FITTING_FIELDS}}
