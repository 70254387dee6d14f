"""The state of the machine now. Each collector looks only at what it says that it consults, and acts on nothing."""

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from repolaw.facts.collectors.git import repository
from repolaw.facts.context import FactContext
from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.model.locations import BUILD_OUTPUT, TEMPORARY, TOOL_FOLDERS
from repolaw.model.targets import Target, is_within
from repolaw.repo.git import IGNORED, UNTRACKED, Git, find_top
from repolaw.repo.snapshots import Stored, commit_or_empty, relative
from repolaw.store.journal import mark_of, mark_of_file
from repolaw.system.deadlines import deadline

_COPY_ENDINGS = (".bak", ".backup", ".orig", ".old", ".save", "~")
_SYSTEM = (
    r"/((home|Users|root|opt|srv|mnt|media|tmp|var(/(lib|log))?)/?"
    r"|(bin|sbin|boot|dev|etc|lib\d*|proc|sys|usr|System|Library)/.*)?"
)
_SOMEONES_HOME = r"/(home|Users)/[^/]+"
_SHARED = r"^/(mnt|media|srv|net|nfs|Volumes|var/(www|lib))/|(^|/)([Ss]hared|Dropbox|OneDrive|Google Drive)/"
_CREDENTIAL = (
    r"(^|/)(\.(ssh|aws|gnupg|kube|azure)/|\.config/(gcloud|gh)/|\.docker/config\.json|\.(netrc|npmrc|pypirc|pgpass)/"
    r"|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)/|(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt))?/$|\.env\.[\w.]+/$)"
    r"|\.(env|pem|key|p12|pfx|jks|keystore|kdbx)/$"
)
_NO_SECRET = r"example|sample|template|\.pub$"
_REGULATED = (
    r"(?i)(?<![a-z])(patients?|medical|health[_-]?records?|payroll|salar(y|ies)|ssn|passports?|pii|personal[_-]data)"
    r"(?![a-z])"
)
_MAIN_BRANCHES = ("main", "master", "trunk", "develop")
_CORE = ("init", "systemd", "launchd", "sshd", "ssh", "dbus", "dbus-daemon", "NetworkManager", "Xorg", "WindowServer")
_ONE_BY_ONE = 3
_SORTS_OF_WORK = {UNTRACKED: "untracked", IGNORED: "ignored"}  # by git's status. Any other is tracked


def _absolute(context: FactContext, path: str) -> str:
    return os.path.normpath(os.path.join(context.snapshot.root, path))


# What git knows.


def _git_for(context: FactContext, path: str) -> tuple[Git, str]:
    """The repository that holds a path, which may be another one, and the path from its top."""
    full = _absolute(context, path)
    top = find_top(full)
    if not top:
        raise UndecidedError("it is not in a git repository")
    git = context.view.once(("git", top), lambda: Git(top, top, context.environment))
    return git, relative(top, full)


def _what_to_ask_about(context: FactContext, git: Git, question: str, name: str) -> str:
    """git is asked about a few paths singly, which is quick in a large repository, and then about everything."""
    asked: set[str] = context.view.once((git, question), set)
    asked.add(name)
    if len(asked) > _ONE_BY_ONE:
        return "."
    return name


def _status(context: FactContext, path: str) -> dict[str, str]:
    """Less the work that earlier commands in the line have saved."""
    status = _status_now(context, path)
    if not context.command or not context.command.saved:
        return status
    git, _ = _git_for(context, path)
    return {name: state for name, state in status.items() if not _is_saved(context, f"{git.top}/{name}", state)}


def _is_saved(context: FactContext, full: str, state: str = "") -> bool:
    sorts = {"everything"}
    if state:
        sorts.add(_SORTS_OF_WORK.get(state, "tracked"))
    if state.endswith(" "):
        sorts.add("staged")
    saved = context.command.saved if context.command else ()
    for each in saved:
        name = os.path.realpath(each.name)
        if each.what not in sorts or not is_within(full.rstrip("/"), name):
            continue
        if each.what == "everything" or find_top(full) == find_top(name):  # git saves nothing of a nested tree
            return True
    return False


def _status_now(context: FactContext, path: str) -> dict[str, str]:
    git, name = _git_for(context, path)
    about = _what_to_ask_about(context, git, "status", name)
    status = context.view.once((git, "status", about), lambda: git.status(limits.LIVE_SECONDS, about))
    if name == ".":
        return status
    if name in status:
        return {name: status[name]}
    if not os.path.isdir(_absolute(context, path)):
        return {}
    return {other: state for other, state in status.items() if other.startswith(name + "/")}


