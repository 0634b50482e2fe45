"""The moment of the fire that is shown, and the stretch of time that it moves in."""

import math
from collections.abc import Iterable

from psygnal import Signal

from pyrelago.editor.scene.formatting import DAY_S, HOUR_S
from pyrelago.fire.solver.kernels.ground_front import MAX_TIME_S

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
_SPANS_S = (
    *(60.0 * minutes for minutes in (0.5, 1, 2, 3, 5, 10, 15, 20, 30, 45, 60, 90)),
    *(float(HOUR_S * hours) for hours in (2, 3, 4, 6, 8, 12, 16, 20, 24, 36)),
    *(float(DAY_S * days) for days in (2, 3, 4, 6, 8, 10)),
)
_LONG_SPAN_STEP_S = 10 * DAY_S
_MAX_LEAD_S = 0.15
_OPENING_S = 1200.0
"""An island can take hours to burn out, but the level is played in the first minutes."""
_OPENING_PLAY_S = 60.0
"""The real time in which the first speed plays through the timeline's first length, at least."""


def round_span(time_s: float) -> float:
    """Return the shortest round length for the timeline that reaches a time."""
    return next(
        (span_s for span_s in _SPANS_S if span_s >= time_s), -(-time_s // _LONG_SPAN_STEP_S) * _LONG_SPAN_STEP_S
    )


def initial_span(end_s: float, time_s: float = 0.0) -> float:
    """Return the timeline's first length, for a fire that is out at `end_s`."""
    return round_span(max(min(end_s or _OPENING_S, _opening_s(end_s)), time_s))


def _opening_s(end_s: float) -> float:
    """Return the most that the timeline opens on. A fire of days has hardly begun after 20 minutes, and gets more."""
    return _OPENING_S * max(end_s / DAY_S, 1) if end_s < math.inf else _OPENING_S


def _initial_speed(end_s: float) -> int:
    return max(speed for speed in SPEEDS if speed * _OPENING_PLAY_S <= _opening_s(end_s))


class Playhead:
    """The fire's current time, with its speed and the timeline's length.

    It has no clock of its own: the window calls `tick`.
    """

    changed = Signal()

    def __init__(self) -> None:
        self.speed = _initial_speed(0.0)
        self._long_end_s = 0.0
        """The last known end of a fire that lasts over a day, or 0. It holds while an edit is being solved."""
        self.earliest_end_s = 0.0
        """The timeline reaches at least this far, as it must while a longer fire is shown beside this one."""
        self._own_speed: int | None = None
        self.reset()

    def reset(self) -> None:
        """Forget the fire's end and the timeline's zoom, and rewind."""
        self.end_s = 0.0
        """When the fire is out; 0 if nothing burns, and infinity until that is known."""
        self._chosen_span_s: float | None = None
        self._suit_fire(0.0)
        self.rewind()

    @property
    def span_s(self) -> float:
        """The stretch that the timeline shows. It always holds the playhead."""
        return self._chosen_span_s or initial_span(self._long_end_s or self.end_s, self.time_s)

    def seek(self, time_s: float) -> None:
        """Move to a time, and lengthen the timeline if that is past its edge."""
        if time_s > self.span_s:
            self._chosen_span_s = round_span(time_s)
        self.time_s = max(time_s, 0.0)
        self.changed.emit()

    def scrub(self, time_s: float) -> None:
        """Stop at a time. Going past the timeline's edge lengthens it, for as long as there is fire to see."""
        self.playing = False
        self.seek(min(time_s, max(self.span_s, self.end_s)))

    def step(self, steps: int) -> None:
        """Stop some steps ahead or behind. A step is what a second of playing covers."""
        self.scrub(self.time_s + steps * self.speed)

    def step_among(self, times_s: Iterable[float], direction: int) -> None:
        """Stop at the nearest of these times that lies ahead, or for a `direction` of −1, behind."""
        if beyond := [direction * time_s for time_s in times_s if direction * time_s > direction * self.time_s]:
            self.scrub(direction * min(beyond))

    def pause(self) -> None:
        """Stop playing, and stay at this time."""
        self.playing = False
        self.changed.emit()

    def rewind(self) -> None:
        """Stop at time 0."""
        self.playing = False
        self.time_s = 0.0
        self.changed.emit()

    def to_end(self) -> None:
        """Stop at the time when the fire is out, if that is known."""
        if self.end_s < math.inf:
            self.scrub(self.end_s)

    def toggle(self) -> None:
        """Play or pause. Playing from the end starts again at 0."""
        self.playing = not self.playing
        self.seek(0.0 if self.playing and self.time_s >= self.end_s else self.time_s)

    def tick(self, elapsed_s: float) -> None:
        """Advance by a frame of real time if playing, and stop at the fire's end."""
        if self.playing:
            time_s = min(self.time_s + elapsed_s * self.speed, max(self.end_s, self.time_s))
            self.playing = time_s < self.end_s
            self.seek(time_s)

    def set_driven(self, driven: bool) -> None:
        """Hand the clock to a driver, which moves it with `sync`; or take it back, at its earlier speed."""
        speed = self.speed
        self.playing = False
        self.speed = self._own_speed or 1
        self._own_speed = speed if driven else None
        self.changed.emit()

    def sync(self, time_s: float, *, running: bool) -> None:
        """Follow a driver's time. Between calls it runs on, and a small lead is kept so that it does not jerk back."""
        self.speed = 1
        self.playing = running
        self.end_s = math.inf
        self.seek(self.time_s if running and 0 < self.time_s - time_s < _MAX_LEAD_S else time_s)

    def set_speed(self, speed: int) -> None:
        """Set how many seconds of fire play in a second."""
        self.speed = speed
        self.changed.emit()

    def shift_speed(self, steps: int) -> None:
        """Move up or down the list of `SPEEDS`."""
        index = min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)
        self.set_speed(SPEEDS[index])

    def zoom(self, factor: float) -> None:
        """Show more time or less, but no more than the fire takes and no less than the playhead needs."""
        wanted_s = min(self.span_s * factor, max(round_span(min(self.end_s, MAX_TIME_S)), self.span_s))
        self._chosen_span_s = max(wanted_s, self.time_s, _SPANS_S[0])
        self.changed.emit()

    def set_end(self, end_s: float) -> None:
        """Say when the fire is out. The playhead stays where it is."""
        self.end_s = max(end_s, self.earliest_end_s)
        if self.end_s < math.inf:
            self._suit_fire(self.end_s)
        self.changed.emit()

    def _suit_fire(self, end_s: float) -> None:
        """Fit the first length and speed to a fire that is out at a time. A speed that was chosen stays."""
        if self.speed == _initial_speed(self._long_end_s):
            self.speed = _initial_speed(end_s)
        self._long_end_s = end_s if end_s > DAY_S else 0.0
