"""dependency-cruiser's JSON as rules."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any

from repolaw.actions import dependencies
from repolaw.adoption.draft import Draft, one_line, quoted
from repolaw.adoption.peers import Table, compiled_away
from repolaw.adoption.peers.markers import Exemption, no_exemption
from repolaw.adoption.peers.reading import read_table
from repolaw.adoption.peers.scripts import SCRIPTS, scripts_in
from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.errors import UndecidedError
from repolaw.model.rulings import Report
from repolaw.model.targets import ancestors, folder_of
from repolaw.model.values import REGEX_ERRORS, counted

TOOL = "dependency-cruiser"
FILE = ".dependency-cruiser.json"

_KEYS = {"$schema", "forbidden", "allowed", "allowedSeverity", "options"}
_RULE_KEYS = {"name", "comment", "severity", "scope", "from", "to"}
_OPTIONS_THAT_MATTER = ("focus", "reaches", "maxDepth", "webpackConfig", "exoticRequireStrings", "knownViolations")
_WITHOUT_TYPES = {"dependencyTypesNot": ["type-only"]}
_DEPENDENCY_TYPES = {
    "core": "imports.standard(file, target)",
    "local": "not target =~ '^pkg:'",
    "type-only": "is(type-only)",
    "dynamic-import": "is(dynamic)",
}
# What dependency-cruiser matches a target by: its path, a built-in module's name, or a package's place on the disk.
_CRUISED = "cruised(File, Target, Path)"
_SUBPATH = "^pkg:(?P<Name>(?:@[^/]+/|[^@])[^/]*/.+)"
_CRUISED_CASES = (
    ["Path == Target", "not Target =~ '^pkg:'"],
    ["Target =~ '^pkg:(?:node:)?(?P<Path>.+)'", "imports.standard(File, Target)"],
    ["Target =~ '^pkg:(?P<Name>.+)'", "not imports.standard(File, Target)", 'Path == "node_modules/${Name}/"'],
    [f"Target =~ '{_SUBPATH}'", "not imports.standard(File, Target)", 'Path == "node_modules/${Name}"'],
    [f"Target =~ '{_SUBPATH}'", "not imports.standard(File, Target)", 'Path == "node_modules/${Name}.js"'],
)
# In a regular expression: a character class, a package's folder, and a slash that something other than `.*` follows.
_CLASS = r"(?<!\\)\[(?:\\.|[^\]\\])*\]"
_SEGMENT = r"(?:\([^()]*\)|[^/|()])+"
_ANY_PACKAGE = rf"node_modules\)?/(?:@{_SEGMENT}/|(?!@)){_SEGMENT}"
_GOES_ON = r"\)?/(?!(?:\.[*+])?\$?(?:$|[|)]))"
_GROUP_START = r"\\.|\[(?:\\.|[^\]\\])*\]|(?P<group>\((?!\?)|\(\?<\w+>)"


def translate(view: View, draft: Draft) -> Exemption:
    settings = read_table(view, FILE)
    if not settings:
        return no_exemption
    options = settings.get("options", {})
    left_out = [f"`{key}`" for key in sorted(settings.keys() - _KEYS) if settings[key]]
    left_out += [f"the option `{key}`" for key in _OPTIONS_THAT_MATTER if options.get(key)]
    if not {"es6", "cjs"} <= set(options.get("moduleSystems", ("es6", "cjs"))):
        left_out.append("the option `moduleSystems`")

    translation = _Translation(view, draft, options)
    for rule in settings.get("forbidden", []):
        name = str(rule.get("name", "unnamed"))
        try:
            translation.add_forbidden(name, rule)
        except UndecidedError as error:
            left_out.append(f"the rule `{name}`, for its {error}")
    try:
        translation.add_allowed(settings.get("allowed", []), settings.get("allowedSeverity"))
    except UndecidedError as error:
        left_out.append(f"the list `allowed`, for its {error}")
    for regex in translation.inside_packages:
        left_out.append(
            f"`{regex}` exactly, as only node_modules tells which file of a package is imported."
            " The rule goes by the name as it is written: check it, or use a `pkg:` pattern"
        )
    draft.untranslated += [f"{FILE}: {what}" for what in left_out]
    return no_exemption


def excuse_compiled_away(draft: Draft, view: View, report: Report) -> None:
    """Unless it is told otherwise, dependency-cruiser looks at TypeScript as it is once it has been compiled."""
    if TOOL not in draft.rule_ids or _sees_types(read_table(view, FILE).get("options", {})):
        return
    if places := compiled_away.excuse(draft, view, report, draft.rule_ids[TOOL]):
        draft.untranslated.append(
            f"{FILE}: passing over {counted(len(places), 'import')} that the compiler may drop, such as {places[0]}."
            " Write `import type`, or remove what is not used"
        )


def _sees_types(options: Table) -> bool:
    return options.get("tsPreCompilationDeps") in (True, "specify") or options.get("parser") in ("tsc", "swc")


class _Translation:
    def __init__(self, view: View, draft: Draft, options: Table) -> None:
        self.view = view
        self.draft = draft
        self.options = options
        self.sees_types = _sees_types(options)
        self.inside_packages: dict[str, None] = {}  # the regular expressions that go on past a package's name
        self.has_macro = False

    def add_forbidden(self, name: str, rule: Table) -> None:
        if rule.get("severity") == "ignore":
            return
        chains = None
        if "circular" in rule.get("to", {}):
            without_types = not self.sees_types or rule["to"].get("viaOnly") == _WITHOUT_TYPES
            chains = {"without": ["type-only"] if without_types else [], "within": self._followed()}
        when = self._conditions(rule)
        self._rule(name, rule.get("severity"), when, [], chains=chains, remedy=one_line(rule.get("comment", "")))

    def add_allowed(self, rules: list[Table], severity: str | None) -> None:
        if rules and severity != "ignore":
            if any("circular" in rule.get("to", {}) for rule in rules):
                raise UndecidedError("`circular`")
            allowed = [" and ".join(self._conditions(rule)) or "always" for rule in rules]
            self._rule("not-in-allowed", severity, [], allowed)

    def _rule(self, name: str, severity: str | None, when: list[str], unless: list[str], **keys: object) -> None:
        """Only an error makes dependency-cruiser fail, and a rule is a warning unless it says otherwise."""
        verb = "forbid" if severity == "error" else "advise"
        when = [f"path.matches(file, {quoted(SCRIPTS)})", *when]
        unless = [*unless, *self._passed_over()]
        self.draft.rule(TOOL, FILE, name, **{verb: "import"}, when=when, unless=unless, **keys)

    def _passed_over(self) -> Iterator[str]:
        if not self.sees_types:
            yield "is(type-only)"
        for key in ("exclude", "doNotFollow", "includeOnly"):
            value = self.options.get(key)
            if isinstance(value, dict) and value.get("dynamic") is True:
                yield "is(dynamic)"
            regex = self._option(key)
            negation = "not " if key == "includeOnly" else ""
            if regex and (key, regex) != ("doNotFollow", "node_modules"):
                yield f"{negation}file =~ {quoted(regex)}"
            if regex and key != "doNotFollow":
                yield negation + self._target_matches(regex)

    def _option(self, key: str) -> str:
        """Its regular expression for paths, if it has one."""
        value = self.options.get(key) or ""
        if isinstance(value, dict):
            value = value.get("path", "")
        return _as_python(value)

    def _followed(self) -> list[str]:
        """Patterns that leave out the folders and files whose imports the options leave out today."""
        exclusions = [self._option("exclude"), self._option("doNotFollow")]
        excluded = "|".join(filter(None, exclusions)) or "(?!)"
        included = self._option("includeOnly")
        scripts = scripts_in(self.view)
        kept = {path for path in scripts if re.search(included, path) and not re.search(excluded, path)}
        holding = {folder for path in kept for folder in ancestors(folder_of(path))}
        others = set()
        for path in set(scripts) - kept:
            folders = [f"{folder}/" for folder in ancestors(folder_of(path)) if folder and folder not in holding]
            others.add(folders[-1] if folders else path)
        return ["*", *(f"!{patterns.exactly(place)}" for place in sorted(others))]

    def _conditions(self, rule: Table) -> list[str]:
        _require_known_keys(rule)
        source, to = rule["from"], rule["to"]
        conditions = []
        used_groups = set(re.findall(r"\$(\d)", str(to)))
        if "path" in source:
            regex = _as_python(source["path"], used_groups)
            conditions.append(f"file =~ {quoted(regex)}")
        if "pathNot" in source:
            regex = _as_python(source["pathNot"])
            conditions.append(f"not file =~ {quoted(regex)}")
        if any(f"<Group{number}>" not in "".join(conditions) for number in used_groups):
            raise UndecidedError(f"`${min(used_groups)}`")
        for key, value in to.items():
            if (key, value) != ("viaOnly", _WITHOUT_TYPES):
                conditions.append(self._condition_on_target(key, value))
        return conditions

    def _condition_on_target(self, key: str, value: Any) -> str:
        negation = "not " if key.endswith("Not") or value is False else ""
        if key in ("path", "pathNot"):
            regex = re.sub(r"\$(\d)", r"${Group\1}", _as_python(value))
            return negation + self._target_matches(regex)
        if key == "circular":
            return f"{negation}imports.in_cycle(file, target)"
        if key == "dynamic":
            return f"{negation}is(dynamic)"
        if key not in ("dependencyTypes", "dependencyTypesNot"):
            raise UndecidedError(f"`{key}`")
        for name in value:
            if name not in _DEPENDENCY_TYPES:
                raise UndecidedError(f"dependency type `{name}`")
        return f"{negation}({' or '.join(_DEPENDENCY_TYPES[name] for name in value)})"

    def _target_matches(self, regex: str) -> str:
        if self._names_only_own_files(regex):
            return f"target =~ {quoted(regex)}"
        if self._looks_inside_a_package(regex):
            self.inside_packages[regex] = None
        if not self.has_macro:
            self.has_macro = True
            for when in _CRUISED_CASES:
                self.draft.macro(TOOL, _CRUISED, when)
        return f"count(Path where cruised(file, target, Path) and Path =~ {quoted(regex)}) > 0"

    def _looks_inside_a_package(self, regex: str) -> bool:
        plain = re.sub(_CLASS, ".", regex.replace("[/]", "/")).replace("\\", "")
        folders = [_ANY_PACKAGE, *(rf"(?<![\w@/-]){re.escape(name)}" for name in self._packages)]
        return re.search(f"(?:{'|'.join(folders)}){_GOES_ON}", plain) is not None

    @cached_property
    def _packages(self) -> set[str]:
        names: set[str] = set()
        for path in self.view.snapshot.files:
            if path.endswith("package.json"):
                with suppress(UndecidedError):
                    names |= dependencies.declared(self.view.snapshot, path)
        return names

    def _names_only_own_files(self, regex: str) -> bool:
        """Whether each of its choices starts with `^` and a folder of the repository."""
        has_other_choices = "|" in re.sub(r"\|(?=\^)|(?<!\^)\([^()]*\)", "", regex)
        if has_other_choices:
            return False
        for choice in re.split(r"\|(?=\^)", regex):
            start = re.match(r"\^\(?([\w-]+)(?:/|$)", choice)
            if not start or not self.view.snapshot.is_folder(start[1]) or start[1] == "node_modules":
                return False
        return True


def _require_known_keys(rule: Table) -> None:
    source = rule.get("from", {})
    others = [*(rule.keys() - _RULE_KEYS), *(source.keys() - {"path", "pathNot"})]
    if rule.get("scope", "module") != "module":
        others.append("scope")
    if "to" not in rule:
        others.append("to")
    elif "from" not in rule:
        others.append("from")
    if others:
        raise UndecidedError(f"`{min(others)}`")


def _as_python(written: str | list[str], used_groups: Collection[str] = ()) -> str:
    """A list is a choice. The groups that `$1` and the like refer to get names, which bind variables."""
    regex = "|".join(written) if isinstance(written, list) else written
    numbers = map(str, count(1))

    def group(found: re.Match[str]) -> str:
        if not found["group"]:
            return found[0]
        number = next(numbers)
        return f"(?P<Group{number}>" if number in used_groups else "("

    converted = re.sub(_GROUP_START, group, regex)
    try:
        re.compile(converted)
    except REGEX_ERRORS:
        raise UndecidedError(f"regular expression `{regex}`") from None
    return converted
