"""What the mouse does in the viewport. There is no Qt and no GL here."""