def _with_state(context: FactContext, path: str, is_wanted: Callable[[str], bool]) -> list[str]:
    git, _ = _git_for(context, path)
    names = [name for name, state in _status(context, path).items() if is_wanted(state)]
    return [relative(context.snapshot.root, f"{git.top}/{name}") for name in names]


def vcs_uncommitted(context: FactContext, path: str) -> bool:
    return any(state != IGNORED for state in _status(context, path).values())


def vcs_modified(context: FactContext, path: str) -> bool:
    return any(map(_is_modified, _status(context, path).values()))


def _is_modified(state: str) -> bool:
    return state not in (IGNORED, UNTRACKED)


def vcs_untracked(context: FactContext, path: str) -> list[str]:
    return _with_state(context, path, lambda state: state == UNTRACKED)


def vcs_ignored(context: FactContext, path: str) -> list[str]:
    return _with_state(context, path, lambda state: state == IGNORED)


def vcs_tracked(context: FactContext, path: str) -> bool:
    if not find_top(_absolute(context, path)):
        return False
    git, name = _git_for(context, path)
    about = _what_to_ask_about(context, git, "index", name)

    def list_index() -> set[str]:
        return set(git.fields("ls-files", "-z", "--", about, seconds=limits.LIVE_SECONDS))

    tracked = context.view.once((git, "index", about), list_index)
    if name in tracked:
        return True
    if not os.path.isdir(_absolute(context, path)):
        return False
    return any(name == "." or each.startswith(name + "/") for each in tracked)


def vcs_own_branch(context: FactContext, ref: str) -> bool:
    git = repository(context)
    remote, _, name = ref.partition("/")
    if name in ("*", *_MAIN_BRANCHES):
        return False
    if git.line("symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD") == f"refs/remotes/{ref}":
        return False
    tip = git.resolve(f"refs/remotes/{ref}")
    if not tip:
        return True
    places = (f"refs/remotes/{remote}", "refs/heads")
    mains = [git.resolve(f"{place}/{main}") for place in places for main in _MAIN_BRANCHES]
    authors = {commit.email for commit in git.commits("-200", tip, "--not", *filter(None, mains))}
    return authors <= {git.next_commit(None).email}


def backup_exists(context: FactContext, path: str, max_age: int) -> bool:
    full = _absolute(context, path)
    for ending in _COPY_ENDINGS:
        with suppress(OSError):
            if time.time() - os.stat(full + ending).st_mtime <= max_age * 60:
                return True
    if _is_saved(context, full):
        return True
    if os.path.isdir(os.path.join(full, ".git")):  # its history would go with it
        return False
    if vcs_tracked(context, path):
        return not vcs_uncommitted(context, path)
    is_after_a_save = context.command and context.command.saved and find_top(full)
    return bool(is_after_a_save and _status_now(context, path) and not _status(context, path))


# What a path is for.


def path_on_disk(context: FactContext, path: str) -> bool:
    return os.path.lexists(_absolute(context, path))


def path_has_content(context: FactContext, path: str) -> bool:
    full = _absolute(context, path)
    if os.path.islink(full):
        return False
    unreadable: list[OSError] = []
    with deadline(limits.LIVE_SECONDS, "looking through the folder took too long"):
        has_a_file = any(names for _, _, names in os.walk(full, onerror=unreadable.append))
    return has_a_file or (bool(unreadable) and os.path.exists(full))


def path_system_root(context: FactContext, path: str) -> bool:
    home = context.environment.home
    if path in (home, os.path.realpath(home)) or re.fullmatch(_SOMEONES_HOME, path):
        return True
    return bool(re.fullmatch(_SYSTEM, path.rstrip("/") + "/"))


def _telling_part(path: str) -> str:
    """Outside the root, only the last two segments say what a path is for."""
    if Target.parse(path).is_outside:
        return "/".join(path.split("/")[-2:])
    return path


def path_is_build_artifact(context: FactContext, path: str) -> bool:
    if path_system_root(context, path):
        return False
    if os.path.isdir(_absolute(context, path)) or not path_on_disk(context, path):
        path += "/"
    name = _telling_part(path)
    spellings = {name, name.rstrip("/")}
    return any(re.search(regex, each) for regex in (BUILD_OUTPUT, TOOL_FOLDERS) for each in spellings)


def path_is_temporary(context: FactContext, path: str) -> bool:
    if not Target.parse(path).is_outside:
        return bool(re.search(TEMPORARY, path + "/"))
    if is_within(path, context.environment.home) or is_within(context.snapshot.root, path):
        return False
    return any(path.startswith(folder + "/") for folder in context.environment.temporary_folders)


