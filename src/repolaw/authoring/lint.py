"""`rules lint`: faults that show in the policy itself, before any file shows them.

Two searches meet. The real rules are judged on made-up actions, with every fact undecided that the names do not
settle, and `engine/possible.lp` looks for a state of the world in which the remaining facts fit.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from repolaw.api.repository import Repository
from repolaw.authoring import made_up
from repolaw.evaluate import unused
from repolaw.evaluate.judging import judge
from repolaw.facts.answers import Answers, Bindings
from repolaw.facts.scene import Hit
from repolaw.model import progress, shipped
from repolaw.model.actions import Action
from repolaw.model.conditions import Lookup, Variable, lookups
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import Place
from repolaw.model.rules import Fault, Rule
from repolaw.model.values import MINUTES, now, show_date
from repolaw.repo.snapshots import Empty
from repolaw.solve import families, grounding
from repolaw.solve.possibility import is_static, witness

_REVIEW_DAYS = 365
_RANK = {"default": 0, "defeasible": 1, "strict": 2}
_NESTED_REPEAT = r"\((?:\?:)?(?:\\?.|\[[^\]]*\])[+*](?:(?:\\?.|\[[^\]]*\])[?*])*\)[+*](?!\+)"


class _Supposing(Answers):
    def answer(
        self, lookup: Lookup, known: Bindings, scene: object, rule: str
    ) -> tuple[list[tuple[Bindings, Hit]], list[Doubt]]:
        pairs = zip(self.facts[lookup.fact].parameters, lookup.arguments, strict=True)
        lists_files = any(
            p.type == "path" and p.given and not (isinstance(a, Variable) and a.name in known) for p, a in pairs
        )
        if lists_files or not is_static(lookup, self.facts) or self.facts[lookup.fact].module == "caller":
            return [], [Doubt("it depends on the moment", Weight.FIRM)]
        return super().answer(lookup, known, scene, rule)


class _Lint:
    def __init__(self, repository: Repository) -> None:
        self.program = repository.whole()
        self.policy = self.program.policy
        self.scene = repository.scene("check", Empty(repository.root, None))
        self.rules = [rule for rule in self.policy.rules if rule.in_force]

    def may_bear(self, rules: Sequence[Rule], kinds: Sequence[str]) -> tuple[list[list[Action]], bool]:
        actions, complete = made_up.actions(self.policy, rules, kinds)
        run = grounding.Pass(self.program, rules, actions, self.scene, _Supposing(self.scene))
        found = (grounding.search(run.text(["may_bear.lp"], [], engine=["input.lp"]), run) or {}).get("may", ())
        return [[run.actions[number] for id, number in sorted(found) if id == rule.id] for rule in rules], complete

    def faults(self) -> Iterator[Fault]:
        for rule in progress.through("Linting", self.rules):
            yield from self.of_text(rule)
            if rule.verb != "answer" and rule.strength != "default":
                yield from self.of_rule(rule)
        for permit, forbid in product(self.rules, repeat=2):
            is_ranked = _beats(permit, forbid) or _beats(forbid, permit)
            if (permit.verb, forbid.verb) == ("permit", "forbid") and not is_ranked:
                yield from self.clash(permit, forbid)
        yield from self.never_shown()

    def of_text(self, rule: Rule) -> Iterator[Fault]:
        reviewed = rule.details.get("last_reviewed")
        if reviewed and reviewed + _REVIEW_DAYS * MINUTES["d"] < now():
            yield _fault(rule, "overdue", f"it was last reviewed on {show_date(reviewed)}, over a year ago")
        for lookup in lookups(tuple(step.node for step in rule.steps)):
            pairs = zip(self.policy.facts[lookup.fact].parameters, lookup.arguments, strict=True)
            for type, text in ((parameter.type, text) for parameter, term in pairs for text in made_up.texts(term)):
                if type == "regex" and (found := re.search(_NESTED_REPEAT, text)):
                    yield _fault(rule, "slow-regex", f"`{found[0]}` repeats a repeat, which can run out of time")
                if type == "pattern" and rule.verb == "permit" and re.fullmatch(r"[\w.-]+", text):
                    yield _fault(rule, "floating", f"`{text}` permits at any depth; write `/{text}` or `**/{text}`")

    def of_rule(self, rule: Rule) -> Iterator[Fault]:
        [actions], complete = self.may_bear([rule], rule.kinds)
        if not witness(self.policy.facts, [rule.steps]):
            yield _fault(rule, "never-bears", "it can never bear: its conditions contradict each other")
        elif not actions and complete:
            yield _fault(rule, "never-bears", "it can never bear: no name fits all its conditions")
        elif not actions:
            yield _fault(rule, "undecided", "no name was found that it could bear on, though there may be one")
        else:
            for other in self.rules:
                if _beats(other, rule) and other.status == "active" and set(rule.kinds) <= set(other.kinds):
                    yield from self.overruled(rule, other)

    def overruled(self, rule: Rule, other: Rule) -> Iterator[Fault]:
        [own, others], complete = self.may_bear([rule, other], rule.kinds)
        unsettled = {step.text for step in other.steps if not is_static(step.node, self.policy.facts)}
        rest = [step for step in other.steps if step.text in unsettled]
        if own and set(own) <= set(others) and not witness(self.policy.facts, [rule.steps], [rest]):
            said = f"it is always overruled: wherever it bears, so does `{other.id}`"
            kind, said = ("always-overruled", said) if complete else ("undecided", f"{said}, as far as was tried")
            yield _fault(rule, kind, said, str(own[0]))

    def clash(self, permit: Rule, forbid: Rule) -> Iterator[Fault]:
        kinds = [kind for kind in permit.kinds if kind in forbid.kinds]
        if not kinds or not (state := witness(self.policy.facts, [permit.steps, forbid.steps])):
            return
        [one, other], complete = self.may_bear([permit, forbid], kinds)
        also = set(other)
        if both := [action for action in one if action in also]:
            said = f"it can bear together with `{forbid.id}`, and neither overrides the other"
            flags = "".join(f" --flag {flag}" for flag in both[0].flags)
            where = f", where {' and '.join(state.supposing)}" * bool(state.supposing)
            caveat = " (if those facts can hold together, which was not decided)" * (not state.is_sure)
            yield _fault(permit, "clash", said, f"{both[0]}{flags}{where}{caveat}")
        elif not complete:
            yield _fault(permit, "undecided", f"no clash with `{forbid.id}` was found, though there may be one")

    def never_shown(self) -> Iterator[Fault]:
        rules = {rule.id: rule for rule in self.rules if rule.verb == "warn"}
        program = [shipped.read("engine/consequences.lp"), *families.interests(self.policy), "#show hidden/2."]
        program += [line for rule in rules.values() for line in families.declarations(rule)]
        program += ["hidden(Rule, Score) :- relevance(Rule, Score), selection(HowMany, Least), Score < Least."]
        for id, score in (grounding.search("\n".join(program)) or {}).get("hidden", ()):
            least = self.policy.settings["min_relevance"]
            said = f"it can never be shown: its relevance is {score / 10_000:g}, below {least / 10_000:g}"
            yield _fault(rules[id], "never-shown", said)


def _fault(rule: Rule, kind: str, message: str, shown_by: str = "") -> Fault:
    return Fault(rule.place, kind, rule.id, message, shown_by)


def _beats(winner: Rule, loser: Rule) -> bool:
    return winner.may_overrule(loser) and (
        _RANK[winner.strength] > _RANK[loser.strength] or loser.id in winner.overrides
    )


def of(repository: Repository) -> list[Fault]:
    solved = judge(repository.survey(repository.scene("check")))
    notes, search = unused.notes(solved), _Lint(repository)
    idle = [
        Fault(Place(n.path, n.line), "expired" if "expired" in n.reason else "unused", n.rule, n.reason) for n in notes
    ]
    spoke = {id for outcomes in solved.reading.outcomes.values() for id in outcomes}
    said = "its code pattern has matched nothing, and no example shows that it can"
    for rule in search.rules:
        if (
            "code.matches" in dict(rule.reads)
            and rule.id in solved.rules
            and rule.id not in spoke
            and not rule.examples
        ):
            idle.append(Fault(rule.place, "untried", rule.id, said))
    return sorted({*search.faults(), *idle, *repository.policy.faults})
