"""The registry of plug-ins: it loads them, calls their hooks, and disables one that raises."""

import importlib
import sys
import threading
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar

import pluggy
from psygnal import Signal

from pyrelago.editor.registry import hooks
from pyrelago.editor.registry.discovery import Plugin, built_in_plugins, folder_plugins, installed_plugins
from pyrelago.editor.registry.preferences import PluginPreferences, load_preferences
from pyrelago.editor.registry.type_checks import check_fields
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import CancelledError

T = TypeVar("T")

_WINDOW_FEATURES = "pyrelago.editor.features.*.plugin"
_BUILT_IN_MODULES = {
    "pyrelago_overlays": "pyrelago.editor.features.*.overlays",
    "pyrelago_exporters": "pyrelago.editor.export.*.plugin",
    "pyrelago_checks": "pyrelago.editor.checks.plugin",
}
"""Where the built-in implementations of the hooks that need no window are. The others' are in `_WINDOW_FEATURES`.

Each is imported when its hook is first called, so that a script or a command never loads Qt.
"""


class PluginRegistry:
    """All plug-ins, built in or not. Any thread may use it."""

    disabled = Signal(Plugin)
    """A plug-in has raised, or has been switched off. It is emitted on the thread that found out."""

    def __init__(self) -> None:
        self.outside: list[Plugin] = []
        """The plug-ins that are not built in."""
        self.preferences_error = ""
        """Why the preferences, or the folder that they name, cannot be used."""
        self._built_in: dict[str, list[Plugin]] = {}
        self._manager = pluggy.PluginManager("pyrelago")
        self._manager.add_hookspecs(hooks)
        self._modules: dict[Plugin, object] = {}
        self._lock = threading.RLock()
        self.rescan()

    @property
    def errors(self) -> list[str]:
        """A sentence for each plug-in that is disabled by an error, and one for unusable preferences."""
        plugins = [*(plugin for group in self._built_in.values() for plugin in group), *self.outside]
        messages = [plugin.error_message for plugin in plugins if plugin.error]
        return [self.preferences_error, *messages] if self.preferences_error else messages

    def rescan(self) -> None:
        """Read the preferences, load the outside plug-ins that are new, and drop those that are off or gone."""
        self.preferences_error = ""
        preferences = PluginPreferences()
        importlib.invalidate_caches()
        found = list(installed_plugins())
        try:
            preferences = load_preferences()
            if preferences.folder:
                found += folder_plugins(preferences.folder)
        except InputError as error:
            self.preferences_error = str(error)
        with self._lock:
            old = self.outside
            running = {(plugin.name, plugin.origin): plugin for plugin in old if plugin.is_enabled}
            for plugin in found:
                plugin.switched_off = plugin.name in preferences.switched_off
            current = [new if new.switched_off else running.get((new.name, new.origin), new) for new in found]
            dropped = [plugin for plugin in old if plugin not in current and not plugin.switched_off]
            for plugin in dropped:
                if plugin.is_enabled:
                    plugin.switched_off = True
                    self._unregister(plugin)
            for name in list(sys.modules):  # so that loading one again reads all its files afresh
                if self._owner_of_module(name) in dropped:
                    del sys.modules[name]
            self.outside = current
            for plugin in self.outside:
                if plugin.is_enabled and plugin not in old:
                    self._register(plugin)

    def plugins_for(self, hook_name: str) -> list[Plugin]:
        """Return the enabled plug-ins that may implement a hook, the built-in ones first."""
        pattern = _BUILT_IN_MODULES.get(hook_name, _WINDOW_FEATURES)
        with self._lock:
            if pattern not in self._built_in:
                self._built_in[pattern] = list(built_in_plugins(pattern))
                for plugin in self._built_in[pattern]:
                    self._register(plugin)
            return [plugin for plugin in (*self._built_in[pattern], *self.outside) if plugin.is_enabled]

    def call(self, plugin: Plugin, hook_name: str, **arguments: object) -> list[Any]:
        """Call one plug-in's hook, and return what it yields. If it raises, it is disabled and yields nothing."""
        with self.blaming(plugin), self._lock:
            others = [module for other, module in self._modules.items() if other is not plugin]
            results = self._manager.subset_hook_caller(hook_name, others)(**arguments)
            return [item for result in results for item in result]
        return []

    def collect(
        self, hook_name: str, kind: type[T], *, only: Collection[Plugin] | None = None, **arguments: object
    ) -> list[tuple[Plugin, T]]:
        """Call a hook of every plug-in, or of `only` these, and return each item with the plug-in that gave it.

        A plug-in is disabled, and all its items are left out, if one is not of this kind, has a field of the wrong
        type, or has an `id` that is taken.
        """
        collected: list[tuple[Plugin, T]] = []
        taken_ids: set[object] = set()
        for plugin in self.plugins_for(hook_name):
            if only is not None and plugin not in only:
                continue
            items = self.call(plugin, hook_name, **arguments)
            with self.blaming(plugin):
                for item in items:
                    if not isinstance(item, kind):
                        raise InputError(f"{hook_name} gave {item!r:.60}, which is no {kind.__name__}.")
                    if not plugin.is_built_in:
                        check_fields(item, kind)
                ids = [id for item in items if (id := getattr(item, "id", None)) is not None]
                for index, id in enumerate(ids):
                    if id in taken_ids or id in ids[:index]:
                        raise InputError(f"{hook_name} gave the id {id!r}, which is taken.")
                taken_ids.update(ids)
                collected += [(plugin, item) for item in items]
        return collected

    @contextmanager
    def blaming(self, plugin: Plugin) -> Iterator[None]:
        """Disable a plug-in, and swallow the error, if the block raises. Cancelled work is no error."""
        try:
            yield
        except CancelledError:
            raise
        except (Exception, SystemExit) as error:
            self.disable(plugin, error)

    @contextmanager
    def blaming_owner(self, code: object) -> Iterator[None]:
        """As `blaming`, for the outside plug-in that defines this code, if one does. An `InputError` passes."""
        try:
            yield
        except (InputError, CancelledError):
            raise
        except (Exception, SystemExit) as error:
            plugin = self.culprit_of(error) or self.owner_of(code)
            if plugin is None:
                raise
            self.disable(plugin, error)

    def disable(self, plugin: Plugin, error: BaseException) -> None:
        """Stop using a plug-in because of an error. Its traceback is printed, for the plug-in's author."""
        with self._lock:
            if not plugin.is_enabled:
                return
            if isinstance(error, InputError) and not plugin.is_built_in:
                plugin.error = str(error)
            else:
                plugin.error = f"it raised {error!r:.300}."
                traceback.print_exception(error)
            self._unregister(plugin)

    def owner_of(self, code: object) -> Plugin | None:
        """Return the outside plug-in that defines a function, method, class or instance, if one does."""
        if not self.outside:
            return None
        while isinstance(code, partial):
            code = code.func
        return self._owner_of_module(getattr(getattr(code, "__self__", code), "__module__", None) or "")

    def culprit_of(self, error: BaseException | None) -> Plugin | None:
        """Return the innermost outside plug-in whose code an error, or its cause, passed through."""
        if error is None:
            return None
        modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
        owners = filter(None, map(self._owner_of_module, reversed(modules)))
        return self.culprit_of(error.__cause__) or next(owners, None)

    def guard(self, function: Callable[..., T], fallback: T, plugin: Plugin | None = None) -> Callable[..., T]:
        """Wrap an outside plug-in's function so that an error disables the plug-in, after which it gives `fallback`.

        Pyrelago's own functions are returned as they are, so that their errors get a crash report.
        """
        owner = plugin or self.owner_of(function)
        if owner is None or owner.is_built_in:
            return function

        def guarded(*arguments: object, **keywords: object) -> T:
            if owner.is_enabled:
                with self.blaming(owner):
                    return function(*arguments, **keywords)
            return fallback

        return guarded

    def _owner_of_module(self, module_name: str) -> Plugin | None:
        owners = (plugin for plugin in self.outside if plugin.owns(module_name))
        return max(owners, key=lambda plugin: (plugin.nearness_to(module_name), plugin.is_enabled), default=None)

    def _register(self, plugin: Plugin) -> None:
        with self.blaming(plugin):
            self._modules[plugin] = module = plugin.load()
            self._manager.register(module, plugin.name)
            for name in dir(module):
                if hasattr(getattr(module, name), "pyrelago_impl") and not hasattr(hooks, name):
                    raise InputError(f"there is no hook called {name}.")

    def _unregister(self, plugin: Plugin) -> None:
        module = self._modules.pop(plugin, None)
        if module is not None and self._manager.get_plugin(plugin.name) is module:
            self._manager.unregister(module)
        self.disabled.emit(plugin)


@cache
def plugin_registry() -> PluginRegistry:
    """Return the process's one registry, which loads the outside plug-ins when it is first asked for."""
    return PluginRegistry()
