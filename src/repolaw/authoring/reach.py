"""`rules reach`: what each rule said about this repository, and where it is enforced."""

from collections import Counter
from typing import NamedTuple

from repolaw.api.repository import Repository
from repolaw.authoring import census
from repolaw.evaluate.judging import judge
from repolaw.model.rules import VERBS
from repolaw.policy import stages


class Reach(NamedTuple):
    rule: str
    said: dict[str, int]
    enforced: list[str]
    state: str
    bundle: str  # the pack, for a consequence or a perception rule: those are told by the pack, and not one by one


def of(repository: Repository) -> tuple[list[Reach], dict[str, int]]:
    """Each file is judged as it stands, and as if someone proposed to write, delete and read it."""
    policy, scene = repository.whole().policy, repository.scene("check")
    said: dict[str, Counter[str]] = {}
    for action in ("keep", "write", "delete", "read"):
        solved = judge(repository.survey(scene, action=action))
        for number, outcomes in solved.reading.outcomes.items():
            if isinstance(number, int) and (action == "keep" or solved.run.actions[number].kind == action):
                for id, [outcome] in outcomes.items():
                    said.setdefault(id, Counter())[
                        outcome.replace("_", "-") + f" to {action}" * (action != "keep")
                    ] += 1
    rows = [
        Reach(
            rule.id,
            dict(said.get(rule.id, {})),
            stages.enforced_at(rule, policy.facts),
            "inert" if rule.needs else rule.status,
            rule.pack * (rule.verb not in VERBS),
        )
        for rule in policy.rules
        if not (rule.pack and rule.strength == "default")
    ]
    return rows, {"files": len(scene.snapshot.files)} | {
        name: len(each) for name, each in census.facts(repository).items()
    }
