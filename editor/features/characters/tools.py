"""The tools that lay out the routes of guards and of crowds."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from typing_extensions import override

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
    """The base of the tools that edit a scenario's routes as polylines."""

    hint = (
        "Click out a route; end on its start for a round. Shift starts another. Drag a corner; Ctrl-click removes it."
    )
    panel = "scenario"
    handles = "routes"
    keeps_selection = True
    max_count: int

    @property
    @abstractmethod
    def route_editor(self) -> RouteEditor[Any]:
        """The editor for this tool's kind of character."""

    @abstractmethod
    def new_character(self, route: Polyline) -> Guard | Crowd:
        """Return a new character that follows a route."""

    @override
    def lines(self) -> list[Polyline]:
        return [list(character.route) for character in self.route_editor.all]

    @override
    def selected_index(self) -> int | None:
        return self.route_editor.number

    @override
    def select(self, number: int) -> None:
        self.route_editor.select(number)

    @override
    def line_setter(self, number: int) -> Callable[[Polyline], World]:
        world = self.session.world
        scenario = self.session.scenario
        characters = self.route_editor.all
        field = self.route_editor.field
        if number == self.max_count:
            raise InputError(f"A scenario has at most {self.max_count} {field}.")

        def with_route(route: Polyline) -> World:
            if number < len(characters):
                character = characters[number].replace(route=route)
            else:
                character = self.new_character(route)
            changed = scenario.replace(**{field: (*characters[:number], character, *characters[number + 1 :])})
            return world if changed == scenario else world.with_scenario(changed)

        return with_route


class GuardTool(_RouteTool):
    """Draws and edits guards' patrol routes."""

    label = "Guard"
    icon = GUARD_ICON
    key = "U"
    order = 42
    selects = SelectedGuard
    max_count = MAX_GUARDS

    @property
    @override
    def route_editor(self) -> RouteEditor[Guard]:
        return self.session.extension(GuardEditor)

    @override
    def new_character(self, route: Polyline) -> Guard:
        return Guard.create(route=route)


class CrowdTool(_RouteTool):
    """Draws and edits the routes of crowds of people and herds of animals."""

    label = "Crowd"
    icon = CROWD_ICONS["people"]
    key = "Shift+C"
    order = 43
    selects = SelectedCrowd
    max_count = MAX_CROWDS
    mode = "people"

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return tuple(
            ToolMode(kind, kind.title(), icon, f"The next crowd is of {kind}") for kind, icon in CROWD_ICONS.items()
        )

    @property
    @override
    def route_editor(self) -> RouteEditor[Crowd]:
        return self.session.extension(CrowdEditor)

    @override
    def new_character(self, route: Polyline) -> Crowd:
        herd_defaults = {} if self.mode == "people" else {"count": 20, "speed_m_s": 0.7, "spread_m": 6}
        return Crowd.create(route=route, kind=self.mode, **herd_defaults)
