"""Putting what plug-ins contribute into the window, and taking it out again when one is disabled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from pyrelago.editor.app.contributions import Area, Command, Importer, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.overlays import registered_overlays
from pyrelago.editor.app.standard_commands import importer_section, overlay_section, panel_section, tool_section
from pyrelago.editor.app.tools.tool import Tool, ToolMode
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.registry.discovery import Plugin
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.editor.registry.type_checks import check_fields, check_type
from pyrelago.editor.scene.scene import Overlay
from pyrelago.world.core.errors import InputError

T = TypeVar("T")


class PluginHost(QObject):
    """Installs the built-in features and outside plug-ins alike, through their hooks."""

    changed = Signal()
    """Tools, commands, panels or overlays have come or gone."""
    _disabled = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._editor = editor
        self._registry = plugin_registry()
        self._uninstallers: dict[Plugin, list[Callable[[], object]]] = {}
        self._reported: set[str] = set()
        # A plug-in may fail on a worker, or in the middle of a paint, so it is taken out later, on the main thread.
        self._disabled.connect(self._uninstall_and_report, Qt.ConnectionType.QueuedConnection)
        self._registry.disabled.connect(self._on_disabled)

    def stop(self) -> None:
        """Stop listening to the registry, which outlives the window."""
        self._registry.disabled.disconnect(self._on_disabled)

    def install_new(self) -> None:
        """Install every enabled plug-in that is not in the window yet."""
        editor = self._editor
        self._uninstall_disabled()
        enabled = dict.fromkeys(
            self._registry.plugins_for("pyrelago_setup") + self._registry.plugins_for("pyrelago_overlays")
        )
        new = sorted(
            (plugin for plugin in enabled if plugin not in self._uninstallers),
            key=lambda plugin: not plugin.is_built_in,
        )
        self._uninstallers |= {plugin: [] for plugin in new}
        for plugin in new:  # one whole plug-in at a time, so that a later one cannot take an earlier one's ids or keys
            self._install(plugin, "pyrelago_tools", type, self._add_tool)
            self._install(plugin, "pyrelago_commands", MenuSection, self._add_section, editor=editor)
            self._install(plugin, "pyrelago_panels", Panel, self._add_panel, editor=editor)
            self._install(plugin, "pyrelago_importers", Importer, self._add_importer, editor=editor)
            self._install(plugin, "pyrelago_overlays", Overlay, self._add_overlay)
        self._update_overlays()
        self.changed.emit()
        for plugin in new:
            self._registry.call(plugin, "pyrelago_setup", editor=editor)
        self._uninstall_and_report()

    def _install(
        self, plugin: Plugin, hook_name: str, kind: type[T], add: Callable[[Plugin, T], None], **arguments: object
    ) -> None:
        with self._registry.blaming(plugin):
            for _, item in self._registry.collect(hook_name, kind, only=[plugin], **arguments):
                add(plugin, item)

    def _add_tool(self, plugin: Plugin, kind: type) -> None:
        if not issubclass(kind, Tool):
            raise InputError(f"pyrelago_tools gave {kind.__name__}, which is not a subclass of Tool.")
        if not plugin.is_built_in:
            check_fields(kind, Tool)
        toolbox = self._editor.toolbox
        tool = toolbox.add(kind)
        self._uninstallers[plugin].append(partial(self._remove_tool, tool))
        if not plugin.is_built_in:
            check_type(tool.modes, tuple[ToolMode, ...], "Tool.modes")
            for mode in tool.modes:
                icon(mode.icon)  # an unknown name raises now, and not when the tool is chosen
        self._add_section(plugin, tool_section(toolbox, tool))

    def _remove_tool(self, tool: Tool) -> None:
        if self._editor.toolbox.is_current(tool):
            self._editor.input.cancel()
        self._editor.toolbox.remove(tool)

    def _add_section(self, plugin: Plugin, section: MenuSection) -> None:
        if not plugin.is_built_in:
            section = replace(section, commands=[self._guarded(plugin, command) for command in section.commands])
        self._editor.actions.add(section)
        self._uninstallers[plugin].append(partial(self._editor.actions.remove, section))

    def _guarded(self, plugin: Plugin, command: Command) -> Command:
        def run() -> None:
            with self._registry.blaming_owner(command.run):
                command.run()

        guard = self._registry.guard
        return replace(
            command,
            run=run,
            enabled=command.enabled and guard(command.enabled, False, plugin),
            checked=command.checked and guard(command.checked, False, plugin),
            detail=command.detail and guard(command.detail, "", plugin),
        )

    def _add_panel(self, plugin: Plugin, panel: Panel) -> None:
        def create() -> QWidget:
            widget = panel.create()
            if not isinstance(widget, QWidget):
                raise InputError(f"the panel {panel.id!r} gave {widget!r:.60}, which is not a QWidget.")
            return widget

        guarded_create = self._registry.guard(create, None, plugin)
        panels = self._editor.panels
        guarded = replace(
            panel,
            create=lambda: guarded_create() or QWidget(),
            shown_when=panel.shown_when and self._registry.guard(panel.shown_when, False, plugin),
        )
        panels.add(guarded)
        self._uninstallers[plugin].append(partial(panels.remove, guarded))
        if panel.area in (Area.LEFT, Area.RIGHT, Area.DRAWER) and panel.menu_text is not None:
            self._add_section(plugin, panel_section(panels, panel))

    def _add_importer(self, plugin: Plugin, importer: Importer) -> None:
        self._editor.importers.append(importer)
        self._uninstallers[plugin].append(partial(self._editor.importers.remove, importer))
        if importer.in_menu:
            self._add_section(plugin, importer_section(self._editor, importer))

    def _add_overlay(self, plugin: Plugin, overlay: Overlay) -> None:
        """Give an overlay that has a title a command, unless its feature has made one."""
        if overlay.title and f"overlay.{overlay.id}" not in self._editor.actions:
            self._add_section(plugin, overlay_section(self._editor.session.view_options, overlay))

    def _update_overlays(self) -> None:
        session = self._editor.session
        session.registered_overlays = registered_overlays()
        session.view_options.overlays &= {overlay.id for overlay in session.registered_overlays}

    def _on_disabled(self, plugin: Plugin) -> None:
        self._disabled.emit()

    def _uninstall_disabled(self) -> None:
        session = self._editor.session
        disabled = [plugin for plugin in self._uninstallers if not plugin.is_enabled]
        for plugin in disabled:
            for uninstall in reversed(self._uninstallers.pop(plugin)):
                uninstall()
            for extension in session.extensions:
                if extension.outside_plugin is plugin or (plugin.is_built_in and plugin.owns(extension.__module__)):
                    session.remove_extension(extension)
        if disabled:
            self._update_overlays()
            self.changed.emit()
            session.refresh()

    def _uninstall_and_report(self) -> None:
        self._uninstall_disabled()
        errors = self._registry.errors
        if new := [error for error in errors if error not in self._reported]:
            self._editor.notify("\n".join([*new, "Edit ▸ Plug-ins lists them all."]))
        self._reported = set(errors)
