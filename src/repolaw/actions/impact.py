"""Which untouched files a change could give a new finding.

Every other file has the same facts before and after, so all that it has is inherited. Files are passed over only for
a change of a kind that is understood here; for any other, all are taken. This must agree with `queries/reference.py`.
"""

import posixpath
from collections.abc import Iterator
from typing import Literal

from repolaw.facts.context import FactContext
from repolaw.facts.gaps import hides_its_package
from repolaw.facts.view import View
from repolaw.languages import registry
from repolaw.model.actions import Kind
from repolaw.model.errors import UndecidedError
from repolaw.model.facts import Fact, Reads
from repolaw.model.rules import Policy, Rule
from repolaw.model.targets import PACKAGE_PREFIX, Target, ancestors, ending_of, folder_of
from repolaw.repo.changes import Change

# What the rules on `keep` and `import` depend on, beside the file that they judge.
Dependence = Literal["own file", "imports", "chains", "cycles", "tests", "owners", "other names", "everything"]

_ON_STANDING_FILES: tuple[Kind, ...] = ("keep", "import")
_OWNER_FACTS = ("owner", "codeowner", "pr.owner_approved")
_MARK_FACTS = ("file.generated", "file.vendored")
_BY_NAME: tuple[Reads, ...] = ("name", "arguments", "actor", "owners")
_NOT_FROM_FILES: tuple[Reads, ...] = ("action", "decisions", "command", "commit", "pull-request", "journal", "git")
_BEYOND_THE_FILE: dict[Reads, Dependence] = {
    "imports": "imports",
    "import-chains": "chains",
    "import-cycles": "cycles",
    "tests": "tests",
}
# What an edit leaves alone if it changes no import, and adds and deletes no file.
_STEADY: tuple[Reads, ...] = ("action", "name", "decisions", "arguments", *_BEYOND_THE_FILE)


def untouched(context: FactContext, change: Change) -> list[str]:
    """The files to judge beside those that the change writes."""
    needs = set(_dependences(context.policy))
    if not needs:
        return []
    snapshot = context.snapshot
    moved = [*change.deleted, *change.added]
    if _reaches_every_file(context, change, moved, needs):
        found = set(snapshot.files)
    else:
        found = _through_imports(context, change, moved, needs) | _through_names(context, moved, needs)
    return sorted(path for path in found if path not in change.written and snapshot.is_file(path))


def _dependences(policy: Policy) -> Iterator[Dependence]:
    for rule in policy.rules_in_force():
        if rule.is_unconditional_default:
            continue
        for kind in _ON_STANDING_FILES:
            if kind in rule.kinds:
                yield from _rule_dependences(policy, rule, kind)


def _rule_dependences(policy: Policy, rule: Rule, kind: Kind) -> Iterator[Dependence]:
    yield "own file"
    if kind == "import":
        yield "imports"
    for name, subject in rule.reads:
        if name in _OWNER_FACTS:
            yield "owners"
        yield _fact_dependence(policy.facts[name], subject, rule, kind)


def _fact_dependence(fact: Fact, subject: str, rule: Rule, kind: Kind) -> Dependence:
    """`subject` is the variable that is the fact's first argument."""
    if fact.reads in _BY_NAME:
        has_path = any(parameter.type == "path" for parameter in fact.parameters)
        if has_path and subject not in ("file", "target"):
            return "other names"
        return "own file"
    if fact.reads in ("machine", "change"):
        return "everything"
    if subject == "file" or (subject == "target" and kind == "keep"):
        if fact.reads == "import-cycles" and rule.picks:
            return "chains"  # a gap anywhere beyond an import leaves such a rule undecided
        return _BEYOND_THE_FILE.get(fact.reads, "own file")
    if fact.reads in _NOT_FROM_FILES:
        return "own file"
    return "everything"


def _is_plain(change: Change, path: str) -> bool:
    """Code, prose or an asset. Any other file may be a setting by which the rest are read."""
    _, ending = posixpath.splitext(path)  # `CODEOWNERS` and `.gitattributes` have none
    if not ending or registry.language_of(path).sort in ("data", "unknown"):
        return False
    return not any(side.link(path) is not None or side.is_submodule(path) for side in (change.before, change.after))


def _wiring(view: View, path: str) -> list[tuple[str, tuple[str, ...]]]:
    return sorted((each.target, each.flags) for each in view.graph.imports(path))


def _is_rewired(context: FactContext, path: str) -> bool:
    """A file with a gap may have changed in any way behind it."""
    if _wiring(context.before, path) != _wiring(context.view, path):
        return True
    return any(view.snapshot.is_file(path) and view.graph.gaps(path) for view in (context.before, context.view))


