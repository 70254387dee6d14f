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
