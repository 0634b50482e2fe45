"""Placing, moving and editing props and buildings."""
