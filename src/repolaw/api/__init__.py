"""The only place that puts the steps in order."""
