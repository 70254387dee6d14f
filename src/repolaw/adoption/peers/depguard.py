"""golangci-lint's depguard lists as rules."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import permutations

from repolaw.adoption.draft import Draft, any_of, quoted
from repolaw.adoption.peers import Table, is_on
from repolaw.adoption.peers.markers import Exemption, lines_of, no_exemption
from repolaw.adoption.peers.reading import read_table
from repolaw.facts.view import View
from repolaw.model.actions import Action
from repolaw.model.rulings import Match

TOOL = "depguard"
_SETTINGS_FILES = (".golangci.json", ".golangci.toml", ".golangci.yaml", ".golangci.yml")
_LIST_KEYS = {"files", "allow", "deny", "list-mode"}
_MODES = ("original", "strict", "lax")
_STANDARD = "$gostd"
_IF_NO_LIST_IS_GIVEN = {"main": {"allow": [_STANDARD]}}
_FILE_VARIABLES = {"$all": "**/*.go", "$test": "**/*_test.go"}
_FROM_THE_ROOT = r"^\$\{(base|config)-path\}/"
_NOT_PACKAGES = ["!{vendor,testdata}", "![._]*"]
_NOLINT = r"//\s*nolint(?::(?:[\w-]+,\s*)*(?:depguard|all)\b|\s*(?:$|//))"


def translate(view: View, draft: Draft) -> Exemption:
    file = next(filter(view.snapshot.is_file, _SETTINGS_FILES), None)
    if file is None:
        return no_exemption
    document = read_table(view, file)
    linters = document.get("linters") or {}
    of_all_linters = linters.get("settings") or document.get("linters-settings") or {}
    settings = of_all_linters.get(TOOL) or {}
    if not _is_enabled(linters):
        if settings:
            draft.untranslated.append(f"{file}: depguard's settings, as it is not among the linters that are enabled")
        return no_exemption

    draft.untranslated += [f"{file}: depguard's `{key}`" for key in settings if key != "rules"]
    translation = _Translation(draft, file, document)
    lists = _IF_NO_LIST_IS_GIVEN
    if settings:
        lists = settings.get("rules") or {}
    for name, entry in lists.items():
        translation.add(str(name), entry)
    return partial(_marked, view)


def _is_enabled(linters: Table) -> bool:
    if TOOL in (linters.get("disable") or ()):
        return False
    is_in_a_preset = not {"style", "import", "module"}.isdisjoint(linters.get("presets") or ())
    is_in_a_set = linters.get("default") in ("all", "fast") or is_on(linters.get("enable-all")) or is_in_a_preset
    return is_in_a_set or TOOL in (linters.get("enable") or ())


class _Translation:
    def __init__(self, draft: Draft, file: str, document: Table) -> None:
        self.draft = draft
        self.file = file
        self.unless = list(self._exclusions(document))

    def _leave_out(self, what: str) -> None:
        self.draft.untranslated.append(f"{self.file}: {what}")

    def _exclusions(self, document: Table) -> Iterator[str]:
        """The keys of golangci-lint 2, and those of 1."""
        run = document.get("run") or {}
        issues = document.get("issues") or {}
        linters = document.get("linters") or {}
        exclusions = linters.get("exclusions") or {}
        if "disable" not in (exclusions.get("generated"), issues.get("exclude-generated")):
            yield "file.generated(file)"
        if not is_on(run.get("tests", True)):
            yield "path.matches(file, '*_test.go')"
        of_paths = [exclusions.get("paths"), issues.get("exclude-files"), issues.get("exclude-dirs")]
        for regexes in (*of_paths, run.get("skip-files"), run.get("skip-dirs")):
            yield from (f"file =~ {quoted(regex)}" for regex in regexes or ())
        if only := exclusions.get("paths-except"):
            yield f"not file =~ {quoted('|'.join(only))}"
        for rule in exclusions.get("rules") or issues.get("exclude-rules") or ():
            if TOOL in (rule.get("linters") or [TOOL]):
                yield from self._excluded_by(rule)
        for key in issues:
            if key.startswith("new") and issues[key] not in ("", False, "false"):
                self._leave_out(f"`{key}`; `repolaw baseline` excuses old findings")

    def _excluded_by(self, rule: Table) -> Iterator[str]:
        if rule.keys() & {"text", "source"}:
            if rule.get("linters") or re.search("import|allowed", str(rule.get("text", ""))):
                self._leave_out("an exclusion by `text` or `source`, which may be about depguard")
            return
        conditions = []
        if "path" in rule:
            conditions.append(f"file =~ {quoted(rule['path'])}")
        if "path-except" in rule:
            conditions.append(f"not file =~ {quoted(rule['path-except'])}")
        if conditions:
            yield " and ".join(conditions)

    def add(self, name: str, entry: Table) -> None:
        mode = str(entry.get("list-mode") or "original").lower()
        files = self._files(name, entry)
        for key in sorted(entry.keys() - _LIST_KEYS):
            self._leave_out(f"`{key}` of depguard's list `{name}`")
        if mode not in _MODES or not files:
            faulty = "files" if mode in _MODES else "list-mode"
            self._leave_out(f"depguard's list `{name}`, as its `{faulty}` cannot work")
            return
        group = self.draft.name(f"go_{name}")
        self.draft.group(group, files)
        allowed = [str(package) for package in entry.get("allow") or ()]
        denied = _denials(entry)
        for shorter, longer in (*_nested(allowed), *_nested(list(denied))):
            self._leave_out(f"that depguard overlooks `{shorter}` for the names which sort after `{longer}`")
        for package, description in denied.items():
            spared = []
            if mode != "original":
                spared = [other for other in allowed if _outweighs(other, package)]
            when = [f"{group}(file)", *_imports([package])]
            self._rule(f"no {package}", when, spared, message="${target} is not to be imported", remedy=description)
        if mode == "strict" or (allowed and mode == "original"):
            self._rule(f"only allowed {name}", [f"{group}(file)"], allowed, message="${target} is not on the list")

    def _rule(self, name: str, when: list[str], spared: list[str], **wording: str) -> None:
        unless = [*_imports(spared), *self.unless]
        self.draft.rule(TOOL, self.file, name, forbid="import", when=when, unless=unless, **wording)

    def _files(self, name: str, entry: Table) -> list[str]:
        """The files that a list applies to. The exclusions come last, so that they win."""
        written = [str(glob) for glob in entry.get("files") or ()]
        if all(glob.startswith("!") for glob in written):
            written.append("$all")
        found = []
        for glob in sorted(written, key=lambda glob: glob.startswith("!")):
            body = glob.removeprefix("!")
            if pattern := _file_pattern(_FILE_VARIABLES.get(body, body)):
                found.append(glob.removesuffix(body) + pattern)
            else:
                self._leave_out(f"`{glob}` in depguard's list `{name}`, which matches no Go file's absolute path")
        if all(pattern.startswith("!") for pattern in found):
            return []
        return found + _NOT_PACKAGES


def _file_pattern(glob: str) -> str:
    """depguard matches a file's absolute path. Its `**` is any text, so that `a/**/*.go` needs a folder in between."""
    if re.match(_FROM_THE_ROOT, glob):
        glob = re.sub(_FROM_THE_ROOT, "/", glob)
    elif not glob.startswith("**"):
        return ""
    folders, slash, name = glob.rpartition("/")
    folders = re.sub(r"(?<=/)\*\*(?=/|$)", "*/**", folders) + slash
    name = re.sub(r"^\*\*", "**/*", name)
    if name.endswith("*"):
        name += ".go"
    if not name.endswith((".go", "}")):
        return ""
    return folders + name


