"""What is on record about an action: instructions, exceptions, approvals, the baseline and earlier findings.

These are looked up here. Whether they excuse anything is for `engine/bearing.lp` to say.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from repolaw.evaluate.findings import Baseline, Identities
from repolaw.facts.scene import Scene
from repolaw.model import patterns
from repolaw.model.actions import FINDING_KINDS, KINDS, OWN_KIND, UNKNOWN, Action
from repolaw.model.errors import Place
from repolaw.model.rules import Exemption, Finding, Instruction, Rule
from repolaw.model.values import now, show_date
from repolaw.solve.grounding import Pass
from repolaw.solve.reading import finding_of
from repolaw.solve.terms import quote

Inherited = dict[object, Counter[Finding]]  # by change


def target_matches(scene: Scene, wanted: Sequence[str], action: Action) -> bool:
    """The kind of pattern follows the kind of action."""
    shape = KINDS.get(action.kind, OWN_KIND).target
    if action.target == UNKNOWN:
        return False
    if shape == "path":
        return bool(scene.view.matches(action.target, wanted))
    if shape == "command":
        return patterns.matches_command(wanted, action.target.split())
    return patterns.matches_name(
        wanted, action.target, action.target.partition("/")[2] if shape == "ref" else action.target
    )


def as_rule(instruction: Instruction) -> Rule:
    said = f"a person said: {instruction.verb} {instruction.kind} {instruction.target}"
    until = show_date(instruction.expires, "%Y-%m-%d %H:%M UTC")
    return Rule(
        instruction.id,
        "permit" if instruction.verb == "allow" else "forbid",
        (instruction.kind,),
        Place("instructions"),
        strength="instruction",
        details={"reason": f"{said}{f' ({instruction.reason})' if instruction.reason else ''}, until {until}"},
    )


def _names(scene: Scene, instruction: Instruction, action: Action) -> bool:
    """To allow a whole line by its first words would allow whatever follows a `;`."""
    if action.kind != instruction.kind or (instruction.verb == "never" and not {*instruction.flags} <= {*action.flags}):
        return False
    if action.target == instruction.target:
        return True
    if instruction.verb == "never" and action.kind == "push" and action.target.endswith("/*"):
        return True
    return (action.kind, instruction.verb) != ("shell", "allow") and target_matches(scene, [instruction.target], action)


def instruction_facts(solved: Pass, scene: Scene, instructions: Sequence[Instruction]) -> Iterator[str]:
    for instruction in instructions:
        id, verb = quote(instruction.id), instruction.verb
        yield f"rule({id}, {as_rule(instruction).verb}, {verb})."
        yield from (f"names_flag({id}, {quote(flag)})." for flag in instruction.flags)
        for number, action in enumerate(solved.actions):
            if _names(scene, instruction, action):
                yield f"instruction({id}, {verb}, {number})."


class Records:
    def __init__(self, solved: Pass, uses_baseline: bool, inherited: Inherited, approvals: bool) -> None:
        self.solved = solved
        self.identities = Identities(solved)
        self.inherited = inherited
        self.approvals = approvals
        self.baselined = {rule for rule, *_ in solved.program.policy.baseline} if uses_baseline else set()
        self.exceptions: dict[str, list[tuple[int, Exemption]]] = {}
        for number, exception in enumerate(solved.program.policy.exceptions):
            if not exception.expired(now()):
                self.exceptions.setdefault(exception.rule, []).append((number, exception))
        self.used: set[Exemption] = set()
        self.seen: Counter[Finding] = Counter()
        self._baselines: dict[object, Baseline] = {}
        self._keys: dict[tuple[object, Finding], int] = {}

    def baseline(self, scene: Scene) -> Baseline:
        if scene.change not in self._baselines:
            self._baselines[scene.change] = Baseline(self.solved.program, scene)
        return self._baselines[scene.change]

    def facts(self) -> list[str]:
        named = self.baselined | {finding.rule for findings in self.inherited.values() for finding in findings}
        rules = [id for id in self.solved.rules if self.approvals or id in named or id in self.exceptions]
        return [f"excusable({quote(id)})." for id in rules]

    def __call__(self, key: list[Any]) -> list[str]:
        id, number, match, certainty = key
        action, scene = self.solved.actions[number], self.solved.scene(number)
        assert isinstance(scene, Scene)
        path = finding_of(self.solved, self.solved.rules[id], number, match).path
        found = []
        for index, exception in self.exceptions.get(id, ()):
            if not (exception.only_gaps and certainty == "sure") and _covers(scene, exception, action, path):
                self.used.add(exception)
                found.append(f"exception({index})")
        if self.approvals and path and path != UNKNOWN:
            from repolaw.facts.collectors.pull_request import is_approved

            if is_approved(scene, path):
                found.append("approval")
        if action.kind in FINDING_KINDS and certainty == "sure":
            found += self._of_finding(scene, self.identities.of_sure(id, number, match))
        elif action.kind in FINDING_KINDS and certainty == "unsure":
            found += self._of_gap(scene, self.identities.of_gap(id, number, match))
        return found

    def _of_finding(self, scene: Scene, finding: Finding) -> list[str]:
        self.seen[finding] += 1
        number = self._keys.setdefault((scene.change, finding), len(self._keys))
        earlier = {"inherited": self.inherited.get(scene.change, Counter())[finding]}
        if finding.rule in self.baselined:
            earlier["baseline"] = self.baseline(scene).entries[finding]
        return [f"before({excuse},{number},{times})" for excuse, times in earlier.items() if times]

    def _of_gap(self, scene: Scene, gap: Finding) -> list[str]:
        found = ["untouched(inherited)"] if gap in self.inherited.get(scene.change, ()) else []
        if gap.rule in self.baselined and (entry := self.baseline(scene).entry_for_gap(gap)):
            self.seen[entry] = self.baseline(scene).entries[entry]
            found.append("untouched(baseline)")
        return found


def _covers(scene: Scene, exception: Exemption, action: Action, path: str) -> bool:
    if exception.file and not (path and path != UNKNOWN and _matches_file(scene, path, exception.file)):
        return False
    about = Action("keep", path) if action.kind == "repo" and path else action
    return not exception.target or target_matches(scene, exception.target, about)


def _matches_file(scene: Scene, path: str, wanted: Sequence[str]) -> bool:
    if scene.snapshot.is_submodule(path):
        return patterns.winner(wanted, [path, f"{path}/"]) is not None
    return scene.view.matches(path, wanted) is not None
