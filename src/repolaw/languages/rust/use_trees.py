"""The paths in one `use` declaration, such as `a::{b, c::{d as e, *}}`."""

import re

from repolaw.languages.statements import EVERY_NAME
from repolaw.model import limits

_PLAIN_TREE = re.compile(r"\w++(?:::\w++)*+")
_TREE_TOKEN = re.compile(r"\w+|::|\S")


def leaves_of(tree: str) -> list[tuple[str, str]] | None:
    """Each path of a `use` tree, with the name that it binds. None if the tree is not valid."""
    if _PLAIN_TREE.fullmatch(tree):
        return [(tree, tree.rpartition(":")[2])]
    leaves = []
    prefixes: list[list[str]] = [[]]
    tokens: list[str] = []
    for token in [*_TREE_TOKEN.findall(tree), ","]:
        if token == "{":
            prefixes.append([*prefixes[-1], *tokens])
        elif token not in ",}":
            tokens.append(token)
            continue
        elif tokens:
            leaves.append(_leaf([*prefixes[-1], *tokens]))
        tokens = []
        if token == "}":
            prefixes.pop()
        if not 0 < len(prefixes) <= limits.NESTING:
            return None
    if len(prefixes) > 1 or None in leaves:
        return None
    return list(filter(None, leaves))


def _leaf(tokens: list[str]) -> tuple[str, str] | None:
    alias = ""
    if tokens[-2:-1] == ["as"]:
        *tokens, _, alias = tokens
    if not re.fullmatch(r"(:: )?(\w+ :: )*(\w+|\*)", " ".join(tokens)):
        return None
    path = "".join(tokens).removesuffix("::self")
    if path.endswith(EVERY_NAME):
        return path, EVERY_NAME
    return path, alias or path.rpartition(":")[2]
