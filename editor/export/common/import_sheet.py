"""The sheet of values to type into an engine's import dialog. It is plain text, so a name in it is only a name."""

from collections.abc import Callable, Iterable, Mapping

from pyrelago.editor.export.common.level_json import IslandJson
from pyrelago.editor.export.staging import StagingFolder

Values = Iterable[tuple[str, object]]
"""By the engine's own labels."""
_FOOTING = "The meshes are glTF, in meshes/. level.json lists every file, and has the fire's settings."


def write_sheet(
    heading: str, islands: Iterable[IslandJson], values_of: Callable[[IslandJson], Values], stage: StagingFolder
) -> None:
    lines = [heading.strip(), _FOOTING]
    for number, entry in enumerate(islands):
        lines += ["", f"Island {number}: {_shown(entry['name'])}", ""]
        for label, value in (*values_of(entry), *_fire_values(entry).items()):
            lines.append(f"  {label:<28}{_shown(value)}" if label else "")
    stage.write("IMPORT.txt", "\n".join(lines) + "\n")


def _fire_values(entry: IslandJson) -> Mapping[str, object]:
    flow = entry["flow"]
    values: dict[str, object] = {
        "Combustion map": f"{entry['combustion']['image']}: R spread in m/s, G wind response, B burn time in s",
        "Flow map": f"{flow['image']}: (code - 128) / 127 x {flow['full_m_s']:g} m/s; R east, G {flow['green']}",
    }
    for number, (name, arrival) in enumerate(entry["arrivals"].items()):
        unit = "s" if arrival["unit_s"] == 1 else f"units of {arrival['unit_s']} s"
        values[f"Fire {number}"] = [arrival["image"], f"arrival in {unit}, of {name}"]
    return values


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))
    return f"{value:.6f}".rstrip("0").rstrip(".") if isinstance(value, float) else " ".join(str(value).split())
