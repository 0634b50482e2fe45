"""Registers the grid, which the renderer's own shaders draw."""

from collections.abc import Iterator

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.drawables import Legend
from pyrelago.editor.scene.scene import Overlay, Scene, ShaderOverlay


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the grid, with a button on the viewport's bar."""
    yield Overlay(ShaderOverlay.GRID, "Grid", order=900, button_group=9, legends=_legend)


def metres_text(metres: float) -> str:
    """Format a length or a coordinate, with no unit and no more decimals than it needs."""
    return f"{metres:z,.2f}".rstrip("0").rstrip(".")


def _legend(scene: Scene) -> Iterator[Legend]:
    """The top view needs none, since it has a scale bar."""
    if not scene.camera.orthographic:
        yield Legend(f"Grid: squares of {metres_text(scene.camera.grid_step_m)} m")
