"""The decision library: `consult`, `find_rules`, channels and the log."""

import json
import os
import re

import pytest
from conftest import TOP

import repolaw
from repolaw import PolicyError, RepolawError
from repolaw.authoring import examples, gaps
from repolaw.session import deliveries
from repolaw.store import log

SCHEMA = """\
rule_id: page_on_failed_release     # unique, snake_case
name: Who hears of a failed release
type: delivery                      # interpretation, visualization or delivery
domain: payments                    # any name, or all
applies_to:
  agent: delivery                   # output_ingestion, visualization or delivery
  triggers: [release failed, rollback]
conditions: [customers are affected]
action: {channel: audit-log, notify: on-call}     # any structure; returned as it is
confidence_framework: High when the deploy log shows the failure.
disclosure_policy:                  # optional
  audience_clearance_check: required              # or not_required
  default_allowed_tiers: [internal]
  default_restricted_tiers: [customer]
  attachment_policy: links only
rationale: Minutes matter after a bad release.
declared_by: payments team
declared_date: 2026-03-02
last_reviewed: 2026-09-01
status: active                      # active, under_review or deprecated
"""
ID, CONDITION = "page_on_failed_release", "customers are affected"
ANSWERED = {"domain": "payments", "audience": "internal", "yes": [CONDITION]}


def entry(id, triggers=("outage",), **keys):
    applies = {"agent": "delivery", "triggers": triggers}
    plain = {"type": "delivery", "domain": "all", "action": {"do": id}, "declared_date": "2026-01-01"}
    return {"rule_id": id, "applies_to": applies, **plain, **keys}


def shelve(repo, *entries):
    return repo.write({f".repolaw/rules/library/{n}.yaml": json.dumps(each) for n, each in enumerate(entries)}).load()


@pytest.fixture
def schema(repo):
    return repo.write({".repolaw/rules/library/payments/releases/page.yml": SCHEMA})


@pytest.mark.parametrize(
    ("text", "changes", "cause", "questions"),
    [
        ("The RELEASE  Failed at noon", {}, None, ()),
        ("roll", {"type": "delivery", "agent": "delivery"}, None, ()),
        ("rollback", {"domain": "Payments", "audience": "Internal", "yes": ["Customers"]}, None, ()),
        ("release went well", {}, "rule-gap", ()),
        ("rollback", {"type": "visualization"}, "rule-gap", ()),
        ("rollback", {"agent": "visualization"}, "rule-gap", ()),
        ("rollback", {"domain": "shipping"}, "rule-gap", ()),
        ("rollback", {"domain": None}, "rule-gap", ()),
        ("rollback", {"yes": [], "no": [CONDITION]}, "rule-gap", ()),
        ("rollback, and customers are affected", {"yes": []}, "question", (CONDITION,)),
        ("rollback", {"audience": None}, "question", ("Which audience is this for?",)),
        ("rollback", {"audience": "customer"}, "refused", ()),
        ("rollback", {"audience": "press"}, "refused", ()),
    ],
)
def test_the_schema_loads_and_answers(schema, text, changes, cause, questions):
    found = schema.load().consult(text, **ANSWERED | changes)
    applied = (None, None) if cause else (ID, {"channel": "audit-log", "notify": "on-call"})
    assert found[:4] == (*applied, cause, questions)


@pytest.mark.parametrize(
    ("arguments", "code", "cause", "said"),
    [
        (["--yes", CONDITION, "--audience", "internal"], 0, None, "on-call"),
        (["--yes", CONDITION, "--audience", "customer"], 1, "refused", "not cleared"),
        ([], 3, "question", CONDITION),
        (["--no", CONDITION], 3, "rule-gap", "escalate"),
    ],
)
def test_exit_codes_and_json(schema, arguments, code, cause, said):
    arguments = ("consult", "rollback", "--domain", "payments", *arguments)
    done, found = schema.run(*arguments), schema.json(*arguments)
    assert done.returncode == code
    assert said in done.stdout
    assert found["schema"] == 1
    assert found["cause"] == cause
    assert {"applied", "action", "questions", "circle"} <= found.keys()
    assert ("on-call" in json.dumps(found)) == (code == 0)
    assert ("escalation" in found) == (cause == "rule-gap")


