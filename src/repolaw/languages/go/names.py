"""What Go's tools can tell from a name alone."""

import re

TEST_ENDING = "_test.go"


def is_standard(package: str) -> bool:
    return "." not in package.partition("/")[0]


def usual_name(package: str) -> str:
    """What code calls a package: `yaml` for `gopkg.in/yaml.v3`, and `redis` for `x.io/go-redis/v9`."""
    last = re.sub(r"[/.]v\d+$", "", package).rpartition("/")[2]
    return re.sub(r"^go-|[-.]go$|-", "", last)
