"""What `why` says would permit an action, and that it does."""

import json
import re
import shlex

import pytest

NO_DB = "- {id: no-db, forbid: import, target: 'pkg:db'}"
TEAM = "tables: {member: [[core, ada], [core, lin], [core, sam], [docs, kim]]}"
TWO_OF_CORE = "- {id: two, forbid: merge, when: ['count(W where pr.approved_by(W) and member(core, W)) < 2']}"


def ways(repo, *question, **options):
    return [" & ".join(way) for way in repo.load().why(*question, **options).ways_out]


def test_dropping_the_import_comes_first_and_permits(repo):
    repo.policy(NO_DB).write({"a.py": "import os\nimport db"})
    assert ways(repo, "write", "a.py")[0] == "drop the import of pkg:db at a.py:2"
    report = repo.load().why("write", "a.py", content="import os")
    assert report.verdict == "permitted"
    assert report.ways_out == ()


@pytest.mark.parametrize(
    ("rules", "question"),
    [
        (NO_DB, ("write", "a b.py")),
        ("- {id: a, forbid: push, when: [is(forced)]}", ("shell", "git push --force origin main")),
        ("- {id: a, ask: add-dependency}", ("add-dependency", "pkg:rich")),
    ],
)
def test_the_instruction_permits(repo, rules, question):
    repo.policy(rules).commit({"a b.py": "import db"})
    [command] = re.findall("`repolaw (instruct .*?)`", "\n".join(ways(repo, *question)))
    assert repo.run(*shlex.split(command)).returncode == 0
    assert repo.load().why(*question).verdict == "permitted"


@pytest.mark.parametrize("path", ["a.py", "app/[id]/a.py"])
def test_the_exception_permits(repo, path):
    repo.policy(NO_DB).write({path: "import db"})
    [exception] = re.findall(r"add (\{.*\}) to", ways(repo, "write", path)[-1])
    assert repo.policy(NO_DB, f"exceptions: [{exception}]").load().why("write", path).verdict == "permitted"


def test_each_way_is_of_one_kind(example):
    found = example.load().why("write", "internal/billing/domain.go").ways_out
    assert [[step.split()[0] for step in way] for way in found] == [["drop", "drop"], ["have"], ["add", "add"]]


def test_nothing_lifts_a_strict_rule(repo):
    repo.policy("- {id: a, forbid: write, target: a.env, strength: strict}\n" + NO_DB[:-1] + ", strength: strict}")
    assert ways(repo.write({"a.env": "", "a.py": "import db"}), "write", "a.env") == []
    assert ways(repo, "write", "a.py") == ["drop the import of pkg:db at a.py:1"]


def test_a_never_is_revoked(repo):
    repo.write({"a.py": ""}).run("instruct", "never", "write", "a.py")
    [way] = ways(repo, "write", "a.py")
    repo.run(*way.split("`")[1].split()[1:])
    assert repo.load().why("write", "a.py").verdict == "permitted"


@pytest.mark.parametrize(
    ("rules", "project", "given", "whom", "more"),
    [
        (TWO_OF_CORE, TEAM, ["ada"], "lin or sam", ["sam"]),
        (TWO_OF_CORE, TEAM, [], "ada, and lin or sam", ["ada", "sam"]),
        ("", "{use: process, tables: {required_approvals: 2}}", ["ada"], "1 more person", ["zoe"]),
        ("", "{use: process, groups: {owner_approval: api/}}", [], "kim", ["kim"]),
        ("- {id: a, ask: write, target: api/}", "", [], "kim", ["kim"]),
    ],
)
def test_approvals_from_named_people(repo, tmp_path, rules, project, given, whom, more):
    repo.policy(rules, project).commit({"CODEOWNERS": "/api/ @kim"})
    repo.git("switch", "-qc", "topic")
    head = repo.commit({"api/a.txt": ""})

    def request(people):
        reviews = [{"author": {"login": who}, "state": "APPROVED", "commit": {"oid": head}} for who in people]
        (tmp_path / "pr.json").write_text(
            json.dumps({"author": {"login": "bob"}, "headRefOid": head, "reviews": reviews})
        )
        return tmp_path / "pr.json"

    assert f"get an approval from {whom}" in ways(repo, "merge", "main", pr=request(given))
    assert repo.load().why("merge", "main", pr=request(given + more)).verdict == "permitted"
