"""A snapshot to facts. Nothing here judges, installs, imports or runs anything."""
