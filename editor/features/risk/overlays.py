"""The risk overlay: the map of many runs as a tint, with the fire's main routes as arrows."""

import math
from collections.abc import Iterator
from dataclasses import astuple
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colour_ramps import arrival_legend
from pyrelago.editor.scene.colours import ROUTE_COLOUR
from pyrelago.editor.scene.drawables import Legend, Tint
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.fire.risk.assessment import assess_island_risk
from pyrelago.fire.risk.maps import BurnOdds, Risk, RouteLeg
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress
from pyrelago.world.model.world import World

RISK_OVERLAY = "risk"
_ROUTE = lines.rgba(ROUTE_COLOUR)


class RiskMeasure(StrEnum):
    """What the risk map shows: the chance of burning, or the soonest or the typical time of arrival."""

    CHANCE = "chance"
    SOONEST = "soonest"
    TYPICAL = "typical"


class RiskView(NamedTuple):
    """Scene data: a risk map, the measure of it to draw, and whether to draw the fire's main routes."""

    risk: Risk
    measure: RiskMeasure = RiskMeasure.CHANCE
    routes: bool = True

    @property
    def span_s(self) -> float:
        """The time at which the runs stop, so that no time on the map is later."""
        return self.risk.scenario.variation.until_s or math.inf


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the risk overlay."""
    yield Overlay(
        RISK_OVERLAY,
        "Risk",
        "0",
        "mdi6.dice-multiple-outline",
        order=100,
        button_group=0,
        hides_plants=True,
        lines=_main_routes,
        legends=_legends,
        tint=_tint,
        readout=_readout,
        prepare_still=_with_risk,
    )


def _with_risk(scene: Scene, world: World, progress: Progress) -> Scene:
    island = world.island_with_id(scene.island.id)
    return scene.with_data(RiskView(assess_island_risk(world, scene.scenario, island, progress=progress)))


def _tint(scene: Scene) -> Tint | None:
    if not (view := scene.find(RiskView)):
        return None
    ramp, maximum = ("chance", 1.0) if view.measure is RiskMeasure.CHANCE else ("arrival", scene.span_s)
    return Tint(view.risk.layers[view.measure], view.risk.part_values[view.measure], view.risk.parts, ramp, maximum)


def _legends(scene: Scene) -> Iterator[Legend]:
    if not (view := scene.find(RiskView)):
        return
    runs = "1 run" if view.risk.runs == 1 else f"{view.risk.runs:,} runs"
    swatches = (("main routes", ROUTE_COLOUR),) if view.routes else ()
    if view.measure is RiskMeasure.CHANCE:
        yield Legend(f"Chance of burning, in {runs}", swatches, "chance", ("over 0", "50%", "100%"))
    else:
        title = f"{view.measure.title()} arrival, in {runs}"
        yield arrival_legend(scene.span_s)._replace(title=title, swatches=swatches)


def _readout(scene: Scene, subject: int | tuple[int, int]) -> str:
    view = scene.find(RiskView)
    if view is None or (isinstance(subject, int) and view.risk.parts is not scene.parts):
        return ""
    return _odds_text(view.risk.odds_for(subject))


def _odds_text(odds: BurnOdds) -> str:
    if odds.seed is None:
        return "no run burns it"
    times = (
        f"soonest at {clock_text(odds.soonest_s)}, with seed {odds.seed}  ·  typically at {clock_text(odds.typical_s)}"
    )
    return f"burns in {100 * odds.chance:.3g}% of runs  ·  {times}"


def _main_routes(scene: Scene) -> Iterator[Array]:
    view = scene.find(RiskView)
    if view and view.routes and view.risk.routes:
        yield _arrows(view.risk.routes, scene.island.grid.origin)


@lru_cache(maxsize=1)
def _arrows(routes: tuple[RouteLeg, ...], origin: tuple[float, float]) -> Array:
    """Return line rows with an arrow for each leg. The more runs take a leg, the wider it is."""
    starts, ends, shares = (np.array(column)[::-1] for column in zip(*map(astuple, routes), strict=True))
    back = 0.16 * (starts - ends)
    starts = starts - origin
    ends = ends - origin
    tips = (starts + ends) / 2 - back / 2
    aside = 0.55 * back[:, ::-1] * (1, -1)
    colours = _ROUTE * np.column_stack([np.ones((len(shares), 3)), 0.6 + 0.4 * shares])
    half_px = 0.35 + 2.2 * shares
    strokes = (starts, ends), (tips, tips + back + aside), (tips, tips + back - aside)
    rows = [
        lines.segments(lines.above_ground(tails), lines.above_ground(heads), colours, half_px, 0.6)
        for tails, heads in strokes
    ]
    return lines.outlined(np.concatenate(rows))
