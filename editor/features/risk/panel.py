"""The risk map's panel: how the runs differ, what is shown of them, and how far they have got."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QProgressBar, QPushButton, QSizePolicy, QToolButton, QWidget
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, mouse_only, named, row
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.features.risk.overlays import RISK_OVERLAY, RiskMeasure
from pyrelago.editor.features.risk.risk_map import RiskMap
from pyrelago.editor.scene.formatting import M2_PER_HECTARE
from pyrelago.fire.risk.maps import Risk
from pyrelago.world.scenario.rules import Variation

_TIPS = {
    RiskMeasure.CHANCE: "The share of the runs that burn each place",
    RiskMeasure.SOONEST: "The earliest that any run burns it",
    RiskMeasure.TYPICAL: "The mean time, over the runs that burn it",
}


class RiskPanel(QWidget):
    """The Risk tab: how the runs vary, which measure the map shows, and the runs' progress."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._map = session.extension(RiskMap)
        self._zones = list[str | None]()
        self.form = RecordForm(Variation, across=2)
        self.form.boxes["until_s"].setSpecialValueText("it is out")
        self.form.edited.connect(self._edit_variation)
        self.form.finished.connect(session.selection.finish_edit)
        self.zone = mouse_only(QComboBox(), "Where each run is lit. Draw a zone with the Zone tool")
        self.zone.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.zone.activated.connect(lambda index: self._edit_variation("zone", self._zones[index]))
        self.measures = {measure: named(mouse_only(QToolButton(), tip), "choice") for measure, tip in _TIPS.items()}
        for measure, measure_button in self.measures.items():
            measure_button.setText(f" {measure.title()} ")
            measure_button.setCheckable(True)
            measure_button.clicked.connect(partial(self._show_measure, measure))
        self.routes = mouse_only(QCheckBox("Routes"), "The ways that fire most often takes")
        self.routes.clicked.connect(lambda: self._show_measure(self._map.measure))
        self.bar = QProgressBar(textVisible=False)
        self.status = label(style="muted", wrap=True)
        self.run_button = mouse_only(QPushButton())
        self.run_button.clicked.connect(lambda: self._map.cancel() if self._map.working else self._run())
        self.replayed = label(wrap=True)
        self._replay = QWidget()
        replay_buttons = (named(button(actions[f"run.{verb}"]), "command") for verb in ("leave", "keep"))
        self._replay.setLayout(column(self.replayed, row(*replay_buttons, STRETCH)))
        measure_row = row(*self.measures.values(), STRETCH, self.routes)
        self.setLayout(
            column(
                self.form,
                self.zone,
                measure_row,
                row(self.bar, self.run_button),
                self.status,
                self._replay,
                STRETCH,
                margin=10,
            )
        )
        for changed in (session.world_changed, self._map.changed):
            changed.connect(self._refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _edit_variation(self, field: str, value: object) -> None:
        variation = self._session.scenario.variation.replace(**{field: value})
        self._session.selection.edit_scenario("Change the runs", field, variation=variation)

    def _show_measure(self, measure: RiskMeasure) -> None:
        self._map.show(measure, routes=self.routes.isChecked())
        self._session.view_options.show_overlay(RISK_OVERLAY, True)

    def _run(self) -> None:
        if self._session.view_options.shows(RISK_OVERLAY):
            self._map.assess(again=True)
        else:
            self._session.view_options.show_overlay(RISK_OVERLAY, True)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session = self._session
        risk_map = self._map
        variation = self._session.scenario.variation
        self.form.show_record(variation)
        self.form.show_field("fires", variation.zone is not None)
        zones = list(dict.fromkeys([None, *(zone.name for zone in session.island.zones), variation.zone]))
        if zones != self._zones:
            self._zones = zones
            self.zone.clear()
            self.zone.addItems(
                [f"Lit at random in {name}" if name else "Lit at the scenario's ignitions" for name in zones]
            )
        self.zone.setCurrentIndex(zones.index(variation.zone))
        for measure, measure_button in self.measures.items():
            measure_button.setChecked(measure is risk_map.measure)
        self.routes.setChecked(risk_map.routes)
        risk = None if risk_map.is_stale else risk_map.risk
        self.bar.setValue(100 * risk.runs // risk.scenario.variation.runs if risk else 0)
        self.run_button.setText("Cancel" if risk_map.working else "Run")
        idle = "Starting…" if risk_map.working else "Each run has its own seed."
        self.status.setText(risk_map.error or (_summary(risk, risk_map.elsewhere_m2) if risk else idle))
        self.replayed.setText(session.replay.description)
        self._replay.setVisible(bool(session.replay.run))


def _summary(risk: Risk, elsewhere_m2: dict[str, float]) -> str:
    runs = f"{risk.runs:,} of {risk.scenario.variation.runs:,} runs."
    areas_m2 = {risk.island.name: risk.expected_area_m2, **elsewhere_m2}
    by_island = ", ".join(f"{area_m2 / M2_PER_HECTARE:,.2f} on {name}" for name, area_m2 in areas_m2.items())
    total = f"{sum(areas_m2.values()) / M2_PER_HECTARE:,.2f} ha"
    area = f"{total}: {by_island}" if elsewhere_m2 else total
    return f"{runs}\nOn average one burns {area}."
