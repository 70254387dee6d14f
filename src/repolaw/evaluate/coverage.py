"""What a run did not see."""

from collections.abc import Iterable, Iterator

from repolaw.facts.scene import Scene, View
from repolaw.languages.statements import ancestors
from repolaw.model.actions import UNKNOWN
from repolaw.model.rules import FOLDER
from repolaw.model.rulings import Coverage, Note
from repolaw.solve.grounding import Pass
from repolaw.solve.reading import Reading


def of(reading: Reading, consulted: Iterable[str], scene: Scene, left_out: Iterable[Note]) -> Coverage:
    solved = reading.solved
    views = {each.view for each in solved.scenes if isinstance(each, Scene)}
    kept = {action.target for action in solved.actions if action.kind == "keep"} - {UNKNOWN}
    whole = {*left_out, *_other_repositories(solved)}
    whole |= {Note(reason, path) for view in views for path, reason in view.left_out.items()}
    named = {note.path for note in whole}
    counted = {note for number, note in reading.gaps("left_out") if _is_asked_about(solved, number)}
    return Coverage(
        files=len(kept),
        consulted=tuple(sorted(consulted)),
        undecided=reading.undecided(),
        deferred=(*reading.deferred(), *_sorted(Note(why, path) for view in views for path, why in view.later.items())),
        unread=_sorted(Note(reason, path) for view in views for path, reason in view.unread.items()),
        unresolved=_sorted(note for view in views for note in view.graph.unresolved if note.path in kept),
        left_out=(*_sorted(whole), *_sorted(note for note in counted if note.path not in named)),
        accepted=_sorted(note for number, note in reading.gaps("accepted") if _is_asked_about(solved, number)),
        faults=_faults(scene),
    )


def _sorted(notes: Iterable[Note]) -> tuple[Note, ...]:
    return tuple(sorted(set(notes)))


def _is_asked_about(solved: Pass, number: int) -> bool:
    """A change also judges files that it does not touch. Their old gaps are not its news."""
    action, scene = solved.actions[number], solved.scene(number)
    assert isinstance(scene, Scene)
    return scene.change is None or action.kind not in ("keep", "import") or action.path in scene.change.written


def _other_repositories(solved: Pass) -> Iterator[Note]:
    """The submodules among the files, and the policies of their own that some of them lie under."""
    folders: dict[str, View] = {}
    for number, action in enumerate(solved.actions):
        if action.kind not in ("keep", "write", "delete", "read") or not _is_asked_about(solved, number):
            continue
        scene = solved.scene(number)
        assert isinstance(scene, Scene)
        if action.target == UNKNOWN and action.file:
            yield Note("it is a submodule, whose files are not read", action.file)
        elif scene.stage != "agent" and not action.target.startswith("/"):
            folders[action.target.rpartition("/")[0]] = scene.view
    folders = {above: view for folder, view in folders.items() for above in ancestors(folder)[:-1]}
    for folder, view in folders.items():
        nested = f"{folder}/{FOLDER}"
        if view.snapshot.is_folder(nested) and view.judges(f"{nested}/project.yaml"):
            yield Note(f"its rules were not loaded; run `repolaw -C {folder} check`, or list it under `ignore`", nested)


def _faults(scene: Scene) -> tuple[Note, ...]:
    if scene.stage in ("why", "agent"):
        return ()
    return tuple(Note(fault.message, *fault.place, fault.rule) for fault in scene.policy.faults)
