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
MAX_MESH_NODES = 100_000
"""Each copy that a node makes of its mesh counts as one."""
MAX_GLTF_VALUES = 5_000_000
MAX_MODEL_IMAGES = 1000
MAX_MODEL_BYTES = 2**30
"""The most that the files which one model names, and the data that is unpacked from it, may come to."""
MAX_DECODER_BYTES = 2 * 2**30
"""The most memory that a native library may take for one model."""
MAX_KIT_MODELS = 2000
MAX_KIT_BYTES = 4 * 2**30
"""The most that the files under one folder may come to in one import."""
MAX_SCENE_CONVERSION_S = 120.0
MAX_TEXTURE_SIDE = 8192
MAX_TABLE_BYTES = 64 * 2**20
MAX_TEXT_BYTES = 64 * 2**20
"""The most that all the JSON files of a world may come to."""
MAX_RASTER_SAMPLES = 16385**2
MIN_SPACING_M = 0.5
MAX_SPACING_M = 8.0
MAX_WIND_M_S = 60.0
MAX_HEIGHT_M = 30_000.0
MAX_GUARDS = 64
MAX_ROUTE_POINTS = 256
MAX_ISLAND_PATHS = 1000
MAX_ISLAND_MODIFIERS = 1000
"""Besides paths, and pads, of which each object may have one."""
MAX_PATH_POINTS = 256
MAX_ISLAND_ZONES = 1000
MAX_RULES = 256
MAX_RUNS = 100_000
MAX_CROWDS = 64
MAX_PEOPLE = 2000
MAX_ANIMALS = 500
"""The most animals of each kind."""
MAX_TIME_S = 86_400
MAX_ISLAND_MARKERS = 5000
MAX_ISLAND_LINES = 1000
MAX_GROUP_DEPTH = 16
MAX_ASSEMBLIES = 1000
MAX_CLIPBOARD_BYTES = 64 * 2**20
MAX_PROPERTIES = 64
MAX_PROPERTY_CHARACTERS = 4000
MIN_SCALE = 0.01
MAX_SCALE = 100.0
