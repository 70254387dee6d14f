"""A snapshot seen through a policy: its files' text, groups, imports and owners, each worked out once."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from repolaw.facts.gaps import Gap, GapReach
from repolaw.facts.graph import Graph
from repolaw.facts.memory import Memory
from repolaw.facts.naming import package_patterns
from repolaw.languages import nul_bytes
from repolaw.languages.registry import language_of
from repolaw.model import limits, patterns
from repolaw.model.actions import Action
from repolaw.model.classifier import Classifier
from repolaw.model.errors import DeferredError, GapError, UndecidedError
from repolaw.model.rules import FOLDER, Member, Policy
from repolaw.model.targets import PACKAGE_PREFIX, UNKNOWN, Target, ancestors
from repolaw.model.values import HOLDS_NUL_BYTES, is_binary
from repolaw.policy.sources import ENDINGS
from repolaw.policy.teams import is_included
from repolaw.repo.snapshots import Snapshot
from repolaw.repo.work_tree import WorkTree
from repolaw.store.reads import content_id, for_the_sake_of
from repolaw.system.environment import Environment

if TYPE_CHECKING:
    from repolaw.facts.owners import Owners
    from repolaw.model.catalog import Catalog
    from repolaw.model.pull_requests import Forge

Result = TypeVar("Result")
Membership = Callable[[str], tuple[str, ...]]  # from a target to the members that it is in


class View:
    def __init__(self, snapshot: Snapshot, policy: Policy, memory: Memory, environment: Environment) -> None:
        self.snapshot = snapshot
        self.policy = policy
        self.memory = memory
        self.environment = environment
        self.home = environment.home
        self.group = cache(self._group)
        self.membership = cache(self._membership)
        self._classifier = cache(partial(Classifier, home=self.home))
        self.speaks_of = cache(policy.speaks_of)
        self.owners_if_asked: Owners | None = None
        self._results: dict[object, Any] = {}

    def on(self, snapshot: Snapshot) -> View:
        """Another snapshot through the same policy."""
        if snapshot is self.snapshot:
            return self
        return self.once(snapshot, lambda: View(snapshot, self.policy, self.memory, self.environment))

    def once(self, key: object, work: Callable[[], Result]) -> Result:
        """Do a piece of work once for this view, even if it fails. What it reads may then bear on any file."""
        if key not in self._results:
            try:
                with for_the_sake_of(self.snapshot, ()):
                    self._results[key] = work()
            except UndecidedError as error:
                self._results[key] = error
        found: Result | UndecidedError = self._results[key]
        if isinstance(found, UndecidedError):
            raise found
        return found

    # Which files are judged.

    def judges(self, path: str) -> bool:
        """The policy's own files are left out: a rule about some text would find that text in the rule."""
        if path.startswith(f"{FOLDER}/") or Target.parse(path).is_outside:
            return False
        return not self.is_under_ignore(path) and not self._is_team_policy(path)

    def _is_team_policy(self, path: str) -> bool:
        """Only its YAML, or a team could keep code there that no rule would see."""
        if not self.policy.include or not path.endswith(ENDINGS):
            return False
        folder, found, _ = path.partition(f"/{FOLDER}/")
        return bool(found) and is_included(self.policy.include, folder)

    def is_under_ignore(self, path: str) -> bool:
        if not self.policy.ignore:
            return False
        if self.snapshot.is_submodule(path):
            path = Target.folder(path).text
        return patterns.winner(self.policy.ignore, [path], self.home) is not None

    def is_ignored_by_git(self, path: str) -> bool:
        """What a commit or the index holds is not ignored, whatever the work tree's ignore files say."""
        if Target.parse(path).is_external or path == "." or self.snapshot.blob_id(path):
            return False
        return self._work_tree.ignored(path)

    @cached_property
    def _work_tree(self) -> WorkTree:
        return WorkTree(self.snapshot.root, self.snapshot.git)

    def deferral(self, path: str) -> DeferredError | None:
        """Why only a later stage will see what is written to this file, if that is so."""
        if self.judges(path):
            return self.snapshot.deferral(path)
        return None

    # What is in a file.

    def content(self, path: str) -> bytes | None:
        """A link has the content of the file that it leads to."""
        try:
            return self._content(path)
        except UndecidedError as error:
            if isinstance(error, DeferredError) or Target.parse(path).is_outside:
                raise
            raise error.in_reading(path) from None

    def _content(self, path: str) -> bytes | None:
        if self.snapshot.link(path) is not None and not self.is_link_to_a_file(path):
            raise GapError("it is a symbolic link that leads to no file of the repository")
        content = self.snapshot.read(path)
        if content is None and any(map(self.snapshot.is_submodule, ancestors(path)[1:])):
            raise UndecidedError("it lies in a submodule, whose files are not read")
        return content

    def content_id(self, path: str) -> str:
        return content_id(self.snapshot, path, self.memory.ids)

    def is_link_to_a_file(self, path: str) -> bool:
        with suppress(UndecidedError):
            return self.snapshot.link(path) is not None and self.snapshot.is_file(self.snapshot.follow(path))
        return False

    def text(self, path: str) -> str | None:
        """None if there is no such file, or it is binary."""
        try:
            content = self.content(path)
        except (GapError, DeferredError):
            raise
        except UndecidedError:
            if self._seems_binary(path):
                return None
            raise
        if content is None:
            return None
        language = language_of(path)
        if language.sort == "code":  # a NUL must not hide code from a rule
            text = language.text(content)
            if nul_bytes.garble_code(text):
                raise UndecidedError(f"it {HOLDS_NUL_BYTES}", "save it as UTF-8", unread=path)
            return text
        if not is_binary(content):
            return language.text(content)
        if language.sort in ("data", "prose"):
            raise GapError(f"it {HOLDS_NUL_BYTES}", "save it as UTF-8", unread=path)
        return None

    def _seems_binary(self, path: str) -> bool:
        """For a file that cannot be read whole."""
        sort = language_of(path).sort
        if sort != "unknown":
            return sort == "binary"
        try:
            opening = self.snapshot.raw(self.snapshot.follow(path)) or b""
        except UndecidedError:
            return False
        return len(opening) > limits.FILE_BYTES and is_binary(opening)

    def documents(self, path: str) -> list[Any]:
        """The YAML, JSON or TOML in a file."""
        from repolaw.formats import data

        content = self.content(path)
        if not content:
            return []

        def parse() -> list[Any]:
            try:
                return data.documents(path, content)
            except UndecidedError as error:
                raise error.in_reading(path) from None

        return self.once(("documents", path), parse)

    @cached_property
    def attributes_above(self) -> list[tuple[str, str]]:
        """Each `.gitattributes` above the root, nearest first: the way from its folder to the root, and its text."""
        git = self.snapshot.git
        if git is None or not git.prefix:
            return []
        top = self.snapshot.at_top()
        found = []
        for folder in ancestors(git.prefix.rstrip("/"))[1:]:
            way = git.prefix.removeprefix(folder).lstrip("/")
            found.append((way, top.text(posixpath.join(folder, ".gitattributes")) or ""))
        return found

    @property
    def catalog(self) -> Catalog:
        from repolaw.policy.shipped_programs import catalog

        uses_cache = self.memory.cache.enabled
        return self.once("catalog", lambda: catalog(self.environment, self.policy.programs, uses_cache=uses_cache))

    def owners(self, forge: Forge | None = None) -> Owners:
        from repolaw.facts.owners import read_owners

        return self.once(("owners", forge), lambda: read_owners(self.snapshot, forge))

    # Imports.

    @cached_property
    def graph(self) -> Graph:
        facts = [fact for rule in self.policy.rules_in_force() for fact in self.policy.facts_read_by(rule)]
        is_walked = any(fact.follows_imports for fact in facts)
        is_kept = is_walked and self.memory.cache.enabled
        return Graph(self.snapshot, self.memory, package_patterns(self.policy), self.policy.aliases, is_kept=is_kept)

    @cached_property
    def gap_reach(self) -> GapReach:
        return GapReach(self)

    def gaps_behind(self, action: Action) -> list[Gap]:
        """The gaps that an action with an unknown target stands for."""
        if action.kind not in ("keep", "import") or action.target != UNKNOWN or not action.file:
            return []
        gaps = self.graph.own(action.file).gaps
        return [gap for gap in gaps if gap.line == action.line and gap.flags == action.flags]

    # Patterns and groups.

    def matches(self, path: str, wanted: Sequence[str], full_names: Sequence[str] = ()) -> tuple[str, str] | None:
        """The pattern that matches a target, and what it captured. `full_names` are those of an import of it."""
        by_package = any(PACKAGE_PREFIX in pattern for pattern in wanted)
        for names in self.spellings(path, full_names, by_package=by_package):
            if found := patterns.winner(wanted, names, self.home):
                return found
        return None

    def spellings(self, path: str, full_names: Sequence[str] = (), *, by_package: bool) -> list[list[str]]:
        """What a target answers to: one list of names for each file that it stands for."""
        if full_names:
            return [[*names, *full_names] for names in self.spellings(path, by_package=False)]
        target = Target.parse(path)
        if target.is_folder and (files := self.graph.files_of(target)):
            return [self._names(file, Target.file(file), by_package=by_package) for file in files]
        if not target.is_package and self.snapshot.is_folder(path):
            path = Target.folder(target.name).text
        return [self._names(path, target, by_package=by_package)]

    def _names(self, path: str, target: Target, *, by_package: bool) -> list[str]:
        if by_package:
            return [path, *self.graph.package_names(target)]
        return [path]

    def members(self, group: str, path: str, full_names: Sequence[str] = ()) -> tuple[str, ...]:
        if full_names:
            classifier = self._classifier(self.policy.groups[group].members)
            return _members(classifier, self.spellings(path, full_names, by_package=True))
        return self.group(group)(path)

    def _group(self, name: str) -> Membership:
        return self.membership(self.policy.groups[name].members)

    def _membership(self, members: tuple[Member, ...]) -> Membership:
        return cache(partial(self._classify, self._classifier(members)))

    def _classify(self, classifier: Classifier, path: str) -> tuple[str, ...]:
        """The first member that matches wins. A folder is in every member that one of its files is in."""
        if (found := classifier.by_folder_alone(path)) is not None:
            return found
        by_package = bool(classifier.package_words)
        if by_package and language_of(path).names_follow_paths:
            by_package = any(word in path for word in classifier.package_words)  # a name is costly to work out
        return _members(classifier, self.spellings(path, by_package=by_package))


def _members(classifier: Classifier, spellings: list[list[str]]) -> tuple[str, ...]:
    names = map(classifier.member, spellings)
    return tuple(dict.fromkeys(name for name in names if name is not None))
