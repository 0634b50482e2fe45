"""The sizes past which input is refused, before anything is allocated for it."""

MAX_ISLAND_SIDE = 8193
MAX_ISLANDS = 256
MAX_MATERIALS = 256
MAX_MANIFEST_BYTES = 64 * 2**20
MAX_RASTER_SAMPLES = 16385**2
MIN_SPACING_M = 0.5
MAX_SPACING_M = 8.0
MAX_WIND_M_S = 60.0
MAX_HEIGHT_M = 30_000.0
