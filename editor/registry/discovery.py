"""Finding plug-ins without running them: built in, installed with pip, or in the user's folder."""

import importlib
import importlib.util
import pkgutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.storage.files.layout import WORLD_FILE

ENTRY_POINT_GROUP = "pyrelago"
BUILT_IN = "built in"
_FOLDER_MODULE_PREFIX = "pyrelago_plugin_"


@dataclass(eq=False)
class Plugin:
    """One module of hooks, whether or not it has been imported yet."""

    name: str
    origin: str
    """`BUILT_IN`, the name and version of an installed package, or a file's path."""
    package: str
    """The module or package whose code is this plug-in's own. An error raised there is blamed on it."""
    load: Callable[[], object]
    entry_module: str = ""
    """The module that its entry point names, which tells it from others in the same package."""
    error: str = ""
    """Why it has been disabled."""
    switched_off: bool = False

    @property
    def is_built_in(self) -> bool:
        """Whether it is part of Pyrelago."""
        return self.origin == BUILT_IN

    @property
    def is_enabled(self) -> bool:
        """Whether its hooks are in use."""
        return not (self.error or self.switched_off)

    @property
    def error_message(self) -> str:
        """The sentence that tells the user that it has been disabled, and why."""
        if self.is_built_in:
            return f"A fault in Pyrelago itself has disabled {self.name}: {self.error} Please report it."
        return f"The plug-in {self.name} is disabled: {self.error}"

    def owns(self, module_name: str) -> bool:
        """Return whether a module is part of this plug-in."""
        return f"{module_name}.".startswith(f"{self.package}.")

    def nearness_to(self, module_name: str) -> tuple[int, bool]:
        """Return how many leading names a module shares with `entry_module`, and whether it lies within that."""
        own = self.entry_module.split(".")
        shared = sum(module_name.split(".")[:count] == own[:count] for count in range(1, len(own) + 1))
        return shared, shared == len(own)


def built_in_plugins(pattern: str) -> Iterator[Plugin]:
    """Find the built-in modules that a pattern names, in which one `*` stands for every folder of a package."""
    parent, _, leaf = pattern.partition(".*.")
    if not leaf:
        yield Plugin(pattern, BUILT_IN, pattern, partial(importlib.import_module, pattern))
        return
    for folder in pkgutil.iter_modules(importlib.import_module(parent).__path__, f"{parent}."):
        name = f"{folder.name}.{leaf}"
        if folder.ispkg and importlib.util.find_spec(name):
            yield Plugin(name, BUILT_IN, folder.name, partial(importlib.import_module, name))


def installed_plugins() -> Iterator[Plugin]:
    """Find the plug-ins that installed packages declare as entry points."""
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        origin = f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value
        yield Plugin(
            entry.name, origin, entry.module.partition(".")[0], partial(_load_entry_point, entry), entry.module
        )


def folder_plugins(folder: Path) -> Iterator[Plugin]:
    """Find the plug-ins in a folder: each `.py` file, and each subfolder with an `__init__.py`."""
    check_plugin_folder(folder)
    with explain_os_errors("read", folder):
        paths = sorted(folder.iterdir())
    for path in paths:
        file = path if path.suffix == ".py" else path / "__init__.py"
        if file.is_file() and not path.name.startswith(("_", ".")):
            module_name = _FOLDER_MODULE_PREFIX + path.stem.replace(".", "_")
            yield Plugin(path.stem, str(path), module_name, partial(_load_file, module_name, file))


def check_plugin_folder(folder: Path) -> None:
    """Raise `InputError` unless plug-ins may be loaded from a folder."""
    if not folder.is_absolute():
        raise InputError(f"The plug-ins folder {folder} is a relative path. Give its full path.")
    if not folder.is_dir():
        raise InputError(f"The plug-ins folder {folder} is not there.")
    _refuse_world_folder(folder)


def _refuse_world_folder(path: Path) -> None:
    """Worlds are shared and downloaded, so code in one is never run, even through a link to it."""
    resolved = path.resolve()
    for folder in (resolved, *resolved.parents):
        if (folder / WORLD_FILE).is_file():
            raise InputError(f"{path} is inside the world {folder}, and code in a world's folder is never run.")


def _load_entry_point(entry: EntryPoint) -> object:
    """A script may have the current folder on the import path, so even an installed package may lie in a world."""
    spec = importlib.util.find_spec(entry.module.partition(".")[0])
    if entry.dist:
        _refuse_world_folder(Path(str(entry.dist.locate_file(""))))
    if spec and spec.origin:
        _refuse_world_folder(Path(spec.origin))
    return entry.load()


def _load_file(module_name: str, file: Path) -> object:
    _refuse_world_folder(file)
    spec = importlib.util.spec_from_file_location(module_name, file)
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules[module_name] = module
    spec.loader.exec_module(module)
    return module
