"""Editing the scenario's wind: its dial, and its keys on the timeline."""