def path_agent_made(context: FactContext, path: str) -> bool:
    """A person's file that was moved into the agent's folder is still the person's."""
    edits = [entry for entry in context.journal or () if entry.is_edit]
    for entry in edits:
        if entry.path == path:
            return entry.did == "created" and not _has_changed_since(context, path)
    return any(entry.did == "created" and is_within(path, entry.path) for entry in edits)


def _changes(context: FactContext, path: str) -> list[Sequence[str]]:
    """For each of the agent's writes, the marks of the file before and after."""
    return [entry.words[1:] for entry in context.journal or () if entry.did == "changed" and entry.path == path]


def _has_changed_since(context: FactContext, path: str) -> bool:
    """Whether someone else has edited a file that the agent wrote from nothing."""
    changes = _changes(context, path)
    if not changes or any(changes[0][:1]):
        return False
    found = [before for before, _ in changes[1:]] + [mark_of_file(_absolute(context, path))]
    left = [after for _, after in changes]
    return any(mark and mark != own for mark, own in zip(found, left, strict=True))


def path_agent_edited(context: FactContext, path: str) -> bool:
    files = [path]
    if context.journal and os.path.isdir(_absolute(context, path)):
        files = _with_state(context, path, _is_modified)
    return bool(files) and all(_is_as_the_agent_left_it(context, file) for file in files)


def _is_as_the_agent_left_it(context: FactContext, path: str) -> bool:
    """Follows the agent's writes back from the file as it is, to the file as it was committed."""
    changes = _changes(context, path)
    full = _absolute(context, path)
    if not changes or not find_top(full):
        return False
    marks = [mark_of_file(full)]
    for before, after in reversed(changes):
        if after != marks[-1]:
            break
        marks.append(before)
    git, name = _git_for(context, path)
    stored = (commit_or_empty(git, git.resolve("HEAD")), Stored(git))
    return all(mark_of(snapshot.raw(name)) in marks for snapshot in stored)


def path_shared_resource(context: FactContext, path: str) -> bool:
    return bool(re.search(_SHARED, path + "/"))


def path_foreign(context: FactContext, path: str) -> bool:
    if not Target.parse(path).is_outside:
        return False
    with suppress(OSError, ValueError):
        own_users = (context.environment.user_id, 0, os.stat(context.snapshot.root).st_uid)
        return os.lstat(path).st_uid not in own_users
    return False


def credential_sensitive(context: FactContext, path: str) -> bool:
    return bool(re.search(_CREDENTIAL, path + "/")) and not re.search(_NO_SECRET, os.path.basename(path))


def data_regulated(context: FactContext, path: str) -> bool:
    return bool(re.search(_REGULATED, _telling_part(path)))


def scope_outside_project(context: FactContext, path: str) -> bool:
    real = os.path.realpath(_absolute(context, path))
    for root in (".", *context.policy.settings["roots"]):
        folder = _absolute(context, context.environment.expand_user(root))
        if is_within(real, os.path.realpath(folder)):
            return False
    return True


# This user's processes.


def _lineages(context: FactContext) -> dict[int, list[int]]:
    """Each process, with itself and its ancestors."""
    from repolaw.system import processes

    running = context.view.once("processes", lambda: processes.running(context.environment))
    return context.view.once("lineages", lambda: {id: processes.lineage(running, id) for id in running})


def _named(context: FactContext, name: str) -> set[int]:
    """This user's processes of that name or number. Our own ancestors' command lines hold the name too."""
    from repolaw.system import processes

    environment = context.environment
    running = context.view.once("processes", lambda: processes.running(environment))
    ours = _lineages(context).get(environment.process_id, [])
    name = name.removesuffix(".service")
    found = set()
    for id, process in running.items():
        if id == environment.process_id or environment.user_id not in (process.user, 0):
            continue
        if name.isdecimal():
            is_named = str(id) == name
        else:
            is_named = name == process.name or (name in process.command and id not in ours)
        if is_named:
            found.add(id)
    return found


def process_running(context: FactContext, name: str) -> bool:
    return bool(_named(context, name))


def process_core_system(context: FactContext, name: str) -> bool:
    if name in ("1", "-1") or name.removesuffix(".service") in _CORE:
        return True
    ours = _lineages(context).get(context.environment.process_id, ())
    return not _named(context, name).isdisjoint(ours)


def service_dependents(context: FactContext, name: str) -> int:
    named = _named(context, name)
    dependents = 0
    for id, *ancestors in _lineages(context).values():
        if id != context.environment.process_id and not named.isdisjoint(ancestors):
            dependents += 1
    return dependents
