"""What can be told of Python's modules and manifests from a name alone."""

import sys

REQUIREMENTS_NAME = r"(^|/)([\w.-]*requirements[\w.-]*|requirements/.+)\.(txt|in)$"


def is_standard(package: str) -> bool:
    return package.partition(".")[0] in sys.stdlib_module_names
