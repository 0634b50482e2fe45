"""Using things again: copying, pasting and duplicating them, and saving and placing assemblies."""
