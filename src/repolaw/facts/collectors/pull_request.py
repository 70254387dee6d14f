"""A pull request. What its file does not hold is undecided, and outside a merge all of it is deferred."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from repolaw.facts.collectors import people
from repolaw.facts.scene import Scene
from repolaw.formats.pull_request import PullRequest
from repolaw.model.errors import DeferredError, UndecidedError


def _pull_request(scene: Scene) -> PullRequest:
    if scene.stage != "merge":
        raise DeferredError("only `check --base` knows the pull request")
    if scene.pull_request is None:
        raise UndecidedError("there is no pull request data; pass --pr")
    return scene.pull_request


def _field(name: str) -> Callable[[Scene], Any]:
    def collect(scene: Scene) -> Any:
        if name not in (values := _pull_request(scene).values):
            raise UndecidedError(f"the pull request file does not hold `{name}`")
        return values[name]

    return collect


pr_title, pr_body, pr_author, pr_number = map(_field, ("title", "body", "author", "number"))
pr_base, pr_head, pr_age, pr_merged_by = map(_field, ("base", "head", "age", "merged_by"))
pr_draft, pr_mergeable = map(_field, ("draft", "mergeable"))
pr_label, pr_check, pr_comment = map(_field, ("labels", "checks", "comments"))
_NO_REVIEWS = UndecidedError("the pull request file does not hold all its reviews")


def pr_approved_by(scene: Scene) -> Iterator[str | UndecidedError]:
    request = _pull_request(scene)
    for who, review in request.reviews.items():
        if review.state == "approved" and who.casefold() != pr_author(scene).casefold():
            if review.commit is None:
                yield UndecidedError("a review does not say which commit it approved")
            elif review.commit == request.values["tip"]:
                yield who
    yield from [_NO_REVIEWS] * (not request.all_reviews)


def pr_changes_requested_by(scene: Scene) -> Iterator[str | UndecidedError]:
    request = _pull_request(scene)
    yield from (who for who, review in request.reviews.items() if review.state == "changes_requested")
    yield from [_NO_REVIEWS] * (not request.all_reviews)


def pr_owner_approved(scene: Scene, path: str) -> bool:
    owners = {who.casefold() for who in people.approvers(scene, path)}
    supposed = [str(each.values[0]) for each in scene.supposed if each.fact == "pr.approved_by" and each.holds]
    if owners & {who.casefold() for who in supposed}:
        return True
    approvals = list(pr_approved_by(scene))
    if any(isinstance(who, str) and who.casefold() in owners for who in approvals):
        return True
    if owners and (doubts := [each for each in approvals if isinstance(each, UndecidedError)]):
        raise doubts[0]
    listed = {team for team, _ in people.members(scene)}
    if approvals and (unlisted := sorted(name for name in owners - listed if "/" in name or "@" in name)):
        raise UndecidedError(f"the table `member` does not say which logins {unlisted[0]} stands for")
    return False


def is_approved(scene: Scene, path: str) -> bool:
    """Whether an owner of the path is known to have approved the commit that is judged."""
    with suppress(UndecidedError):
        return scene.stage == "merge" and pr_owner_approved(scene, path)
    return False
