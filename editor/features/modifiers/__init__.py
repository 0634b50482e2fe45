"""Selecting, drawing and editing an island's modifiers: paths, rivers, stamps and the rest.

Every kind of modifier gets its form, its outline, the gizmos and its row in the Modifiers panel from its record.
To give a kind a tool:

1. Add a file to `kinds`, with a subclass of `SplineTool` or `AreaTool` that sets `record`, `label`, `icon` and `order`.
   It may override `new_fields` (the values that a new one starts with), `prepared` (what the world must gain
   first, such as a material or an image) and `form_rows` (more rows for the form). `kinds/path.py` is an example.
2. List it in `kinds/__init__.py`, and give its `kind` an icon in `app/session/icons.py`.

These tools share one button on the toolbar, by their `group`, so more of them take no more room.
"""
