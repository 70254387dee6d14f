"""The engine against the published cases, and against a brute-force reading of the semantics."""

import itertools
import json
import random

import pytest
from conftest import CASES, outcomes

from repolaw.actions.tree import ActionTree
from repolaw.evaluate.judging import judge
from repolaw.model.actions import Action

CONDITIONS = {"yes": "now > 2001-01-01", "no": "now < 2001-01-01", "undecided": "actor == ada"}
RANK = {"default": 0, "defeasible": 1, "strict": 2}


def judge_all(repo, cases):
    """Each case gets a kind of action of its own, so that no other rule is loaded for it."""
    rules = [
        {
            "id": f"{rule['id']}-{number}",
            rule["verb"]: f"case{number}",
            "strength": rule["strength"],
            "when": [CONDITIONS[rule["bears"]]],
            "overrides": [f"{other}-{number}" for other in rule["overrides"]],
        }
        for number, case in enumerate(cases)
        for rule in case
    ]
    kinds = [f"case{number}" for number in range(len(cases))]
    workspace = repo.policy(json.dumps(rules), json.dumps({"actions": kinds})).workspace()
    request = workspace.request([ActionTree(Action(kind, "x")) for kind in kinds], workspace.context("why"))
    return judge(request, everything=True).rulings


def test_the_published_cases_give_their_verdicts(repo):
    cases = [json.loads(line) for line in (CASES / "verdicts.jsonl").read_text().splitlines()]
    rulings = judge_all(repo, [case["rules"] for case in cases])
    assert len(cases) == 200
    assert [ruling.verdict for ruling in rulings] == [case["verdict"] for case in cases]


def beats(winner, loser):
    opposed = (winner["verb"] == "permit") != (loser["verb"] == "permit") and winner["verb"] != "ask"
    return opposed and (RANK[winner["strength"]] > RANK[loser["strength"]] or loser["id"] in winner["overrides"])


def standing(bearing):
    return {rule["verb"] for rule in bearing if not any(beats(other, rule) for other in bearing)}


def verdict_of(bearing):
    verbs = standing(bearing)
    if "forbid" in verbs and "permit" not in verbs:
        return "forbidden"
    return "permitted" if verbs == {"permit"} else "undetermined"


def by_brute_force(rules):
    sure = [rule for rule in rules if rule["bears"] == "yes"]
    unsure = [rule for rule in rules if rule["bears"] == "undecided"]
    ways = [chosen for size in range(len(unsure) + 1) for chosen in itertools.combinations(unsure, size)]
    verdicts = {verdict_of([*sure, *chosen]) for chosen in ways}
    verbs = standing(sure)
    cause = "conflict" if {"permit", "forbid"} <= verbs else "question" if "ask" in verbs else "gap"
    follows = {"permit": ["permitted"], "forbid": ["forbidden"], "ask": ["undetermined"]}
    circle = {rule["id"]: "undecided" for rule in unsure}
    for rule in sure:
        stands = "applied" if verdict_of(sure) in follows[rule["verb"]] else "blocked"
        circle[rule["id"]] = "overruled" if any(beats(other, rule) for other in sure) else stands
    if len(verdicts) > 1:
        return "undetermined", "missing-fact", circle
    return *verdicts, cause if "undetermined" in verdicts else None, circle


def random_rules(chance):
    rules = []
    for number in range(chance.randint(0, 7)):
        verb = chance.choice(["permit", "forbid", "ask"])
        special = {"permit": "default", "forbid": "strict"}.get(verb, "defeasible")
        strength = special if chance.random() < 0.2 else "defeasible"
        rivals = [r for r in rules if r["strength"] == "defeasible" and (r["verb"] == "permit") != (verb == "permit")]
        overrides = [r["id"] for r in rivals if verb != "ask" and strength == "defeasible" and chance.random() < 0.6]
        bears = chance.choice(["yes", "yes", "no", "undecided"])
        rules.append({"id": f"r{number}", "verb": verb, "strength": strength, "bears": bears, "overrides": overrides})
    return rules


def test_verdict_cause_and_circle_agree_with_brute_force(repo):
    chance = random.Random(1)
    cases = [random_rules(chance) for _ in range(300)]
    for case, ruling in zip(cases, judge_all(repo, cases), strict=True):
        circle = {bearing.rule.split("-")[0]: bearing.outcome for bearing in ruling.circle}
        assert (ruling.verdict, ruling.cause, circle) == by_brute_force(case), case


def test_a_verdict_is_the_worst_of_its_parts(repo):
    repo.policy("""
        - {id: no-os, forbid: import, target: "pkg:os"}
        - {id: ask-sys, ask: import, target: "pkg:sys"}
    """).write({"both.py": "import os, sys", "one.py": "import sys", "none.py": "import re"})
    rulings = {name: repo.load().why("write", f"{name}.py").rulings[0] for name in ("both", "one", "none")}
    assert [(r.verdict, r.own, r.cause) for r in rulings.values()] == [
        ("forbidden", "permitted", None),
        ("undetermined", "permitted", "question"),
        ("permitted", "permitted", None),
    ]


def test_an_exception_for_one_import_does_not_cover_another(repo):
    exception = "exceptions: [{rule: no-pkg, file: a.py, target: 'pkg:os', reason: old}]"
    repo.policy("{id: no-pkg, forbid: import, target: ['pkg:os', 'pkg:sys']}", exception)
    [keep] = repo.write({"a.py": "import os\nimport sys"}).load().check().rulings
    assert [(part.action.target, part.verdict) for part in keep.parts] == [
        ("pkg:os", "permitted"),
        ("pkg:sys", "forbidden"),
    ]


@pytest.mark.parametrize(("until", "outcome"), [("2999-01-01", "excused"), ("2001-01-01", "applied")])
def test_an_exception_holds_until_its_date(repo, until, outcome):
    repo.policy("{id: r, forbid: keep}", f"exceptions: [{{rule: r, reason: soon, until: {until}}}]").write({"a": ""})
    assert outcomes(repo.load().check()) == {"r": outcome}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("advise: keep", {"r": "advised"}),
        ("forbid: keep, status: under_review", {"r": "on-trial"}),
        ("advise: keep, status: under_review", {"r": "on-trial"}),
        ("forbid: keep, status: deprecated", {}),
        ("advise: keep, when: actor == ada", {"r": "undecided"}),
    ],
)
def test_some_rules_decide_nothing(repo, rule, expected):
    report = repo.policy(f"{{id: r, {rule}}}").write({"a": ""}).load().check()
    assert report.verdict == "permitted"
    assert outcomes(report) == expected


def test_a_kind_of_the_teams_own_has_no_default(repo):
    [ruling] = repo.policy("", "actions: [refund]").load().why("refund", "order-1").rulings
    assert ruling.verdict == "undetermined"
    assert ruling.cause == "gap"
