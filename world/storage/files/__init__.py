"""The kinds of file in a world's folder: their paths, their bytes, and reading them when they are needed."""
