"""Checking the world for problems, and editing the rules that its fires must keep."""
