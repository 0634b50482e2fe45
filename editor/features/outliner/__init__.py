"""A searchable list of everything in the world that has a name."""
