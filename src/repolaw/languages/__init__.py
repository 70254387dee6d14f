"""One module a language: `scan` finds the import statements in a file, and a resolver says where they lead."""
