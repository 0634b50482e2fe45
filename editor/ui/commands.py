"""Every command of the editor, with its menu and its keys."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pyrelago.editor.render.quality import Preset
from pyrelago.editor.session.scene import Overlay
from pyrelago.editor.tools import navigation
from pyrelago.editor.tools.building import TURN_STEP_DEG
from pyrelago.editor.ui import prompts
from pyrelago.editor.ui.actions import Command, Menus
from pyrelago.editor.ui.command_palette import CommandPalette
from pyrelago.editor.ui.rules_dialog import FIRE_RULES, PRESENTATION
from pyrelago.streaming.reach import PLANT_RADIUS_M

if TYPE_CHECKING:
    from pyrelago.editor.ui.window import MainWindow

_OVERLAY_ICONS = {
    Overlay.MATERIAL: "mdi6.texture-box",
    Overlay.FLAMMABILITY: "mdi6.thermometer",
    Overlay.WIND: "mdi6.tailwind",
    Overlay.ARRIVAL: "mdi6.clock-outline",
    Overlay.REGIONS: "mdi6.grid-large",
    Overlay.LOD: "mdi6.layers-triple-outline",
    Overlay.CHUNKS: "mdi6.grid",
    Overlay.RING: "mdi6.radius-outline",
    Overlay.DIFFERENCE: "mdi6.set-left-right",
    Overlay.TIERS: "mdi6.bullseye",
    Overlay.SMOKE: "mdi6.weather-fog",
    Overlay.SCAN: "mdi6.view-grid-plus-outline",
    Overlay.FLUID: "mdi6.waves",
}
_OVERLAY_KEYS = *"123456789", "F5", "F6", "F7", "F8"
_OVERLAY_TITLES = {
    Overlay.REGIONS: "Region grid",
    Overlay.LOD: "Terrain LOD",
    Overlay.CHUNKS: "Chunk state",
    Overlay.TIERS: "Fire tiers",
    Overlay.SMOKE: "Smoke and heat",
    Overlay.SCAN: "Front scan",
    Overlay.FLUID: "Fluid textures",
    Overlay.RING: f"{PLANT_RADIUS_M:g} m ring",
}
_PRESET_TITLES = {Preset.HIGH: "high, the finest picture"}


def menus(window: MainWindow) -> Menus:
    return {
        "&File": _file(window),
        "&Edit": _edit(window),
        "&Tools": _tools(window),
        "Fi&re": _fire(window),
        "&View": _view(window),
        "&Help": [
            Command(
                "palette", "Command palette…", lambda: CommandPalette(window, window.actions_).open(), ("Ctrl+Shift+P",)
            ),
            Command("controls", "Mouse and keys", partial(prompts.show_controls, window), ("F1",)),
        ],
    }


def _file(window: MainWindow) -> list[Command | None]:
    files = window.files
    task = partial(Command, enabled=lambda: not window.tasks.busy)
    opener = partial(task, while_loading=True)
    return [
        opener("new.heightmap", "New from heightmap…", files.new_from_heightmap, ("Ctrl+N",)),
        opener("new.flat", "New flat island…", files.new_flat),
        opener("new.demo", "New demo archipelago", files.new_demo),
        opener("open", "Open…", files.open, ("Ctrl+O",)),
        None,
        Command("save", "Save", files.save, ("Ctrl+S",)),
        Command("save.as", "Save as…", files.save_as, ("Ctrl+Shift+S",)),
        None,
        task("import", "Import a layer…", files.import_layer, ("Ctrl+I",)),
        task("extract", "Extract a layer…", files.extract_layer),
        task("export", "Export the level…", window.exports.export, ("Ctrl+E",)),
        task("export.again", "Export again", window.exports.export_again, ("Ctrl+Shift+E",)),
        task("export.play", "Play in Godot", window.exports.play, ("F9",)),
        None,
        Command("quit", "Quit", window.close, ("Ctrl+Q",), while_loading=True),
    ]


def _edit(window: MainWindow) -> list[Command | None]:
    session = window.session
    return [
        Command(
            "undo",
            "Undo",
            lambda: window.step("Undid", session.document.undo_label, session.document.undo),
            ("Ctrl+Z",),
            enabled=lambda: session.document.undo_label,
            detail=lambda: session.document.undo_label.lower(),
        ),
        Command(
            "redo",
            "Redo",
            lambda: window.step("Redid", session.document.redo_label, session.document.redo),
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            enabled=lambda: session.document.redo_label,
            detail=lambda: session.document.redo_label.lower(),
        ),
        Command("cancel", "Cancel the drag, walk or task", window.cancel, ("Esc",), while_loading=True),
        None,
        Command(
            "remove",
            "Remove what is picked",
            session.remove_picked,
            ("Del",),
            "mdi6.delete-outline",
            enabled=session.has_picked,
        ),
        *_objects(window),
        None,
        Command("material.add", "Add a copy of the material", session.selection.add_material, icon="mdi6.plus"),
        Command(
            "material.remove",
            "Remove the material…",
            partial(prompts.remove_material, window),
            icon="mdi6.delete-outline",
            enabled=lambda: len(session.world.palette) > 1 and not window.tasks.busy,
        ),
    ]


def _objects(window: MainWindow) -> list[Command]:
    objects, toolbox = window.session.objects, window.toolbox
    picked = partial(Command, enabled=lambda: objects.placement)
    return [
        picked("object.copy", "Copy the object", objects.copy, ("Ctrl+D",), "mdi6.content-copy"),
        Command("object.turn", "Turn it clockwise", partial(toolbox.turn, TURN_STEP_DEG), ("R",)),
        Command("object.unturn", "Turn it anticlockwise", partial(toolbox.turn, -TURN_STEP_DEG), ("Shift+R",)),
        picked("object.why", "Why does it burn?", window.session.ask_of_picked, icon="mdi6.help-circle-outline"),
        Command(
            "object.part.remove",
            "Take this part out",
            objects.remove_part,
            ("Shift+Del",),
            "mdi6.puzzle-remove-outline",
            enabled=lambda: objects.part_is_removable,
        ),
        Command(
            "object.part.restore",
            "Put its parts back",
            objects.restore_parts,
            icon="mdi6.puzzle-plus-outline",
            enabled=lambda: objects.placement and objects.placement.missing,
        ),
    ]


def _tools(window: MainWindow) -> list[Command | None]:
    toolbox = window.toolbox
    choices = [
        Command(
            f"tool.{tool.label.lower()}",
            f"{tool.label} tool",
            partial(toolbox.choose, tool),
            (tool.key,),
            tool.icon,
            checked=partial(toolbox.holds, tool),
        )
        for tool in toolbox.tools
    ]
    return [
        *choices,
        None,
        Command("brush.smaller", "Smaller brush", partial(toolbox.nudge_option, "size_m", factor=0.8), ("[",)),
        Command("brush.larger", "Larger brush", partial(toolbox.nudge_option, "size_m", factor=1.25), ("]",)),
        Command("brush.weaker", "Weaker brush", partial(toolbox.nudge_option, "strength", step=-10), ("-",)),
        Command("brush.stronger", "Stronger brush", partial(toolbox.nudge_option, "strength", step=10), ("=", "+")),
    ]


def _fire(window: MainWindow) -> list[Command | None]:
    session, playhead = window.session, window.session.playhead
    return [
        Command("fire.play", "Play or pause", playhead.toggle, ("Space",), "mdi6.play"),
        Command("fire.rewind", "Back to the start", playhead.rewind, ("Home",), "mdi6.skip-previous"),
        Command("fire.end", "On to the end", playhead.to_end, ("End",), "mdi6.skip-next"),
        Command("fire.back", "Step back", partial(playhead.step, -1), ("Left",)),
        Command("fire.on", "Step on", partial(playhead.step, 1), ("Right",)),
        Command("fire.slower", "Play slower", partial(playhead.shift_speed, -1), (",",)),
        Command("fire.faster", "Play faster", partial(playhead.shift_speed, 1), (".",)),
        Command("time.more", "Show more time", partial(playhead.zoom, 2), ("PgDown",), "mdi6.magnify-minus-outline"),
        Command("time.less", "Show less time", partial(playhead.zoom, 0.5), ("PgUp",), "mdi6.magnify-plus-outline"),
        None,
        Command("fire.next", "Next collapse or explosion", lambda: window.timeline.marks.step(1), ("N",)),
        Command("fire.last", "Previous collapse or explosion", lambda: window.timeline.marks.step(-1), ("Shift+N",)),
        None,
        Command("wind.key", "Add a wind key at the playhead", window.add_wind_key, ("K",), "mdi6.rhombus-outline"),
        Command(
            "fire.pin",
            "Pin this fire, to compare the next with",
            window.toggle_pin,
            ("Ctrl+P",),
            "mdi6.pin-outline",
            enabled=lambda: session.comparison.pinned or (session.preview.fire and not session.preview.solving),
            checked=lambda: session.comparison.pinned is not None,
        ),
        Command("fire.rules", "Fire rules…", partial(window.show_rules, FIRE_RULES)),
        Command(
            "fire.presentation", "Presentation and budget…", partial(window.show_rules, PRESENTATION), icon="mdi6.tune"
        ),
        Command(
            "fire.spread",
            "Spread the ground's fire on the GPU",
            session.gpu_spread.toggle,
            checked=lambda: session.gpu_spread.on,
        ),
        None,
        Command("scenario.seed", "Try the next seed", session.selection.next_seed, ("Ctrl+R",), "mdi6.dice-5-outline"),
        Command("scenario.add", "Add a copy of the scenario", session.selection.add_scenario, icon="mdi6.plus"),
        Command(
            "scenario.rename", "Rename the scenario…", partial(prompts.rename_scenario, window), icon="mdi6.pencil"
        ),
        Command("scenario.view", "Keep this view with the scenario", window.keep_view, icon="mdi6.camera-outline"),
        Command(
            "scenario.remove",
            "Remove the scenario",
            session.selection.remove_scenario,
            icon="mdi6.delete-outline",
            enabled=lambda: session.world.scenarios,
        ),
    ]


def _views(window: MainWindow) -> list[Command]:
    viewing, walk = window.session.viewing, window.session.walk
    return [
        Command(
            "view.design",
            "Design view, with far fire too",
            partial(window.show_view, game=False),
            checked=lambda: not (viewing.game or walk.walker),
        ),
        Command(
            "view.game",
            "Game view",
            lambda: window.show_view(game=not viewing.game or bool(walk.walker)),
            ("G",),
            checked=lambda: viewing.game and not walk.walker,
        ),
        Command("view.walk", "Walk", window.input.toggle_walk, ("X",), checked=lambda: bool(walk.walker)),
    ]


def _view(window: MainWindow) -> list[Command | None]:
    session, viewport, viewing = window.session, window.viewport, window.session.viewing
    overlays = [
        Command(
            f"overlay.{overlay}",
            f"{_OVERLAY_TITLES.get(overlay, overlay.title())} overlay",
            partial(viewing.toggle_overlay, overlay),
            (key,),
            icon,
            enabled=(lambda: session.comparison.pinned) if overlay is Overlay.DIFFERENCE else None,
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
        for preset in Preset
    ]
    world_map = window.centre.world_map
    return [
        *_views(window),
        None,
        *overlays,
        None,
        Command(
            "view.map",
            "World map",
            lambda: world_map.set_open(not world_map.isVisible()),
            ("Ctrl+M",),
            "mdi6.map-outline",
            checked=world_map.isVisible,
        ),
        Command("view.costs", "Cost panel", window.toggle_costs, ("F2",)),
        Command("view.streaming", "Streaming panel", window.toggle_streaming, ("F3",)),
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
        None,
        Command("view.later", "Later in the day", partial(viewing.shift_hour, 0.5), ("T",)),
        Command("view.earlier", "Earlier in the day", partial(viewing.shift_hour, -0.5), ("Shift+T",)),
        Command("view.plants", "Show plants", viewing.toggle_plants, ("P",), checked=lambda: viewing.plants),
        Command("view.smoke", "Show smoke", viewing.toggle_smoke, ("H",), checked=lambda: viewing.smoke),
        Command(
            "view.lively",
            "Keep the sea, plants and flames moving",
            viewing.toggle_lively,
            checked=lambda: viewing.lively,
        ),
        None,
        *presets,
    ]
