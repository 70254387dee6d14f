"""What can be told of Python's modules and manifests from a name alone."""

import sys

REQUIREMENTS_NAME = r"(^|/)([\w.-]*requirements[\w.-]*|requirements/.+)\.(txt|in)$"


def is_standard(package: str) -> bool:
    return package.partition(".")[0] in sys.stdlib_module_names


def absolute_name(module: str, package: str) -> str:
    """What a name that starts with dots means within a package."""
    name = module.lstrip(".")
    levels_up = len(module) - len(name) - 1
    segments = package.split(".")
    kept = segments[: len(segments) - levels_up]
    return ".".join(filter(None, [*kept, name]))
