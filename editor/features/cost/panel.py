"""What the fire costs in this frame: its tiers and its pool, with the switches that show them."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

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
_TIER_WORDS = "near", "middle", "billboards", "simulated"


class CostPanel(QWidget):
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
        self._paced = ThrottledRefresh(self, session, self.refresh)
        viewport.presented.connect(self._paced.request)

    def showEvent(self, event: QShowEvent) -> None:
        self._session.extension(CostForecast).set_watched(True)
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._session.extension(CostForecast).set_watched(False)

    def refresh(self) -> None:
        session = self._session
        renderer = self._viewport.renderer
        show = session.presenter.last_frame
        director = session.presenter.director
        rules = session.world.presentation
        scene = session.scene()
        is_walking = scene is not None and scene.walker is not None
        cost = show.cost if show else FrameCost(*(0,) * len(FrameCost._fields))
        self.viewpoint.setText(
            "At the " + ("walker" if is_walking else "marker" if session.view_options.marker else "camera")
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
        if cost.fires == cost.simulated > 0 and not (is_walking or session.view_options.marker):
            self.frame.setText("No fire is near the camera. Press O and click to stand the player beside it.")
        else:
            self.frame.setText(f"{cost.near} lights and voices, {cost.effects} of {rules.effects} effects. {drawn}")
