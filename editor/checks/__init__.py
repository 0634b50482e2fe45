"""Checking a world with validators and fire rules. Only the names in `__all__` are public."""

from pyrelago.editor.checks.check import Check, CheckJob
from pyrelago.editor.checks.results import Fix, Result
from pyrelago.editor.checks.runner import check_world

__all__ = ["Check", "CheckJob", "Fix", "Result", "check_world"]
