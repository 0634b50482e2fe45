"""The File, Edit and View commands that the window has without any feature."""
