"""Finds the files and imports that need judging one by one. clingo judges one action for each class of the rest.

A first pass has a `keep`, and an import of anything at all, for each class of file. The imports of a file are read only
if that import stands out. A second pass has one import for each class of those that were found. Where a guard
admits that class, an import is still left out if the next fact that the rule needs of it is plainly false.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from repolaw.actions import files
from repolaw.actions.tree import ActionTree
from repolaw.evaluate.evaluation import screen
from repolaw.evaluate.request import ON_FILES, Request, rules_on_files
from repolaw.facts.classes import Classes
from repolaw.facts.sieve import Sieve
from repolaw.languages.statements import FLAGS
from repolaw.model import progress
from repolaw.model.actions import Action, Kind
from repolaw.model.conditions import Lookup
from repolaw.model.facts import LIVE
from repolaw.model.targets import UNKNOWN

Key = TypeVar("Key", bound=Hashable)
ImportClass = tuple[int, int, tuple[str, ...], tuple[str, ...]]  # of the file and the target; flags and full names


def screened(request: Request, paths: Sequence[str]) -> list[ActionTree]:
    """The `keep` of each of these files that may be more than plainly permitted, with the imports that may be."""
    view = request.context.view
    if not paths or any(instruction.kind in ON_FILES for instruction in request.instructions):
        return files.keeps(view, paths)
    return _Screen(request).trees(paths)


class _Screen:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.view = request.context.view
        self.rules = rules_on_files(request)
        on_files: dict[str, Lookup] = {}
        on_targets: dict[str, Lookup] = {}
        for rule in self.rules:
            compiled = request.program.compiled[rule.id]
            bulk = dict(compiled.bulk)
            for subject, predicate in compiled.classifying:
                if subject == "file" or "keep" in rule.kinds:
                    on_files[predicate] = bulk[predicate]
                if subject == "target" and "import" in rule.kinds:
                    on_targets[predicate] = bulk[predicate]
        self.classes = Classes(self.view, list(on_files.values()))
        self.target_classes = Classes(self.view, list(on_targets.values()))
        self._sieves: dict[str, Sieve | None] = {}

    def trees(self, paths: Sequence[str]) -> list[ActionTree]:
        class_of = self.classes.of(paths)
        kept, importing = self._screen_files({class_of[path]: path for path in paths})
        unclassed = self.classes.in_doubt(paths)
        read = [path for path in paths if class_of[path] in importing or path in unclassed]
        imports = self._screen_imports(read)

        found = []
        for path in paths:
            parts = imports.get(path, ())
            if parts or class_of[path] in kept or path in unclassed:
                found.append(ActionTree(Action("keep", path), tuple(map(ActionTree, parts))))
        return found

    def _screen_files(self, examples: dict[int, str]) -> tuple[set[int], set[int]]:
        """The classes whose `keep` stands out, and those in which an import could."""
        actions: dict[tuple[Kind, int, tuple[str, ...]], Action] = {}
        for number, path in examples.items():
            actions["keep", number, ()] = Action("keep", path)
            for flags in FLAGS:
                actions["import", number, flags] = Action("import", UNKNOWN, flags, path)
        found = self._standing_out(actions)
        kept = {number for kind, number, _ in found if kind == "keep"}
        return kept, {number for kind, number, _ in found if kind == "import"}

    def _screen_imports(self, paths: list[str]) -> dict[str, list[Action]]:
        """By file: the imports that stand out, and then its gaps."""
        self.view.graph.scan(paths)
        imports = {path: files.imports_of(self.view, path) for path in progress.through("Resolving imports", paths)}
        homes = self.classes.of(paths)
        class_of = self.target_classes.of({each.target for listed in imports.values() for each in listed})

        examples: dict[ImportClass, Action] = {}
        for path, listed in imports.items():
            home = homes[path]
            for each in listed:
                key = (home, class_of[each.target], each.flags, each.full_names)
                if key not in examples:
                    examples[key] = each.action(path)
        notable = self._standing_out(examples)

        found = {}
        for path, listed in imports.items():
            home = homes[path]
            chosen = []
            for each in listed:
                rules = notable.get((home, class_of[each.target], each.flags, each.full_names))
                if rules is not None and not self._is_sifted_out(rules, path, each.target):
                    chosen.append(each)
            found[path] = files.parts(self.view, path, chosen)
        return found

    def _is_sifted_out(self, rules: list[str], file: str, target: str) -> bool:
        for id in rules:
            if id not in self._sieves:
                self._sieves[id] = self._sieve(id)
            sieve = self._sieves[id]
            if sieve is None or not sieve.is_false(file, target):
                return False
        return bool(rules)

    def _sieve(self, id: str) -> Sieve | None:
        query = self.request.program.compiled[id].sieve
        if query is None or self.view.policy.facts[query.lookup.fact].reads in LIVE:  # a report says what it consulted
            return None
        rule = next(rule for rule in self.rules if rule.id == id)
        return Sieve(query.lookup, rule, self.request.context)

    def _standing_out(self, examples: dict[Key, Action]) -> dict[Key, list[str]]:
        """Each with the rules whose guards admit it, or with none if it stands out whatever those go on to find."""
        if not examples:
            return {}
        keys = dict(enumerate(examples, 1))
        request = self.request._replace(actions=list(map(ActionTree, examples.values())), instructions=())
        standing_out, admitted = screen(request, self.rules)
        found: dict[Key, list[str]] = {}
        for number, rule in admitted:
            found.setdefault(keys[number], []).append(rule)
        return found | {keys[number]: [] for number in standing_out}


def kinds_among(request: Request, paths: Iterable[str]) -> frozenset[Kind]:
    """The kinds of action that these files come to, which says whether a rule had anything to check."""
    view = request.context.view
    kinds: set[Kind] = set()
    for path in paths:
        kinds.add("keep")
        if not view.speaks_of("import"):
            break
        own = view.graph.own(path)
        if own.imports or own.gaps:
            kinds.add("import")
            break
    return frozenset(kinds)
