"""The editor's built-in features, one to a folder. Each registers itself as an outside plug-in would."""
