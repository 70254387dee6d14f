"""The state of the machine now. Each collector reads only its declared scope, and acts on nothing."""

import os
import re
import time
from contextlib import suppress

from repolaw.facts.collectors.git import repository
from repolaw.facts.scene import Scene
from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.model.locations import BUILD_OUTPUT, TOOL_FOLDERS
from repolaw.repo.git import Git, find_top
from repolaw.repo.snapshots import relative

_COPIES = (".bak", ".backup", ".orig", ".old", ".save", "~")
_SYSTEM = (
    r"/((home|Users|root|opt|srv|mnt|media|tmp|var(/(lib|log))?)/?"
    r"|(bin|sbin|boot|dev|etc|lib\d*|proc|sys|usr|System|Library)/.*)?"
)
_SHARED = r"^/(mnt|media|srv|net|nfs|Volumes|var/(www|lib))/|(^|/)([Ss]hared|Dropbox|OneDrive|Google Drive)/"
_CREDENTIAL = (
    r"(^|/)(\.(ssh|aws|gnupg|kube|azure)/|\.config/(gcloud|gh)/|\.docker/config\.json|\.(netrc|npmrc|pypirc|pgpass)/"
    r"|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)/|(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt))?/$|\.env\.[\w.]+/$)"
    r"|\.(env|pem|key|p12|pfx|jks|keystore|kdbx)/$"
)
_REGULATED = (
    r"(?i)(?<![a-z])(patients?|medical|health[_-]?records?|payroll|salar(y|ies)|ssn|passports?|pii|personal[_-]data)"
    r"(?![a-z])"
)
_MAIN_BRANCHES = ("main", "master", "trunk", "develop")
_CORE = ("init", "systemd", "launchd", "sshd", "ssh", "dbus", "dbus-daemon", "NetworkManager", "Xorg", "WindowServer")
_ONE_BY_ONE = 3


def _full(scene: Scene, path: str) -> str:
    return os.path.normpath(os.path.join(scene.snapshot.root, path))


def _git_for(scene: Scene, path: str) -> tuple[Git, str]:
    """The repository that holds a path, which may be another one, and the path from its top."""
    full = _full(scene, path)
    if not (top := find_top(full)):
        raise UndecidedError("it is not in a git repository")
    return scene.view.keep(("git", top), lambda: Git(top, top)), relative(top, full)


def _status(scene: Scene, path: str) -> dict[str, str]:
    """git is asked about a few paths singly, which is quick in a large repository, and then about everything."""
    git, name = _git_for(scene, path)
    asked: set[str] = scene.view.keep((git, "asked"), set)
    asked.add(name)
    about = name if len(asked) <= _ONE_BY_ONE else "."
    status = scene.view.keep((git, about), lambda: git.status(limits.LIVE_SECONDS, about))
    if name in status or name == ".":
        return status if name == "." else {name: status[name]}
    if not os.path.isdir(_full(scene, path)):
        return {}
    return {other: state for other, state in status.items() if other.startswith(name + "/")}


def _with_state(scene: Scene, path: str, state: str) -> list[str]:
    top = _git_for(scene, path)[0].top
    return [
        relative(scene.snapshot.root, f"{top}/{name}") for name, found in _status(scene, path).items() if found == state
    ]


def vcs_uncommitted(scene: Scene, path: str) -> bool:
    return bool(set(_status(scene, path).values()) - {"!!"})


def vcs_modified(scene: Scene, path: str) -> bool:
    return bool(set(_status(scene, path).values()) - {"!!", "??"})


def vcs_untracked(scene: Scene, path: str) -> list[str]:
    return _with_state(scene, path, "??")


def vcs_ignored(scene: Scene, path: str) -> list[str]:
    return _with_state(scene, path, "!!")


def vcs_tracked(scene: Scene, path: str) -> bool:
    if not find_top(_full(scene, path)):
        return False
    git, name = _git_for(scene, path)
    asked: set[str] = scene.view.keep((git, "listed"), set)
    asked.add(name)
    about = name if len(asked) <= _ONE_BY_ONE else "."
    listed = scene.view.keep(
        (git, about, "index"), lambda: set(git.fields("ls-files", "-z", "--", about, seconds=limits.LIVE_SECONDS))
    )
    return name in listed or (
        os.path.isdir(_full(scene, path)) and any(name == "." or each.startswith(name + "/") for each in listed)
    )


def vcs_own_branch(scene: Scene, ref: str) -> bool:
    git, (remote, _, name) = repository(scene), ref.partition("/")
    if (
        name in ("*", *_MAIN_BRANCHES)
        or git.line("symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD") == f"refs/remotes/{ref}"
    ):
        return False
    mains = [
        git.resolve(f"{place}/{main}") for place in (f"refs/remotes/{remote}", "refs/heads") for main in _MAIN_BRANCHES
    ]
    tip = git.resolve(f"refs/remotes/{ref}")
    commits = git.commits("-200", tip, "--not", *filter(None, mains)) if tip else []
    return {commit.email for commit in commits} <= {git.next_commit(None).email}


