"""Which untouched files a change could give a new finding.

Every other file has the same facts before and after, so all that it has is inherited. Files are passed over only for
a change of a kind that is understood here; for any other, all are taken. This must agree with `api/reference.py`.
"""

import posixpath
from collections.abc import Iterator

from repolaw.facts import codeowners
from repolaw.facts.collectors import files, imports
from repolaw.facts.gaps import hides_its_package
from repolaw.facts.scanning import family_of
from repolaw.facts.scene import Scene, View
from repolaw.languages.statements import ancestors
from repolaw.model.errors import UndecidedError
from repolaw.model.languages import ending_of, sort_of
from repolaw.model.patterns import PACKAGE
from repolaw.model.rules import SCOPES
from repolaw.repo.changes import Change

_NOT_FROM_FILES = ("the action", "the decisions", "the command", "the commit", "the pull request", "the journal", "git")
# What an edit leaves alone if it changes no import, and adds and deletes no file.
_STEADY = (
    "the action",
    "the name",
    "the decisions",
    "its arguments",
    "the tests",
    "the imports",
    "import chains",
    "import cycles",
)


def _needs(scene: Scene) -> Iterator[str]:
    """What the rules on `keep` and `import` read beyond the file that they judge."""
    for rule in scene.policy.rules:
        if rule.strength == "default" and not rule.reads:
            continue
        for kind in {"keep", "import"} & set(rule.kinds) if rule.in_force else ():
            yield "imports" if kind == "import" else "nothing"
            for name, subject in rule.reads:
                fact = scene.policy.facts[name]
                own = subject == "file" or (subject, kind) == ("target", "keep")
                has_path = any(parameter.type == "path" for parameter in fact.parameters)
                if name in ("owner", "codeowner", "pr.owner_approved"):
                    yield "owners"
                if fact.scope in ("the name", "its arguments", "people"):
                    yield "names" if has_path and subject not in ("file", "target") else "nothing"
                elif fact.scope not in SCOPES or fact.scope == "the change":
                    yield "everything"
                elif own and fact.scope == "import cycles" and rule.picks:
                    yield "import chains"  # a gap anywhere beyond an import leaves such a rule undecided
                elif own:
                    yield {"the imports": "imports", "the list of files": "nothing"}.get(fact.scope, fact.scope)
                elif fact.scope not in _NOT_FROM_FILES:
                    yield "everything"


def _is_plain(change: Change, path: str) -> bool:
    """Code, prose or an asset. Any other file may be a setting by which the rest are read."""
    _, ending = posixpath.splitext(path)  # `CODEOWNERS` and `.gitattributes` have none
    if not ending or sort_of(path) in ("data", "unknown"):
        return False
    return not any(side.link(path) is not None or side.is_submodule(path) for side in (change.before, change.after))


def _wiring(view: View, path: str) -> list[tuple[str, tuple[str, ...]]]:
    return sorted((each.target, each.flags) for each in view.graph.of(path))


def _is_rewired(scene: Scene, path: str) -> bool:
    """A file with a gap may have changed in any way behind it."""
    if _wiring(scene.before, path) != _wiring(scene.view, path):
        return True
    return any(view.snapshot.is_file(path) and view.graph.gaps(path) for view in (scene.before, scene.view))


def untouched(scene: Scene) -> list[str]:
    change, needs = scene.change, set(_needs(scene))
    assert change
    if not needs:
        return []
    moved = [*change.deleted, *(path for path, is_new in change.written.items() if is_new)]
    found: set[str]
    if _reaches_every_file(scene, change, moved, needs):
        found = set(scene.snapshot.files)
    else:
        found = _through_imports(scene, change, moved, needs)
        found |= {path for path in scene.snapshot.files if scene.snapshot.link(path) is not None}
        if moved and any(PACKAGE in text for text, _ in scene.policy.patterns):
            found.update(filter(hides_its_package, scene.snapshot.files))  # a name may have lost its last module
        if "the tests" in needs and (subjects := {files.subject(path) for path in moved if files.is_test(path)}):
            found |= {path for path in scene.snapshot.files if files.subject(path) in subjects}
    return sorted(path for path in found if path not in change.written and scene.snapshot.is_file(path))


