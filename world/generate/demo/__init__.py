"""The demo world, with its homestead, forest fire and town."""
