"""A signal that an outside plug-in can connect to without putting the editor at risk."""

from collections.abc import Callable
from typing import Any

from psygnal import SignalInstance

from pyrelago.editor.registry.registry import plugin_registry


class GuardedSignal(SignalInstance):
    """A signal whose emission goes on when an outside plug-in's slot raises. That plug-in is disabled."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._guarded_slots: dict[object, Callable[..., object]] = {}

    def connect(self, slot: Any = None, **options: Any) -> Any:
        """Connect a slot, guarding it if it belongs to an outside plug-in."""
        guarded = plugin_registry().guard(slot, None)
        if guarded is not slot:
            self._guarded_slots[slot] = guarded
        super().connect(guarded, **options)
        return slot

    def disconnect(self, slot: Any = None, missing_ok: bool = True) -> None:
        """Disconnect a slot, guarded or not."""
        super().disconnect(self._guarded_slots.pop(slot, slot), missing_ok)
