"""Rules that a scenario's fire must meet, and the variation between the runs that test them."""

from __future__ import annotations

from abc import abstractmethod
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from pyrelago.world.core.limits import MAX_GROUP_DEPTH, MAX_RUNS, MAX_TIME_S, MAX_WIND_M_S
from pyrelago.world.core.record import Name, Record, integer_quantity, quantity

_PlaceName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=81 * MAX_GROUP_DEPTH)]
"""The longest is a group's path, which has a name and a slash for each level."""


class Variation(Record):
    """The bounds within which a scenario's runs differ.

    Each run has its own seed, and from that its own wind and ignitions.
    """

    runs: int = integer_quantity(100, "Runs", 1, MAX_RUNS, help="For the risk map and the rules")
    until_s: float = quantity(0.0, "Until", 0, MAX_TIME_S, "s", help="Of each run; 0 is until it is out", decimals=0)
    speed_range_m_s: float = quantity(
        0.0, "Speed ±", 0, MAX_WIND_M_S, "m/s", help="How far a run's wind may be from the scenario's", decimals=1
    )
    bearing_range_deg: float = quantity(0.0, "Toward ±", 0, 180, "°", help="How far it may be turned", decimals=0)
    zone: Name | None = Field(None, description="Each run is lit at random in it, and not where the scenario is")
    fires: int = integer_quantity(1, "Fires", 1, 100, help="How many are lit in the zone")


class _Rule(Record):
    """A claim about one named place, which must hold in a share of the runs."""

    place: _PlaceName = Field(
        description='A zone, path, marker, line, group, object or part of one, or a guard such as "Guard 1"'
    )
    share_percent: float = quantity(95.0, "Of runs", 1, 100, "%", help="It must hold in at least this many", decimals=1)

    def __str__(self) -> str:
        runs = "every run" if self.share_percent == 100 else f"{self.share_percent:g}% of runs"
        return f"{self._claim()} in {runs}"

    @abstractmethod
    def _claim(self) -> str: ...


class Survives(_Rule):
    """A rule that neither the place's ground nor its objects burn, for as long as a run lasts."""

    kind: Literal["survives"] = "survives"
    loss_percent: float = quantity(0.0, "May lose", 0, 99, "%", help="Of its ground, and of its objects", decimals=0)

    def _claim(self) -> str:
        loss = f", losing at most {self.loss_percent:g}%," if self.loss_percent else ""
        return f"{self.place} survives{loss}"


class Reached(_Rule):
    """A rule that the first of the place's ground or objects catches between two times."""

    kind: Literal["reached"] = "reached"
    from_s: float = quantity(0.0, "From", 0, MAX_TIME_S, "s", help="Fire may come no sooner", decimals=0)
    to_s: float = quantity(120.0, "To", 0, MAX_TIME_S, "s", help="And it must have come by then", decimals=0)

    def with_edited_field(self, name: str, value: float) -> Self:
        """Return a copy with one field changed. Moving one time past the other moves both, and keeps their gap."""
        gap_s = self.to_s - self.from_s
        if name == "from_s" and value >= self.to_s:
            return self.replace(from_s=value, to_s=min(value + gap_s, MAX_TIME_S))
        if name == "to_s" and value <= self.from_s:
            return self.replace(from_s=max(value - gap_s, 0), to_s=value)
        return super().with_edited_field(name, value)

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.from_s > self.to_s:
            raise ValueError("from_s may not be later than to_s")
        return self

    def _claim(self) -> str:
        return f"fire reaches {self.place} between {self.from_s:g} and {self.to_s:g} s"


class StaysCool(_Rule):
    """A rule that the heat a player would feel stays below a limit all over the place, for a stretch of time."""

    kind: Literal["stays-cool"] = "stays-cool"
    heat_percent: float = quantity(25.0, "Below", 1, 100, "%", help="Of the heat in full flames", decimals=0)
    from_s: float = quantity(0.0, "From", 0, MAX_TIME_S, "s", help="When it must first be so", decimals=0)
    for_s: float = quantity(60.0, "For", 1, 3600, "s", help="How long it must stay so", decimals=0)

    def _claim(self) -> str:
        start = f" from {self.from_s:g} s" if self.from_s else ""
        return f"{self.place} stays below {self.heat_percent:g}% heat for {self.for_s:g} s{start}"


class Hidden(_Rule):
    """A rule that smoke hides enough of the place for long enough, without a break."""

    ascending_fields = (("for_s", "by_s"),)

    kind: Literal["hidden"] = "hidden"
    cover_percent: float = quantity(
        50.0, "Cover", 1, 100, "%", help="How much of it must be hidden at once", decimals=0
    )
    for_s: float = quantity(40.0, "For", 1, 3600, "s", help="Without a break", decimals=0)
    by_s: float = quantity(300.0, "By", 1, 3600, "s", help="Only the time before this counts", decimals=0)

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.for_s > self.by_s:
            raise ValueError("for_s may not be longer than by_s")
        return self

    def _claim(self) -> str:
        return f"smoke hides {self.cover_percent:g}% of {self.place} for {self.for_s:g} s by {self.by_s:g} s"


class PoolHolds(_Rule):
    """A rule that wherever a player stands on the place, the pool has a particle system for each fire needing one."""

    kind: Literal["pool-holds"] = "pool-holds"

    def _claim(self) -> str:
        return f"the pool never runs dry along {self.place}"


def guard_name(index: int) -> str:
    """Return the name by which rules refer to the guard at this index in its scenario."""
    return f"Guard {index + 1}"


Rule = Annotated[Survives | Reached | StaysCool | Hidden | PoolHolds, Field(discriminator="kind")]
