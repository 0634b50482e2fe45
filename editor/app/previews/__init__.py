"""Pictures and summaries of heightmaps, islands and meshes, made without Qt or GL."""
