"""The Modifiers panel: the current island's list, from its top down to the base."""
