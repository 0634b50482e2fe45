"""The figure of walk mode, as a value."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from pyrelago.editor.scene.camera import Camera
from pyrelago.world.terrain.surface import Terrain, height_at

_BEHIND_M = 5.5
_SHOULDER_M = 1.75
_ASIDE_M = 0.6


@dataclass(frozen=True)
class Walker:
    """The position, heading and health of the player's figure in walk mode."""

    position: tuple[float, float]
    bearing_deg: float
    pitch_deg: float = 7.0
    """The bearing and the pitch are those of the camera behind the figure."""
    facing_deg: float = 0.0
    walked_m: float = 0.0
    """The distance walked since the figure last stood still."""
    health: float = 1.0

    @property
    def ahead(self) -> tuple[float, float]:
        """The east and south components of the level direction in which the camera looks."""
        return math.sin(math.radians(self.bearing_deg)), -math.cos(math.radians(self.bearing_deg))

    def camera(self, ground: Terrain) -> Camera:
        """Return the camera that looks over the figure's shoulder."""
        x, z = self.position
        east, south = self.ahead
        shoulder = x - _ASIDE_M * south, height_at(ground, x, z) + _SHOULDER_M, z + _ASIDE_M * east
        return Camera((0, 0, 0), self.bearing_deg, self.pitch_deg, _BEHIND_M).focused(np.array(shoulder))

    def turned(self, bearing_deg: float, pitch_deg: float) -> Walker:
        """Return the walker with its camera turned by these angles."""
        pitch_deg = min(max(self.pitch_deg + pitch_deg, -25), 70)
        return replace(self, bearing_deg=(self.bearing_deg + bearing_deg) % 360, pitch_deg=pitch_deg)
