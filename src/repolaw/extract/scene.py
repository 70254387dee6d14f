"""What facts are read from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from repolaw.extract.graph import Graph
from repolaw.extract.scanning import Scans
from repolaw.model import patterns
from repolaw.model.errors import UndecidedError
from repolaw.model.languages import LANGUAGES, language_of
from repolaw.model.rules import Exemption, Policy
from repolaw.model.values import Value, decode, is_binary
from repolaw.repo.snapshots import Snapshot, WorkTree

if TYPE_CHECKING:
    from repolaw.extract.pull_request import PullRequest
    from repolaw.policy.supposed import Supposition
    from repolaw.repo.changes import Change
    from repolaw.repo.git import Commit
    from repolaw.store.journal import Entry

T = TypeVar("T")


class Hit(NamedTuple):
    """A row of a fact that has a place."""

    values: tuple[Value, ...] = ()
    path: str = ""
    line: int = 0
    text: str = ""
    captured: dict[str, Value] | None = None
    chain: Callable[[], list[tuple[str, int]]] | None = None  # costly, so worked out only if it is shown


def _is_code(path: str) -> bool:
    return (language := language_of(path)) is not None and LANGUAGES[language].is_code


class View:
    """A snapshot seen through a policy's groups, with everything that has been worked out about it."""

    def __init__(self, snapshot: Snapshot, policy: Policy, scans: Scans) -> None:
        self.snapshot = snapshot
        self.policy = policy
        self.scans = scans
        self.unread: dict[str, str] = {}
        self.later: dict[str, str] = {}  # the files whose new content a later stage will see
        self.members = cache(self._members)
        self._kept: dict[object, Any] = {}

    def on(self, snapshot: Snapshot) -> View:
        return (
            self if snapshot is self.snapshot else self.keep(snapshot, lambda: View(snapshot, self.policy, self.scans))
        )

    def keep(self, key: object, work: Callable[[], T]) -> T:
        """Do a piece of work once, even if it fails."""
        if key not in self._kept:
            try:
                self._kept[key] = work()
            except UndecidedError as error:
                self._kept[key] = error
        if isinstance(found := self._kept[key], UndecidedError):
            raise found
        return found  # type: ignore[no-any-return]

    @cached_property
    def graph(self) -> Graph:
        written = [text for text, _ in self.policy.patterns if "pkg:" in text]
        named = {choice.partition(":")[2] for text in written for choice in patterns.alternatives(text)}
        return Graph(self.snapshot, self.scans, frozenset(named), self.unread)

    def ignores(self, path: str) -> bool:
        tree = self.keep("work tree", lambda: WorkTree(self.snapshot.root, self.snapshot.git))
        return not path.startswith(("/", "pkg:")) and path != "." and tree.ignored(path)

    def content(self, path: str) -> bytes | None:
        try:
            if self.snapshot.link(path) is not None:
                self.unread[path] = "it is a symbolic link"
                return None
            return self.snapshot.read(path)
        except UndecidedError as error:
            if type(error) is UndecidedError and not path.startswith("/"):
                self.unread[path] = str(error)
            raise

    def text(self, path: str) -> str | None:
        try:
            content = self.content(path)
        except UndecidedError:
            if is_binary(self.snapshot.raw(path) or b""):
                return None
            raise
        if content is None or (is_binary(content) and not _is_code(path)):  # a NUL must not hide code from a rule
            return None
        if path.endswith(".py"):
            from repolaw.extract.languages.python_scan import source

            return source(content)
        return decode(content)

    def _spellings(self, path: str, packages: bool) -> list[list[str]]:
        """What a target answers to: one list of names for each file that it stands for."""
        if path.endswith("/") and (files := self.graph.files_of(path)):
            return [[file, *(self.graph.names(file) if packages else ())] for file in files]
        is_folder = not path.startswith("pkg:") and self.snapshot.is_folder(path)
        return [[path.rstrip("/") + "/" if is_folder else path, *(self.graph.names(path) if packages else ())]]

    def matches(self, path: str, wanted: Sequence[str]) -> tuple[str, str] | None:
        for names in self._spellings(path, any("pkg:" in pattern for pattern in wanted)):
            if found := patterns.winner(wanted, names):
                return found
        return None

    def _members(self, group: str, path: str) -> tuple[str, ...]:
        """The first member that matches wins. A Go package is in every member that one of its files is in."""
        classify, needles = self.keep(("group", group), lambda: patterns.classifier(self.policy.groups[group].members))
        # A Python module's name is made of its path, so it is worked out only for a path that could have it.
        packages = any(needle in path for needle in needles) if path.endswith(".py") else bool(needles)
        found = [classify(names) for names in self._spellings(path, packages)]
        return tuple(dict.fromkeys(name for name in found if name is not None))

    def excepts(self, exception: Exemption, file: str, target: str) -> bool:
        return (not exception.file or bool(self.matches(file, exception.file))) and (
            not exception.target or bool(self.matches(target, exception.target))
        )


class Scene(NamedTuple):
    """A part takes the scene of the action above it, unless it has one of its own."""

    view: View
    stage: str  # check, why, commit, push, merge or agent
    actor: str | None = None
    is_agent: bool = False
    change: Change | None = None
    commits: tuple[Commit, ...] = ()
    new_ref: tuple[str, str] | None = None  # a ref that is being created, and where it will point
    branch: str | None = None  # where an earlier command in the same line has switched to
    owned: View | None = None  # where CODEOWNERS is read, if not before the change
    pull_request: PullRequest | None = None
    words: tuple[str | None, ...] | None = None  # a simple command; None is a word that cannot be known
    line: str | None = None  # the command line that it is part of
    journal: Sequence[Entry] | None = None
    supposed: tuple[Supposition, ...] = ()
    spoken: frozenset[str] = frozenset()  # the kinds that a rule other than a default, or an instruction, is about
    closed: bool = False  # an example: what is not supposed about git, the machine or a pull request is false

    @property
    def snapshot(self) -> Snapshot:
        return self.view.snapshot

    @property
    def policy(self) -> Policy:
        return self.view.policy

    @property
    def before(self) -> View:
        return self.view.on(self.change.before) if self.change else self.view

    def after(self, change: Change) -> Scene:
        return self._replace(view=self.view.on(change.after), change=change)
