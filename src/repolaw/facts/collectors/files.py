"""A file: what it is, by its name, its place and its opening lines."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from repolaw.facts.collectors.pull_request import is_approved
from repolaw.facts.gaps import package_gap
from repolaw.facts.scanning import family_of
from repolaw.facts.scene import Scene, View
from repolaw.languages.statements import ancestors
from repolaw.model import patterns
from repolaw.model.errors import AlteredError, DeferredError, GapError, UndecidedError
from repolaw.model.languages import language_of, sort_of
from repolaw.model.rules import as_group
from repolaw.model.values import decode
from repolaw.repo import placeholders

_GENERATED_NAME = (
    r"(\.pb(\.gw)?\.(go|cc|h)|_pb2(_grpc)?\.pyi?|_pb\.(js|ts|d\.ts)|\.min\.(js|css)|\.generated\.\w+"
    r"|(^|/)(zz_generated[^/]*|go\.sum|package-lock\.json|pnpm-lock\.yaml|(yarn|poetry|uv|pdm|bun|Cargo)\.lock))$"
)
_OPENING = r'(?s)(?:\s++|(?://|#|--|;|%)[^\n]*+|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|""".*?(?:"""|\Z))*+'
_GENERATED_MARK = (
    r"(?is)(?<![`\"])@generated\b|generated\b.{0,200}\bdo not (?:edit|modify)|\bdo not edit\b.{0,80}generated"
)
_VENDORED = r"(^|/)(_?vendor|vendored|third[_-]party|node_modules|site-packages)/"
_TEST_NAME = r"(^|/)(test_[^/]*\.\w+|[^/]*(_test|_spec|\.test|\.spec|Tests?)\.\w+|conftest\.py|tests\.py)$"
_TEST_FOLDER = r"(^|/)(_?tests?|__tests__|__mocks__|testdata|e2e)/"
_TEST_MARKS = r"^test_|(_test|_spec|\.test|\.spec|Tests?)$"


def _declared(view: View, path: str, what: str) -> bool | None:
    """What a group of that name says, or else the nearest `.gitattributes`."""
    if what in view.policy.groups and view.members(what, path):
        return True
    if path.startswith(("/", "pkg:")):
        return None
    for text, name in _attribute_files(view, path):
        for pattern, setting in reversed(view.keep((text, what), partial(_attributes, text, what))):
            if patterns.winner([pattern], [name]):
                return setting
    return None


def _attribute_files(view: View, path: str) -> Iterator[tuple[str, str]]:
    """The text of each `.gitattributes` above a file, nearest first, and the file's name from there."""
    for folder in ancestors(posixpath.dirname(path)):
        file = posixpath.join(folder, ".gitattributes")
        yield view.keep(file, partial(view.snapshot.text, file)) or "", path.removeprefix(f"{folder}/")
    for way, text in view.marks_above:
        yield text, way + path


def _attributes(text: str, what: str) -> list[tuple[str, bool]]:
    lines = re.findall(rf"(?m)^([^#\s]\S*).*\s([-!]?)linguist-{what}(=false)?\b", text)
    return [(pattern, not (off or false)) for pattern, off, false in lines if not patterns.fault(pattern)]


def path_matches(scene: Scene, path: str, pattern: tuple[str, ...]) -> bool:
    for text in pattern:  # one from a table's cell was not checked at load time
        if fault := scene.view.keep(("fault", text), partial(patterns.fault, text)):
            raise UndecidedError(f"the pattern `{text}` {fault[0]}")
    if scene.view.matches(path, pattern):
        return True
    if any(scene.view.possible.packages(as_group(pattern), [path])):
        raise package_gap(path)
    return False


def path_exists(scene: Scene, path: str) -> bool:
    return scene.snapshot.exists(path.rstrip("/"))


def path_folder(scene: Scene, path: str) -> str:
    return posixpath.dirname(path) or "."


def path_name(scene: Scene, path: str) -> str:
    return posixpath.basename(path.rstrip("/"))


def _has_mark(view: View, path: str) -> bool | None:
    """None if the file is not there, or only a later stage will see its content."""
    if view.snapshot.link(path) or sort_of(path) == "binary":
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
    comments = re.match(_OPENING, decode(content[:4000]))
    return bool(comments and re.search(_GENERATED_MARK, comments[0]))


def _is_generated(view: View, path: str) -> bool | None:
    if (declared := _declared(view, path, "generated")) is not None:
        return declared
    return bool(re.search(_GENERATED_NAME, path)) or _has_mark(view, path)


def _agreed(scene: Scene, path: str, what: str, before: bool, after: bool) -> bool:
    """A change cannot exempt itself by a mark, unless an owner of the path approves it."""
    if before != after and not is_approved(scene, path):
        raise AlteredError(f"this change alters whether {path} is {what}, so the stricter reading holds")
    return after


def file_generated(scene: Scene, path: str) -> bool:
    """A new file is born with its opening comment, which is therefore no altered mark."""
    if path.startswith(("/", "pkg:")):
        return False
    after = _is_generated(scene.view, path)
    if scene.change is None:
        return bool(after)
    before = _is_generated(scene.before, scene.change.old_name(path))
    if before is None:
        before = bool(_has_mark(scene.view, path))
    if after is None:
        after = bool(_has_mark(scene.before, path))
    return _agreed(scene, path, "generated", before, after)


def _is_vendored(view: View, path: str, is_folder: bool) -> bool:
    if (declared := _declared(view, path, "vendored")) is not None:
        return declared
    return not path.startswith(("/", "pkg:")) and bool(re.search(_VENDORED, f"{path}/" if is_folder else path))


def file_vendored(scene: Scene, path: str) -> bool:
    is_folder = scene.snapshot.is_folder(path)
    after = _is_vendored(scene.view, path, is_folder)
    if scene.change is None:
        return after
    before = _is_vendored(scene.before, scene.change.old_name(path), is_folder)
    return _agreed(scene, path, "vendored", before, after)


def file_ignored(scene: Scene, path: str) -> bool:
    """A change cannot have a file ignored that git held before it."""
    return scene.view.ignores(path) and scene.before.ignores(path)


def is_test(path: str) -> bool:
    if path.endswith(".go"):
        return path.endswith("_test.go") or "testdata/" in path
    return bool(re.search(_TEST_NAME, path) or re.search(_TEST_FOLDER, path))


def file_is_test(scene: Scene, path: str) -> bool:
    return is_test(path)


def subject(path: str) -> tuple[str | None, str]:
    """What a test and the code that it tests have in common."""
    folder, name = posixpath.split(path)
    stem = re.sub(_TEST_MARKS, "", posixpath.splitext(name)[0])
    if path.endswith(".go"):
        return "go", folder
    return family_of(path) or language_of(path), stem.lstrip("_") if stem not in (
        "__init__",
        "index",
    ) else folder.split("/")[-1]


def file_has_test(scene: Scene, path: str) -> bool:
    """Likely places are tried first, which spares the hook a list of every file."""
    snapshot, wanted = scene.snapshot, subject(path)
    folder, ending = posixpath.dirname(path), posixpath.splitext(path)[1]
    if path.endswith(".go"):
        return any(other.endswith("_test.go") for other in snapshot.children(folder, folders=False))
    names = (f"test_{wanted[1]}{ending}", f"{wanted[1]}.test{ending}")
    if any(snapshot.is_file(posixpath.join(place, name)) for place in (folder, "tests") for name in names):
        return True
    return wanted in scene.view.keep("tested", lambda: {subject(other) for other in snapshot.files if is_test(other)})


def file_language(scene: Scene, path: str) -> str | None:
    return None if path.startswith("pkg:") else "go" if path.endswith("/") else language_of(path)


def file_package(scene: Scene, path: str) -> str | None:
    if path.startswith("pkg:"):
        return path.removeprefix("pkg:")
    family = "go" if path.endswith("/") else family_of(path)
    return scene.view.graph.resolver(family).package(path) if family and not path.startswith("/") else None


def file_lines(scene: Scene, path: str) -> int | None:
    text = scene.view.text(path)
    return None if text is None else text.count("\n") + (not text.endswith("\n") and bool(text))


def file_size(scene: Scene, path: str) -> int | None:
    """An LFS pointer says how large its file is."""
    if scene.snapshot.link(path) or (size := scene.snapshot.size(path)) is None:
        return None
    if size <= placeholders.POINTER_BYTES:
        return placeholders.lfs_size(scene.snapshot.raw(path) or b"") or size
    return size
