"""Reading the variables that the script of a scene's root exports.

They are read from the text, since loading a script would run the game's code, and needs its autoloads.
"""

import json
import math
import posixpath
import re
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from pydantic import Field

from pyrelago.world.core.record import Name, Record, optional
from pyrelago.world.io.godot.project_imports import project_files

VariableValue = bool | int | float | str
MAX_VARIABLES = 256
_MAX_DEPTH = 16
_MAX_TEXT_BYTES = 2**26
_TYPES: dict[str, type[VariableValue]] = {"bool": bool, "int": int, "float": float, "String": str}
_SYNONYMS = {"StringName": "String", "string": "String", "long": "int", "uint": "int", "double": "float"}
_OTHER_TYPE = re.compile(r"(Vector[234][iI]?|Color|Array|Dictionary|Node(Path|[23]D)?|Packed\w+|Transform[23]D)\b")
_STRING = r'"(?:[^"\\]|\\.)*"'
_GDSCRIPT_NOISE = re.compile(rf"(\"\"\".*?\"\"\"|#[^\n]*)|{_STRING}|'[^'\n]*'", re.DOTALL)
_CSHARP_NOISE = re.compile(rf"(/\*.*?\*/|//[^\n]*)|{_STRING}", re.DOTALL)
_ARGUMENTS = rf'(?:\((?:{_STRING}|[^()"]|\([^()]*\))*\))?'
_GDSCRIPT_EXPORT = re.compile(
    rf"^(?:@\w+ +)*@export(?!_(?:group|subgroup|category|tool_button))\w*{_ARGUMENTS}\s+(?:@\w+{_ARGUMENTS}\s+)*"
    r"var +(?P<name>\w+) *(?:: *(?P<type>[\w.\[\], ]*))?(?:= *(?P<value>[^\n]*))?",
    re.MULTILINE,
)
_CSHARP_EXPORT = re.compile(
    rf"\[Export{_ARGUMENTS}\]\s*(?:(?:public|private|protected|internal)\s+)*(?P<type>[\w.]+)\s+(?P<name>\w+)"
    r"\s*(?:\{[^{}]*\}\s*)?(?:=\s*(?P<value>[^\n]*);)?"
)


class SceneVariable(Record):
    """A variable that a scene's script exports, which a designer's property of that name sets."""

    name: Name
    type: Name = Field(description="`bool`, `int`, `float` or `String`, or a type that no property can have")
    default: VariableValue | None = optional(None, "Its value in the scene, if that is written as a plain one")

    @property
    def start_value(self) -> VariableValue | None:
        """The value that a new property for it has, or None if no property can set it."""
        if self.type not in _TYPES:
            return None
        return _TYPES[self.type]() if self.default is None else self.default

    def fits(self, value: VariableValue) -> bool:
        """Return whether it takes a value without loss, as the add-on's `instance.gd` decides that."""
        if self.type in ("int", "float") and type(value) in (int, float):
            return self.type == "float" or value == int(value)
        return type(value) is _TYPES.get(self.type)


def exported_variables(project: Path, scene: str) -> tuple[SceneVariable, ...]:
    """Return the variables of a text scene, given its path within a project. One of an unclear type is left out."""
    return tuple(_of_scene(project, scene, _MAX_DEPTH).values())[:MAX_VARIABLES]


def _of_scene(project: Path, scene: str, depth: int) -> dict[str, SceneVariable]:
    text = _read(project, scene) if depth and scene.lower().endswith(".tscn") else ""
    root = re.search(r"^\[node [^\n]*.*?(?=^\[(?:node|connection|editable) |\Z)", text, re.MULTILINE | re.DOTALL)
    if not root:
        return {}
    values = dict(re.findall(r"^(\w+) = (.*)$", root[0], re.MULTILINE))
    base = re.match(r"[^\n]*\binstance=(ExtResource\([^)]*\))", root[0])
    inherited = _of_scene(project, _external_path(text, base[1]), depth - 1) if base else {}
    script = values.get("script")
    if script is None:
        variables = inherited
    elif script.startswith("SubResource"):
        head = rf"\[sub_resource [^\n]*\bid={re.escape(script[12:-1])}\]\n(?:[^\[\n][^\n]*\n)*?script/source = "
        source = re.search(f"{head}({_STRING})", text, re.DOTALL)
        variables = _of_gdscript(project, "", str(_literal(source[1], {})), depth) if source else {}
    else:
        variables = _of_script(project, _external_path(text, script), depth)
    return {
        name: _with_default(variable, _literal(values[name], {})) if name in values else variable
        for name, variable in variables.items()
    }


def _external_path(scene_text: str, reference: str) -> str:
    """Return the path within the project that `ExtResource("id")` stands for, or ""."""
    id = re.escape(reference.removeprefix("ExtResource(").removesuffix(")").strip())
    found = re.search(rf'^\[ext_resource (?=[^\n]*\bid={id})[^\n]*?\bpath="res://([^"\n]+)"', scene_text, re.MULTILINE)
    return found[1] if found else ""


