"""The dependencies in pyproject.toml, Pipfile, setup.cfg, requirements files, and the files of Pixi, Hatch and tox."""

import configparser
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from repolaw.formats import data
from repolaw.languages.config_files import as_list, collections_at, is_outside, join, table_at
from repolaw.languages.dependencies import Dependency, computed, from_source
from repolaw.languages.nul_bytes import readable_text
from repolaw.languages.python.names import REQUIREMENTS_NAME
from repolaw.languages.python.requirements import included, is_prose, normalised, requirement, requirements
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import folder_of
from repolaw.repo.snapshots import Snapshot

_USUAL_NAME = r"(^|/)requirements([^/]*|/.+)$"
_LISTS = (
    "project dependencies",
    "project optional-dependencies *",
    "dependency-groups *",
    "build-system requires",
    "tool pdm dev-dependencies *",
    "tool uv dev-dependencies",
    "tool rye dev-dependencies",
    "tool flit metadata requires",
    "tool flit metadata requires-extra *",
    "tool hatch env requires",
    "tool hatch metadata hooks * dependencies",
    "tool hatch metadata hooks * optional-dependencies *",
    "tool hatch build hooks * dependencies",
    "tool hatch build targets * hooks * dependencies",
    "tool hatch envs * dependencies",
    "tool hatch envs * extra-dependencies",
)
_TABLES = (
    "tool poetry dependencies",
    "tool poetry dev-dependencies",
    "tool poetry group * dependencies",
    "tool poetry requires-plugins",
    *(
        f"tool pixi {owner} {platform} {sort}dependencies"
        for owner in ("", "feature *", "package")
        for platform in ("", "target *")
        for sort in ("", "pypi-", "host-", "build-", "run-")
    ),
)
_TOX_LISTS = ("tool tox requires", "tool tox * deps", "tool tox env * deps")
_TOX_FACTORS = r"^[\w!{},.-]+:\s+"  # as in `py312,lint: ruff`
_TOX_FOLDER = r"\{(toxinidir|tox_root)\}(/|\{/\})?"
_TOX_REFERENCE = r"\{\[.*\](deps|requires)\}|\{posargs"  # each section's list is read where it stands
_OVERRIDES = ("tool uv override-dependencies", "tool uv constraint-dependencies")
_FILE_LISTS = ("tool setuptools dynamic dependencies", "tool setuptools dynamic optional-dependencies *")
_NOT_PACKAGES_IN_PIPFILE = ("source", "requires", "scripts", "pipenv")
_SETUP_KEYS = ("install_requires", "setup_requires", "tests_require")
_NEXT_ON_A_LINE = r";(?![^;]*[\"'])"  # a marker has quotes
_SOURCE_KEYS = ("git", "hg", "svn", "url", "file", "source", "index")


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    """An included file that is a manifest by its own name answers for itself."""
    yield from _own(snapshot, manifest)
    for path in _included_files(snapshot, manifest):
        if is_outside(path) or ":/" in path:
            yield computed(path)
        elif not re.search(REQUIREMENTS_NAME, path):
            yield from (each._replace(file=path) for each in requirements(readable_text(snapshot, path)))


def is_included(snapshot: Snapshot, path: str, manifests: list[str]) -> bool:
    for manifest in manifests:
        with suppress(UndecidedError):  # it is reported when it is written
            if path in _included_files(snapshot, manifest):
                return True
    return False


def _included_files(snapshot: Snapshot, manifest: str) -> list[str]:
    """At any depth."""
    found = [manifest]
    for path in found:  # the list is its own queue
        if is_outside(path):
            continue
        for name in _includes(snapshot, path):
            place = name if "://" in name else join(folder_of(path), name)
            if place not in found:
                found.append(place)
    return found[1:]


@lru_cache(2)
def project_names(snapshot: Snapshot, manifests: tuple[str, ...]) -> set[str]:
    """Each of a snapshot's manifests asks for its own name, and for the same list of the others."""
    names = []
    for manifest in manifests:
        with suppress(UndecidedError):
            if manifest.endswith(".toml"):
                top = data.settings(snapshot, manifest)
                names += [table_at(top, "project").get("name"), table_at(top, "tool", "poetry").get("name")]
            elif manifest.endswith(".cfg"):
                names.append(_setup(snapshot, manifest).get("metadata", "name", fallback=""))
    return {normalised(str(name)) for name in names if name}


