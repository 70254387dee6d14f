"""The `pr.` facts, from gh's output and from an event file."""

import json

import pytest
from conftest import outcomes

from repolaw.formats import pull_request
from repolaw.model.errors import RepolawError

COMMON = {"title": "Mend it", "body": "a\r\nb", "number": 7, "labels": [{"name": "Urgent"}]}
GH = {
    **COMMON,
    "author": {"login": "app/renovate"},
    "baseRefName": "main",
    "headRefName": "topic",
    "createdAt": "2020-01-01T00:00:00Z",
    "isDraft": True,
    "mergeable": "MERGEABLE",
    "mergedBy": {"login": "lin"},
}
EVENT = {
    **COMMON,
    "user": {"login": "renovate[bot]"},
    "base": {"ref": "main"},
    "head": {"ref": "topic"},
    "created_at": "2020-01-01T00:00:00Z",
    "draft": True,
    "mergeable": True,
    "merged_by": {"login": "lin"},
    "comments": 3,
}
HOLDING = [
    'pr.title == "Mend it"',
    'pr.body =~ "^a$"',
    "pr.number == 7",
    "pr.label(urgent)",
    "not pr.label(other)",
    'pr.author == "renovate[bot]"',
    "pr.base == main",
    "pr.head == topic",
    "pr.age > 30d",
    "pr.draft",
    "pr.mergeable",
    "pr.merged_by == lin",
]


@pytest.fixture
def truth(repo, tmp_path):
    """What becomes of each condition. TIP stands for the commit that is judged."""

    def of(record, *conditions):
        repo.policy("".join(f"- {{id: r{n}, forbid: merge, when: ['{c}']}}\n" for n, c in enumerate(conditions)))
        repo.commit({"CODEOWNERS": "/a @acme/core\n/b @lin"})
        repo.git("checkout", "-q", "-b", "topic")
        (tmp_path / "pr.json").write_text(json.dumps(record).replace("TIP", repo.commit()))
        found = outcomes(repo.load().check(base="main", pr=tmp_path / "pr.json"))
        return [{"applied": True, None: False}.get(found.get(f"r{n}"), "undecided") for n in range(len(conditions))]

    return of


def review(state, who="lin", commit="TIP", day=1):
    return {"author": {"login": who}, "state": state, "commit": {"oid": commit}, "submittedAt": f"2024-01-0{day}"}


@pytest.mark.parametrize(
    ("record", "expected"),
    [(GH, True), ({"pull_request": EVENT}, True), ({"reviews": [], "mergeable": "UNKNOWN"}, "undecided")],
    ids=["gh", "event", "fields left out"],
)
def test_fields(truth, record, expected):
    assert dict(zip(HOLDING, truth(record, *HOLDING), strict=True)) == dict.fromkeys(HOLDING, expected)


@pytest.mark.parametrize(
    ("reviews", "approved", "objected"),
    [
        pytest.param([review("APPROVED"), review("COMMENTED", day=2)], True, False, id="a comment decides nothing"),
        pytest.param([review("APPROVED", day=2), review("CHANGES_REQUESTED")], True, False, id="latest approves"),
        pytest.param([review("APPROVED"), review("CHANGES_REQUESTED", day=2)], False, True, id="latest objects"),
        pytest.param([review("APPROVED"), review("DISMISSED", day=2)], False, False, id="dismissed"),
        pytest.param([review("APPROVED", commit="1" * 40)], False, False, id="stale approval"),
        pytest.param([review("CHANGES_REQUESTED", commit="1" * 40)], False, True, id="an objection stays"),
        pytest.param([review("APPROVED", who="ADA")], False, False, id="own approval"),
        pytest.param([review("APPROVED", commit="")], "undecided", False, id="no commit named"),
    ],
)
def test_reviews(truth, reviews, approved, objected):
    record = {"author": {"login": "ada"}, "headRefOid": "TIP", "reviews": reviews}
    assert truth(record, "pr.approved_by(_)", "pr.changes_requested_by(_)") == [approved, objected]


def test_an_event_knows_only_its_own_review(truth):
    record = {"pull_request": EVENT, "review": {"user": {"login": "lin"}, "state": "approved", "commit_id": "TIP"}}
    assert truth(record, "pr.approved_by(lin)", "pr.approved_by(sam)") == [True, "undecided"]


def test_a_team_that_no_table_lists_is_undecided(truth):
    record = {**GH, "reviews": [review("APPROVED")]}
    assert truth(record, *(f'pr.owner_approved("/{path}")' for path in "abc")) == ["undecided", True, False]


def test_each_job_has_the_state_of_its_latest_run(truth):
    runs = [
        {"name": "lint", "conclusion": "SUCCESS", "startedAt": "2024-01-02"},
        {"name": "lint", "conclusion": "FAILURE", "startedAt": "2024-01-01"},
        {"name": "build", "conclusion": "", "startedAt": "0001-01-01T00:00:00Z"},
        {"name": "build", "conclusion": "SUCCESS", "startedAt": "2024-01-01"},
        {"name": "test", "workflowName": "go", "conclusion": "TIMED_OUT", "startedAt": "2024-01-01"},
        {"name": "test", "workflowName": "web", "conclusion": "SUCCESS", "startedAt": "2024-01-02"},
        {"context": "dco", "state": "SUCCESS"},
    ]
    asked = ("lint, failure", "build, pending", "test, failure", "dco, success")
    assert truth({"statusCheckRollup": runs}, *(f"pr.check({each})" for each in asked)) == [False, True, True, True]


