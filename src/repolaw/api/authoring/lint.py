"""`rules lint`: faults that show in the policy itself, before any file shows them.

Two searches meet. The real rules are judged on made-up actions, with every fact undecided that the names do not
settle, and `engine/possible.lp` looks for a state of the world in which the remaining facts fit.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

from repolaw.api import unused
from repolaw.api.judging import judge
from repolaw.api.repository import Repository
from repolaw.extract.answers import Answers, Bindings
from repolaw.extract.scene import Hit
from repolaw.model import patterns, progress, samples, shipped
from repolaw.model.actions import KINDS, OWN_KIND, Action
from repolaw.model.conditions import Comparison, Constant, Lookup, Variable, lookups
from repolaw.model.errors import Place, UndecidedError
from repolaw.model.rules import Rule
from repolaw.model.values import MINUTES, now, show_date
from repolaw.repo.snapshots import Empty
from repolaw.solve import families, grounding
from repolaw.solve.possibility import is_static, witness

_MOST_NAMES = 120
_REVIEW_DAYS = 365
_RANK = {"default": 0, "defeasible": 1, "strict": 2}
_NESTED_REPEAT = r"\((?:\?:)?(?:\\?.|\[[^\]]*\])[+*](?:(?:\\?.|\[[^\]]*\])[?*])*\)[+*](?!\+)"


class Fault(NamedTuple):
    place: Place
    kind: str
    rule: str
    message: str
    witness: str = ""


class _Supposing(Answers):
    def answer(
        self, lookup: Lookup, known: Bindings, scene: object, rule: str
    ) -> tuple[list[tuple[Bindings, Hit]], UndecidedError | None]:
        pairs = zip(self.facts[lookup.fact].parameters, lookup.arguments, strict=True)
        lists_files = any(
            p.type == "path" and p.given and not (isinstance(a, Variable) and a.name in known) for p, a in pairs
        )
        if lists_files or not is_static(lookup, self.facts) or self.facts[lookup.fact].module == "caller":
            return [], UndecidedError("it depends on the moment")
        return super().answer(lookup, known, scene, rule)


class _Lint:
    def __init__(self, repository: Repository) -> None:
        self.program = repository.whole()
        self.policy = self.program.policy
        self.scene = repository.scene("check", Empty(repository.root, None))
        self.rules = [rule for rule in self.policy.rules if rule.in_force]

    def words(self, rules: Sequence[Rule]) -> tuple[list[str], list[str]]:
        """The path patterns that these rules can tell names apart by, and their other constants."""
        paths, others = [], []
        for lookup in (lookup for rule in rules for step in rule.steps for lookup in lookups(step.node)):
            texts = [
                t
                for term in lookup.arguments
                if not isinstance(term, Variable)
                for t in (term[0] if isinstance(term[0], tuple) else [term[0]])
            ]
            if group := self.policy.groups.get(lookup.fact):
                paths += [text for member in group.members for text in member.patterns]
            elif table := self.policy.tables.get(lookup.fact):
                others += [str(cell) for row in table.rows[:10] for cell in row]
            else:
                (paths if lookup.fact == "path.matches" else others).extend(map(str, texts))
        others += [text for rule in rules for step in rule.steps for text in _compared(step.node)]
        return [text for text in dict.fromkeys(paths) if text[0] != "!"], list(dict.fromkeys(others))

    def actions(self, rules: Sequence[Rule], kinds: Sequence[str]) -> tuple[list[Action], bool]:
        """Made-up actions, and whether they cover every case that matters."""
        paths, others = self.words(rules)
        names = [name for pair in combinations_with_replacement(paths, 2) for name in samples.matching(*pair)]
        plain = [
            re.sub(r"[*?]", "q", choice)
            for text in others
            if len(text) < 80 and "\\" not in text
            for choice in patterns.alternatives(text)
        ]
        named = {
            str(each.arguments[0][0])
            for rule in rules
            for step in rule.steps
            for each in lookups(step.node)
            if each.fact in ("is", "instructed")
        }
        actions, complete = [], True
        for kind in kinds:
            shape = KINDS.get(kind, OWN_KIND).target
            targets = [*names, "q.py", "q", "pkg:q", *plain] if shape == "path" else ["q", *plain]
            targets = list(
                dict.fromkeys([f"origin/{t}" for t in targets] + targets if shape == "ref" else filter(None, targets))
            )
            complete &= len(targets) <= _MOST_NAMES
            flags = sorted(named & {*KINDS[kind].flags, "allow", "never"} if kind in KINDS else named)[:5]
            files = targets[:_MOST_NAMES] if kind in ("import", "add-dependency") else [""]
            chosen = [each for size in range(len(flags) + 1) for each in combinations(flags, size)]
            actions += [
                Action(kind, *each) for each in product(targets[:_MOST_NAMES], chosen, files) if each[0] != each[2]
            ]
        opaque = (
            "matches",
            "text",
            "lower",
            "length",
            "path.name",
            "path.folder",
            "file.is_test",
            "file.language",
            "imports.standard",
        )
        subjects = [fact for rule in rules for fact, subject in rule.reads if subject in ("target", "file")]
        return actions, complete and not set(subjects) & set(opaque) and len(subjects) <= 4

    def may_bear(self, rules: Sequence[Rule], kinds: Sequence[str]) -> tuple[list[list[Action]], bool]:
        actions, complete = self.actions(rules, kinds)
        run = grounding.Pass(self.program, rules, actions, self.scene, _Supposing(self.scene))
        found = (grounding.search(run.text(["may_bear.lp"], [], engine=["input.lp"]), run) or {}).get("may", ())
        return [[run.actions[number] for id, number in sorted(found) if id == rule.id] for rule in rules], complete

    def faults(self) -> Iterator[Fault]:
        for rule in progress.through("Linting", self.rules):
            yield from self.of_text(rule)
            if rule.verb != "answer" and rule.strength != "default":
                yield from self.of_rule(rule)
        for permit, forbid in product(self.rules, repeat=2):
            if (
                (permit.verb, forbid.verb) == ("permit", "forbid")
                and not _beats(permit, forbid)
                and not _beats(forbid, permit)
            ):
                yield from self.clash(permit, forbid)
        yield from self.never_shown()

    def of_text(self, rule: Rule) -> Iterator[Fault]:
        reviewed = rule.details.get("last_reviewed")
        if reviewed and reviewed + _REVIEW_DAYS * MINUTES["d"] < now():
            yield Fault(
                rule.place, "overdue", rule.id, f"it was last reviewed on {show_date(reviewed)}, over a year ago"
            )
        for lookup in (lookup for step in rule.steps for lookup in lookups(step.node)):
            for parameter, term in zip(self.policy.facts[lookup.fact].parameters, lookup.arguments, strict=True):
                if parameter.type == "regex" and (found := re.search(_NESTED_REPEAT, str(term[0]))):
                    yield Fault(
                        rule.place, "slow-regex", rule.id, f"`{found[0]}` repeats a repeat, which can run out of time"
                    )
                if parameter.type == "pattern" and rule.verb == "permit" and not isinstance(term, Variable):
                    for text in term[0] if isinstance(term[0], tuple) else [str(term[0])]:
                        if re.fullmatch(r"[\w.-]+", text):
                            yield Fault(
                                rule.place,
                                "floating",
                                rule.id,
                                f"`{text}` permits at any depth; write `/{text}` or `**/{text}`",
                            )

    def of_rule(self, rule: Rule) -> Iterator[Fault]:
        [actions], complete = self.may_bear([rule], rule.kinds)
        if not witness(self.policy.facts, [rule.steps]):
            yield Fault(rule.place, "never-bears", rule.id, "it can never bear: its conditions contradict each other")
        elif not actions and complete:
            yield Fault(rule.place, "never-bears", rule.id, "it can never bear: no name fits all its conditions")
        elif not actions:
            yield Fault(
                rule.place, "undecided", rule.id, "no name was found that it could bear on, though there may be one"
            )
        for other in self.rules if actions else ():
            if _beats(other, rule) and other.status == "active" and set(rule.kinds) <= set(other.kinds):
                [own, others], complete = self.may_bear([rule, other], rule.kinds)
                rest = [
                    step
                    for step in other.steps
                    if not all(is_static(s.node, self.policy.facts) for s in other.steps if s.text == step.text)
                ]
                if set(own) <= set(others) and not witness(self.policy.facts, [rule.steps], [rest]):
                    said = f"it is always overruled: wherever it bears, so does `{other.id}`"
                    yield Fault(
                        rule.place,
                        "always-overruled" if complete else "undecided",
                        rule.id,
                        said + ", as far as was tried" * (not complete),
                        str(own[0]),
                    )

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
            yield Fault(permit.place, "clash", permit.id, said, f"{both[0]}{flags}{where}{caveat}")
        elif not complete:
            yield Fault(
                permit.place, "undecided", permit.id, f"no clash with `{forbid.id}` was found, though there may be one"
            )

    def never_shown(self) -> Iterator[Fault]:
        rules = {rule.id: rule for rule in self.rules if rule.verb == "warn"}
        program = [shipped.read("engine/consequences.lp"), *families.interests(self.policy), "#show hidden/2."]
        program += [line for rule in rules.values() for line in families.declarations(rule)]
        program += ["hidden(Rule, Score) :- relevance(Rule, Score), selection(HowMany, Least), Score < Least."]
        for id, score in (grounding.search("\n".join(program)) or {}).get("hidden", ()):
            least = self.policy.settings["min_relevance"]
            said = f"it can never be shown: its relevance is {score / 10_000:g}, below {least / 10_000:g}"
            yield Fault(rules[id].place, "never-shown", id, said)


def _compared(item: object) -> list[str]:
    if isinstance(item, Comparison) and isinstance(item.right, Constant):
        return [str(item.right.value)]
    return [text for part in item for text in _compared(part)] if isinstance(item, tuple) else []


def _beats(winner: Rule, loser: Rule) -> bool:
    opposed = (winner.verb, loser.verb) in (("permit", "forbid"), ("permit", "ask"), ("forbid", "permit"))
    return opposed and (_RANK[winner.strength] > _RANK[loser.strength] or loser.id in winner.overrides)


def of(repository: Repository) -> list[Fault]:
    notes = unused.notes(judge(repository.survey(repository.scene("check"))))
    idle = [
        Fault(Place(n.path, n.line), "expired" if "expired" in n.reason else "unused", n.rule, n.reason) for n in notes
    ]
    return sorted({*_Lint(repository).faults(), *idle})
