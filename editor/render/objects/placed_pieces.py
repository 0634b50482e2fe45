"""Keeping the instance rows of an island's objects in step with the scene, at the cost of what changes."""

import numpy as np

from pyrelago.editor.render.objects.piece_instances import GROUND, SELECTED, SHOWN, TINT, PieceInstances
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import changed_parts
from pyrelago.world.objects.poses import EAST, SOUTH
from pyrelago.world.terrain.surface import heights_at


class PlacedPieces:
    """The `PieceInstances` of an island's objects, for as long as those only move, burn, hide or are selected."""

    def __init__(self, scene: Scene) -> None:
        parts = scene.parts
        self.pieces = PieceInstances(parts, parts.ground_heights_m(scene.ground))
        self.landings_s = np.zeros(0)
        """When each object that falls is halfway down, in order."""
        self._objects = parts.source
        self._prefabs = parts.prefabs
        self._ground = _ground_key(scene)
        self._outcomes: Array | None = None
        self._affected = np.zeros(0, np.intp)
        self._tints: Array | None = None
        self._hidden: frozenset[str] = frozenset()
        self._demolished: frozenset[str] = frozenset()
        self._selected: frozenset[str] = frozenset()

    def can_follow(self, scene: Scene) -> bool:
        """Return whether a scene has the same parts in the same rows."""
        return scene.prefabs is self._prefabs and scene.island.objects.shares_layout_with(self._objects)

    def follow(self, scene: Scene) -> bool:
        """Rewrite the rows that a scene changes, and return whether the shadows may have changed with them."""
        self._follow_selection(scene)
        self._follow_tints(scene)
        steps = self._follow_poses, self._follow_ground, self._follow_fire, self._follow_hiding
        return sum(step(scene) for step in steps) > 0

    def _follow_poses(self, scene: Scene) -> bool:
        objects = scene.island.objects
        changed = objects is not self._objects and objects.changed_since(self._objects)
        self._objects = objects
        if changed:
            parts, indices = changed_parts(objects, scene.prefabs, changed)
            self.pieces.place(indices, parts, parts.ground_heights_m(scene.ground))
        return bool(changed)

    def _follow_ground(self, scene: Scene) -> bool:
        if (ground := _ground_key(scene)) == self._ground or not self._objects.count:
            return False
        self._ground = ground
        poses = self._objects.poses
        placements = scene.part_layout.objects["placement"]
        ground_m = heights_at(scene.ground, poses[:, EAST], poses[:, SOUTH])[placements]
        return self.pieces.set_values(np.arange(len(placements)), GROUND, ground_m)

    def _follow_fire(self, scene: Scene) -> bool:
        outcomes = scene.outcomes
        if outcomes is self._outcomes:
            return False
        affected = np.zeros(0, np.intp)
        self.landings_s = np.zeros(0)
        if scene.fire and outcomes is not None:
            affected = scene.fire.burn.events.affected
            self.landings_s = np.sort(outcomes["fell_s"][affected]) + scene.fire_settings.fall_s / 2
        changed = self.pieces.set_outcomes(np.union1d(self._affected, affected), outcomes)
        self._outcomes = outcomes
        self._affected = affected
        return changed

    def _follow_tints(self, scene: Scene) -> None:
        tint = scene.tint
        tints = tint.objects if tint and tint.parts.has_layout_of(self._objects, self._prefabs) else None
        if tints is not self._tints:
            self._tints = tints
            self.pieces.set_values(np.arange(len(scene.part_layout)), TINT, np.inf if tints is None else tints)

    def _follow_hiding(self, scene: Scene) -> bool:
        """Objects that the designer has hidden, and those that a linked game has removed, keep their rows."""
        hidden = scene.hidden.placements
        demolished = scene.entities.demolished if scene.entities else frozenset()
        changed = _difference(hidden, self._hidden) | _difference(demolished, self._demolished)
        self._hidden = hidden
        self._demolished = demolished
        if changed:
            shown = changed - hidden - demolished
            self._set_flag(scene, SHOWN, shown, changed - shown)
        return bool(changed)

    def _follow_selection(self, scene: Scene) -> None:
        selected = scene.selection.placements
        if changed := _difference(selected, self._selected):
            self._set_flag(scene, SELECTED, changed & selected, changed - selected)
        self._selected = selected

    def _set_flag(self, scene: Scene, field: tuple[int, int], on: frozenset[str], off: frozenset[str]) -> None:
        indices = self._objects.indices
        for value, names in enumerate((off, on)):
            placements = [indices[name] for name in names if name in indices]
            self.pieces.set_values(scene.part_layout.objects_of(placements), field, value)


def _difference(new: frozenset[str], old: frozenset[str]) -> frozenset[str]:
    return frozenset() if new is old else new ^ old


def _ground_key(scene: Scene) -> object:
    """Return a value that changes whenever the heights that the main thread reads may have."""
    resident = scene.surroundings.resident
    return scene.island.height, resident.overview_cache.island.height, set(resident.region_values)
