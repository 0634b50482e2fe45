"""The Stamp tool, and the library of heightmaps that it places."""