@pytest.mark.parametrize(
    ("a", "b", "applied", "cause", "fates"),
    [
        ({"domain": "pay"}, {"triggers": ["outage", "big"], "declared_date": "2026-06-01"}, "a", None, "overruled"),
        ({"triggers": ["outage", "big"]}, {"declared_date": "2026-06-01"}, "a", None, "overruled"),
        ({"declared_date": "2026-06-01"}, {"triggers": ["outage", "OUTAGE", "flood"]}, "a", None, "overruled"),
        ({}, {}, None, "conflict", "blocked"),
        ({}, {"domain": "pay", "status": "under_review"}, "a", None, "on-trial"),
        ({}, {"domain": "pay", "status": "deprecated"}, "a", None, None),
        ({}, {"domain": "pay", "conditions": ["it is night"]}, None, "question", "undecided"),
        ({"domain": "pay"}, {"conditions": ["it is night"]}, "a", None, "overruled"),
        ({}, {"domain": "pay", "when": ["stakes == throwaway"]}, "a", None, None),
        ({}, {"domain": "pay", "when": ["stakes == product"]}, "b", None, "applied"),
        ({}, {"domain": "pay", "when": ["git.branch == main"]}, None, "missing-fact", "undecided"),
    ],
)
def test_precedence(repo, a, b, applied, cause, fates):
    found = shelve(repo, entry("a", **a), entry("b", **b)).consult("a big outage", domain="pay")
    became = {each.rule: each for each in found.circle}
    assert found.applied == applied
    assert found.cause == cause
    assert (became["b"].outcome if "b" in became else None) == fates
    assert fates != "overruled" or became["b"].by == ("a",)


def test_a_no_gives_way_to_the_general_entry(repo):
    loaded = shelve(repo, entry("a"), entry("b", domain="pay", conditions=["it is night"]))
    assert loaded.consult("outage", domain="pay", no=["it is night"]).applied == "a"


@pytest.mark.parametrize(
    ("check", "audience", "cause"),
    [("not_required", None, None), ("not_required", "x", None), ("required", "x", "refused")],
)
def test_restricted_beats_allowed_where_clearance_is_checked(repo, check, audience, cause):
    policy = {"audience_clearance_check": check, "default_allowed_tiers": ["x"], "default_restricted_tiers": ["x"]}
    assert shelve(repo, entry("a", disclosure_policy=policy)).consult("outage", audience=audience).cause == cause


@pytest.mark.parametrize(
    "action", ["wait", ["a", 1], {"to": [{"n": 2, "share": 0.5, "now": True, "zip": "01", "x": None}]}]
)
def test_the_action_is_returned_as_it_is(repo, action):
    assert shelve(repo, entry("a", action=action)).consult("outage", deliver=True).action == action


@pytest.mark.parametrize(
    ("text", "options", "word"),
    [
        (" ", {}, "no text"),
        ("rollback", {"type": "delivry"}, "delivry"),
        ("rollback", {"yes": ["it rains"]}, "it rains"),
        ("rollback", {"yes": [CONDITION], "no": [CONDITION]}, "both"),
    ],
)
def test_a_wrong_call_is_not_a_gap(schema, text, options, word):
    with pytest.raises(RepolawError, match=word):
        schema.load().consult(text, **options)
    assert log.read(schema.state) == []


@pytest.mark.parametrize(
    ("entries", "word"),
    [
        ([entry("Not-Snake")], "snake_case"),
        ([entry("a"), entry("a")], "already used"),
        ([entry("a", type="chart")], "chart"),
        ([entry("a", triggers=[])], "no triggers"),
        ([entry("a", declared_date="soon")], "soon"),
    ],
)
def test_a_mistake_is_a_load_error(repo, entries, word):
    with pytest.raises(PolicyError, match=word):
        shelve(repo, *entries)


def test_find_rules_gives_the_active_matches_strongest_first(repo):
    others = (entry("c", ["flood"], type="visualization"), entry("d", status="under_review"))
    loaded = shelve(repo, entry("a"), entry("b", domain="pay", conditions=["it is night"]), *others)
    asked = [{}, {"text": "outage"}, {"text": "outage", "domain": "ship"}, {"type": "visualization"}]
    assert ["".join(each.rule_id for each in loaded.find_rules(**one)) for one in asked] == ["bac", "ba", "a", "c"]


def test_every_lookup_is_logged_and_only_an_applied_one_delivered(schema):
    for audience in ("customer", "internal"):
        schema.load().consult("rollback", **ANSWERED | {"audience": audience}, deliver=True)
    logged = [(each["kind"], each["applied"], each["decision"]) for each in schema.json("log")["entries"]]
    assert logged == [("consult", None, "refused"), ("consult", ID, "applied"), ("deliver", ID, "audit-log")]
    assert f"{ID} applied" in schema.run("log").stdout


