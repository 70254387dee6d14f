"""GitHub's pull request: the output of `gh pr view --json`, an event, or an answer of the REST API."""

from typing import Any

from repolaw.formats import records
from repolaw.formats.records import text
from repolaw.model.pull_requests import Check, CheckState, PullRequest, Review, ReviewState

FIELDS = (
    "number,title,body,author,baseRefName,headRefName,headRefOid,createdAt,isDraft,mergeable,mergedBy,labels,"
    "reviews,comments,statusCheckRollup"
)
_LAYOUT: records.Layout = {
    "title": (str, ["title"]),
    "body": (str, ["body"]),
    "number": (int, ["number"]),
    "author": (str, ["author.login", "user.login"]),
    "base": (str, ["baseRefName", "base.ref"]),
    "head": (str, ["headRefName", "head.ref"]),
    "tip": (str, ["headRefOid", "head.sha"]),
    "trial": (str, ["trialCommit"]),
    "created": (str, ["createdAt", "created_at"]),
    "draft": (bool, ["isDraft", "draft"]),
    "mergeable": (str | bool, ["mergeable"]),
    "merged_by": (str, ["mergedBy.login", "merged_by.login"]),
    "labels": (list, ["labels"]),
    "reviews": (list, ["reviews"]),
    "checks": (list, ["statusCheckRollup"]),
}
_CHECK_STATES: dict[str, CheckState] = {
    "success": "success",
    "skipped": "skipped",
    "neutral": "neutral",
    "cancelled": "cancelled",
    "": "pending",
    "pending": "pending",
    "expected": "pending",
    "queued": "pending",
    "in_progress": "pending",
}
_DECIDING_STATES: tuple[ReviewState, ...] = ("approved", "changes_requested", "dismissed")
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")


def read(document: dict[str, Any]) -> PullRequest:
    record = records.find(document, dict, "pull_request")
    if record is records.ABSENT:
        record = document
    values = records.pick(record or {}, _LAYOUT, empty_if_null=("body", "merged_by", "checks"))
    if not record or not (values or "latestReviews" in record):
        raise ValueError("it has none of a pull request's fields")

    _normalise(values)
    comments = record.get("comments")
    if isinstance(comments, list):  # an event has only their number
        values["comments"] = [(_login(comment), text(comment, "body")) for comment in comments]
    reviews = _deciding_reviews(values.get("reviews") or _reviews_in_event(document))
    has_all = "reviews" in values
    return PullRequest("github", values, reviews, has_all_approvals=has_all, has_all_objections=has_all, teams={})


def _login(record: Any) -> str:
    return text(record, "author.login", "user.login")


def _normalise(values: dict[str, Any]) -> None:
    """Gives each value one form, whether it came from gh or from an event."""
    for key in ("author", "merged_by"):
        login = values.get(key) or ""
        if login.startswith("app/"):  # gh's spelling of a bot
            values[key] = login.removeprefix("app/") + "[bot]"
    if isinstance(values.get("mergeable"), str):
        mergeable = values.pop("mergeable")
        if mergeable != "UNKNOWN":
            values["mergeable"] = mergeable == "MERGEABLE"
    if "labels" in values:
        values["labels"] = [records.required_text(label, "name") for label in values["labels"]]
    if "checks" in values:
        values["checks"] = _latest_checks(values["checks"] or [])


def _latest_checks(runs: list[Any]) -> list[Check]:
    """The latest run of each job."""
    latest: dict[tuple[str, str], Check] = {}
    for run in sorted(runs, key=_start_order):
        state = _CHECK_STATES.get(text(run, "conclusion", "state").lower(), "failure")
        check = Check(text(run, "name", "context"), state, text(run, "workflowName"), text(run, "detailsUrl"))
        latest[check.workflow, check.name] = check
    return list(latest.values())


def _start_order(run: Any) -> tuple[bool, str]:
    """A queued run has no start, or one in the year 0001, and is the latest of all."""
    start = text(run, "startedAt")
    is_queued = start < "1"
    return is_queued, start


def _reviews_in_event(document: Any) -> list[Any]:
    review = records.find(document, dict, "review")
    if review is records.ABSENT or not review:
        return []
    return [review]


def _deciding_reviews(reviews: list[Any]) -> dict[str, Review]:
    latest = {}
    for review in sorted(reviews, key=lambda review: text(review, "submittedAt", "submitted_at")):
        reviewer = _login(review)
        state = text(review, "state").lower()
        if not state:
            raise ValueError("a review has no `state`")
        if reviewer and state in _DECIDING_STATES:
            commit = text(review, "commit.oid", "commit_id")
            latest[reviewer] = Review(state, commit or None, _can_write(review))
    return latest


def _can_write(review: Any) -> bool | None:
    """A member whose membership is private looks like a stranger to most tokens, so an association never says no."""
    can_push = records.find(review, bool, "authorCanPushToRepository")
    if isinstance(can_push, bool):
        return can_push
    association = text(review, "authorAssociation", "author_association")
    if not association or association.upper() in _INSIDERS:
        return True
    return None
