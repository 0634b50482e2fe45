"""The world and its islands as immutable values, and the document that edits them with undo."""
