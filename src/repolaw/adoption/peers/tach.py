"""tach's modules, layers and interfaces as rules."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import permutations

from repolaw.adoption.draft import Draft, any_of, quoted
from repolaw.adoption.peers import Table
from repolaw.adoption.peers.markers import Exemption, lines_of, no_exemption
from repolaw.adoption.peers.python_modules import innermost_first
from repolaw.adoption.peers.reading import checked_regex
from repolaw.adoption.peers.tach_settings import ROOT, Settings, is_glob, lists, names
from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.actions import Action
from repolaw.model.rulings import Match
from repolaw.model.targets import Target

TOOL = "tach"
_KEYS = {"modules", "interfaces", "layers", "exclude", "source_roots", "root_module"}
_SWITCHES = {"ignore_type_checking_imports", "layers_explicit_depends_on"}
_KEYS_OF_NO_EFFECT = {"cache", "map", "respect_gitignore", "use_regex_matching"}
_MODULE_KEYS = {"path", "paths", "depends_on", "cannot_depend_on", "utility", "unchecked", "layer"}
_INTERFACE_KEYS = {"expose", "from", "visibility", "exclusive"}
_IGNORE_COMMENT = r"# *tach-ignore(?:\([^)]*\))?(?P<names>(?:\s+[\w.]+)*)\s*$"


def translate(view: View, draft: Draft) -> Exemption:
    settings = Settings(view)
    if not settings.top:
        return no_exemption
    draft.untranslated += [f"{settings.file}: {what}" for what in _left_out(settings)]
    for glob in filter(is_glob, settings.written_names()):
        draft.notes.append(f"`{glob}` stands for the modules of today; add new ones by hand")
    if not settings.modules():
        draft.untranslated.append(f"{settings.file}: {TOOL}'s settings, which name no module that is here")
        return no_exemption
    translation = _Translation(draft, settings)
    translation.add_dependencies()
    translation.add_interfaces()
    return partial(_marked, view)


def _left_out(settings: Settings) -> Iterator[str]:
    known = _KEYS | _SWITCHES | _KEYS_OF_NO_EFFECT
    if unknown := [f"`{key}`" for key, value in settings.top.items() if value and key not in known]:
        yield ", ".join(unknown)
    for key in _SWITCHES:
        if not isinstance(settings.top.get(key, True), bool):
            raise TypeError(f"`{key}` is neither true nor false")
    yield from _left_out_of_modules(settings)
    for interface in settings.interfaces:
        for key in sorted(interface.keys() - _INTERFACE_KEYS):
            if interface[key] != "all":
                yield f"`{key}` of an interface"


def _left_out_of_modules(settings: Settings) -> Iterator[str]:
    for name in settings.written_names():
        if name != ROOT and not is_glob(name) and name not in settings.code:
            yield f"the module `{name}`, which does not exist"
    others: dict[str, list[str]] = {}
    for name, module in settings.modules().items():
        for key in module.keys() - _MODULE_KEYS:
            if module[key] is not False:
                others.setdefault(key, []).append(name)
        if "layer" in module and module["layer"] not in names(settings.top.get("layers", []), "name"):
            yield f"the layer `{module['layer']}` of `{name}`, which is not among `layers`"
    for key, (first, *more) in sorted(others.items()):
        rest = f" and {len(more)} more" if more else ""
        yield f"`{key}` of `{first}`{rest}"


class _Translation:
    def __init__(self, draft: Draft, settings: Settings) -> None:
        self.draft = draft
        self.settings = settings
        self.layers = settings.top.get("layers", [])
        self.modules = settings.modules()
        root = self.modules.pop(ROOT, {"depends_on": []})
        members = {name: settings.code.whole(name) for name in innermost_first(self.modules)}
        all_code = [f"{patterns.escape(folder)}**/*.py" for folder in settings.source_roots]
        if settings.top.get("root_module", "ignore") != "ignore":
            self.modules[ROOT] = root
            members[ROOT] = all_code
        self.packages = {name: settings.package_of(name) for name in self.modules}
        self.group = draft.name("module")
        draft.group(self.group, members)
        self.unless = list(self._passed_over())

    def _passed_over(self) -> Iterator[str]:
        """tach reads no file in a folder that is excluded, and still judges an import of one."""
        yield "is(dynamic)"
        if self.settings.top.get("ignore_type_checking_imports", True):
            yield "is(type-only)"
        paths = list(self.settings.code.files.values())
        valid = [each for each in (*self.settings.excluded, ".*") if not patterns.fault(each)]
        in_use = [each for each in valid if patterns.winner([each], paths)]
        if in_use:
            yield f"path.matches(file, {any_of(in_use)})"
        if of_files := [each for each in in_use if each != ".*" and _names_a_file(each, paths)]:
            yield f"path.matches(target, {any_of(of_files)})"

    def _rule(self, name: str, when: list[str], verb: str = "forbid", **keys: object) -> None:
        when = [f"{self.group}(file, From)", f"{self.group}(target, To)", "From != To", *when]
        self.draft.rule(TOOL, self.settings.file, name, **{verb: "import"}, when=when, unless=self.unless, **keys)

    def _is_checked(self, importer: str, imported: str) -> bool:
        return not self.modules[importer].get("unchecked") and self.packages[importer] == self.packages[imported]

    def add_dependencies(self) -> None:
        pairs = [list(pair) for pair in permutations(self.modules, 2)]
        allowed = [pair for pair in pairs if not self._is_checked(*pair) or self._may_import(*pair)]
        table = self.draft.name("may_import")
        first = min(self.modules)  # an empty table would not show that it has two columns
        comment = f"Which module may import which, from {self.settings.file}."
        self.draft.table(table, allowed or [[first, first]], comment)
        message = "${From} may not import ${To}"
        remedy = f"Remove it, or add a row to `{table}`."
        self._rule("modules declare dependencies", [f"not {table}(From, To)"], message=message, remedy=remedy)

        if deprecated := [pair for pair in allowed if self._is_checked(*pair) and self._is_deprecated(*pair)]:
            table = self.draft.name("deprecated_import")
            self.draft.table(table, deprecated)
            message = "${From} is to stop importing ${To}"
            self._rule("deprecated dependencies", [f"{table}(From, To)"], "advise", message=message)

    def _may_import(self, importer_name: str, name: str) -> bool:
        importer, imported = self.modules[importer_name], self.modules[name]
        by_layers = self._by_layers(importer, imported)
        if by_layers is not None:
            return by_layers
        if lists(importer.get("cannot_depend_on", []), name):
            return False
        return "depends_on" not in importer or bool(imported.get("utility")) or lists(importer["depends_on"], name)

    def _by_layers(self, importer: Table, imported: Table) -> bool | None:
        """None if the layers leave it to the two modules' own lists."""
        order = names(self.layers, "name")
        if importer.get("layer") not in order or imported.get("layer") not in order:
            return None
        start, end = order.index(importer["layer"]), order.index(imported["layer"])
        if start == end:
            return None
        between = self.layers[start + 1 : end]
        if start > end or any(isinstance(layer, dict) and layer.get("closed") for layer in between):
            return False
        if self.settings.top.get("layers_explicit_depends_on") and not imported.get("utility"):
            return None
        return True

    def _is_deprecated(self, importer: str, imported: str) -> bool:
        entries = self.modules[importer].get("depends_on", [])
        return lists([each for each in entries if isinstance(each, dict) and each.get("deprecated")], imported)

    def add_interfaces(self) -> None:
        """One rule for each set of exposed names, and each set of importers that are held to it."""
        importers: dict[tuple[str, str], list[str]] = {}
        for importer, imported in permutations(self.modules, 2):
            if self._is_checked(importer, imported) and (exposed := self._exposed(importer, imported)):
                importers.setdefault((imported, exposed), []).append(importer)
        held: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        for (imported, exposed), listed in importers.items():
            if not self.settings.code.is_known_as(imported):
                what = f"the interface of `{imported}`, a namespace's module"
                self.draft.untranslated.append(f"{self.settings.file}: {what}")
                continue
            free = tuple(name for name in self.modules if name != imported and name not in listed)
            held.setdefault((exposed, free), []).append(imported)
        for (exposed, free), modules in held.items():
            self._add_interface(modules, exposed, free)

    def _add_interface(self, modules: list[str], exposed: str, free: tuple[str, ...]) -> None:
        when = [f"To == {any_of(modules)}"]
        if free:
            when.append(f"From != {any_of(free)}")
        when += ["imports.full_name(Name)", r"Name =~ '^${To}\.(?P<Member>.+)$'", f"not Member =~ {quoted(exposed)}"]
        message = "${Member} is not in the interface of ${To}"
        self._rule(f"interface of {modules[0]}", when, message=message, remedy="Use what it exposes, or expose this.")

    def _exposed(self, importer: str, imported: str) -> str:
        """A regular expression for the names that it may take, or "" if no interface holds it."""
        visible = []
        for interface in self.settings.interfaces:
            is_of_it = any(re.search(_whole(regex), imported) for regex in interface.get("from", [".*"]))
            if is_of_it and imported != ROOT and importer in interface.get("visibility", [importer]):
                visible.append(interface)
        if exclusive := [each for each in visible if each.get("exclusive")]:
            visible = [exclusive[0]]
        if not visible:
            return ""
        return "|".join(_whole(regex) for each in visible for regex in each["expose"]) or "^$"


