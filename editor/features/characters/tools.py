"""The tools that lay out the routes of guards and of crowds."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from pyrelago.editor.app.session.icons import CROWD_ICONS, GUARD_ICON
from pyrelago.editor.app.tools.polyline import Polyline, PolylineTool
from pyrelago.editor.app.tools.tool import ToolMode
from pyrelago.editor.features.characters.editors import CrowdEditor, GuardEditor, RouteEditor
from pyrelago.editor.scene.selected import SelectedCrowd, SelectedGuard
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_CROWDS, MAX_GUARDS
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Crowd, Guard


class _RouteTool(PolylineTool):
    hint = (
        "Click out a route; end on its start for a round. Shift starts another. Drag a corner; Ctrl-click removes it."
    )
    panel = "scenario"
    handles = "routes"
    keeps_selection = True
    most: int

    @property
    @abstractmethod
    def edits(self) -> RouteEditor[Any]: ...

    @abstractmethod
    def new(self, route: Polyline) -> Guard | Crowd: ...

    def lines(self) -> list[Polyline]:
        return [list(one.route) for one in self.edits.all]

    def selected_index(self) -> int | None:
        return self.edits.number

    def select(self, number: int) -> None:
        self.edits.select(number)

    def line_setter(self, number: int) -> Callable[[Polyline], World]:
        world = self.session.world
        scenario = self.session.scenario
        listed = self.edits.all
        field = self.edits.field
        if number == self.most:
            raise InputError(f"A scenario has at most {self.most} {field}.")

        def put(route: Polyline) -> World:
            one = listed[number].replace(route=route) if number < len(listed) else self.new(route)
            changed = scenario.replace(**{field: (*listed[:number], one, *listed[number + 1 :])})
            return world if changed == scenario else world.with_scenario(changed)

        return put


class GuardTool(_RouteTool):
    label = "Guard"
    icon = GUARD_ICON
    key = "U"
    order = 42
    selects = SelectedGuard
    most = MAX_GUARDS

    @property
    def edits(self) -> RouteEditor[Guard]:
        return self.session.extension(GuardEditor)

    def new(self, route: Polyline) -> Guard:
        return Guard.create(route=route)


class CrowdTool(_RouteTool):
    label = "Crowd"
    icon = CROWD_ICONS["people"]
    key = "Shift+C"
    order = 43
    selects = SelectedCrowd
    most = MAX_CROWDS
    mode = "people"

    @property
    def modes(self) -> tuple[ToolMode, ...]:
        return tuple(
            ToolMode(kind, kind.title(), icon, f"The next crowd is of {kind}") for kind, icon in CROWD_ICONS.items()
        )

    @property
    def edits(self) -> RouteEditor[Crowd]:
        return self.session.extension(CrowdEditor)

    def new(self, route: Polyline) -> Crowd:
        herd = {} if self.mode == "people" else {"count": 20, "speed_m_s": 0.7, "spread_m": 6}
        return Crowd.create(route=route, kind=self.mode, **herd)
