"""A preview in which the ground's fire is spread on the GPU, as a game might spread it."""
