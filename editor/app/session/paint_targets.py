"""Which named layer the brushes paint on, and what hid the last stroke on the base."""

from __future__ import annotations

import weakref

from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.layer import LayerKind
from pyrelago.world.edits.brushes.named_layers import (
    LAYER_TYPES,
    NamedLayer,
    brush_target,
    layers_for,
    new_layer,
)
from pyrelago.world.edits.brushes.stroke import BrushTarget
from pyrelago.world.edits.modifiers import put_modifier
from pyrelago.world.modifiers.core.ground import HOLES, Ground
from pyrelago.world.modifiers.core.modifier import Modifier


class PaintTargets(Extension):
    """The chosen layer of each type on each island. Selecting a layer chooses it, and it stays chosen afterwards."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._chosen_ids: dict[tuple[str, type], str] = {}
        self._erasing: set[type] = set()
        self._hidden: tuple[weakref.ref[Ground], str] | None = None
        session.opened.connect(self._reset)
        session.selection.changed.connect(self._follow_selection)

    def layer_for(self, kind: LayerKind) -> NamedLayer | None:
        """Return the layer that a kind of paint goes on, or None for the base. Holes go on their top one by default."""
        island = self._session.island
        layers = layers_for(island, kind)
        chosen = (layer for layer in layers if layer.id == self._chosen_ids.get((island.id, type(layer))))
        return next(chosen, layers[-1] if layers and kind is HOLES else None)

    def target_for(self, kind: LayerKind) -> BrushTarget:
        """Return what a stroke with a kind of paint would change now."""
        return brush_target(self._session.island, kind, self.layer_for(kind))

    def choose(self, kind: LayerKind, layer_id: str) -> None:
        """Have a kind of paint go on a layer, or with "" on the base."""
        self._choose(LAYER_TYPES[kind], layer_id)

    def add_layer(self, kind: LayerKind) -> None:
        """Put an empty layer for a kind of paint on top, as an undo step, and choose it."""
        session = self._session
        layer = new_layer(session.island, kind, random_id())
        session.document.edit(f"Add {layer.noun}", put_modifier(session.world, layer, island=session.island.name))
        self.choose(kind, layer.id)

    def is_erasing(self, kind: LayerKind) -> bool:
        """Return whether a kind of paint is to be taken off its layer."""
        return type(self.layer_for(kind)) in self._erasing

    def set_erasing(self, kind: LayerKind, erasing: bool) -> None:
        """Have strokes take a kind of paint off its layer, or put it on."""
        self._erasing = self._erasing | {LAYER_TYPES[kind]} if erasing else self._erasing - {LAYER_TYPES[kind]}
        self.changed.emit()

    def note_hidden(self, modifier: Modifier | None) -> None:
        """Note the modifier that hides part of the stroke that has just been painted on the base, if any."""
        advice = "To paint over it, choose “New layer” under “Paint on”."
        text = f"The {modifier.noun} “{modifier.name}” hides part of that stroke. {advice}" if modifier else ""
        self._hidden = weakref.ref(self._session.island.base), text

    def hidden_note(self, kind: LayerKind) -> str:
        """Return what hid the last stroke and how to paint over it, until the base changes or a layer is chosen."""
        is_current = self._hidden and self._hidden[0]() is self._session.island.base and not self.layer_for(kind)
        return self._hidden[1] if self._hidden and is_current else ""

    def _choose(self, layer_type: type, layer_id: str) -> None:
        key = self._session.island.id, layer_type
        if self._chosen_ids.get(key) != layer_id:
            self._chosen_ids[key] = layer_id
            self._erasing.discard(layer_type)
            self.changed.emit()

    def _follow_selection(self) -> None:
        if isinstance(selected := self._session.selection.selected, SelectedModifier):
            layer = self._session.island.stack.by_name.get(selected.name)
            if isinstance(layer, NamedLayer):
                self._choose(type(layer), layer.id)

    def _reset(self) -> None:
        self._chosen_ids = {}
        self._erasing = set()
        self.changed.emit()
