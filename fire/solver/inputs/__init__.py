"""The conversion of a world and a scenario into the arrays that the kernels read."""
