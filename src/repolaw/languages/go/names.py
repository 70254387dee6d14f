"""What Go's tools can tell from a name alone."""

TEST_ENDING = "_test.go"


def is_standard(package: str) -> bool:
    return "." not in package.partition("/")[0]
