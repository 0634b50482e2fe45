"""What the changes to a world do to its fires, and the text, JSON and picture that report them."""
