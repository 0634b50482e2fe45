"""The heightmaps that stamps are made of: the built-in ones, and files in a world's art folder."""
