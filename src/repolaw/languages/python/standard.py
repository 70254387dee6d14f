"""Python's standard library."""

import sys


def is_standard(package: str) -> bool:
    return package.partition(".")[0] in sys.stdlib_module_names
