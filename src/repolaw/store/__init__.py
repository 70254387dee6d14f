"""What is kept outside the work tree: cache, instructions, journal and log."""
