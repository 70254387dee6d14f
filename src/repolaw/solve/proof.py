"""Retells a ruling in plain words, down to the facts and their lines. It decides nothing."""

from collections.abc import Iterator, Sequence

from repolaw.facts.context import FactContext
from repolaw.facts.fitting import Bindings
from repolaw.facts.rows import Hit
from repolaw.model.actions import Action
from repolaw.model.conditions import (
    AnyOf,
    Comparison,
    Count,
    Lookup,
    Node,
    Not,
    Template,
    Term,
    Variable,
    counts,
    fill,
    variables,
)
from repolaw.model.rules import Rule
from repolaw.model.rulings import Bearing, Match, Outcome, Proof, Ruling
from repolaw.model.values import fill_placeholders, shown
from repolaw.solve import terms
from repolaw.solve.answer_set import AnswerSet
from repolaw.solve.evidence import Evidence
from repolaw.solve.steps import ACTION

_OUTCOMES: dict[Outcome, str] = {
    "applied": "applies",
    "overruled": "matches, but is overruled by",
    "excused": "matches, but is excused by",
    "blocked": "matches, but another rule or a missing fact prevents its verdict",
    "undecided": "may or may not match",
    "advised": "advises",
    "on-trial": "matches, but is under review",
}
_MOST = 5


def tracing(evidence: Evidence) -> Iterator[str]:
    """ASP that shows how many of its steps each rule passed with each action."""
    yield terms.show("passed", 3)
    for id in evidence.rules:
        for steps, literal in enumerate(evidence.program.compiled[id].passed, 1):
            yield terms.rule(terms.atom("passed", id, ACTION, steps), terms.Term(literal))


def why_not(rule: Rule, answer_set: AnswerSet) -> Proof:
    """For an answer set that was traced."""
    actions = answer_set.table.actions
    passed = {number: 0 for number, action in enumerate(actions) if action.kind in rule.kinds}
    if reason := _why_not_tried(rule, has_actions=bool(passed)):
        return Proof(f"{rule.id} did not match: {reason}")
    for id, number, steps in answer_set.rows("passed"):
        if id == rule.id:
            passed[number] = max(passed[number], steps)
    furthest = sorted(passed, key=lambda number: -passed[number])
    because = [_how_far(rule, actions[number], passed[number]) for number in furthest[:_MOST]]
    if len(furthest) > _MOST:
        because.append(Proof(f"and {len(furthest) - _MOST} more, none of which got further"))
    return Proof(f"{rule.id}  ({rule.place})", tuple(because))


def _why_not_tried(rule: Rule, *, has_actions: bool) -> str:
    if rule.needs:
        return f"it is inactive until project.yaml declares {' and '.join(rule.needs)}"
    if not rule.in_force:
        return "it is deprecated"
    if not has_actions:
        return f"it is about {' and '.join(rule.kinds)}, and nothing here is of that kind"
    return ""


def _how_far(rule: Rule, action: Action, passed: int) -> Proof:
    held = {step.text: Proof(f"true, or undecided: {step.text}") for step in rule.steps[:passed]}
    if passed == len(rule.steps):
        return Proof(f"{action}: no condition is false", tuple(held.values()))
    stopped = rule.steps[passed]
    held.pop(stopped.text, None)  # one condition may be several steps
    false = Proof(f"false: {stopped.text}  ({rule.place.file}:{stopped.line})")
    return Proof(f"{action}: it did not match", (*held.values(), false))


def prove(ruling: Ruling, evidence: Evidence, rules: dict[str, Rule]) -> Proof:
    table = evidence.table
    contexts = {table.actions[number]: table.context(number) for number in table.numbers}

    def of_ruling(ruling: Ruling) -> Proof:
        because = []
        for bearing in ruling.circle:
            prover = _Prover(evidence, rules[bearing.rule], contexts[ruling.action], ruling.action)
            because.append(prover.bearing(bearing))
        because = because or [Proof("no rule matches it")]
        notable = [part for part in ruling.parts if not _is_plainly_permitted(part)]
        because += map(of_ruling, notable)
        if plain := len(ruling.parts) - len(notable):
            verb = "is" if plain == 1 else "are"
            because.append(Proof(f"{plain} of its parts {verb} permitted, with no objection"))
        text = f"{ruling.action} is {ruling.verdict}"
        if ruling.own != ruling.verdict:
            text += f" because of one of its parts; by itself it is {ruling.own}"
        return Proof(text, tuple(because))

    return of_ruling(ruling)


def _is_plainly_permitted(ruling: Ruling) -> bool:
    return all(len(each.circle) == 1 and each.own == "permitted" for each in ruling.walk())


