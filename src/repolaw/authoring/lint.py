"""`rules lint`: faults that show in the policy itself, before any file shows them.

Two searches meet. The real rules are judged on sample actions, with every fact undecided that the names do not
settle, and `engine/possible.lp` looks for a state of the world in which the remaining facts fit.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from repolaw.actions.tree import ActionTree
from repolaw.authoring import sample_actions
from repolaw.evaluate import unused
from repolaw.evaluate.evaluation import Evaluation
from repolaw.evaluate.judging import evaluate
from repolaw.facts.answers import Answer, Answers
from repolaw.facts.context import FactContext
from repolaw.facts.fitting import Bindings
from repolaw.model import progress
from repolaw.model.actions import Action, Kind
from repolaw.model.conditions import Lookup, Variable, lookups
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import Place
from repolaw.model.facts import Fact
from repolaw.model.rules import Fault, Rule
from repolaw.model.values import MINUTES, now, show_date
from repolaw.queries.check import survey
from repolaw.queries.workspace import Workspace
from repolaw.repo.snapshots import Empty
from repolaw.solve import families, inputs, solver
from repolaw.solve.compiler import declarations
from repolaw.solve.evidence import Evidence, rules_in_play
from repolaw.solve.guards import is_static
from repolaw.solve.numbering import number_actions
from repolaw.solve.possibility import Witness, witness
from repolaw.solve.program import Program
from repolaw.solve.questions import Questions

FaultKind = Literal[
    "always-overruled",
    "clash",
    "expired",
    "floating",
    "never-bears",
    "never-shown",
    "overdue",
    "slow-regex",
    "undecided",
    "untried",
    "unused",
]

_REVIEW_DAYS = 365
_RELEVANCE_SCALE = 10_000  # clingo has only whole numbers
_NESTED_REPEAT = r"\((?:\?:)?(?:\\?.|\[[^\]]*\])[+*](?:(?:\\?.|\[[^\]]*\])[?*])*\)[+*](?!\+)"
_BARE_NAME = r"[\w.-]+"


def find_faults(workspace: Workspace) -> list[Fault]:
    evaluation = evaluate(survey(workspace, workspace.context("check")))
    faults = set(_unused_decisions(evaluation))
    program = workspace.whole_program()
    no_files = workspace.context("check", Empty(workspace.root, None))
    linter = _Linter(program, no_files, _overruling_pairs(program.policy.rules_in_force()))
    faults.update(_untried_code_patterns(linter.rules, evaluation))
    faults.update(linter.faults())
    faults.update(workspace.policy.faults)
    return sorted(faults)


def _unused_decisions(evaluation: Evaluation) -> Iterator[Fault]:
    for note in unused.notes(evaluation):
        kind: FaultKind = "unused"
        if note.reason.startswith(unused.EXPIRED):
            kind = "expired"
        yield Fault(Place(note.path, note.line), kind, note.rule, note.reason)


def _untried_code_patterns(rules: list[Rule], evaluation: Evaluation) -> Iterator[Fault]:
    silent = set(evaluation.rules)
    for judged in evaluation.answer_set.judged_singly().values():
        silent.difference_update(judged.outcomes)
    for rule in rules:
        if rule.id not in silent or rule.examples:
            continue
        if "code.matches" in rule.fact_names:
            yield _fault(rule, "untried", "its code pattern has matched nothing, and no example shows that it can")
        elif "code.calls" in rule.fact_names:
            yield _fault(rule, "untried", "it has found no such call, and no example shows that it can")


class _StaticAnswers(Answers):
    """Answers what names and the team's decisions settle, and leaves every other fact undecided."""

    def answer(
        self, lookup: Lookup, known: Bindings, context: FactContext, rule: Rule, action: Action | None = None
    ) -> Answer:
        fact = self.facts[lookup.fact]
        if _lists_files(fact, lookup, known) or not is_static(lookup, self.facts) or fact.from_caller:
            return Answer([], [Doubt("it depends on the moment", Weight.FIRM)])
        return super().answer(lookup, known, context, rule, action)


def _lists_files(fact: Fact, lookup: Lookup, known: Bindings) -> bool:
    """Whether the fact needs a path that no known variable gives it."""
    for parameter, argument in zip(fact.parameters, lookup.arguments, strict=True):
        is_known = isinstance(argument, Variable) and argument.name in known
        if parameter.type == "path" and parameter.given and not is_known:
            return True
    return False


