"""The `unreal` exporter: a Landscape and Data Tables for Unreal Engine 5."""
