"""Draws a scene with OpenGL. Nothing here imports Qt, so it also runs with no display.

Each part of the picture takes a fixed number of draws:

- Terrain, 3: CDLOD patches over two sets of textures. The near set has the resident regions, and fades into the far
  one, the overview, at the edge of a circle that holds only uploaded regions. So nothing cracks or pops.
- Plants, 3: swaying meshes, still ones, and impostors. Meshes are cut into meshlets, so one draw serves all kinds.
- Objects, 2, and up to 2 for each imported mesh: instances that know when they catch and fall.
- Shadows, about 4 for each map that is out of date: the low tier's one of the ground, or up to three cascades.
- Figures, 1 for each kind; their names and rings, 2.
- The fluid near a fire, 17 to 31; the light map, 4; flames, smoke and embers, 3; glow and tone mapping, 3.
- Sea, sky and other islands, 3.
"""
