"""Python modules by the names that another tool gives them, which is by its own source roots."""

from collections.abc import Iterable

from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.targets import Target


class Modules:
    def __init__(self, view: View) -> None:
        self.view = view
        self.files: dict[str, str] = {}  # a package's is its `__init__.py`, and a namespace has none
        self.folders: dict[str, list[str]] = {}  # of the packages and namespaces, with a closing slash

    def add(self, source_root: str, paths: Iterable[str]) -> None:
        """The root is empty, or has a closing slash."""
        for path in paths:
            stem, _, _ = path.removeprefix(source_root).rpartition(".")
            words = stem.split("/")
            for depth in range(1, len(words)):
                package = words[:depth]
                folder = source_root + "/".join(package) + "/"
                folders = self.folders.setdefault(".".join(package), [])
                if folder not in folders:
                    folders.append(folder)
            self.files.setdefault(".".join(words).removesuffix(".__init__"), path)

    def __contains__(self, name: str) -> bool:
        return name in self.files or name in self.folders

    @property
    def names(self) -> list[str]:
        return sorted({*self.files, *self.folders})

    def own_file(self, name: str) -> list[str]:
        """Patterns for the module without those below it."""
        if name in self.files:
            return [patterns.exactly(self.files[name])]
        if name in self.folders:
            return []
        return [Target.package(name).text]

    def whole(self, name: str) -> list[str]:
        """Patterns for the module and those below it."""
        found = [f"{patterns.escape(folder)}**/*.py" for folder in self.folders.get(name, ())] or self.own_file(name)
        if name in self and not self.is_known_as(name):  # so an import of it may be taken for someone else's package
            found.append(Target.package(name).text)
        return found

    def is_known_as(self, name: str) -> bool:
        """Whether repolaw, which is told of no source roots, calls the module's files what the tool does."""
        example = next((each for each in self.files if is_within(each, name)), name)
        names = self.view.graph.package_names(Target.file(self.files.get(example, "")))
        return Target.package(example).text in names


def is_within(module: str, package: str) -> bool:
    return module == package or module.startswith(f"{package}.")


def innermost_first(names: Iterable[str]) -> list[str]:
    """For a group, in which the first member that matches wins."""
    return sorted(names, key=lambda name: (-name.count("."), name))
