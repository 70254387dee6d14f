"""`rules lint`: faults that show in the policy itself, before any file shows them.

Two searches meet. The real rules are judged on sample actions, with every fact undecided that the names do not
settle, and `engine/possible.lp` looks for a state of the world in which the remaining facts fit.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from repolaw.api.repository import Repository
from repolaw.authoring import sample_actions
from repolaw.evaluate import unused
from repolaw.evaluate.judging import Solved, judge
from repolaw.facts.answers import Answers, Bindings
from repolaw.facts.scene import Hit
from repolaw.model import progress, shipped
from repolaw.model.actions import Action
from repolaw.model.conditions import Lookup, Variable, lookups
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import Place
from repolaw.model.rules import Fact, Fault, Rule
from repolaw.model.values import MINUTES, now, show_date
from repolaw.repo.snapshots import Empty
from repolaw.solve import families, grounding
from repolaw.solve.possibility import Witness, is_static, witness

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
_RANK = {"default": 0, "defeasible": 1, "strict": 2}
_NESTED_REPEAT = r"\((?:\?:)?(?:\\?.|\[[^\]]*\])[+*](?:(?:\\?.|\[[^\]]*\])[?*])*\)[+*](?!\+)"
_BARE_NAME = r"[\w.-]+"


def find_faults(repository: Repository) -> list[Fault]:
    solved = judge(repository.survey(repository.scene("check")))
    faults = set(_unused_decisions(solved))
    linter = _Linter(repository)
    faults.update(_untried_code_patterns(linter.rules, solved))
    faults.update(linter.faults())
    faults.update(repository.policy.faults)
    return sorted(faults)


def _unused_decisions(solved: Solved) -> Iterator[Fault]:
    for note in unused.notes(solved):
        kind: FaultKind = "unused"
        if "expired" in note.reason:
            kind = "expired"
        yield Fault(Place(note.path, note.line), kind, note.rule, note.reason)


def _untried_code_patterns(rules: list[Rule], solved: Solved) -> Iterator[Fault]:
    silent = set(solved.rules)
    for outcomes in solved.reading.outcomes.values():
        silent.difference_update(outcomes)
    for rule in rules:
        has_code_pattern = any(fact == "code.matches" for fact, _ in rule.reads)
        if has_code_pattern and rule.id in silent and not rule.examples:
            yield _fault(rule, "untried", "its code pattern has matched nothing, and no example shows that it can")


class _StaticAnswers(Answers):
    """Answers what names and the team's decisions settle, and leaves every other fact undecided."""

    def answer(
        self, lookup: Lookup, known: Bindings, scene: object, rule: str
    ) -> tuple[list[tuple[Bindings, Hit]], list[Doubt]]:
        fact = self.facts[lookup.fact]
        if _lists_files(fact, lookup, known) or not is_static(lookup, self.facts) or fact.module == "caller":
            return [], [Doubt("it depends on the moment", Weight.FIRM)]
        return super().answer(lookup, known, scene, rule)


def _lists_files(fact: Fact, lookup: Lookup, known: Bindings) -> bool:
    """Whether the fact needs a path that no known variable gives it."""
    for parameter, argument in zip(fact.parameters, lookup.arguments, strict=True):
        is_known = isinstance(argument, Variable) and argument.name in known
        if parameter.type == "path" and parameter.given and not is_known:
            return True
    return False


class _Linter:
    def __init__(self, repository: Repository) -> None:
        self.program = repository.whole()
        self.policy = self.program.policy
        self.scene = repository.scene("check", Empty(repository.root, None))
        self.rules = [rule for rule in self.policy.rules if rule.in_force]

    def faults(self) -> Iterator[Fault]:
        for rule in progress.through("Linting", self.rules):
            yield from _overdue_review(rule)
            yield from self._risky_arguments(rule)
            if rule.verb != "answer" and rule.strength != "default":
                yield from self._never_takes_effect(rule)
        for permit, forbid in product(self.rules, repeat=2):
            is_ranked = _beats(permit, forbid) or _beats(forbid, permit)
            if (permit.verb, forbid.verb) == ("permit", "forbid") and not is_ranked:
                yield from self._clash(permit, forbid)
        yield from self._never_shown()

    def _may_bear(self, rules: Sequence[Rule], kinds: Sequence[str]) -> tuple[list[list[Action]], bool]:
        """For each rule the sample actions that it may bear on, and whether the samples cover every case."""
        actions, complete = sample_actions.actions(self.policy, rules, kinds)
        run = grounding.Pass(self.program, rules, actions, self.scene, _StaticAnswers(self.scene))
        text = run.text(["may_bear.lp"], [], engine=["input.lp"])
        answer = grounding.search(text, run) or {}
        pairs = sorted(answer.get("may", ()))
        by_rule = []
        for rule in rules:
            by_rule.append([run.actions[number] for id, number in pairs if id == rule.id])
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
            yield _fault(rule, "never-bears", "it can never bear: its conditions contradict each other")
        elif not actions and complete:
            yield _fault(rule, "never-bears", "it can never bear: no name fits all its conditions")
        elif not actions:
            yield _fault(rule, "undecided", "no name was found that it could bear on, though there may be one")
        else:
            for other in self.rules:
                if _beats(other, rule) and other.status == "active" and set(rule.kinds) <= set(other.kinds):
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
        message = f"it is always overruled: wherever it bears, so does `{other.id}`"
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
            message = f"it can bear together with `{forbid.id}`, and neither overrides the other"
            yield _fault(permit, "clash", message, _describe_clash(both[0], state))
        elif not complete:
            yield _fault(permit, "undecided", f"no clash with `{forbid.id}` was found, though there may be one")

    def _never_shown(self) -> Iterator[Fault]:
        rules = {rule.id: rule for rule in self.rules if rule.verb == "warn"}
        program = [shipped.read("engine/consequences.lp"), *families.interests(self.policy), "#show hidden/2."]
        for rule in rules.values():
            program += families.declarations(rule)
        program.append("hidden(Rule, Score) :- relevance(Rule, Score), selection(HowMany, Least), Score < Least.")
        answer = grounding.search("\n".join(program)) or {}
        for id, score in answer.get("hidden", ()):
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
            yield _fault(rule, "slow-regex", f"`{found[0]}` repeats a repeat, which can run out of time")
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


def _beats(winner: Rule, loser: Rule) -> bool:
    return winner.may_overrule(loser) and (
        _RANK[winner.strength] > _RANK[loser.strength] or loser.id in winner.overrides
    )
