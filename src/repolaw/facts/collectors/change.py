"""A change, and the commits that it is made of."""

import re
from collections.abc import Iterator

from repolaw.facts.collectors.values import search
from repolaw.facts.scene import Hit, Scene, View
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.repo.changes import Change
from repolaw.repo.git import Commit


def _change(scene: Scene) -> Change:
    if scene.change is None:
        raise DeferredError("it is about a change, and here there is none")
    return scene.change


def changed(scene: Scene) -> list[str]:
    return _change(scene).paths


def change_adds(scene: Scene) -> list[str]:
    return [path for path, is_new in _change(scene).written.items() if is_new]


def change_deletes(scene: Scene) -> list[str]:
    return _change(scene).deleted


def change_files(scene: Scene) -> int:
    return len(_change(scene).paths) - len(_change(scene).renamed)


def change_lines(scene: Scene) -> int:
    return sum(len(lines) for path in _change(scene).paths for lines in _change(scene).lines(path))


def _on_lines(scene: Scene, view: View, path: str, regex: str, lines: set[int]) -> Iterator[Hit | UndecidedError]:
    """A file that is touched and shows no lines may be one whose lines cannot be read."""
    change = _change(scene)
    is_touched = path in change.written or path in change.deleted
    text = view.text(path) if lines or (is_touched and view.snapshot.link(path) is None) else None
    return search(scene, regex, text, path, lines) if text and lines else iter(())


def text_added(scene: Scene, path: str, regex: str) -> Iterator[Hit | UndecidedError]:
    return _on_lines(scene, scene.view, path, regex, _change(scene).lines(path)[1])


def text_removed(scene: Scene, path: str, regex: str) -> Iterator[Hit | UndecidedError]:
    """The line is gone, so the finding points at the file alone."""
    found = _on_lines(scene, scene.before, _change(scene).old_name(path), regex, _change(scene).lines(path)[0])
    return (hit._replace(path=path, line=0) if isinstance(hit, Hit) else hit for hit in found)


def text_before(scene: Scene, path: str, regex: str) -> Iterator[Hit | UndecidedError]:
    if (text := scene.before.text(scene.change.old_name(path) if scene.change else path)) is not None:
        yield from search(scene, regex, text)


def _commits(scene: Scene) -> tuple[Commit, ...]:
    if not scene.commits:
        raise DeferredError("it is about a commit, and here there is none")
    return scene.commits


def commit_message(scene: Scene) -> Iterator[str]:
    for commit in _commits(scene):
        if commit.message is None:
            raise DeferredError("the message is not known before `commit-msg`")
        if commit.hash == "staged" and commit.message.startswith(("fixup! ", "squash! ", "amend! ")):
            raise DeferredError("a fixup gets its message when it is squashed")
        yield commit.message.replace("\r\n", "\n").strip()


def commit_subject(scene: Scene) -> Iterator[str]:
    return (message.partition("\n")[0].rstrip() for message in commit_message(scene))


def commit_author(scene: Scene) -> list[str]:
    return [f"{commit.name} <{commit.email}>" for commit in _commits(scene)]


def commit_trailer(scene: Scene) -> Iterator[tuple[str, str]]:
    for message in commit_message(scene):
        if len(paragraphs := re.split(r"\n\s*\n", message)) > 1:
            yield from re.findall(r"(?m)^([\w-]+)[ \t]*:[ \t]*(.*\S)", re.sub(r"\n[ \t]+", " ", paragraphs[-1]))