def _of_script(project: Path, path: str, depth: int) -> dict[str, SceneVariable]:
    text = _read(project, path) if depth else ""
    if path.endswith(".cs"):
        return _declared(_without_comments(text, _CSHARP_NOISE), _CSHARP_EXPORT)
    return _of_gdscript(project, path, text, depth)


def _of_gdscript(project: Path, path: str, text: str, depth: int) -> dict[str, SceneVariable]:
    text = _without_comments(text, _GDSCRIPT_NOISE)
    base = re.search(r"""^(?:class_name +\w+ +)?extends +(?:["']([^"'\n]+)["']|(\w+))""", text, re.MULTILINE)
    if base and base[1]:
        base_path = base[1] if base[1].startswith("res://") else posixpath.join(posixpath.dirname(path), base[1])
    else:
        base_path = _class_path(project, base[2]) if base else ""
    inherited = (
        _of_script(project, posixpath.normpath(base_path.removeprefix("res://")), depth - 1) if base_path else {}
    )
    return inherited | _declared(text, _GDSCRIPT_EXPORT)


def _class_path(project: Path, name: str) -> str:
    """Return the script that has a `class_name`. Without Godot's own list of those, the scripts are searched."""
    if listed := _read(project, ".godot/global_script_class_cache.cfg"):
        found = re.search(rf'"class": &"{name}",[^}}]*?"path": "([^"]+)"', listed)
        return found[1] if found else ""
    declaration = re.compile(rf"^(?:extends +\S+ +)?class_name +{name}\b", re.MULTILINE)
    scripts = (file.relative_to(project).as_posix() for file in project_files(project, ".gd"))
    return next((path for path in scripts if declaration.search(_read(project, path))), "")


def _declared(text: str, export: re.Pattern[str]) -> dict[str, SceneVariable]:
    enums = set(re.findall(r"\benum +(\w+)", text))
    constants = _enum_values(text)
    for name, value in re.findall(r"^const +(\w+)[^=\n]*= *([^\n]*)", text, re.MULTILINE):
        constants[name] = _literal(value, constants)
    variables = {}
    for found in export.finditer(text):
        written = (found["value"] or "").strip()
        value = _literal(written, constants)
        declared = (found["type"] or "").strip()
        kind = "int" if declared in enums else _SYNONYMS.get(declared, declared)
        if not kind and value is not None:
            kind = next(name for name, own in _TYPES.items() if own is type(value))
        if other := _OTHER_TYPE.match(kind or written):
            kind = other[1]
        if (other or kind in _TYPES) and max(len(found["name"]), len(kind)) <= 80:
            variables[found["name"]] = _with_default(SceneVariable(name=found["name"], type=kind), value)
    return variables


def _enum_values(text: str) -> dict[str, VariableValue | None]:
    values: dict[str, VariableValue | None] = {}
    for enum, body in re.findall(r"\benum\s*(\w*)\s*\{([^}]*)\}", text):
        number = -1
        for name, written in re.findall(r"(\w+)\s*(?:=([^,]*))?", body):
            value = _literal(written, values) if written else number + 1
            if not isinstance(value, int):
                break
            number = values[f"{enum}.{name}".lstrip(".")] = value
    return values


def _with_default(variable: SceneVariable, value: VariableValue | None) -> SceneVariable:
    is_usable = value is not None and variable.fits(value)
    return variable.replace(default=_TYPES[variable.type](value) if is_usable else None)  # type: ignore[arg-type]


def _literal(written: str, constants: dict[str, VariableValue | None]) -> VariableValue | None:
    """Return the value of a switch, a number, a string or a known constant, or None for any other expression."""
    written = written.strip().removesuffix(":").strip().removeprefix("&")
    with suppress(ValueError):
        if re.fullmatch(rf"true|false|{_STRING}", written, re.DOTALL):
            value: VariableValue = json.loads(written, strict=False)
            return value
        if re.fullmatch(r"'[^'\\]*'", written):
            return written[1:-1]
        with suppress(ValueError):
            return whole if abs(whole := int(written, 0)) <= 2**53 else None
        if math.isfinite(number := float(written.removesuffix("f"))):
            return number
    return constants.get(written)


def _without_comments(text: str, noise: re.Pattern[str]) -> str:
    return noise.sub(lambda found: "" if found[1] else found[0], text)


def _read(project: Path, name: str) -> str:
    """Return a text file in a project, or "" if it is not there."""
    path = PureWindowsPath(name)
    with suppress(OSError, ValueError):
        file = project / name
        if not (path.anchor or ".." in path.parts) and file.is_file() and file.stat().st_size <= _MAX_TEXT_BYTES:
            return file.read_text(encoding="utf-8-sig", errors="replace")
    return ""
