"""The preview in which the ground's fire is spread on the GPU, and read back part by part as the burn map."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.gpu_burn_map import GpuBurnMap, SpreadReadback
from pyrelago.editor.scene.scene import Scene
from pyrelago.fire.presentation.drawing.spread_maps import SpreadMaps
from pyrelago.streaming.background_value import BackgroundValue


class GpuSpread(Extension):
    """Has the GPU spread the ground's fire, and collects the arrival times that are read back from it."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self.on = False
        self.burn_map: GpuBurnMap | None = None
        self._maps: BackgroundValue[SpreadMaps] = BackgroundValue(session.workers)
        self._maps.changed.connect(self._on_maps_built)
        self.changed.connect(session.view_changed.emit)

    def toggle(self) -> None:
        """Switch spreading on the GPU on or off."""
        self.on = not self.on
        self.on_fire_changed()
        self.changed.emit()

    def on_fire_changed(self) -> None:
        """Start again from the new fire's seeds, once the solver has found them all."""
        fire = self._session.solved_fire
        if self.on and fire and fire.burn.solved_to_s == np.inf and fire.burn.events.seeds.size:
            self._maps.request(
                fire.burn.events, lambda old, progress: SpreadMaps.build(fire.burn, fire.conditions, fire.flow)
            )
        else:
            self._maps.set(None, None)
            self.burn_map = None

    def amend_scene(self, scene: Scene) -> Scene:
        """Show the GPU's burn map in place of the solver's."""
        return replace(scene, gpu_burn_map=self.burn_map) if self.burn_map else scene

    def status_text(self, time_s: float) -> str:
        """Return a line about the GPU's progress, or about how far it differs from the solver at a time."""
        burn_map = self.burn_map
        if not burn_map:
            return "Waiting for the solver's seeds." if self.on else ""
        if burn_map.whole_to_s < time_s:
            return f"Catching up with the playhead: {max(burn_map.whole_to_s, 0) / max(time_s, 1):.0%}"
        depth_m, width_m = np.multiply(burn_map.maps.rect.shape, burn_map.arrival.grid.spacing_m)
        text = (
            f"Over {width_m:,.0f} × {depth_m:,.0f} m, it differs from the solver by {burn_map.difference(time_s):.1%}."
        )
        if burn_map.maps.solved_outside.regions:
            text += " Fire beyond that is the solver's."
        return text

    def receive(self, part: SpreadReadback) -> None:
        """Write one part that was read back from the GPU into the burn map."""
        if self.burn_map and self.burn_map.maps is part.maps:
            top = part.maps.rect.top + part.rect.top
            left = part.maps.rect.left + part.rect.left
            arrival = self.burn_map.arrival.write(part.times_s, top, left)
            self.burn_map = replace(self.burn_map, arrival=arrival, whole_to_s=part.whole_to_s)
            self.changed.emit()

    def _on_maps_built(self) -> None:
        if maps := self._maps.value:
            self.burn_map = GpuBurnMap(maps, maps.solved_outside)
            self.changed.emit()
