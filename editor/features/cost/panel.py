"""What the fire costs in this frame: its tiers and its pool, with the switches that show them."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.viewport.viewport import Viewport
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, mouse_only, row
from pyrelago.editor.app.widgets.throttle import ThrottledRefresh
from pyrelago.editor.features.cost.pool_grid import PoolGrid
from pyrelago.editor.scene.colours import TIER_COLOURS
from pyrelago.editor.scene.scene import OF_THE_SHOW, ShaderOverlay
from pyrelago.fire.presentation.budget.director import FrameCost

_TIER_WORDS = "near", "middle", "billboards", "simulated"


class CostPanel(QWidget):
    def __init__(self, session: Session, viewport: Viewport, actions: Actions) -> None:
        super().__init__()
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
        self.spread = mouse_only(QCheckBox("Spread on the GPU"), actions["fire.spread"].toolTip())
        self.spread.clicked.connect(actions["fire.spread"].trigger)
        self.spread_status = label(style="muted", wrap=True)
        overlays = (button(actions[f"overlay.{overlay}"]) for overlay in ShaderOverlay if overlay in OF_THE_SHOW)
        switches = row(*overlays, STRETCH, self.viewpoint, button(actions["fire.presentation"]))
        pool = row(label("Pool", "heading"), STRETCH, self.pool)
        self.setLayout(
            column(switches, tiers, pool, self.grid, self.frame, self.spread, self.spread_status, STRETCH, margin=10)
        )
        self._paced = ThrottledRefresh(self, session, self.refresh)
        viewport.presented.connect(self._paced.request)

    def showEvent(self, event: QShowEvent) -> None:
        self._session.watch_costs(True)
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._session.watch_costs(False)

    def refresh(self) -> None:
        session = self._session
        renderer = self._viewport.renderer
        show = session.presenter.last_frame
        director = session.presenter.director
        rules = session.world.presentation
        cost = show.cost if show else FrameCost(*(0,) * len(FrameCost._fields))
        self.viewpoint.setText(
            "At the " + ("walker" if session.walk.walker else "marker" if session.view_options.marker else "camera")
        )
        for text, count, words in zip(self.tiers, cost, _TIER_WORDS, strict=False):
            text.setText(f"■ {count:,} {words}")
        steals = int(director.stats["steals"][0]) if director else 0
        self.pool.setText(f"{cost.systems} of {rules.systems} in use, {steals:,} stolen so far")
        self.grid.show_pool(show, rules.systems)
        drawn = (
            f"The editor batches {renderer.fire.sprite_count:,} sprites, "
            f"and its whole picture takes {renderer.draws} draws."
            if renderer and renderer.fire
            else ""
        )
        if cost.fires == cost.simulated > 0 and not (session.walk.walker or session.view_options.marker):
            self.frame.setText("No fire is near the camera. Press O and click to stand the player beside it.")
        else:
            self.frame.setText(f"{cost.near} lights and voices, {cost.effects} of {rules.effects} effects. {drawn}")
        self.spread.setChecked(session.gpu_spread.on)
        self.spread_status.setText(session.gpu_spread.status_text(session.playhead.time_s))