def _whole(regex: str) -> str:
    return checked_regex(f"^{regex}$")


def _names_a_file(pattern: str, paths: list[str]) -> bool:
    """Whether it matches one of them by itself, and not through a folder."""
    if pattern.endswith("/"):
        return False
    glob = pattern if "/" in pattern else f"**/{pattern}"
    regex = patterns.files_regex(glob)
    return any(re.fullmatch(regex, path) for path in paths)


def _marked(view: View, action: Action, match: Match) -> str:
    """A comment may list the names that it is about. In brackets, each name may have its own."""
    lines = lines_of(view, action.file)
    for name in _imported_names(view, action, match):
        _, _, last_word = name.rpartition(".")
        numbers = {action.line, _line_of(lines, action.line, last_word)}
        if not any(_ignores(lines, number, name) for number in numbers):
            return ""
    return "marked tach-ignore"


def _imported_names(view: View, action: Action, match: Match) -> list[str]:
    """The full names that a finding is about."""
    if "Name" in match.values:
        return [str(match.values["Name"])]
    package, *_ = view.graph.package_names(Target.parse(action.target)) or [action.target]
    module = Target.parse(package).name
    return [f"{module}.{name}" for name in action.names] or [module]


def _line_of(lines: list[str], start: int, word: str) -> int:
    """Of a name in the statement that starts on a line."""
    if "(" not in _without_comment(lines[start]):
        return start
    for number in range(start, len(lines)):
        _, _, code = _without_comment(lines[number]).rpartition("(")
        if re.search(rf"\b{re.escape(word)}\b", code):
            return number
        if ")" in code:
            break
    return start


def _without_comment(line: str) -> str:
    code, _, _ = line.partition("#")
    return code


def _ignores(lines: list[str], number: int, name: str) -> bool:
    above = lines[number - 1] if lines[number - 1].lstrip().startswith("#") else ""
    comment = re.search(_IGNORE_COMMENT, above) or re.search(_IGNORE_COMMENT, lines[number])
    if comment is None:
        return False
    listed = tuple(comment["names"].split())
    return not listed or name.endswith(listed)
