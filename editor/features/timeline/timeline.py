"""The timeline: play controls, over the plot and the lanes of events and wind."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QLabel, QSizePolicy, QWidget
from superqt import QElidingLabel
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.fire.playhead import SPEEDS
from pyrelago.editor.app.widgets.factories import column, label, mouse_only, row
from pyrelago.editor.app.widgets.panels import PanelColumn, PanelStack
from pyrelago.editor.app.widgets.theme import COLOURS, icon
from pyrelago.editor.features.timeline.area_plot import OBJECTS_COLOUR
from pyrelago.editor.features.timeline.other_islands import OtherIslandFires
from pyrelago.editor.scene.formatting import DAY_S, M2_PER_HECTARE, clock_text
from pyrelago.fire.solver.kernels.ground_front import MAX_TIME_S
from pyrelago.fire.solver.solve import kernels_are_loaded

_WIDE_PX = 900
_CUT_OFF_S = MAX_TIME_S - DAY_S
"""A fire that is out no sooner than this has run into the solver's limit."""


class Timeline(QWidget):
    """The play controls and the fire's totals, over two slots: `timeline.plot` and `timeline.lanes`."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        session = editor.session
        actions = editor.actions
        self._session = session
        self._play = actions["fire.play"]
        self._play_icons = {False: icon("mdi6.play", "accent"), True: icon("mdi6.pause", "accent")}
        self._shown_playing: bool | None = None

        self.clock = label(style="clock")
        self.clock.setMinimumWidth(76)
        self.speed = mouse_only(QComboBox(), "Playing speed  (, and .)")
        self.speed.addItems([f"{speed:,}×" for speed in SPEEDS])
        self.speed.setMaxVisibleItems(len(SPEEDS))
        self.speed.activated.connect(lambda index: session.playhead.set_speed(SPEEDS[index]))
        self.status = QElidingLabel(objectName="muted")
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.burnt = _total_label(COLOURS["muted"], "Burnt out")
        self.burning = _total_label(COLOURS["accent"], "Burning")
        self.objects = _total_label(
            OBJECTS_COLOUR, "Objects that are alight. Each wall, post and roof of a building is one"
        )

        transport = actions.buttons("fire.rewind", "fire.play", "fire.end")
        for transport_button in transport:
            transport_button.setIconSize(QSize(22, 22))
        totals = self.burnt, label(" "), self.burning, self.objects
        others = actions.buttons("wind.key", "fire.pin", "time.more", "time.less")
        controls = row(*transport, self.clock, self.speed, self.status, *totals, *others)
        controls.setStretchFactor(self.status, 1)

        plot = editor.panels.add_slot("timeline.plot", PanelStack(editor.panels))
        plot.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        plot.setMinimumHeight(84)
        plot_and_lanes = column(plot, editor.panels.add_slot("timeline.lanes", PanelColumn(editor.panels, spacing=0)))
        plot_and_lanes.setSpacing(0)
        plot_and_lanes.setStretchFactor(plot, 1)
        self.setLayout(column(controls, plot_and_lanes, margin=6))
        session.view_changed.connect(self._refresh)
        session.timeline_changed.connect(self._refresh)
        self._refresh()

    @override
    def sizeHint(self) -> QSize:
        return QSize(600, 205)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        playhead = session.playhead
        self.setEnabled(session.fire_driver is None)
        if playhead.playing != self._shown_playing:
            self._shown_playing = playhead.playing
            self._play.setIcon(self._play_icons[playhead.playing])
        self.clock.setText(clock_text(playhead.time_s))
        self.speed.setCurrentIndex(SPEEDS.index(playhead.speed))
        feature_status = next(filter(None, (extension.timeline_status() for extension in session.extensions)), "")
        self.status.setText(feature_status or self._fire_status())
        self._show_totals(make_room=bool(feature_status))

    def _show_totals(self, *, make_room: bool) -> None:
        """Show the totals at the playhead. In a narrow window they lose their captions, or hide to `make_room`."""
        fire = self._session.preview.fire
        time_s = self._session.playhead.time_s
        is_wide = self.width() >= _WIDE_PX
        burning_m2, burnt_m2 = fire.area.at(time_s) if fire else (0, 0)
        for total, word, area_m2 in ((self.burning, "Burning ", burning_m2), (self.burnt, "Burnt ", burnt_m2)):
            total.setText(f"■ {word if is_wide else ''}{area_m2 / M2_PER_HECTARE:,.2f} ha")
            total.setVisible(is_wide or not make_room)
        if fire and len(fire.burn.events.parts):
            alight = int(fire.burn.events.count_burning_at(time_s))
            self.objects.setText(f"  ■ {alight:,} {'object' if alight == 1 else 'objects'}")
        else:
            self.objects.setText("")

    def _fire_status(self) -> str:
        session = self._session
        preview = session.preview
        if not session.shown_scenario.ignitions:
            return "Nothing is lit: press I and click"
        if preview.fire is None and not preview.solving and session.scenery.errors:
            return "The fire needs a file that cannot be read"
        if preview.solving and preview.fire and DAY_S < preview.fire.burn.solved_to_s < _CUT_OFF_S:
            return f"Solving… day {preview.fire.burn.solved_to_s // DAY_S + 1:.0f}"
        if preview.solving or preview.fire is None:
            return "Solving…" if kernels_are_loaded() else "Compiling the solver, which is slow on a first start only…"
        end_s = preview.fire.area.end_s
        here = f"Out at {clock_text(end_s)}" if end_s else "Nothing catches here"
        if end_s > _CUT_OFF_S:
            here = f"Still burning at {clock_text(MAX_TIME_S)}, where the solver stops"
        return " · ".join([here, *session.extension(OtherIslandFires).describe(session.playhead.time_s)])


def _total_label(colour: str, tip: str) -> QLabel:
    total = label()
    total.setStyleSheet(f"color: {colour}")
    total.setToolTip(tip)
    return total
