"""Reading a world's versions from git, and settling a merge that git has stopped."""
