"""The standard fuel models, and how each burns by Rothermel's equations."""
