"""Names that match given patterns, as witnesses for `rules lint`."""

import re
from collections import deque
from fnmatch import fnmatchcase
from itertools import islice, product
from string import printable

from repolaw.model import patterns

_FILLER = "q"  # rare enough not to match another pattern by luck
_ONE, _NAME, _DEEP = "?", "*", "**"  # one character, any within a segment, and any at all


def _single(token: str) -> str:
    """A token for one character: `?`, a class, or the character itself, marked by a leading `=`."""
    return token.replace("[^", "[!", 1) if token == _ONE or (token[0] == "[" and token[1:]) else "=" + token[-1]


def _takes(token: str, letter: str) -> bool:
    if token[:1] in ("", "="):
        return token[1:] == letter
    return token == _DEEP or (letter != "/" and fnmatchcase(letter, token))


def _shapes(pattern: str) -> list[list[str]]:
    """Each form that a path pattern can take, as wildcards and single characters."""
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
                choices.append([[_single(token)]])
        below = ["=/", _ONE, _DEEP]
        if text.endswith(("/", "/**")):
            choices.append([below])
        elif not re.search(r"[^/]\.\w+$", text):  # a folder could be called `a.md`, but none is
            choices.append([[], below])
        found += [[token for part in parts for token in part] for parts in islice(product(*choices), 16)]
    return found


def _common(one: list[str], other: list[str]) -> str | None:
    seen, queue = {(0, 0)}, deque([(0, 0, "")])
    while queue:
        i, j, text = queue.popleft()
        if (i, j) == (len(one), len(other)):
            return text
        a, b = (shape[at] if at < len(shape) else "" for shape, at in ((one, i), (other, j)))
        moves = [(i + 1, j, text)] * (a in (_NAME, _DEEP)) + [(i, j + 1, text)] * (b in (_NAME, _DEEP))
        letters = "".join(token[1] for token in (a, b) if token[:1] == "=") or _FILLER + printable * ("[" in a + b)
        if letter := next((each for each in letters if _takes(a, each) and _takes(b, each)), ""):
            moves.append((i + (a not in (_NAME, _DEEP)), j + (b not in (_NAME, _DEEP)), text + letter))
        for move in moves:
            if move[:2] not in seen:
                seen.add(move[:2])
                queue.append(move)
    return None


def named(one: str, other: str) -> list[str]:
    """A few refs or other names that both globs match, which may be the same glob."""

    def shapes(glob: str) -> list[list[str]]:
        choices = [re.findall(r"(?s)\[[^\]]+\]|.", text) for text in patterns.alternatives(glob)]
        return [[each for t in tokens for each in ([_ONE, _DEEP] if t == "*" else [_single(t)])] for tokens in choices]

    return [text for a, b in product(shapes(one), shapes(other)) if (text := _common(a, b))]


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
