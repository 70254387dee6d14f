"""The constraints on Nx's tags as rules."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

from repolaw.adoption.draft import Draft, any_of, quoted
from repolaw.adoption.peers import Table
from repolaw.adoption.peers.markers import Exemption, lines_of, no_exemption
from repolaw.adoption.peers.reading import checked_regex, read_table
from repolaw.adoption.peers.scripts import SCRIPTS, scripts_in
from repolaw.facts.view import View
from repolaw.languages.language import is_borrowed
from repolaw.model import patterns
from repolaw.model.actions import Action
from repolaw.model.rulings import Match
from repolaw.model.targets import ancestors, folder_of

TOOL = "Nx"
FILES = (".eslintrc.base.json", ".eslintrc.json", ".eslintrc")

_RULE_NAMES = ("@nx/enforce-module-boundaries", "@nrwl/nx/enforce-module-boundaries")
_CONSTRAINT_KEYS = {
    "sourceTag",
    "allSourceTags",
    "onlyDependOnLibsWithTags",
    "notDependOnLibsWithTags",
    "bannedExternalImports",
    "allowedExternalImports",
}
_VERBS = {"error": "forbid", "2": "forbid", "warn": "advise", "1": "advise"}
_DISABLES = r"eslint-disable%s(?:\s*(?:$|\*/|--)|\s[^\n]*enforce-module-boundaries)"


class _Setting(NamedTuple):
    """One place where ESLint's rule is set."""

    file: str
    level: str
    options: Table


class _Project(NamedTuple):
    name: str
    folder: str
    tags: list[str]

    @property
    def pattern(self) -> str:
        if not self.folder:
            return "*"
        return f"{patterns.escape(self.folder)}/"

    def has_tag(self, *wanted: str) -> bool:
        return "*" in wanted or any(re.search(_tag_regex(each), tag) for each in wanted for tag in self.tags)


def translate(view: View, draft: Draft) -> Exemption:
    found = [setting for file in FILES for setting in _settings_in(view, file)]
    if not found:
        return no_exemption
    (file, level, options), *others = found
    if others or level not in _VERBS:
        draft.untranslated.append(f"{file}: Nx's enforce-module-boundaries, as it is switched off or differs by file")
    if level not in _VERBS:
        return no_exemption
    draft.untranslated.append(f"{file}: Nx's checks beside the tags, such as of relative imports and of cycles")
    _Translation(view, draft, file, _VERBS[level]).add(options.get("depConstraints", []))
    allowed = [checked_regex(_allowed_regex(each)) for each in options.get("allow", [])]
    return partial(_exemption, view, allowed)


def _settings_in(view: View, file: str) -> Iterator[_Setting]:
    document = read_table(view, file)
    for section in (document, *document.get("overrides", [])):
        for name in _RULE_NAMES:
            setting = section.get("rules", {}).get(name)
            if setting is None:
                continue
            if not isinstance(setting, list):
                setting = [setting]
            level, options, *_ = [*setting, {}]
            yield _Setting(file, str(level), options)


def _projects(view: View) -> list[_Project]:
    """Innermost first."""
    found = []
    manifests = [path for path in view.snapshot.files if posixpath.basename(path) in ("project.json", "package.json")]
    for folder in sorted({folder_of(path) for path in manifests if not is_borrowed(path)}, reverse=True):
        project = read_table(view, posixpath.join(folder, "project.json"))
        package = read_table(view, posixpath.join(folder, "package.json"))
        tags = [*project.get("tags", []), *package.get("nx", {}).get("tags", [])]
        if project or "nx" in package or (folder and _is_a_workspace(view)):
            name = project.get("name") or package.get("name") or folder
            found.append(_Project(str(name), folder, tags + _npm_tags(package)))
    return found


def _is_a_workspace(view: View) -> bool:
    return "workspaces" in read_table(view, "package.json") or view.snapshot.is_file("pnpm-workspace.yaml")


def _npm_tags(package: Table) -> list[str]:
    if not package:
        return []
    access = "private" if package.get("private") else "public"
    return [f"npm:{word}" for word in (access, *package.get("keywords", []))]


def _tag_regex(tag: str) -> str:
    if len(tag) > 1 and tag.startswith("/") and tag.endswith("/"):
        return checked_regex(tag[1:-1])
    return f"^{_glob_regex(tag)}$"


def _glob_regex(glob: str) -> str:
    return ".*".join(map(re.escape, re.split(r"\.?\*+", glob)))