def test_a_registered_channel_is_called_only_to_deliver(repo, monkeypatch):
    monkeypatch.setattr(deliveries, "CHANNELS", {})
    loaded, sent = shelve(repo, entry("a", action={"channel": "pager"})), []
    with pytest.raises(RepolawError, match="no channel `pager`"):
        loaded.consult("outage", deliver=True)
    repolaw.register_channel("pager", sent.append)
    assert [loaded.consult("outage", deliver=deliver).delivered for deliver in (False, True)] == [None, "pager"]
    assert sent == [{"channel": "pager"}]


@pytest.mark.parametrize(
    ("module", "code", "said"),
    [
        ("def send(action): print('paged', action['to'])", 0, "paged ada"),
        ("def send(action): raise OSError('no line')", 2, "`pager` failed: no line"),
        ("raise ImportError('half installed')", 2, "`pager` failed: half installed"),
    ],
)
def test_a_channel_from_an_entry_point(repo, module, code, said):
    shelve(repo, entry("a", action={"channel": "pager", "to": "ada"}))
    repo.write({"site/pager.py": module, "site/pager-1.dist-info/METADATA": "Name: pager\nVersion: 1\n"})
    repo.write({"site/pager-1.dist-info/entry_points.txt": "[repolaw.channels]\npager = pager:send\n"})
    done = repo.run("consult", "outage", "--deliver", env={**os.environ, "PYTHONPATH": str(repo.root / "site")})
    assert done.returncode == code
    assert said in done.stdout + done.stderr


def test_gaps_are_grouped_by_how_often_they_recur(repo):
    for text in ("flood", "Disk  full", "disk full"):
        repo.load().consult(text)
    found = repo.json("log", "--gaps")["gaps"]
    assert [(each["target"], each["times"]) for each in found] == [("disk full", 2), ("flood", 1)]
    assert found[0]["draft"] in repo.run("log", "--gaps").stdout


def adopt_the_drafts(repo):
    drafts = [gap.draft.replace("under_review", "active") for gap in gaps.grouped(log.read(repo.state))]
    return repo.write({f".repolaw/rules/{number}.yaml": draft for number, draft in enumerate(drafts)}).load()


def test_the_drafts_load_and_answer_their_lookups(repo):
    texts = ["disk full", '500: "bad" #gateway, [x]', "磁盘已满", "发布失败", "null"]
    for text in texts:
        repo.load().consult(text, domain="ops", type="delivery")
    loaded = adopt_the_drafts(repo)
    assert [loaded.consult(text, domain="ops", type="delivery").cause for text in texts] == [None] * len(texts)


@pytest.mark.parametrize("target", ["order-7", "!order [7] {a,b"])
def test_a_gap_in_the_verdicts_gets_a_draft_that_bears(repo, target):
    loaded = repo.policy(project="actions: [refund]").load()
    loaded.why("refund", target)
    assert adopt_the_drafts(repo).why("refund", target).rulings[0].cause == "question"


def test_why_logs_its_gaps_and_nothing_else(repo):
    loaded = repo.policy(project="actions: [refund]").load()
    for kind in ("refund", "tool", "refund", "refnud"):
        loaded.why(kind, "order-7")
    assert [gap[:3] for gap in gaps.grouped(log.read(repo.state))] == [("refund", "order-7", 2)]


def test_the_example_has_each_type_and_a_domain_that_overrules(example):
    loaded = example.load()
    assert {each.type for each in loaded.find_rules()} == {"interpretation", "visualization", "delivery"}
    named, general = loaded.find_rules("release failed", domain="payments")
    found = loaded.consult("release failed", domain="payments", audience="internal", yes=named.conditions)
    assert {each.rule: each.outcome for each in found.circle} == {
        named.rule_id: "applied",
        general.rule_id: "overruled",
    }


def test_the_manual_loads_and_its_examples_pass(repo):
    blocks = re.findall(r"```yaml\n(.*?)```", (TOP / "docs/judgement.md").read_text(), re.DOTALL)
    for number, block in enumerate(blocks):
        is_project = block.startswith("# .repolaw/project.yaml")
        repo.write({".repolaw/project.yaml" if is_project else f".repolaw/rules/{number}.yaml": block})
    assert [each.fault for each in examples.run(repo.workspace())] == [""] * 3
