"""A module that a manifest lists only for another's sake becomes a dependency once the repository imports it.

`go get` marks a new module indirect until `go mod tidy` runs, so the mark says nothing of who needs it.
"""

from contextlib import suppress
from functools import cached_property

from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.facts.view import View
from repolaw.languages.language import Language
from repolaw.languages.registry import manifest_reader, scanner_of
from repolaw.model.actions import Action
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import Target, folder_of, is_within

Use = tuple[str, int]  # a file, and the line of its import


def added(context: FactContext, path: str) -> list[ActionTree]:
    """For a file that the change writes, which is code or a manifest."""
    language = scanner_of(path) or manifest_reader(path, context.snapshot)
    manifest = language and language.manifest_with_indirect(context.snapshot, path)
    if not language or not manifest:
        return []
    with suppress(UndecidedError):  # the manifest's own write reports that
        found = []
        for module, (file, line) in _newly_imported(context, language, manifest, path).items():
            action = Action("add-dependency", Target.package(module).text, file=file, line=line)
            found.append(ActionTree(action))
        return found
    return []


def _newly_imported(context: FactContext, language: Language, manifest: str, path: str) -> dict[str, Use]:
    assert context.change is not None
    after = _Module(context.view, language, manifest)
    before = _Module(context.before, language, context.change.old_name(manifest))
    indirect = {module for module, is_indirect in after.required.items() if is_indirect}
    importers = [path]
    if path == manifest:
        indirect -= before.required.keys()
        if not indirect:
            return {}
        importers = [file for file in after.files() if file not in context.change.written]
    used = {module: use for module, use in after.uses(importers).items() if module in indirect}
    if used and used.keys() & before.required.keys():
        used_before = before.uses(before.files())
        known = [module for module, is_indirect in before.required.items() if module in used_before or not is_indirect]
        used = {module: use for module, use in used.items() if module not in known}
    return used


class _Module:
    """A manifest and the code below it, on one side of a change."""

    def __init__(self, view: View, language: Language, manifest: str) -> None:
        self.view = view
        self.language = language
        self.manifest = manifest

    @cached_property
    def required(self) -> dict[str, bool]:
        """Each module, and whether it is marked indirect."""
        return self.language.required(self.view.snapshot, self.manifest)

    def files(self) -> list[str]:
        snapshot = self.view.snapshot
        folder = folder_of(self.manifest)
        code = [path for path in snapshot.files if scanner_of(path) is self.language and self.view.judges(path)]
        below = [path for path in code if not folder or is_within(path, folder)]
        return [path for path in below if self.language.manifest_with_indirect(snapshot, path) == self.manifest]

    def uses(self, files: list[str]) -> dict[str, Use]:
        """The first import of each required module."""
        self.view.graph.scan(files)
        first: dict[str, Use] = {}
        for file in files:
            for each in self.view.graph.imports(file):
                first.setdefault(each.target, (file, each.line))
        found: dict[str, Use] = {}
        for target, use in first.items():
            package = Target.parse(target)
            modules = [module for module in self.required if package.is_package and is_within(package.name, module)]
            if modules:
                found.setdefault(max(modules, key=len), use)
        return found
