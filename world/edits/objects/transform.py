"""Moving, turning, tilting and scaling any number of things as one body."""

import math
from collections.abc import Iterable, Iterator, Sequence
from operator import mul
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.record import Record
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.edits.modifiers import sketch_modifiers
from pyrelago.world.edits.objects.instances import edit_with_instances, whole_instances
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.lines import put_line
from pyrelago.world.edits.objects.markers import with_markers
from pyrelago.world.edits.objects.placing import change_objects, with_stacks_following
from pyrelago.world.edits.zones import put_zone
from pyrelago.world.model.attachments import detached, object_under
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier, Motion
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.placements import Placement, StandingItem
from pyrelago.world.objects.poses import angles_of, axis_rotations, pose_rows, rotation_matrices, without_noise
from pyrelago.world.scenario.rules import guard_name
from pyrelago.world.scenario.scenario import Ignition, Scenario
from pyrelago.world.terrain.surface import Terrain

Position = tuple[float, float]
_Distance = Annotated[float, Field(ge=-1e7, le=1e7)]
_Factor = Annotated[float, Field(gt=0, le=1e4)]


class Transform(Record):
    """A scale and a turn about a pivot, followed by a move. Tilts and stretches are about each object's own origin."""

    east_m: _Distance = 0.0
    south_m: _Distance = 0.0
    up_m: _Distance = 0.0
    turn_deg: float = 0.0
    scale: _Factor = 1.0
    about: tuple[_Distance, _Distance] | None = None
    """The pivot, east and south of the island's origin. With none, each thing turns and scales about its own middle."""
    tilt_deg: float = 0.0
    tilt_toward_deg: float = 0.0
    """The bearing toward which the tilt leans an upright object."""
    stretch: tuple[_Factor, _Factor, _Factor] = (1.0, 1.0, 1.0)

    def applied_to(self, positions: ArrayLike) -> list[Position]:
        """Return where one thing's positions, as rows of east and south on the island, are taken."""
        points = np.asarray(positions, float)
        pivot = points.mean(0) if self.about is None else np.array(self.about)
        turn = math.radians(self.turn_deg)
        matrix = self.scale * np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
        moved = pivot + (points - pivot) @ matrix + (self.east_m, self.south_m)
        return [(east_m, south_m) for east_m, south_m in (moved.round(9) + 0.0).tolist()]

    def applied_to_instance(self, instance: AssemblyInstance) -> AssemblyInstance:
        """Return an instance in the frame to which its members are taken. With no pivot they only move as one."""
        ((east_m, south_m),) = self.applied_to([(instance.east_m, instance.south_m)])
        moved = instance.replace(east_m=east_m, south_m=south_m, lift_m=without_noise(instance.lift_m + self.up_m))
        turn_deg = without_noise(instance.turn_deg + self.turn_deg) % 360
        scale = without_noise(instance.scale * self.scale)
        return moved.replace(turn_deg=turn_deg, scale=scale) if self.about else moved


def move_objects(
    world: World,
    names: Iterable[str],
    *,
    east_m: float = 0,
    south_m: float = 0,
    turn_deg: float = 0,
    scale: float = 1,
    about: Position | None = None,
    island: str | None = None,
) -> World:
    """Return the world with the named objects, lines, markers and groups moved as one body.

    They are scaled and turned clockwise about a point, by default their mean, and then moved.
    """
    transform = Transform.create(east_m=east_m, south_m=south_m, turn_deg=turn_deg, scale=scale, about=about)
    items = ItemSet.named(world.island(island), names)
    if not items:
        return world
    if about is None:
        transform = transform.replace(about=items.positions(world).mean(0).tolist())
    return with_lines_on_ground(transform_items(world, items, transform), world.island(island))


def transform_items(
    world: World, items: ItemSet, transform: Transform, ground: Terrain | None = None, progress: Progress = no_progress
) -> World:
    """Return the world with a set of things transformed, and with the lines laid again on ground that this changes."""
    island = world.island_with_id(items.island_id)
    world = drag_items(world, items, transform, ground)
    return with_lines_on_ground(world, island, progress) if items.shapes_ground(island) else world


def drag_items(world: World, items: ItemSet, transform: Transform, ground: Terrain | None = None) -> World:
    """Return the world with a set of things transformed, and other lines left as they are until the drag ends.

    A whole instance of an assembly changes alone. The other instances follow a change to some of its members.
    """
    island = world.island_with_id(items.island_id)
    items = items.with_members(island)
    whole = list(map(transform.applied_to_instance, whole_instances(island, items)))

    def edit(world: World, island: Island) -> World:
        return _transform_members(world, island, items, transform, ground)

    return edit_with_instances(world, island, edit, set(items.objects), whole, ground)


