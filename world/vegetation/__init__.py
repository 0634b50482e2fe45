"""Plants: how an island stores them, the rules that grow them, and the built-in species."""
