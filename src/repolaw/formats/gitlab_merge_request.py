"""GitLab's merge request and its approvals, as the REST API gives them, or a webhook's payload."""

from datetime import datetime
from typing import Any

from repolaw.formats import records
from repolaw.formats.records import listed, required_text, text
from repolaw.model.pull_requests import Check, CheckState, PullRequest, Review

_OWN_KEYS = ("iid", "approved_by", "source_branch", "object_attributes")
_LAYOUT: records.Layout = {
    "title": (str, ["title"]),
    "body": (str, ["description"]),
    "number": (int, ["iid"]),
    "author": (str, ["author.username"]),
    "base": (str, ["target_branch"]),
    "head": (str, ["source_branch"]),
    "tip": (str, ["sha", "last_commit.id"]),
    "trial": (str, ["trialCommit", "head_pipeline.sha"]),
    "created": (str, ["created_at"]),
    "draft": (bool, ["draft", "work_in_progress"]),
    "merged_by": (str, ["merged_by.username", "merge_user.username"]),
    "labels": (list, ["labels"]),
}
_MERGEABLE = {"can_be_merged": True, "cannot_be_merged": False}
_JOB_STATES: dict[str, CheckState] = {
    "success": "success",
    "failed": "failure",
    "canceled": "cancelled",
    "canceling": "cancelled",
    "skipped": "skipped",
}
_APPROVED_NOTE = "approved this merge request"


def is_merge_request(document: dict[str, Any]) -> bool:
    return any(key in document for key in _OWN_KEYS)


def read(document: dict[str, Any]) -> PullRequest:
    record = document.get("object_attributes", document)
    values = records.pick(record, _LAYOUT, empty_if_null=("body", "merged_by"))
    if "created" in values:
        values["created"] = values["created"].removesuffix(" UTC")  # a webhook's spelling
    if "labels" in values:
        values["labels"] = list(map(_label, values["labels"]))
    if text(record, "state") == "opened":
        values["merged_by"] = None  # `merge_user` is then whoever set it to merge by itself
    if (status := text(record, "merge_status")) in _MERGEABLE:
        values["mergeable"] = _MERGEABLE[status]
    if (notes := listed(record, "notes")) is not None:
        values["comments"] = [(_login(note), text(note, "body")) for note in notes if not _is_system(note)]
    if (jobs := listed(record, "jobs")) is not None:
        values["checks"] = list(map(_check, jobs))
    return _with_reviews(record, values)


def _with_reviews(record: Any, values: dict[str, Any]) -> PullRequest:
    approvals = listed(record, "approved_by")
    if approvals is None:
        approvals = listed(record, "approvals.approved_by")
    reviewers = listed(record, "reviewers")
    reviews = {}
    for approval in approvals or ():
        reviews[required_text(approval, "user.username")] = Review("approved", _approved_commit(record, approval))
    for reviewer in reviewers or ():
        if text(reviewer, "state") == "requested_changes":
            reviews[required_text(reviewer, "user.username", "username")] = Review("changes_requested", None)
    # The merge request's own `reviewers` are bare users. Only the endpoint of that name says what each decided.
    has_states = reviewers is not None and all(text(reviewer, "user.username") for reviewer in reviewers)
    return PullRequest(
        "gitlab", values, reviews, has_all_approvals=approvals is not None, has_all_objections=has_states, teams={}
    )


def _login(note: Any) -> str:
    return text(note, "author.username")


def _is_system(note: Any) -> bool:
    return records.find(note, bool, "system") is True


def _label(label: Any) -> str:
    if isinstance(label, str):
        return label
    return required_text(label, "name", "title")


def _check(job: Any) -> Check:
    status = required_text(job, "status")
    state = _JOB_STATES.get(status, "pending")
    if status in ("failed", "manual") and job.get("allow_failure"):
        state = "neutral"
    return Check(required_text(job, "name"), state)


def _approved_commit(record: Any, approval: Any) -> str | None:
    """An approval names no commit, and may outlive a push. With `versions`, it is of the head at that time."""
    if "versions" not in record:
        if text(record, "detailed_merge_status") == "approvals_syncing":
            return None
        return text(record, "sha") or None
    moment = _approval_time(record, approval)
    versions = sorted(listed(record, "versions") or (), key=_created)
    if moment is None:
        return None
    seen = [version for version in versions if _created(version) <= moment]
    if not seen:
        return None
    approved = seen[-1]
    patch = text(approved, "patch_id_sha")
    if patch and patch == text(versions[-1], "patch_id_sha"):  # GitLab's own test that a rebase changed nothing
        approved = versions[-1]
    return required_text(approved, "head_commit_sha")


def _approval_time(record: Any, approval: Any) -> datetime | None:
    """Before GitLab 18.4, only a note tells it."""
    if stated := text(approval, "approved_at"):
        return _moment(stated)
    who = text(approval, "user.username")
    notes = [note for note in listed(record, "notes") or () if _is_system(note) and _login(note) == who]
    return max((_created(note) for note in notes if text(note, "body") == _APPROVED_NOTE), default=None)


def _created(record: Any) -> datetime:
    return _moment(required_text(record, "created_at"))


def _moment(stated: str) -> datetime:
    return datetime.fromisoformat(stated).astimezone()
