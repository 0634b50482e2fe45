"""Reading a folder's files, and changing them all or not at all."""
