"""A pull request, from the output of `gh pr view --json` or from a GitHub event file."""

import json
from typing import Any, NamedTuple

from repolaw.model.errors import RepolawError
from repolaw.model.values import decode, now, parse_date

FIELDS = (
    "number,title,body,author,baseRefName,headRefName,headRefOid,createdAt,isDraft,mergeable,mergedBy,labels,"
    "reviews,comments,statusCheckRollup"
)
_WHERE: dict[str, tuple[Any, ...]] = {  # each value's type, and its place in gh's output and in an event
    "title": (str, "title"),
    "body": (str, "body"),
    "number": (int, "number"),
    "author": (str, "author.login", "user.login"),
    "base": (str, "baseRefName", "base.ref"),
    "head": (str, "headRefName", "head.ref"),
    "tip": (str, "headRefOid", "head.sha"),
    "created": (str, "createdAt", "created_at"),
    "draft": (bool, "isDraft", "draft"),
    "mergeable": (str | bool, "mergeable"),
    "merged_by": (str, "mergedBy.login", "merged_by.login"),
    "labels": (list, "labels"),
    "reviews": (list, "reviews"),
    "checks": (list, "statusCheckRollup"),
}
_STATES = {
    **{state: state for state in ("success", "skipped", "neutral", "cancelled")},
    **dict.fromkeys(("", "pending", "expected", "queued", "in_progress"), "pending"),
}


class Review(NamedTuple):
    state: str
    commit: str | None


class PullRequest(NamedTuple):
    values: dict[str, Any]  # what the file does not hold has no key
    reviews: dict[str, Review]  # each reviewer's latest that decides something
    all_reviews: bool  # an event holds one review at most


def _find(record: Any, kind: Any, *places: str) -> list[Any]:
    """The first of these places that the record has, as a list of one. `null` on the way is a value of None."""
    for place in places:
        value = record
        for key in place.split("."):
            if value is not None and not isinstance(value, dict):
                raise ValueError(f"`{json.dumps(value)[:40]}` stands where an object with `{key}` should")
            if value is not None and key not in value:
                break
            value = value and value[key]
        else:
            if value is not None and not isinstance(value, kind):
                raise ValueError(f"`{place}` is `{json.dumps(value)[:40]}`")
            return [value]
    return []


def _text(record: Any, *places: str) -> str:
    return next(filter(None, (found for place in places for found in _find(record, str, place))), "")


def _date(text: str) -> int:
    if (minutes := parse_date(text)) is None:
        raise ValueError(f"`{text}` is not a date")
    return minutes


def read(name: str) -> PullRequest:
    try:
        with open(0 if name == "-" else name, "rb") as file:
            return _parse(json.loads(decode(file.read(), "strict")))
    except OSError as error:
        raise RepolawError(f"{name}, given to --pr, cannot be read: {error.strerror}", "check the path") from None
    except (ValueError, RecursionError) as error:
        hint = f"give a pull_request event file, or the output of `gh pr view --json {FIELDS}`"
        raise RepolawError(f"{name} is not a pull request file: {error}", hint) from None


def _checks(runs: list[Any]) -> list[tuple[str, str]]:
    """The latest run of each job. A queued run has no start, or one in the year 1, and is the latest of all."""
    states = {}
    for run in sorted(runs, key=lambda run: ((start := _text(run, "startedAt")) < "1", start)):
        states[_text(run, "workflowName"), _text(run, "name", "context")] = _text(run, "conclusion", "state").lower()
    return [(name, _STATES.get(state, "failure")) for (_, name), state in states.items()]


def _parse(top: Any) -> PullRequest:
    [record] = _find(top, dict, "pull_request") or [top]
    values = {key: found for key, (kind, *places) in _WHERE.items() for found in _find(record, kind, *places)}
    if not record or not (values or "latestReviews" in record):
        raise ValueError("it has none of a pull request's fields")
    values = {
        key: value for key, value in values.items() if value is not None or key in ("body", "merged_by", "checks")
    }
    if "body" in values:
        values["body"] = (values["body"] or "").replace("\r\n", "\n")
    for key in ("author", "merged_by"):
        if (values.get(key) or "").startswith("app/"):  # gh's spelling of a bot
            values[key] = values[key].removeprefix("app/") + "[bot]"
    if "created" in values:
        values["age"] = now() - _date(values["created"])
    if isinstance(values.get("mergeable"), str) and (said := values.pop("mergeable")) != "UNKNOWN":
        values["mergeable"] = said == "MERGEABLE"
    if "labels" in values:
        values["labels"] = [_text(label, "name") for label in values["labels"]]
    if "checks" in values:
        values["checks"] = _checks(values["checks"] or [])
    if isinstance(comments := record.get("comments"), list):  # an event has only their number
        values["comments"] = [(_text(each, "author.login"), _text(each, "body")) for each in comments]
    listed = values.get("reviews") or [review for review in _find(top, dict, "review") if review]
    reviews = {}
    for review in sorted(listed, key=lambda review: _text(review, "submittedAt", "submitted_at")):
        who, state = _text(review, "author.login", "user.login"), _text(review, "state").lower()
        if not state:
            raise ValueError("a review has no `state`")
        if who and state in ("approved", "changes_requested", "dismissed"):
            reviews[who] = Review(state, _text(review, "commit.oid", "commit_id") or None)
    return PullRequest(values, reviews, "reviews" in values)
