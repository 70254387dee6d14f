"""Patterns for paths, packages, commands and names.

Paths are translated here and not by pathspec: a policy's patterns tie to the root and capture segments,
and importing pathspec would take a third of the agent hook's time. A test holds the two against each other.
"""

import itertools
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from repolaw.model import limits
from repolaw.model.rules import Member

PACKAGE = "pkg:"
_TOKEN = re.compile(r"\\.|\*+|\?|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|\{\w+\}|.", re.DOTALL)
_FILE = r"(?!pkg:)(?:\./(?=pkg:|\?\Z))?+"  # see `values.as_target`
STAR = "[^/]*"
_CAPTURE = "([^/]+)"
_CLASSES = {
    "digit": "0-9",
    "xdigit": "0-9a-fA-F",
    "alpha": "a-zA-Z",
    "alnum": "a-zA-Z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
}


def alternatives(text: str) -> list[str]:
    """Expand every `{a,b}`, leftmost first."""
    done: list[str] = []
    todo = [text]
    while todo:
        current = todo.pop()
        if split := _first_choice(current):
            todo.extend(reversed(split))
        else:
            done.append(current)
        if len(done) + len(todo) > limits.ALTERNATIVES:
            raise ValueError(f"it has more than {limits.ALTERNATIVES} alternatives")
    return done


def _first_choice(text: str) -> list[str]:
    opened: list[list[int]] = []
    best: list[int] = []
    for mark in re.finditer(r"\\.|[{},]", text):
        if mark[0] == "{":
            opened.append([mark.start()])
        elif mark[0] in ",}" and opened:
            opened[-1].append(mark.start())
            if mark[0] == "}" and len(cuts := opened.pop()) > 2 and (not best or cuts[0] < best[0]):
                best = cuts
    return [text[: best[0]] + text[a + 1 : b] + text[best[-1] + 1 :] for a, b in itertools.pairwise(best)]


def escape(path: str) -> str:
    """A pattern for this path and no other of the same depth."""
    return re.sub(r"([\\*?\[\]{}“”‘’]|^[!#~\s]|\s\Z|(?<=\.\.)\.(?=/|\Z))", r"\\\1", path)


def exactly(path: str) -> str:
    """A pattern that names one path, package or folder."""
    if path.startswith(PACKAGE):
        return path
    return ("/" if "/" not in path or path.startswith("/") else "") + escape(path)


def joined(pieces: list[str]) -> str:
    """One segment's regex. What lies between two stars is matched once, or many stars would take for ever."""
    runs = "".join(pieces).split(STAR)
    if len(runs) < 4 or _CAPTURE in pieces:
        return STAR.join(runs)
    return runs[0] + "".join(f"(?>{STAR}?{run})" for run in runs[1:-1]) + STAR + runs[-1]


def _segment(text: str) -> str:
    pieces = []
    for token in _TOKEN.findall(text):
        if token[0] == "*":
            pieces.append(STAR)
        elif token == "?":
            pieces.append("[^/]")
        elif len(token) == 1 or token[0] == "\\":
            pieces.append(re.escape(token[-1]))
        elif token[0] == "{":
            pieces.append(_CAPTURE)
        else:
            negated = token[1] in "!^" and len(token) > 3
            inside = re.sub(
                r"\[:(\w+):\]|[\\\[\]&~|^]|(?<=-)-",
                lambda found: _CLASSES[found[1]] if found[1] else "\\" + found[0],
                token[1 + negated : -1],
            )
            pieces.append(f"[{'^/' if negated else ''}{inside}]")
    return joined(pieces)


def _path_regex(text: str) -> str:
    if text.startswith("~/"):
        text = "/" + escape(os.path.expanduser("~")) + text[1:]
    outside = text.startswith("//")
    if text in (".", "./", "/"):
        return "(?!/).*"
    segments = [segment for segment in text.split("/") if segment not in ("", ".")]
    segments = [segment for before, segment in itertools.pairwise(["", *segments]) if not before == segment == "**"]
    if text.endswith("/"):
        ending = "/.*"
    elif segments[-1:] == ["**"] and len(segments) > 1:
        ending, segments = "/.+", segments[:-1]
    else:
        ending = "(?:/.*)?"
    body = "".join("(?:.+/)?" if segment == "**" else _segment(segment) + "/" for segment in segments[:-1])
    start = "/" if outside else "(?!/)" if "/" in text else "(?!/)(?:.+/)?"
    return start + body + _segment(segments[-1] if segments else "*") + ending


def _package_regex(name: str) -> str:
    segments = [_segment(part).replace("[^/]+", "[^/.]+") for part in name.rstrip("/").split("/")]
    return PACKAGE + "/".join(segments) + "(?:[/.].*)?"


@cache
def compiled(text: str) -> re.Pattern[str]:
    """One pattern, without its `!`. Paths outside the root are absolute, and only `~/` and `//` reach them."""
    choices = [
        _package_regex(choice.removeprefix(PACKAGE)) if choice.startswith(PACKAGE) else _FILE + _path_regex(choice)
        for choice in alternatives(unicodedata.normalize("NFC", text))
    ]
    return re.compile("|".join(f"(?:{choice})" for choice in choices), re.DOTALL)


