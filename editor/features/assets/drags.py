"""Dragging an asset from the browser into the level."""

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import CarryDrag, Pointer, Tool
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.features.assets.catalogue import CatalogueEntry
from pyrelago.editor.scene.drawables import BrushRing, PlacementPreview
from pyrelago.world.edits.single_plants import add_plant
from pyrelago.world.model.species import with_species
from pyrelago.world.terrain.surface import SEA_LEVEL_M, height_at

_RING_PX = 14


def begin_drag(session: Session, toolbox: Toolbox, entry: CatalogueEntry) -> CarryDrag | None:
    """Return the drag of an asset, or None if no tool places its kind. The current tool stays as it is."""
    if entry.asset.plant:
        return PlantDrag(session, entry)
    if tool := next((tool for tool in toolbox.tools if tool.places_assemblies), None):
        session.extension(AssetChoice).choose(entry.asset)
        return PropDrag(tool, entry.name)
    return None


class PropDrag:
    """Carries a prefab or an assembly, which is placed as a click of the building tool would place it."""

    ring: BrushRing | None = None

    def __init__(self, tool: Tool, name: str) -> None:
        self._tool = tool
        self._name = name
        self._pointer: Pointer | None = None
        self.preview: PlacementPreview | None = None
        self.leave()

    def update(self, pointer: Pointer) -> None:
        """Show it under the mouse, if it can stand there."""
        self.leave()
        self.preview = self._tool.placement_preview(pointer)
        if self.preview:
            self._pointer = pointer
            self.status = f"Let go to place {self._name}. Esc cancels."

    def leave(self) -> None:
        """Show nothing."""
        self._pointer = None
        self.preview = None
        self.status = f"Drag {self._name} onto the island."

    def end(self) -> None:
        """Place it where it was shown."""
        if self._pointer and (drag := self._tool.press(self._pointer)):
            drag.end()

    def cancel(self) -> None:
        """Do nothing, since nothing has been placed."""


class PlantDrag:
    """Carries one plant, which already stands under the mouse, in a draft."""

    preview: PlacementPreview | None = None

    def __init__(self, session: Session, entry: CatalogueEntry) -> None:
        self._session = session
        self._entry = entry
        self._draft = session.document.begin(f"Plant {entry.name}")
        self._with_species = with_species(self._draft.before, entry.asset.id)[0]
        self.ring: BrushRing | None = None
        self.end = self._draft.commit
        self.cancel = self._draft.cancel
        self.leave()

    def update(self, pointer: Pointer) -> None:
        """Stand it under the mouse, if that is dry land."""
        place = pointer.world_position
        if not (place and pointer.island_position and height_at(pointer.ground, *place) > SEA_LEVEL_M):
            self.leave()
            return
        if pointer.ground.water_depth_m(*place) or pointer.ground.is_hole(*place):
            self.leave()
            return
        island_id = self._session.island.id
        self._draft.update(add_plant(self._with_species, island_id, self._entry.asset.id, *pointer.island_position))
        self.ring = BrushRing(*place, _RING_PX * pointer.pixel_m, 0, shrinks_plants=False)
        self.status = f"Let go to plant {self._entry.name}. Esc cancels."

    def leave(self) -> None:
        """Take it away again."""
        self._draft.update(self._draft.before)
        self.ring = None
        self.status = f"Drag {self._entry.name} onto dry land."
