"""The state of one open editor, without Qt or GL: its document, selection, camera and fire."""