def captures(text: str) -> bool:
    return any(token[0] == "{" and len(token) > 1 for token in _TOKEN.findall(text))


def is_literal(text: str) -> bool:
    return "/" in text.rstrip("/") and not text.endswith("/") and not re.search(r"[\\*?\[{]|^[!~]|^pkg:|^//", text)


def winner(patterns: Sequence[str], names: Iterable[str]) -> tuple[str, str] | None:
    """The last pattern that matches one of a thing's names, and what it captured. None if that is a `!`."""
    names = [name if name.isascii() else unicodedata.normalize("NFC", name) for name in names]
    for pattern in reversed(patterns):
        negated = pattern.startswith("!")
        regex = compiled(pattern[negated:])
        for name in names:
            if found := regex.fullmatch(name):
                return None if negated else (pattern, "/".join(filter(None, found.groups())))
    return None


def matches_name(patterns: Sequence[str], *names: str) -> bool:
    """Refs and other names: globs in which `*` also crosses a slash. The last that matches wins."""
    from fnmatch import fnmatchcase

    for pattern in reversed(patterns):
        if any(fnmatchcase(name, choice) for choice in alternatives(pattern.removeprefix("!")) for name in names):
            return not pattern.startswith("!")
    return False


def matches_ref(patterns: Sequence[str], target: str) -> bool:
    """`remote/ref` answers to its ref alone too, and a push of every ref to any pattern."""
    ref = target.partition("/")[2]
    return ref == "*" or matches_name(patterns, target, ref)


def matches_command(patterns: Sequence[str], words: Sequence[str]) -> bool:
    """Commands: leading words. A program answers to its name wherever it is installed."""
    for pattern in reversed(patterns):
        wanted = pattern.removeprefix("!").split()
        if words and wanted and len(wanted) <= len(words):
            program = matches_name([wanted[0].removeprefix("./")], words[0].removeprefix("./"), words[0].split("/")[-1])
            if program and all(matches_name([a], b) or a == b for a, b in zip(wanted[1:], words[1:], strict=False)):
                return not pattern.startswith("!")
    return False


def fault(text: str) -> tuple[str, str] | None:
    """Why a path or package pattern could never do what it seems to, and the way out."""
    body = text.removeprefix("!")
    slips = (
        (r"^\s*$|^pkg:\s*$", "is empty", "name a path or a package"),
        (r"^#", "starts with `#`", "write `\\#` for a name that does"),
        (r"\\(?:\w|$)", "has a backslash", "separate folders with `/`"),
        (r"\.\.\.(?:[/,}]|$)", "uses Go's `...`", "a folder or `pkg:` pattern already covers what lies below it"),
        (r"\[\.\.\.", "has brackets, which match one character", "put a backslash before each bracket"),
        (r"(?:^|/)\.\.(?:/|$)", "leaves its folder", "write the path from the root"),
        (r"\*\*[^/,}]|[^/{,:]\*\*", "has `**` inside a segment", "write `**/*.py` to match at any depth"),
        (r"^\s|\s$|^pkg:\s", "has a stray space", "remove it"),
        (r"[“”‘’]", "has curly quotes", "use straight quotes"),
    )
    for regex, message, way_out in slips:
        if re.search(regex, re.sub(r"\\\W", "x", body)):
            return message, way_out
    try:
        compiled(body)
    except KeyError as error:
        return f"has the unknown class `[:{error.args[0]}:]`", "choose from " + ", ".join(_CLASSES)
    except (ValueError, re.error) as error:
        return f"cannot be read: {error}", "put a backslash before a bracket or brace that is part of the name"
    return None


Classifier = tuple[Callable[[list[str]], str | None], set[str]]


def classifier(members: Sequence[Member]) -> Classifier:
    """A function from a thing's names to the first member that matches, and a word of each package pattern."""
    by_start: dict[str, list[Member]] = {}

    def candidates(folder: str) -> list[Member]:
        """Most patterns begin with a folder, which rules most members out for every file in another."""
        if folder not in by_start:
            plain = unicodedata.normalize("NFC", folder)
            by_start[folder] = [
                member
                for member, starts in zip(members, beginnings, strict=True)
                if any(plain.startswith(start) or start.startswith(plain) for start in starts)
            ]
        return by_start[folder]

    def classify(names: list[str]) -> str | None:
        for member in candidates(names[0][: names[0].rfind("/") + 1]):
            if found := winner(member.patterns, names):
                return member.name or found[1]
        return None

    beginnings = [[beginning(pattern) for pattern in member.patterns] for member in members]
    packages = [pattern for member in members for pattern in member.patterns if PACKAGE in pattern]
    return classify, {found[1] if (found := re.fullmatch(r"!?pkg:(?:\w+\.)*(\w+)", each)) else "" for each in packages}


def beginning(pattern: str) -> str:
    """The plain folders that every match starts with. No slash closes them, as none closes the target `docs`."""
    found = re.match(r"/?((?:\.?[\w-][\w.-]*/)*)", pattern, re.ASCII)
    return found[1].rstrip("/") if found and not pattern.startswith("//") else ""
