"""A root and its policy: what every question starts from."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Self

from repolaw.actions import files
from repolaw.evaluate.judging import Case
from repolaw.facts.scanning import Scans
from repolaw.facts.scene import Scene, View
from repolaw.model.actions import KINDS, Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import FOLDER
from repolaw.policy import quotes, sources, supposed
from repolaw.queries import policies
from repolaw.repo import checkout
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Snapshot
from repolaw.solve import grounding
from repolaw.solve.program import Program
from repolaw.store import instructions
from repolaw.store.cache import Cache

AGENTS = ("agent", "claude", "codex", "gemini", "cursor", "copilot")


class Workspace:
    """The policy is read once; every question reads the files afresh."""

    def __init__(self, root: str, cache: Cache, policy_files: dict[str, bytes] | None = None) -> None:
        self.root = root
        self.cache = cache
        self.policy_files = sources.in_work_tree(root) if policy_files is None else policy_files
        self.program = policies.cached(self.policy_files, cache)
        self.policy = self.program.policy
        self.scans = Scans(cache)

    @property
    def prefix(self) -> str:
        """From git's top level to the root."""
        return git.prefix if (git := Git.at(self.root)) else ""

    def under(self, policy_files: dict[str, bytes]) -> Self:
        """The same repository under another version of its policy."""
        if policy_files == self.policy_files:
            return self
        other = type(self)(self.root, Cache(self.root, enabled=False), policy_files)
        other.scans = self.scans
        return other

    def whole(self) -> Program:
        return self.program if any(rule.steps for rule in self.policy.rules) else policies.whole(self.policy_files)

    def scene(
        self, stage: str, snapshot: Snapshot | None = None, actor: str | None = None, facts: Iterable[str] = ()
    ) -> Scene:
        view = View(snapshot or checkout.work_tree(self.root, checkout.git_for(self.root)), self.policy, self.scans)
        given = tuple(supposed.parse(text, self.policy.facts) for text in facts)
        spoken = {kind for rule in self.policy.rules if rule.strength != "default" for kind in rule.kinds}
        spoken |= {each.kind for each in instructions.in_force(self.root)} if stage != "merge" else set()
        spoken |= set(KINDS) - self._permitted_anyway()
        actor = actor and actor.removeprefix("@")
        if actor in AGENTS:
            spoken.add("create-ref")  # a suspended policy asks an agent about a new branch
        return Scene(view, stage, actor, actor in AGENTS, supposed=given, spoken=frozenset(spoken))

    def _permitted_anyway(self) -> set[str]:
        """The kinds that a default without conditions permits."""
        defaults = (rule for rule in self.policy.rules if rule.strength == "default" and not rule.reads)
        return {kind for rule in defaults if rule.in_force and rule.status == "active" for kind in rule.kinds}

    def require_files(self, scene: Scene, kind: str = "keep") -> None:
        """Refuse a check of the whole repository that has no policy file to go by, or no file to judge."""
        if not self.policy_files:
            raise RepolawError(f"{FOLDER}/ holds no policy file", "run `repolaw init`, or write project.yaml")
        listed = scene.snapshot.files
        if any(map(scene.view.judges, listed)) or self._is_new_project():
            return
        if not listed or scene.view.speaks_of(kind) or scene.view.speaks_of("import"):
            hint = "add some, or see whether .gitignore, or `ignore` in project.yaml, covers too much"
            raise RepolawError(f"there is no file in {self.root} for the rules to judge", hint)

    def _is_new_project(self) -> bool:
        """What `init` leaves in an empty folder: no file, and no rule of the team's own yet."""
        return set(os.listdir(self.root)) <= {FOLDER, ".git"} and all(rule.pack for rule in self.policy.rules)

    def case(self, actions: Sequence[Action], scene: Scene, documents: Snapshot | None = None) -> Case:
        quoted, broken = quotes.verify(self.policy.rules, documents or scene.snapshot)
        return Case(self.program, actions, scene, instructions.in_force(self.root), broken, quoted)

    def survey(self, scene: Scene, paths: Sequence[str] = (), action: str = "keep", sparing: bool = False) -> Case:
        """The question that `check` asks."""
        if action not in (kinds := ("keep", "write", "delete", "read")):
            raise RepolawError(f"`check --action` cannot take `{action}`", suggest(action, kinds))
        listed = _listed(scene.snapshot)
        if paths:
            below = tuple("" if path == "." else path + "/" for path in paths)
            listed = [path for path in listed if (path + "/").startswith(below)]
        if action == "keep":
            keeps = files.keeps(scene.view, listed, sparing=sparing and "import" not in scene.spoken)
            return self.case([*[files.REPO] * (not paths or "." in paths), *keeps], scene)
        if action != "write":
            return self.case([Action(action, path, ("direct",)) for path in listed], scene)
        scene.view.graph.read(listed)
        return self.case([files.write(scene, path, ("direct",)) for path in listed], scene)


def git_of(scene: Scene) -> Git:
    if scene.snapshot.git is None:
        message = f"{scene.snapshot.root} is not in a git repository, or git ignores it"
        raise RepolawError(message, "plain `repolaw check` works without git")
    return scene.snapshot.git


def _listed(snapshot: Snapshot) -> list[str]:
    """git takes about as long to list the files as clingo does to load, so the two go side by side."""

    def fetch() -> None:
        with suppress(Exception):  # it is raised again below
            len(snapshot.files)

    lister = threading.Thread(target=fetch)
    lister.start()
    grounding.warm_up()
    lister.join()
    return list(snapshot.files)
