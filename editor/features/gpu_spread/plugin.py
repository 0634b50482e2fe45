"""Registers the switch for spreading the fire on the GPU, in the Fire menu and in the Cost tab."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget
from typing_extensions import override

from pyrelago.editor.app.contributions import Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import column, label, mouse_only
from pyrelago.editor.app.widgets.throttle import ThrottledRefresh
from pyrelago.editor.features.gpu_spread.gpu_spread import GpuSpread
from pyrelago.editor.registry.hooks import hookimpl


class GpuSpreadPanel(QWidget):
    """The switch, and a line that says how far the GPU's fire differs from the solver's."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._session = editor.session
        action = editor.actions["fire.spread"]
        self.switch = mouse_only(QCheckBox("Spread on the GPU"), action.toolTip())
        self.switch.clicked.connect(action.trigger)
        self.status = label(style="muted", wrap=True)
        self.setLayout(column(self.switch, self.status))
        self._throttle = ThrottledRefresh(self, editor.session, self._refresh)
        editor.viewport.presented.connect(self._throttle.request)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        spread = self._session.extension(GpuSpread)
        self.switch.setChecked(spread.on)
        self.status.setText(spread.status_text(self._session.playhead.time_s))


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the switch in the Fire menu."""
    spread = editor.session.extension(GpuSpread)
    command = Command("fire.spread", "Spread the ground's fire on the GPU", spread.toggle, checked=lambda: spread.on)
    yield MenuSection("Fire", [command], 52)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the switch in the Cost tab."""
    yield Panel("gpu_spread", "Spread on the GPU", partial(GpuSpreadPanel, editor), "costs.extra")


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Collect what the viewport reads back from the GPU."""
    editor.viewport.spread_read.connect(editor.session.extension(GpuSpread).receive)
