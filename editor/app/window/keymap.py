"""Which keys run which commands: the defaults, an engine's habits over them, and the designer's own over those."""

import json

from pydantic import BaseModel, ValidationError
from PySide6.QtGui import QKeySequence

from pyrelago import resources
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.settings import user_settings

PRESETS = "Pyrelago", "Godot", "Unreal", "Unity"
_SETTING = "keymap"


class _SavedKeymap(BaseModel):
    preset: str = PRESETS[0]
    own: dict[str, list[str]] = {}


class Keymap:
    """The commands' shortcuts: a preset with the designer's own changes, remembered between starts."""

    def __init__(self, actions: Actions) -> None:
        self._actions = actions
        self.middle_orbits = False
        try:
            self._choice = _SavedKeymap.model_validate_json(str(user_settings().value(_SETTING, "{}")))
        except ValidationError:
            self._choice = _SavedKeymap()

    @property
    def preset(self) -> str:
        """The name of the chosen preset."""
        return self._choice.preset

    def choose(self, preset: str) -> None:
        """Switch to a preset, and forget the designer's own keys."""
        self._save_and_apply(_SavedKeymap(preset=preset))

    def bind(self, id: str, key: str) -> None:
        """Give a command a key, or with "" none. Any other command that had the key loses it."""
        own = {other: keys for other, keys in self._choice.own.items() if other != id}
        self._save_and_apply(_SavedKeymap(preset=self.preset, own=own | {id: [key] if key else []}))

    def _save_and_apply(self, choice: _SavedKeymap) -> None:
        self._choice = choice
        user_settings().setValue(_SETTING, choice.model_dump_json())
        self.apply()

    def apply(self) -> None:
        """Give every command its keys."""
        preset = (
            json.loads(resources.read_text(f"keymaps/{self.preset.lower()}.json")) if self.preset in PRESETS[1:] else {}
        )
        self.middle_orbits = preset.get("middle_orbits", False)
        keys: dict[str, list[QKeySequence]] = {}
        taken: set[str] = set()
        for id, defaults in self._actions.default_keys.items():
            # Qt ignores a key that two commands share, so a plug-in does not get one that is in use.
            keys[id] = [key for key in map(QKeySequence, defaults) if key.toString() not in taken]
            taken.update(key.toString() for key in keys[id])
        for id, written in (*preset.get("keys", {}).items(), *self._choice.own.items()):
            if id in keys:
                wanted = [QKeySequence(key) for key in written]
                keys = {other: [key for key in theirs if key not in wanted] for other, theirs in keys.items()}
                keys[id] = wanted
        self._actions.bind(keys)
