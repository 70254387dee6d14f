"""A file, or a change to files, as actions."""

from collections.abc import Iterable

from repolaw.actions import dependencies
from repolaw.facts.scanning import family_of
from repolaw.facts.scene import Scene, View
from repolaw.model import progress
from repolaw.model.actions import UNKNOWN, Action
from repolaw.model.rules import Policy
from repolaw.repo.snapshots import Edited

REPO = Action("repo", ".")


def keep(view: View, path: str) -> Action:
    imports = [Action("import", target, flags, path, line) for target, line, flags, _ in view.graph.of(path)]
    return Action("keep", path, parts=(*imports, *_unseen(view, path)))


def _unseen(view: View, path: str) -> list[Action]:
    """What a file may hold beyond that, as actions with the target `?`. Those that no rule could meet are spared."""
    parts = [Action("keep", UNKNOWN, file=path)] if view.snapshot.is_submodule(path) else []
    if view.speaks_of("import"):
        gaps = view.graph.gaps(path)
    else:
        gaps = [gap for gap in view.graph.gaps(path) if gap.cause == "unread"] if family_of(path) else []
    return parts + list(dict.fromkeys(Action("import", UNKNOWN, gap.flags, path, gap.line) for gap in gaps))


def _only_chains(policy: Policy) -> bool:
    """Whether rules meet imports only by following chains, which read just the files that they pass through."""
    rules = [rule for rule in policy.rules if rule.in_force and rule.id != "allowed-by-default"]
    follows = any(policy.facts[fact].scope == "import chains" for rule in rules for fact, _ in rule.reads)
    is_quiet = any(rule.id == "allowed-by-default" and rule.status == "active" for rule in policy.rules)
    return follows and is_quiet and not any("import" in rule.kinds for rule in rules)


def keeps(view: View, paths: Iterable[str], *, sparing: bool = False) -> list[Action]:
    """`sparing` leaves out imports that no rule could speak of."""
    judged = [path for path in paths if view.judges(path)]
    if sparing and _only_chains(view.policy):
        return [keep(view, path) if view.snapshot.is_submodule(path) else Action("keep", path) for path in judged]
    view.graph.read(judged)
    return [keep(view, path) for path in progress.through("Resolving imports", judged)]


def write(scene: Scene, path: str, flags: tuple[str, ...] = (), *, content: bool = True) -> Action:
    """`scene` holds the new content. Without `content` the file is judged by its name alone."""
    parts = [keep(scene.view, path)] if content and scene.view.judges(path) else []
    if scene.change and parts and (dependencies.is_manifest(path) or "add-dependency" in scene.spoken):
        parts += dependencies.added(scene.change, path, scene.view.unread)
    is_new = scene.change is not None and scene.change.written.get(path, False)
    return Action("write", path, (*flags, *["new"] * is_new), parts=tuple(parts))


def for_deletions(scene: Scene) -> Scene:
    """A rule about deleting a file must be able to read that file."""
    if not scene.change or not scene.change.deleted:
        return scene
    restored = Edited(scene.snapshot, dict.fromkeys(scene.change.deleted, scene.change.before))
    return scene._replace(view=scene.view.on(restored))


def edits(scene: Scene) -> list[Action]:
    """What a diff does."""
    assert scene.change
    scene.view.graph.read(path for path in scene.change.written if scene.view.judges(path))
    own = for_deletions(scene)
    found = [write(scene, path) for path in scene.change.written]
    found += [Action("delete", path, scene=own) for path in scene.change.deleted]
    return sorted(found, key=lambda action: action.target)