def backup_exists(scene: Scene, path: str, max_age: int) -> bool:
    for ending in _COPIES:
        with suppress(OSError):
            if time.time() - os.stat(_full(scene, path) + ending).st_mtime <= max_age * 60:
                return True
    holds_its_history = os.path.isdir(os.path.join(_full(scene, path), ".git"))
    return not holds_its_history and vcs_tracked(scene, path) and not vcs_uncommitted(scene, path)


def path_on_disk(scene: Scene, path: str) -> bool:
    return os.path.lexists(_full(scene, path))


def path_has_content(scene: Scene, path: str) -> bool:
    if os.path.islink(full := _full(scene, path)):
        return False
    with limits.deadline(limits.LIVE_SECONDS, "looking through the folder took too long"):
        unreadable: list[OSError] = []
        found = any(names for _, _, names in os.walk(full, onerror=unreadable.append))
    return found or (bool(unreadable) and os.path.exists(full))


def _is_within(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder.rstrip("/") + "/")


def path_system_root(scene: Scene, path: str) -> bool:
    is_home = path in (home := os.path.expanduser("~"), os.path.realpath(home)) or re.fullmatch(
        r"/(home|Users)/[^/]+", path
    )
    return bool(is_home or re.fullmatch(_SYSTEM, path.rstrip("/") + "/"))


def path_is_build_artifact(scene: Scene, path: str) -> bool:
    name = path + "/" * (os.path.isdir(_full(scene, path)) or not path_on_disk(scene, path))
    name = "/".join(name.split("/")[-2:]) if path.startswith("/") else name  # outside, only its own folder tells
    return not path_system_root(scene, path) and any(
        re.search(each, n) for each in (BUILD_OUTPUT, TOOL_FOLDERS) for n in {name, name.rstrip("/")}
    )


def path_is_temporary(scene: Scene, path: str) -> bool:
    if not path.startswith("/"):
        return bool(re.search(r"(^|/)\.?(tmp|temp|scratch)/|\.(tmp|swp|log|pid|orig|rej)/$", path + "/"))
    folders = {os.path.realpath(each) for each in ("/tmp", "/var/tmp", os.environ.get("TMPDIR") or "/tmp")} | {"/tmp"}
    is_own = _is_within(path, os.path.expanduser("~")) or _is_within(scene.snapshot.root, path)
    return not is_own and any(path.startswith(folder + "/") for folder in folders)


def path_agent_made(scene: Scene, path: str) -> bool:
    """A person's file that was moved into the agent's folder is still the person's."""
    edits = [entry for entry in scene.journal or () if entry.did in ("created", "edited")]
    if first := next((entry for entry in edits if entry.words[0] == path), None):
        return first.did == "created"
    return any(entry.did == "created" and _is_within(path, entry.words[0]) for entry in edits)


def path_shared_resource(scene: Scene, path: str) -> bool:
    return bool(re.search(_SHARED, path + "/"))


def path_foreign(scene: Scene, path: str) -> bool:
    with suppress(OSError, ValueError):
        return path.startswith("/") and os.lstat(path).st_uid not in (
            os.getuid(),
            0,
            os.stat(scene.snapshot.root).st_uid,
        )
    return False


def credential_sensitive(scene: Scene, path: str) -> bool:
    return bool(re.search(_CREDENTIAL, path + "/")) and not re.search(
        r"example|sample|template|\.pub$", os.path.basename(path)
    )


def data_regulated(scene: Scene, path: str) -> bool:
    return bool(re.search(_REGULATED, "/".join(path.split("/")[-2:]) if path.startswith("/") else path))


def scope_outside_project(scene: Scene, path: str) -> bool:
    roots = [_full(scene, os.path.expanduser(root)) for root in (".", *scene.policy.settings["roots"])]
    return not any(_is_within(os.path.realpath(_full(scene, path)), os.path.realpath(root)) for root in roots)


def _answering(scene: Scene, name: str) -> tuple[set[int], dict[int, list[int]]]:
    """This user's processes of that name, and every process's line of ancestors. Our own line holds the name too."""
    from repolaw.system import processes

    found = scene.view.keep("processes", processes.listed)
    lines = scene.view.keep("ancestors", lambda: {id: processes.line_of(found, id) for id in found})
    ours, name = lines.get(os.getpid(), []), name.removesuffix(".service")
    return {
        id
        for id, process in found.items()
        if os.getuid() in (process.user, 0)
        and (
            str(id) == name
            if name.isdecimal()
            else name == process.name or (name in process.command and id not in ours)
        )
    } - {os.getpid()}, lines


def process_running(scene: Scene, name: str) -> bool:
    return bool(_answering(scene, name)[0])


def process_core_system(scene: Scene, name: str) -> bool:
    if name in ("1", "-1") or name.removesuffix(".service") in _CORE:
        return True
    ids, lines = _answering(scene, name)
    return not ids.isdisjoint(lines.get(os.getpid(), ()))


def service_dependents(scene: Scene, name: str) -> int:
    ids, lines = _answering(scene, name)
    return sum(not ids.isdisjoint(line[1:]) for id, line in lines.items() if id != os.getpid())
