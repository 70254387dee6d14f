"""Clauses of the engine and the compiler that no other test needs."""

import pytest
from conftest import outcomes

from repolaw.actions.tree import ActionTree
from repolaw.evaluate.judging import evaluate, judge
from repolaw.model.actions import Action
from repolaw.queries.check import survey

QUOTING = "{id: q, advise: tool, source: {file: a.md, quote: gone}}"


def bearing_of(report, rule):
    return next(bearing for _, bearing in report.bearings() if bearing.rule == rule)


def test_what_a_stage_cannot_know_is_deferred_and_listed(repo):
    report = repo.policy("{id: r, forbid: keep, when: pr.draft}").write({"a": ""}).load().check()
    assert report.verdict == "permitted"
    assert [note.rule for note in report.coverage.deferred] == ["r"]


@pytest.mark.parametrize(
    ("kind", "verdict"), [("write", "permitted"), ("read", "permitted"), ("delete", "undetermined")]
)
def test_only_a_write_or_read_of_an_unknown_file_is_deferred(repo, kind, verdict):
    report = repo.policy(f"{{id: r, forbid: {kind}, target: a}}").load().why(kind, "?")
    listed = report.coverage.deferred if verdict == "permitted" else report.coverage.undecided
    assert report.verdict == verdict
    assert "r" in [note.rule for note in listed]


def test_an_undecided_rule_shows_its_reason_and_its_match(repo):
    report = repo.policy("{id: r, forbid: keep, when: actor == ada}").write({"a": ""}).load().check()
    bearing = bearing_of(report, "r")
    assert report.verdict == "undetermined"
    assert "--as" in bearing.reason
    assert bearing.matches[0].path == "a"


def test_an_excused_rule_shows_what_excused_which_match(repo):
    repo.policy("{id: r, forbid: keep}", "exceptions: [{rule: r, reason: old}]").write({"a": ""})
    bearing = bearing_of(repo.load().check(), "r")
    assert bearing.outcome == "excused"
    assert bearing.by == ("exception",)
    assert bearing.matches[0].path == "a"


def test_an_overruled_rule_names_the_winner(repo):
    report = repo.policy("{id: r, forbid: keep}").write({"a": ""}).load().check()
    assert report.verdict == "forbidden"
    assert bearing_of(report, "allowed-by-default").by == ("r",)


@pytest.mark.parametrize(
    ("rule", "outcome"),
    [
        ("forbid: keep", "excused"),
        ("forbid: keep, strength: strict", "applied"),
        ("permit: keep, target: a", "applied"),
    ],
)
def test_the_baseline_excuses_neither_a_strict_rule_nor_a_permit(repo, rule, outcome):
    baseline = "{version: 1, findings: {r: [{path: a}]}}"
    repo.policy(f"{{id: r, {rule}}}").write({"a": "", ".repolaw/baseline.yaml": baseline})
    assert outcomes(repo.load().check(all=True)) == {"r": outcome}


def test_inheritance_excuses_a_strict_rule_as_often_as_it_was_found(repo):
    policy = (
        repo.policy("{id: r, forbid: keep, strength: strict, when: 'text.matches(target, bad)'}")
        .write({"a": "bad"})
        .load()
    )
    assert [policy.why("write", "a", content=text).verdict for text in ("a bad", "bad\nbad")] == [
        "permitted",
        "forbidden",
    ]


def test_an_owners_approval_excuses_a_question_and_no_ban(repo):
    repo.policy("[{id: q, ask: write, target: a}, {id: f, forbid: write, target: a}]").commit({"CODEOWNERS": "* @lin"})
    repo.git("switch", "-qc", "topic")
    head = repo.commit({"a": ""})
    review = f'{{"author": {{"login": "lin"}}, "state": "APPROVED", "commit": {{"oid": "{head}"}}}}'
    repo.write({"pr.json": f'{{"author": {{"login": "ada"}}, "reviews": [{review}]}}'})
    assert outcomes(repo.load().check(base="main", pr=repo.root / "pr.json")) == {"q": "excused", "f": "applied"}


def test_a_suspended_policy_fails_even_with_nothing_to_judge(repo):
    workspace = repo.policy(QUOTING).workspace()
    assert judge(workspace.request([], workspace.context("check"))).verdict == "undetermined"


@pytest.mark.parametrize(
    ("stage", "kind", "cause"), [("why", "read", "suspended"), ("agent", "write", "suspended"), ("agent", "read", None)]
)
def test_under_suspension_an_agent_may_still_read(repo, stage, kind, cause):
    workspace = repo.policy(QUOTING).workspace()
    request = workspace.request([ActionTree(Action(kind, "a"))], workspace.context(stage))
    report = judge(request, everything=True)
    assert report.rulings[0].cause == cause
    assert report.verdict == ("undetermined" if cause else "permitted")


@pytest.mark.parametrize("word", ["allow", "never"])
def test_a_condition_can_read_an_instruction(repo, word):
    repo.policy(f"{{id: r, advise: deploy, when: 'instructed({word})'}}").run("instruct", word, "deploy", "shop")
    assert ["r" in outcomes(repo.load().why("deploy", name)) for name in ("shop", "other")] == [True, False]


def test_each_action_has_one_ruling_and_those_that_meet_no_rule_share_one(repo):
    workspace = repo.policy("{id: r, forbid: keep, target: a}").write({"a": "", "b": "", "c": ""}).workspace()
    rulings = evaluate(survey(workspace, workspace.context("check"))).answer_set.rows("ruling")
    assert [ruling[1:] for ruling in rulings if isinstance(ruling[0], int)] == [["forbidden", "forbidden"]]


def test_the_ethical_dimension_is_flagged_and_not_ranked(repo):
    [ruling] = repo.policy("", "use: consequences").load().why("shell", "mail a@example.invalid").rulings
    assert [(each.dimension, each.tier, each.confidence) for each in ruling.flagged] == [("ethical", "2-3", 0.4)]


def test_an_exception_excuses_a_library_entry_in_its_circle(repo):
    entry = "{rule_id: e, type: delivery, domain: all, applies_to: {agent: delivery, triggers: down}, action: page}"
    found = repo.policy(entry, "exceptions: [{rule: e, reason: drill}]").load().consult("down")
    assert found.applied is None
    assert [bearing.outcome for bearing in found.circle] == ["excused"]


def test_the_rule_that_holds_back_authority_speaks_for_the_mode(repo):
    rules = """
        - {id: a, lower: {rel: 0.1}, action: deploy, say: Not this.}
        - {id: b, lower: {aut: 0.5}, action: deploy, say: "This one?"}
    """
    judgement = repo.policy(rules).load().why("deploy", "shop").rulings[0].judgement
    assert judgement.mode == "M3"
    assert judgement.line == "This one?"


def test_an_undecided_perception_is_not_told_as_fact(repo):
    rule = "{id: a, lower: {sov: 0.1}, action: deploy, when: actor == ada, say: It breaks.}"
    lines = [
        repo.policy(rule).load().why("deploy", "shop", actor=who).rulings[0].judgement.line for who in ("ada", None)
    ]
    assert lines[0] == "It breaks." != lines[1]


@pytest.mark.parametrize(("least", "verdict"), [(5, "undetermined"), (0, "forbidden")])
def test_a_count_of_what_cannot_be_listed_has_no_upper_bound(repo, least, verdict):
    rule = f"{{id: r, forbid: deploy, when: 'count(Name where git.ref(Name)) >= {least}'}}"
    assert repo.policy(rule).load().why("deploy", "shop").verdict == verdict
