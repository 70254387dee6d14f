"""The package managers."""

import os
import re
from functools import partial
from typing import NamedTuple

from repolaw.actions.dependencies import python_name
from repolaw.actions.shell.calls import HOLE, Call, Options, Program, table


class Manager(NamedTuple):
    registry: str
    files: str = ""  # the manifest that it edits, then its lock file
    everywhere: bool = False  # it installs for the whole machine or user


def _name(registry: str, word: str) -> str:
    """Empty for a local path."""
    if HOLE in word or word.startswith((".", "/")):
        return HOLE * (HOLE in word)
    return python_name(word) if registry == "pypi" else re.sub(r"(?<=.)[@=].*", "", word)


def _install(manager: Manager, call: Call, options: Options) -> None:
    everywhere = manager.everywhere or options.has("-g --global --user --system --break-system-packages")
    names = [_name(manager.registry, word) for word in (*options.operands, *options.values("-e --editable"))]
    names += [HOLE] * (options.has("-r --requirement") or not any(names))
    files = [] if everywhere or options.has("--no-save") or not options.operands else manager.files.split()
    folder = os.path.join(".", *options.values("--prefix -C --dir --cwd --directory --project")[-1:])
    for name in filter(None, names):
        call.do("install", f"{manager.registry}:{name}", *["global"] * everywhere)
        if files:
            call.do("add-dependency", f"pkg:{name}", detail=call.path(os.path.join(folder, files[0])))
    _edit(" ".join(files), call, options)


def _edit(files: str, call: Call, options: Options) -> None:
    folder = os.path.join(".", *options.values("--prefix -C --dir --cwd --directory --project")[-1:])
    for name in files.split() if not options.has("-g --global") else ():
        call.touch("write", os.path.join(folder, name), direct=False)


def _adds(registry: str, files: str = "", valued: str = "", everywhere: bool = False) -> Program:
    reads = "-r --requirement -c --constraint" * (registry == "pypi")
    handler = partial(_install, Manager(registry, files, everywhere))
    return Program(valued=valued, reads=reads, dry="--dry-run", handler=handler)


def _edits(files: str) -> Program:
    return Program(valued=_NODE, dry="--dry-run", handler=partial(_edit, files))


_PIP = "-e --editable -i --index-url --extra-index-url -f --find-links -t --target -p --python --index --group -G"
_PIP += " --optional --extra --package --directory --project -E --only-binary --no-binary"
_NODE = "--prefix -C --dir --cwd --registry --tag --filter -F --workspace --omit"
_NPM, _PNPM, _YARN = (f"package.json {lock}" for lock in ("package-lock.json", "pnpm-lock.yaml", "yarn.lock"))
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
