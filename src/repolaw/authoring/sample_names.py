"""Names that match given patterns, as witnesses for `rules lint`.

A pattern is turned into shapes. A shape is a list of tokens, each of which is a wildcard, a class such as `[a-z]`, or
one character marked by a leading `=`. A name for two patterns is found by walking two shapes side by side.
"""

import re
from collections import deque
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import chain, islice, product
from string import printable

from repolaw.model import patterns
from repolaw.model.targets import PACKAGE_PREFIX

Shape = list[str]
_Positions = tuple[int, int]  # how far the walk has got in each of two shapes

_FILLER = "q"  # rare enough not to match another pattern by luck
_OTHER_FILLER = "z"
_MOST_SHAPES = 16
_MOST_PATHS = 4

_ONE = "?"  # one character
_IN_SEGMENT = "*"  # any number of characters but a slash
_ANYTHING = "**"  # any number of characters
_LITERAL = "="
_SLASH = "=/"
_END = ""  # what follows a shape's last token
_REPEATING = (_IN_SEGMENT, _ANYTHING)

_GLOB_TOKEN = r"(?s)\[[^\]]+\]|."
_PATH_TOKEN = r"(?s)\\.|\*\*/|\*+|\[[^\]]+\]|\{\w+\}|."
_STARS_OR_CAPTURE = r"\*+|\{\w+\}"
_FILE_EXTENSION = r"[^/]\.\w+$"


def names_matching(one: str, other: str) -> list[str]:
    """A few refs or other names that both globs match, which may be the same glob."""
    return _common_names(_glob_shapes(one), _glob_shapes(other))


def paths_matching(one: str, other: str) -> list[str]:
    """A few paths or packages that both patterns match, which may be the same pattern."""
    if PACKAGE_PREFIX in one + other:
        return _packages_matching(one, other)
    first, second = sorted([patterns.beginning(one), patterns.beginning(other)])
    if not second.startswith(first):
        return []
    found = _common_names(_path_shapes(one), _path_shapes(other))
    if not found:
        return []
    if one != other:
        return [found[0]]
    distinct = list(dict.fromkeys(found))
    variant = found[0].replace(_FILLER, _OTHER_FILLER)
    return [*distinct[:_MOST_PATHS], variant]


def _packages_matching(one: str, other: str) -> list[str]:
    names = []
    for choice in patterns.alternatives(one) + patterns.alternatives(other):
        name = re.sub(_STARS_OR_CAPTURE, _FILLER, choice)
        if patterns.winner([one], [name]) and patterns.winner([other], [name]):
            names.append(name)
    return names


def _glob_shapes(glob: str) -> list[Shape]:
    shapes = []
    for choice in patterns.alternatives(glob):
        shape = []
        for token in re.findall(_GLOB_TOKEN, choice):
            if token == "*":
                shape += [_ONE, _ANYTHING]
            else:
                shape.append(_one_character(token))
        shapes.append(shape)
    return shapes


def _path_shapes(pattern: str) -> list[Shape]:
    """Each form that a path pattern can take."""
    shapes = []
    for choice in patterns.alternatives(pattern):
        text = choice.removeprefix("./")
        body = text.removeprefix("/").removesuffix("/**")
        if "/" not in text:
            body = "**/" + body
        forms = [_token_forms(token) for token in re.findall(_PATH_TOKEN, body.rstrip("/"))]
        forms.append(_ending_forms(text))
        for pieces in islice(product(*forms), _MOST_SHAPES):
            shapes.append(list(chain.from_iterable(pieces)))
    return shapes


def _token_forms(token: str) -> list[Shape]:
    if token == "**/":
        return [[], [_ONE, _ANYTHING, _SLASH]]
    if token.startswith("*"):
        return [[_ONE, _IN_SEGMENT], []]
    if token.startswith("{") and len(token) > 1:
        return [[_ONE, _IN_SEGMENT]]
    return [[_one_character(token)]]


def _ending_forms(pattern: str) -> list[Shape]:
    """A pattern names a file, or what lies below a folder, or may name either."""
    below = [_SLASH, _ONE, _ANYTHING]
    if pattern.endswith(("/", "/**")):
        return [below]
    if re.search(_FILE_EXTENSION, pattern):  # a folder could be called `a.md`, but none is
        return [[]]
    return [[], below]


def _one_character(token: str) -> str:
    if token == _ONE:
        return _ONE
    if token.startswith("[") and len(token) > 1:
        return token.replace("[^", "[!", 1)
    return _LITERAL + token[-1]


def _common_names(ones: list[Shape], others: list[Shape]) -> list[str]:
    names = []
    for one, other in product(ones, others):
        if name := _common_name(one, other):
            names.append(name)
    return names


def _common_name(one: Shape, other: Shape) -> str | None:
    """A short name that fits both shapes, by a breadth-first search."""
    start = (0, 0)
    goal = (len(one), len(other))
    one = [*one, _END]
    other = [*other, _END]
    names = {start: ""}
    queue = deque([start])
    while queue:
        positions = queue.popleft()
        if positions == goal:
            return names[goal]
        for following, letter in _moves(one, other, positions):
            if following not in names:
                names[following] = names[positions] + letter
                queue.append(following)
    return None


def _moves(one: Shape, other: Shape, positions: _Positions) -> Iterator[tuple[_Positions, str]]:
    """Either shape can leave a repeating wildcard without adding a letter, or both can take the same letter."""
    in_one, in_other = positions
    token = one[in_one]
    other_token = other[in_other]
    if token in _REPEATING:
        yield (in_one + 1, in_other), ""
    if other_token in _REPEATING:
        yield (in_one, in_other + 1), ""
    if letter := _common_letter(token, other_token):
        if token not in _REPEATING:
            in_one += 1
        if other_token not in _REPEATING:
            in_other += 1
        yield (in_one, in_other), letter


def _common_letter(one: str, other: str) -> str | None:
    for letter in _letters_to_try(one, other):
        if _accepts(one, letter) and _accepts(other, letter):
            return letter
    return None


def _letters_to_try(one: str, other: str) -> str:
    for token in (one, other):
        if token.startswith(_LITERAL):
            return token.removeprefix(_LITERAL)
    if "[" in one + other:
        return _FILLER + printable
    return _FILLER


def _accepts(token: str, letter: str) -> bool:
    if token == _END:
        return False
    if token.startswith(_LITERAL):
        return token == _LITERAL + letter
    if token == _ANYTHING:
        return True
    return letter != "/" and fnmatchcase(letter, token)
