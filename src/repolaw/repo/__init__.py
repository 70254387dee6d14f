"""One reader for the work tree, the index, a commit and a proposed edit."""
