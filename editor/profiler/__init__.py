"""The headless profiler behind `pyrelago profile`, which renders frames and measures what they cost."""
