"""The dependencies in go.mod and go.work."""

import re
from collections.abc import Iterator

from repolaw.languages.config_files import is_outside, join
from repolaw.languages.dependencies import Dependency, from_source
from repolaw.languages.go.modules import directives
from repolaw.model.targets import folder_of, is_within
from repolaw.repo.snapshots import Snapshot

_INDIRECT = r"(?m)^.*//\s*indirect\b.*$"


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    text = snapshot.text(manifest) or ""
    yield from map(Dependency, _direct_modules(text))

    modules = _modules(text)
    modules += [name for name, *_ in directives(text, "module")]
    for tool, *_ in directives(text, "tool"):
        providers = [module for module in modules if is_within(tool, module)]
        yield Dependency(max(providers, key=len, default=tool), written=tool)

    for words in directives(text, "replace"):
        if "=>" not in words[:-1]:
            continue
        replacement = words[words.index("=>") + 1]
        if not replacement.startswith((".", "/")):
            yield Dependency(replacement)
        elif is_outside(join(folder_of(manifest), replacement)):
            yield from from_source(words[0], replacement)


def required(snapshot: Snapshot, manifest: str) -> dict[str, bool]:
    """Each required module, and whether it is marked indirect."""
    text = snapshot.text(manifest) or ""
    direct = set(_direct_modules(text))
    return {module: module not in direct for module in _modules(text)}


def _modules(text: str) -> list[str]:
    return [module for module, *_ in directives(text, "require")]


def _direct_modules(text: str) -> list[str]:
    return _modules(re.sub(_INDIRECT, "", text))
