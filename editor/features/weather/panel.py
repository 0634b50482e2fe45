"""The wind's part of the Scenario panel."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, row
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.features.weather.editor import WindEditor
from pyrelago.editor.features.weather.wind_dial import WindDial
from pyrelago.world.scenario.scenario import WindKey


class WindPanel(QWidget):
    """A dial and a form for the selected key of the wind, or else for the wind at time 0."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._editor = session.extension(WindEditor)
        self._title = label(style="heading")
        self.dial = WindDial()
        self.dial.turned.connect(lambda wind: self._editor.edit(**dict(wind)))
        self.dial.finished.connect(session.selection.finish_edit)
        self.form = RecordForm(WindKey, sliders=False)
        self.form.bind(session, self._shown_key, lambda field, value: self._editor.edit(**{field: value}))
        self.setLayout(row(self.dial, STRETCH, column(STRETCH, self._title, self.form, STRETCH)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _shown_key(self) -> WindKey:
        return self._editor.selected or WindKey.model_construct(**dict(self._editor.wind), time_s=0)

    def _refresh(self) -> None:
        is_key = self._editor.selected is not None
        first_title = "First wind" if self._session.scenario.wind_keys else "Wind"
        self._title.setText("Wind key" if is_key else first_title)
        self.dial.show_wind(self._editor.wind)
        self.form.show_field("time_s", is_key)
