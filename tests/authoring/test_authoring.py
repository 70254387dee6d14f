"""`rules reach`, `rules replay`, `graph`, the HTML page and the editors' schema."""

import json
import re
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml
from conftest import TOP

from repolaw.authoring import pictures, reach, replay
from repolaw.model.errors import RepolawError
from repolaw.policy.schema import schema
from repolaw.report import graph
from repolaw.report import reach as reach_layout

NO_DB = "- {id: no-db, forbid: import, target: 'pkg:db'}\n"
NO_WEB = "- {id: no-web, forbid: import, target: 'pkg:web'}\n"
SCRIPT = '<img src=x onerror="alert(1)"><script>alert(1)<'


def test_reach_says_what_each_rule_said_and_where_it_is_enforced(example):
    rules, census = reach.measure(example.workspace())
    by_id = {each.rule: (each.said, each.enforced) for each in rules}
    assert by_id["contexts-stay-apart"] == ({"applied": 1, "excused": 1}, ["check", "commit", "CI", "agent"])
    assert by_id["generated-files"] == ({"applied to write": 1}, ["agent"])
    assert by_id["approved-dependencies"] == ({}, ["commit", "CI", "agent"])
    assert census["file.generated"] == 1
    assert "matched nothing, enforced at commit CI agent: approved-dependencies\n" in reach_layout.render(rules, census)


def test_reach_names_rules_that_only_ci_enforces_and_inert_ones(repo):
    said = repo.policy("", "{use: process, tables: {required_approvals: 1}}").run("rules", "reach").stdout
    assert "enforced at CI: required-approvals\n" in said
    assert "inactive: protected-branches" in said


@pytest.fixture
def past(repo):
    repo.policy(NO_DB).commit()
    for name in ("db", "os", "web"):
        repo.commit({f"uses_{name}.py": f"import {name}"}, name)
    return repo.policy(NO_DB + NO_WEB)


def test_replay_blames_the_commit_that_brought_a_finding(past):
    total, found = replay.replay(past.workspace(), "HEAD", None)
    assert total == 4
    assert sorted((r.subject, r.rules) for r in found) == [("db", ["no-db"]), ("web", ["no-web"])]


def test_replay_shows_each_finding_at_its_line(past):
    assert "  uses_db.py:1  forbidden  no-db  uses_db.py imports pkg:db\n" in past.run("rules", "replay", "HEAD").stdout
    commits = past.json("rules", "replay", "HEAD")["commits"]
    assert sorted((each["path"], each["line"]) for commit in commits for each in commit["findings"]) == [
        ("uses_db.py", 1),
        ("uses_web.py", 1),
    ]


@pytest.mark.parametrize("soft", ["advise: import", "status: under_review, forbid: import"])
def test_replay_shows_what_a_rule_that_stops_nothing_found(past, soft):
    past.policy(NO_DB.replace("forbid: import", soft))
    said = past.run("rules", "replay", "HEAD").stdout
    assert "  uses_db.py:1  " in said
    assert "0 of 4 commits would have been stopped" in said
    assert past.json("rules", "replay", "HEAD")["commits"] == []


def test_replay_marks_a_commit_that_is_older_than_the_sentence(past):
    past.commit({"AGENTS.md": "No db.", "again.py": "import db"}, "again")
    past.policy(NO_DB.replace("}", ", source: {file: AGENTS.md, quote: No db.}}"))
    _, found = replay.replay(past.workspace(), "HEAD", None)
    assert sorted((each.subject, each.later_rules) for each in found) == [("again", []), ("db", ["no-db"])]


def test_replay_against_shows_only_what_differs(past):
    said = past.run("rules", "replay", "HEAD~3..HEAD", "--against", "HEAD").stdout
    assert re.findall(r"(\w+ → \w+) +(\S+) +(\w+)", said) == [("permitted → forbidden", "no-web", "web")]
    assert said.endswith("1 of 3 commits differ from HEAD's policy.\n")


@pytest.mark.parametrize(("revisions", "against"), [("nope..HEAD", None), ("HEAD..HEAD", None), ("HEAD", "nope")])
def test_replay_of_nothing_is_an_error(past, revisions, against):
    with pytest.raises(RepolawError, match=re.escape(f"`{against or revisions}`")):
        replay.replay(past.workspace(), revisions, against)


