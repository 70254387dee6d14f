"""Names that match given patterns, as witnesses for `rules lint`."""

import re
from collections import deque
from itertools import product

from repolaw.model import patterns

_FILLER = "q"  # rare enough not to match another pattern by luck
_ONE, _NAME, _DEEP = "?", "*", "**"  # one character, any within a segment, and any at all


def _shapes(pattern: str) -> list[list[str]]:
    """Each form that a path pattern can take, as wildcards and one-character strings marked by a leading `=`."""
    found = []
    for text in patterns.alternatives(pattern):
        text = text.removeprefix("./")
        body = ("" if "/" in text else "**/") + text.removeprefix("/").removesuffix("/**")
        choices: list[list[list[str]]] = []
        for token in re.findall(r"(?s)\\.|\*\*/|\*+|\[[^\]]+\]|\{\w+\}|.", body.rstrip("/")):
            if token == "**/":
                choices.append([[], [_ONE, _DEEP, "=/"]])
            elif token[0] == "*" or (token[0] == "{" and token[1:]):
                choices.append([[_ONE, _NAME], []][: 1 + (token[0] == "*")])
            else:
                choices.append([[_ONE if token == "?" or token[:2] in ("[!", "[^") else "=" + token[len(token) > 1]]])
        below = ["=/", _ONE, _DEEP]
        choices.append([below] if text.endswith(("/", "/**")) else [[], below])
        found += [
            [token for part in parts for token in part] for _, parts in zip(range(16), product(*choices), strict=False)
        ]
    return found


def _common(one: list[str], other: list[str]) -> str | None:
    seen, queue = {(0, 0)}, deque([(0, 0, "")])
    while queue:
        i, j, text = queue.popleft()
        if (i, j) == (len(one), len(other)):
            return text
        a, b = (shape[at] if at < len(shape) else "" for shape, at in ((one, i), (other, j)))
        moves = [(i + 1, j, text)] * (a in (_NAME, _DEEP)) + [(i, j + 1, text)] * (b in (_NAME, _DEEP))
        letter = next((token[1] for token in (a, b) if token[:1] == "="), _FILLER)
        if all(t == _DEEP or t == "=" + letter or (t in (_ONE, _NAME) and letter != "/") for t in (a, b)):
            moves.append((i + (a not in (_NAME, _DEEP)), j + (b not in (_NAME, _DEEP)), text + letter))
        for move in moves:
            if move[:2] not in seen:
                seen.add(move[:2])
                queue.append(move)
    return None


def matching(one: str, other: str) -> list[str]:
    """A few paths or packages that both patterns match, which may be the same pattern."""
    if "pkg:" in one + other:
        names = [re.sub(r"\*+|\{\w+\}", _FILLER, name) for each in (one, other) for name in patterns.alternatives(each)]
        return [name for name in names if all(patterns.winner([each], [name]) for each in (one, other))]
    starts = sorted(map(patterns.beginning, (one, other)))
    if not starts[1].startswith(starts[0]):
        return []
    found = [text for a, b in product(_shapes(one), _shapes(other)) if (text := _common(a, b))]
    found = list(dict.fromkeys(found))
    return found[:4] + [text.replace(_FILLER, "z") for text in found[:1]] if one == other else found[:1]
