"""The tools that draw and reshape rivers and lakes."""

from itertools import takewhile

from typing_extensions import override

from pyrelago.editor.features.modifiers.tools.spline import SplineTool
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds.lake import Lake
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.modifiers.kinds.river import River


class RiverTool(SplineTool):
    """Draws rivers point by point, from either end, and reshapes them."""

    record = River
    label = "River"
    icon = "mdi6.waves-arrow-right"
    key = "Ctrl+Shift+J"
    order = 26
    hint = "Click out its course from either end; Esc ends it. Drag a point, or its line. Ctrl-click removes a point."


class LakeTool(SplineTool):
    """Draws the shores of lakes point by point, and reshapes them."""

    record = Lake
    label = "Lake"
    icon = "mdi6.waves"
    key = "Ctrl+Shift+K"
    order = 27
    hint = "Click out three or more points round its shore; Esc ends it. Drag a point. Ctrl-click removes one."

    @override
    def prepared(self, world: World, modifier: Modifier) -> tuple[World, Modifier]:
        """A river meets the lakes below it in the list, so a new lake goes under those that are near the top."""
        world, lake = super().prepared(world, modifier)
        island = world.island_with_id(self.session.island.id)
        modifiers = list(island.stack.modifiers)
        on_top = takewhile(
            lambda index: isinstance(modifiers[index], River | Lake | Pathway | Pad), reversed(range(len(modifiers)))
        )
        modifiers.insert(
            min((index for index in on_top if isinstance(modifiers[index], River)), default=len(modifiers)), lake
        )
        stack = island.stack.with_modifiers(modifiers)
        stack.check_list()
        return world.with_island(island.with_stack(stack)), lake
