"""The sizes past which input is refused, before anything is allocated for it."""

MAX_ISLAND_SIDE = 8193
MAX_ISLANDS = 256
MAX_MATERIALS = 256
MAX_PROTOTYPES = 4096
MAX_ISLAND_PLANTS = 5_000_000
MAX_ISLAND_OBJECTS = 100_000
MAX_PILE_OBJECTS = 256
"""The most objects that may stand in one square about as wide as each of them."""
MIN_PILE_SQUARE_M = 4.0
MAX_PILE_PARTS_PER_PREFAB = 16
"""A building counts toward a pile as at most this many parts."""
MAX_NEIGHBOUR_PAIRS = 25_000_000
"""The most pairs of an island's objects that may be close enough for one to light the other."""
MAX_PREFAB_PARTS = 1000
MAX_PART_M = 200.0
MAX_MESH_TRIANGLES = 1_000_000
MAX_MESH_BYTES = 256 * 2**20
MAX_TEXTURE_SIDE = 8192
MAX_TABLE_BYTES = 64 * 2**20
MAX_MANIFEST_BYTES = 64 * 2**20
MAX_RASTER_SAMPLES = 16385**2
MIN_SPACING_M = 0.5
MAX_SPACING_M = 8.0
MAX_WIND_M_S = 60.0
MAX_HEIGHT_M = 30_000.0
MAX_GUARDS = 64
MAX_ROUTE_POINTS = 256
MAX_ISLAND_PATHS = 1000
MAX_PATH_POINTS = 256
MAX_ISLAND_ZONES = 1000
MAX_RULES = 256
MAX_RUNS = 100_000
MAX_CROWDS = 64
MAX_PEOPLE = 2000
MAX_ANIMALS = 500
"""The most animals of each kind."""
MAX_TIME_S = 86_400
