"""Edits: functions that take a world and return a changed one."""
