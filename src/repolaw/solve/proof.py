"""Retells a ruling in plain words, down to the facts and their lines. It decides nothing."""

from collections.abc import Iterator, Sequence
from typing import Any

from repolaw.model.conditions import AnyOf, Comparison, Count, Lookup, Node, Not, Variable, counts, fill, variables
from repolaw.model.conditions import Template as Quoted
from repolaw.model.rules import Rule
from repolaw.model.rulings import Bearing, Match, Proof, Ruling
from repolaw.model.values import Value, shown
from repolaw.solve.grounding import Pass
from repolaw.solve.reading import wording
from repolaw.solve.terms import quote

Known = dict[str, Value]
_OUTCOMES = {
    "applied": "applies",
    "overruled": "bears, but is overruled by",
    "excused": "would bear, but is excused by",
    "blocked": "stands, but its verdict does not follow",
    "undecided": "may or may not bear",
    "advised": "advises",
    "on-trial": "bears, but is under review",
}
_MOST = 5


def tracing(solved: Pass) -> list[str]:
    """ASP that shows how far each rule got with each action."""
    lines = ["#show reached/3."]
    for id in solved.rules:
        lines += [
            f"reached({quote(id)}, TheAction, {step}) :- {stage}." for step, stage in solved.program.compiled[id].stages
        ]
    return lines


def why_not(solved: Pass, reached: Sequence[list[Any]], rule: Rule) -> Proof:
    if not rule.in_force:
        waiting = f"it is inert until project.yaml declares {' and '.join(rule.needs)}"
        return Proof(f"{rule.id} did not bear: {waiting if rule.needs else 'it is deprecated'}")
    numbers = [number for number, action in enumerate(solved.actions) if action.kind in rule.kinds]
    if not numbers:
        return Proof(
            f"{rule.id} did not bear: it is about {' and '.join(rule.kinds)}, and nothing here is of that kind"
        )
    passed = dict.fromkeys(numbers, 0)
    for id, number, step in reached:
        if id == rule.id:
            passed[number] = max(passed[number], step + 1)
    found = []
    for number in sorted(numbers, key=lambda number: -passed[number])[:_MOST]:
        action, steps = solved.actions[number], rule.steps
        stopped = steps[passed[number]] if passed[number] < len(steps) else None
        held = dict.fromkeys(step.text for step in steps[: passed[number]] if not stopped or step.text != stopped.text)
        because = [Proof(f"true, or undecided: {text}") for text in held]
        because += [Proof(f"false: {stopped.text}  ({rule.place.file}:{stopped.line})")] if stopped else []
        found.append(Proof(f"{action}: {'it did not bear' if stopped else 'no condition is false'}", tuple(because)))
    more = [Proof(f"and {len(numbers) - _MOST} more, none of which got further")] * (len(numbers) > _MOST)
    return Proof(f"{rule.id}  ({rule.place})", (*found, *more))


