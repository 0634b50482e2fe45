"""The colours in which the picture, the overlay and the list show changes."""

from collections.abc import Iterable

from pyrelago.world.version_control.diff.change import ChangeAction, ChangeKind, WorldChange

_COLOURS = {
    "raised": "#ff9d2e",
    "lowered": "#4d8dff",
    "reshaped": "#b48cff",
    "paint": "#ff5fd2",
    "flammability": "#ffc9b0",
    "wind": "#b8f4ff",
    "added": "#45f07a",
    "removed": "#ff3b45",
    "moved": "#20dce0",
    "changed": "#ffe93d",
}


def change_swatch(change: WorldChange) -> tuple[str, str]:
    """Return the name under which a legend has a change, and its colour."""
    if change.kind in (ChangeKind.PAINT, ChangeKind.FLAMMABILITY, ChangeKind.WIND):
        name = change.kind.value
    else:
        name = change.action.value if change.action in _COLOURS else ChangeAction.CHANGED.value
    return name, _COLOURS[name]


def legend_swatches(changes: Iterable[WorldChange]) -> tuple[tuple[str, str], ...]:
    """Return the names and colours that these changes use, always in the same order."""
    used = set(map(change_swatch, changes))
    return tuple(swatch for swatch in _COLOURS.items() if swatch in used)
