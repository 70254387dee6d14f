"""A pull request, from the output of `gh pr view --json` or from a GitHub event file."""

import json
from types import UnionType
from typing import Any, Literal, NamedTuple

from repolaw.model.errors import RepolawError
from repolaw.model.values import decode, now, parse_date

CheckState = Literal["success", "skipped", "neutral", "cancelled", "pending", "failure"]
ReviewState = Literal["approved", "changes_requested", "dismissed"]

FIELDS = (
    "number,title,body,author,baseRefName,headRefName,headRefOid,createdAt,isDraft,mergeable,mergedBy,labels,"
    "reviews,comments,statusCheckRollup"
)
# Each value's type, and its place in gh's output and in an event.
_TYPES_AND_PLACES: dict[str, tuple[type | UnionType, list[str]]] = {
    "title": (str, ["title"]),
    "body": (str, ["body"]),
    "number": (int, ["number"]),
    "author": (str, ["author.login", "user.login"]),
    "base": (str, ["baseRefName", "base.ref"]),
    "head": (str, ["headRefName", "head.ref"]),
    "tip": (str, ["headRefOid", "head.sha"]),
    "created": (str, ["createdAt", "created_at"]),
    "draft": (bool, ["isDraft", "draft"]),
    "mergeable": (str | bool, ["mergeable"]),
    "merged_by": (str, ["mergedBy.login", "merged_by.login"]),
    "labels": (list, ["labels"]),
    "reviews": (list, ["reviews"]),
    "checks": (list, ["statusCheckRollup"]),
}
_EMPTY_IF_NULL = ("body", "merged_by", "checks")  # for the other values, null means not known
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
_ABSENT = object()  # a key that is not there, as opposed to one that is null


class Review(NamedTuple):
    state: ReviewState
    commit: str | None


class PullRequest(NamedTuple):
    values: dict[str, Any]  # what the file does not hold has no key
    reviews: dict[str, Review]  # each reviewer's latest that decides something
    all_reviews: bool  # an event holds one review at most


def parse(name: str, content: bytes) -> PullRequest:
    """The name is used only in the error."""
    try:
        document = json.loads(decode(content, "strict"))
        return _pull_request(document)
    except (ValueError, RecursionError) as error:
        raise _not_a_pull_request(name, error) from None


def _not_a_pull_request(name: str, error: Exception) -> RepolawError:
    hint = f"give a pull_request event file, or the output of `gh pr view --json {FIELDS}`"
    return RepolawError(f"{name} is not a pull request file: {error}", hint)


def _pull_request(document: Any) -> PullRequest:
    record = _find(document, dict, "pull_request")
    if record is _ABSENT:
        record = document

    values = _known_values(record)
    _normalise(values)
    comments = record.get("comments")
    if isinstance(comments, list):  # an event has only their number
        values["comments"] = [(_text(comment, "author.login"), _text(comment, "body")) for comment in comments]

    reviews = values.get("reviews") or _reviews_in_event(document)
    return PullRequest(values, _deciding_reviews(reviews), all_reviews="reviews" in values)


def _known_values(record: Any) -> dict[str, Any]:
    values = {}
    for key, (expected, places) in _TYPES_AND_PLACES.items():
        value = _find(record, expected, *places)
        if value is not _ABSENT:
            values[key] = value
    if not record or not (values or "latestReviews" in record):
        raise ValueError("it has none of a pull request's fields")
    return {key: value for key, value in values.items() if value is not None or key in _EMPTY_IF_NULL}


def _normalise(values: dict[str, Any]) -> None:
    """Gives each value one form, whether it came from gh or from an event."""
    if "body" in values:
        body = values["body"] or ""
        values["body"] = body.replace("\r\n", "\n")
    for key in ("author", "merged_by"):
        login = values.get(key) or ""
        if login.startswith("app/"):  # gh's spelling of a bot
            values[key] = login.removeprefix("app/") + "[bot]"
    if "created" in values:
        values["age"] = now() - _date(values["created"])
    if isinstance(values.get("mergeable"), str):
        mergeable = values.pop("mergeable")
        if mergeable != "UNKNOWN":
            values["mergeable"] = mergeable == "MERGEABLE"
    if "labels" in values:
        values["labels"] = [_text(label, "name") for label in values["labels"]]
    if "checks" in values:
        values["checks"] = _latest_checks(values["checks"] or [])


def _date(text: str) -> int:
    minutes = parse_date(text)
    if minutes is None:
        raise ValueError(f"`{text}` is not a date")
    return minutes


def _latest_checks(runs: list[Any]) -> list[tuple[str, CheckState]]:
    """The name of each job, and the state of its latest run."""
    states: dict[tuple[str, str], CheckState] = {}
    for run in sorted(runs, key=_start_order):
        state = _text(run, "conclusion", "state").lower()
        workflow = _text(run, "workflowName")
        job = _text(run, "name", "context")
        states[workflow, job] = _CHECK_STATES.get(state, "failure")
    return [(job, state) for (_, job), state in states.items()]


def _start_order(run: Any) -> tuple[bool, str]:
    """A queued run has no start, or one in the year 0001, and is the latest of all."""
    start = _text(run, "startedAt")
    is_queued = start < "1"
    return is_queued, start


def _reviews_in_event(document: Any) -> list[Any]:
    review = _find(document, dict, "review")
    if review is _ABSENT or not review:
        return []
    return [review]


def _deciding_reviews(reviews: list[Any]) -> dict[str, Review]:
    latest = {}
    for review in sorted(reviews, key=_submitted_at):
        reviewer = _text(review, "author.login", "user.login")
        state = _text(review, "state").lower()
        if not state:
            raise ValueError("a review has no `state`")
        if reviewer and state in _DECIDING_STATES:
            commit = _text(review, "commit.oid", "commit_id")
            latest[reviewer] = Review(state, commit or None)
    return latest


def _submitted_at(review: Any) -> str:
    return _text(review, "submittedAt", "submitted_at")


def _text(record: Any, *places: str) -> str:
    """The first text at these places that is not empty."""
    for place in places:
        text = _find(record, str, place)
        if isinstance(text, str) and text:
            return text
    return ""


def _find(record: Any, expected: type | UnionType, *places: str) -> Any:
    """The value at the first of these places that the record has, else `_ABSENT`."""
    for place in places:
        value = _value_at(record, place)
        if value is _ABSENT:
            continue
        if value is not None and not isinstance(value, expected):
            raise ValueError(f"`{place}` is `{_excerpt(value)}`")
        return value
    return _ABSENT


def _value_at(record: Any, place: str) -> Any:
    """Follows a path such as `author.login`. A null on the way gives None."""
    value = record
    for key in place.split("."):
        if value is None:
            return None
        if not isinstance(value, dict):
            raise ValueError(f"`{_excerpt(value)}` stands where an object with `{key}` should")
        if key not in value:
            return _ABSENT
        value = value[key]
    return value


def _excerpt(value: object) -> str:
    return json.dumps(value)[:40]
