"""The View menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pyrelago.editor.app.tools import navigation
from pyrelago.editor.app.widgets.actions import Command, Entries, Submenu
from pyrelago.editor.features.bookmarks.bookmarks import BOOKMARKS
from pyrelago.editor.render.quality import QualityPreset
from pyrelago.editor.scene.scene import ShaderOverlay
from pyrelago.streaming.ranges import PLANT_RADIUS_M

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow

_OVERLAY_ICONS = {
    ShaderOverlay.MATERIAL: "mdi6.texture-box",
    ShaderOverlay.FLAMMABILITY: "mdi6.thermometer",
    ShaderOverlay.WIND: "mdi6.tailwind",
    ShaderOverlay.ARRIVAL: "mdi6.clock-outline",
    ShaderOverlay.REGIONS: "mdi6.grid-large",
    ShaderOverlay.LOD: "mdi6.layers-triple-outline",
    ShaderOverlay.CHUNKS: "mdi6.grid",
    ShaderOverlay.RING: "mdi6.radius-outline",
    ShaderOverlay.DIFFERENCE: "mdi6.set-left-right",
    ShaderOverlay.RISK: "mdi6.dice-multiple-outline",
    ShaderOverlay.TIERS: "mdi6.bullseye",
    ShaderOverlay.SMOKE: "mdi6.weather-fog",
    ShaderOverlay.SCAN: "mdi6.view-grid-plus-outline",
    ShaderOverlay.FLUID: "mdi6.waves",
}
_OVERLAY_KEYS = *"1234567890", "F5", "F6", "F7", "F8"
_OVERLAY_TITLES = {
    ShaderOverlay.REGIONS: "Region grid",
    ShaderOverlay.LOD: "Terrain LOD",
    ShaderOverlay.CHUNKS: "Chunk state",
    ShaderOverlay.TIERS: "Fire tiers",
    ShaderOverlay.SMOKE: "Smoke and heat",
    ShaderOverlay.SCAN: "Front scan",
    ShaderOverlay.FLUID: "Fluid textures",
    ShaderOverlay.RING: f"{PLANT_RADIUS_M:g} m ring",
}
_PRESET_TITLES = {QualityPreset.HIGH: "high, the finest picture"}


def entries(window: MainWindow) -> Entries:
    session = window.session
    viewport = window.viewport
    viewing = window.session.view_options
    overlays = [
        Command(
            f"overlay.{overlay}",
            f"{_OVERLAY_TITLES.get(overlay, overlay.title())} overlay",
            partial(viewing.toggle_overlay, overlay),
            (key,),
            icon,
            enabled=(lambda: session.comparison.pinned) if overlay is ShaderOverlay.DIFFERENCE else None,
            checked=partial(viewing.shows, overlay),
        )
        for key, (overlay, icon) in zip(_OVERLAY_KEYS, _OVERLAY_ICONS.items(), strict=True)
    ]
    presets = [
        Command(
            f"quality.{preset}",
            f"Quality: {_PRESET_TITLES.get(preset, preset)}",
            partial(viewport.set_preset, preset),
            checked=partial(lambda preset: viewport.preset is preset, preset),
        )
        for preset in QualityPreset
    ]
    world_map = window.centre.world_map
    return [
        *_views(window),
        None,
        Submenu("Overlays", overlays),
        Submenu("Quality", presets),
        Submenu("Bookmarks", _bookmarks(window)),
        None,
        *_panels(window),
        Command(
            "view.map",
            "World map",
            lambda: world_map.set_open(not world_map.isVisible()),
            ("Ctrl+M",),
            "mdi6.map-outline",
            checked=world_map.isVisible,
        ),
        Command("view.costs", "Cost panel", lambda: window.toggle_panel(window.cost_panel), ("F2",)),
        Command("view.streaming", "Streaming panel", lambda: window.toggle_panel(window.streaming_panel), ("F3",)),
        Command(
            "view.freeze",
            "Freeze the streaming position",
            session.toggle_frozen,
            ("F4",),
            checked=lambda: bool(session.frozen_at),
        ),
        None,
        Command("view.focus", "Focus under the mouse", window.input.focus, ("F",)),
        Command(
            "view.all", "Frame the island", partial(navigation.focus, session, None), ("Shift+F",), "mdi6.fit-to-screen"
        ),
        Command(
            "view.top",
            "Top-down view",
            window.top_view.toggle,
            ("Shift+U",),
            "mdi6.arrow-collapse-down",
            checked=window.top_view.is_on,
        ),
        None,
        Command("view.later", "Later in the day", partial(viewing.shift_hour, 0.5), ("T",)),
        Command("view.earlier", "Earlier in the day", partial(viewing.shift_hour, -0.5), ("Shift+T",)),
        Command("view.plants", "Show plants", viewing.toggle_plants, ("P",), checked=lambda: viewing.plants),
        Command("view.smoke", "Show smoke", viewing.toggle_smoke, ("H",), checked=lambda: viewing.smoke),
        Command(
            "view.lively",
            "Keep the sea, plants and flames moving",
            viewing.toggle_always_animate,
            checked=lambda: viewing.always_animate,
        ),
        None,
        Command("view.reset", "Reset the layout", lambda: window.memory.reset_layout()),
    ]


def _views(window: MainWindow) -> list[Command]:
    viewing = window.session.view_options
    walk = window.session.walk
    return [
        Command(
            "view.design",
            "Design view, with far fire too",
            partial(_show_view, window, game=False),
            checked=lambda: not (viewing.game_view or walk.walker),
        ),
        Command(
            "view.game",
            "Game view",
            lambda: _show_view(window, game=not viewing.game_view or bool(walk.walker)),
            ("G",),
            checked=lambda: viewing.game_view and not walk.walker,
        ),
        Command(
            "view.walk",
            "Walk",
            window.input.toggle_walk,
            ("X",),
            enabled=lambda: not window.session.game.linked,
            checked=lambda: bool(walk.walker),
        ),
    ]


def _bookmarks(window: MainWindow) -> Entries:
    session = window.session
    return [
        *(
            Command(
                f"bookmark.go.{n}",
                f"Go to bookmark {n}",
                partial(session.recall, n),
                (f"Alt+{n}",),
                enabled=partial(lambda n: n in session.bookmarks.marks, n),
            )
            for n in BOOKMARKS
        ),
        None,
        *(
            Command(
                f"bookmark.set.{n}", f"Set bookmark {n}", partial(lambda n: window.memory.mark(n), n), (f"Ctrl+{n}",)
            )
            for n in BOOKMARKS
        ),
    ]


def _panels(window: MainWindow) -> list[Command]:
    return [
        Command(
            "view.assets",
            "Assets",
            lambda: window.library.toggle(window.library.assets),
            ("Ctrl+B",),
            "mdi6.view-grid-outline",
        ),
        Command(
            "view.outliner",
            "Outliner",
            lambda: window.library.toggle(window.library.outliner),
            ("Ctrl+F",),
            "mdi6.file-tree-outline",
        ),
        Command(
            "view.history",
            "History",
            lambda: window.library.toggle(window.library.history),
            ("Ctrl+H",),
            "mdi6.history",
        ),
        Command(
            "view.problems",
            "Problems and rules",
            lambda: window.library.toggle(window.library.problems),
            ("F10",),
            "mdi6.clipboard-check-outline",
        ),
    ]


def _show_view(window: MainWindow, *, game: bool) -> None:
    if window.session.walk.walker:
        window.input.toggle_walk()
    window.session.view_options.set_game_view(game)
