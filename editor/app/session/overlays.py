"""Collecting the overlays that plug-ins register."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from pyrelago.editor.registry.discovery import Plugin
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.drawables import Label, Legend
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.world.core.arrays import Array


def registered_overlays() -> tuple[Overlay, ...]:
    """Return every enabled plug-in's overlays, in their order."""
    collected = plugin_registry().collect("pyrelago_overlays", Overlay)
    overlays = [overlay if plugin.is_built_in else _guarded(plugin, overlay) for plugin, overlay in collected]
    return tuple(sorted(overlays, key=lambda overlay: overlay.order))


def _guarded(plugin: Plugin, overlay: Overlay) -> Overlay:
    """Return an outside overlay whose errors disable its plug-in, and do not break the frame that is being drawn."""

    def line_rows(source: Callable[[Scene], Iterable[Array]], scene: Scene) -> list[Array]:
        return [np.concatenate([lines.NO_ROWS, *source(scene)])]

    def flag_rows(scene: Scene) -> list[Array]:
        return [np.concatenate([lines.NO_FLAGS, *overlay.flags(scene)])]

    def labels(scene: Scene) -> list[Label]:
        given = (Label(*label) for label in overlay.labels(scene))
        return [Label(float(x), float(z), float(lift_m), str(text), float(px)) for x, z, lift_m, text, px in given]

    def legends(scene: Scene) -> list[Legend]:
        return [Legend(*legend) for legend in overlay.legends(scene)]

    registry = plugin_registry()
    return replace(
        overlay,
        lines=registry.guard(partial(line_rows, overlay.lines), [], plugin),
        floating_lines=registry.guard(partial(line_rows, overlay.floating_lines), [], plugin),
        flags=registry.guard(flag_rows, [], plugin),
        labels=registry.guard(labels, [], plugin),
        legends=registry.guard(legends, [], plugin),
        tint=overlay.tint and registry.guard(overlay.tint, None, plugin),
        readout=overlay.readout and registry.guard(overlay.readout, "", plugin),
    )
