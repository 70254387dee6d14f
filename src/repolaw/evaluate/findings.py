"""What makes two findings the same one, for the baseline and for inheritance."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import Any

from repolaw.facts.scene import Scene, View
from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.model.rules import Finding
from repolaw.repo import renames
from repolaw.repo.snapshots import Snapshot, Stored
from repolaw.solve.grounding import Pass
from repolaw.solve.program import Program
from repolaw.solve.reading import doubts_of, finding_of
from repolaw.store.folders import digest


def counted_by_path(program: Program) -> set[str]:
    """The rules whose findings are pieces of code. Reformatting changes their text, so that is not compared."""
    rules = (rule for rule in program.policy.rules if rule.in_force and rule.strength != "strict")
    candidates = [rule.id for rule in rules if any(fact == "code.matches" for fact, _ in rule.reads)]
    queries = ((id, query.lookup) for id in candidates for query in program.compiled[id].queries)
    return {id for id, lookup in queries if lookup.located and lookup.fact == "code.matches"}


class Identities:
    def __init__(self, solved: Pass) -> None:
        self.solved = solved
        self.by_path = counted_by_path(solved.program)

    def of_sure(self, rule: str, number: int, match: list[Any]) -> Finding:
        finding = finding_of(self.solved, self.solved.rules[rule], number, match)
        return finding._replace(text="") if rule in self.by_path else finding

    def of_gap(self, rule: str, number: int, match: list[Any]) -> Finding:
        """A gap is known by the content that was not read, so an edit makes it a new one: it may hide anything."""
        action, scene = self.solved.actions[number], self.solved.scene(number)
        assert isinstance(scene, Scene)
        paths = {doubt.path or action.path for doubt in doubts_of(self.solved, rule, number, match)} - {""}
        marks = sorted(_content_mark(scene.view, path) for path in paths)
        finding = finding_of(self.solved, self.solved.rules[rule], number, match)
        return finding.as_gap(digest("".join(marks).encode()) if marks else "")


def _content_mark(view: View, path: str) -> str:
    return view.keep(("mark", path), lambda: digest(_content(view.snapshot, path)))


def _content(snapshot: Snapshot, path: str) -> bytes:
    """The same in the work tree and in a commit, whatever line endings git checks out."""
    if snapshot.is_submodule(path) and snapshot.git:
        holder = snapshot if isinstance(snapshot, Stored) else Stored(snapshot.git)
        return (holder.object_id(path) or "").encode()
    with suppress(UndecidedError):
        if (link := snapshot.link(path)) is not None:
            return ascii(link).encode()
        content = snapshot.raw(path) or b""
        if len(content) > limits.FILE_BYTES:
            return content + str(snapshot.size(path)).encode()
        return content.replace(b"\r\n", b"\n")
    return b""


def renamed(findings: Counter[Finding], names: renames.Names) -> Counter[Finding]:
    moved: Counter[Finding] = Counter()
    for (rule, *rest), count in findings.items():
        moved[Finding(rule, *(names.get(each, each) for each in rest))] += count
    return moved


class Baseline:
    """A policy's baseline, under the names that its files have in one scene."""

    def __init__(self, program: Program, scene: Scene) -> None:
        self.program = program
        self.scene = scene

    @cached_property
    def entries(self) -> Counter[Finding]:
        by_path = counted_by_path(self.program)
        written: Counter[Finding] = Counter()
        for finding, count in self.program.policy.baselined().items():
            keeps_text = finding.is_gap or finding.rule not in by_path
            written[finding if keeps_text else finding._replace(text="")] += count
        paths = {path for finding in written for path in (finding.path, finding.target)}
        paths = {path for path in paths if path not in ("", "?") and not path.startswith(("pkg:", "/", "../"))}
        return renamed(written, renames.leading_to(self.scene.snapshot, sorted(paths), self.scene.change))

    def entry_for_gap(self, gap: Finding) -> Finding | None:
        """Version 1 did not record what was unread. Such an entry holds unless the change touches its file."""
        change = self.scene.change
        choices = [gap]
        if change is None or gap.path not in change.written:
            choices += [gap.as_gap(""), Finding(gap.rule, "", "", "").as_gap("")]
        return next((choice for choice in choices if choice in self.entries), None)
