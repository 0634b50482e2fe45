"""A searchable tree of everything in the world that has a name, and hiding, locking and renaming things."""
