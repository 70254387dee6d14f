"""Patterns for paths, packages, commands and names.

Paths are translated here and not by pathspec: a policy's patterns tie to the root and capture segments,
and importing pathspec would take a third of the agent hook's time. A test holds the two against each other.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from repolaw.model import limits
from repolaw.model.targets import PACKAGE_PREFIX, Target

WITH_ANY_ENDING = "{,.*}"  # after a path as an import spells it, which leaves the ending out
_TOKEN = re.compile(r"\\.|\*+|\?|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|\{\w+\}|.", re.DOTALL)
_FILE = r"(?!pkg:)(?:\./(?=pkg:|\?\Z))?+"  # see `targets.escape_file_name`
_NO_HOME = "/\0"  # for a caller whose paths all lie inside the root, where `~/` matches nothing
_INSIDE = "(?!/)"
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
_CHOICE_MARK = r"\\.|[{},]"  # an escaped character is matched only to be passed over
_NEEDS_ESCAPE = r"([\\*?\[\]{}“”‘’]|^[!#~\s]|\s\Z|(?<=\.\.)\.(?=/|\Z))"
_SPECIAL_IN_CLASS = r"\[:(\w+):\]|[\\\[\]&~|^]|(?<=-)-"
_NOT_LITERAL = r"[\\*?\[{]|^[!~]|^pkg:|^//"
PLAIN_FOLDERS = r"/?((?:\.?[\w-][\w.-]*/)*)"
# A regex that finds a mistake in a pattern, what is wrong, and the way out.
_MISTAKES = (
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


def positive_choices(patterns: Sequence[str]) -> list[str]:
    """The alternatives of each pattern that does not take something out."""
    return [choice for pattern in patterns if not pattern.startswith("!") for choice in alternatives(pattern)]


def _first_choice(text: str) -> list[str]:
    """The text with its leftmost `{a,b}` replaced by each option in turn. Empty if it has none."""
    cuts = _leftmost_braces(text)
    if not cuts:
        return []
    before = text[: cuts[0]]
    after = text[cuts[-1] + 1 :]
    return [before + text[start + 1 : end] + after for start, end in itertools.pairwise(cuts)]


def _leftmost_braces(text: str) -> list[int]:
    """The positions of the braces and commas of the leftmost `{a,b}`. Braces with no comma are not a choice."""
    opened: list[list[int]] = []
    choices = []
    for mark in re.finditer(_CHOICE_MARK, text):
        if mark[0] == "{":
            opened.append([mark.start()])
        elif mark[0] == "," and opened:
            opened[-1].append(mark.start())
        elif mark[0] == "}" and opened:
            cuts = [*opened.pop(), mark.start()]
            if len(cuts) > 2:
                choices.append(cuts)
    if not choices:
        return []
    return min(choices)


def escape(path: str) -> str:
    """A pattern for this path and no other of the same depth."""
    return re.sub(_NEEDS_ESCAPE, r"\\\1", path)


def exactly(path: str) -> str:
    """A pattern that names one path, package or folder."""
    target = Target.parse(path)
    if target.is_package:
        return path
    if target.is_outside or "/" not in path:
        return "/" + escape(path)
    return escape(path)


def joined(pieces: list[str]) -> str:
    """One segment's regex. What lies between two stars is matched once, or many stars would take for ever."""
    runs = "".join(pieces).split(STAR)
    if len(runs) < 4 or _CAPTURE in pieces:
        return STAR.join(runs)
    first, *middle, last = runs
    atomic_groups = "".join(f"(?>{STAR}?{run})" for run in middle)
    return first + atomic_groups + STAR + last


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
            pieces.append(_character_class(token[1:-1]))
    return joined(pieces)


def _character_class(inside: str) -> str:
    negation = ""
    if inside.startswith(("!", "^")) and len(inside) > 1:
        negation = "^/"
        inside = inside[1:]
    members = re.sub(_SPECIAL_IN_CLASS, _class_member, inside)
    return f"[{negation}{members}]"


def _class_member(found: re.Match[str]) -> str:
    if named_class := found[1]:
        return _CLASSES[named_class]
    return "\\" + found[0]


def _segments(text: str) -> list[str]:
    """A path pattern's segments, without those that change nothing."""
    segments: list[str] = []
    for segment in text.split("/"):
        is_repeated = segment == "**" and segments and segments[-1] == "**"
        if segment not in ("", ".") and not is_repeated:
            segments.append(segment)
    return segments


def _anchor(text: str) -> str:
    """Where a match starts: at the file system's root, at the policy's root, or at any depth below that."""
    if text.startswith("//"):
        return "/"
    if "/" in text:
        return _INSIDE
    return _INSIDE + "(?:.+/)?"


def _path_regex(text: str, home: str) -> str:
    if text.startswith("~/"):
        text = "/" + escape(home) + text.removeprefix("~")
    if text in (".", "./", "/"):
        return _INSIDE + ".*"
    *folders, last = _segments(text) or ["*"]
    if text.endswith("/"):
        ending = "/.*"
    elif last == "**" and folders:
        ending = "/.+"
        last = folders.pop()
    else:
        ending = "(?:/.*)?"
    regex = _anchor(text)
    for folder in folders:
        if folder == "**":
            regex += "(?:.+/)?"
        else:
            regex += _segment(folder) + "/"
    return regex + _segment(last) + ending


def files_regex(glob: str) -> str:
    """For a glob from the root that names files, and covers nothing below them."""
    *folders, last = _segments(glob) or ["*"]
    if last == "**":
        folders, last = [*folders, last], "*"
    regex = ""
    for folder in folders:
        regex += "(?:.+/)?" if folder == "**" else _segment(folder) + "/"
    return regex + _segment(last)


