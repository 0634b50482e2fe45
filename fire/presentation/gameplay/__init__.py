"""What smoke and heat do to players, guards and crowds."""
