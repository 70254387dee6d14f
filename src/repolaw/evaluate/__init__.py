"""Consequences and modes, from the engine's numbers to plain words."""
