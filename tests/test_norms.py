"""Real projects' norms as rules, the page that counts them, and the cookbook."""

import re
import runpy
from collections import Counter

import pytest
from conftest import TOP, outcomes, workspace

import repolaw
from repolaw.authoring import examples

SCRIPT = runpy.run_path(str(TOP / "scripts/norms"))
RULE_FILES = sorted(path for path in (TOP / "tests/norms").glob("*/.repolaw/rules/*.yaml") if path.stem != "terms")
BREAKS = {"applied", "advised", "forbidden", "undetermined"}
KEEPS = {"silent", "permitted", "overruled"}
PROJECT_MARK = "# .repolaw/project.yaml"


def recipes():
    for section in (TOP / "docs/cookbook.md").read_text("utf-8").split("\n## ")[1:]:
        blocks = re.findall(r"(?ms)^```yaml\n(.*?)^```$", section)
        project = blocks.pop(0) if blocks[0].startswith(PROJECT_MARK) else ""
        yield from (pytest.param(block, project, id=section.partition("\n")[0]) for block in blocks)


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    # This is made before any test has its temporary HOME.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        return SCRIPT["rows"]()


def assert_examples_pass(repository):
    results = examples.run(workspace(repository))
    assert results
    assert [(each.rule, each.example.name, each.fault) for each in results if each.fault] == []
    for rule in repository.policy.rules:
        if not rule.pack and rule.verb != "permit":
            expected = {value for example in rule.examples for value in example.expect.values()}
            assert expected & BREAKS, rule.id
            assert expected & KEEPS, rule.id
            assert rule.message, rule.id
            assert rule.remedy, rule.id


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: f"{path.parts[-4]}/{path.stem}")
def test_each_rule_is_broken_and_kept_by_its_examples(repo, path):
    """One file at a time, since every example grounds the whole policy that it is judged under."""
    files = [path.parent.parent / "project.yaml", path, *path.parent.glob("terms.yaml")]
    repo.write({str(file.relative_to(path.parents[2])): file.read_bytes() for file in files})
    assert_examples_pass(repo.load())


def test_each_rule_belongs_to_a_norm_of_its_set(rows):
    for name in SCRIPT["SETS"]:
        written = {rule.id for rule in repolaw.load(TOP / "tests/norms" / name).policy.rules if not rule.pack}
        assert written == {rule.id for norm, _, own in rows if norm["set"] == name for rule in own}


def test_most_decidable_norms_are_decided(rows):
    decided = Counter(
        norm["set"] for norm, result, _ in rows if norm["class"] == "decidable" and result.startswith("decided")
    )
    assert decided["prometheus"] >= 45
    assert decided["thanos"] >= 7
    assert decided["agents"] >= 21


def test_most_triggerable_norms_are_advised(rows):
    wanted = [own for norm, _, own in rows if norm["class"] == "triggerable" and norm["set"] != "agents"]
    assert sum(any(rule.verb in ("advise", "ask") for rule in own) for own in wanted) >= 40


def test_a_norm_that_can_only_be_approximated_is_not_counted_as_exact(rows):
    assert [norm["id"] for norm, result, _ in rows if norm["approximate"] and result == "decided"] == []


def test_the_manual_has_the_counts_that_the_script_prints(rows):
    assert SCRIPT["counts"](rows) in (TOP / "docs/accuracy.md").read_text("utf-8"), "see scripts/norms"


@pytest.mark.parametrize(("rules", "project"), list(recipes()))
def test_each_recipe_passes_its_examples(repo, rules, project):
    assert_examples_pass(repo.policy(rules, project).load())


def test_text_before_reads_the_base_of_a_change_and_follows_a_rename(repo):
    repo.policy("""
        - id: was-frozen
          forbid: write
          when: ['text.before(target, "^frozen")']
    """)
    body = "".join(f"line {number}\n" for number in range(20))
    base = repo.commit({"old.txt": f"frozen\n{body}"})
    repo.commit({"fresh.txt": "frozen\n"})
    assert repo.run("check", "--base", base).returncode == 0
    repo.commit({"old.txt": None, "new.txt": body})
    assert repo.run("check", "--base", base).returncode == 1


@pytest.mark.parametrize(("value", "expected"), [("1", {"in-a-box": "applied"}), ("", {})])
def test_env_is_set_reads_the_environment_except_in_an_example(repo, monkeypatch, value, expected):
    monkeypatch.setenv("BOX", value)
    repo.policy("""
        - id: in-a-box
          forbid: repo
          when: ['env.is_set("BOX")']
          examples: [{action: repo, outcome: silent}]
    """)
    assert outcomes(repo.load().check()) == expected
    assert [result.fault for result in examples.run(repo.workspace())] == [""]
