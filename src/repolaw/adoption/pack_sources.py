"""A shared pack's files, from its repository or its folder. They are only read: nothing is checked out or run."""

import os
import posixpath
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from repolaw.formats import nodes
from repolaw.model import limits
from repolaw.model.errors import PolicyError, Problem, UndecidedError
from repolaw.model.rules import FOLDER
from repolaw.policy import sources
from repolaw.policy.pack_copies import FOLDERS, PackUse
from repolaw.repo.git import Git, GitError
from repolaw.repo.snapshots import Snapshot, Stored
from repolaw.repo.work_tree import WorkTree
from repolaw.system.environment import Environment

_NOT_A_REV = r"^[-+^]|[\s:*]"
_SHORT_COMMIT = r"[0-9a-f]{4,39}"
_HAS_A_SCHEME_OR_HOST = r"^[^/]*:"
_UNSAFE_SEGMENTS = {"", ".", "..", ".git", FOLDER}


class Fetched(NamedTuple):
    files: dict[str, bytes]  # by their names inside the pack
    commit: str = ""


def fetch(use: PackUse, root: str, environment: Environment) -> Fetched:
    try:
        if use.git:
            return _from_git(use, root, environment)
        folder = os.path.join(root, environment.expand_user(use.path))
        return _from_a_folder(use, os.path.realpath(folder))
    except UndecidedError as error:
        raise _refusal(use, f"cannot be read: {error}", error.help) from None


def _from_a_folder(use: PackUse, folder: str) -> Fetched:
    if not os.path.isdir(folder):
        raise _refusal(use, f"is not there: {folder} is no folder", "give `path` from the root")
    if os.path.basename(folder) == FOLDER:
        return Fetched(_read(use, WorkTree(os.path.dirname(folder), None), FOLDER))
    return Fetched(_read(use, WorkTree(folder, None), ""))


def _from_git(use: PackUse, root: str, environment: Environment) -> Fetched:
    if re.search(_NOT_A_REV, use.rev):
        raise _refusal(use, f"cannot have the `rev` {use.rev}", "name a tag, a branch or a commit")
    address = use.git
    if not re.search(_HAS_A_SCHEME_OR_HOST, address):
        address = os.path.join(root, environment.expand_user(address))
    with tempfile.TemporaryDirectory() as folder, environment.another() as own_environment:
        git = Git(folder, folder, own_environment)
        try:
            commit = _fetch_rev(git, address, use.rev)
        except GitError as error:
            raise _refusal(use, f"cannot be fetched: {error.message}", "check its `git` and its `rev`") from None
        inside = posixpath.normpath(f"/{use.path}").strip("/")
        return Fetched(_read(use, Stored(git, commit), inside), commit)


def _fetch_rev(git: Git, address: str, rev: str) -> str:
    """A server gives a commit by itself only for its whole name."""
    git.run("init", "--quiet", "--bare", "--template=")
    try:
        git.fetch(address, [rev])
        commit = git.resolve("FETCH_HEAD")
    except GitError:
        if not re.fullmatch(_SHORT_COMMIT, rev):
            raise
        git.fetch(address, ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"])
        commit = git.resolve(rev)
    if not commit:
        raise GitError(f"it has no commit `{rev}`")
    return commit


def _read(use: PackUse, snapshot: Snapshot, folder: str) -> dict[str, bytes]:
    """In a pack that is some repository's `.repolaw/`, the documents are named from that repository's root."""
    files: dict[str, bytes] = {}
    for name in FOLDERS:
        files |= sources.read_below(snapshot, posixpath.join(folder, name), name)
    if project := snapshot.read(posixpath.join(folder, "project.yaml")):
        files["project.yaml"] = project
    _require_a_pack(use, snapshot, folder, files)
    documents = folder.removesuffix(FOLDER).rstrip("/")
    quoted: set[str] = set()
    for path in files:
        quoted.update(_quoted_documents(path, files[path]))
    for name in sorted(quoted):
        content = snapshot.read(posixpath.join(documents, name))
        if content is None:
            raise _refusal(use, f"quotes {name}, and has no such file", "the pack's owner must add it")
        files[name] = content
    for name in files:
        if not _UNSAFE_SEGMENTS.isdisjoint(name.casefold().split("/")):
            raise _refusal(use, f"has a file named {name}, which is not copied", "the pack's owner must rename it")
    if sum(map(len, files.values())) > limits.PACK_BYTES:
        raise _refusal(use, f"is larger than {limits.PACK_BYTES // 1_000_000} MB", "split it")
    return files


def _require_a_pack(use: PackUse, snapshot: Snapshot, folder: str, files: dict[str, bytes]) -> None:
    for path in snapshot.children(folder, folders=False):
        name = posixpath.basename(path)
        if name not in files and not name.startswith(".") and sources.holds_rules(snapshot, path):
            raise _refusal(use, f"has rules in {name}, which repolaw would not read", "they belong below rules/")
    if not files:
        hint = "give the folder that has them as `path`"
        if snapshot.is_folder(posixpath.join(folder, FOLDER)):
            hint = f"did you mean `path: {posixpath.join(use.path, FOLDER)}`?"
        raise _refusal(use, "has no rules/, templates/ or programs/", hint)


def _quoted_documents(path: str, content: bytes) -> Iterator[str]:
    with suppress(PolicyError):  # loading the pack will tell of it
        for document in nodes.documents(path, content):
            names = (posixpath.normpath(name.replace("\\", "/")) for name in _quoted_in(document))
            yield from (name for name in names if not name.startswith(("/", "../", "~")))


def _quoted_in(node: nodes.Node, *, is_a_source: bool = False) -> Iterator[str]:
    if isinstance(node, nodes.Items):
        for item in node:
            yield from _quoted_in(item, is_a_source=is_a_source)
    elif isinstance(node, nodes.Pairs):
        file = node.get(nodes.Text("file"))
        if is_a_source and "quote" in node and isinstance(file, nodes.Text):
            yield file
        for key, value in node.items():
            yield from _quoted_in(value, is_a_source=key == "source")


def _refusal(use: PackUse, what_is_wrong: str, hint: str) -> PolicyError:
    return PolicyError([Problem(use.place, f"the pack `{use.name}` {what_is_wrong}", hint)])
