"""The base classes of the tools that draw and reshape modifiers."""