class _Prover:
    """Goes through one rule's conditions again. `known` gains each variable as a fact binds it."""

    def __init__(self, evidence: Evidence, rule: Rule, context: FactContext, action: Action) -> None:
        self.answers = evidence.answers
        self.policy = evidence.program.policy
        self.rule = rule
        self.context = context
        self.action = action

    def bearing(self, bearing: Bearing) -> Proof:
        action = self.action
        because = []
        if bearing.reason:
            because.append(Proof(bearing.reason))
        if action.kind == "import" and self.rule.steps:
            because.append(Proof(f"{action.file} imports {action.imported}  ({action.file}:{action.line})"))
        if bearing.outcome != "undecided":
            for match in bearing.matches[:_MOST] or [None]:
                known = self._known_from(action, match)
                for step in self.rule.steps:
                    because += self._node(step.node, known, match, step.text) or []
        text = f"{bearing.rule} ({bearing.verb}) {_OUTCOMES[bearing.outcome]} {', '.join(bearing.by)}"
        return Proof(text.rstrip(), tuple(dict.fromkeys(because)))

    def _known_from(self, action: Action, match: Match | None) -> Bindings:
        """A match holds dates and durations as words, so those are looked up again."""
        known: Bindings = {"target": action.target, "file": action.path, "kind": action.kind}
        if match:
            for name, type in self.rule.shown:
                if name[0].isupper() and type not in ("date", "duration"):
                    known[name] = match.values[name]
        return known

    def _nodes(self, nodes: Sequence[Node], known: Bindings, match: Match | None) -> list[Proof] | None:
        proofs = []
        for node in nodes:
            more = self._node(node, known, match, "")
            if more is None:
                return None
            proofs += more
        return proofs

    def _node(self, node: Node, known: Bindings, match: Match | None, text: str) -> list[Proof] | None:
        """None if the facts show that this is not the branch that held. `text` is empty inside another condition."""
        if isinstance(node, Lookup):
            return self._lookup(node, known, match)
        if isinstance(node, Comparison):
            return self._comparison(node, known, text)
        if isinstance(node, AnyOf):
            branches = (self._nodes(branch, dict(known), match) for branch in node.branches)
            return [Proof(text or "one of the alternatives holds", tuple(next(filter(None, branches), ())))]
        return self._negation(node, known, text)

    def _negation(self, node: Not, known: Bindings, text: str) -> list[Proof]:
        if len(node.body) == 1 and isinstance(node.body[0], Lookup):
            return [self._denial(node.body[0], known)]
        if text:
            return [Proof(text)]
        return []

    def _denial(self, lookup: Lookup, known: Bindings) -> Proof:
        return Proof(f"it is not true that {self._sentence(lookup, known)}")

    def _comparison(self, node: Comparison, known: Bindings, text: str) -> list[Proof]:
        counted = []
        for count in (*counts(node.left), *counts(node.right)):
            counted += self._counted(count, known)
        if not text:
            return counted
        names = [name for name in sorted(variables(node)) if name in known and not name.startswith("_")]
        if names:
            text += "  (" + ", ".join(f"{name} is {known[name]}" for name in names) + ")"
        return [Proof(text, tuple(counted))]

    def _counted(self, count: Count, known: Bindings) -> list[Proof]:
        first = count.body[0]
        if not isinstance(first, Lookup) or self.policy.facts[first.fact].reads == "action":
            return []
        rows = self._rows(first, known)[: 2 * _MOST]
        return [Proof(self._sentence(first, known | bindings)) for bindings, _ in rows] or [self._denial(first, known)]

    def _lookup(self, lookup: Lookup, known: Bindings, match: Match | None) -> list[Proof] | None:
        if self.policy.facts[lookup.fact].reads == "action":
            return [Proof(self._sentence(lookup, known))]
        rows = self._rows(lookup, known)
        if not rows:
            return None
        bindings, hit = _row_at(rows, match)
        known |= bindings
        text = self._sentence(lookup, known) + self._origin(lookup, known, hit)
        if match and hit.chain and match.chain:
            return [Proof(text, (Proof(" → ".join(match.chain)),))]
        return [Proof(text)]

    def _rows(self, lookup: Lookup, known: Bindings) -> list[tuple[Bindings, Hit]]:
        for parameter, term in zip(self.policy.facts[lookup.fact].parameters, lookup.arguments, strict=True):
            is_needed = isinstance(term, Template) or (parameter.given and parameter.type != "path")
            if is_needed and not variables(term) <= known.keys():
                return []
        answer = self.answers.answer(lookup, known, self.context, self.rule, self.action)
        return [(bindings, hit) for bindings, hit in answer.matches if not hit.doubts]

    def _sentence(self, lookup: Lookup, known: Bindings) -> str:
        fact = self.policy.facts[lookup.fact]
        words = {}
        for parameter, term in zip(fact.parameters, lookup.arguments, strict=True):
            words[parameter.name] = shown(_spelt(term, known), parameter.type)
        return fill_placeholders(fact.says, words)

    def _origin(self, lookup: Lookup, known: Bindings, hit: Hit) -> str:
        if lookup.fact in self.policy.tables:
            return f"  ({self.policy.tables[lookup.fact].place})"
        if lookup.fact in self.policy.groups and isinstance(subject := lookup.arguments[0], Variable):
            full_names = self.action.full_names if subject.name == "target" else ()
            for member in self.policy.groups[lookup.fact].members:
                if found := self.context.view.matches(str(known[subject.name]), member.patterns, full_names):
                    pattern, _ = found
                    return f", by the pattern {pattern}  ({member.place})"
        if hit.line and hit.path:
            return f"  ({hit.path}:{hit.line})"
        return ""


def _row_at(rows: list[tuple[Bindings, Hit]], match: Match | None) -> tuple[Bindings, Hit]:
    """The row at the match's place, or else the first."""
    for bindings, hit in rows:
        if match and hit.path == match.path and hit.line == match.line:
            return bindings, hit
    return rows[0]


def _spelt(term: Term, known: Bindings) -> object:
    if isinstance(term, Template):
        return fill(term, [str(known.get(name, "…")) for name in term.names])
    if isinstance(term, Variable):
        return known.get(term.name, "anything")
    if isinstance(term.value, tuple):
        return " or ".join(term.value)
    return term.value
