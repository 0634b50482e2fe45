"""The timeline: play controls, over the plot and the lanes of events and wind."""

from collections.abc import Iterator

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedWidget, QWidget
from superqt import QElidingLabel

from pyrelago.editor.app.session.fire.playhead import SPEEDS, clock_text
from pyrelago.editor.app.session.readout import crowd_readout
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import button, column, label, mouse_only, row
from pyrelago.editor.app.widgets.lane import EventLane, WindLane
from pyrelago.editor.app.widgets.theme import COLOURS, icon
from pyrelago.editor.features.characters.route_chart import RouteChart
from pyrelago.editor.features.cost.plots import CostPlots
from pyrelago.editor.features.timeline.area_plot import M2_PER_HECTARE, OBJECTS_COLOUR, AreaPlot
from pyrelago.fire.solver.solve import kernels_are_loaded

_ROOMY_PX = 900


class Timeline(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._play = actions["fire.play"]
        self._icons = (icon("mdi6.play", "accent"), icon("mdi6.pause", "accent"))
        self._shown_playing: bool | None = None
        self.plot = AreaPlot(session)
        self.costs = CostPlots(session)
        self._stack = QStackedWidget()
        self._costs_shown = False
        self.route: RouteChart | None = None
        """Made when it is first wanted."""
        self._stack.addWidget(self.plot)
        self._stack.addWidget(self.costs)
        self._stack.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._stack.setMinimumHeight(84)
        self.marks = EventLane(session)
        self.wind = WindLane(session)
        self.clock = label(style="clock")
        self.status = QElidingLabel(objectName="muted")
        self.clock.setMinimumWidth(76)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.burning = label()
        self.burnt = label(style="muted")
        self.burning.setStyleSheet(f"color: {COLOURS['accent']}")
        self.burning.setToolTip("Burning")
        self.burnt.setToolTip("Burnt out")
        self.objects = label()
        self.objects.setToolTip("Objects that are alight. Each wall, post and roof of a building is one")
        self.objects.setStyleSheet(f"color: {OBJECTS_COLOUR}")
        self.speed = mouse_only(QComboBox(), "Playing speed  (, and .)")
        self.speed.addItems([f"{speed}×" for speed in SPEEDS])
        self.speed.activated.connect(lambda index: session.playhead.set_speed(SPEEDS[index]))
        buttons = button(actions["fire.rewind"]), button(self._play), button(actions["fire.end"])
        for one in buttons:
            one.setIconSize(QSize(22, 22))
        others = (button(actions[id]) for id in ("wind.key", "fire.pin", "time.more", "time.less"))
        counts = self.burnt, label(" "), self.burning, self.objects
        controls = row(*buttons, self.clock, self.speed, self.status, *counts, *others)
        controls.setStretchFactor(self.status, 1)
        self.setLayout(column(controls, plots := column(self._stack, self.marks, self.wind), margin=6))
        plots.setSpacing(0)
        session.view_changed.connect(self._refresh)
        session.presenter.changed.connect(self._on_stage)
        session.forecast.changed.connect(self._refresh)
        session.other_islands.changed.connect(self._refresh)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(600, 205)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def show_costs(self, shown: bool) -> None:
        """In place of the burning area."""
        self._costs_shown = shown
        self._refresh()

    def _choose_plot(self) -> RouteChart | None:
        """Returns the route's chart, if that is the one."""
        if self._costs_shown or not self._session.edits.guards.selected:
            self._stack.setCurrentWidget(self.costs if self._costs_shown else self.plot)
            return None
        if self.route is None:
            self.route = RouteChart(self._session)
            self._stack.addWidget(self.route)
        self._stack.setCurrentWidget(self.route)
        self.route.refresh()
        return self.route

    def _on_stage(self) -> None:
        """The smoke over a crowd is known only after the frame that asks for it."""
        if self._session.edits.crowds.selected and not self._session.is_animating:
            self._refresh()

    def _refresh(self) -> None:
        route = self._choose_plot()
        playhead = self._session.playhead
        preview = self._session.preview
        area = preview.fire.area if preview.fire else None
        self.plot.show_fires(preview.fire, self._session.comparison.pinned)
        if playhead.playing != self._shown_playing:
            self._shown_playing = playhead.playing
            self._play.setIcon(self._icons[playhead.playing])
        self.clock.setText(clock_text(playhead.time_s))
        self.speed.setCurrentIndex(SPEEDS.index(playhead.speed))
        burning_m2, burnt_m2 = area.at(playhead.time_s) if area else (0, 0)
        roomy = self.width() >= _ROOMY_PX  # or the status would have none
        self.burning.setText(f"■ {'Burning ' * roomy}{burning_m2 / M2_PER_HECTARE:,.2f} ha")
        self.burnt.setText(f"■ {'Burnt ' * roomy}{burnt_m2 / M2_PER_HECTARE:,.2f} ha")
        story = preview.fire.burn.events if preview.fire else None
        alight = int(story.count_burning_at(playhead.time_s)) if story and len(story.parts) else None
        for count in (self.burning, self.burnt):
            count.setVisible(roomy or not (route or self._session.edits.crowds.selected or self._session.game.linked))
        self.objects.setText("" if alight is None else f"  ■ {alight:,} object{'s' * (alight != 1)}")
        if self._session.game.linked:
            self.status.setText("The game keeps the time")
        elif (crowd := self._session.edits.crowds.number) is not None and (scene := self._session.scene()):
            self.status.setText(crowd_readout(scene, self._session.presenter.hazards, crowd))
        elif not self._session.shown_scenario.ignitions:
            self.status.setText("Nothing is lit: press I and click")
        elif area is None and not preview.solving and self._session.scenery.errors:
            self.status.setText("The fire needs a file that cannot be read")
        elif preview.solving or area is None:
            self.status.setText(
                "Solving…" if kernels_are_loaded() else "Compiling the solver, which is slow on a first start only…"
            )
        elif route:
            self.status.setText(route.words())
        else:
            here = f"Out at {clock_text(area.end_s)}" if area.end_s else "Nothing catches here"
            self.status.setText(" · ".join([here, *self._elsewhere()]))

    def _elsewhere(self) -> Iterator[str]:
        """What the fire has reached by now on each other island that is lit. The plot is of this one alone."""
        others = self._session.other_islands
        for name in others.names:
            if others.working or others.value is None:
                yield f"also lit on {name}"
            elif area := others.value.get(name):
                yield f"also {sum(area.at(self._session.playhead.time_s)) / M2_PER_HECTARE:,.2f} ha on {name}"
            else:
                yield f"the fire on {name} cannot be solved"
