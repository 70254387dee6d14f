"""The package managers."""

import os
import re

from repolaw.actions.shell.calls import Call
from repolaw.model.commands import HOLE
from repolaw.model.options import Options
from repolaw.model.programs import Row
from repolaw.model.targets import Target

_VERSION_SUFFIX = r"(?<=.)[@=].*"  # a leading `@` starts an npm scope


def _package_name(registry: str, word: str) -> str:
    """Empty for a local path."""
    if HOLE in word:
        return HOLE
    if word.startswith((".", "/")):
        return ""
    if registry == "pypi":
        from repolaw.languages.python.requirements import requirement

        return next((each.name for each in requirement(word)), "")
    return re.sub(_VERSION_SUFFIX, "", word)


def _package_names(registry: str, options: Options) -> list[str]:
    """HOLE stands for the packages that a manifest or a file of requirements lists."""
    names = []
    for word in [*options.operands, *options.values("-e --editable")]:
        if name := _package_name(registry, word):
            names.append(name)
    if options.has("-r --requirement") or not names:
        names.append(HOLE)
    return names


def note(call: Call, row: Row, options: Options) -> None:
    """For a row that has `installs` or `manifest`."""
    is_global = row.everywhere or options.has("-g --global --user --system --break-system-packages")
    manifests = [os.path.join(".", options.last("--project"), name) for name in row.manifest.split()]
    if options.has("-g --global"):
        manifests = []
    if row.installs:
        if is_global or not options.operands or options.has("--no-save"):
            manifests = []
        _install(call, row.installs, options, manifests, is_global=is_global)
    for name in manifests:
        call.touch("write", name, direct=False)


def _install(call: Call, registry: str, options: Options, manifests: list[str], *, is_global: bool) -> None:
    flags = ["global"] if is_global else []
    for name in _package_names(registry, options):
        call.do("install", f"{registry}:{name}", *flags)
        if manifests:
            call.do("add-dependency", Target.package(name).text, detail=call.path(manifests[0]))
