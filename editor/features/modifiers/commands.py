"""Edits to the island's list of modifiers: adding, switching, reordering and baking."""

from collections.abc import Collection
from functools import partial

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import show_message
from pyrelago.editor.features.modifiers.editor import ModifierEditor
from pyrelago.editor.features.modifiers.tools.base import ModifierTool
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world.core.errors import Warn
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.baking import bake_modifier
from pyrelago.world.edits.modifiers import with_modifiers
from pyrelago.world.edits.objects.dependants import describe_broken_rules
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier

_MAX_NAMED = 8


class ListCommands:
    """Changes the list of the current island's modifiers. Each command is one undo step."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session

    @property
    def _listed(self) -> tuple[Modifier, ...]:
        return self._session.island.stack.modifiers

    @property
    def selected(self) -> list[Modifier]:
        """The selected modifiers, from the bottom up."""
        ids = {modifier.id for modifier in self._session.selected_items.modifiers}
        return [modifier for modifier in self._listed if modifier.id in ids] if ids else []

    def select(self, modifiers: Collection[Modifier]) -> None:
        """Select some modifiers alone. If any has a place, Select takes over from a tool that cannot move it."""
        toolbox = self._editor.toolbox
        things = [SelectedModifier(modifier.name) for modifier in modifiers]
        if any(one.positions for one in modifiers) and not (len(things) == 1 and toolbox.current.edits(things[0])):
            tool = next((tool for tool in toolbox.tools if tool.handles == "selection"), toolbox.current)
            if tool is not toolbox.current:
                toolbox.choose(tool)
        self._session.selection.select_many(things)

    def begin_drawing(self, kind: type[ModifierTool]) -> None:
        """Choose a kind's tool, with nothing selected, so that the next click starts a new one."""
        self._editor.toolbox.choose(self._editor.toolbox.tool(kind))
        self._session.selection.select(None)
        self._editor.viewport.widget.setFocus()
        self._editor.notify(f"Click on the island to start the new {kind.record.noun}.")

    def add_layer(self, kind: type[Modifier]) -> None:
        """Put an empty layer on top, and select it."""
        layer = kind.create(
            name=self._session.island.stack.unused_name(kind.model_fields["kind"].default), id=random_id()
        )
        select = partial(self._session.extension(ModifierEditor).select, layer.name)
        self._session.slow_edits.run(f"Add {kind.noun}", partial(self._with_list, [*self._listed, layer]), then=select)

    def switch(self, modifiers: Collection[Modifier], on: bool) -> None:
        """Switch some modifiers on or off."""
        changed = {one.id: one.replace(enabled=on) for one in modifiers if one.enabled != on}
        self._set_list(
            f"Switch {'on' if on else 'off'} {_noun(modifiers)}", [changed.get(one.id, one) for one in self._listed]
        )

    def toggle_selected(self) -> None:
        """Switch the selected modifiers off, or on if they are all off."""
        self.switch(self.selected, not any(modifier.enabled for modifier in self.selected))

    def move_selected_to(self, index: int) -> None:
        """Put the selected modifiers together, just above the first `index` modifiers of the list as it is now."""
        moved = self.selected
        ids = {modifier.id for modifier in moved}
        below, above = (
            [one for one in part if one.id not in ids] for part in (self._listed[:index], self._listed[index:])
        )
        self._set_list(f"Reorder {_noun(moved)}", [*below, *moved, *above])

    def can_step(self, step: int) -> bool:
        """Return whether `step_selected` would move anything."""
        ids = {modifier.id for modifier in self._session.selected_items.modifiers}
        return any(one.id not in ids for one in self._listed[::-step][: len(ids)])

    def step_selected(self, step: int) -> None:
        """Move each selected modifier one place up the list, or with -1 down, as far as there is room."""
        moved = self.selected
        ids = {modifier.id for modifier in moved}
        order = list(self._listed[::-step])
        for index in range(1, len(order)):
            if order[index].id in ids and order[index - 1].id not in ids:
                order[index - 1], order[index] = order[index], order[index - 1]
        self._set_list(f"Reorder {_noun(moved)}", order[::-step])

    def bake_selected(self) -> None:
        """Fold the selected modifiers into the base. If others must be baked with them, ask first."""
        session = self._session
        chosen = self.selected
        before = session.island
        label = f"Bake {_noun(chosen)}"

        def bake(warn: Warn, progress: Progress) -> World:
            world = session.world
            for modifier in chosen:
                if modifier.name in world.island(before.name).stack.by_name:
                    world = bake_modifier(world, modifier.name, island=before.name, progress=progress)
            return world

        def ask(world: World) -> None:
            left = {modifier.id for modifier in (*world.island_with_id(before.id).stack.modifiers, *chosen)}
            if others := [modifier.name for modifier in reversed(self._listed) if modifier.id not in left]:
                it = "it" if len(chosen) == 1 else "them"
                text = (
                    f"To keep the ground as it is, what lies under {it} must be baked with {it}:\n\n{_listing(others)}"
                )
                show_message(self._editor.window, label, text, {"&Bake them all": partial(record, world)})
            else:
                record(world)

        def record(world: World) -> None:
            gone = before.paths.by_name.keys() - world.island_with_id(before.id).paths.by_name.keys()
            self._editor.notify("\n".join(describe_broken_rules(session.world, before, gone.__contains__)))
            session.document.edit(label, world)
            session.selection.discard(SelectedModifier(modifier.name) for modifier in chosen)

        self._editor.world_tasks.make(label, bake, ask)

    def _set_list(self, label: str, modifiers: list[Modifier]) -> None:
        self._session.slow_edits.run(label, partial(self._with_list, modifiers))

    def _with_list(self, modifiers: list[Modifier], world: World, progress: Progress) -> World:
        return with_modifiers(world, world.island_with_id(self._session.island.id), modifiers, progress)


def _noun(modifiers: Collection[Modifier]) -> str:
    return next(iter(modifiers)).noun if len(modifiers) == 1 else f"{len(modifiers):,} modifiers"


def _listing(names: list[str]) -> str:
    rest = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
