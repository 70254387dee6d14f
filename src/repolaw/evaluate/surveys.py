"""The files of a snapshot, judged with their reads recorded. A file is judged again only once one of those changes."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from repolaw.evaluate.evaluation import Evaluation
from repolaw.facts.context import FactContext
from repolaw.facts.view import View
from repolaw.model.values import digest, now
from repolaw.store.reads import Reads, Watched

QUIET = ""  # the mark of a file of which there is nothing to tell


class Survey(NamedTuple):
    reads: Reads
    marks: dict[str, str]  # for each file that was judged: what stands for the result
    wirings: dict[str, str]  # for each file whose imports were followed: a digest of them

    def to_json(self) -> list[Any]:
        return [self.reads.to_json(), self.marks, self.wirings]

    @staticmethod
    def from_json(fields: list[Any]) -> "Survey":
        reads, marks, wirings = fields
        return Survey(Reads.from_json(reads), marks, wirings)


class Surveyor:
    """Holds a context whose reads are noted."""

    def __init__(self, context: FactContext) -> None:
        self.snapshot = Watched(context.snapshot, context.view.memory.ids)
        self.unwatched = context
        self.context = context.on(self.snapshot)
        self._wirings: dict[str, str] = {}

    def marks_that_stand(self, earlier: Survey) -> dict[str, str]:
        """Those of the files that an earlier survey judged, and that would be judged the same here."""
        if not self.confirms(earlier.reads):
            return {}
        changed = self.changed_files(earlier.reads)
        for path in changed & earlier.reads.followed:
            if wiring(self.context.view, path) != earlier.wirings[path]:
                return {}
        self.snapshot.reads.followed |= earlier.reads.followed
        self._wirings = dict(earlier.wirings)
        return {path: mark for path, mark in earlier.marks.items() if path not in changed}

    def confirms(self, earlier: Reads) -> bool:
        if not self.snapshot.confirms(earlier):
            return False
        return not earlier.declarations or self.context.view.graph.declarations.are_as_in(earlier)

    def changed_files(self, earlier: Reads) -> set[str]:
        content_id = self.snapshot.content_id
        return {path for path, id in earlier.contents.items() if content_id(path) != id}

    def finish(self, marks: dict[str, str]) -> Survey:
        """What is read from now on is noted apart."""
        reads = self.snapshot.reads
        for path in reads.followed - self._wirings.keys():
            self._wirings[path] = wiring(self.context.view, path)
        self.snapshot.reads = Reads()
        return Survey(reads, marks, self._wirings)


def wiring(view: View, path: str) -> str:
    """What a file's imports are to a chain that passes through it. Anything may have changed behind a gap."""
    file = view.graph.own(path)
    found: list[object] = [file.wires, file.fault]
    if file.gaps:
        found.append(view.content_id(path))
    return digest(ascii(found).encode())


def key_for(evaluated: Iterable[object], context: FactContext) -> bytes:
    """All that goes into a survey beside what it reads."""
    expired = [exception.expired(now()) for exception in context.policy.exceptions]
    environment = context.environment
    folders = (environment.home, environment.state_home, environment.cache_home)
    return ascii((*evaluated, expired, folders, context.stage, context.actor, context.supplied)).encode()


def marks_by_findings(evaluation: Evaluation) -> dict[str, str]:
    """An action that is not permitted counts too, as there is no finding where no rule speaks."""
    by_file: dict[str, list[str]] = {}
    for number, judged in evaluation.answer_set.judged_singly().items():
        action = evaluation.table.actions[number]
        if judged.own != "permitted":
            by_file.setdefault(action.path, []).append(ascii((action.kind, action.target, judged.own)))
    for number, finding in evaluation.findings():
        by_file.setdefault(evaluation.table.actions[number].path, []).append(ascii(tuple(finding)))
    return {path: digest("".join(sorted(findings)).encode()) for path, findings in by_file.items()}
