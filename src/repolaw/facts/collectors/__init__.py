"""One module for each YAML file of `facts/`, with a function for each fact: `file.lines` is `file_lines`.

A function takes the `FactContext` and the given arguments. It returns a truth, a value, None for no value, or rows,
and raises UndecidedError if it cannot tell. Among rows, an UndecidedError says that there may be more.
"""