class _Translation:
    def __init__(self, view: View, draft: Draft, file: str, verb: str) -> None:
        self.view = view
        self.draft = draft
        self.file = file
        self.verb = verb
        self.projects = _projects(view)
        self.group = draft.name("project")

    def add(self, constraints: list[Table]) -> None:
        if not constraints or not self.projects:
            return
        members = {each.name: [each.pattern] for each in self.projects}
        self.draft.group(self.group, members, "Nx's projects, as they are today.")
        self.draft.notes.append("Nx's projects and tags are those of today; add new ones by hand")
        bound: set[str] = set()
        for constraint in constraints:
            tags = constraint.get("allSourceTags") or [constraint["sourceTag"]]
            sources = [each.name for each in self.projects if all(map(each.has_tag, tags))]
            bound.update(sources)
            for key in sorted(constraint.keys() - _CONSTRAINT_KEYS):
                self.draft.untranslated.append(f"{self.file}: `{key}` of a constraint")
            if sources:
                self._add_between_projects(" and ".join(tags), sources, constraint)
                self._add_external(" and ".join(tags), sources, constraint)
        untagged = [each.name for each in self.projects if each.name not in bound]
        message = "${From} has no tag that a constraint names, so it cannot import ${To}"
        self._between("untagged projects", untagged, [each.name for each in self.projects], message)

    def _add_between_projects(self, tag: str, sources: list[str], constraint: Table) -> None:
        if (only := constraint.get("onlyDependOnLibsWithTags")) is not None:
            others = [each.name for each in self.projects if not each.has_tag(*only) and (only or each.tags)]
            allowed = " or ".join(only) or "untagged projects"
            message = f"${{From}} is tagged {tag}, so it may import only {allowed}, and not ${{To}}"
            self._between(f"{tag} imports only", sources, others, message)
        if banned := constraint.get("notDependOnLibsWithTags"):
            leading_there = self._with_dependants({each.name for each in self.projects if each.has_tag(*banned)})
            message = f"${{From}} is tagged {tag}, and ${{To}} is or depends on {' or '.join(banned)}"
            self._between(f"{tag} avoids", sources, leading_there, message)

    def _add_external(self, tag: str, sources: list[str], constraint: Table) -> None:
        if banned := constraint.get("bannedExternalImports"):
            self._ban_packages(tag, sources, _is_one_of_the_packages(banned))
        if (allowed := constraint.get("allowedExternalImports")) is not None:
            self._ban_packages(tag, sources, f"not {_is_one_of_the_packages(allowed)}")

    def _ban_packages(self, tag: str, sources: list[str], condition: str) -> None:
        when = ["path.matches(target, 'pkg:*')", "target =~ '^pkg:'", condition, "not imports.standard(file, target)"]
        message = f"${{From}} is tagged {tag}, so it may not import ${{target}}"
        self._rule(f"{tag} packages", sources, when, message)

    def _between(self, name: str, sources: list[str], targets: list[str], message: str) -> None:
        if sources and targets:
            when = [f"{self.group}(target, To)", f"To == {any_of(targets)}", "From != To"]
            self._rule(name, sources, when, message)

    def _rule(self, name: str, sources: list[str], when: list[str], message: str) -> None:
        when = [
            f"path.matches(file, {quoted(SCRIPTS)})",
            f"{self.group}(file, From)",
            f"From == {any_of(sources)}",
            *when,
        ]
        self.draft.rule(TOOL, self.file, name, **{self.verb: "import"}, when=when, message=message)

    def _with_dependants(self, names: set[str]) -> list[str]:
        while more := {importer for importer, imported in self._imports if imported in names} - names:
            names = names | more
        return sorted(names)

    @cached_property
    def _imports(self) -> set[tuple[str, str]]:
        """Today's pairs of projects."""
        by_folder = {each.folder: each.name for each in self.projects}

        def project_of(path: str) -> str:
            return next((by_folder[folder] for folder in ancestors(folder_of(path)) if folder in by_folder), "")

        scripts = scripts_in(self.view)
        self.view.graph.scan(scripts)
        pairs = set()
        for path in scripts:
            importer = project_of(path)
            for each in self.view.graph.imports(path):
                if importer and not each.target.startswith("pkg:"):
                    pairs.add((importer, project_of(each.target)))
        return pairs


def _is_one_of_the_packages(globs: list[str]) -> str:
    regex = f"^pkg:(?:{'|'.join(map(_glob_regex, globs))})$"
    return f"target =~ {quoted(regex)}"


def _exemption(view: View, allow: list[str], action: Action, match: Match) -> str:
    lines = lines_of(view, action.file)
    comments = (
        ("-line", lines[action.line]),
        ("-next-line", lines[action.line - 1]),
        ("", "\n".join(lines[: action.line])),
    )
    if any(re.search(_DISABLES % ending, text, re.MULTILINE) for ending, text in comments):
        return "marked eslint-disable"
    specifier = re.search(r"""["']([^"'\n]+)["']""", "\n".join(lines[action.line :]))
    if specifier and any(re.search(regex, specifier[1]) for regex in allow):
        return "in Nx's list `allow`"
    return ""


def _allowed_regex(written: str) -> str:
    if written.endswith("/*"):
        return f"^{re.escape(written.removesuffix('*'))}[^/]*$"
    if "/**" in written:
        return f"^{_glob_regex(written)}$"
    return written
