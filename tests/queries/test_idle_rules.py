"""A rule that has stopped checking anything is named, wherever it is run."""

import os

RULE = "- {id: no-print, like: banned-call, with: {calls: [print], in: [src/]}}\n"
IDLE = "the pattern `src/` matches no file"


def renamed(repo):
    repo.policy(RULE).commit({"src/a.py": "x = 1\n"})
    repo.git("switch", "-qc", "topic")
    repo.git("mv", "src", "lib")


def test_a_change_that_moves_a_rule_s_files_away(repo):
    renamed(repo)
    assert IDLE in repo.run("check", "--staged").stdout
    repo.commit()
    assert IDLE in repo.run("check", "--base", "main").stdout
    assert IDLE in repo.run("check", ".").stdout
    assert IDLE in repo.run("check", "--rule", "no-print").stdout


def test_a_change_that_moves_the_pattern_too(repo):
    renamed(repo)
    repo.policy(RULE.replace("src/", "lib/")).commit()
    assert "unused" not in repo.run("check", "--base", "main").stdout


def test_the_gate_names_only_the_patterns_that_the_change_leaves_idle(repo):
    repo.policy(RULE).commit({"lib/a.py": ""})
    repo.git("switch", "-qc", "topic")
    repo.policy(RULE + RULE.replace("no-print", "other").replace("src/", "libb/")).commit()
    said = repo.run("check", "--base", "main").stdout
    assert "the pattern `libb/` matches no file" in said
    assert IDLE not in said


def test_a_rule_for_agents_cannot_be_chosen_for_the_gate(repo):
    repo.policy("- {id: by-hand, like: never-edit, with: {paths: [gen/]}}").commit({"gen/a": ""})
    repo.git("switch", "-qc", "topic")
    repo.commit({"gen/a": "b"})
    done = repo.run("check", "--base", "main", "--rule", "by-hand")
    assert done.returncode == 2
    assert "nothing would be checked" in done.stderr


def test_one_owner_s_findings_in_a_range_of_pre_commit_s(repo):
    repo.policy(RULE).commit({"CODEOWNERS": "/src/a.py @ada\n/src/b.py @lin\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit({"src/a.py": "", "src/b.py": "print(1)\n"})
    variables = os.environ | {"PRE_COMMIT": "1", "PRE_COMMIT_FROM_REF": "main", "PRE_COMMIT_TO_REF": "HEAD"}
    assert repo.run("check", "--staged", "--owner", "ada", env=variables).returncode == 0
    assert repo.run("check", "--staged", "--owner", "lin", env=variables).returncode == 1
