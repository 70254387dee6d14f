"""What facts are read from."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from repolaw.facts.gaps import Gap, Possible
from repolaw.facts.graph import Graph
from repolaw.facts.scanning import Scans
from repolaw.formats import data
from repolaw.languages.statements import ancestors
from repolaw.model import limits, patterns
from repolaw.model.actions import UNKNOWN, Action
from repolaw.model.doubts import Doubt
from repolaw.model.errors import DeferredError, GapError, UndecidedError
from repolaw.model.languages import sort_of
from repolaw.model.rules import FOLDER, Exemption, Member, Policy
from repolaw.model.values import Value, decode, is_binary
from repolaw.repo.snapshots import Snapshot, WorkTree

if TYPE_CHECKING:
    from repolaw.formats.pull_request import PullRequest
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
    doubts: tuple[Doubt, ...] = ()  # if it only may hold


class View:
    """A snapshot seen through a policy's groups, with everything that has been worked out about it."""

    def __init__(self, snapshot: Snapshot, policy: Policy, scans: Scans) -> None:
        self.snapshot = snapshot
        self.policy = policy
        self.scans = scans
        self.unread: dict[str, str] = {}
        self.later: dict[str, str] = {}  # the files whose new content a later stage will see
        self.left_out: dict[str, str] = {}  # what a reader should be told of, whatever the rules
        self.members = cache(self._members)
        self.speaks_of = cache(policy.speaks_of)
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

    @cached_property
    def marks_above(self) -> list[tuple[str, str]]:
        """Each `.gitattributes` above the root, nearest first: the way from its folder to the root, and its text."""
        git = self.snapshot.git
        if git is None or not git.prefix:
            return []
        top, found = self.snapshot.at_top(), []
        for folder in ancestors(git.prefix.rstrip("/"))[1:]:
            text = top.text(posixpath.join(folder, ".gitattributes")) or ""
            found.append((git.prefix.removeprefix(folder).lstrip("/"), text))
        return found

    @cached_property
    def possible(self) -> Possible:
        return Possible(self)

    def judges(self, path: str) -> bool:
        """The policy's own files are left out: a rule about some text would find that text in the rule."""
        return not path.startswith((f"{FOLDER}/", "/")) and not self.is_under_ignore(path)

    def is_under_ignore(self, path: str) -> bool:
        if not self.policy.ignore:
            return False
        name = f"{path}/" if self.snapshot.is_submodule(path) else path
        return patterns.winner(self.policy.ignore, [name]) is not None

    def gaps_behind(self, action: Action) -> list[Gap]:
        if action.kind not in ("keep", "import") or action.target != UNKNOWN or not action.file:
            return []
        return [gap for gap in self.graph.gaps(action.file) if (gap.line, gap.flags) == (action.line, action.flags)]

    def ignores(self, path: str) -> bool:
        """What a commit or the index holds is not ignored, whatever the work tree's ignore files say."""
        if path.startswith(("/", "pkg:")) or path == "." or self.snapshot.blob_id(path):
            return False
        return self.keep("work tree", lambda: WorkTree(self.snapshot.root, self.snapshot.git)).ignored(path)

    def content(self, path: str) -> bytes | None:
        """A link has the content of the file that it leads to."""
        try:
            return self._content(path)
        except UndecidedError as error:
            if not isinstance(error, DeferredError) and not path.startswith("/"):
                self.unread[path] = str(error)
            raise

    def _content(self, path: str) -> bytes | None:
        if self.snapshot.link(path) is not None and not self.is_link_to_a_file(path):
            raise GapError("it is a symbolic link that leads to no file of the repository")
        content = self.snapshot.read(path)
        if content is None and any(map(self.snapshot.is_submodule, ancestors(path)[1:])):
            raise UndecidedError("it lies in a submodule, whose files are not read")
        return content

    def is_link_to_a_file(self, path: str) -> bool:
        with suppress(UndecidedError):
            return self.snapshot.link(path) is not None and self.snapshot.is_file(self.snapshot.follow(path))
        return False

    def text(self, path: str) -> str | None:
        """None if there is no such file, or it is binary."""
        try:
            content = self.content(path)
        except UndecidedError as error:
            if isinstance(error, GapError | DeferredError) or not self._is_binary(path):
                raise
            self.unread.pop(path, None)
            return None
        if content is None:
            return None
        if is_binary(content) and sort_of(path) != "code":  # a NUL must not hide code from a rule
            if sort_of(path) in ("data", "prose"):
                self.unread[path] = "it holds NUL bytes, as UTF-16 without a byte order mark does"
                raise GapError(self.unread[path], "save it as UTF-8")
            return None
        if path.endswith(".py"):
            from repolaw.languages.python.encoding import source

            return source(content)
        return decode(content)

    def documents(self, path: str) -> list[Any]:
        def parse() -> list[Any]:
            content = self.content(path)
            try:
                return data.documents(path, content) if content else []
            except UndecidedError as error:
                self.unread[path] = str(error)
                raise

        return self.keep(("data", path), parse)

    def _is_binary(self, path: str) -> bool:
        """For a file that cannot be read whole."""
        if sort_of(path) != "unknown":
            return sort_of(path) == "binary"
        opening = self.snapshot.raw(self.snapshot.follow(path)) or b""
        return len(opening) > limits.FILE_BYTES and is_binary(opening)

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
        members = self.policy.groups[group].members
        return self._classified(self.keep(("group", group), lambda: patterns.classifier(members)), path)

    def members_of(self, members: tuple[Member, ...], path: str) -> tuple[str, ...]:
        return self._classified(self.keep(members, lambda: patterns.classifier(members)), path)

    def _classified(self, classifier: patterns.Classifier, path: str) -> tuple[str, ...]:
        """The first member that matches wins. A Go package is in every member that one of its files is in."""
        classify, needles = classifier
        # A Python module's name is made of its path, so it is worked out only for a path that could have it.
        packages = any(needle in path for needle in needles) if path.endswith(".py") else bool(needles)
        found = [classify(names) for names in self._spellings(path, packages)]
        return tuple(dict.fromkeys(name for name in found if name is not None))

    def excepts(self, exception: Exemption, file: str, target: str) -> bool:
        """Whether an exception covers an import. A gap is an import of `?`."""
        if exception.file and not self.matches(file, exception.file):
            return False
        if target == UNKNOWN:
            return not exception.target
        return not exception.only_gaps and (not exception.target or bool(self.matches(target, exception.target)))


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
    def is_at_hook(self) -> bool:
        """`why --as AGENT` answers as that agent's hook would."""
        return self.stage == "agent" or (self.stage == "why" and self.is_agent)

    @property
    def before(self) -> View:
        return self.view.on(self.change.before) if self.change else self.view

    def after(self, change: Change) -> Scene:
        return self._replace(view=self.view.on(change.after), change=change)
