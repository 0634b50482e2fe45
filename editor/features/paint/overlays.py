"""The overlays that show the painted layers: materials, flammability and wind."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.colour_ramps import WIND_SCALE_M_S
from pyrelago.editor.scene.drawables import Legend
from pyrelago.editor.scene.scene import Overlay, Scene, ShaderOverlay

_MAX_SWATCHES = 20
_FLAMMABILITY = Legend("Flammability", scale="flammability", labels=("0", "0.5", "1"))
_WIND = Legend("Wind", scale="wind", labels=("0", f"{WIND_SCALE_M_S / 2:g}", f"{WIND_SCALE_M_S:g} m/s"))


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register an overlay for each painted layer."""
    overlay = partial(Overlay, button_group=0, hides_plants=True)
    yield overlay(ShaderOverlay.MATERIAL, "Material", "1", "mdi6.texture-box", 10, legends=_material_legend)
    yield overlay(
        ShaderOverlay.FLAMMABILITY, "Flammability", "2", "mdi6.thermometer", 20, legends=lambda scene: [_FLAMMABILITY]
    )
    yield overlay(ShaderOverlay.WIND, "Wind", "3", "mdi6.tailwind", 30, legends=lambda scene: [_WIND])


def _material_legend(scene: Scene) -> Iterator[Legend]:
    more = len(scene.palette) - _MAX_SWATCHES
    title = f"Material ({more} more in the palette)" if more > 0 else "Material"
    yield Legend(title, tuple((material.name, material.colour) for material in scene.palette[:_MAX_SWATCHES]))
