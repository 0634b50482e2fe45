"""The tool that shows the risk map, and loads the run that burns a place soonest."""

from typing_extensions import override

from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.features.risk.overlays import RISK_OVERLAY
from pyrelago.editor.features.risk.risk_map import RiskMap
from pyrelago.world.core.errors import InputError


class RiskTool(Tool):
    """Shows the risk map, and loads the run that burns the clicked ground or object soonest."""

    label = "Risk"
    icon = "mdi6.dice-multiple-outline"
    key = "Shift+Y"
    hint = "Click the ground or an object to load the run that burns it soonest. Esc comes back to the map."
    overlay = RISK_OVERLAY
    panel = "risk"
    order = 51

    @override
    def press(self, pointer: Pointer) -> None:
        session = self.session
        risk = session.extension(RiskMap).risk
        scene = self.session.scene()
        hit = self.object_under(pointer)
        subject = risk.parts.index_of(scene.parts.id(hit.object)) if risk and scene and hit else pointer.cell
        if risk is None or subject is None:
            return
        if session.fire_driver:
            raise InputError("The linked game's fire is on show. Switch the live link off to load a run.")
        if (odds := risk.odds_for(subject)).seed is None:
            raise InputError(f"None of the {risk.runs:,} runs burns that.")
        session.show_run(odds.seed, odds.soonest_s)
