"""Python."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from repolaw.languages.language import Grammar, Language, Listed
from repolaw.languages.python.standard import is_standard
from repolaw.model.targets import Target

if TYPE_CHECKING:
    from repolaw.languages.statements import Resolver, Scan
    from repolaw.repo.snapshots import Snapshot

_REQUIREMENTS = r"(^|/)([\w.-]*requirements[\w.-]*|requirements/[^/]+)\.(txt|in)$"


class Python(Language):
    name = "python"
    endings = (".py", ".pyi", ".pyw")
    family = "python"
    interpreters = ("python",)
    grammar = Grammar(
        "python",
        (r"^[\w$]+=[^\s=]", "_f(%s)"),
        (r"^except\b", "try: pass\n%s"),
        (r"^['\"].*:", "{%s}"),
    )
    reads_imports = True
    folder_file = "__init__.py"
    names_follow_paths = True
    unresolved_help = "import it by its full name"
    entry_names = ("__init__", "index")
    unread_manifests = r"Pipfile|setup\.(py|cfg)|environment\.ya?ml"

    def text(self, content: bytes) -> str:
        from repolaw.languages.python.encoding import source

        return source(content)

    def scan(self, path: str, content: bytes) -> Scan:
        from repolaw.languages.python.scanner import scan

        return scan(content)

    def resolver(self, snapshot: Snapshot, named: frozenset[str]) -> Resolver:
        from repolaw.languages.python.resolver import PythonResolver

        return PythonResolver(snapshot, named)

    def is_standard(self, package: str) -> bool:
        return is_standard(package)

    def imported_for_itself(self, path: str, module: str) -> Target | None:
        """A `redis.py` that imports `redis` does not mean itself."""
        if posixpath.basename(path) == f"{module}.py":
            return Target.package(module)
        return None

    def is_test(self, path: str) -> bool:
        return posixpath.basename(path) in ("conftest.py", "tests.py") or super().is_test(path)

    def is_manifest(self, path: str) -> bool:
        if path.endswith((".txt", ".in")):
            return re.search(_REQUIREMENTS, path) is not None
        return posixpath.basename(path) == "pyproject.toml"

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[str]:
        from repolaw.languages.python.manifests import dependencies

        return dependencies(snapshot, manifest)

    def may_declare_dependencies(self, manifest: str, text: str) -> bool:
        return not posixpath.basename(manifest).startswith("setup.") or "_require" in text


LANGUAGES = (Python(), Listed("", ".pyx .pxd .ipynb", family="python"))
