"""A file, a diff or a command line to a tree of actions."""
