"""The answer to "why did this burn?", in the Inspect tab."""

from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QListWidgetItem, QSizePolicy, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, plain_button, row
from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.editor.app.widgets.wrapping_list import wrapping_list
from pyrelago.editor.features.why.cause_query import CauseQuery
from pyrelago.editor.features.why.overlays import CAUSE_COLOURS
from pyrelago.editor.scene.formatting import clock_text


class CausePanel(QWidget):
    """Shows a `CauseReport`: its verdict, and the steps by which the fire came."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._query = session.extension(CauseQuery)
        self._shown: object = None
        self.verdict = label(style="heading", wrap=True)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.lines = wrapping_list("Click a step to go to its time")
        self.lines.setIconSize(QSize(9, 9))
        self.lines.itemClicked.connect(lambda item: session.playhead.scrub(item.data(Qt.ItemDataRole.UserRole)))
        heading = row(self.verdict, plain_button("mdi6.close", "Clear the answer", partial(self._query.ask, None)))
        heading.setStretchFactor(self.verdict, 1)
        layout = column(heading, self.lines, STRETCH)
        layout.setStretchFactor(self.lines, 1000)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self._query.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        report = self._query.report
        if report is None or (report.verdict, report.lines) == self._shown:
            return
        self._shown = (report.verdict, report.lines)
        self.verdict.setText(report.verdict)
        self.lines.clear()
        self.lines.setVisible(bool(report.lines))
        for cause, time_s, text in report.lines:
            item = QListWidgetItem(swatch(CAUSE_COLOURS[cause]), f"{clock_text(time_s)}  {text}", self.lines)
            item.setData(Qt.ItemDataRole.UserRole, time_s)
        QTimer.singleShot(0, self.lines, self.lines.scrollToBottom)  # once it is laid out
