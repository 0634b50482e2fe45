"""How the designer has chosen to look at the world. None of it is part of the document."""

from psygnal import Signal

from pyrelago.editor.scene.scenery.daylight import DEFAULT_HOUR


class ViewOptions:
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
        return overlay in self.overlays

    def show_overlay(self, overlay: str, shown: bool) -> None:
        self.overlays = self.overlays | {overlay} if shown else self.overlays - {overlay}
        self.changed.emit()

    def toggle_overlay(self, overlay: str) -> None:
        self.show_overlay(overlay, not self.shows(overlay))

    def toggle_plants(self) -> None:
        self.plants = not self.plants
        self.changed.emit()

    def toggle_always_animate(self) -> None:
        self.always_animate = not self.always_animate
        self.changed.emit()

    def set_game_view(self, game: bool) -> None:
        self.game_view = game
        self.changed.emit()

    def toggle_smoke(self) -> None:
        self.smoke = not self.smoke
        self.changed.emit()

    def set_handles(self, handles: str) -> None:
        """Say which kind of line has draggable corners, or with "" that none has."""
        self.handles = handles
        self.changed.emit()

    def set_marker(self, marker: tuple[float, float] | None) -> None:
        self.marker = marker
        self.changed.emit()

    def set_hour(self, hour: float) -> None:
        self.hour = hour
        self.changed.emit()

    def shift_hour(self, hours: float) -> None:
        self.set_hour((self.hour + hours) % 24)

    def tick(self, elapsed_s: float) -> None:
        """The clock starts again every hour, before a shader's floats grow too coarse for it."""
        self.clock_s = (self.clock_s + elapsed_s) % 3600
        self.changed.emit()
