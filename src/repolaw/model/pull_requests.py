"""A pull request, or GitLab's merge request, in one form."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Forge = Literal["github", "gitlab"]
CheckState = Literal["success", "skipped", "neutral", "cancelled", "pending", "failure"]
ReviewState = Literal["approved", "changes_requested", "dismissed"]


class Review(NamedTuple):
    state: ReviewState
    commit: str | None
    can_write: bool | None = True  # to the repository. None if the file leaves it in doubt


class Check(NamedTuple):
    name: str
    state: CheckState
    workflow: str = ""
    url: str = ""


class PullRequest(NamedTuple):
    forge: Forge
    values: dict[str, Any]  # what the file does not hold has no key
    reviews: dict[str, Review]  # each reviewer's latest that decides something
    has_all_approvals: bool
    has_all_objections: bool
    teams: Mapping[str, list[str]]  # the logins in each team that could be looked up, by its name in lower case
