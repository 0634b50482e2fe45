"""Calls to native libraries, made in a child process.

These libraries hold the interpreter's lock until they are done, cannot be cancelled, and may crash or take any amount
of memory on a damaged file. Only `child_process` runs in the editor. The other modules import nothing of Pyrelago's,
so that the child starts quickly, and return only built-in types and arrays.
"""
