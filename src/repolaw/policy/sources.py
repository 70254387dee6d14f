"""The files that a policy is made of. It is read whole or not at all."""

import os
import re

from repolaw.languages.registry import language_of
from repolaw.model.errors import Place, PolicyError, Problem, UndecidedError
from repolaw.model.rules import FOLDER, PACKS, PROJECT
from repolaw.policy import teams
from repolaw.repo.git import Git, GitError
from repolaw.repo.snapshots import Content, Edited, Snapshot, Stored
from repolaw.repo.work_tree import whole_work_tree
from repolaw.system.environment import Environment

ENDINGS = (".yaml", ".yml")
_EDITORS_OWN = r"^(\.#|\._|#.*#$|\.DS_Store$)|^\..*\.(sw[a-p]|tmp)$"
_DRAFT_OF_A_PACK = rf"{PACKS}\.\w+\.tmp/"  # what a `packs update` that was killed leaves behind
_COPY = r"(~|\.(bak|orig|rej|old|save))$"
_FOR_PEOPLE = r"(?i)^(readme|licen[cs]e|copying|notice|changelog|codeowners)\b|\.(md|rst)$|^schema\.json$"
_STARTS_A_RULE = r"""\b(id|rule_id|define|command)["']?\s*[:=]"""
_GIVES_A_VERDICT = r"\b(forbid|permit|ask|advise|like):"
_YAML_IN_NAME = r"(?i)\.ya?ml\b"
_PROJECT_OR_BASELINE = rf"(.+/)?{FOLDER}/(project|baseline)(\.\w+)?"


def in_work_tree(root: str, environment: Environment, unsaved: dict[str, Content] | None = None) -> dict[str, bytes]:
    if git := Git.at(root, environment):
        _require_checkouts(git, FOLDER)
    snapshot = whole_work_tree(root, git)
    if unsaved:
        snapshot = Edited(snapshot, unsaved)
    files = _read_policy(snapshot, FOLDER)
    for folder in _team_policies(snapshot, files):
        if git:
            _require_checkouts(git, folder)
        files |= _read_policy(snapshot, folder)
    return files


def read(snapshot: Snapshot) -> dict[str, bytes]:
    """The root's files, with its copies of packs, and those of the teams that it includes."""
    files = _read_policy(snapshot, FOLDER)
    for folder in _team_policies(snapshot, files):
        files |= _read_policy(snapshot, folder)
    return files


def _team_policies(snapshot: Snapshot, root_files: dict[str, bytes]) -> list[str]:
    wanted = teams.include_patterns(root_files.get(PROJECT, b""))
    return [f"{folder}/{FOLDER}" for folder in teams.included_folders(snapshot, wanted)]


def is_in_a_policy(path: str) -> bool:
    """The root's, or one below it."""
    return FOLDER in path.split("/")


def project_in(snapshot: Snapshot) -> bytes:
    """Only the root's project.yaml."""
    try:
        return snapshot.read(f"{snapshot.follow(FOLDER)}/project.yaml") or b""
    except UndecidedError as error:
        raise _refusal(PROJECT, str(error), error.help) from None


def _read_policy(snapshot: Snapshot, name: str) -> dict[str, bytes]:
    try:
        folder = snapshot.follow(name)
    except UndecidedError as error:
        raise _refusal(name, str(error), error.help) from None
    contents = read_below(snapshot, folder, name)
    if not contents and folder != name:
        raise _refusal(name, "it is a link that leads to no policy")
    return contents


def read_below(snapshot: Snapshot, folder: str, shown_as: str) -> dict[str, bytes]:
    """`shown_as` is the folder's name in the policy, which differs behind a link or inside a submodule."""
    if snapshot.is_submodule(folder):
        return _read_submodule(snapshot, folder, shown_as)
    paths = _paths_below(snapshot, folder)
    found: dict[str, bytes] = {}
    for path in paths:
        relative = path[len(folder) :].lstrip("/")
        name = f"{shown_as}/{relative}"
        try:
            found |= _read_entry(snapshot, path, name, paths)
        except UndecidedError as error:
            raise _refusal(name, str(error), error.help) from None
    return found


