"""The sheet of values to type into an engine's import dialog. It is plain text, so a name in it is only a name."""

from collections.abc import Iterable, Mapping
from typing import Any

from pyrelago.editor.export.folder import Stage

_FOOTING = """Import the combustion, flow and arrival maps with sRGB and compression off.
The meshes are glTF, in meshes/. level.json lists every file, and has the fire's settings."""


def write_sheet(heading: str, islands: Iterable[tuple[Mapping[str, Any], Mapping[str, object]]], stage: Stage) -> None:
    """Each island is its entry in `level.json`, and the values by the engine's own labels."""
    lines = [heading.strip(), _FOOTING]
    for number, (entry, values) in enumerate(islands):
        flow = entry["flow"]
        fire = {
            "Combustion map": f"{entry['combustion']['image']}: R spread in m/s, G wind response, B burn time in s",
            "Flow map": f"{flow['image']}: (code - 128) / 127 x {flow['full_m_s']:g} m/s; R east, G {flow['green']}",
            **{
                f"Fire {n}": [one["image"], f"arrival in s, of {name}"]
                for n, (name, one) in enumerate(entry["arrivals"].items())
            },
        }
        lines += ["", f"Island {number}: {_shown(entry['name'])}", ""]
        lines += [f"  {label:<28}{_shown(value)}" for label, value in {**values, **fire}.items()]
    stage.write("IMPORT.txt", "\n".join(lines) + "\n")


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))
    return f"{value:.6f}".rstrip("0").rstrip(".") if isinstance(value, float) else " ".join(str(value).split())