def _denials(entry: Table) -> dict[str, str]:
    """`deny` is a list of entries, or a mapping from each package to its description."""
    denied = entry.get("deny") or []
    if isinstance(denied, dict):
        return {str(package): str(description) for package, description in denied.items()}
    return {str(each["pkg"]): str(each.get("desc", "")) for each in denied}


def _nested(packages: list[str]) -> Iterator[tuple[str, str]]:
    """depguard tries only the entry that is nearest in alphabetical order, so one can hide another."""
    for shorter, longer in permutations(packages, 2):
        if longer.startswith(shorter) or (shorter == _STANDARD and "." not in longer.partition("/")[0]):
            yield shorter, longer


def _outweighs(allowed: str, denied: str) -> bool:
    """The longer entry wins. `$gostd` stands for the first word of each standard package."""
    if denied == _STANDARD:
        return allowed != _STANDARD and ("/" in allowed or allowed.endswith("$"))
    return allowed.startswith(denied.rstrip("$")) and len(allowed) > len(denied)


def _imports(packages: list[str]) -> list[str]:
    """One of these conditions holds for an import of them. An entry is any prefix of a name, unless it ends in `$`."""
    conditions = []
    prefixes = []
    for package in packages:
        name = f"pkg:{package.removesuffix('$')}"
        if package == _STANDARD:
            conditions.append("imports.standard(file, target)")
        elif package.endswith("$"):
            conditions.append(f"path.matches(target, {any_of([name, f'!{name}/*'])})")
        else:
            prefixes.append(f"{name}*")
    if prefixes:
        conditions.append(f"path.matches(target, {any_of(prefixes)})")
    return conditions


def _marked(view: View, action: Action, match: Match) -> str:
    """A comment on a line of its own is about what follows: an import, a list of them, or the whole file."""
    lines = lines_of(view, action.file)
    earlier = range(1, action.line + 1)
    package = [number for number in earlier if lines[number].startswith("package ")]
    declarations = [number for number in earlier if lines[number].startswith("import")]
    comments = [lines[action.line]]
    for number in (*package[:1], *declarations[-1:], action.line):
        while lines[number - 1].lstrip().startswith("//"):
            number -= 1
            comments.append(lines[number])
    if any(re.search(_NOLINT, comment) for comment in comments):
        return "marked nolint"
    return ""
