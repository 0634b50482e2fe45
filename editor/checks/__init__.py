"""Checking a world: its validators and its rules. The names here are public; the modules behind them are not."""

from pyrelago.editor.checks.results import Result
from pyrelago.editor.checks.runner import check_world

__all__ = ["Result", "check_world"]
