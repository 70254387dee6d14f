"""A pull request. What its file does not hold is undecided, and outside a merge all of it is deferred."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from repolaw.facts.collectors import people
from repolaw.facts.context import FactContext
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.pull_requests import PullRequest
from repolaw.model.values import either

_NO_REVIEWS = "the pull request file does not hold all its reviews"


def _pull_request(context: FactContext) -> PullRequest:
    if context.stage != "merge" or context.defers_pull_request:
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
pr_comment = _field("comments")


def policy_change(context: FactContext) -> list[tuple[str, str]]:
    if context.stage != "merge" or context.defers_pull_request:
        raise DeferredError("only `check --base` compares the policy with the base's")
    comparison = context.policy_change
    if comparison is None:
        return []
    return [(path, comparison.answer) for path in comparison.files]


def policy_is_owned_by(context: FactContext, who: str) -> bool:
    table = context.policy.tables.get("policy_owner")
    return table is not None and who.casefold() in (str(row[0]).removeprefix("@").casefold() for row in table.rows)


def pr_check(context: FactContext) -> list[tuple[str, str]]:
    return [(check.name, check.state) for check in _field("checks")(context)]


def pr_approved_by(context: FactContext) -> Iterator[str | UndecidedError]:
    request = _pull_request(context)
    for who, review in request.reviews.items():
        if review.state != "approved" or who.casefold() == pr_author(context).casefold():
            continue
        if review.commit is None:
            yield UndecidedError("a review does not say which commit it approved")
        elif review.commit == request.values["tip"]:
            yield who
    if not request.has_all_approvals:
        yield UndecidedError(_NO_REVIEWS)


def pr_changes_requested_by(context: FactContext) -> Iterator[str | UndecidedError]:
    request = _pull_request(context)
    for who, review in request.reviews.items():
        if review.state == "changes_requested":
            yield who
    if not request.has_all_objections:
        yield UndecidedError(_NO_REVIEWS)


def _supplied_approvals(context: FactContext) -> list[str]:
    return [str(each.values[0]) for each in context.supplied if each.fact == "pr.approved_by" and each.holds]


def _can_write(context: FactContext, who: str) -> bool | None:
    reviews = context.pull_request.reviews if context.pull_request else {}
    return next((review.can_write for name, review in reviews.items() if name.casefold() == who.casefold()), True)


def pr_outsider(context: FactContext, who: str) -> bool:
    if who in _supplied_approvals(context):
        return False
    _pull_request(context)
    can_write = _can_write(context, str(who))
    if can_write is not None:
        return not can_write
    if any(str(who).casefold() == login.casefold() for logins in people.teams(context).values() for login in logins):
        return False
    hint = "let the action fetch the pull request, or list the login in the table `member`"
    reason = f"{who} is either an outsider or a private member, and the pull request file does not say which"
    raise UndecidedError(reason, hint)


def pr_owner_approved(context: FactContext, path: str) -> bool:
    """An optional section needs nobody, so its owners decide only for a path that has no others."""
    lines = people.asked_owners(context).deciding(path)
    needs = [(line.owners, line.approvals) for line in lines if line.approvals]
    if not needs:
        needs = [(people.asked_owners(context).of_path(path), 1)]
    doubts = []
    for owners, needed in needs:
        try:
            if not _has_approvals(context, owners, needed):
                return False
        except UndecidedError as doubt:
            doubts.append(doubt)
    if doubts:
        raise doubts[0]
    return True


def pr_owners_awaited(context: FactContext, path: str) -> str:
    awaited = []
    for line in people.asked_owners(context).deciding(path):
        with suppress(UndecidedError):
            if _has_approvals(context, line.owners, line.approvals):
                continue
        names = either(line.owners)
        awaited.append(f"{line.approvals} of {names}" if line.approvals > 1 else names)
    return ", and of ".join(dict.fromkeys(awaited))


def _has_approvals(context: FactContext, names: tuple[str, ...], needed: int) -> bool:
    teams = people.teams(context)
    owners = {who.casefold() for who in people.with_members(names, teams)}
    approvers = {who.casefold() for who in _supplied_approvals(context)}
    if len(approvers & owners) >= needed:
        return True
    approvals = list(pr_approved_by(context))
    logins = [who for who in approvals if isinstance(who, str) and _can_write(context, who) is not False]
    approvers.update(map(str.casefold, logins))
    if len(approvers & owners) >= needed:
        return True
    doubts = [each for each in approvals if isinstance(each, UndecidedError)]
    if owners and doubts:
        raise doubts[0]
    unlisted = [name for name in owners - teams.keys() if "/" in name or "@" in name]  # teams, roles and addresses
    if unlisted and logins and len(approvers) >= needed:
        hint = "list them there, or let CI fetch them with a token that can read teams"
        raise UndecidedError(f"the table `member` does not say which logins {min(unlisted)} stands for", hint)
    return False


def is_approved(context: FactContext, path: str) -> bool:
    """Whether an owner of the path is known to have approved the commit that is judged."""
    with suppress(UndecidedError):
        return context.stage == "merge" and pr_owner_approved(context, path)
    return False
