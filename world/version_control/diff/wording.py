"""Areas, lengths, places and lists, as the text of a change writes them."""

from collections.abc import Sequence

_M2_PER_HECTARE = 10_000
_MIN_HECTARES = 0.1
_MAX_LISTED = 3


def figure_text(value: float) -> str:
    """Return a measured number to two significant figures, or from 10 up as a whole number."""
    return f"{value:,.0f}" if abs(value) >= 10 else f"{float(f'{value:.2g}'):g}"


def area_text(area_m2: float) -> str:
    """Return an area in hectares, or a small one in square metres."""
    hectares = area_m2 / _M2_PER_HECTARE
    return f"{figure_text(hectares)} ha" if hectares >= _MIN_HECTARES else f"{figure_text(area_m2)} m²"


def length_text(length_m: float) -> str:
    """Return a length in metres, or a very short one in millimetres."""
    return f"{figure_text(length_m)} m" if length_m >= 0.01 else f"{max(round(1000 * length_m), 1)} mm"


def place_text(place: tuple[float, float]) -> str:
    """Return a world position as "X, Z", in whole metres."""
    return f"{round(place[0])}, {round(place[1])}"


def count_text(count: int, noun: str) -> str:
    """Return a count with its noun, such as "12 objects"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def list_text(words: Sequence[str], max_count: int = _MAX_LISTED) -> str:
    """Return words as "a, b and c". Of a longer list, the rest are only counted."""
    if len(words) > max_count + 1:
        words = [*words[:max_count], f"{len(words) - max_count:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
