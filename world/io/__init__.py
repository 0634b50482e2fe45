"""Readers and writers between files and plain arrays or records. Nothing here knows a `World` or an `Island`."""
