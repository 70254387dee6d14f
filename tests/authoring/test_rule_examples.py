"""`rules test`."""

import pytest
from conftest import workspace

from repolaw.authoring import examples

RULE = "- {id: no-db, forbid: import, target: ['pkg:db'], examples: [%s]}\n"
OTHER = "- {id: no-x, forbid: write, target: [x.py]}\n"


@pytest.mark.parametrize(
    ("example", "code", "said"),
    [
        ("{action: write a.py, content: import db, verdict: forbidden}", 0, "1 passed, 0 failed"),
        ("{action: write a.py, content: '', verdict: forbidden}", 1, "rules.yaml:1  failed  no-db"),
        ("", 1, "nothing was tested"),
    ],
    ids=["passes", "fails", "no example"],
)
def test_the_command(repo, example, code, said):
    done = repo.policy(RULE % example).run("rules", "test")
    assert done.returncode == code
    assert said in done.stdout


@pytest.mark.parametrize(
    ("example", "fault"),
    [
        ("action: write a.py, content: '', verdict: forbidden", "is permitted, not forbidden; no-db was silent"),
        ("action: write x.py, content: '', verdict: permitted", "is forbidden by no-x, not permitted"),
        ("action: write x.py, content: '', verdict: forbidden", "no-db was silent, so it did not decide"),
        ("action: keep a.py, files: {a.py: import db}, outcome: excused", "no-db was applied, not excused"),
        ("action: keep real.py, verdict: forbidden", "the question is unknown"),
        ("action: wrte a.py, verdict: permitted", "write"),
        ("action: commit, facts: [pr.drft], verdict: permitted", "pr.draft"),
    ],
)
def test_a_failure_says_what_happened_instead(repo, example, fault):
    [result] = examples.run(repo.policy(RULE % f"{{{example}}}" + OTHER).write({"real.py": "import db"}).workspace())
    assert fault in result.fault


@pytest.mark.parametrize("pack", ["base", "codebase", "process"])
def test_every_rule_of_a_pack_has_examples_that_pass(repo, pack):
    repository = repo.policy(project=f"use: [{pack}]").load()
    ids = [rule.id for rule in repository.policy.rules if rule.pack == pack]
    results = [result for id in ids for result in examples.run(workspace(repository), id)]
    assert ids
    assert {result.rule for result in results} == set(ids)
    assert [(result.rule, result.example.name, result.fault) for result in results if result.fault] == []
