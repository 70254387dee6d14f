"""What a report leads with, what it folds, and `check --rule`."""

import re

import pytest

from repolaw import RepolawError

CYCLES = "{use: codebase, adjust: {code-has-tests: {status: deprecated}}}"
NO_DB = "- {id: no-db, forbid: import, target: 'pkg:db', remedy: Use the store.}\n"
NO_WEB = "- {id: no-web, forbid: import, target: 'pkg:web'}\n"
ADVICE = "- {id: no-os, advise: import, target: 'pkg:os'}\n"


def headings(text):
    return re.findall(r"^(\S+)  (forbidden|advice)  ", text, re.MULTILINE)


def on_a_branch(repo, before, after):
    repo.commit(before)
    repo.git("switch", "-qc", "pr")
    repo.commit(after)


def test_failures_come_first_and_fold_and_advice_takes_a_line(repo):
    repo.policy(NO_DB + ADVICE).write(
        {f"{name}{number}.py": code for name, code in (("a", "import os"), ("z", "import db")) for number in range(8)}
    )
    said = repo.run("check").stdout
    assert headings(said) == [*((f"z{number}.py:1", "forbidden") for number in range(5)), ("a0.py:1", "advice")]
    assert "no-db: 3 more, which `--rule no-db` lists" in said
    assert "a0.py imports pkg:os (and 7 more" in said
    assert said.count("Use the store.") == 1
    assert "8 forbidden, 8 advised" in said
    assert len(headings(repo.run("check", "--all").stdout)) == 16
    assert len(repo.json("check")["rulings"]) == 16


@pytest.mark.parametrize("format", ["text", "github", "markdown"])
def test_a_new_cycle_is_one_finding_at_the_import_that_closes_it(repo, format):
    line = {f"m{number}.py": f"import m{number + 1}" for number in range(30)} | {"m30.py": ""}
    on_a_branch(repo.policy("", CYCLES), line, {"m30.py": "x = 1\nimport m0", "m2.py": "import m3\nx = 1"})
    done = repo.run("check", "--base", "main", "--format", format)
    assert done.returncode == 1
    assert done.stdout.count("is part of a cycle") == 1
    assert "the import of m0.py is part of a cycle, which now includes 30 other imports" in done.stdout
    assert len(headings(repo.run("check", "--base", "main", "--all").stdout)) == 31


def test_a_rule_that_asks_is_not_shown_as_forbidding_because_another_does(repo):
    repo.policy(NO_DB + "- {id: mind-db, ask: import, target: 'pkg:db'}").write({"a.py": "import db"})
    assert "a.py:1  undetermined  mind-db" in repo.run("check").stdout


def test_two_new_cycles_are_two_findings(repo):
    cycles = {"a.py": "import b", "b.py": "import a", "x.py": "import y", "y.py": "import x"}
    repo.policy("", CYCLES).commit()
    repo.write(cycles).git("add", "-A")
    assert [place for place, _ in headings(repo.run("check", "--staged").stdout)] == ["a.py:1", "x.py:1"]


def test_a_chain_is_told_at_its_new_link(repo):
    rule = "- {id: far, forbid: keep, target: [web/], when: ['imports.reach(target, store)']}"
    before = {f"web/{name}.py": "import glue" for name in "abc"} | {"glue.py": "", "db.py": ""}
    on_a_branch(repo.policy(rule, "groups: {store: [db.py]}"), before, {"glue.py": "\nimport db"})
    said = repo.run("check", "--base", "main").stdout
    assert headings(said) == [("glue.py:2", "forbidden")]
    assert "via web/a.py:1 → glue.py:2 → db.py" in said
    assert "2 more findings" in said


@pytest.mark.parametrize(("after", "line"), [("TODO\na\nTODO\nb\n", 1), ("a\nTODO\nb\nTODO\n", 4)])
def test_one_more_of_an_old_finding_is_shown_at_the_new_line(repo, after, line):
    repo.policy("""- {id: no-todo, forbid: keep, when: ["text.matches(target, 'TODO')"]}""")
    on_a_branch(repo, {"a.txt": "a\nTODO\nb\n"}, {"a.txt": after})
    assert headings(repo.run("check", "--base", "main").stdout)[0] == (f"a.txt:{line}", "forbidden")


def test_one_rule_can_be_asked_for_and_is_not_folded(repo):
    repo.policy(NO_DB + NO_WEB).write({f"a{number}.py": "import db" for number in range(8)})
    assert repo.run("check").returncode == 1
    assert len(headings(repo.run("check", "--rule", "no-db").stdout)) == 8
    narrowed = repo.run("check", "--rule", "no-web")
    assert narrowed.returncode == 0
    assert "8 files, 1 rule: all permitted" in narrowed.stdout
    assert repo.run("check", "--rule=no-web", "--rule=no-db").returncode == 1
    assert repo.run("check").returncode == 1


def test_a_narrowed_check_keeps_the_permits_and_is_silent_on_other_rules_exceptions(repo):
    permit = "- {id: jobs, permit: import, when: ['path.matches(file, \"jobs/\")'], overrides: [no-db]}\n"
    repo.policy(NO_DB + NO_WEB + permit, "exceptions: [{rule: no-web, file: jobs/, reason: old}]")
    report = repo.write({"jobs/a.py": "import db, web"}).load().check(rules=["no-db"])
    assert report.verdict == "permitted"
    assert report.coverage.unused == ()


@pytest.mark.parametrize("stage", [{"base": "main"}, {"staged": True}])
def test_a_change_can_be_narrowed(repo, stage):
    on_a_branch(repo.policy(NO_DB + NO_WEB), {}, {"a.py": "import db"})
    repo.write({"b.py": "import db"}).git("add", "-A")
    assert repo.load().check(rules=["no-web"], **stage).verdict == "permitted"
    assert repo.load().check(rules=["no-db"], **stage).verdict == "forbidden"


@pytest.mark.parametrize(
    ("id", "said"),
    [
        ("no-bd", "there is no rule"),
        ("layers-point-down", "is not in force"),
        ("allowed-by-default", "only permits"),
        ("generated-files", "which this check does not judge"),
    ],
)
def test_a_rule_that_could_find_nothing_is_refused(repo, id, said):
    with pytest.raises(RepolawError, match=said):
        repo.policy(NO_DB, CYCLES).write({"a.py": ""}).load().check(rules=[id])


def test_the_page_opens_with_the_rules_and_the_ledger_and_has_a_matrix_for_many_members(repo):
    files = {f"p{number}/a.py": "import p0.a" for number in range(1, 12)} | {"p0/a.py": "", "AGENTS.md": "Be <kind>."}
    page = (
        repo.policy("", "{use: codebase, groups: {context: '{name}/'}}")
        .write(files)
        .run("check", "--format", "html")
        .stdout
    )
    assert re.findall("<h2>(.*?)</h2>", page) == ["By rule", "The guides", "Imports", "Findings"]
    assert '<td>contexts-stay-apart</td><td><span class="forbidden">11 forbidden</span></td>' in page
    assert "Be &lt;kind&gt;." in page
    assert '<td class="forbidden" title="p3 → p0: 1 forbidden">1</td>' in page
    assert "<svg" not in page