def _transform_members(
    world: World, island: Island, items: ItemSet, transform: Transform, ground: Terrain | None
) -> World:
    before = world
    if items.objects:
        placements = transformed_placements([island.objects.by_name[name] for name in items.objects], transform, island)
        world = change_objects(world, island, placements, ground=ground, rigid=transform.about is not None)
    if items.markers:
        world = _transform_markers(world, items, transform)
    for line in (line for line in island.lines if line.name in items.lines):
        points = _on_island(transform.applied_to(line.points), line.name, island)
        sizes = {"scale": line.scale * transform.scale, "spacing_m": line.spacing_m * transform.scale}
        world = put_line(world, line.replace(points=points, **sizes), island=island.name, ground=ground)
    world = with_stacks_following(world, island, items.lines, ground)
    for zone in (zone for zone in island.zones if zone.name in items.zones):
        points = _on_island(transform.applied_to(zone.points), zone.name, island)
        world = put_zone(world, zone.replace(points=points), island=island.name)
    if items.modifiers:
        moved = (_moved_modifier(island.stack.by_name[name], transform, island) for name in items.modifiers)
        world = sketch_modifiers(world, world.island_with_id(island.id), moved)
    if items.spots or items.guards or items.crowds:
        world = _transform_scenario(world, items, transform, before.scenario(items.scenario))
    return world


def _moved_modifier(modifier: Modifier, transform: Transform, island: Island) -> Modifier:
    def move(positions: ArrayLike) -> list[Position]:
        return _on_island(transform.applied_to(positions), modifier.name, island)

    return modifier.moved(Motion(move, transform.turn_deg, transform.scale, transform.up_m))


def _on_island(positions: list[Position], name: str, island: Island) -> list[Position]:
    width_m, depth_m = island.grid.extent_m
    for east_m, south_m in positions:
        if not (0 <= east_m <= width_m and 0 <= south_m <= depth_m):
            raise InputError(
                f"That would take {name!r} to ({east_m:g}, {south_m:g}), off its island, "
                f"which runs from (0, 0) to ({width_m:g}, {depth_m:g})."
            )
    return positions


def _standing_poses(items: Sequence[StandingItem], transform: Transform, island: Island) -> Iterator[dict[str, Any]]:
    """Yield the new position, lift and turn of each of some objects or markers."""
    positions = [(item.east_m, item.south_m) for item in items]
    moves = transform if transform.about else Transform(east_m=transform.east_m, south_m=transform.south_m)
    for item, position in zip(items, moves.applied_to(positions), strict=True):
        _on_island([position], item.name, island)
        yield {
            "east_m": position[0],
            "south_m": position[1],
            "lift_m": without_noise(item.lift_m + transform.up_m),
            "turn_deg": without_noise(item.turn_deg + transform.turn_deg),
        }


def transformed_placements(placements: list[Placement], transform: Transform, island: Island) -> list[Placement]:
    """Return some placements as a transform leaves them. Nothing follows them."""
    moved = []
    for placement, pose in zip(placements, _standing_poses(placements, transform, island), strict=True):
        pose["scale"] = without_noise(placement.scale * transform.scale)
        if transform.stretch != (1, 1, 1):
            pose["stretch"] = tuple(map(without_noise, map(mul, placement.stretch, transform.stretch)))
        moved.append(placement.replace(**pose))
    if not transform.tilt_deg:
        return moved
    heading = axis_rotations(0, 2, np.array([transform.tilt_toward_deg]))[0]
    tilt = heading @ axis_rotations(2, 1, np.array([transform.tilt_deg]))[0] @ heading.T
    rotations = tilt @ rotation_matrices(pose_rows(moved))
    return [placement.replace(**angles_of(rotation)) for placement, rotation in zip(moved, rotations, strict=True)]


def _transform_markers(world: World, items: ItemSet, transform: Transform) -> World:
    island = world.island_with_id(items.island_id)
    names = set(items.markers)
    chosen = [marker for marker in island.markers if marker.name in names]
    moved = {
        marker.name: marker.replace(**pose, size_m=without_noise(marker.size_m * transform.scale))
        for marker, pose in zip(chosen, _standing_poses(chosen, transform, island), strict=True)
    }
    return with_markers(world, island, (moved.get(marker.name, marker) for marker in island.markers))


def _transform_scenario(world: World, items: ItemSet, transform: Transform, before: Scenario) -> World:
    """An ignition on an object that has moved has followed it already. Any other leaves its object."""
    island = world.island_with_id(items.island_id)
    scenario = world.scenario(items.scenario)
    moved_objects = set(items.placement_names(island))

    def moved(positions: Sequence[Position], what: str) -> list[Position]:
        on_island = _on_island(transform.applied_to(np.subtract(positions, island.grid.origin)), what, island)
        return [(x, z) for x, z in np.add(on_island, island.grid.origin).tolist()]

    spots = list(scenario.spots)
    for index in items.spots:
        spot = spots[index]
        if isinstance(spot, Ignition):
            if spot != before.spots[index] or object_under(spot, island) in moved_objects:
                continue
            spot = detached(spot).replace(height_m=max(spot.height_m + transform.up_m, 0))
        (x, z), *far_end = moved([(x, z) for x, _, z in spot.ends], f"the {spot.kind}")
        spots[index] = spot.replace(x=x, z=z, to=next(iter(far_end), None), radius_m=spot.radius_m * transform.scale)
    guards = list(scenario.guards)
    for index in items.guards:
        guards[index] = guards[index].replace(route=moved(guards[index].route, guard_name(index)))
    crowds = list(scenario.crowds)
    for index in items.crowds:
        crowds[index] = crowds[index].replace(route=moved(crowds[index].route, f"the {crowds[index].kind}"))
    return world.with_scenario(scenario.with_spots(spots).replace(guards=guards, crowds=crowds))