def _reaches_every_file(scene: Scene, change: Change, moved: list[str], needs: set[str]) -> bool:
    if "owners" in needs and codeowners.of(scene.before) != codeowners.of(scene.view):  # it may lie above the root
        return True
    if scene.before.marks_above != scene.view.marks_above:
        return True
    if not change.paths:
        return False
    if "everything" in needs or not all(_is_plain(change, path) for path in change.paths):
        return True
    if not moved:
        return False
    in_baseline = {name for _, path, target, _, _ in scene.policy.baseline for name in (path, target)}
    if "names" in needs or any(change.written.get(name) for name in in_baseline):
        return True  # a new file under an old name ends the following of the old one
    return _renames_modules(scene) or _is_first_or_last(scene, change, moved)


def _renames_modules(scene: Scene) -> bool:
    """A new `__init__.py` or `setup.py` gives its neighbours other names to be imported by."""
    one_a_folder = {(path.rpartition("/")[0], family_of(path)): path for path in scene.snapshot.files}
    sources = [path for (_, family), path in one_a_folder.items() if family]
    return any(scene.before.graph.names(path) != scene.view.graph.names(path) for path in sources)


def _is_first_or_last(scene: Scene, change: Change, moved: list[str]) -> bool:
    """Whether a rule can read anything at all may turn on the first or the last file with some ending."""
    kept = (path for path in scene.snapshot.files if not change.written.get(path))
    endings = {ending_of(path) for path in moved}
    return bool(
        endings - {ending for path in kept if (ending := ending_of(path)) in endings and scene.view.judges(path)}
    )


def _through_imports(scene: Scene, change: Change, moved: list[str], needs: set[str]) -> set[str]:
    if not needs & {"imports", "import chains", "import cycles"}:
        return set()
    before, after = scene.before.graph, scene.view.graph
    found: set[str] = set()
    if moved:  # an old import may now lead elsewhere, or to a Go package with other members
        others = [path for path in scene.snapshot.files if path not in change.written]
        sources = [path for path in others if family_of(path)]
        after.read(sources)
        before.adopt(after, sources)
        packages = {imports.node_of(path) for path in moved if path.endswith(".go")}
        packages |= {name for path in moved for folder in ancestors(path) for name in (folder, f"{folder}/")}
        found = {path for path in others if _is_rewired(scene, path)}
        found |= {path for path in sources if any(each.target in packages for each in after.of(path))}
    rewired = found | {path for path in change.paths if _is_rewired(scene, path)}
    if "import chains" in needs and (rewired or moved):
        return set(scene.snapshot.files)
    if "import cycles" in needs:
        for view in (scene.before, scene.view):
            nodes = imports.chains(view, ()).components.together(map(imports.node_of, rewired))
            found |= {path for node in nodes for path in view.graph.files_of(node)}
    return found


def unmoved(scene: Scene) -> set[str]:
    """The rules on `keep` and `import` whose facts an edit leaves as they were, so that all they find is inherited.

    Most edits change no import, and passing over these rules spares the hook a walk through the whole repository.
    """
    change, policy = scene.change, scene.policy
    if not change or change.deleted or any(change.written.values()):
        return set()
    rules = [rule for rule in policy.rules if rule.in_force and not {"keep", "import"}.isdisjoint(rule.kinds)]
    if any(rule.verb == "permit" and rule.strength != "default" for rule in rules):
        return set()  # what such a rule overruled before is not inherited
    if not all(_is_steady(scene, change, path) for path in change.paths):
        return set()
    return {
        rule.id
        for rule in rules
        if rule.verb in ("forbid", "ask", "advise")
        and set(rule.kinds) <= {"keep", "import"}
        and all(
            policy.facts[fact].scope in _STEADY or fact in ("file.generated", "file.vendored") for fact, _ in rule.reads
        )
    }


def _is_steady(scene: Scene, change: Change, path: str) -> bool:
    if not _is_plain(change, path) or path in scene.view.later or _is_rewired(scene, path):
        return False
    try:
        files.file_generated(scene, path)
    except UndecidedError:  # the edit alters the mark, or the file cannot be read
        return False
    return True
