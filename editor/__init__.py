"""The application: command line, windows, rendering, tools and export. Nothing here is public."""
