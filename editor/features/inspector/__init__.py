"""The Inspect tab, in which other features show the properties of what is selected."""
