"""The Cost tab: what the fire costs in the current frame."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, row
from pyrelago.editor.app.widgets.panels import PanelColumn
from pyrelago.editor.app.widgets.throttle import ThrottledRefresh
from pyrelago.editor.features.cost.forecast import CostForecast
from pyrelago.editor.features.cost.pool_grid import PoolGrid
from pyrelago.editor.scene.colours import TIER_COLOURS
from pyrelago.editor.scene.scene import ShaderOverlay
from pyrelago.fire.presentation.budget.director import FrameCost

_OVERLAYS = ShaderOverlay.TIERS, ShaderOverlay.SMOKE, ShaderOverlay.SCAN, ShaderOverlay.FLUID
_TIER_NAMES = "near", "middle", "billboards", "simulated"


class CostPanel(QWidget):
    """Shows the current frame's fires by tier and its pool of particle systems, with the overlays' switches."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        session = editor.session
        viewport = editor.viewport
        actions = editor.actions
        self._session = session
        self._viewport = viewport
        self.viewpoint = label(style="muted")
        self.pool = label(style="muted")
        self.frame = label(style="muted", wrap=True)
        self.tiers = [label() for _ in TIER_COLOURS]
        self.grid = PoolGrid()
        tiers = QGridLayout()
        for number, (text, colour) in enumerate(zip(self.tiers, TIER_COLOURS, strict=True)):
            text.setStyleSheet(f"color: {colour}")
            tiers.addWidget(text, *divmod(number, 2))
        extras = editor.panels.add_slot("costs.extra", PanelColumn(editor.panels))
        overlays = actions.buttons(*(f"overlay.{overlay}" for overlay in _OVERLAYS))
        switches = row(*overlays, STRETCH, self.viewpoint, button(actions["fire.presentation"]))
        pool = row(label("Pool", "heading"), STRETCH, self.pool)
        self.setLayout(column(switches, tiers, pool, self.grid, self.frame, extras, STRETCH, margin=10))
        self._throttle = ThrottledRefresh(self, session, self.refresh)
        viewport.presented.connect(self._throttle.request)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._session.extension(CostForecast).set_watched(True)
        self.refresh()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self._session.extension(CostForecast).set_watched(False)

    def refresh(self) -> None:
        """Show the costs of the last frame that was presented."""
        session = self._session
        renderer = self._viewport.renderer
        frame = session.presenter.last_frame
        director = session.presenter.director
        settings = session.world.presentation
        scene = session.scene()
        is_walking = scene is not None and scene.walker is not None
        cost = frame.cost if frame else FrameCost(*(0,) * len(FrameCost._fields))
        if is_walking:
            self.viewpoint.setText("At the walker")
        elif session.view_options.marker:
            self.viewpoint.setText("At the marker")
        else:
            self.viewpoint.setText("At the camera")
        for text, count, tier_name in zip(self.tiers, cost, _TIER_NAMES, strict=False):
            text.setText(f"■ {count:,} {tier_name}")
        steals = int(director.stats["steals"][0]) if director else 0
        self.pool.setText(f"{cost.systems} of {settings.systems} in use, {steals:,} stolen so far")
        self.grid.show_pool(frame, settings.systems)
        editor_cost = ""
        if renderer and renderer.fire:
            editor_cost = (
                f"The editor batches {renderer.fire.sprite_count:,} sprites, "
                f"and its whole picture takes {renderer.draws} draws."
            )
        if cost.fires == cost.simulated > 0 and not (is_walking or session.view_options.marker):
            self.frame.setText("No fire is near the camera. Press O and click to stand the player beside it.")
        else:
            self.frame.setText(
                f"{cost.near} lights and voices, {cost.effects} of {settings.effects} effects. {editor_cost}"
            )