class Teller:
    def __init__(self, solved: Pass, rules: dict[str, Rule]) -> None:
        self.solved = solved
        self.rules = rules
        self.policy = solved.program.policy
        self.scenes = {a[:5]: solved.scenes[scene] for a, scene in zip(solved.actions, solved.scene_of, strict=True)}
        self.rule = ""
        self.scene: Any = None

    def ruling(self, ruling: Ruling) -> Proof:
        worth = [
            part
            for part in ruling.parts
            if any(len(each.circle) != 1 or each.own != "permitted" for each in part.walk())
        ]
        because = [self.bearing(ruling, bearing) for bearing in ruling.circle] or [Proof("no rule bears on it")]
        because += map(self.ruling, worth)
        if plain := len(ruling.parts) - len(worth):
            because.append(
                Proof(f"{plain} of its parts {'is' if plain == 1 else 'are'} permitted, with nothing against")
            )
        itself = "" if ruling.own == ruling.verdict else f", for a part; by itself it is {ruling.own}"
        return Proof(f"{ruling.action} is {ruling.verdict}{itself}", tuple(because))

    def bearing(self, ruling: Ruling, bearing: Bearing) -> Proof:
        rule = self.rules[bearing.rule]
        self.rule, self.scene = rule.id, self.scenes[ruling.action[:5]]
        text = f"{rule.id} ({bearing.verb}) {_OUTCOMES[bearing.outcome]} {', '.join(bearing.by)}".rstrip()
        own: Known = {"target": ruling.action.target, "file": ruling.action.path, "kind": ruling.action.kind}
        because = [Proof(bearing.reason)] if bearing.reason else []
        if ruling.action.kind == "import" and rule.steps:
            because.append(
                Proof(
                    f"{ruling.action.file} imports {ruling.action.target}  ({ruling.action.file}:{ruling.action.line})"
                )
            )
        for match in (bearing.matches[:_MOST] or [None]) if bearing.outcome != "undecided" else []:
            timed = [name for name, kind in rule.shown if kind in ("date", "duration")]
            known = own | {
                name: v
                for name, v in (match.values if match else {}).items()
                if name[0].isupper() and name not in timed
            }
            for step in rule.steps:
                because += self.node(step.node, known, match, step.text) or []
        return Proof(text, tuple(dict.fromkeys(because)))

    def nodes(self, nodes: Sequence[Node], known: Known, match: Match | None) -> list[Proof] | None:
        told = [self.node(node, known, match, "") for node in nodes]
        return None if None in told else [proof for each in told for proof in each or ()]

    def node(self, node: Node, known: Known, match: Match | None, text: str) -> list[Proof] | None:
        """None if the facts show that this is not the branch that held."""
        if isinstance(node, AnyOf):
            branches = (self.nodes(branch, dict(known), match) for branch in node.branches)
            return [Proof(text or "one of the alternatives holds", tuple(next(filter(None, branches), ())))]
        if isinstance(node, Not):
            if len(node.body) == 1 and isinstance(node.body[0], Lookup):
                return [Proof(f"it is not so that {self.sentence(node.body[0], known)}")]
            return [Proof(text)] if text else []
        if isinstance(node, Comparison):
            named = ", ".join(
                f"{name} is {known[name]}" for name in sorted(variables(node)) if name in known and name[0] != "_"
            )
            counted = [
                proof for count in (*counts(node.left), *counts(node.right)) for proof in self.counted(count, known)
            ]
            return [Proof(f"{text}{f'  ({named})' if named else ''}", tuple(counted))] if text else counted
        if self.policy.facts[node.fact].scope == "the action":
            return [Proof(self.sentence(node, known))]
        rows = self.rows(node, known)
        if not rows:
            return None
        bindings, hit = next((row for row in rows if match and (row[1].path, row[1].line) == match[1:3]), rows[0])
        known |= bindings
        chain = [Proof(" → ".join(match.chain))] if match and hit.chain and match.chain else []
        return [Proof(self.sentence(node, known) + self.origin(node, known, hit), tuple(chain))]

    def rows(self, lookup: Lookup, known: Known) -> list[tuple[Known, Any]]:
        parameters = self.policy.facts[lookup.fact].parameters
        needed = [
            term
            for p, term in zip(parameters, lookup.arguments, strict=True)
            if (p.given and p.type != "path") or isinstance(term, Quoted)
        ]
        if not variables(tuple(needed)) <= set(known):
            return []
        rows, _ = self.solved.collector.answer(lookup, known, self.scene, self.rule)
        return [(bindings, hit) for bindings, hit in rows if not hit.doubts]

    def counted(self, count: Count, known: Known) -> Iterator[Proof]:
        if isinstance(first := count.body[0], Lookup) and self.policy.facts[first.fact].scope != "the action":
            rows = self.rows(first, known)
            yield from (Proof(self.sentence(first, known | bindings)) for bindings, _ in rows[: 2 * _MOST])
            yield from [Proof(f"it is not so that {self.sentence(first, known)}")] * (not rows)

    def sentence(self, lookup: Lookup, known: Known) -> str:
        fact, words = self.policy.facts[lookup.fact], {}
        for parameter, term in zip(fact.parameters, lookup.arguments, strict=True):
            if isinstance(term, Quoted):
                value: object = fill(term, [str(known.get(name, "…")) for name in term.names])
            else:
                value = known.get(term.name, "anything") if isinstance(term, Variable) else term.value
            words[parameter.name] = " or ".join(value) if isinstance(value, tuple) else shown(value, parameter.type)
        return wording(fact.says, words)

    def origin(self, lookup: Lookup, known: Known, hit: Any) -> str:
        if lookup.fact in self.policy.tables:
            return f"  ({self.policy.tables[lookup.fact].place})"
        if lookup.fact in self.policy.groups and isinstance(subject := lookup.arguments[0], Variable):
            for member in self.policy.groups[lookup.fact].members:
                if found := self.scene.view.matches(str(known[subject.name]), member.patterns):
                    return f", by the pattern {found[0]}  ({member.place})"
        return f"  ({hit.path}:{hit.line})" if hit.line and hit.path else ""
