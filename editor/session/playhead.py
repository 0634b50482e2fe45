"""The moment of the fire that is shown, and the stretch of time that it moves in."""

from psygnal import Signal

from pyrelago.fire.area import AreaCurve

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200)
_SPANS_MIN = (1, 2, 3, 5, 8, 10, 15, 20, 30, 40, 50, 60, 80, 100, 120, 150, 180, 240, 300, 360, 480, 600)
_FIRST_SPAN_S = 600.0
_SHARE_IN_SPAN = 0.97
"""The last few cells can take far longer than all the rest, and would squeeze the story into a corner."""


def span_for(area: AreaCurve) -> float:
    """A round stretch of time that holds nearly all of a fire."""
    needed_s = area.time_of(_SHARE_IN_SPAN)
    return next(
        (60.0 * minutes for minutes in _SPANS_MIN if 60 * minutes >= needed_s), (needed_s // 36_000 + 1) * 36_000
    )


def clock_text(time_s: float) -> str:
    minutes, seconds = divmod(int(time_s), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


class Playhead:
    """It has no clock of its own: the window calls `tick`."""

    changed = Signal()

    def __init__(self) -> None:
        self.time_s = 0.0
        self.span_s = _FIRST_SPAN_S
        self.end_s = _FIRST_SPAN_S
        """Where playing stops: when the fire is out."""
        self.speed = 10
        self.playing = False
        self._zoomed_s: float | None = None

    @property
    def shown_s(self) -> float:
        """The stretch that the timeline shows: the designer's choice if there is one, and always the playhead."""
        shown_s = self._zoomed_s or self.span_s
        while shown_s < self.time_s:
            shown_s *= 1.5
        return shown_s

    def zoom(self, factor: float) -> None:
        self._zoomed_s = max(min(self.shown_s * factor, max(self.end_s, self.span_s)), self.time_s, 10.0)
        self.changed.emit()

    def scrub(self, time_s: float) -> None:
        self.playing = False
        self.seek(min(time_s, self.shown_s))

    def step(self, steps: int) -> None:
        """A step is what a second of playing covers."""
        self.playing = False
        self.seek(self.time_s + steps * self.speed)

    def reset(self) -> None:
        self._zoomed_s = None
        self.span_s = self.end_s = _FIRST_SPAN_S
        self.rewind()

    def seek(self, time_s: float) -> None:
        self.time_s = max(time_s, 0.0)
        self.changed.emit()

    def toggle(self) -> None:
        self.playing = not self.playing
        self.seek(0.0 if self.playing and self.time_s >= self.end_s else self.time_s)

    def rewind(self) -> None:
        self.playing = False
        self.seek(0.0)

    def set_speed(self, speed: int) -> None:
        self.speed = speed
        self.changed.emit()

    def shift_speed(self, steps: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)])

    def tick(self, elapsed_s: float) -> None:
        if self.playing:
            time_s = min(self.time_s + elapsed_s * self.speed, max(self.end_s, self.time_s))
            self.playing = time_s < self.end_s
            self.seek(time_s)

    def fit(self, area: AreaCurve) -> None:
        """Suit the span to a fire that is solved to its end. The playhead stays put."""
        if area.end_s:
            self.span_s, self.end_s = span_for(area), area.end_s
            self.changed.emit()
