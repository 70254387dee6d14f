"""How tsconfig.json, package.json and project.yaml map names to paths."""

import re
from collections.abc import Mapping
from typing import Any

_FOR_MODULES = ("import", "module", "default")


def paths_in(value: object) -> list[str]:
    """Every path under conditions such as `import`, with type declarations last.

    The one for `require` is often a stub or another build, so it counts only if there is no other."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        conditions = sorted(value, key=lambda condition: condition == "types")
        if "require" in value and any(condition in value for condition in _FOR_MODULES):
            conditions.remove("require")
        value = [value[condition] for condition in conditions]
    paths = []
    if isinstance(value, list):
        for item in value:
            paths += paths_in(item)
    return paths


def look_up(table: Mapping[str, Any], name: str) -> tuple[str, list[str]]:
    """The key that a name matches in `paths`, `imports` or `exports`, and the paths that it maps the name to.

    An exact key wins, and after that the one with the longest text before its `*`."""
    if name in table:
        return name, paths_in(table[name])
    for key in sorted(table, key=lambda key: -key.find("*")):
        prefix, star, suffix = key.partition("*")
        if not star or not name.startswith(prefix):
            continue
        rest = name.removeprefix(prefix)
        if rest.endswith(suffix):
            matched = rest.removesuffix(suffix)
            return key, [path.replace("*", matched) for path in paths_in(table[key])]
    return "", []


def as_paths(aliases: Mapping[str, tuple[str, ...]]) -> dict[str, list[str]]:
    """The aliases of project.yaml, as tsconfig.json would write them. Each stands for what lies below it too."""
    table = {}
    for alias, places in aliases.items():
        if "*" in alias:
            table[alias] = list(places)
            continue
        name = alias.rstrip("/")
        table[f"{name}/*"] = [place.rstrip("/") + "/*" for place in places]
        if name == alias:
            table[name] = list(places)
    return table


def stem_of(path: str) -> str:
    """Less what an import may leave out."""
    return re.sub(r"(/index)?(\.d)?(\.\w+)?$", "", path, count=1)
