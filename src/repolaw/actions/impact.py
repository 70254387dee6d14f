"""Which untouched files a change could give a new finding.

Every other file has the same facts before and after, so all that it has is inherited. When in doubt, all are taken.
"""

import re
from collections.abc import Iterator

from repolaw.extract.facts import files, imports
from repolaw.extract.languages.statements import ancestors
from repolaw.extract.scanning import family_of
from repolaw.extract.scene import Scene
from repolaw.model.actions import UNKNOWN
from repolaw.model.errors import UndecidedError
from repolaw.model.rules import SCOPES
from repolaw.repo.changes import Change

_SETTINGS = re.compile(r"(^|/)(go\.(mod|work)|\.git(attributes|ignore)|pnpm-workspace\.yaml|[^/]*\.json)$")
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
                if fact.scope in ("the name", "its arguments", "people"):
                    yield "names" if has_path and subject not in ("file", "target") else "nothing"
                elif fact.scope not in SCOPES or fact.scope == "the change":
                    yield "everything"
                elif own:
                    yield {"the imports": "imports", "the list of files": "nothing"}.get(fact.scope, fact.scope)
                elif fact.scope not in _NOT_FROM_FILES:
                    yield "everything"


def untouched(scene: Scene) -> list[str]:
    change, needs = scene.change, set(_needs(scene))
    assert change
    if not needs or not change.paths:
        return []
    moved = [*change.deleted, *(path for path, is_new in change.written.items() if is_new)]
    repackaged = any(path.rpartition("/")[2] == "__init__.py" for path in moved)  # its neighbours get other names
    if "everything" in needs or ("names" in needs and moved) or repackaged or any(map(_SETTINGS.search, change.paths)):
        found = set(scene.snapshot.files)
    else:
        found = _through_imports(scene, change, moved, needs)
        if "the tests" in needs and (subjects := {files.subject(path) for path in moved if files.is_test(path)}):
            found |= {path for path in scene.snapshot.files if files.subject(path) in subjects}
    return sorted(path for path in found if path not in change.written and scene.snapshot.is_file(path))


def _through_imports(scene: Scene, change: Change, moved: list[str], needs: set[str]) -> set[str]:
    if not needs & {"imports", "import chains", "import cycles"}:
        return set()
    before, after = scene.before.graph, scene.view.graph
    found: set[str] = set()
    if moved:  # an old import may now lead elsewhere, or to a Go package with other members
        sources = [path for path in scene.snapshot.files if family_of(path) and path not in change.written]
        after.read(sources)
        before.adopt(after, sources)
        packages = {imports.node_of(path) for path in moved if path.endswith(".go")}
        packages |= {folder for path in moved for folder in ancestors(path)}  # what is missing may become a folder
        found = {p for p in sources if before.of(p) != after.of(p) or any(i.target in packages for i in after.of(p))}
    rewired = found | {
        path for path in change.paths if {i[::2] for i in before.of(path)} != {i[::2] for i in after.of(path)}
    }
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
    if not change or change.deleted or any(change.written.values()) or any(map(_SETTINGS.search, change.paths)):
        return set()
    rules = [rule for rule in policy.rules if rule.in_force and not {"keep", "import"}.isdisjoint(rule.kinds)]
    if any(rule.verb == "permit" and rule.strength != "default" for rule in rules):
        return set()  # what such a rule overruled before is not inherited
    earlier = scene._replace(view=scene.before, change=None)
    try:
        before, after = (
            [i[::2] for path in change.paths for i in view.graph.of(path)] for view in (scene.before, scene.view)
        )
        marks = {files.file_generated(earlier, path) == files.file_generated(scene, path) for path in change.paths}
    except UndecidedError:
        return set()
    if (UNKNOWN, ()) in after or before != after or False in marks or any(map(scene.view.later.get, change.paths)):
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
