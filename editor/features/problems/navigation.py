"""Taking the designer to what a check or the risk map has found."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pyrelago.editor.checks.results import CheckKind, Result
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.scene import ShaderOverlay
from pyrelago.fire.risk.maps import BurnOdds
from pyrelago.world.scenario.rules import PoolHolds
from pyrelago.world.terrain.surface import height_at

if TYPE_CHECKING:
    from pyrelago.editor.app.session.session import Session

_NEAR_M = 45.0
_RULE_M = 130.0
_PITCH_DEG = 38.0
_OF_OBJECTS = CheckKind.FLOATING, CheckKind.BURIED, CheckKind.UNSUPPORTED


def fly_to(session: Session, x: float, z: float, distance_m: float) -> None:
    """On whichever island is there. Another's ground is not in memory, and one sample of it is read."""
    island = min(session.world.islands, key=lambda one: one.grid.distance_m(x, z))
    ground = session.ground if session.ready and island.id == session.island.id else island
    camera = Camera((0, 0, 0), session.camera.bearing_deg if session.camera else 0, _PITCH_DEG, distance_m)
    session.go_to(island.id, camera.focused(np.array([x, height_at(ground, x, z), z])))


def show_result(session: Session, result: Result) -> None:
    """With its scenario on show, and what is at fault picked."""
    names = [one.name for one in session.world.scenarios]
    if result.scenario in names and result.scenario != session.scenario.name:
        session.selection.choose_scenario(names.index(result.scenario))
    if result.place:
        distances_m: dict[str, float] = {CheckKind.RULE: _RULE_M, CheckKind.BUDGET: 2500}
        fly_to(session, *result.place, distances_m.get(result.kind, _NEAR_M))
    session.view_options.set_target(result.place)
    if result.kind in _OF_OBJECTS:
        session.edits.objects.select(result.subject)
    elif result.rule is not None and result.rule < len(session.scenario.rules):
        session.edits.pick_place(session.scenario.rules[result.rule].place)


def load_worst_run(session: Session, result: Result) -> None:
    """For the pool, the player is stood where it is fullest."""
    show_result(session, result)
    if result.scenario == session.scenario.name and result.time_s is not None:
        _load(session, result.seed, result.time_s)
        if any(at == result.rule and isinstance(one, PoolHolds) for at, one in enumerate(session.scenario.rules)):
            session.view_options.set_marker(result.place)


def load_soonest_run(session: Session, odds: BurnOdds) -> None:
    _load(session, odds.seed, odds.soonest_s)


def _load(session: Session, seed: int | None, time_s: float) -> None:
    """The map makes way, so that the fire can be seen."""
    session.view_options.show_overlay(ShaderOverlay.RISK, False)
    session.replay.show(seed)
    session.playhead.pause()
    session.playhead.seek(time_s)
