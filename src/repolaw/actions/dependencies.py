"""The dependencies that a manifest declares, and those that a change adds."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from repolaw.formats import data
from repolaw.model.actions import UNKNOWN, Action
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.values import decode
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Snapshot


def python_name(requirement: object) -> str:
    """The distribution that a requirement names, spelt as its registry compares it. Empty for a local path."""
    text = re.sub(r"^(-e|--editable)[ =]*", "", str(requirement).strip())
    if re.match(r"([\w.-]+\s*@\s*)?file:", text):
        return ""
    if url := re.match(r"([\w+]+://|git\+)\S+", text):
        egg = re.search(r"#egg=([\w.-]+)", text)
        return python_name(egg[1]) if egg else url[0]
    found = re.match(r"([A-Za-z0-9][\w.-]*)\s*(?:$|[\[(<>=!~;@,#\\-])", text)
    return re.sub(r"[-_.]+", "-", found[1]).lower() if found else ""


def _at(value: Any, *keys: str) -> list[Any]:
    found = [value]
    for key in keys:
        found = [item for each in found if isinstance(each, dict) for name, item in each.items() if key in (name, "*")]
    return [each for each in found if isinstance(each, list | dict)]


def _go(snapshot: Snapshot, path: str) -> Iterator[str]:
    from repolaw.languages.go.modules import directives

    direct = re.sub(r"(?m)^.*//\s*indirect\b.*$", "", snapshot.text(path) or "")
    return (words[0] for words in directives(direct, "require"))


def _requirements(snapshot: Snapshot, path: str) -> Iterator[str]:
    return map(python_name, (snapshot.text(path) or "").split("\n"))


def _pyproject(snapshot: Snapshot, path: str) -> Iterator[str]:
    top = data.settings(snapshot, path)
    own = {
        "python",
        *(python_name(project.get("name", "")) for project in _at(top, "project") if isinstance(project, dict)),
    }
    places = (
        "project dependencies",
        "project optional-dependencies *",
        "dependency-groups *",
        "build-system requires",
        "tool poetry dependencies",
        "tool poetry dev-dependencies",
        "tool poetry group * dependencies",
        "tool pdm dev-dependencies *",
        "tool uv dev-dependencies",
    )
    listed = (item for place in places for each in _at(top, *place.split()) for item in each if isinstance(item, str))
    return (name for name in map(python_name, listed) if name not in own)


def _package(snapshot: Snapshot, path: str) -> Iterator[str]:
    from repolaw.languages.javascript.packages import SECTIONS

    top = data.settings(snapshot, path)
    for section in SECTIONS:
        for name, version in top[section].items() if isinstance(top.get(section), dict) else ():
            if alias := re.match(r"npm:(@?[^@]+)", str(version)):
                yield alias[1]
            elif not str(version).startswith(("workspace:", "file:", "link:")):
                yield name


def _cargo(snapshot: Snapshot, path: str) -> Iterator[str]:
    top = data.settings(snapshot, path)
    for section in ("dependencies", "dev-dependencies", "build-dependencies"):
        for table in (*_at(top, section), *_at(top, "workspace", section), *_at(top, "target", "*", section)):
            for name, entry in table.items() if isinstance(table, dict) else ():
                details = entry if isinstance(entry, dict) else {}
                if "path" not in details and "workspace" not in details:
                    yield str(details.get("package", name))


_READERS: dict[str, Callable[[Snapshot, str], Iterator[str]]] = {
    r"go\.mod": _go,
    r"pyproject\.toml": _pyproject,
    r"([\w.-]*requirements[\w.-]*|requirements/[^/]+)\.(txt|in)": _requirements,
    r"package\.json": _package,
    r"Cargo\.toml": _cargo,
}
_NO_READER = (
    r"(^|/)(build\.gradle(\.kts)?|[^/]*\.versions\.toml|pom\.xml|build\.sbt|Pipfile|setup\.(py|cfg)|environment\.ya?ml"
    r"|Gemfile|[^/]*\.gemspec|composer\.json|[^/]*\.(cs|fs|vb)proj|Directory\.Packages\.props|mix\.exs|pubspec\.yaml"
    r"|Package\.swift|Podfile|deno\.jsonc?|conanfile\.(txt|py)|vcpkg\.json|[^/]*\.cabal)$"
)
_BORROWED = r"(^|/)(vendor|node_modules|third_party)/"


def is_manifest(path: str) -> bool:
    is_named = path.endswith((".mod", ".toml", ".txt", ".in", ".json")) and re.search(
        f"(^|/)({'|'.join(_READERS)})$", path
    )
    return bool(is_named) and not re.search(_BORROWED, path)


def declared(snapshot: Snapshot, path: str) -> set[str]:
    reader = next(reader for name, reader in _READERS.items() if re.search(f"(^|/){name}$", path))
    return set(filter(None, reader(snapshot, path)))


def added(change: Change, path: str, unread: dict[str, str]) -> list[Action]:
    """A manifest that cannot be read may have gained anything."""
    if not is_manifest(path):
        return _unseen(change, path, unread)
    before: set[str] = set()
    with suppress(UndecidedError):
        before = declared(change.before, old) if is_manifest(old := change.old_name(path)) else before
    try:
        names = sorted(declared(change.after, path) - before)
    except DeferredError:
        return []
    except UndecidedError as error:
        unread[path] = str(error)
        return [Action("add-dependency", UNKNOWN, file=path)]
    lines = decode(change.after.read(path) or b"").split("\n")
    return [Action("add-dependency", f"pkg:{name}", file=path, line=_line(lines, name)) for name in names]


def _unseen(change: Change, path: str, unread: dict[str, str]) -> list[Action]:
    """A manifest that has no reader may have gained a dependency on any line that it gains."""
    if not re.search(_NO_READER, path) or re.search(_BORROWED, path):
        return []
    with suppress(UndecidedError):
        text = change.after.text(path) or ""
        if not change.lines(path)[1] or (re.search(r"(^|/)setup\.\w+$", path) and "_require" not in text):
            return []
    unread[path] = "the dependencies in this kind of manifest are not read"
    return [Action("add-dependency", UNKNOWN, file=path)]


def _line(lines: list[str], name: str) -> int:
    spelt = re.compile(r"(?<![\w-])" + re.escape(name).replace(r"\-", "[-_.]") + r"(?![\w-])", re.IGNORECASE)
    return next((number for number, line in enumerate(lines, 1) if spelt.search(line)), 0)
