"""The `plain` exporter: raw arrays and images that any engine reads."""
