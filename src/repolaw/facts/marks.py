"""The marks that call a file generated or vendored: a group, `.gitattributes`, its name or its opening comment."""

import posixpath
import re
from functools import partial
from typing import Literal, NamedTuple, get_args

from repolaw.facts.view import View
from repolaw.languages.registry import language_of
from repolaw.model import patterns
from repolaw.model.errors import DeferredError, GapError, UndecidedError
from repolaw.model.rules import Policy
from repolaw.model.targets import PACKAGE_PREFIX, Target, ancestors, folder_of
from repolaw.model.values import decode
from repolaw.repo import placeholders

Mark = Literal["generated", "vendored"]

_ATTRIBUTES = ".gitattributes"
_GENERATED_NAME = (
    r"(\.pb(\.gw)?\.(go|cc|h)|_pb2(_grpc)?\.pyi?|_pb\.(js|ts|d\.ts)|\.min\.(js|css)|\.generated\.\w+"
    r"|(^|/)(zz_generated[^/]*|go\.sum|package-lock\.json|pnpm-lock\.yaml|(yarn|poetry|uv|pdm|bun|Cargo)\.lock))$"
)
_OPENING_COMMENTS = r'(?s)(?:\s++|(?://|#|--|;|%)[^\n]*+|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|""".*?(?:"""|\Z))*+'
_OPENING_BYTES = 4000
_SAYS_GENERATED = (
    r"(?is)(?<![`\"])@generated\b|generated\b.{0,200}\bdo not (?:edit|modify)|\bdo not edit\b.{0,80}generated"
)
_VENDORED_FOLDER = r"(^|/)(_?vendor|vendored|third[_-]party|node_modules|site-packages)/"


def is_generated(view: View, path: str) -> bool | None:
    """None if only the content could tell, and that is not there."""
    declared = _declared(view, path, "generated")
    if declared is not None:
        return declared
    return bool(re.search(_GENERATED_NAME, path)) or says_generated(view, path)


def says_generated(view: View, path: str) -> bool | None:
    """By its opening comment. None if the file is not there, or only a later stage will see its content."""
    if view.snapshot.link(path) or language_of(path).sort == "binary":
        return False
    try:
        content = view.snapshot.raw(path)
    except DeferredError:
        return None
    if content is None:
        return None
    try:
        placeholders.refuse(content)
    except UndecidedError as error:
        raise GapError(str(error), error.help) from None
    comments = re.match(_OPENING_COMMENTS, decode(content[:_OPENING_BYTES]))
    return bool(comments and re.search(_SAYS_GENERATED, comments[0]))


def is_vendored(view: View, path: str, *, is_folder: bool) -> bool:
    declared = _declared(view, path, "vendored")
    if declared is not None:
        return declared
    if Target.parse(path).is_external:
        return False
    if is_folder:
        path = Target.folder(path).text
    return bool(re.search(_VENDORED_FOLDER, path))


def group_patterns(policy: Policy) -> list[str]:
    """Those of the groups that are named after a mark."""
    groups = [policy.groups[mark] for mark in get_args(Mark) if mark in policy.groups]
    return [pattern for group in groups for pattern in group.patterns]


def may_differ(before: View, after: View, changed: list[str]) -> bool:
    """Whether a file with the same name and content may have other marks after a change to these paths."""
    if any(posixpath.basename(path) == _ATTRIBUTES for path in changed):
        return True
    if any(PACKAGE_PREFIX in pattern for pattern in group_patterns(after.policy)):
        return True
    return before.attributes_above != after.attributes_above


def _declared(view: View, path: str, mark: Mark) -> bool | None:
    """What a group of that name says, or else the nearest `.gitattributes`."""
    if mark in view.policy.groups and view.members(mark, path):
        return True
    if Target.parse(path).is_external:
        return None
    folder = folder_of(path)
    lines = view.once(("marks", folder, mark), partial(_lines_above, view, folder, mark))
    for own_folder, way, pattern, is_set in lines:
        if patterns.winner([pattern], [way + path.removeprefix(own_folder)]):
            return is_set
    return None


class _Line(NamedTuple):
    """A line of a `.gitattributes` that sets or unsets a mark."""

    folder: str  # if its file is at or below the root: the path from the root to there, with a closing slash
    way: str  # if its file is above the root: the path from there to the root
    pattern: str
    is_set: bool


def _lines_above(view: View, folder: str, mark: Mark) -> list[_Line]:
    """Those that speak for a folder, the strongest first."""
    files = []
    for above in ancestors(folder):
        start = posixpath.join(above, "")
        file = start + _ATTRIBUTES
        files.append((start, "", view.once(file, partial(view.snapshot.text, file))))
    files += [("", way, text) for way, text in view.attributes_above]
    lines = []
    for start, way, text in files:
        if text:
            found = view.once((text, mark), partial(_attributes, text, mark))
            lines += [_Line(start, way, pattern, is_set) for pattern, is_set in reversed(found)]
    return lines


def _attributes(text: str, mark: Mark) -> list[tuple[str, bool]]:
    lines = re.findall(rf"(?m)^([^#\s]\S*).*\s([-!]?)linguist-{mark}(=false)?\b", text)
    return [(pattern, not (unset or false)) for pattern, unset, false in lines if not patterns.fault(pattern)]
