"""The package managers."""

import os
import re
from functools import partial
from typing import NamedTuple

from repolaw.actions.shell.calls import HOLE, Call, Options, Program, table
from repolaw.model.targets import Target

_VERSION_SUFFIX = r"(?<=.)[@=].*"  # a leading `@` starts an npm scope


class Manager(NamedTuple):
    registry: str
    files: str = ""  # the manifest that it edits, then its lock file
    everywhere: bool = False  # it installs for the whole machine or user


def _package_name(registry: str, word: str) -> str:
    """Empty for a local path."""
    if HOLE in word:
        return HOLE
    if word.startswith((".", "/")):
        return ""
    if registry == "pypi":
        from repolaw.languages.python.manifests import distribution_name

        return distribution_name(word)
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


def _in_project(options: Options, name: str) -> str:
    folder = options.last("--prefix -C --dir --cwd --directory --project")
    return os.path.join(".", folder, name)


def _install(manager: Manager, call: Call, options: Options) -> None:
    everywhere = manager.everywhere or options.has("-g --global --user --system --break-system-packages")
    saves = manager.files and options.operands and not everywhere and not options.has("--no-save")
    flags = []
    if everywhere:
        flags.append("global")
    for name in _package_names(manager.registry, options):
        call.do("install", f"{manager.registry}:{name}", *flags)
        if saves:
            manifest, *_ = manager.files.split()
            call.do("add-dependency", Target.package(name).text, detail=call.path(_in_project(options, manifest)))
    if saves:
        _edit(manager.files, call, options)


def _edit(files: str, call: Call, options: Options) -> None:
    if options.has("-g --global"):
        return
    for name in files.split():
        call.touch("write", _in_project(options, name), direct=False)


def _adds(registry: str, files: str = "", valued: str = "", *, everywhere: bool = False) -> Program:
    reads = ""
    if registry == "pypi":
        reads = "-r --requirement -c --constraint"
    handler = partial(_install, Manager(registry, files, everywhere))
    return Program(valued=valued, reads=reads, dry="--dry-run", handler=handler)


def _edits(files: str) -> Program:
    return Program(valued=_NODE, dry="--dry-run", handler=partial(_edit, files))


_PIP = "-e --editable -i --index-url --extra-index-url -f --find-links -t --target -p --python --index --group -G"
_PIP += " --optional --extra --package --directory --project -E --only-binary --no-binary"
_NODE = "--prefix -C --dir --cwd --registry --tag --filter -F --workspace --omit"
_NPM = "package.json package-lock.json"
_PNPM = "package.json pnpm-lock.yaml"
_YARN = "package.json yarn.lock"
PROGRAMS = table(
    {
        "pip install": _adds("pypi", valued=_PIP),
        "uv pip install": _adds("pypi", valued=_PIP),
        "pipx install": _adds("pypi", valued=_PIP, everywhere=True),
        "uv tool install": _adds("pypi", valued=_PIP, everywhere=True),
        "uv add": _adds("pypi", "pyproject.toml uv.lock", _PIP),
        "poetry add": _adds("pypi", "pyproject.toml poetry.lock", _PIP),
        "pdm add": _adds("pypi", "pyproject.toml pdm.lock", _PIP),
        "npm install|i|add|ci": _adds("npm", _NPM, f"{_NODE} -w"),
        "pnpm add|install|i": _adds("npm", _PNPM, _NODE),
        "yarn add|install": _adds("npm", _YARN, _NODE),
        "yarn global add": _adds("npm", everywhere=True),
        "bun add|install|i": _adds("npm", "package.json bun.lock", _NODE),
        "cargo add": _adds(
            "cargo", "Cargo.toml Cargo.lock", "-F --features -p --package --git --path --rename --target"
        ),
        "cargo install": _adds("cargo", valued="-F --features --version --git --path", everywhere=True),
        "go get": _adds("go", "go.mod go.sum"),
        "go install": _adds("go", everywhere=True),
        "gem install": _adds("gem", valued="-v --version", everywhere=True),
        "apt|apt-get install": _adds("apt", valued="-t -o", everywhere=True),
        "dnf|yum install": _adds("rpm", everywhere=True),
        "apk add": _adds("apk", everywhere=True),
        "brew install": _adds("brew", everywhere=True),
        "conda|mamba|micromamba install": _adds("conda", valued="-n -p -c --name --channel"),
        "npm uninstall|remove|rm|update": _edits(_NPM),
        "pnpm remove|rm|update|up": _edits(_PNPM),
        "yarn remove|upgrade": _edits(_YARN),
        "uv remove": _edits("pyproject.toml uv.lock"),
        "uv lock": _edits("uv.lock"),
        "poetry remove": _edits("pyproject.toml poetry.lock"),
        "cargo remove": _edits("Cargo.toml Cargo.lock"),
        "cargo update": _edits("Cargo.lock"),
        "go mod tidy": _edits("go.mod go.sum"),
        "pip|npm|pnpm|brew|apt|go list|ls|show|freeze|view|info|outdated|search|version|env|doc": Program(),
        "npm|pnpm|yarn|bun publish": Program(does="publish npm", dry="--dry-run"),
        "cargo publish": Program(does="publish cargo", dry="--dry-run -n"),
        "uv|poetry|pdm|flit|hatch publish": Program(does="publish pypi", dry="--dry-run"),
        "twine upload": Program(does="publish pypi"),
        "gem push": Program(does="publish gem"),
    }
)