class _Linter:
    def __init__(self, program: Program, context: FactContext, overruling: set[tuple[str, str]]) -> None:
        self.program = program
        self.policy = program.policy
        self.context = context
        self.rules = program.policy.rules_in_force()
        self.overruling = overruling

    def _beats(self, winner: Rule, loser: Rule) -> bool:
        return (winner.id, loser.id) in self.overruling

    def faults(self) -> Iterator[Fault]:
        for rule in progress.through("Linting", self.rules):
            yield from _overdue_review(rule)
            yield from self._risky_arguments(rule)
            if rule.verb != "answer" and rule.strength != "default":
                yield from self._never_takes_effect(rule)
        for permit, forbid in product(self.rules, repeat=2):
            is_ranked = self._beats(permit, forbid) or self._beats(forbid, permit)
            if (permit.verb, forbid.verb) == ("permit", "forbid") and not is_ranked:
                yield from self._clash(permit, forbid)
        yield from self._never_shown()

    def _may_bear(self, rules: Sequence[Rule], kinds: Sequence[Kind]) -> tuple[list[list[Action]], bool]:
        """For each rule the sample actions that it may bear on, and whether the samples cover every case."""
        actions, complete = sample_actions.actions(self.policy, rules, kinds, self.context.view.home)
        table = number_actions(list(map(ActionTree, actions)), self.context)
        in_play = rules_in_play(self.program, rules, table.kinds)
        evidence = Evidence(self.program, in_play, table, _StaticAnswers(self.policy))
        answer = solver.solve(inputs.for_judging(evidence, ["input.lp", "may_bear.lp"]), Questions(evidence))
        pairs = sorted(answer.get("may", ()))
        by_rule = []
        for rule in rules:
            by_rule.append([table.actions[number] for id, number in pairs if id == rule.id])
        return by_rule, complete

    def _risky_arguments(self, rule: Rule) -> Iterator[Fault]:
        nodes = tuple(step.node for step in rule.steps)
        for lookup in lookups(nodes):
            parameters = self.policy.facts[lookup.fact].parameters
            for parameter, argument in zip(parameters, lookup.arguments, strict=True):
                for text in sample_actions.texts(argument):
                    yield from _risky_text(rule, parameter.type, text)

    def _never_takes_effect(self, rule: Rule) -> Iterator[Fault]:
        [actions], complete = self._may_bear([rule], rule.kinds)
        if not witness(self.policy.facts, [rule.steps]):
            yield _fault(rule, "never-bears", "it can never match: its conditions contradict each other")
        elif not actions and complete:
            yield _fault(rule, "never-bears", "it can never match: no target meets all its conditions")
        elif not actions:
            yield _fault(rule, "undecided", "no target was found that it could match, though there may be one")
        else:
            for other in self.rules:
                if self._beats(other, rule) and other.status == "active" and set(rule.kinds) <= set(other.kinds):
                    yield from self._always_overruled(rule, other)

    def _always_overruled(self, rule: Rule, other: Rule) -> Iterator[Fault]:
        [actions, other_actions], complete = self._may_bear([rule, other], rule.kinds)
        if not actions or not set(actions) <= set(other_actions):
            return
        facts = self.policy.facts
        unsettled_conditions = {step.text for step in other.steps if not is_static(step.node, facts)}
        unsettled_steps = [step for step in other.steps if step.text in unsettled_conditions]
        if witness(facts, wanted=[rule.steps], unwanted=[unsettled_steps]):
            return
        message = f"it is always overruled: wherever it matches, so does `{other.id}`"
        example = str(actions[0])
        if complete:
            yield _fault(rule, "always-overruled", message, example)
        else:
            yield _fault(rule, "undecided", f"{message}, as far as was tried", example)

    def _clash(self, permit: Rule, forbid: Rule) -> Iterator[Fault]:
        kinds = [kind for kind in permit.kinds if kind in forbid.kinds]
        if not kinds:
            return
        state = witness(self.policy.facts, [permit.steps, forbid.steps])
        if not state:
            return
        [permitted, forbidden], complete = self._may_bear([permit, forbid], kinds)
        forbidden_set = set(forbidden)
        both = [action for action in permitted if action in forbidden_set]
        if both:
            message = f"it can match the same action as `{forbid.id}`, and neither overrides the other"
            yield _fault(permit, "clash", message, _describe_clash(both[0], state))
        elif not complete:
            yield _fault(permit, "undecided", f"no clash with `{forbid.id}` was found, though there may be one")

    def _never_shown(self) -> Iterator[Fault]:
        rules = {rule.id: rule for rule in self.rules if rule.verb == "warn"}
        facts = list(families.interests(self.policy))
        for rule in rules.values():
            facts += families.declarations(rule)
        answer = solver.solve(solver.assemble(["consequences.lp", "shown_consequences.lp"], facts))
        for id, score in answer.get("never_shown", ()):
            relevance = score / _RELEVANCE_SCALE
            least = self.policy.settings["min_relevance"] / _RELEVANCE_SCALE
            message = f"it can never be shown: its relevance is {relevance:g}, below {least:g}"
            yield _fault(rules[id], "never-shown", message)


def _overdue_review(rule: Rule) -> Iterator[Fault]:
    reviewed = rule.details.get("last_reviewed")
    if reviewed and reviewed + _REVIEW_DAYS * MINUTES["d"] < now():
        yield _fault(rule, "overdue", f"it was last reviewed on {show_date(reviewed)}, over a year ago")


def _risky_text(rule: Rule, type: str, text: str) -> Iterator[Fault]:
    if type == "regex":
        if found := re.search(_NESTED_REPEAT, text):
            message = f"`{found[0]}` has a repetition inside a repetition, which can run out of time"
            yield _fault(rule, "slow-regex", message)
    elif type == "pattern" and rule.verb == "permit" and re.fullmatch(_BARE_NAME, text):
        yield _fault(rule, "floating", f"`{text}` permits at any depth; write `/{text}` or `**/{text}`")


def _describe_clash(action: Action, state: Witness) -> str:
    text = str(action)
    for flag in action.flags:
        text += f" --flag {flag}"
    if state.supposing:
        text += f", where {' and '.join(state.supposing)}"
    if not state.is_sure:
        text += " (if those facts can hold together, which was not decided)"
    return text


def _fault(rule: Rule, kind: FaultKind, message: str, shown_by: str = "") -> Fault:
    return Fault(rule.place, kind, rule.id, message, shown_by)


def _overruling_pairs(rules: list[Rule]) -> set[tuple[str, str]]:
    """Each rule that would overrule another wherever both bear, and that other. A rule on trial counts as active."""
    facts = [line for rule in rules for line in declarations(rule._replace(status="active"))]
    atoms = solver.solve(solver.assemble(["verdicts.lp", "outranking.lp"], facts))
    return {(winner, loser) for winner, loser in atoms.get("beats", ())}
