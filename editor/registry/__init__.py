"""Finding plug-ins, calling their hooks, and disabling those that raise."""