def _reaches_every_file(context: FactContext, change: Change, moved: list[str], needs: set[Dependence]) -> bool:
    if "owners" in needs and context.before.owners != context.view.owners:  # the file may lie above the root
        return True
    if context.before.attributes_above != context.view.attributes_above:
        return True
    if not change.paths:
        return False
    if "everything" in needs or not all(_is_plain(change, path) for path in change.paths):
        return True
    if not moved:
        return False
    if "other names" in needs or _takes_a_baselined_name(context.policy, change):
        return True
    return _renames_modules(context) or _is_first_or_last(context, change, moved)


def _takes_a_baselined_name(policy: Policy, change: Change) -> bool:
    """A new file under an old name ends the following of the old one."""
    names = {name for finding in policy.baselined() for name in (finding.path, finding.target)}
    return not names.isdisjoint(change.added)


def _renames_modules(context: FactContext) -> bool:
    """A new `__init__.py` or `setup.py` gives its neighbours other names to be imported by."""
    one_a_folder = {}
    for path in context.snapshot.files:
        if language := registry.scanner_of(path):
            one_a_folder[folder_of(path), language.family] = Target.file(path)
    before = context.before.graph
    after = context.view.graph
    return any(before.package_names(file) != after.package_names(file) for file in one_a_folder.values())


def _is_first_or_last(context: FactContext, change: Change, moved: list[str]) -> bool:
    """Whether a rule can read anything at all may turn on the first or the last file with some ending."""
    endings = set(map(ending_of, moved))
    for path in context.snapshot.files:
        if ending_of(path) in endings and not change.written.get(path) and context.view.judges(path):
            endings.remove(ending_of(path))
    return bool(endings)


def _through_names(context: FactContext, moved: list[str], needs: set[Dependence]) -> set[str]:
    snapshot = context.snapshot
    found = {path for path in snapshot.files if snapshot.link(path) is not None}
    if moved and any(PACKAGE_PREFIX in text for text, _ in context.policy.patterns):
        found.update(filter(hides_its_package, snapshot.files))  # a name may have lost its last module
    if "tests" in needs and (subjects := set(map(registry.test_subject, filter(registry.is_test, moved)))):
        found.update(path for path in snapshot.files if registry.test_subject(path) in subjects)
    return found


def _through_imports(context: FactContext, change: Change, moved: list[str], needs: set[Dependence]) -> set[str]:
    from repolaw.facts.chains import chains, node_of

    if needs.isdisjoint(("imports", "chains", "cycles")):
        return set()
    found = set()
    if moved:
        found = _leading_elsewhere(context, change, {*moved, *map(node_of, moved)})
    rewired = found | {path for path in change.paths if _is_rewired(context, path)}
    if "chains" in needs and (rewired or moved):
        return set(context.snapshot.files)
    if "cycles" in needs:
        for view in (context.before, context.view):
            for node in chains(view, ()).components.together(map(node_of, rewired)):
                found.update(view.graph.files_of(Target.parse(node)))
    return found


def _leading_elsewhere(context: FactContext, change: Change, moved: set[str]) -> set[str]:
    """Once files come or go, an old import may lead elsewhere, or to a folder with other files in it."""
    after = context.view.graph
    others = [path for path in context.snapshot.files if path not in change.written]
    sources = list(filter(registry.scanner_of, others))
    after.scan(sources)
    context.before.graph.adopt_scans(after, sources)
    above = {folder for path in moved for folder in ancestors(path)}
    changed_targets = above | {Target.folder(folder).text for folder in above}
    found = {path for path in others if _is_rewired(context, path)}
    found.update(path for path in sources if any(each.target in changed_targets for each in after.imports(path)))
    return found


def unaffected_rules(context: FactContext) -> frozenset[str]:
    """The rules on `keep` and `import` whose facts an edit leaves as they were, so that all they find is inherited.

    Most edits change no import, and passing over these rules spares the hook a walk through the whole repository.
    """
    change = context.change
    if not change or change.deleted or change.added:
        return frozenset()
    rules = [rule for rule in context.policy.rules_in_force() if not set(rule.kinds).isdisjoint(_ON_STANDING_FILES)]
    if any(rule.verb == "permit" and rule.strength != "default" for rule in rules):
        return frozenset()  # what such a rule overruled before is not inherited
    if not all(_is_steady_file(context, change, path) for path in change.paths):
        return frozenset()
    return frozenset(rule.id for rule in rules if _is_steady_rule(context.policy, rule))


def _is_steady_rule(policy: Policy, rule: Rule) -> bool:
    if rule.verb not in ("forbid", "ask", "advise") or not set(rule.kinds).issubset(_ON_STANDING_FILES):
        return False
    return all(fact.reads in _STEADY or fact.name in _MARK_FACTS for fact in policy.facts_read_by(rule))


def _is_steady_file(context: FactContext, change: Change, path: str) -> bool:
    from repolaw.facts.collectors.files import file_generated

    if not _is_plain(change, path) or context.view.deferral(path) or _is_rewired(context, path):
        return False
    try:
        file_generated(context, path)
    except UndecidedError:  # the edit alters the mark, or the file cannot be read
        return False
    return True
