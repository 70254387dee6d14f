"""YAML to checked rules."""
