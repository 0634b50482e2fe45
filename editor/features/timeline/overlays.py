"""The overlays of the fire's times: its arrival, and how that differs from a pinned fire's."""

from collections.abc import Iterator

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.colour_ramps import CHANGE_COLOURS, arrival_legend
from pyrelago.editor.scene.drawables import Legend, Tint
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.editor.scene.scene import Overlay, Scene, ShaderOverlay
from pyrelago.fire.analysis.difference import BurnDifference

DIFFERENCE_OVERLAY = "difference"


def _arrival_legend(scene: Scene) -> Iterator[Legend]:
    if not scene.tint:
        yield arrival_legend(scene.span_s)


def _difference_tint(scene: Scene) -> Tint | None:
    difference = scene.find(BurnDifference)
    return Tint(difference.ground, difference.objects, difference.burn.events.parts) if difference else None


def _difference_legend(scene: Scene) -> Iterator[Legend]:
    difference = scene.find(BurnDifference)
    if difference and scene.tint and scene.tint.ground is difference.ground:
        shift = clock_text(difference.scale_s)
        swatches = tuple(zip(("newly burnt", "spared"), CHANGE_COLOURS, strict=True))
        yield Legend("Against the pinned fire", swatches, "shift", (f"{shift} sooner", "same", f"{shift} later"))


DIFFERENCE = Overlay(
    DIFFERENCE_OVERLAY,
    "Difference",
    "9",
    "mdi6.set-left-right",
    order=90,
    button_group=0,
    hides_plants=True,
    legends=_difference_legend,
    tint=_difference_tint,
    needs_window=True,
)


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the arrival and the difference overlays."""
    yield Overlay(
        ShaderOverlay.ARRIVAL,
        "Arrival",
        "4",
        "mdi6.clock-outline",
        order=40,
        button_group=0,
        hides_plants=True,
        legends=_arrival_legend,
    )
    yield DIFFERENCE
