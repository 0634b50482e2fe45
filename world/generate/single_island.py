"""Generating a world of one island, of any of the demo's kinds."""

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import DEFAULT_SPACING_M, check_spacing
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.generate.archipelago import DEMO_ISLANDS, IslandRecipe, check_seed, generate_archipelago
from pyrelago.world.model.world import World

ISLAND_KINDS = {recipe.shape.__name__: recipe for recipe in DEMO_ISLANDS}
MIN_GENERATED_WIDTH_M = 500
MAX_GENERATED_WIDTH_M = 8000


def generated_world(
    kind: str = "cay",
    width_m: float = 2000,
    *,
    spacing_m: float = DEFAULT_SPACING_M,
    seed: int = 1,
    progress: Progress = no_progress,
) -> World:
    """Generate a world of one eroded island, with materials and plants. The same seed gives the same island."""
    return generate_archipelago(spacing_m, seed, progress, [island_recipe(kind, width_m, spacing_m, seed)])


def island_recipe(kind: str, width_m: float, spacing_m: float, seed: int) -> IslandRecipe:
    """Return the recipe for one island of a kind and width, or raise `InputError` if it cannot be generated."""
    check_spacing(spacing_m)
    if kind not in ISLAND_KINDS:
        raise InputError(f"There is no kind of island called {kind!r}. There is {', '.join(ISLAND_KINDS)}.")
    if not MIN_GENERATED_WIDTH_M <= width_m <= MAX_GENERATED_WIDTH_M:
        raise InputError(
            f"The width is {width_m:g} m. "
            f"A generated island is from {MIN_GENERATED_WIDTH_M} to {MAX_GENERATED_WIDTH_M:,} m wide."
        )
    check_seed(seed)
    recipe = ISLAND_KINDS[kind]._replace(
        name=kind.title(), origin=(0, 0), width_m=width_m, scale=min(width_m / ISLAND_KINDS[kind].width_m, 1.0)
    )
    recipe.blank_island(spacing_m)  # raises if the island would have too many samples
    return recipe
