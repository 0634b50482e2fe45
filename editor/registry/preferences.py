"""The user's preferences about plug-ins, in a file that the window and the command line both read."""

from pathlib import Path

from platformdirs import user_config_path
from pydantic import BaseModel, ValidationError

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.record import describe_validation_error
from pyrelago.world.io.atomic_writes import write_atomically


class PluginPreferences(BaseModel):
    """Where the user keeps plug-ins, and which ones are switched off."""

    folder: Path | None = None
    switched_off: frozenset[str] = frozenset()


def preferences_path() -> Path:
    """Return the path of the file that holds the `PluginPreferences`."""
    return user_config_path("pyrelago", appauthor=False) / "plugins.json"


def load_preferences() -> PluginPreferences:
    """Read the user's preferences about plug-ins, or return the defaults if none are saved."""
    path = preferences_path()
    if not path.exists():
        return PluginPreferences()
    try:
        with explain_os_errors("read", path):
            return PluginPreferences.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(f"{path} is not valid: {describe_validation_error(error)}") from error


def save_preferences(preferences: PluginPreferences) -> None:
    """Write the user's preferences about plug-ins."""
    path = preferences_path()
    with explain_os_errors("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, preferences.model_dump_json(indent=2).encode())
