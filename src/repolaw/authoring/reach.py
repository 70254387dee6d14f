"""`rules reach`: what each rule said about this repository, and where it is enforced."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from repolaw.authoring import fact_listing
from repolaw.evaluate.evaluation import Evaluation
from repolaw.evaluate.judging import evaluate
from repolaw.facts.context import FactContext
from repolaw.model.rules import VERBS, Policy, Rule
from repolaw.policy import stages
from repolaw.queries.check import survey
from repolaw.queries.workspace import Workspace


class Reach(NamedTuple):
    rule: str
    said: dict[str, int]
    enforced: list[str]
    state: str
    bundle: str  # the pack, for a consequence or a perception rule: those are told by the pack, and not one by one


def measure(workspace: Workspace) -> tuple[list[Reach], dict[str, int]]:
    """The reach of each rule, and how many files and rows of each fact there are."""
    policy = workspace.whole_program().policy
    context = workspace.context("check")
    said = _count_outcomes(workspace, context)
    rows = []
    for rule in policy.rules:
        is_pack_default = rule.pack and rule.strength == "default"
        if not is_pack_default:
            rows.append(_reach(policy, rule, said[rule.id]))

    sizes = {"files": len(context.snapshot.files)}
    for name, fact_rows in fact_listing.facts(workspace).items():
        sizes[name] = len(fact_rows)
    return rows, sizes


def _count_outcomes(workspace: Workspace, context: FactContext) -> defaultdict[str, Counter[str]]:
    """Each file is judged as it stands, and as if someone proposed to write, delete and read it."""
    said: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for kind in ("keep", "write", "delete", "read"):
        evaluation = evaluate(survey(workspace, context, action=kind))
        for id, outcome in _outcomes(evaluation, kind):
            label = outcome
            if kind != "keep":
                label += f" to {kind}"
            said[id][label] += 1
    return said


def _outcomes(evaluation: Evaluation, kind: str) -> Iterator[tuple[str, str]]:
    """Each rule's outcome on each action of this kind. For `keep`, every action counts, imports too."""
    for number, judged in sorted(evaluation.answer_set.judged_singly().items()):
        if kind == "keep" or evaluation.table.actions[number].kind == kind:
            yield from judged.outcomes.items()


def _reach(policy: Policy, rule: Rule, said: Counter[str]) -> Reach:
    state: str = rule.status
    if rule.needs:
        state = "inert"
    bundle = ""
    if rule.verb not in VERBS:
        bundle = rule.pack
    enforced = stages.enforced_at(rule, policy.facts)
    return Reach(rule.id, dict(said), enforced, state, bundle)
