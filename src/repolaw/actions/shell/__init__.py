"""A command line to its simple commands and their effects. Nothing here runs anything."""