@pytest.mark.parametrize(
    ("render", "marked"),
    [
        (graph.mermaid, "n0_2 ==>|1 forbidden| n0_1"),
        (graph.dot, 'n1_0 -> n1_1 [label="1 of 2 forbidden"'),
        (graph.svg, "<title>domain → storage: 1 forbidden</title>"),
    ],
)
def test_graph_marks_the_forbidden_edges(example, render, marked):
    assert marked in render(pictures.draw(example.workspace()))


def test_graph_of_one_group_as_json(example):
    [group] = example.json("graph", "context")["groups"]
    assert group["edges"] == [
        {"source": "billing", "target": "shipping", "imports": 2, "state": "forbidden", "marked": 1}
    ]


def test_the_picture_in_the_docs_is_current(example):
    assert graph.svg(pictures.draw(example.workspace())) == (TOP / "docs/example.svg").read_text()


def test_graph_of_a_misspelt_group(example):
    with pytest.raises(RepolawError, match="did you mean `layer`"):
        pictures.draw(example.workspace(), "layr")


def test_graph_follows_an_order_of_any_name_and_draws_a_chain(repo):
    rule = "- {id: a, forbid: keep, when: ['tier(target, low)', 'imports.reach(target, tier, top)']}"
    repo.policy(rule, "{groups: {tier: {low: /low.py, top: /top.py}}, orders: {over: [top, low]}}")
    [picture] = pictures.draw(repo.write({"low.py": "import glue", "glue.py": "import top", "top.py": ""}).workspace())
    assert picture.members == ["top", "low"]
    assert "n0_1 ==>|forbidden chain| n0_0" in graph.mermaid([picture])


def test_a_name_like_a_script_tag_stays_text(repo):
    repo.policy(NO_DB, "groups: {context: ['app/{name}/']}").write({f"app/{SCRIPT}/script>.py": "import db"})
    page = repo.run("check", "--format", "html").stdout
    assert page.count("<script") == 1
    assert page.count("</script") == 1
    assert page.count("<img") == 0
    assert "&lt;script&gt;alert(1)&lt;/script&gt;.py:1" in page
    drawn = pictures.draw(repo.workspace())
    assert SCRIPT in ElementTree.fromstring(graph.svg(drawn)).itertext()
    assert "<" not in graph.mermaid(drawn)
    assert '\\"alert(1)\\"' in graph.dot(drawn)


def test_the_page_holds_the_picture_the_circle_and_the_quotation_and_fetches_nothing(example):
    done = example.run("check", "--format", "html")
    wanted = ("<svg", "overruled by layers-point-down", "One context never imports another.")
    assert done.returncode == 1
    assert [text for text in wanted if text not in done.stdout] == []
    assert not re.search(r"\b(src|href)=|url\(|@import", done.stdout)


def test_the_schema_accepts_every_policy_here(repo):
    printed = json.loads(repo.run("rules", "schema").stdout)
    jsonschema.Draft7Validator.check_schema(printed)
    repo.policy(NO_DB).write({"a.py": "import db"}).run("baseline")
    folders = (TOP / "rules", TOP / "example-repo/.repolaw", TOP / "tests/norms/thanos", repo.root)
    paths = [path for folder in folders for path in folder.rglob("*.yaml")]
    validator = jsonschema.Draft7Validator(printed)
    assert len(paths) > 10
    assert [path.name for path in paths if not validator.is_valid(yaml.load(path.read_text(), yaml.CBaseLoader))] == []


@pytest.mark.parametrize(
    "text",
    [
        "grups: {}",
        "use: [codbase]",
        "exceptions: [{rule: a, reason: b, untill: c}]",
        "- {id: a, forbid: write, wen: []}",
        "- {id: a, forbid: write, permit: read}",
        "- {id: a, forbid: write, strength: hard}",
    ],
)
def test_the_schema_rejects_a_slip(text):
    assert not jsonschema.Draft7Validator(schema()).is_valid(yaml.safe_load(text))
