"""Registers the commands that arrange the selection, and the one that replaces prefabs."""

from collections.abc import Callable, Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.arrange.replace_dialog import ReplaceDialog
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.selected import to_item_set
from pyrelago.world.edits.objects.aligning import AlignedEdge, align_items, distribute_items, face_items
from pyrelago.world.edits.objects.grounding import drop_items, stand_upright, tilt_items
from pyrelago.world.model.world import World

_ALIGNMENTS = {
    AlignedEdge.WEST: "Align west edges",
    AlignedEdge.EAST_WEST_MIDDLE: "Align middles, between west and east",
    AlignedEdge.EAST: "Align east edges",
    AlignedEdge.NORTH: "Align north edges",
    AlignedEdge.NORTH_SOUTH_MIDDLE: "Align centres, between north and south",
    AlignedEdge.SOUTH: "Align south edges",
}
_DISTRIBUTIONS = {
    "line": (None, "Distribute evenly along a line"),
    "east": (0, "Distribute evenly from west to east"),
    "south": (1, "Distribute evenly from north to south"),
}


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the Arrange menu."""
    session = editor.session
    arranging = partial(partial, _arrange, session)
    on_two = partial(Command, enabled=lambda: len(session.selection.items) > 1)
    on_three = partial(Command, enabled=lambda: len(session.selection.items) > 2)
    on_objects = partial(Command, enabled=lambda: session.selected_items.expanded.placements)
    align = [
        on_two(f"align.{alignment.name.lower()}", text, arranging("Align", align_items, alignment=alignment))
        for alignment, text in _ALIGNMENTS.items()
    ]
    align.append(on_two("align.facing", "Face as the last selected does", partial(_face, session)))
    distribute = [
        on_three(f"distribute.{name}", text, arranging("Distribute", distribute_items, axis=axis))
        for name, (axis, text) in _DISTRIBUTIONS.items()
    ]
    fit = [
        Command(
            "drop",
            "Drop to the ground, or onto what is under it",
            arranging("Drop", drop_items),
            ("Shift+PgDown",),
            enabled=lambda: (
                session.selected_items.expanded.placements
                or session.selected_items.items.markers
                or session.selected_items.items.groups
            ),
        ),
        on_objects("tilt", "Tilt to the slope", arranging("Tilt", tilt_items)),
        on_objects("upright", "Stand upright", arranging("Straighten", stand_upright)),
    ]
    replace = Command(
        "replace",
        "Replace a prefab with another…",
        lambda: ReplaceDialog(editor),
        enabled=lambda: session.island.objects.count,
    )
    for order, commands in ((24, fit), (30, align), (40, distribute), (50, [replace])):
        yield MenuSection("Objects/Arrange", commands, order, in_context_menu=True)


def _arrange(session: Session, verb: str, change: Callable[..., World], **options: object) -> None:
    """Arrange the selection as one undo step, on a worker if it is slow."""
    items = session.selected_items.items
    session.slow_edits.run(
        f"{verb} {session.selected_items.noun}",
        lambda world, progress: change(world, items, progress=progress, **options),
    )


def _face(session: Session) -> None:
    leader = to_item_set(session.selection.items[-1:], session.island, session.scenario)
    _arrange(session, "Turn", face_items, leader=leader)