@pytest.mark.parametrize(
    "text",
    [
        *("", "null", "[]", "{}", '{"pull_request": null}', '{"title": 1}', '{"author": "ada"}', '{"labels": ["a"]}'),
        *('{"reviews": [1]}', '{"reviews": [{}]}', '{"createdAt": "soon"}', '{"statusCheckRollup": [[]]}'),
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_a_malformed_file_says_how_to_make_one(text):
    with pytest.raises(RepolawError, match="gh pr view --json"):
        pull_request.parse("pr.json", text.encode())


@pytest.mark.parametrize(
    ("about", "is_outsider"),
    [
        ({"authorAssociation": "COLLABORATOR"}, False),
        ({"authorAssociation": "CONTRIBUTOR"}, "undecided"),
        ({"authorAssociation": "NONE", "authorCanPushToRepository": True}, False),
        ({"authorAssociation": "MEMBER", "authorCanPushToRepository": False}, True),
    ],
)
def test_who_github_would_count(truth, about, is_outsider):
    record = {**GH, "reviews": [review("APPROVED") | about]}
    assert truth(record, "pr.outsider(lin)", 'pr.owner_approved("/b")') == [is_outsider, is_outsider is not True]


def test_a_team_in_the_file_resolves(truth):
    record = {**GH, "reviews": [review("APPROVED")], "teams": {"@Acme/Core": ["lin"]}}
    assert truth(record, 'pr.owner_approved("/a")', 'owner("/a", lin)') == [True, True]


@pytest.mark.parametrize(
    ("own", "others", "is_pending"),
    [
        ({"name": "policy"}, [], False),
        ({"name": "policy (svc)"}, [], False),
        ({"name": "Our policy", "detailsUrl": "/actions/runs/7/job/1"}, [], False),
        ({"name": "policy"}, [{"name": "policy", "workflowName": "Other"}], True),
        ({"name": "policy"}, [{"name": "test", "detailsUrl": "/actions/runs/7/job/2"}], True),
    ],
)
def test_the_gate_s_own_job_is_no_check(truth, monkeypatch, own, others, is_pending):
    for name, value in {"GITHUB_JOB": "policy", "GITHUB_WORKFLOW": "CI", "GITHUB_RUN_ID": "7"}.items():
        monkeypatch.setenv(name, value)
    runs = [{"workflowName": "CI", "conclusion": ""} | run for run in (own, *others)]
    assert truth({"statusCheckRollup": runs}, "pr.check(_, pending)") == [is_pending]


MERGE_REQUEST = {
    "iid": 7,
    "title": "Mend it",
    "description": "a\r\nb",
    "labels": ["Urgent"],
    "author": {"username": "renovate[bot]"},
    "target_branch": "main",
    "source_branch": "topic",
    "sha": "TIP",
    "created_at": "2020-01-01T00:00:00.123Z",
    "draft": True,
    "merge_status": "can_be_merged",
    "state": "merged",
    "merge_user": {"username": "lin"},
}
BY_LIN = {"user": {"username": "lin"}}
NOTE = {"system": True, "author": {"username": "lin"}, "body": "approved this merge request"}


def version(commit, day, patch=None):
    return {"head_commit_sha": commit, "created_at": f"2024-01-0{day}T00:00:00Z", "patch_id_sha": patch}


def test_gitlab_s_fields(truth):
    assert dict(zip(HOLDING, truth(MERGE_REQUEST, *HOLDING), strict=True)) == dict.fromkeys(HOLDING, True)


@pytest.mark.parametrize(
    ("more", "approved"),
    [
        pytest.param({}, "undecided", id="no approvals given"),
        pytest.param({"approved": True, "approved_by": []}, False, id="approved for want of rules"),
        pytest.param({"approved_by": [BY_LIN]}, True, id="GitLab is believed"),
        pytest.param({"approvals": {"approved_by": [BY_LIN]}}, True, id="nested"),
        pytest.param(
            {"approved_by": [BY_LIN], "detailed_merge_status": "approvals_syncing"}, "undecided", id="syncing"
        ),
        pytest.param({"approved_by": [BY_LIN], "versions": [version("TIP", 1)]}, "undecided", id="at no known time"),
    ],
)
def test_gitlab_s_approvals(truth, more, approved):
    assert truth(MERGE_REQUEST | more, "pr.approved_by(lin)") == [approved]


@pytest.mark.parametrize(
    ("versions", "approved"),
    [
        pytest.param([version("TIP", 1)], True, id="no push since"),
        pytest.param([version("TIP", 3, "b"), version("1" * 40, 1, "a")], False, id="pushed since"),
        pytest.param([version("TIP", 3, "a"), version("1" * 40, 1, "a")], True, id="rebased since"),
    ],
)
def test_on_gitlab_an_approval_is_of_the_head_at_its_time(truth, versions, approved):
    notes = [NOTE | {"created_at": "2024-01-02T00:00:00Z"}, NOTE | {"created_at": "2024-01-04", "system": False}]
    record = MERGE_REQUEST | {"approved_by": [BY_LIN], "versions": versions, "notes": notes}
    assert truth(record, "pr.approved_by(lin)") == [approved]


def test_two_answers_in_one_file_are_joined():
    text = json.dumps(MERGE_REQUEST) + json.dumps({"iid": 7, "approved_by": [BY_LIN]})
    assert pull_request.parse("mr.json", text.encode()).reviews["lin"].commit == "TIP"


def test_another_merge_request_s_approvals_are_refused():
    text = json.dumps(MERGE_REQUEST) + json.dumps({"iid": 8, "approved_by": [BY_LIN]})
    with pytest.raises(RepolawError, match="parts of two, 7 and 8"):
        pull_request.parse("mr.json", text.encode())


def test_a_gitlab_webhook_is_read(truth):
    attributes = {"iid": 7, "labels": [{"title": "wip"}], "created_at": "2020-01-16 05:56:22 UTC"}
    assert truth({"object_attributes": attributes}, "pr.label(wip)", "pr.age > 30d") == [True, True]
