"""What should be in memory now, and the threads that fetch it. Nothing here is public yet."""
