"""Clauses of the engine and the compiler that no other test needs."""

import pytest
from conftest import outcomes

from repolaw.api.judging import judge
from repolaw.model.actions import Action

QUOTING = "{id: q, advise: tool, source: {file: a.md, quote: gone}}"


def bearing_of(report, rule):
    return next(bearing for _, bearing in report.bearings() if bearing.rule == rule)


def test_what_a_stage_cannot_know_is_deferred_and_listed(repo):
    report = repo.policy("{id: r, forbid: keep, when: pr.draft}").write({"a": ""}).load().check()
    assert (report.verdict, [note.rule for note in report.coverage.deferred]) == ("permitted", ["r"])


@pytest.mark.parametrize(
    ("kind", "verdict"), [("write", "permitted"), ("read", "permitted"), ("delete", "undetermined")]
)
def test_only_a_write_or_read_of_an_unknown_file_is_deferred(repo, kind, verdict):
    report = repo.policy(f"{{id: r, forbid: {kind}, target: a}}").load().why(kind, "?")
    listed = report.coverage.deferred if verdict == "permitted" else report.coverage.undecided
    assert (report.verdict, "r" in [note.rule for note in listed]) == (verdict, True)


def test_an_undecided_rule_shows_its_reason_and_its_match(repo):
    report = repo.policy("{id: r, forbid: keep, when: actor == ada}").write({"a": ""}).load().check()
    bearing = bearing_of(report, "r")
    assert (report.verdict, "--as" in bearing.reason, bearing.matches[0].path) == ("undetermined", True, "a")


def test_an_excused_rule_shows_what_excused_which_match(repo):
    repo.policy("{id: r, forbid: keep}", "exceptions: [{rule: r, reason: old}]").write({"a": ""})
    bearing = bearing_of(repo.load().check(), "r")
    assert (bearing.outcome, bearing.by, bearing.matches[0].path) == ("excused", ("exception",), "a")


def test_an_overruled_rule_names_the_winner(repo):
    report = repo.policy("{id: r, forbid: keep}").write({"a": ""}).load().check()
    assert (report.verdict, bearing_of(report, "allowed-by-default").by) == ("forbidden", ("r",))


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
    policy = repo.policy(QUOTING).load()
    assert judge(policy.case([], policy.scene("check"))).report().verdict == "undetermined"


@pytest.mark.parametrize(
    ("stage", "kind", "cause"), [("why", "read", "suspended"), ("agent", "write", "suspended"), ("agent", "read", None)]
)
def test_under_suspension_an_agent_may_still_read(repo, stage, kind, cause):
    policy = repo.policy(QUOTING).load()
    report = judge(policy.case([Action(kind, "a")], policy.scene(stage))).report(everything=True)
    assert (report.rulings[0].cause, report.verdict) == (cause, "undetermined" if cause else "permitted")


@pytest.mark.parametrize("word", ["allow", "never"])
def test_a_condition_can_read_an_instruction(repo, word):
    repo.policy(f"{{id: r, advise: deploy, when: 'instructed({word})'}}").run("instruct", word, "deploy", "shop")
    assert ["r" in outcomes(repo.load().why("deploy", name)) for name in ("shop", "other")] == [True, False]
