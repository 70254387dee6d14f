"""Python."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from repolaw.languages.language import Grammar, Language, Listed, is_borrowed
from repolaw.languages.python.names import REQUIREMENTS_NAME, is_standard
from repolaw.model.targets import Target

if TYPE_CHECKING:
    from repolaw.languages.dependencies import Dependency
    from repolaw.languages.statements import Project, Resolver, Scan
    from repolaw.languages.symbols import Symbols
    from repolaw.languages.trees import Parsed
    from repolaw.repo.snapshots import Snapshot

_EXAMPLES = r"(^|/)(examples?|samples?|demos?|docs?|benchmarks?|templates?)/"  # often named for what they use
_MANIFESTS = ("pyproject.toml", "Pipfile", "setup.cfg", "pixi.toml", "hatch.toml", "tox.toml", "tox.ini")
_CONDA_ENVIRONMENT = r"(.*[-_.])?(environment|env|conda)([-_.].*)?\.ya?ml"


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
    unread_manifests = rf"setup\.py|noxfile\.py|{_CONDA_ENVIRONMENT}"

    def text(self, content: bytes) -> str:
        from repolaw.languages.python.encoding import source

        return source(content)

    def scan_code(self, path: str, content: bytes) -> Scan:
        from repolaw.languages.python.scanner import scan

        return scan(content)

    def resolver(self, project: Project) -> Resolver:
        from repolaw.languages.python.resolver import PythonResolver

        return PythonResolver(project.snapshot, project.packages)

    def symbols(self, parsed: Parsed) -> Symbols:
        from repolaw.languages.python.symbols import PythonSymbols

        return PythonSymbols(parsed)

    def spellings(self, full_name: str) -> list[str]:
        """`datetime.datetime.now` is `datetime.now` too."""
        module, _, rest = full_name.partition(".")
        if rest.startswith(f"{module}."):
            return [full_name, rest]
        return [full_name]

    def is_standard(self, package: str) -> bool:
        return is_standard(package)

    def provides(self, name: str) -> bool:
        import builtins

        return is_standard(name) or hasattr(builtins, name)

    def imported_for_itself(self, path: str, module: str) -> Target | None:
        """A `redis.py` that imports `redis` does not mean itself."""
        if posixpath.basename(path) == f"{module}.py":
            return Target.package(module)
        return None

    def is_test(self, path: str) -> bool:
        return posixpath.basename(path) in ("conftest.py", "tests.py") or super().is_test(path)

    def is_manifest(self, path: str) -> bool:
        if path.endswith((".txt", ".in")):
            return re.search(REQUIREMENTS_NAME, path) is not None
        return posixpath.basename(path) in _MANIFESTS

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[Dependency]:
        from repolaw.languages.python.manifests import dependencies

        return dependencies(snapshot, manifest)

    def own_packages(self, snapshot: Snapshot, manifest: str) -> set[str]:
        from repolaw.languages.python.manifests import project_names

        others = [path for path in self._manifests(snapshot) if not self._is_test_or_example(path)]
        return project_names(snapshot, (manifest,)) | project_names(snapshot, tuple(others))

    def workspace_members(self, snapshot: Snapshot, folder: str) -> list[str]:
        from repolaw.languages.config_files import ConfigFiles, join, members_of, table_at

        top = ConfigFiles(snapshot).read(join(folder, "pyproject.toml"))
        return members_of(table_at(top, "tool", "uv", "workspace") or table_at(top, "tool", "rye", "workspace"))

    def is_included(self, snapshot: Snapshot, path: str) -> bool:
        if not path.endswith((".txt", ".in", ".pip")):
            return False
        from repolaw.languages.python.manifests import is_included

        return is_included(snapshot, path, self._manifests(snapshot))

    def _manifests(self, snapshot: Snapshot) -> list[str]:
        return [path for path in snapshot.files if self.is_manifest(path) and not is_borrowed(path)]

    def _is_test_or_example(self, path: str) -> bool:
        return self.is_test(path) or re.search(_EXAMPLES, path) is not None

    def may_declare_dependencies(self, manifest: str, text: str) -> bool:
        name = posixpath.basename(manifest)
        if name == "setup.py":
            return "_require" in text
        if name == "noxfile.py":
            return "install(" in text
        return re.search(r"(?m)^[^#\s]*dependencies\W? *:", text) is not None  # other tools' files have such names too


LANGUAGES = (Python(), Listed("", ".pyx .pxd .ipynb", family="python"))
