"""Writing `IMPORT.txt`, the values to type into an engine's import dialog.

The file is plain text, so that a designer's name for something is never read as markup.
"""

from collections.abc import Callable, Iterable

from pyrelago.editor.export.common.level_json import IslandJson
from pyrelago.editor.export.staging import StagingFolder

IMPORT_SHEET = "IMPORT.txt"
IMPORT_SHEET_HINT = f"{IMPORT_SHEET} has the values to type in."

LabelledValues = Iterable[tuple[str, object]]
"""Values under the engine's own labels. An empty label makes a blank line."""

_COMMON_INSTRUCTIONS = """\
The meshes are glTF, in meshes/. A name that ends in _lod1, _lod2 and so on is a coarser level of detail.
If there is a meshes/images/, keep it beside them: it has the large images that several share.
A Water Mesh is the surface of an island's rivers and lakes. Its UVs are the flow, east and south in m/s.
level.json lists the files, and has the fire's settings."""


def write_import_sheet(
    staging: StagingFolder,
    instructions: str,
    islands: Iterable[IslandJson],
    engine_values: Callable[[IslandJson], LabelledValues],
) -> None:
    """Write `IMPORT.txt`: the instructions, and then each island's values for the engine and for its fire."""
    lines = [instructions.strip(), _COMMON_INSTRUCTIONS]
    for number, entry in enumerate(islands):
        lines += ["", f"Island {number}: {_format_value(entry['name'])}", ""]
        for label, value in (*engine_values(entry), *_fire_values(entry)):
            lines.append(f"  {label:<28}{_format_value(value)}" if label else "")
    staging.write(IMPORT_SHEET, "\n".join(lines) + "\n")


def _fire_values(entry: IslandJson) -> LabelledValues:
    flow = entry["flow"]
    yield "Combustion map", f"{entry['combustion']['image']}: R spread in m/s, G wind response, B burn time in s"
    yield "Flow map", f"{flow['image']}: (code - 128) / 127 x {flow['full_m_s']:g} m/s; R east, G {flow['green']}"
    for number, (name, arrival) in enumerate(entry["arrivals"].items()):
        unit = "s" if arrival["unit_s"] == 1 else f"units of {arrival['unit_s']} s"
        yield f"Fire {number}", [arrival["image"], f"arrival in {unit}, of {name}"]


def _format_value(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_format_value, value))
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return " ".join(str(value).split())
