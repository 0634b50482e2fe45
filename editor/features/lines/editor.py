"""The prefab that new lines are made of, and edits to the selected line."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.lines.overlays import LineSketch
from pyrelago.editor.features.lines.ring import ring_points
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import SelectedLine, SelectedObject
from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import numbered_name
from pyrelago.world.edits.objects.lines import break_line, put_line
from pyrelago.world.edits.objects.settling import settle_lines
from pyrelago.world.model.world import World
from pyrelago.world.objects.line_layout import usual_spacing_m
from pyrelago.world.objects.lines import LinePoint, ObjectLine

_FIRST_PREFAB = "fence"
_FENCE_SLENDERNESS = 3


def with_line_settled(world: World, progress: Progress, *, line: ObjectLine, island: str) -> World:
    """Return the world with a line on the true ground, and the plants under it cleared."""
    return settle_lines(put_line(world, line, island=island), [line.name], island=island, progress=progress)


class LineEditor(SelectionEditor):
    """Makes new lines, and edits the selected one."""

    panel = "inspect"
    ends_on_escape = True

    def __init__(self, session: Session) -> None:
        self._session = session
        self._selection = session.selection
        self._assets = session.extension(AssetChoice)
        self._prefab_id = _FIRST_PREFAB
        self._sketch: LineSketch | None = None
        self._assets.prefab_chosen.connect(self._follow_assets)

    @property
    def prefab(self) -> Prefab:
        """The prefab that the next line is made of."""
        return self._assets.prefabs.by_id.get(self._prefab_id) or self._assets.prefabs[_FIRST_PREFAB]

    @property
    @override
    def selected(self) -> ObjectLine | None:
        selected = self._selection.selected
        return self._session.island.line(selected.name) if isinstance(selected, SelectedLine) else None

    @property
    def point(self) -> int | None:
        """The index of the selected line's active point, or None. If an undo has removed it, the last one is."""
        selected = self._selection.selected
        line = self.selected
        if line and isinstance(selected, SelectedLine) and selected.point is not None:
            return min(selected.point, len(line.points) - 1)
        return None

    @property
    def span(self) -> int | None:
        """The index of the span that starts at the active point, or None if none does."""
        return self.point if self.selected and self.point in range(self.selected.span_count) else None

    @property
    def is_corner(self) -> bool:
        """Whether the active point is a sharp corner."""
        return self.selected is not None and self.point in self.selected.corners

    @property
    def is_gap(self) -> bool:
        """Whether the line is open from the active point to the next."""
        return self.selected is not None and self.span in self.selected.gaps

    def pickable_lines(self) -> list[ObjectLine]:
        """Return the island's lines that are neither hidden nor locked."""
        items = self._session.selected_items
        barred = items.hidden.things | items.locked.things
        return [line for line in self._session.island.lines if SelectedLine(line.name) not in barred]

    def select(self, name: str, point: int | None = None) -> None:
        """Select a line by name, and optionally one of its points."""
        self._selection.select(SelectedLine(name, point))

    def show_sketch(self, sketch: LineSketch | None) -> None:
        """Draw a curve that is not laid yet, or with None stop drawing it."""
        if sketch != self._sketch:
            self._sketch = sketch
            self._session.view_changed.emit()

    @override
    def amend_scene(self, scene: Scene) -> Scene:
        return scene.with_data(self._sketch) if self._sketch else scene

    def new_line(self, points: Sequence[LinePoint]) -> ObjectLine:
        """Return a line that is not in the world yet, with the spacing and scale of the last one of its prefab."""
        island = self._session.island
        prefab = self.prefab
        taken = {*(item.name for item in (*island.lines, *island.markers)), *island.objects.indices}
        last = next((line for line in reversed(island.lines) if line.prefab == prefab.id), None)
        return ObjectLine.create(
            name=numbered_name(f"{prefab.id}-line", taken),
            id=random_id(),
            prefab=prefab.id,
            points=points,
            spacing_m=last.spacing_m if last else usual_spacing_m(prefab),
            scale=last.scale if last else 1,
        )

    def put(
        self, label: str, line: ObjectLine, group: object = None, then: Callable[[], object] = lambda: None
    ) -> None:
        """Lay a line as one undo step, and then call `then`. Edits of one line with the same `group` share a step."""
        change = partial(with_line_settled, line=line, island=self._session.island.name)
        self._session.slow_edits.run(label, change, group and (line.id, group), then)

    def edit(self, group: object = None, **changes: object) -> None:
        """Change the selected line's fields."""
        if line := self.selected:
            self.put("Edit line", line.replace(**changes), group)

    def set_prefab(self, id: str) -> None:
        """Make the selected line of another prefab. Unless it has a spacing of its own, it takes that prefab's."""
        if line := self.selected:
            prefabs = self._assets.prefabs
            is_usual = line.spacing_m == usual_spacing_m(prefabs[line.prefab])
            self.edit(prefab=id, spacing_m=usual_spacing_m(prefabs[id]) if is_usual else line.spacing_m)

    def rename(self, name: str) -> None:
        """Rename the selected line, and with it its pieces."""
        session = self._session
        if old := self.selected:
            new = old.replace(name=name)
            island = session.island.name

            def follow() -> None:
                session.selected_items.follow_rename(SelectedLine(old.name), SelectedLine(new.name))
                self.select(new.name)

            session.slow_edits.run(
                "Rename line", lambda world, _: put_line(world, new, island=island, replacing=old.name), then=follow
            )

    def toggle_corner(self) -> None:
        """Make the active point a sharp corner, or smooth again."""
        if self.selected and self.point is not None:
            label = "Smooth a corner" if self.is_corner else "Make a corner"
            self.put(label, self.selected.with_corner_toggled(self.point))

    def toggle_gap(self) -> None:
        """Open the line from the active point to the next, or fill that gap."""
        if self.selected and self.span is not None:
            self.put("Fill a gap" if self.is_gap else "Make a gap", self.selected.with_gap_toggled(self.span))

    def remove_point(self) -> None:
        """Remove the active point, and with the last one the line."""
        line = self.selected
        if not line or self.point is None:
            return
        if len(line.points) == 1:
            self.remove()
        else:
            self.put("Remove a point", line.without_point(self.point), then=partial(self.select, line.name))

    @override
    def remove(self) -> None:
        self._session.selected_items.remove()

    def ring_selection(self) -> None:
        """Draw a closed line round the selected things, and select it."""
        if items := self._session.selected_items.items:
            points = ring_points(self._session.world, items)
            line = self.new_line(points).replace(closed=True, corners=list(range(len(points))))
            self.put(f"Ring {self._session.selected_items.noun}", line, then=partial(self.select, line.name))

    def break_selected(self) -> None:
        """Turn the selected lines into loose objects, and select those in their place."""
        session = self._session
        before = session.island
        world = session.world
        for name in session.selected_items.items.lines:
            world = break_line(world, name, island=before.name, warn=session.selected_items.warned.emit)
        session.document.edit("Break up line", world)
        others = [item for item in self._selection.items if not isinstance(item, SelectedLine)]
        loose = [SelectedObject(name) for name in session.island.objects.indices if name not in before.objects.indices]
        self._selection.select_many([*others, *loose])

    def _follow_assets(self, prefab: Prefab) -> None:
        """Take any prop that is chosen for the Line tool. One that is chosen for another must look like a fence."""
        across_m, along_m = sorted(np.ptp(prefab.bounds, axis=0)[::2])
        if self._session.view_options.handles == "lines" or along_m >= _FENCE_SLENDERNESS * across_m:
            self._prefab_id = prefab.id
