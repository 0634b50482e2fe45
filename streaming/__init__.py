"""Streaming: what is kept in memory round the camera, its budget, and the threads that load it.

Nothing here is public API.
"""
