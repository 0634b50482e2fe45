"""Drawing the areas and routes that rules can name."""
