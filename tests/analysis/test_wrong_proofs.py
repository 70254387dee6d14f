"""Pairs of policies whose formulas are alike, though one case really fares better under the second."""

import json

from repolaw.queries.comparing import compare

RULES = ".repolaw/rules/rules.yaml"
PROJECT = ".repolaw/project.yaml"
BASELINE = ".repolaw/baseline.yaml"
PROOFS = ("same", "stricter")


def rule(verb, kind, *conditions, **keys):
    return f"- {json.dumps({'id': 'a', verb: kind, 'when': conditions} | keys)}\n"


def answer(repo, old, new):
    workspace = repo.workspace()
    sides = [workspace.under({path: text.encode() for path, text in side.items()}) for side in (old, new)]
    return compare(*sides).answer


def verdict_of_a_check(repo, policy):
    return repo.write(policy).load().check().verdict


def verdict_of_a_merge(repo, policy, base, change, approver=None):
    """Of one commit, on a base that has this policy."""
    start = repo.commit({**base, **policy})
    tip = repo.commit(change)
    reviews = []
    if approver:
        reviews.append({"author": {"login": approver}, "state": "APPROVED", "commit": {"oid": tip}})
    pr = repo.root.parent / "pr.json"
    pr.write_text(json.dumps({"author": {"login": "ada"}, "headRefOid": tip, "reviews": reviews}))
    verdict = repo.load().check(base=start, pr=pr).verdict
    repo.git("reset", "-q", "--hard", start)
    return verdict


def test_ignoring_a_file_that_a_chain_passes_through(repo):
    rules = rule("forbid", "keep", "imports.reach(target, db)", target=["app/"])
    old = {RULES: rules, PROJECT: "{groups: {db: db/}}"}
    new = {RULES: rules, PROJECT: "{groups: {db: db/}, ignore: [old/]}"}
    repo.write({"app/a.py": "import old.b", "old/b.py": b"\0\0\xff import (", "db/c.py": ""})
    assert verdict_of_a_check(repo, old) != "permitted"
    assert verdict_of_a_check(repo, new) == "permitted"
    assert answer(repo, old, new) not in PROOFS