def _paths_below(snapshot: Snapshot, folder: str) -> list[str]:
    if not folder:
        return list(snapshot.files)
    return snapshot.below(folder)


def _read_entry(snapshot: Snapshot, path: str, name: str, beside: list[str]) -> dict[str, bytes]:
    if snapshot.is_submodule(path):
        return _read_submodule(snapshot, path, name)
    content = _content(snapshot, path, name, beside)
    if content is None:
        return {}
    return {name: content}


def _content(snapshot: Snapshot, path: str, name: str, beside: list[str]) -> bytes | None:
    """None for a file that is no part of the policy."""
    if re.search(_EDITORS_OWN, os.path.basename(path)) or re.match(_DRAFT_OF_A_PACK, name):
        return None
    if path.lower().endswith(ENDINGS) or name.startswith(PACKS):  # a pack's hash covers its documents too
        content = snapshot.read(path)
        if content is None:
            raise UndecidedError("it is a link to nothing")
        return content
    if snapshot.link(path) and snapshot.read(path) is None:
        raise UndecidedError("it is a link to a folder")
    original = re.sub(_COPY, "", path)
    is_copy = original != path and original in beside
    if not is_copy and _looks_like_policy(snapshot, path, name):
        hint = f"end its name in `.yaml`, or move it out of {FOLDER}/"
        raise UndecidedError("repolaw reads only `.yaml` and `.yml` files, and would skip this one", hint)
    return None


def _looks_like_policy(snapshot: Snapshot, path: str, name: str) -> bool:
    base_name = os.path.basename(name)
    if re.search(_YAML_IN_NAME, base_name) or re.fullmatch(_PROJECT_OR_BASELINE, name):
        return True
    is_hidden = "/." in name.partition(FOLDER)[2]
    if re.search(_FOR_PEOPLE, base_name) or is_hidden or language_of(name).sort in ("code", "binary"):
        return False
    return re.search(_STARTS_A_RULE, snapshot.text(path) or "") is not None


def holds_rules(snapshot: Snapshot, path: str) -> bool:
    return path.lower().endswith(ENDINGS) and re.search(_GIVES_A_VERDICT, snapshot.text(path) or "") is not None


def _read_submodule(snapshot: Snapshot, path: str, shown_as: str) -> dict[str, bytes]:
    """The commit that is recorded, from the submodule's own repository."""
    snapshot = _unedited(snapshot, path)
    commit = None
    if isinstance(snapshot, Stored):
        commit = snapshot.object_id(path)
    home = os.path.join(snapshot.root, path)
    if not commit or not snapshot.git or not os.path.exists(os.path.join(home, ".git")):
        raise _not_checked_out(shown_as)
    try:
        return read_below(Stored(Git(home, home, snapshot.git.environment), commit), "", shown_as)
    except GitError:
        hint = f"run `git -C {path} fetch origin {commit}`"
        raise _refusal(shown_as, f"this submodule does not hold the commit {commit}", hint) from None


def _unedited(snapshot: Snapshot, path: str) -> Snapshot:
    """The snapshot that holds this path, below any layers of edits."""
    while isinstance(snapshot, Edited):
        holder = snapshot.holder(path)
        if not holder:
            break
        snapshot = holder
    return snapshot


def _require_checkouts(git: Git, policy_folder: str) -> None:
    """In the work tree, a submodule that is not checked out is only an empty folder."""
    for folder, folders, files in os.walk(os.path.join(git.root, policy_folder)):
        folders[:] = [name for name in folders if name != ".git"]
        path = os.path.relpath(folder, git.root)
        if not folders and not files and Stored(git).is_submodule(path):
            raise _not_checked_out(path)


def _not_checked_out(path: str) -> PolicyError:
    hint = "run `git submodule update --init`; in GitHub Actions set `submodules: true`"
    return _refusal(path, "it is a submodule that is not checked out", hint)


def _refusal(path: str, reason: str, hint: str = "") -> PolicyError:
    return PolicyError([Problem(Place(path), reason, hint or "keep the policy in ordinary files")])
