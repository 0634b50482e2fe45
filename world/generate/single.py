"""One generated island, of any of the demo's kinds."""

from pyrelago.world.errors import InputError
from pyrelago.world.generate.archipelago import PLOTS, Plot, archipelago
from pyrelago.world.grid import DEFAULT_SPACING_M, check_spacing
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent

KINDS = {plot.shape.__name__: plot for plot in PLOTS}
LEAST_M, MOST_M = 500, 8000


def generated_world(
    kind: str = "cay",
    width_m: float = 2000,
    *,
    spacing_m: float = DEFAULT_SPACING_M,
    seed: int = 1,
    progress: Progress = silent,
) -> World:
    """An eroded, dressed and planted island. A seed gives one island."""
    return archipelago(spacing_m, seed, progress, [plot_for(kind, width_m, spacing_m, seed)])


def plot_for(kind: str, width_m: float, spacing_m: float, seed: int) -> Plot:
    check_spacing(spacing_m)
    if kind not in KINDS:
        raise InputError(f"There is no kind of island called {kind!r}. There is {', '.join(KINDS)}.")
    if not LEAST_M <= width_m <= MOST_M:
        raise InputError(f"The width is {width_m:g} m. A generated island is from {LEAST_M} to {MOST_M:,} m wide.")
    if not 0 <= seed < 2**31:
        raise InputError(f"The seed is {seed}. Give a whole number from 0 to {2**31 - 1}.")
    plot = KINDS[kind]._replace(
        name=kind.title(), origin=(0, 0), width_m=width_m, scale=min(width_m / KINDS[kind].width_m, 1.0)
    )
    plot.blank(spacing_m)
    return plot
