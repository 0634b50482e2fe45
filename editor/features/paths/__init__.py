"""Drawing roads, firebreaks and powder trails."""
