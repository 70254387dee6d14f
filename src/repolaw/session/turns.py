"""What has really changed since an agent started, committed or not."""

import os
import time
from contextlib import suppress

from repolaw.actions import history
from repolaw.facts.scene import Scene
from repolaw.model import patterns
from repolaw.model.actions import Action
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.rules import FOLDER
from repolaw.policy import sources
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Content, Edited, Empty, Snapshot, Stored
from repolaw.store import folders
from repolaw.store.journal import Entry, Journal

_NOT_KEPT = DeferredError("no copy is kept of an ignored or very large file")


def _loose(scene: Scene) -> dict[str, bool]:
    """The uncommitted files, and whether git ignores each. Those count if the policy names them."""
    if not (git := scene.snapshot.git):
        return dict.fromkeys(scene.snapshot.files, False)
    named = scene.policy.named_patterns()
    status = {path: state == "!!" for path, state in git.status().items() if not path.endswith("/")}
    return {path: ignored for path, ignored in status.items() if not ignored or patterns.winner(named, [path])}


def _content(snapshot: Snapshot, path: str) -> bytes | None:
    with suppress(UndecidedError):
        return os.fsencode(link) if (link := snapshot.link(path)) else snapshot.raw(path)
    return b""


def _mark(content: bytes | None) -> str:
    return "" if content is None else folders.digest(content)


def remember(scene: Scene, journal: Journal) -> None:
    """Once for a conversation: HEAD, and a copy of the work that was not yet committed."""
    if journal.of("start"):
        return
    git, words = scene.snapshot.git, []
    os.makedirs(journal.folder, mode=0o700, exist_ok=True)
    for path, ignored in _loose(scene).items():
        words += [path, _mark(content := _content(scene.snapshot, path))]
        if content is not None and not ignored and len(content) < 2_000_000:
            folders.write_whole(os.path.join(journal.folder, words[-1]), content, durable=False)
    journal.add([Entry("start", [(git and git.resolve("HEAD")) or "", *words]), Entry("time", [str(int(time.time()))])])
    journal.forget_others()


def _kept(journal: Journal, mark: str) -> Content:
    with suppress(OSError), open(os.path.join(journal.folder, mark), "rb") as file:
        return file.read()
    return _NOT_KEPT if mark else None


def _arrived(scene: Scene, journal: Journal, head: str, paths: set[str]) -> dict[str, Content]:
    """The paths that a pull or a switch of branch changed, each as it came: in a commit from before the start."""
    git, times = scene.snapshot.git, journal.of("time")
    if not git or not head or not paths or not times or not (now := git.resolve("HEAD")):
        return {}
    older = git.line("rev-list", "-1", f"--min-age={int(times[0][0]) - 1}", now, "--not", head, "--")
    fork = git.line("merge-base", head, now)
    if not (older := older or fork) or older == head:
        return {}
    theirs, committed = Stored(git, older), Stored(git, now)
    brought = set(Change.between(git, git.line("merge-base", head, older), older).paths)
    found: dict[str, Content] = {}
    for path in paths:
        if path in brought or _content(theirs, path) in (_content(committed, path), _content(scene.snapshot, path)):
            found[path] = theirs if theirs.is_file(path) else None
    return found


def finish(scene: Scene, journal: Journal | None = None) -> Action:
    """With no record of the start, the start is HEAD."""
    tree, git = scene.snapshot, scene.snapshot.git
    starts = journal.of("start") if journal else []
    head, *pairs = starts[0] if starts else [(git and git.resolve("HEAD")) or ""]
    marks = dict(zip(pairs[::2], pairs[1::2], strict=True))
    base: Snapshot = Stored(git, head) if git and head else Empty(tree.root, git)
    differences = git.differences(head) if git and head else []
    paths = {*marks, *(path for path, ignored in _loose(scene).items() if starts or not ignored)}
    paths |= {path for _, *names in differences for path in names} if head else set(tree.files)
    if not starts and not git:  # nothing says how it was, so only what the agent was seen to touch is its own
        paths &= {entry.words[0] for entry in scene.journal or () if entry.did in ("created", "edited")}
    changed = {p for p in paths if _mark(_content(tree, p)) != (marks[p] if p in marks else _mark(_content(base, p)))}
    earlier: dict[str, Content] = {}
    if journal:
        earlier = _arrived(scene, journal, head, changed - marks.keys())
        arrived = Edited(base, earlier.copy())
        changed -= {path for path in earlier if _content(tree, path) == _content(arrived, path)}
        earlier |= {path: tree if tree.exists(path) else None for path in marks.keys() - changed}
        earlier |= {path: _kept(journal, marks[path]) for path in changed & marks.keys()}
    change = Change.of(Edited(base, earlier), tree, changed)
    change.renamed.update({new: old for state, old, new in differences if state == "R" and new in change.written})
    return history.whole_change("finish", ".", scene.after(change))


def policy_at_the_start(finish: Action, files: dict[str, bytes], journal: Journal) -> dict[str, bytes] | None:
    """The policy's files without the changes that the hook never asked a person about. None if there are none."""
    assert isinstance(finish.scene, Scene)
    assert finish.scene.change
    change = finish.scene.change
    asked = {words[0] for did in ("created", "edited") for words in journal.of(did)}
    earlier = dict(files)
    for path in change.paths:
        if path.startswith(f"{FOLDER}/") and path.lower().endswith(sources.ENDINGS) and path not in asked:
            earlier.pop(path, None)
            if (content := _content(change.before, path)) is not None:
                earlier[path] = content
    return earlier if earlier and earlier != files else None
