"""Go's imports. They all stand before the first declaration, so no more is read. Build tags are not heeded:
a file that is built only sometimes still imports what it imports."""

import posixpath
import re
from contextlib import suppress
from functools import cache, cached_property

from repolaw.languages.statements import Scan, Statement, Target, ancestors
from repolaw.model.errors import UndecidedError
from repolaw.model.values import decode
from repolaw.repo.snapshots import Snapshot

_GAP = r"(?:[\s;]++|//[^\n]*+|/\*.*?\*/)*+"
_PACKAGE = re.compile(rf"{_GAP}package{_GAP}\w+", re.DOTALL)
_IMPORT = re.compile(rf"{_GAP}import\b{_GAP}(\()?", re.DOTALL)
_SPEC = re.compile(rf"{_GAP}(?:[\w.]+{_GAP})?(?:\"([^\"\n]+)\"|`([^`\n]+)`)", re.DOTALL)
_CLOSE = re.compile(rf"{_GAP}\)", re.DOTALL)
_DECLARATION = re.compile(rf"{_GAP}(?:\Z|(?:func|type|var|const)\b)", re.DOTALL)
_STRAY = re.compile(r"^\s*import\b", re.MULTILINE)


def scan(path: str, data: bytes) -> Scan:
    text = decode(data)
    statements: list[Statement] = []
    position = found.end() if (found := _PACKAGE.match(text)) else 0
    hides = False
    while not hides and (keyword := _IMPORT.match(text, position)):
        position, before = keyword.end(), len(statements)
        while (keyword[1] or len(statements) == before) and (spec := _SPEC.match(text, position)):
            position = spec.end()
            statements.append((spec[1] or spec[2], text.count("\n", 0, position) + 1, 0, ()))
        if keyword[1] and (close := _CLOSE.match(text, position)):
            position = close.end()
        else:
            hides = bool(keyword[1]) or len(statements) == before
    if hides or not _DECLARATION.match(text, position):
        fault = f"what follows line {text.count(chr(10), 0, position) + 1} is not valid Go"
        return Scan(statements, fault, hides or bool(_STRAY.search(text, position)))
    return Scan(statements)


def is_standard(name: str) -> bool:
    return "." not in name.partition("/")[0]


def directives(text: str, verb: str) -> list[list[str]]:
    """The words of each `require`, `replace` or `use` line of a go.mod or go.work, in a block or not."""
    found, block = [], ""
    for line in text.split("\n"):
        words = [word.strip('"`') for word in re.findall(r'"[^"]*"|[()]|[^\s()]+', re.sub(r"(^|\s)//.*", "", line))]
        if words[1:2] == ["("]:
            block, words = words[0], words[2:]
        if block == verb and ")" in words and "=>" not in words:
            found += [[word] for word in words[:-1]]
        elif words and words[0] != ")" and (block or words[0]) == verb:
            found.append([word for word in words[not block :] if word != ")"])
        block = "" if ")" in words else block
    return [words for words in found if words]


class Go:
    def __init__(self, snapshot: Snapshot, faults: dict[str, str]) -> None:
        self.snapshot = snapshot
        self.faults = faults
        self.file = cache(self._file)
        self.module_of = cache(self._module_of)
        self.visible = cache(self._visible)
        self.sources = cache(self._sources)

    def _file(self, folder: str, name: str) -> str:
        with suppress(UndecidedError):
            return self.snapshot.text(posixpath.join(folder, name)) or ""
        return ""

    def _name(self, folder: str) -> str:
        name = next((words[0] for words in directives(self.file(folder, "go.mod"), "module")), "")
        if not name and self.snapshot.is_file(path := posixpath.join(folder, "go.mod")):
            self.faults[path] = "it names no module"
        return name

    def _module_of(self, folder: str) -> tuple[str, str] | None:
        """The nearest module's name and folder. A root below its module is named from the go.mod above it."""
        if name := self._name(folder):
            return name, folder
        if folder:
            return self.module_of(posixpath.dirname(folder))
        if (git := self.snapshot.git) and git.prefix:
            from repolaw.repo.snapshots import WorkTree

            names = Go(WorkTree(git.top, None), {}).names(git.prefix)
            return (names[0], "") if names else None
        return None

    def _visible(self, home: str) -> dict[str, str]:
        """The modules that go.work, `replace` and the modules above make local to one module."""
        modules: dict[str, str] = {}
        for folder in reversed(ancestors(home)):
            modules |= dict(filter(None, [self.module_of(folder)]))
            for words in directives(self.file(folder, "go.work"), "use"):
                if (used := _within(folder, words[0])) is not None and (name := self._name(used)):
                    modules[name] = used
            for name in ("go.work", "go.mod")[: 1 + (folder == home)]:
                for words in directives(self.file(folder, name), "replace"):
                    if words[-1].startswith(".") and (local := _within(folder, words[-1])) is not None:
                        modules[words[0]] = local
        return modules

    @cached_property
    def _all(self) -> dict[str, str]:
        folders = [posixpath.dirname(path) for path in self.snapshot.files if f"/{path}".endswith("/go.mod")]
        return {self._name(folder): folder for folder in folders if not {"vendor", "testdata"} & set(folder.split("/"))}

    def _sources(self, package: str) -> list[str]:
        files = self.snapshot.children(package.removeprefix("./").rstrip("/"), folders=False)
        return [path for path in files if path.endswith(".go") and not path.endswith("_test.go")]

    def resolve(self, folder: str, module: str, members: tuple[str, ...]) -> list[Target]:
        if module.startswith("."):
            return [self._package(_within(folder, module))]
        if not (own := self.module_of(folder)) and not is_standard(module):
            self.faults["go.mod"] = "there is none, so this repository's own Go packages look like other people's"
        found = _locate(module, self.visible(own[1] if own else ""))
        near = not own or module.partition("/")[0] == own[0].partition("/")[0]
        if near and (found is None or not self.sources(found + "/")) and (own or not is_standard(module)):
            found = _locate(module, self._all) or found
        if found is not None and not self.sources(found + "/") and own:
            required = [words[0] for words in directives(self.file(own[1], "go.mod"), "require")]
            if any(len(name) > len(own[0]) and (module + "/").startswith(name + "/") for name in required):
                found = None
        if found is not None:
            return [self._package(found)]
        return [Target(f"pkg:{module}", may_be="" if own else self._likely(module))]

    def _likely(self, module: str) -> str:
        """With no go.mod to go by: the package of the repository that an import path ends with."""
        segments = module.split("/")
        folders = ("/".join(segments[start:]) + "/" for start in range(1, len(segments)))
        return next(filter(self.sources, folders), "")

    def _package(self, folder: str | None) -> Target:
        package = "" if folder is None else f"{folder or '.'}/"
        return Target(package, missing=not package or not self.sources(package))

    def below(self, folder: str, start: str) -> str:
        return ""  # no import of Go's is computed

    def names(self, path: str) -> list[str]:
        folder = posixpath.dirname(path.removeprefix("./"))
        module = self.module_of(folder)
        return [posixpath.join(module[0], folder[len(module[1]) :].lstrip("/")).rstrip("/")] if module else []

    def package(self, path: str) -> str | None:
        return next(iter(self.names(path)), None)


def _within(folder: str, path: str) -> str | None:
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return None if joined.startswith(("..", "/")) else "" if joined == "." else joined


def _locate(package: str, modules: dict[str, str]) -> str | None:
    """The folder of a package, in the module whose name is its longest run of whole segments."""
    for name in ancestors(package)[:-1]:
        if name in modules:
            return (modules[name] + package[len(name) :]).lstrip("/")
    return None
