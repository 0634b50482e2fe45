"""What has changed since the last commit, and what a pull has changed: an overlay, a list and a notice."""
