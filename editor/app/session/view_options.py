"""How the designer has chosen to look at the world. None of it is part of the document."""

from psygnal import Signal

from pyrelago.editor.scene.scenery.daylight import DEFAULT_HOUR


class ViewOptions:
    """The viewport's display settings: overlays, time of day, game view and what is drawn."""

    changed = Signal()

    def __init__(self) -> None:
        self.overlays: frozenset[str] = frozenset()
        self.hour = DEFAULT_HOUR
        self.plants = True
        self.always_animate = False
        """Whether the sea, the plants and the flames move even while nothing else does."""
        self.clock_s = 0.0
        self.game_view = False
        self.smoke = True
        self.handles = ""
        self.marker: tuple[float, float] | None = None

    def shows(self, overlay: str) -> bool:
        """Return whether an overlay is on."""
        return overlay in self.overlays

    def show_overlay(self, overlay: str, shown: bool) -> None:
        """Switch an overlay on or off."""
        self.overlays = self.overlays | {overlay} if shown else self.overlays - {overlay}
        self.changed.emit()

    def toggle_overlay(self, overlay: str) -> None:
        """Switch an overlay on if it is off, and off if it is on."""
        self.show_overlay(overlay, not self.shows(overlay))

    def toggle_plants(self) -> None:
        """Show or hide the plants."""
        self.plants = not self.plants
        self.changed.emit()

    def toggle_always_animate(self) -> None:
        """Switch whether the sea, plants and flames move while the fire is paused."""
        self.always_animate = not self.always_animate
        self.changed.emit()

    def set_game_view(self, game: bool) -> None:
        """Switch between the game view and the design view."""
        self.game_view = game
        self.changed.emit()

    def toggle_smoke(self) -> None:
        """Show or hide the smoke."""
        self.smoke = not self.smoke
        self.changed.emit()

    def set_handles(self, handles: str) -> None:
        """Say which kind of line has draggable corners, or with "" that none has."""
        self.handles = handles
        self.changed.emit()

    def set_marker(self, marker: tuple[float, float] | None) -> None:
        """Put the marker at an x and z, or with None remove it."""
        self.marker = marker
        self.changed.emit()

    def set_hour(self, hour: float) -> None:
        """Set the time of day, from 0 to 24."""
        self.hour = hour
        self.changed.emit()

    def shift_hour(self, hours: float) -> None:
        """Move the time of day, wrapping at midnight."""
        self.set_hour((self.hour + hours) % 24)

    def tick(self, elapsed_s: float) -> None:
        """Advance the animation clock. It wraps every hour, before a shader's floats grow too coarse for it."""
        self.clock_s = (self.clock_s + elapsed_s) % 3600
        self.changed.emit()
