"""A pull request. What its file does not hold is undecided, and outside a merge all of it is deferred."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from repolaw.facts.collectors import people
from repolaw.facts.context import FactContext
from repolaw.formats.pull_request import PullRequest
from repolaw.model.errors import DeferredError, UndecidedError

_NO_REVIEWS = "the pull request file does not hold all its reviews"


def _pull_request(context: FactContext) -> PullRequest:
    if context.stage != "merge":
        raise DeferredError("only `check --base` knows the pull request")
    if context.pull_request is None:
        raise UndecidedError("there is no pull request data; pass --pr")
    return context.pull_request


def _field(name: str) -> Callable[[FactContext], Any]:
    def collect(context: FactContext) -> Any:
        values = _pull_request(context).values
        if name not in values:
            raise UndecidedError(f"the pull request file does not hold `{name}`")
        return values[name]

    return collect


pr_title = _field("title")
pr_body = _field("body")
pr_author = _field("author")
pr_number = _field("number")
pr_base = _field("base")
pr_head = _field("head")
pr_age = _field("age")
pr_merged_by = _field("merged_by")
pr_draft = _field("draft")
pr_mergeable = _field("mergeable")
pr_label = _field("labels")
pr_check = _field("checks")
pr_comment = _field("comments")


def pr_approved_by(context: FactContext) -> Iterator[str | UndecidedError]:
    request = _pull_request(context)
    for who, review in request.reviews.items():
        if review.state != "approved" or who.casefold() == pr_author(context).casefold():
            continue
        if review.commit is None:
            yield UndecidedError("a review does not say which commit it approved")
        elif review.commit == request.values["tip"]:
            yield who
    if not request.all_reviews:
        yield UndecidedError(_NO_REVIEWS)


def pr_changes_requested_by(context: FactContext) -> Iterator[str | UndecidedError]:
    request = _pull_request(context)
    for who, review in request.reviews.items():
        if review.state == "changes_requested":
            yield who
    if not request.all_reviews:
        yield UndecidedError(_NO_REVIEWS)


def _supplied_approvals(context: FactContext) -> list[str]:
    return [str(each.values[0]) for each in context.supplied if each.fact == "pr.approved_by" and each.holds]


def pr_owner_approved(context: FactContext, path: str) -> bool:
    owners = {who.casefold() for who in people.approvers(context, path)}
    if any(who.casefold() in owners for who in _supplied_approvals(context)):
        return True
    approvals = list(pr_approved_by(context))
    if any(isinstance(who, str) and who.casefold() in owners for who in approvals):
        return True
    doubts = [each for each in approvals if isinstance(each, UndecidedError)]
    if owners and doubts:
        raise doubts[0]
    listed = {team for team, _ in people.team_members(context)}
    unlisted = [name for name in owners - listed if "/" in name or "@" in name]  # teams and addresses
    if approvals and unlisted:
        raise UndecidedError(f"the table `member` does not say which logins {min(unlisted)} stands for")
    return False


def is_approved(context: FactContext, path: str) -> bool:
    """Whether an owner of the path is known to have approved the commit that is judged."""
    with suppress(UndecidedError):
        return context.stage == "merge" and pr_owner_approved(context, path)
    return False