def package_regex(name: str) -> str:
    """For that package alone. Rust's `::` is a dot."""
    parts = name.replace("::", ".").rstrip("/").split("/")
    return "/".join(_segment(part).replace("[^/]+", "[^/.]+") for part in parts)  # a capture stops at a dot too


def plain_regex(choice: str, home: str) -> str:
    """For one alternative, with no look ahead and no atomic group. It is right for names of the pattern's own sort."""
    if choice.startswith(PACKAGE_PREFIX):
        regex = _package_and_below(choice)
    else:
        regex = _path_regex(choice, home).removeprefix(_INSIDE)
    return regex.replace(f"(?>{STAR}?", f"(?:{STAR}")


def _package_and_below(choice: str) -> str:
    return PACKAGE_PREFIX + package_regex(choice.removeprefix(PACKAGE_PREFIX)) + "(?:[/.].*)?"


@cache
def compiled(text: str, home: str = _NO_HOME) -> re.Pattern[str]:
    """One pattern, without its `!`. Paths outside the root are absolute, and only `~/` and `//` reach them."""
    regexes = []
    for choice in alternatives(unicodedata.normalize("NFC", text)):
        if choice.startswith(PACKAGE_PREFIX):
            regexes.append(f"(?:{_package_and_below(choice)})")
        else:
            regexes.append(f"(?:{_FILE}{_path_regex(choice, home)})")
    return re.compile("|".join(regexes), re.DOTALL)


def captures(text: str) -> bool:
    return any(token[0] == "{" and len(token) > 1 for token in _TOKEN.findall(text))


def is_literal(text: str) -> bool:
    return "/" in text and not text.endswith("/") and not re.search(_NOT_LITERAL, text)


def winner(patterns: Sequence[str], names: Iterable[str], home: str = _NO_HOME) -> tuple[str, str] | None:
    """The last pattern that matches one of a thing's names, and what it captured. None if that is a `!`."""
    normalized = []
    for name in names:
        if not name.isascii():
            name = unicodedata.normalize("NFC", name)
        normalized.append(name)
    for pattern in reversed(patterns):
        body = pattern.removeprefix("!")
        regex = compiled(body, home) if "~" in body else compiled(body)
        for name in normalized:
            if found := regex.fullmatch(name):
                if pattern.startswith("!"):
                    return None
                return pattern, "/".join(filter(None, found.groups()))
    return None


def matches_name(patterns: Sequence[str], *names: str) -> bool:
    """Refs and other names: globs in which `*` also crosses a slash. The last that matches wins."""
    from fnmatch import fnmatchcase

    for pattern in reversed(patterns):
        for choice in alternatives(pattern.removeprefix("!")):
            if any(fnmatchcase(name, choice) for name in names):
                return not pattern.startswith("!")
    return False


def matches_ref(patterns: Sequence[str], target: str) -> bool:
    """`remote/ref` is matched by its ref alone too, and a push of every ref matches any pattern."""
    _, _, ref = target.partition("/")
    return ref == "*" or matches_name(patterns, target, ref)


def matches_command(patterns: Sequence[str], *spellings: Sequence[str]) -> bool:
    """Commands: the leading words of any spelling. A program is matched by its name wherever it is installed."""
    for pattern in reversed(patterns):
        body = pattern.removeprefix("!")
        has_a_choice_of_several_words = "{" in body and re.search(r"\{[^{}]*\s[^{}]*\}", body)
        for wanted in map(str.split, alternatives(body) if has_a_choice_of_several_words else [body]):
            if any(0 < len(wanted) <= len(words) and _starts_command(wanted, words) for words in spellings):
                return not pattern.startswith("!")
    return False


def _starts_command(wanted: Sequence[str], words: Sequence[str]) -> bool:
    wanted_program, *wanted_arguments = wanted
    program, *arguments = words
    _, _, program_name = program.rpartition("/")
    if not matches_name([wanted_program.removeprefix("./")], program.removeprefix("./"), program_name):
        return False
    pairs = zip(wanted_arguments, arguments, strict=False)
    return all(matches_name([glob], argument) or glob == argument for glob, argument in pairs)


def fault(text: str) -> tuple[str, str] | None:
    """Why a path or package pattern could never do what it seems to, and the way out."""
    body = text.removeprefix("!")
    without_escapes = re.sub(r"\\\W", "x", body)
    for regex, message, way_out in _MISTAKES:
        if re.search(regex, without_escapes):
            return message, way_out
    try:
        compiled(body)
    except KeyError as error:
        return f"has the unknown class `[:{error.args[0]}:]`", "choose from " + ", ".join(_CLASSES)
    except (ValueError, re.error) as error:
        return f"cannot be read: {error}", "put a backslash before a bracket or brace that is part of the name"
    return None


def beginning(pattern: str) -> str:
    """The plain folders that every match starts with. There is no closing slash, as the target `docs` has none."""
    found = re.match(PLAIN_FOLDERS, pattern, re.ASCII)
    if not found or pattern.startswith("//"):
        return ""
    return found[1].rstrip("/")


def possible_starts(patterns: Sequence[str]) -> tuple[str, ...]:
    """A target that has none of these at its start matches none of the patterns."""
    starts = ["./"]  # an escaped file name
    for choice in positive_choices(patterns):
        if choice.startswith("~/"):
            starts.append("/")
        else:
            starts.append(beginning(choice))
    return tuple(starts)
