"""A request to a report. `judging.py` has the steps; nothing here writes anything."""