def _own(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    name = posixpath.basename(manifest)
    top = _as_pyproject(snapshot, manifest)
    for line in _tox_lines(snapshot, manifest, top):
        if line.startswith("{"):
            yield computed(line)
        else:
            yield from requirement(re.sub(r"\{.*", "", line))
    if name.endswith(".toml"):
        yield from _in_pyproject(top)
    elif name == "Pipfile":
        for section, table in data.settings(snapshot, manifest).items():
            if section not in _NOT_PACKAGES_IN_PIPFILE:
                yield from _in_table(table_at(table))
    elif name == "setup.cfg":
        for listed in _setup_lists(snapshot, manifest):
            separator = r"\n" if "\n" in listed else _NEXT_ON_A_LINE
            for line in re.split(separator, listed):
                yield from requirement(line)
    elif name != "tox.ini":
        text = snapshot.text(manifest) or ""
        if not is_prose(text, has_usual_name=re.search(_USUAL_NAME, manifest) is not None):
            yield from requirements(text)


def _includes(snapshot: Snapshot, manifest: str) -> Iterator[str]:
    name = posixpath.basename(manifest)
    top = _as_pyproject(snapshot, manifest)
    yield from included("\n".join(_tox_lines(snapshot, manifest, top)))
    if name == "pyproject.toml":
        for table in _at(top, _FILE_LISTS):
            yield from map(str, as_list(table_at(table).get("file")))
    elif name == "setup.cfg":
        for listed in map(str.strip, _setup_lists(snapshot, manifest)):
            if listed.startswith("file:"):
                yield from re.findall(r"[^\s,]+", listed.removeprefix("file:"))
    elif name != "tox.ini":
        yield from included(snapshot.text(manifest) or "")


def _as_pyproject(snapshot: Snapshot, manifest: str) -> dict[str, Any]:
    """A tool's own file holds what its table in pyproject.toml would. Empty for a file that is not TOML."""
    if not manifest.endswith(".toml"):
        return {}
    top = data.settings(snapshot, manifest)
    tool = posixpath.basename(manifest).removesuffix(".toml")
    if tool == "pyproject":
        return top
    return {"tool": {tool: top}}


def _tox_lines(snapshot: Snapshot, manifest: str, top: dict[str, Any]) -> list[str]:
    """What tox installs, as the lines of a requirements file."""
    lines = [line for listed in _at(top, _TOX_LISTS) for line in listed if isinstance(line, str)]
    ini = str(table_at(top, "tool", "tox").get("legacy_tox_ini", ""))
    if manifest.endswith((".ini", ".cfg")):
        ini = snapshot.text(manifest) or ""
    for name, section in _ini(ini, manifest).items():
        lines += (section.get("deps") or "").split("\n")
        if name in ("tox", "tox:tox"):
            lines += (section.get("requires") or "").split("\n")
    lines = [re.sub(_TOX_FOLDER, "./", re.sub(_TOX_FACTORS, "", line.strip())) for line in lines]
    return [line for line in lines if not re.match(_TOX_REFERENCE, line)]


def _at(top: dict[str, Any], places: tuple[str, ...]) -> list[Any]:
    return [found for keys in places for found in collections_at(top, *keys.split())]


def _in_pyproject(top: dict[str, Any]) -> Iterator[Dependency]:
    sources = {normalised(name): as_list(each) for name, each in table_at(top, "tool", "uv", "sources").items()}
    local = {name for name, entries in sources.items() if all(map(_is_local, entries))}
    for listed in _at(top, _LISTS):
        for line in listed:
            if isinstance(line, str):
                yield from (each for each in requirement(line) if each.name not in local)
    for listed in _at(top, _OVERRIDES):
        for line in listed:  # only a source adds anything, as a version just pins
            yield from (each for each in requirement(str(line)) if each.written)
    for table in (*_at(top, _TABLES), sources):
        yield from _in_table(table_at(table))


def _in_table(table: dict[str, Any]) -> Iterator[Dependency]:
    """As Poetry, Pipenv and uv's sources have it: for each name a version, an entry, or a list of entries."""
    for name, entries in table.items():
        for entry in map(table_at, as_list(entries) or [{}]):
            if name == "python" or _is_local(entry):
                continue
            yield from from_source(normalised(name), _source(entry))


def _source(entry: dict[str, Any]) -> str:
    """Empty for the usual registry."""
    source = next((str(entry[key]) for key in _SOURCE_KEYS if key in entry), "")
    if source.lower() == "pypi":
        return ""
    return source


def _is_local(entry: object) -> bool:
    return "path" in table_at(entry) or bool(table_at(entry).get("workspace"))


def _setup(snapshot: Snapshot, manifest: str) -> configparser.ConfigParser:
    return _ini(snapshot.text(manifest) or "", manifest)


def _ini(text: str, manifest: str) -> configparser.ConfigParser:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        parser.read_string(text, manifest)
    except (configparser.Error, AttributeError) as error:  # the second, for an indented line under a key with no value
        raise UndecidedError("it is not a valid INI file: " + " ".join(str(error).split())) from None
    return parser


def _setup_lists(snapshot: Snapshot, manifest: str) -> list[str]:
    parser = _setup(snapshot, manifest)
    found = []
    for section in parser.sections():
        for key, value in parser[section].items():
            is_list = section == "options" and key.replace("-", "_") in _SETUP_KEYS
            if value and (is_list or section == "options.extras_require"):
                found.append(value)
    return found
