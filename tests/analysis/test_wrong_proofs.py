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


def test_an_order_of_conditions_that_moves_a_match_under_an_exception(repo):
    conditions = ['text.added("a.txt", "x")', 'code.matches("b.py", "eval($$$)")']
    project = "exceptions: [{rule: a, file: b.py, reason: so}]"
    old = {RULES: rule("forbid", "commit", *conditions), PROJECT: project}
    new = {RULES: rule("forbid", "commit", *reversed(conditions)), PROJECT: project}
    change = {"a.txt": "x", "b.py": "eval(1)"}
    assert verdict_of_a_merge(repo, old, {}, change) == "forbidden"
    assert verdict_of_a_merge(repo, new, {}, change) == "permitted"
    assert answer(repo, old, new) not in PROOFS


def test_an_order_of_conditions_that_moves_a_match_into_the_baseline(repo):
    conditions = ['owner("a.txt", lin)', 'code.matches("b.py", "eval($$$)")']
    baseline = "{version: 1, findings: {a: [{path: b.py}]}}"
    old = {RULES: rule("forbid", "repo", *conditions), BASELINE: baseline}
    new = {RULES: rule("forbid", "repo", *reversed(conditions)), BASELINE: baseline}
    repo.write({"CODEOWNERS": "* @lin", "a.txt": "", "b.py": "eval(1)"})
    assert verdict_of_a_check(repo, old) == "forbidden"
    assert verdict_of_a_check(repo, new) == "permitted"
    assert answer(repo, old, new) not in PROOFS


def test_a_variable_that_changes_which_finding_the_baseline_lists(repo):
    baseline = "{version: 1, findings: {a: [{}]}}"
    old = {RULES: rule("forbid", "repo", "path.exists(F)", "file.is_test(F)"), BASELINE: baseline}
    macro = "- {define: has_tests, when: ['path.exists(F)', 'file.is_test(F)']}\n"
    new = {RULES: macro + rule("forbid", "repo", "has_tests"), BASELINE: baseline}
    repo.write({"test_a.py": ""})
    assert verdict_of_a_check(repo, old) == "forbidden"
    assert verdict_of_a_check(repo, new) == "permitted"
    assert answer(repo, old, new) not in PROOFS


def test_an_order_of_conditions_that_lets_another_owner_approve(repo):
    conditions = ['text.added("a.txt", "x")', 'text.added("b.txt", "x")']
    old = {RULES: rule("ask", "commit", *conditions)}
    new = {RULES: rule("ask", "commit", *reversed(conditions))}
    base = {"CODEOWNERS": "a.txt @lin\nb.txt @sam\n"}
    change = {"a.txt": "x", "b.txt": "x"}
    assert verdict_of_a_merge(repo, old, base, change, "sam") == "undetermined"
    assert verdict_of_a_merge(repo, new, base, change, "sam") == "permitted"
    assert answer(repo, old, new) not in PROOFS


def test_owners_that_are_read_from_after_the_change(repo):
    unowned = ["not owner(target, _)"]
    on_reads = rule("forbid", "read", *unowned, id="b", target=["*.py"])
    old = {RULES: rule("forbid", ["keep", "read"], *unowned, target=["*.py"])}
    new = {RULES: rule("forbid", "keep", *unowned, target=["*.py"]) + on_reads}
    base = {"CODEOWNERS": "CODEOWNERS @lin\n"}
    change = {"CODEOWNERS": "* @lin\n", "a.py": ""}
    assert verdict_of_a_merge(repo, old, base, change) == "forbidden"
    assert verdict_of_a_merge(repo, new, base, change) == "permitted"
    assert answer(repo, old, new) not in PROOFS


def test_advice_that_named_an_ignored_file_for_a_rule_with_other_patterns(repo):
    kept = rule("forbid", "delete", 'path.matches(target, "data/") or path.name(target) == "keep.db"')
    old = {RULES: kept + "- {id: b, advise: read, target: ['*.db']}"}
    new = {RULES: kept}
    repo.commit({".gitignore": "build/\n"})
    repo.write({"build/keep.db": "x"})
    assert repo.write(old).load().why("shell", "rm -r build").verdict == "forbidden"
    assert repo.write(new).load().why("shell", "rm -r build").verdict == "permitted"
    assert answer(repo, old, new) not in PROOFS
