"""What kinds of code a repository has, and how it is split into packages."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from repolaw.facts.collectors import files
from repolaw.facts.context import FactContext
from repolaw.languages import registry
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import ancestors, ending_of, folder_of
from repolaw.model.values import counted

_NO_PACKAGES = (
    r"(?:^|/)(?:examples?|samples?|fixtures?|__fixtures__|templates?|docs?|fuzz|benche?s|benchmarks?|test_\w+)/"
)
_MOST_PLACES = 4


class Survey(NamedTuple):
    sources: list[str]  # what the team wrote, without the tests
    packages: list[str]  # the folders of a workspace's members, with a closing slash
    lines: list[str]


def survey(context: FactContext) -> Survey:
    code = [path for path in context.snapshot.files if registry.scanner_of(path)]
    marked = {}
    for mark, fact in (("generated", files.file_generated), ("vendored", files.file_vendored)):
        marked[mark] = _files_where(fact, context, code)
        code = sorted(set(code) - set(marked[mark]))
    sources = [path for path in code if not registry.is_test(path)]
    packages = _packages(context, sources)

    lines = [_languages(context)]
    if packages:
        lines.append(f"A workspace of {counted(len(packages), 'package')}: {_places(packages)}.")
    for mark, found in marked.items():
        if found:
            count = counted(len(found), "file")
            lines.append(f"Seen as {mark}: {count}, such as {found[0]}. A group `{mark}` adds more.")
    return Survey(sources, packages, lines)


def _languages(context: FactContext) -> str:
    code = [path for path in context.snapshot.files if registry.language_of(path).sort == "code"]
    read = _tally([path for path in code if registry.scanner_of(path)])
    others = _tally([path for path in code if not registry.scanner_of(path)])
    text = f"Languages: {read or 'none with imports that are read'}."
    if others:
        text += f" Imports are not read in {others}."
    return text


def _tally(paths: list[str]) -> str:
    sizes = Counter(registry.language_of(path).name or ending_of(path) for path in paths)
    return ", ".join(f"{name} ({size})" for name, size in sizes.most_common())


def _files_where(fact: Callable[[FactContext, str], bool], context: FactContext, paths: list[str]) -> list[str]:
    found = []
    for path in paths:
        with suppress(UndecidedError):
            if fact(context, path):
                found.append(path)
    return found


def _packages(context: FactContext, sources: list[str]) -> list[str]:
    """The folders below the root that have a manifest, and code in its language."""
    families: dict[str, set[str]] = {}
    for path in context.snapshot.files:
        language = registry.manifest_reader(path)
        if language and "/" in path and not re.search(_NO_PACKAGES, path):
            families.setdefault(folder_of(path), set()).add(language.family)
    found = set()
    for path in sources:
        family = registry.language_of(path).family
        for folder in ancestors(folder_of(path)):
            if family in families.get(folder, ()):
                found.add(folder)
                break
    if len(found) < 2:
        return []
    return [f"{folder}/" for folder in sorted(found)]


def _places(packages: list[str]) -> str:
    """Those in one folder are told together."""
    by_parent: dict[str, list[str]] = {}
    for package in packages:
        by_parent.setdefault(folder_of(package.rstrip("/")), []).append(package)
    places = []
    for parent, members in sorted(by_parent.items(), key=lambda pair: -len(pair[1])):
        if parent and len(members) > 1:
            places.append(f"{parent}/* ({len(members)})")
        else:
            places += members
    if len(places) > _MOST_PLACES:
        return f"{', '.join(places[:_MOST_PLACES])} and others"
    return ", ".join(places)
