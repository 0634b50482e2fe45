// The prototypes' meshlets and impostors, as PlantAtlas lays them out.
uniform sampler2D u_mesh_positions;
uniform sampler2D u_mesh_colours;
uniform vec3 u_mesh_layout;  // corners a meshlet, meshlets a row, rows
uniform vec2 u_atlas_cells;
uniform float u_first_imported_slot;  // from here on, the impostors tell where there is wood behind the leaves

const float VIEWS = 4.0;
const float VIEW_STEP = 0.5235988;  // 30°
const float CELL_FILL = 0.9;  // a margin keeps mipmaps from mixing neighbours

struct Corner { vec3 position; vec3 normal; vec3 colour; float leafy; float combustibility; };

Corner corner_of(float meshlet, float corner) {
    float row = floor((meshlet + 0.5) / u_mesh_layout.y);
    float column = (meshlet - row * u_mesh_layout.y) * u_mesh_layout.x + corner;
    vec2 uv = vec2((column + 0.5) / (u_mesh_layout.x * u_mesh_layout.y), (row + 0.5) / u_mesh_layout.z);
    vec4 position = texture(u_mesh_positions, uv);
    vec4 paint = texture(u_mesh_colours, uv);
    vec3 digits = floor(position.w * vec3(1.0, 1.0 / 128.0, 1.0 / 16384.0));
    vec3 normal = (digits - 128.0 * vec3(digits.yz, 0.0) - 64.0) / 63.0;
    float leafy = step(0.5, paint.a);
    return Corner(position.xyz, normal, paint.rgb, leafy, floor(255.0 * paint.a - 128.0 * leafy + 0.5) / 127.0);
}

// Half the width and height of a plant, seen from a pitch with this cosine and sine.
vec2 half_extent(vec2 size, vec2 pitch) { return vec2(size.x, 0.5 * size.y * pitch.x + size.x * pitch.y); }

// `within` runs from -1 to 1 across the plant's outline.
vec2 atlas_uv(float slot, float view, vec2 within) {
    float cell = slot * VIEWS + view;
    float row = floor((cell + 0.5) / u_atlas_cells.x);
    return (vec2(cell - row * u_atlas_cells.x, row) + 0.5 + 0.5 * CELL_FILL * within) / u_atlas_cells;
}
