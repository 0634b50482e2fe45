"""The commands that choose how the world is looked at."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.view_options import ViewOptions
from pyrelago.editor.app.tools import navigation
from pyrelago.editor.app.tools.navigation import TopView
from pyrelago.editor.app.viewport.viewport import Viewport
from pyrelago.editor.render.quality import QualityPreset

_PRESET_TITLES = {QualityPreset.HIGH: "high, the finest picture"}


def view_sections(editor: Editor) -> Iterator[MenuSection]:
    """Yield the View menu's commands for the views, the quality, the camera and what is drawn."""
    yield MenuSection("View", _views(editor), 10)
    yield MenuSection("View/Quality", [_quality(editor.viewport, preset) for preset in QualityPreset], 22)
    yield MenuSection("View", _camera(editor), 40)
    yield MenuSection("View", _appearance(editor.session.view_options), 50)


def _views(editor: Editor) -> list[Command]:
    options = editor.session.view_options

    def show_view(game_view: bool) -> None:
        if editor.input.mode:
            editor.input.mode.leave()
        options.set_game_view(game_view)

    def is_in_game_view() -> bool:
        return options.game_view and not editor.input.mode

    return [
        Command(
            "view.design",
            "Design view, with far fire too",
            partial(show_view, False),
            checked=lambda: not (options.game_view or editor.input.mode),
        ),
        Command("view.game", "Game view", lambda: show_view(not is_in_game_view()), ("G",), checked=is_in_game_view),
    ]


def _quality(viewport: Viewport, preset: QualityPreset) -> Command:
    return Command(
        f"quality.{preset}",
        f"Quality: {_PRESET_TITLES.get(preset, preset)}",
        partial(viewport.set_preset, preset),
        checked=lambda: viewport.preset is preset,
    )


def _camera(editor: Editor) -> list[Command]:
    top_view = TopView(editor.session)
    frame_island = partial(navigation.frame_island, editor.session)
    in_top_view = partial(navigation.in_top_view, editor.session)
    editor.session.view_changed.connect(lambda: editor.actions["view.top"].setChecked(in_top_view()))
    return [
        Command("view.focus", "Focus under the mouse", editor.input.focus, ("F",)),
        Command("view.all", "Frame the island", frame_island, ("Shift+F",), "mdi6.fit-to-screen"),
        Command(
            "view.top",
            "Top view, orthographic",
            top_view.toggle,
            ("Shift+U",),
            "mdi6.arrow-collapse-down",
            checked=in_top_view,
        ),
    ]


def _appearance(options: ViewOptions) -> list[Command]:
    return [
        Command("view.later", "Later in the day", partial(options.shift_hour, 0.5), ("T",)),
        Command("view.earlier", "Earlier in the day", partial(options.shift_hour, -0.5), ("Shift+T",)),
        Command("view.plants", "Show plants", options.toggle_plants, ("P",), checked=lambda: options.plants),
        Command("view.smoke", "Show smoke", options.toggle_smoke, ("H",), checked=lambda: options.smoke),
        Command(
            "view.lively",
            "Keep the sea, plants and flames moving",
            options.toggle_always_animate,
            checked=lambda: options.always_animate,
        ),
    ]
