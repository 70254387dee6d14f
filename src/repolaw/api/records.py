"""What is on record about an action: instructions, exceptions, approvals, the baseline and earlier findings.

These are looked up here. Whether they excuse anything is for `engine/bearing.lp` to say.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from repolaw.extract.scene import Scene
from repolaw.model import patterns
from repolaw.model.actions import FINDING_KINDS, KINDS, OWN_KIND, UNKNOWN, Action
from repolaw.model.errors import Place, UndecidedError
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
    def __init__(self, solved: Pass, baseline: Counter[Finding], inherited: Inherited, approvals: bool) -> None:
        self.solved = solved
        self.baseline = baseline
        self.inherited = inherited
        self.approvals = approvals
        self.exceptions: dict[str, list[tuple[int, Exemption]]] = {}
        for number, exception in enumerate(solved.program.policy.exceptions):
            if not exception.expired(now()):
                self.exceptions.setdefault(exception.rule, []).append((number, exception))
        self.used: set[Exemption] = set()
        self.seen: Counter[Finding] = Counter()
        self._keys: dict[tuple[object, Finding], int] = {}

    def facts(self) -> list[str]:
        named = {finding.rule for findings in (self.baseline, *self.inherited.values()) for finding in findings}
        rules = [id for id in self.solved.rules if self.approvals or id in named or id in self.exceptions]
        return [f"excusable({quote(id)})." for id in rules]

    def __call__(self, key: list[Any]) -> list[str]:
        id, number, match, certainty = key
        action, scene = self.solved.actions[number], self.solved.scenes[self.solved.scene_of[number]]
        assert isinstance(scene, Scene)
        finding = finding_of(self.solved, self.solved.rules[id], number, match)
        found = []
        for index, exception in self.exceptions.get(id, ()):
            if _covers(scene, exception, action, finding.path):
                self.used.add(exception)
                found.append(f"exception({index})")
        if self.approvals and finding.path and finding.path != UNKNOWN:
            from repolaw.extract.facts.pull_request import pr_owner_approved

            with suppress(UndecidedError):
                found += ["approval"] * pr_owner_approved(scene, finding.path)
        if action.kind in FINDING_KINDS:
            finding = finding if certainty == "sure" else finding._replace(text=UNKNOWN)
            self.seen[finding] += 1
            key_number = self._keys.setdefault((scene.change, finding), len(self._keys))
            earlier = {
                "baseline": self.baseline[finding],
                "inherited": self.inherited.get(scene.change, Counter())[finding],
            }
            found += [f"before({excuse},{key_number},{times})" for excuse, times in earlier.items() if times]
        return found


def _covers(scene: Scene, exception: Exemption, action: Action, path: str) -> bool:
    if exception.file and not (path and path != UNKNOWN and scene.view.matches(path, exception.file)):
        return False
    about = Action("keep", path) if action.kind == "repo" and path else action
    return not exception.target or target_matches(scene, exception.target, about)
